//! What a table holds, and in which file.

use std::ops::{Range, RangeInclusive};

use hindsolve_games::connect::{Connect, Position};
use hindsolve_games::{Game, Value, Verdict};
use hindsolve_storage::{Plan, Result, SegmentId};

use super::colouring::{MOST_DEPTH, choose};
use super::{Keep, Leaf, Levels, Profile, Profiles, Side, Square, order};

/// Listing a ply visits each of its colourings, so one with more than this stays as diagrams.
const MOST_LISTED_COLOURINGS: u64 = 1 << 29;

const LISTED: &str = "listed-plies";
const ORDER: &str = "cell-order";
const SEGMENT_PROFILES: &str = "segment-profiles";

/// Where a profile's diagram is stored within its layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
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
    /// Which plies are kept.
    pub keep: Keep,
    /// Whether the root is its own mirror image, so that profiles that lean left are not stored.
    pub symmetric: bool,
    /// The profiles' numbering.
    pub profiles: Profiles,
    /// The squares that the root leaves empty, in the order that diagrams ask about them.
    squares: Vec<Square>,
    /// For each ply from the root's, how many profiles a segment spans.
    segment_profiles: Vec<u64>,
    /// How many plies from the root's are lists, where they are kept.
    listed: usize,
}

impl Layout {
    /// Chooses the layout of a new table.
    pub fn choose(game: &Connect, root: Position, distance: bool, keep: Keep) -> Result<Self> {
        let profiles = Profiles::new(Profile::of(game, &root), game.height());
        let mut squares = empty_squares(game, profiles.base());
        order::for_diagrams(game, &mut squares);
        let last_ply = if game.outcome(&root).is_some() { root.ply() } else { game.cells() };
        let spans =
            (root.ply()..=last_ply).map(|ply| segment_span(profiles.count(ply), ply - root.ply(), last_ply - ply));
        let (segment_profiles, symmetric) = (spans.collect(), game.mirrored(&root) == root);
        let keep = keep.checked(root.ply(), last_ply)?;
        Ok(Self { game: *game, root, distance, keep, symmetric, profiles, squares, segment_profiles, listed: 0 })
    }

    /// The layout of what is left with these plies, and with or without distances. Its shallow plies are lists, and only
    /// plies of diagrams stay cut into segments.
    pub fn thinned(&self, keep: Keep, distance: bool) -> Result<Self> {
        let keep = Keep { every: keep.every.or(self.keep.every), to: keep.to.into_iter().chain(self.keep.to).min() };
        let mut thinned = Self::choose(&self.game, self.root, self.distance && distance, keep)?.listing_shallow_plies();
        if thinned.plies().all(|ply| thinned.lists(ply) || !thinned.keeps(ply)) {
            order::by_columns(&self.game, &mut thinned.squares);
        }
        Ok(thinned)
    }

    fn listing_shallow_plies(mut self) -> Self {
        let shallow = self.plies().take(1 + MOST_DEPTH.min(self.squares.len() / 2));
        self.listed = shallow.take_while(|&ply| self.colourings(ply) <= MOST_LISTED_COLOURINGS).count();
        for ply in self.plies() {
            if self.lists(ply) || !self.keeps(ply) {
                self.segment_profiles[ply - self.root.ply()] = self.profiles.count(ply);
            }
        }
        self
    }

    /// The oldest encoding that can hold the table, so that earlier releases read all that they can.
    pub fn encoding_version(&self) -> u32 {
        if self.keep.to.is_some() || self.listed > 0 { 2 } else { 1 }
    }

    /// Adds the layout's choices to a plan.
    pub fn record(&self, plan: Plan) -> Plan {
        let plan =
            self.keep.record(plan).with_choice(ORDER, self.squares.iter().map(|&square| self.bit(square) as u64));
        let plan = plan.with_choice(SEGMENT_PROFILES, self.segment_profiles.iter().copied());
        if self.listed > 0 { plan.with_choice(LISTED, [self.listed as u64]) } else { plan }
    }

