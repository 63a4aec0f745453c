//! What a table holds, and in which file.

use std::cmp::Reverse;
use std::ops::{Range, RangeInclusive};

use hindsolve_games::Game;
use hindsolve_games::connect::{Connect, Position};
use hindsolve_storage::{Plan, Result, SegmentId};

use super::{Levels, Profile, Profiles, Side, Square};

/// The version of the layout and of the diagrams' encoding.
pub const ENCODING_VERSION: u32 = 1;
/// The plan's option for tables that keep only some plies.
pub const KEEP_EVERY: &str = "keep-every";
/// The most plies from one kept layer to the next.
pub const MOST_KEEP_EVERY: usize = 4;

const ORDER: &str = "cell-order";
const SEGMENT_PROFILES: &str = "segment-profiles";

/// Where a profile's diagram is stored within its layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The segment's index.
    pub segment: u64,
    /// The diagram's place in the segment.
    pub slot: u64,
}

/// Everything that solving and probing must agree on.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The rules.
    pub game: Connect,
    /// The position that the table starts from.
    pub root: Position,
    /// Whether leaves have distances.
    pub distance: bool,
    /// One layer in this many is kept, starting with the root's.
    pub keep_every: usize,
    /// Whether the root is its own mirror image, so that profiles that lean left are not stored.
    pub symmetric: bool,
    /// The profiles' numbering.
    pub profiles: Profiles,
    /// The squares that the root leaves empty, in the order that diagrams ask about them.
    squares: Vec<Square>,
    /// For each ply from the root's, how many profiles a segment spans.
    segment_profiles: Vec<u64>,
}

impl Layout {
    /// Chooses the layout of a new table.
    pub fn choose(game: &Connect, root: Position, distance: bool, keep_every: usize) -> Self {
        let profiles = Profiles::new(Profile::of(game, &root), game.height());
        // Columns from the centre outward, each from the top down, give the smallest diagrams.
        let mut squares = empty_squares(game, profiles.base());
        let off_centre = |square: &Square| (2 * square.column + 1).abs_diff(game.width());
        squares.sort_by_key(|square| (off_centre(square), square.column, Reverse(square.row)));
        let last_ply = if game.outcome(&root).is_some() { root.ply() } else { game.cells() };
        let spans = (root.ply()..=last_ply).map(|ply| segment_span(profiles.count(ply), ply - root.ply()));
        let (segment_profiles, symmetric) = (spans.collect(), game.mirrored(&root) == root);
        Self { game: *game, root, distance, keep_every, symmetric, profiles, squares, segment_profiles }
    }

    /// Adds the layout's choices to a plan.
    pub fn record(&self, mut plan: Plan) -> Plan {
        if self.keep_every > 1 {
            plan = plan.with_option(KEEP_EVERY, self.keep_every);
        }
        plan.with_choice(ORDER, self.squares.iter().map(|&square| self.bit(square) as u64))
            .with_choice(SEGMENT_PROFILES, self.segment_profiles.iter().copied())
    }

    /// The layout that a plan records.
    pub fn read(game: &Connect, plan: &Plan) -> Result<Self> {
        plan.require_encoding(ENCODING_VERSION)?;
        let root = crate::root(game, plan)?.ok_or_else(|| plan.unusable("it has no root"))?;
        let keep_every = plan.option(KEEP_EVERY).map_or(Some(1), |text| text.parse().ok());
        let keep_every = keep_every.filter(|every| (1..=MOST_KEEP_EVERY).contains(every));
        let keep_every = keep_every.ok_or_else(|| plan.unusable("it keeps too few layers"))?;
        let mut layout = Self::choose(game, root, plan.distance, keep_every);

        let (order, spans) = (plan.choice(ORDER)?, plan.choice(SEGMENT_PROFILES)?);
        let level = |square: &Square| order.iter().position(|&bit| bit == game.bit(square.column, square.row) as u64);
        layout.squares.sort_by_cached_key(level);
        let is_whole = order.len() == layout.squares.len() && layout.squares.iter().all(|one| level(one).is_some());
        if !is_whole || spans.len() != layout.segment_profiles.len() || spans.contains(&0) {
            return Err(plan.unusable("its cells or segments do not fit the board"));
        }
        layout.segment_profiles = spans.to_vec();
        Ok(layout)
    }

