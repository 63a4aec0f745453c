//! The board's geometry as shifts and masks, in the game's own numbering of cells.

use hindsolve_games::Game;
use hindsolve_games::connect::Connect;

use super::bits::Bits;

const LONGEST_LINE: usize = 13;

/// Whether lines are of four and do not wrap round, which has faster code.
pub(crate) fn has_usual_lines(game: &Connect) -> bool {
    game.line_length() == 4 && !game.is_cylinder()
}

/// `USUAL` is [`has_usual_lines`].
pub(crate) struct Board<B, const USUAL: bool> {
    pub cells: B,
    /// The top row, and every second row below it.
    pub upper_rows: B,
    bottom: B,
    width: u32,
    height: u32,
    line: usize,
    /// From a cell to the next of a line, for each direction.
    steps: [u32; 4],
    /// On a cylinder, all the bits, which form a ring; otherwise none.
    ring: B,
    ring_bits: u32,
}

impl<B: Bits, const USUAL: bool> Board<B, USUAL> {
    pub fn new(game: &Connect) -> Self {
        let (width, height, ring_bits) = (game.width() as u32, game.height() as u32, game.key_bits());
        let bottom: u128 = (0..width).map(|column| 1 << (column * (height + 1))).sum();
        // A row too short for a line must not meet itself going round, so its direction repeats the upright one.
        let across = if game.width() < game.line_length() { 1 } else { height + 1 };
        let steps = [1, across, height, height + 2];
        Self {
            cells: B::narrow(bottom * ((1 << height) - 1)),
            upper_rows: B::narrow(bottom * (0xAAAA >> (16 - height))),
            bottom: B::narrow(bottom),
            width,
            height,
            line: game.line_length(),
            steps: if game.is_cylinder() { steps.map(|step| step % ring_bits) } else { steps },
            ring: B::narrow(if game.is_cylinder() { (1 << ring_bits) - 1 } else { 0 }),
            ring_bits,
        }
    }

    /// The cell above each column's top stone.
    #[inline(always)]
    pub fn playable(&self, filled: B) -> B {
        (filled + self.bottom) & self.cells
    }

    /// The cells that lie above any of these.
    #[inline(always)]
    pub fn above(&self, cells: B) -> B {
        let stops = cells | self.bottom << self.height;
        self.cells & !(stops ^ (stops - self.bottom))
    }

    /// The column of one cell.
    #[inline(always)]
    pub fn column(&self, cell: B) -> B {
        B::narrow((1 << self.height) - 1) << (cell.first() / (self.height + 1) * (self.height + 1))
    }

    pub fn mirrored(&self, cells: B) -> B {
        let stride = self.height + 1;
        let column = |at: u32| cells >> (at * stride) & B::narrow((1 << stride) - 1);
        (0..self.width).fold(B::NONE, |image, at| image << stride | column(at))
    }

    /// The cells, empty or not, that make a line with these stones.
    #[inline(always)]
    pub fn threats(&self, stones: B) -> B {
        let mut threats = B::NONE;
        for step in self.steps {
            threats = threats | if USUAL { completing_four(stones, step) } else { self.completing(stones, step) };
        }
        threats & self.cells
    }

    #[inline(always)]
    pub fn has_line(&self, stones: B) -> bool {
        if !USUAL {
            return (self.threats(stones) & stones).any();
        }
        let mut starts = B::NONE;
        for step in self.steps {
            let pairs = stones & stones >> step;
            starts = starts | pairs & pairs >> (2 * step);
        }
        starts.any()
    }

    #[inline(always)]
    fn completing(&self, stones: B, step: u32) -> B {
        let (round, ring) = (self.ring_bits.saturating_sub(step), self.ring);
        // The cells that have so many stones in a run before them.
        let mut preceded = [self.cells; LONGEST_LINE];
        for run in 1..self.line {
            let ends = preceded[run - 1] & stones;
            preceded[run] = ends << step | ends >> round & ring;
        }
        let (mut followed, mut found) = (self.cells, B::NONE);
        for &before in preceded[..self.line].iter().rev() {
            found = found | before & followed;
            let starts = followed & stones;
            followed = starts >> step | starts << round & ring;
        }
        found
    }
}

#[inline(always)]
fn completing_four<B: Bits>(stones: B, step: u32) -> B {
    let (before, after) = (stones << step, stones >> step);
    let (two_before, two_after) = (before & before << step, after & after >> step);
    two_before & (two_before << step | after) | two_after & (two_after >> step | before)
}