    /// The layout that a plan records.
    pub fn read(game: &Connect, plan: &Plan) -> Result<Self> {
        plan.require_known(1..=2, &Keep::OPTIONS)?;
        let root = crate::root(game, plan)?.ok_or_else(|| plan.unusable("it has no root"))?;
        let layout = Self::choose(game, root, plan.distance, Keep::of_plan(plan)?);
        let mut layout = layout.map_err(|cause| plan.unusable(&cause.to_string()))?;
        layout.listed = plan.choice(LISTED).ok().and_then(<[u64]>::first).map_or(0, |&plies| plies as usize);

        let (order, spans) = (plan.choice(ORDER)?, plan.choice(SEGMENT_PROFILES)?);
        let level = |square: &Square| order.iter().position(|&bit| bit == game.bit(square.column, square.row) as u64);
        layout.squares.sort_by_cached_key(level);
        let is_whole = order.len() == layout.squares.len() && layout.squares.iter().all(|one| level(one).is_some());
        if !is_whole || spans.len() != layout.segment_profiles.len() || spans.contains(&0) {
            return Err(plan.unusable("its cells or segments do not fit the board"));
        }
        layout.segment_profiles = spans.to_vec();
        if layout.listed > 1 + MOST_DEPTH || layout.plies().any(|ply| layout.lists(ply) && layout.segments(ply) > 1) {
            return Err(plan.unusable("it lists plies that cannot be listed"));
        }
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

    /// How many of a ply's stones outside the root are the first player's.
    pub(super) fn first_players_stones(&self, ply: usize) -> usize {
        ply.div_ceil(2) - self.root.ply().div_ceil(2)
    }

    /// How many colourings all the profiles of a ply have, for a depth that can be listed.
    pub fn colourings(&self, ply: usize) -> u64 {
        self.profiles.count(ply) * choose(self.depth(ply), self.first_players_stones(ply)) as u64
    }

    /// Whether a ply is part of the finished table.
    #[inline]
    pub fn keeps(&self, ply: usize) -> bool {
        self.keep.every.is_none_or(|every| self.depth(ply).is_multiple_of(every as usize))
            && self.keep.to.is_none_or(|to| ply <= to as usize)
    }

    /// The last ply that is answered from the table and not by a search. Every later one is searched.
    #[inline]
    pub fn last_answered(&self) -> usize {
        self.keep.to.map_or(*self.plies().end(), |to| to as usize)
    }

    /// Whether a ply is kept as a list, and not as diagrams.
    pub fn lists(&self, ply: usize) -> bool {
        self.depth(ply) < self.listed && self.keeps(ply)
    }

    /// What a leaf means for the side to move.
    #[inline]
    pub fn verdict(&self, leaf: Leaf, mover: Side) -> Verdict {
        let Some((winner, steps)) = leaf.winner() else { return Verdict::new(Value::Draw, None) };
        let (value, plies) = match (winner == mover, self.game.is_misere()) {
            (true, false) => (Value::Win, 2 * steps + 1),
            (false, false) => (Value::Loss, 2 * steps + 2),
            (true, true) => (Value::Win, 2 * steps),
            (false, true) => (Value::Loss, (2 * steps).saturating_sub(1)),
        };
        Verdict::new(value, self.distance.then_some(plies))
    }

    /// The leaf that means this verdict, less its distance if the table has none.
    #[inline]
    pub fn leaf(&self, verdict: Verdict, mover: Side) -> Leaf {
        let plies = verdict.plies_to_end().filter(|_| self.distance).unwrap_or(0);
        let steps = if self.game.is_misere() { plies.div_ceil(2) } else { plies.saturating_sub(1) / 2 };
        match verdict.value() {
            Value::Win => Leaf::win(mover, steps),
            Value::Draw => Leaf::DRAW,
            Value::Loss => Leaf::win(mover.other(), steps),
        }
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

    /// The files of a ply's values; none past the last ply.
    pub fn value_files(&self, ply: usize) -> impl Iterator<Item = SegmentId> + use<> {
        let segments = if self.plies().contains(&ply) { self.segments(ply) } else { 0 };
        let id = if self.keeps(ply) { SegmentId::kept } else { SegmentId::scratch };
        (0..segments).map(move |segment| id("ply", ply as u64, segment))
    }

    /// Where the diagram of a profile of this ply lies.
    #[inline]
    pub(super) fn place(&self, ply: usize, profile: &Profile) -> Slot {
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

/// Cuts a ply: one file for a quick one, sixteen from about a second's work, and from a few seconds' enough for 256 ranks.
/// Whole numbers alone are used, so that every machine cuts alike.
fn segment_span(profiles: u64, depth: usize, empty: usize) -> u64 {
    const WORK_OF_A_FILE: u64 = 1 << 20;
    const FEW: u64 = 16;
    /// Twice the ranks, since half of the profiles are mirror images and cost nothing.
    const MOST: u64 = 512;
    // A diagram has about as many nodes as the square root of its colourings, until few moves are left.
    let nodes = (1_u128 << depth.min(2 * empty + 8)).isqrt() as u64;
    let files = (profiles.saturating_mul(nodes) / WORK_OF_A_FILE).clamp(1, MOST);
    profiles.div_ceil(files.max(files * files / FEW).min(MOST))
}
