//! The Connect positions whose value is plain from a move or two.
//!
//! **This is part of encoding 2 of `diagram`, and must never change.** A listed ply leaves out exactly these positions,
//! and codes the others by their threats. The search borrows the rule; a better one for it belongs in the search.

pub(crate) mod bits;
pub(crate) mod board;

use std::sync::Arc;

use hindsolve_games::connect::Connect;
use hindsolve_games::{Game, Value, Verdict};

use self::bits::Bits;
use self::board::{Board, has_usual_lines};
use crate::instructions::Instructions;

/// The empty cells that would make a line for the mover, and for the opponent.
pub(crate) type Threats = [u128; 2];

type Judge = dyn Fn(u128, u128) -> Result<Verdict, Threats> + Send + Sync;

/// The rule, for one game.
#[derive(Clone)]
pub struct Glance(Arc<Judge>);

impl Glance {
    /// Its verdicts have distances or not.
    pub fn new(game: &Connect, distance: bool) -> Self {
        match (game.key_bits() <= u64::BITS, has_usual_lines(game)) {
            (true, true) => Self::of::<u64, true>(game, distance),
            (true, false) => Self::of::<u64, false>(game, distance),
            (false, true) => Self::of::<u128, true>(game, distance),
            (false, false) => Self::of::<u128, false>(game, distance),
        }
    }

    fn of<B: Bits, const USUAL: bool>(game: &Connect, distance: bool) -> Self {
        let (board, is_misere, instructions) = (Board::<B, USUAL>::new(game), game.is_misere(), Instructions::best());
        Self(Arc::new(move |mover, filled| {
            let judged = instructions.run(
                #[inline(always)]
                || judge(&board, is_misere, B::narrow(mover), B::narrow(filled)),
            );
            judged.map(|(value, plies)| Verdict::new(value, distance.then_some(plies)))
        }))
    }

    /// The verdict of stones that hold a line or fill the board, or of which the mover wins at once or must lose at
    /// once; of any others, the threats. They need not be reachable.
    #[inline]
    pub(crate) fn at(&self, mover: u128, filled: u128) -> Result<Verdict, Threats> {
        self.0(mover, filled)
    }
}

#[inline(always)]
fn judge<B: Bits, const USUAL: bool>(
    board: &Board<B, USUAL>,
    is_misere: bool,
    mover: B,
    filled: B,
) -> Result<(Value, u32), Threats> {
    let (ours, theirs, playable) = (board.threats(mover), board.threats(mover ^ filled), board.playable(filled));
    let forced = playable & theirs;
    if (ours & mover | theirs & (mover ^ filled)).any() {
        Ok((if is_misere { Value::Win } else { Value::Loss }, 0))
    } else if !playable.any() {
        Ok((Value::Draw, 0))
    } else if is_misere && !(playable & !ours).any() {
        Ok((Value::Loss, 1))
    } else if !is_misere && (ours & playable).any() {
        Ok((Value::Win, 1))
    } else if !is_misere && (forced.several() || !(if forced.any() { forced } else { playable } & !(theirs >> 1)).any())
    {
        Ok((Value::Loss, 2))
    } else {
        Err([ours, theirs].map(|cells| (cells & !filled).into()))
    }
}
