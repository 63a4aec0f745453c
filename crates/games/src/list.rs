//! The one list of the games that come with hindsolve, and how a name finds its game.

use crate::checkers::Checkers;
use crate::chess::Chess;
use crate::chomp::Chomp;
use crate::connect::Connect;
use crate::dots::Dots;
use crate::file::FileGame;
use crate::kalah::Kalah;
use crate::mnk::{Mnk, TicTacToe};
use crate::nim::Nim;
use crate::takeaway::Takeaway;
use crate::{Game, GameError, Listing, Spec};

/// Something that can be made for any type of game, such as the function that solves it or opens its tables.
pub trait ForGame {
    /// The one for `G`.
    fn of<G: Game>() -> Self;
}

/// A game as requests and plans name it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameName {
    /// Such as `connect:7x6`.
    pub name: String,
    /// For rules that were read at run time: the [`Game::NAME`] that reads them, a line end, and their text.
    pub definition: Option<String>,
}

impl GameName {
    /// The name from which this game can be made again.
    pub fn of<G: Game>(game: &G) -> Self {
        Self::defined(game.spec(), G::NAME, game.definition())
    }

    /// The name of rules that the game called `reader` is to read.
    pub fn defined(name: String, reader: &str, text: Option<String>) -> Self {
        Self { name, definition: text.map(|text| format!("{reader}\n{text}")) }
    }
}

impl<T: Into<String>> From<T> for GameName {
    fn from(name: T) -> Self {
        Self { name: name.into(), definition: None }
    }
}

/// Types of game, each with its `T`.
#[derive(Clone, Debug)]
pub struct GameList<T>(Vec<Entry<T>>);

#[derive(Clone, Debug)]
struct Entry<T> {
    name: &'static str,
    listings: Vec<Listing>,
    file_endings: &'static [&'static str],
    is_own: bool,
    item: T,
}

impl<T: ForGame> GameList<T> {
    /// The games that come with hindsolve.
    pub fn builtin() -> Self {
        Self(Vec::new())
            .with::<Connect>()
            .with::<Chomp>()
            .with::<Mnk>()
            .with::<TicTacToe>()
            .with::<Nim>()
            .with::<Takeaway>()
            .with::<Chess>()
            .with::<Checkers>()
            .with::<Kalah>()
            .with::<Dots>()
            .with::<FileGame>()
    }

    /// Adds a game, which takes its names from any that had them.
    #[must_use]
    pub fn with<G: Game>(mut self) -> Self {
        self.0.retain(|entry| entry.name != G::NAME);
        for entry in &mut self.0 {
            entry.listings.retain(|old| G::LISTINGS.iter().all(|new| new.name != old.name));
        }
        let (listings, file_endings) = (G::LISTINGS.to_vec(), G::FILE_ENDINGS);
        self.0.push(Entry { name: G::NAME, listings, file_endings, is_own: false, item: T::of::<G>() });
        self
    }

    /// Adds a game of anyone's own. Its rules are checked before a solve, and its tables against its rules.
    #[must_use]
    pub fn with_own<G: Game>(self) -> Self {
        let mut list = self.with::<G>();
        list.0.iter_mut().for_each(|entry| entry.is_own |= entry.name == G::NAME);
        list
    }

    /// Every name that users may type, in order.
    pub fn listings(&self) -> impl Iterator<Item = &Listing> {
        self.0.iter().flat_map(|entry| &entry.listings)
    }

    /// Each ending of a file of rules, with the [`Game::NAME`] that reads such files. Later games come first.
    pub fn file_endings(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.iter().rev().flat_map(|entry| entry.file_endings.iter().map(|&ending| (ending, entry.name)))
    }

    /// The type of this game, and what its [`Game::from_spec`] is to be given.
    pub fn find(&self, game: &GameName) -> Result<(&T, Spec), GameError> {
        let spec: Spec = game.name.parse()?;
        let (reader, text) = game.definition.as_deref().and_then(|both| both.split_once('\n')).unzip();
        let is_meant = |entry: &&Entry<T>| match reader {
            Some(reader) => entry.name == reader,
            None => entry.listings.iter().any(|listing| listing.name == spec.name()),
        };
        let entry = self.0.iter().find(is_meant).ok_or_else(|| {
            let names: Vec<&str> = self.listings().map(|listing| listing.name).collect();
            GameError::new(format!("no game is called {:?}; try {}", reader.unwrap_or(spec.name()), names.join(", ")))
        })?;
        Ok((&entry.item, spec.with_definition(text.map(str::to_owned)).of_own_game(entry.is_own)))
    }
}
