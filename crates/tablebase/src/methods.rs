//! The list of the methods whose tables can be read.

use std::any::Any;

use hindsolve_games::Game;

use crate::{Reading, diagram, enumerate, saturate, sieve};

/// The methods that take this type of game.
pub fn readings<G: Game>() -> impl Iterator<Item = &'static dyn Reading<G>> {
    [only(&diagram::Tables), only(&sieve::Tables), only(&saturate::Tables), only::<G, G>(&enumerate::Tables)]
        .into_iter()
        .flatten()
}

/// The method, if the game that it takes is `G`.
fn only<Taken: Game, G: Game>(method: &'static impl Reading<Taken>) -> Option<&'static dyn Reading<G>> {
    let method: &'static dyn Reading<Taken> = method;
    (&method as &dyn Any).downcast_ref().copied()
}
