//! A shallow ply as a list, which is far smaller than its diagrams and many times slower to probe.
//!
//! A profile lists only the colourings with the right number of each player's stones, and of those only the ones that
//! cannot be judged at a glance. They go in order of rank, in blocks that are entropy-coded apart. Each value is coded
//! given those of its neighbours: the colourings before it in the block that differ by one exchange of two stones,
//! first those with the same threats. Where none has, a recent colouring that does is taken.
//!
//! A ply is one segment. Its first slot holds the [`Model`]. Each other holds a profile: the length of each of its
//! blocks (LEB128), and then the blocks.

mod model;

use hindsolve_storage::{Result, Segment};
use once_cell::race::OnceBox;

pub use self::model::{Frequencies, Model};
use super::colouring::{Colouring, MOST_DEPTH, choose};
use super::{Diagram, Layout, Leaf, Profile, Side, encoded};
use crate::bits::{push_varint, take_varint};
use crate::glance::{Glance, Threats};

/// The most colourings in a block. A longer one codes better, and is slower to probe.
const BLOCK: usize = 1024;

/// How many ranks back a colouring with the same threats is looked for.
const RECENT: usize = 64;

/// The colourings of one profile.
pub struct Colourings<'a> {
    layout: &'a Layout,
    glance: &'a Glance,
    ply: usize,
    /// For each bit of a [`Colouring`], its cell.
    cells: [u128; MOST_DEPTH],
    filled: u128,
    /// The first player's stones outside the root.
    ones: usize,
    count: usize,
}

impl<'a> Colourings<'a> {
    /// Those of a stored profile of a listed ply. The glance has distances if the table has.
    pub fn new(layout: &'a Layout, glance: &'a Glance, profile: &Profile) -> Self {
        let (ply, mut cells) = (profile.ply(), [0; MOST_DEPTH]);
        let stones = layout.squares().iter().rev().filter(|&&square| profile.holds(square));
        cells.iter_mut().zip(stones).for_each(|(cell, &square)| *cell = 1 << layout.bit(square));
        let (filled, ones) = (layout.root.filled() + cells.iter().sum::<u128>(), layout.first_players_stones(ply));
        let count = choose(layout.depth(ply), ones);
        Self { layout, glance, ply, cells, filled, ones, count }
    }

    /// For each block, the context and the symbol of each colouring that it lists.
    pub fn listed(&self, diagram: &Diagram, model: &Model) -> Vec<Vec<(usize, u8)>> {
        let block = |block| {
            let mut pairs = Vec::with_capacity(BLOCK);
            let symbol = |colouring: Colouring, context| {
                let leaf = diagram.at(colouring.path(diagram.levels.len()));
                let coarse = leaf.winner().filter(|_| !self.layout.distance).map(|(winner, _)| Leaf::best_for(winner));
                let symbol = model.symbol(coarse.unwrap_or(leaf));
                pairs.push((context, symbol));
                Some(symbol)
            };
            self.walk(block, BLOCK, model, symbol, |_, _| {});
            pairs
        };
        (0..self.blocks()).map(block).collect()
    }

    /// The bytes of this profile's slot, under a model that has counted the diagram.
    pub fn encode(&self, diagram: &Diagram, model: &Model) -> Vec<u8> {
        let blocks: Vec<_> = self.listed(diagram, model).iter().map(|block| model.encode(block)).collect();
        let mut bytes = Vec::new();
        blocks.iter().for_each(|block| push_varint(&mut bytes, block.len()));
        bytes.extend(blocks.concat());
        bytes
    }

    fn blocks(&self) -> usize {
        self.count.div_ceil(BLOCK)
    }

