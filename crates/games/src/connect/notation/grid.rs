//! Reading a board, and checking that play can lead to it.

use std::collections::HashSet;
use std::hint::select_unpredictable;

use crate::connect::{Connect, Position};
use crate::text::grid::{Grid, Mark};

/// Dead ends after which the search for a grid's move order gives it the benefit of the doubt.
const MOST_DEAD_ENDS: usize = 50_000;
/// Most searches meet fewer dead ends than this, and are over before remembering them would pay.
const FORGOTTEN_DEAD_ENDS: usize = 32;

/// The sets of cells from which the stones cannot all be lifted.
#[derive(Default)]
struct DeadEnds {
    met: usize,
    remembered: HashSet<u128>,
}

pub(super) fn shape(game: &Connect) -> Grid {
    Grid { width: game.width(), height: game.height() }
}

pub(super) fn parse(game: &Connect, text: &str) -> Result<Position, String> {
    let (mut crosses, mut noughts) = (0_u128, 0_u128);
    for (at, mark) in shape(game).read(text)?.into_iter().enumerate() {
        let cell = 1 << game.bit(at % game.width(), game.height() - 1 - at / game.width());
        crosses |= if mark == Mark::X { cell } else { 0 };
        noughts |= if mark == Mark::O { cell } else { 0 };
    }
    game.with_stones(crosses, noughts)
}

impl Connect {
    /// The position with these cells for `x` and for `o`. An error goes on from "the board".
    #[doc(hidden)]
    pub fn with_stones(&self, crosses: u128, noughts: u128) -> Result<Position, String> {
        let filled = crosses | noughts;
        let floating = filled & !(filled << 1 | self.bottom_row);
        if floating != 0 {
            let column = self.column_label(floating.trailing_zeros() as usize / (self.height() + 1));
            return Err(format!("has a floating stone in column {column}: the cell below it is empty"));
        }
        let (x, o) = (crosses.count_ones(), noughts.count_ones());
        if x != o && x != o + 1 {
            return Err(format!("has wrong stone counts, {x} x and {o} o: x moves first, so has as many or one more"));
        }
        let position = Position { mover: if x == o { crosses } else { noughts }, filled, ply: (x + o) as u8 };
        check_lines(self, &position)?;
        let mut dead_ends = DeadEnds::default();
        let follows = |before: Position| {
            lifts_at_once(before.mover, before.waiting())
                || can_be_played(before.mover, before.waiting(), &mut dead_ends)
        };
        if position.ply > 0 && !earlier(self, &position).any(follows) {
            return Err(
                "cannot arise: no order of moves, with x first and turns taken, stacks the stones so".to_owned()
            );
        }
        Ok(position)
    }
}

fn check_lines(game: &Connect, position: &Position) -> Result<(), String> {
    let [mover, waiting] = if position.ply.is_multiple_of(2) { ["x", "o"] } else { ["o", "x"] };
    match (game.has_line(position.mover), game.has_line(position.waiting())) {
        (true, true) => Err("gives both x and o a line, but the game ends at the first".to_owned()),
        (true, false) => Err(format!("gives {mover} a line, but {waiting} has moved after the game ended")),
        (false, true) if earlier(game, position).next().is_none() => {
            Err(format!("gives {waiting} a line that the last move cannot have made, so the game had already ended"))
        }
        _ => Ok(()),
    }
}

/// The unfinished positions one move before this one.
fn earlier(game: &Connect, position: &Position) -> impl Iterator<Item = Position> {
    let tops = position.waiting() & !(position.filled >> 1);
    let lift_lowest = |tops: &u128| Some(tops & tops.wrapping_sub(1)).filter(|&rest| rest != 0);
    std::iter::successors(Some(tops).filter(|&tops| tops != 0), lift_lowest)
        .map(|tops| tops & tops.wrapping_neg())
        .map(|top| Position { mover: position.waiting() ^ top, filled: position.filled ^ top, ply: position.ply - 1 })
        .filter(|before| !game.has_line(before.mover))
}

/// Whether the first order that [`can_be_played`] tries succeeds, as it mostly does. It takes one branch a stone.
fn lifts_at_once(mut mover: u128, mut waiting: u128) -> bool {
    loop {
        let tops = waiting & !((mover | waiting) >> 1);
        if tops == 0 {
            return mover | waiting == 0;
        }
        let best = select_unpredictable(tops & mover << 1 == 0, tops, tops & mover << 1);
        (mover, waiting) = (waiting ^ (best & best.wrapping_neg()), mover);
    }
}

/// Whether the stones can be lifted off in turn, `waiting`'s first. With no line now, there was none earlier.
fn can_be_played(mover: u128, waiting: u128, dead_ends: &mut DeadEnds) -> bool {
    let filled = mover | waiting;
    if filled == 0 || dead_ends.remembered.len() > MOST_DEAD_ENDS {
        return true;
    }
    if dead_ends.remembered.contains(&filled) {
        return false;
    }
    // Lifting a stone that lies on one of the other side's leaves that side a move, so few ways end dead.
    let tops = waiting & !(filled >> 1);
    for mut tops in [tops & mover << 1, tops & !(mover << 1)] {
        while tops != 0 {
            if can_be_played(waiting ^ (tops & tops.wrapping_neg()), mover, dead_ends) {
                return true;
            }
            tops &= tops - 1;
        }
    }
    dead_ends.met += 1;
    if dead_ends.met > FORGOTTEN_DEAD_ENDS {
        dead_ends.remembered.insert(filled);
    }
    false
}
