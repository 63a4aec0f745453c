//! A table as a user asks for it.

use std::collections::BTreeMap;

use hindsolve_games::{Game, GameName};
use hindsolve_storage::{Error, ErrorKind, Plan, Result};
use hindsolve_tablebase::enumerate::POINTS;

/// The options of a method that are set, by their names on the command line.
pub type Options = BTreeMap<String, u32>;

/// What a table is to hold. It alone decides the table's bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// The game.
    pub game: GameName,
    /// Keep distances.
    pub distance: bool,
    /// The root in the game's notation, where it is not the start.
    pub from: Option<String>,
    /// The method, where not the default.
    pub method: Option<String>,
    /// The method's own options.
    pub options: Options,
}

impl Request {
    /// For a game's usual table.
    pub fn new(game: impl Into<GameName>) -> Self {
        Self { game: game.into(), ..Self::default() }
    }

    /// The request that a table answers.
    pub fn of_plan(plan: &Plan) -> Self {
        let number = |(name, text): &(String, String)| Some((name.clone(), text.parse().ok()?));
        Self {
            game: hindsolve_tablebase::game_of(plan),
            distance: plan.distance,
            from: plan.from.clone(),
            method: Some(plan.method.clone()),
            options: plan.options.iter().filter_map(number).collect(),
        }
    }

    /// The same, with this option if it has a number.
    #[must_use]
    pub fn with_option(mut self, name: &str, number: impl Into<Option<u32>>) -> Self {
        self.options.extend(number.into().map(|number| (name.to_owned(), number)));
        self
    }

    /// The position to solve from.
    pub fn root<G: Game>(&self, game: &G) -> Result<Option<G::Position>> {
        match self.from.as_deref().map(str::trim) {
            Some(text) if !text.is_empty() && !text.eq_ignore_ascii_case("start") => {
                game.parse_position(text).map(Some).map_err(|cause| Error::new(ErrorKind::BadPosition, cause))
            }
            _ => Ok(game.start()),
        }
    }

    /// The part of a plan that every method fills alike.
    pub fn plan<G: Game>(&self, game: &G, method: &str, encoding_version: u32) -> Plan {
        let GameName { name, definition } = GameName::of(game);
        let plan = Plan {
            game: name,
            definition,
            rules_version: G::RULES_VERSION,
            method: method.to_owned(),
            encoding_version,
            distance: self.distance && !game.has_points(),
            from: self.from.clone(),
            ..Plan::default()
        };
        if game.has_points() { plan.with_choice(POINTS, []) } else { plan }
    }
}