    /// Goes through the first `length` colourings of a block, and tells `visit` the value of each. `symbol` gives that
    /// of a listed one, from its context.
    fn walk(
        &self,
        block: usize,
        length: usize,
        model: &Model,
        mut symbol: impl FnMut(Colouring, usize) -> Option<u8>,
        mut visit: impl FnMut(Colouring, Leaf),
    ) -> Option<()> {
        let mut met: Vec<Option<(u8, Threats)>> = Vec::with_capacity(length);
        let (mut colouring, mut first) = (Colouring::unrank(self.ones, block * BLOCK), self.layout.root.first_player());
        let mut changed = colouring;
        for at in 0..length.min(self.count - block * BLOCK) {
            first = changed.bits().fold(first, |first, bit| first ^ self.cells[bit]);
            let (leaf, listed) = match self.at_a_glance(first) {
                Ok(leaf) => (leaf, None),
                Err(threats) => {
                    let neighbours = || colouring.neighbours().filter_map(|back| met[at.checked_sub(back)?]);
                    let is_alike = |(_, theirs): &(u8, Threats)| *theirs == threats;
                    let recent = met.iter().rev().take(RECENT).flatten().copied().filter(is_alike);
                    let recent = recent.take(usize::from(!neighbours().any(|it| is_alike(&it))));
                    let sorted =
                        neighbours().filter(is_alike).chain(recent).chain(neighbours().filter(|it| !is_alike(it)));
                    let symbol = symbol(colouring, model.context(sorted.map(|(symbol, _)| symbol)))?;
                    (model.leaf(symbol)?, Some((symbol, threats)))
                }
            };
            met.push(listed);
            visit(colouring, leaf);
            (colouring, changed) = colouring.next();
        }
        Some(())
    }

    fn at_a_glance(&self, first: u128) -> Result<Leaf, Threats> {
        let mover = Side::to_move(self.ply);
        let stones = if mover == Side::First { first } else { first ^ self.filled };
        self.glance.at(stones, self.filled).map(|verdict| self.layout.leaf(verdict, mover))
    }

    /// [`Colourings::walk`] through a slot's bytes.
    fn decode(
        &self,
        mut slot: &[u8],
        block: usize,
        length: usize,
        model: &Model,
        visit: impl FnMut(Colouring, Leaf),
    ) -> Option<()> {
        let (mut start, mut bytes) = (0, 0);
        for at in 0..self.blocks() {
            let length = take_varint(&mut slot)?;
            start += if at < block { length } else { 0 };
            bytes += if at == block { length } else { 0 };
        }
        let mut decoder = model.decoder(slot.get(start..)?.get(..bytes)?);
        self.walk(block, length, model, |_, context| decoder(context), visit)
    }
}

/// The reader of one listed ply.
pub(super) struct List {
    glance: Glance,
    model: OnceBox<Model>,
}

impl List {
    pub fn new(layout: &Layout) -> Self {
        Self { glance: Glance::new(&layout.game, layout.distance), model: OnceBox::new() }
    }

    /// The value of a stored profile where the first player has these stones.
    pub fn leaf(&self, layout: &Layout, segment: &Segment, profile: &Profile, first: u128) -> Result<Leaf> {
        let colourings = Colourings::new(layout, &self.glance, profile);
        let rank = Colouring::of(colourings.cells.iter().map(|cell| cell & first != 0)).rank();
        let (slot, mut last) = (encoded(segment, 1 + layout.profiles.rank(profile))?, Leaf::DRAW);
        let (block, length) = (rank / BLOCK, rank % BLOCK + 1);
        let read = colourings.decode(&slot, block, length, self.model(segment)?, |_, leaf| last = leaf);
        read.map(|()| last).ok_or_else(|| segment.malformed("a list does not decode"))
    }

    /// The values of a stored profile, as a diagram that is not reduced.
    pub fn diagram(&self, layout: &Layout, segment: &Segment, profile: &Profile) -> Result<Diagram> {
        let (colourings, depth) = (Colourings::new(layout, &self.glance, profile), layout.depth(profile.ply()));
        let (slot, mut table) = (encoded(segment, 1 + layout.profiles.rank(profile))?, vec![Leaf::LOW; 1 << depth]);
        for block in 0..colourings.blocks() {
            let fill = |colouring: Colouring, leaf| table[colouring.index()] = leaf;
            let read = colourings.decode(&slot, block, BLOCK, self.model(segment)?, fill);
            read.ok_or_else(|| segment.malformed("a list does not decode"))?;
        }
        Ok(Diagram::of_table(&table))
    }

    fn model(&self, segment: &Segment) -> Result<&Model> {
        let read = || Model::read(&encoded(segment, 0)?).ok_or_else(|| segment.malformed("its model does not decode"));
        self.model.get_or_try_init(|| read().map(Box::new))
    }
}