    /// The plies from the root to the full board; only its own, for a root in which the game is over.
    pub fn plies(&self) -> RangeInclusive<usize> {
        self.root.ply()..=self.root.ply() + self.segment_profiles.len() - 1
    }

    /// How many levels the diagrams of a ply have.
    #[inline]
    pub fn depth(&self, ply: usize) -> usize {
        ply - self.root.ply()
    }

    /// Whether a ply is part of the finished table.
    #[inline]
    pub fn keeps(&self, ply: usize) -> bool {
        self.keep_every == 1 || self.depth(ply).is_multiple_of(self.keep_every)
    }

    /// Whether a profile has a diagram of its own, and is not read from its mirror image's.
    #[inline]
    pub fn stores(&self, profile: &Profile) -> bool {
        !(self.symmetric && profile.leans_left())
    }

    /// The stones that a profile's diagram asks about.
    pub fn order(&self, profile: &Profile) -> Levels {
        Levels::new(&self.squares, profile)
    }

    /// The squares that the root leaves empty, in the order that diagrams ask about them.
    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// A square's bit in a position's sets of cells.
    #[inline]
    pub fn bit(&self, square: Square) -> usize {
        self.game.bit(square.column, square.row)
    }

    /// The square across the centre from this one.
    pub fn twin(&self, square: Square) -> Square {
        Square { column: self.game.width() - 1 - square.column, ..square }
    }

    /// Whose stone the root has on a square.
    pub fn owner_in_root(&self, square: Square) -> Option<Side> {
        let is_first = self.root.first_player() >> self.bit(square) & 1 == 1;
        self.profiles.base().holds(square).then_some(if is_first { Side::First } else { Side::Second })
    }

    /// How many segments a ply has.
    pub fn segments(&self, ply: usize) -> u64 {
        self.profiles.count(ply).div_ceil(self.span(ply))
    }

    /// The ranks of a segment's profiles.
    pub fn ranks(&self, ply: usize, segment: u64) -> Range<u64> {
        segment * self.span(ply)..self.profiles.count(ply).min((segment + 1) * self.span(ply))
    }

    /// The file of a segment of values.
    pub fn values(&self, ply: usize, segment: u64) -> SegmentId {
        let id = if self.keeps(ply) { SegmentId::kept } else { SegmentId::scratch };
        id("ply", ply as u64, segment)
    }

    /// Where the diagram of a profile of this ply lies.
    #[inline]
    pub fn place(&self, ply: usize, profile: &Profile) -> Slot {
        let rank = self.profiles.rank(profile);
        Slot { segment: rank / self.span(ply), slot: rank % self.span(ply) }
    }

    /// Why the table does not cover a position, if it does not.
    #[inline]
    pub(super) fn excludes(&self, position: &Position) -> Option<String> {
        let stones = self.root.filled();
        let covered =
            position.filled() & stones == stones && position.first_player() & stones == self.root.first_player();
        (!covered).then(|| {
            let root = self.game.format_position(&self.root);
            format!("the table was solved from {root}, and this position does not have all of those stones")
        })
    }

    #[inline]
    fn span(&self, ply: usize) -> u64 {
        self.segment_profiles[self.depth(ply)]
    }
}

fn empty_squares(game: &Connect, profile: &Profile) -> Vec<Square> {
    let above = |column| (profile.height(column)..game.height()).map(move |row| Square { column, row });
    (0..game.width()).flat_map(above).collect()
}

/// Cuts a layer: one file for a quick one, sixteen from about a second's work, and more only for much larger ones.
/// Whole numbers alone are used, so that every machine cuts alike.
fn segment_span(profiles: u64, depth: usize) -> u64 {
    const WORK_OF_A_FILE: u64 = 1 << 20;
    const FEW: u64 = 16;
    const MOST: u64 = 256;
    // A diagram has about as many nodes as the square root of its colourings.
    let files = profiles.saturating_mul((1_u128 << depth).isqrt() as u64) / WORK_OF_A_FILE;
    profiles.div_ceil(files.clamp(1, FEW).max(files / FEW).min(MOST))
}
