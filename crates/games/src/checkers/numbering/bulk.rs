//! The moves inside a layer, by arithmetic on ranks.
//!
//! A position's parents and children are all stored with the board turned round, and a step changes one group of
//! pieces. So their ranks differ from that of the turned position in one digit.

use super::{CHOOSE, Numbering, RANGES, Run, combination, position, slot, squares_of};
use crate::checkers::Position;
use crate::checkers::rules::{BOARD, CROWNING_ROWS, Colour, Squares, each, step, turn};
use crate::{Bulk, Exit, Index, Layer, Place, Rank, RankSet, Value};

const BLACK_MEN: usize = 0;
const WHITE_MEN: usize = 1;
const WHITE_KINGS: usize = 2;
const BLACK_KINGS: usize = 3;

/// A position turned round, with the side that waited there as Black and to move.
struct Turned<'a> {
    position: Position,
    groups: [Squares; 4],
    digits: [u64; 4],
    run: &'a Run,
    rank: u64,
}

impl Turned<'_> {
    /// The rank once a piece of this group has gone between two squares.
    #[inline(always)]
    fn rank_after(&self, group: usize, squares: Squares) -> u64 {
        let digit = combination(self.groups[group] ^ squares, RANGES[group].0).map_or(0, |(_, digit)| digit);
        self.rank.wrapping_add(digit.wrapping_sub(self.digits[group]).wrapping_mul(self.run.weights[group]))
    }

    /// Appends the ranks from which a piece of one of Black's groups has stepped here.
    #[inline(always)]
    fn unstep<const GROUP: usize>(&self, parents: &mut Vec<RankSet>) {
        for to in each(self.groups[GROUP]) {
            for from in each(self.position.origins(to, GROUP == BLACK_KINGS)) {
                parents.push(RankSet::of(self.rank_after(GROUP, from | to)));
            }
        }
    }

    /// Whether a piece of one of White's groups can step to a `free` square, and so to one of the targets.
    #[inline(always)]
    fn steps_into<const GROUP: usize>(&self, free: Squares, targets: &[u64]) -> bool {
        let directions = if GROUP == WHITE_KINGS { 0..4 } else { 2..4 };
        for from in each(self.groups[GROUP]) {
            for to in each(directions.clone().fold(0, |all, direction| all | step(from, direction)) & free) {
                if RankSet::of(self.rank_after(GROUP, from | to)).among(targets) != 0 {
                    return true;
                }
            }
        }
        false
    }
}

/// What a group becomes when the board is turned round: its squares, and above them its digit.
type Image = u64;
const DIGIT_SHIFT: u32 = BOARD.ilog2() + 1;
/// The group that each turns into.
const TWINS: [usize; 4] = [WHITE_MEN, BLACK_MEN, BLACK_KINGS, WHITE_KINGS];

/// For Black's men, White's men and any kings, by their number and then their digit.
pub(super) type Images = [Vec<Vec<Image>>; 3];

/// The images of groups of fewer than so many pieces. A larger group leaves the other side none.
fn images(pieces: usize) -> Images {
    [BLACK_MEN, WHITE_MEN, WHITE_KINGS].map(|group| {
        let (first, squares) = RANGES[group];
        let image = |count, digit| {
            let turned = if count == 0 { 0 } else { turn(squares_of(count, digit, first)) };
            combination(turned, RANGES[TWINS[group]].0).map_or(0, |(_, digit)| digit << DIGIT_SHIFT | turned)
        };
        (0..pieces).map(|count| (0..CHOOSE[count][squares]).map(|digit| image(count, digit)).collect()).collect()
    })
}

impl Numbering {
    /// The position with this rank, turned round, unless one side has no pieces.
    #[inline(always)]
    fn turned(&self, layer: Layer, rank: u64) -> Option<Turned<'_>> {
        let images = self.images.get_or_init(|| Box::new(images(self.pieces)));
        let (run, mut rest) = self.run_of(Place { layer, rank: Rank(rank) })?;
        let (mut groups, mut digits, mut occupied) = ([0; 4], [0; 4], 0);
        for group in [BLACK_KINGS, WHITE_KINGS, WHITE_MEN, BLACK_MEN] {
            if run.material[group] > 0 {
                let image =
                    images[group.min(WHITE_KINGS)].get(run.material[group])?[(rest % run.radices[group]) as usize];
                if image & occupied != 0 {
                    return None;
                }
                (groups[TWINS[group]], digits[TWINS[group]]) = (image & BOARD, image >> DIGIT_SHIFT);
                (rest, occupied) = (rest / run.radices[group], occupied | image & BOARD);
            }
        }
        let (position, run) = (position(groups), self.runs[slot(TWINS.map(|twin| run.material[twin]))].as_ref()?);
        (position.mover != 0 && position.waiter != 0).then(|| Turned {
            position,
            groups,
            digits,
            run,
            rank: run.rank(digits),
        })
    }
}

impl Bulk<Position> for Numbering {
    fn survey(&self, layer: Layer, ranks: RankSet, exits: &mut Vec<(u64, Exit<Position>)>) -> u64 {
        let mut moves = Vec::new();
        ranks.filter(|rank| {
            let Some(position) = self.spell(Place { layer, rank: Rank(rank) }) else { return false };
            if position.waiter == 0 {
                exits.push((rank, Exit::Finished(Value::Win)));
            } else if !position.can_move() {
                exits.push((rank, Exit::Finished(Value::Loss)));
            } else {
                position.jumps_and_crownings(&mut moves);
                for &chosen in &moves {
                    let child = position.play(chosen);
                    exits.push((rank, self.rank(&child).map_or(Exit::Declined(child), Exit::To)));
                }
                moves.clear();
            }
            true
        })
    }

    fn parents(&self, layer: Layer, positions: RankSet, parents: &mut Vec<RankSet>) {
        for rank in positions.ranks() {
            let Some(turned) = self.turned(layer, rank) else { continue };
            turned.unstep::<BLACK_MEN>(parents);
            turned.unstep::<BLACK_KINGS>(parents);
        }
    }

    fn with_move_into(&self, layer: Layer, positions: RankSet, targets: &[u64]) -> u64 {
        positions.filter(|rank| {
            let Some(turned) = self.turned(layer, rank).filter(|turned| !turned.position.passed().can_jump()) else {
                return false;
            };
            let empty = turned.position.empty();
            let uncrowned = empty & !CROWNING_ROWS[Colour::White as usize];
            turned.steps_into::<WHITE_KINGS>(empty, targets) || turned.steps_into::<WHITE_MEN>(uncrowned, targets)
        })
    }
}
