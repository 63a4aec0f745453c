//! Answers in a game with a [`Clock`]. A table is of positions with no plies counted, and this minds the count.

use std::sync::Arc;

use hindsolve_games::{Clock, Game, Index, Value, Verdict};
use hindsolve_storage::{Error, Result};

use crate::Probe;

/// The game's clock, if it has one.
#[inline]
pub fn clock_of<G: Game>(game: &G) -> Option<&dyn Clock<G::Position>> {
    game.index().and_then(Index::clock)
}

/// The most plies in one layer, if the game's tables obey a clock.
#[inline]
pub fn clock_limit<G: Game>(game: &G) -> Option<u32> {
    clock_of(game)?.limit()
}

/// Gives a position's verdict in the game of this name.
pub type Obeying<G> = Box<dyn Fn(&str, &<G as Game>::Position) -> Result<Verdict> + Send + Sync>;

/// A table that minds the count. Where it ignores the rule and the rule may matter, `obeying` answers.
pub fn clocked<G: Game>(game: Arc<G>, table: Box<dyn Probe<G>>, obeying: Obeying<G>) -> Box<dyn Probe<G>> {
    if clock_of(&*game).is_some() { Box::new(Clocked { game, table, obeying }) } else { table }
}

struct Clocked<G: Game> {
    game: Arc<G>,
    table: Box<dyn Probe<G>>,
    obeying: Obeying<G>,
}

impl<G: Game> Probe<G> for Clocked<G> {
    fn probe(&self, position: &G::Position) -> Result<Verdict> {
        let running = clock_of(&*self.game).and_then(|clock| Some((clock, clock.plies_left(position)?)));
        let Some((clock, left)) = running else { return self.table.probe(position) };
        let verdict = self.table.probe(&clock.reset(position))?;
        let Some(plies) = verdict.plies_to_end() else { return Ok(verdict) };
        match (clock.limit().is_some(), plies <= left) {
            (true, true) => Ok(Verdict::zeroing(verdict.value(), plies)),
            (true, false) => Ok(Verdict::new(Value::Draw, None)),
            (false, true) => Ok(verdict),
            (false, false) => (self.obeying)(&clock.obeying_game(), position).map_err(|error| {
                let position = self.game.format_position(position);
                let cause = format!("at {position} the end is {plies} plies away, and the counter leaves {left}");
                Error::new(error.kind(), format!("{cause}; {error}"))
            }),
        }
    }

    fn segments_total(&self) -> Option<u64> {
        self.table.segments_total()
    }

    fn holds_every_image(&self) -> bool {
        self.table.holds_every_image()
    }

    fn numbers(&self) -> Option<u64> {
        self.table.numbers()
    }

    fn numbered(&self, number: u64) -> Result<Option<G::Position>> {
        self.table.numbered(number)
    }
}
