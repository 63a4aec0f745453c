//! Which segment holds which places.
//!
//! The layers' ranks, laid end to end, give every place a number. A segment holds the numbers of a run of tiny
//! layers, of one layer, or of one slice of a large layer. Encoding 1 has no slices, and is otherwise the same.

use std::ops::Range;

use hindsolve_games::{Layer, Place, Rank};
use hindsolve_storage::{Plan, Result, SegmentId};

use super::{ENCODING_VERSION, INDEXED};

const SEGMENTS: &str = "first-layers";
const SLICE: &str = "slice-ranks";
/// Layers share a segment while together they have no more ranks than this.
const SHARED_RANKS: u64 = 1 << 16;
/// The ranks in a slice, unless that would make more slices than a process may map.
const USUAL_SLICE: u64 = 1 << 22;
const MOST_SLICES: u64 = 1 << 15;
const WHOLE_LAYER: u64 = 1 << 63;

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

impl Span {
    /// How many ranks it holds.
    #[inline]
    pub fn ranks(&self) -> u64 {
        self.numbers.end - self.numbers.start
    }
}

/// The layers of an index, and their segments.
#[derive(Clone, Debug)]
pub struct Layout {
    layers: Vec<(Layer, u64)>,
    /// The number of each layer's first place, and then the count of all places.
    starts: Vec<u64>,
    /// Each layer's first segment.
    first_spans: Vec<usize>,
    spans: Vec<Span>,
    slice: u64,
}

impl Layout {
    /// Cuts these layers, which must rise, into segments.
    pub fn choose(layers: Vec<(Layer, u64)>) -> Self {
        let all = layers.iter().fold(0, |all: u64, layer| all.saturating_add(layer.1));
        Self::with_slices(layers, USUAL_SLICE.max((all / MOST_SLICES).next_power_of_two()))
    }

    /// As [`Layout::choose`], with so many ranks in a slice: a power of two, from 64 on.
    pub fn with_slices(layers: Vec<(Layer, u64)>, slice: u64) -> Self {
        let (mut firsts, mut held) = (Vec::new(), u64::MAX);
        for (at, &(_, size)) in layers.iter().enumerate() {
            held = held.saturating_add(size);
            if held > SHARED_RANKS.min(slice) {
                firsts.push(at);
                held = size;
            }
        }
        Self::new(layers, &firsts, slice)
    }

    /// Adds the layout to a plan.
    pub fn record(&self, plan: Plan) -> Plan {
        let firsts = self.spans.iter().filter(|span| span.id.index == 0).map(|span| span.layers.start as u64);
        plan.with_choice(INDEXED, flatten(&self.layers)).with_choice(SEGMENTS, firsts).with_choice(SLICE, [self.slice])
    }

    /// The layout in a plan, which must be for these layers.
    pub fn read(plan: &Plan, layers: Vec<(Layer, u64)>) -> Result<Self> {
        let slice = match plan.require_known(1..=ENCODING_VERSION, &[])? {
            1 => WHOLE_LAYER,
            _ => plan.choice(SLICE)?.first().copied().unwrap_or(0),
        };
        if !plan.choice(INDEXED)?.iter().copied().eq(flatten(&layers)) {
            return Err(plan.unusable("the game's index has changed since it was solved; solve it again"));
        }
        let firsts: Vec<usize> = plan.choice(SEGMENTS)?.iter().map(|&first| first as usize).collect();
        let in_order = firsts.first() == Some(&0) && firsts.iter().chain([&layers.len()]).is_sorted_by(|a, b| a < b);
        let stands_alone = |at: usize| [at, at + 1].iter().all(|at| *at == layers.len() || firsts.contains(at));
        let large_ones_alone = (0..layers.len()).all(|at| layers[at].1 <= slice.min(SHARED_RANKS) || stands_alone(at));
        if !(in_order && large_ones_alone && slice >= 64 && slice.is_power_of_two()) {
            return Err(plan.unusable("its segments do not cover its layers"));
        }
        Ok(Self::new(layers, &firsts, slice))
    }

    fn new(layers: Vec<(Layer, u64)>, firsts: &[usize], slice: u64) -> Self {
        let mut starts = vec![0_u64];
        for (at, &(_, size)) in layers.iter().enumerate() {
            starts.push(starts[at].saturating_add(size));
        }
        let (mut spans, mut first_spans) = (Vec::new(), Vec::new());
        for (&first, end) in firsts.iter().zip(firsts.iter().copied().skip(1).chain([layers.len()])) {
            first_spans.resize(end, spans.len());
            let slices = if end - first > 1 { 1 } else { (starts[end] - starts[first]).div_ceil(slice).max(1) };
            let bound = |index: u64| if index == slices { starts[end] } else { starts[first] + index * slice };
            spans.extend((0..slices).map(|index| Span {
                id: SegmentId::kept("values", layers[first].0.0, index),
                layers: first..end,
                numbers: bound(index)..bound(index + 1),
            }));
        }
        Self { layers, starts, first_spans, spans, slice }
    }

    /// Every layer with its size, shallowest first.
    pub fn layers(&self) -> &[(Layer, u64)] {
        &self.layers
    }

    /// The size of one of the layers.
    #[inline]
    pub fn size(&self, layer: Layer) -> u64 {
        self.layers[self.find(layer)].1
    }

    /// The segments, shallowest first.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// The ranks that one task of the solver takes on. In encoding 1 a segment may hold more.
    pub fn slice(&self) -> u64 {
        if self.slice == WHOLE_LAYER { USUAL_SLICE } else { self.slice }
    }

    /// How many places there are.
    pub fn numbers(&self) -> u64 {
        self.starts[self.layers.len()]
    }

    /// The number of a place in one of the layers.
    #[inline]
    pub fn number(&self, place: Place) -> u64 {
        self.starts[self.find(place.layer)] + place.rank.0
    }

    /// The place with this number.
    #[inline]
    pub fn place(&self, number: u64) -> Option<Place> {
        let at = self.starts.partition_point(|&start| start <= number) - 1;
        Some(Place { layer: self.layers.get(at)?.0, rank: Rank(number - self.starts[at]) })
    }

    /// The segment that holds a place, and the place's slot there.
    #[inline]
    pub(super) fn locate(&self, place: Place) -> (usize, u64) {
        let at = self.find(place.layer);
        let segment = self.first_spans[at] + (place.rank.0 >> self.slice.trailing_zeros()) as usize;
        (segment, self.starts[at] + place.rank.0 - self.spans[segment].numbers.start)
    }

    /// Most games number their layers from 0 with no gaps, which spares the search.
    #[inline]
    fn find(&self, layer: Layer) -> usize {
        match self.layers.get(layer.0 as usize) {
            Some(found) if found.0 == layer => layer.0 as usize,
            _ => self.layers.partition_point(|found| found.0 < layer),
        }
    }
}

fn flatten(layers: &[(Layer, u64)]) -> impl Iterator<Item = u64> {
    layers.iter().flat_map(|&(layer, size)| [layer.0, size])
}
