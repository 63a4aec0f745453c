//! The dense index of all positions of up to so many pieces, with Black to move.
//!
//! A layer fixes each side's men and kings, and holds both choices of which side moves. A rank's
//! digits are the four groups of like pieces, each numbered as a combination of squares.

mod bulk;

use std::cmp::Reverse;

use once_cell::race::OnceBox;

use super::rules::{Colour, Squares, square};
use super::{MOST_PIECES, Position};
use crate::{Bulk, Index, Layer, Place, Rank, Tally};

/// The sizes of the groups, in the order of their digits: Black's men, White's men, White's kings, Black's kings.
type Material = [usize; 4];
/// The squares that each group can stand on: the first, and how many.
const RANGES: [(u32, usize); 4] = [(0, 28), (4, 28), (0, 32), (0, 32)];

/// `CHOOSE[k][n]` is the number of ways to put `k` like pieces on `n` squares.
static CHOOSE: [[u32; 33]; MOST_PIECES + 1] = {
    let mut table = [[0; 33]; MOST_PIECES + 1];
    table[0] = [1; 33];
    let mut entry = 0;
    while entry < MOST_PIECES * 32 {
        let (k, n) = (entry / 32 + 1, entry % 32 + 1);
        table[k][n] = table[k][n - 1] + table[k - 1][n - 1];
        entry += 1;
    }
    table
};

/// `CHOOSE` by a square's bit, for groups whose first square is 0 and 4. Ranking is the solver's hot loop.
static CHOOSE_BY_BIT: [[[u32; 64]; MOST_PIECES]; 2] = {
    let mut table = [[[0; 64]; MOST_PIECES]; 2];
    let mut entry = 0;
    while entry < MOST_PIECES * 32 {
        let (k, n) = (entry / 32, entry % 32);
        let bit = square(n as u32).trailing_zeros() as usize;
        (table[0][k][bit], table[1][k][bit]) = (CHOOSE[k + 1][n], CHOOSE[k + 1][n.saturating_sub(4)]);
        entry += 1;
    }
    table
};

/// By their number, the combinations of two and of three squares, as a bit for each square's number.
static FEW: [[u32; 4960]; 2] = {
    let mut table = [[0; 4960]; 2];
    let mut entry = 0;
    while entry < 32 * 32 * 32 {
        let (a, b, c) = (entry % 32, entry / 32 % 32, entry / 1024);
        if a < b {
            table[0][a + CHOOSE[2][b] as usize] = 1 << a | 1 << b;
        }
        if a < b && b < c {
            table[1][a + (CHOOSE[2][b] + CHOOSE[3][c]) as usize] = 1 << a | 1 << b | 1 << c;
        }
        entry += 1;
    }
    table
};

/// The ranks of one [`Material`] inside its layer.
#[derive(Clone, Copy, Debug)]
struct Run {
    material: Material,
    layer: Layer,
    first: u64,
    radices: [u32; 4],
    /// What one more in each digit adds to the rank.
    weights: [u64; 4],
}

impl Run {
    #[inline(always)]
    fn rank(&self, digits: [u64; 4]) -> u64 {
        (0..4).fold(self.first, |rank, group| rank + digits[group] * self.weights[group])
    }

    fn end(&self) -> u64 {
        self.first + self.radices.iter().map(|&radix| u64::from(radix)).product::<u64>()
    }
}

#[inline]
fn slot(material: Material) -> usize {
    material.iter().fold(0, |slot, count| slot * (MOST_PIECES + 1) + count)
}

/// Names a material's layer, and sorts it: fewer pieces come later, and then fewer men.
/// The finished positions in which one side has nothing share a layer.
fn depth([men, other_men, other_kings, kings]: Material) -> impl Ord {
    let (one, other) = ((men + kings, men), (other_men + other_kings, other_men));
    let sides = (one.0 > 0 && other.0 > 0).then_some((men + other_men, one.max(other)));
    Reverse((one.0 + other.0, sides))
}

#[derive(Clone, Debug)]
pub(super) struct Numbering {
    layers: Vec<Vec<Run>>,
    /// By [`slot`].
    runs: Vec<Option<Run>>,
    pieces: usize,
    /// Only a solve needs them.
    images: OnceBox<bulk::Images>,
}

