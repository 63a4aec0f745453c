//! The `enumerate` method, which values every position of any game: by its index if it has one, and else by key.

pub mod by_index;
pub mod by_key;
mod rows;
mod space;

use hindsolve_games::Game;
use hindsolve_storage::Plan;
use hindsolve_tablebase::enumerate::{NAME, clock_limit};

use crate::{About, Distances, Request};

const ABOUT: About = About { name: NAME, games: "any game", distances: Distances::Always, options: &[] };

fn plan<G: Game>(game: &G, request: &Request, encoding_version: u32) -> Plan {
    Request { distance: clock_limit(game).is_none(), ..request.clone() }.plan(game, NAME, encoding_version)
}
