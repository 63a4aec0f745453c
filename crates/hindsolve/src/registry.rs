//! The games that a program knows.

use hindsolve_engine::{Catalogue, Order, Problem};
use hindsolve_games::Game;
use hindsolve_query::{OpenOptions, Result};

/// The games that can be solved and queried by name.
#[derive(Clone, Debug)]
pub struct Registry {
    pub(crate) catalogue: Catalogue,
    pub(crate) opening: OpenOptions,
    load: fn(&str) -> Option<String>,
}

impl Registry {
    /// The games that come with hindsolve.
    pub fn builtin() -> Self {
        Self { catalogue: Catalogue::builtin(), opening: OpenOptions::new(), load: |_| None }
    }

    /// Adds a game of your own, under [`Game::NAME`]. It replaces any game of that name.
    pub fn with<G: Game>(self) -> Self {
        Self { catalogue: self.catalogue.with::<G>(), opening: self.opening.with::<G>(), ..self }
    }

    /// Lets a file of rules stand for a game. `load` gives the whole name of the game in it, or `None` for what is
    /// no such file. It is asked about the names that a user gives, and never about those in tables.
    #[doc(hidden)]
    pub fn with_files(self, load: fn(&str) -> Option<String>) -> Self {
        Self { load, ..self }
    }

    pub(crate) fn game_in_file(&self, name: &str) -> Option<String> {
        (self.load)(name)
    }

    /// How tables of these games are opened.
    #[doc(hidden)]
    pub fn opening(&self) -> OpenOptions {
        self.opening.clone()
    }

    /// Reads an order, whose root is written with Connect's columns counted from 0 or from 1.
    #[doc(hidden)]
    pub fn pose(&self, order: &Order, columns_from_zero: bool) -> Result<Box<dyn Problem>> {
        let game = self.game_in_file(&order.game).unwrap_or_else(|| order.game.clone());
        let rules = self.opening.clone().columns_from_zero(columns_from_zero).without_table(&game)?;
        let from = order.from.as_deref().map(|text| rules.format(&rules.parse(text)?)).transpose()?;
        self.catalogue.pose(&Order { game, from, ..order.clone() })
    }
}