impl Numbering {
    pub fn new(pieces: usize) -> Self {
        let base = MOST_PIECES + 1;
        let mut materials: Vec<Material> = (0..base.pow(4))
            .map(|slot| [3, 2, 1, 0].map(|power| slot / base.pow(power) % base))
            .filter(|material| (1..=pieces).contains(&material.iter().sum()))
            .collect();
        materials.sort_by_key(|&material| depth(material));
        let mut numbering = Self { layers: Vec::new(), runs: vec![None; base.pow(4)], pieces, images: OnceBox::new() };
        for (layer, materials) in (0..).map(Layer).zip(materials.chunk_by(|&a, &b| depth(a) == depth(b))) {
            let mut runs: Vec<Run> = Vec::new();
            for &material in materials {
                let radices = [0, 1, 2, 3].map(|group| CHOOSE[material[group]][RANGES[group].1]);
                let weights = [1, 2, 3, 4].map(|next| radices[next..].iter().map(|&radix| u64::from(radix)).product());
                let run = Run { material, layer, first: runs.last().map_or(0, Run::end), radices, weights };
                numbering.runs[slot(material)] = Some(run);
                runs.push(run);
            }
            numbering.layers.push(runs);
        }
        numbering
    }

    #[inline(always)]
    fn digits(&self, groups: [Squares; 4]) -> Option<(&Run, [u64; 4])> {
        let digit = |group: usize| combination(groups[group], RANGES[group].0);
        let (a, b, c, d) = (digit(0)?, digit(1)?, digit(2)?, digit(3)?);
        Some((self.runs[slot([a.0, b.0, c.0, d.0])].as_ref()?, [a.1, b.1, c.1, d.1]))
    }

    /// The run that holds a place, and its rank there.
    #[inline(always)]
    fn run_of(&self, place: Place) -> Option<(&Run, u32)> {
        let run = self.layers.get(place.layer.0 as usize)?.iter().rfind(|run| run.first <= place.rank.0)?;
        Some((run, u32::try_from(place.rank.0 - run.first).ok()?))
    }

    /// [`Index::unrank`], to be inlined.
    #[inline(always)]
    fn spell(&self, place: Place) -> Option<Position> {
        let (run, mut digits) = self.run_of(place)?;
        let (mut groups, mut occupied) = ([0; 4], 0);
        for group in [3, 2, 1, 0] {
            if run.material[group] > 0 {
                groups[group] = squares_of(run.material[group], digits % run.radices[group], RANGES[group].0);
                digits /= run.radices[group];
                if groups[group] & occupied != 0 {
                    return None;
                }
                occupied |= groups[group];
            }
        }
        Some(position(groups))
    }
}

/// The size of a group, and its number among the combinations of that size.
#[inline(always)]
fn combination(mut squares: Squares, first: u32) -> Option<(usize, u64)> {
    let (mut count, mut digit) = (0, 0);
    while squares != 0 {
        digit += CHOOSE_BY_BIT[first as usize / 4].get(count)?[squares.trailing_zeros() as usize];
        (count, squares) = (count + 1, squares & (squares - 1));
    }
    Some((count, digit.into()))
}

/// The groups of a position with Black to move.
#[inline(always)]
fn groups(&Position { mover, waiter, kings, .. }: &Position) -> [Squares; 4] {
    [mover & !kings, waiter & !kings, waiter & kings, mover & kings]
}

/// The position of these groups, with Black to move.
#[inline(always)]
fn position([men, other_men, other_kings, kings]: [Squares; 4]) -> Position {
    Position { mover: men | kings, waiter: other_men | other_kings, kings: kings | other_kings, turn: Colour::Black }
}

/// The combination with this number, of at least one square.
#[inline(always)]
fn squares_of(mut count: usize, mut digit: u32, first: u32) -> Squares {
    if count == 1 {
        return square(first + digit);
    }
    let mut numbers = 0;
    while count > 3 {
        let highest = CHOOSE[count][..32].partition_point(|&below| below <= digit) - 1;
        (numbers, digit, count) = (numbers | 1 << highest, digit - CHOOSE[count][highest], count - 1);
    }
    let numbers = Squares::from(numbers | FEW[count - 2][digit as usize]) << first;
    (0..4).fold(0, |squares, rows| squares | (numbers & 0xff << (8 * rows)) << rows)
}

impl Index<Position> for Numbering {
    fn layers(&self) -> Vec<(Layer, u64)> {
        self.layers.iter().filter_map(|runs| runs.last()).map(|run| (run.layer, run.end())).collect()
    }

    #[inline]
    fn rank(&self, position: &Position) -> Option<Place> {
        let (run, digits) = self.digits(groups(&position.with_black_to_move()))?;
        Some(Place { layer: run.layer, rank: Rank(run.rank(digits)) })
    }

    fn unrank(&self, place: Place) -> Option<Position> {
        self.spell(place)
    }

    fn unmoves(&self, position: &Position, parents: &mut Vec<Position>) {
        position.unmoves(parents);
    }

    /// Placements are counted with one side to move, as the published figures count them.
    fn tally(&self, position: &Position, _up_to_symmetry: bool, tallies: &mut Vec<Tally>) {
        tallies.push(Tally::new((position.mover | position.waiter).count_ones().into(), None, 1));
    }

    fn bulk(&self) -> Option<&dyn Bulk<Position>> {
        Some(self)
    }
}
