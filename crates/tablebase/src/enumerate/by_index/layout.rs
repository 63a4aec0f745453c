//! Which segment holds which places.
//!
//! The layers' ranks, laid end to end, give every place a number. A segment holds the numbers of
//! one layer, or of a run of tiny ones.

use std::ops::Range;

use hindsolve_games::{Layer, Place, Rank};
use hindsolve_storage::{Plan, Result, SegmentId};

use super::{ENCODING_VERSION, INDEXED};

const SEGMENTS: &str = "first-layers";
/// Layers share a segment while together they have no more ranks than this.
const SHARED_RANKS: u64 = 1 << 16;

/// What one segment holds.
#[derive(Clone, Debug)]
pub struct Span {
    /// The file.
    pub id: SegmentId,
    /// Its part of [`Layout::layers`].
    pub layers: Range<usize>,
    /// Its places' numbers.
    pub numbers: Range<u64>,
}

/// The layers of an index, and their segments.
#[derive(Clone, Debug)]
pub struct Layout {
    layers: Vec<(Layer, u64)>,
    /// The number of each layer's first place, and then the count of all places.
    starts: Vec<u64>,
    spans: Vec<Span>,
}

impl Layout {
    /// Cuts these layers, which must rise, into segments.
    pub fn choose(layers: Vec<(Layer, u64)>) -> Self {
        let (mut firsts, mut held) = (Vec::new(), u64::MAX);
        for (at, &(_, size)) in layers.iter().enumerate() {
            held = held.saturating_add(size);
            if held > SHARED_RANKS {
                firsts.push(at);
                held = size;
            }
        }
        Self::new(layers, &firsts)
    }

    /// Adds the layout to a plan.
    pub fn record(&self, plan: Plan) -> Plan {
        plan.with_choice(INDEXED, flatten(&self.layers))
            .with_choice(SEGMENTS, self.spans.iter().map(|span| span.layers.start as u64))
    }

    /// The layout in a plan, which must be for these layers.
    pub fn read(plan: &Plan, layers: Vec<(Layer, u64)>) -> Result<Self> {
        plan.require_encoding(ENCODING_VERSION)?;
        if !plan.choice(INDEXED)?.iter().copied().eq(flatten(&layers)) {
            return Err(plan.unusable("the game's index has changed since it was solved; solve it again"));
        }
        let firsts: Vec<usize> = plan.choice(SEGMENTS)?.iter().map(|&first| first as usize).collect();
        if firsts.first() != Some(&0) || !firsts.iter().chain([&layers.len()]).is_sorted_by(|a, b| a < b) {
            return Err(plan.unusable("its segments do not cover its layers"));
        }
        Ok(Self::new(layers, &firsts))
    }

    fn new(layers: Vec<(Layer, u64)>, firsts: &[usize]) -> Self {
        let mut starts = vec![0_u64];
        for (at, &(_, size)) in layers.iter().enumerate() {
            starts.push(starts[at].saturating_add(size));
        }
        let ends = firsts.iter().copied().skip(1).chain([layers.len()]);
        let span = |(&first, end): (&usize, usize)| Span {
            id: SegmentId::kept("values", layers[first].0.0, 0),
            layers: first..end,
            numbers: starts[first]..starts[end],
        };
        Self { spans: firsts.iter().zip(ends).map(span).collect(), layers, starts }
    }

    /// Every layer with its size, shallowest first.
    pub fn layers(&self) -> &[(Layer, u64)] {
        &self.layers
    }

    /// The segments, shallowest first.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// How many places there are.
    pub fn numbers(&self) -> u64 {
        self.starts[self.layers.len()]
    }

    /// The number of a place in one of the layers.
    #[inline]
    pub fn number(&self, place: Place) -> u64 {
        self.starts[self.layers.partition_point(|&(layer, _)| layer < place.layer)] + place.rank.0
    }

    /// The place with this number.
    #[inline]
    pub fn place(&self, number: u64) -> Option<Place> {
        let at = self.starts.partition_point(|&start| start <= number) - 1;
        Some(Place { layer: self.layers.get(at)?.0, rank: Rank(number - self.starts[at]) })
    }

    #[inline]
    pub(super) fn segment_of(&self, number: u64) -> usize {
        self.spans.partition_point(|span| span.numbers.start <= number) - 1
    }
}

fn flatten(layers: &[(Layer, u64)]) -> impl Iterator<Item = u64> {
    layers.iter().flat_map(|&(layer, size)| [layer.0, size])
}
