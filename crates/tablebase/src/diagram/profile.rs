//! Profiles, their numbering, and the order in which a diagram asks about stones.

use hindsolve_games::connect::{Connect, Position};

const MOST_COLUMNS: usize = 13;
const MOST_ROWS: usize = 13;

/// A cell of the board, counted from 0 at the bottom left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    /// From the left.
    pub column: usize,
    /// From the bottom.
    pub row: usize,
}

/// How many stones each column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Profile {
    heights: [u8; MOST_COLUMNS],
    width: u8,
}

impl Profile {
    /// The profile of a position.
    #[inline]
    pub fn of(game: &Connect, position: &Position) -> Self {
        let mut heights = [0; MOST_COLUMNS];
        for (column, height) in heights[..game.width()].iter_mut().enumerate() {
            *height = game.stones_in(position, column) as u8;
        }
        Self { heights, width: game.width() as u8 }
    }

    /// How many stones a column holds.
    #[inline]
    pub fn height(&self, column: usize) -> usize {
        self.heights[column].into()
    }

    /// How many stones there are.
    #[inline]
    pub fn ply(&self) -> usize {
        self.heights.iter().map(|&height| usize::from(height)).sum()
    }

    /// Whether a stone lies on this square.
    #[inline]
    pub fn holds(&self, square: Square) -> bool {
        square.row < self.height(square.column)
    }

    /// The profile with one column at another height.
    pub fn with_height(mut self, column: usize, height: usize) -> Self {
        self.heights[column] = height as u8;
        self
    }

    /// The profile with left and right exchanged.
    #[inline]
    pub fn mirrored(mut self) -> Self {
        self.heights[..self.width.into()].reverse();
        self
    }

    /// Whether the left is the taller side: by its total, and then column by column from the edge.
    ///
    /// Going by the total leaves the fewest profiles with a child on the other side of the divide.
    #[inline]
    pub fn leans_left(&self) -> bool {
        let width = usize::from(self.width);
        let excess = (0..width / 2).map(|left| self.height(left) as i64 - self.height(width - 1 - left) as i64);
        let (total, in_order) = excess.fold((0, 0), |(total, in_order), more| (total + more, in_order * 32 + more));
        (total, in_order) > (0, 0)
    }
}

/// The profiles that lie above a root's, numbered from 0 within each ply.
#[derive(Clone, Debug)]
pub struct Profiles {
    base: Profile,
    height: usize,
    /// `fewer[column][stones]`: the ways to add fewer than `stones` stones to the columns from `column` on.
    fewer: Vec<Vec<u64>>,
}

impl Profiles {
    /// The profiles from `base` up to a full board of this height.
    pub fn new(base: Profile, height: usize) -> Self {
        let width = usize::from(base.width);
        let mut fewer = vec![vec![1; width * height + 2]; width + 1];
        fewer[width][0] = 0;
        for column in (0..width).rev() {
            let room = height - base.height(column);
            fewer[column][0] = 0;
            for stones in 0..=width * height {
                let ways = fewer[column + 1][stones + 1] - fewer[column + 1][stones.saturating_sub(room)];
                fewer[column][stones + 1] = fewer[column][stones] + ways;
            }
        }
        Self { base, height, fewer }
    }

    /// The root's profile.
    #[inline]
    pub fn base(&self) -> &Profile {
        &self.base
    }

    /// How many profiles a ply has.
    pub fn count(&self, ply: usize) -> u64 {
        let stones = ply - self.base.ply();
        self.fewer[0][stones + 1] - self.fewer[0][stones]
    }

    /// The number of a profile within its ply.
    #[inline]
    pub fn rank(&self, profile: &Profile) -> u64 {
        let (mut rank, mut rest) = (0, 0);
        for (column, fewer) in self.fewer[1..].iter().enumerate().rev() {
            let added = profile.height(column) - self.base.height(column);
            rank += fewer[rest + added + 1] - fewer[rest + 1];
            rest += added;
        }
        rank
    }

    /// The profile of this ply with this number.
    pub fn unrank(&self, ply: usize, mut rank: u64) -> Profile {
        let (mut profile, mut rest) = (self.base, ply - self.base.ply());
        for (column, fewer) in self.fewer[1..].iter().enumerate() {
            while profile.height(column) < self.height && rank >= fewer[rest + 1] - fewer[rest] {
                rank -= fewer[rest + 1] - fewer[rest];
                profile.heights[column] += 1;
                rest -= 1;
            }
        }
        profile
    }
}

/// The stones that a profile's diagram asks about, top level first: all but the root's.
#[derive(Clone, Debug)]
pub struct Levels {
    squares: Vec<Square>,
    levels: [[u8; MOST_ROWS]; MOST_COLUMNS],
}

impl Levels {
    /// Those of `all` that hold a stone in this profile.
    pub(super) fn new(all: &[Square], profile: &Profile) -> Self {
        let mut order = Self { squares: Vec::with_capacity(all.len()), levels: Default::default() };
        for &square in all {
            order.levels[square.column][square.row] = order.squares.len() as u8;
            order.squares.extend(profile.holds(square).then_some(square));
        }
        order
    }

    /// Each level's square.
    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// The level of a square outside the root; for an empty one, the level that a stone there would have.
    #[inline]
    pub fn level(&self, square: Square) -> usize {
        self.levels[square.column][square.row].into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use hindsolve_games::Game;

    #[test]
    fn ranks_number_the_profiles_above_a_root_without_gaps() {
        let game = Connect::new(5, 3, 4).unwrap();
        let base = Profile::of(&game, &game.parse_position("22254").unwrap());
        let profiles = Profiles::new(base, game.height());
        let mut total = 0;
        for ply in base.ply()..=game.cells() {
            for rank in 0..profiles.count(ply) {
                let profile = profiles.unrank(ply, rank);
                assert_eq!((profile.ply(), profiles.rank(&profile)), (ply, rank));
                let leaning = [profile, profile.mirrored()].iter().filter(|side| side.leans_left()).count();
                assert_eq!(leaning, usize::from(profile != profile.mirrored()));
                total += 1;
            }
        }
        assert_eq!(total, 4 * 4 * 3 * 3);
    }
}
