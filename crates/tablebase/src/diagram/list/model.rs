//! How likely each value is beside its neighbours, and the coder that uses it: Jarek Duda's rANS, a byte at a time.
//!
//! A symbol is a place in the ply's list of leaves. A context is the symbols of up to `order` neighbours, each plus one,
//! as the digits of a number. In LEB128 numbers a model is: the order; the number of leaves; the leaves; and for each
//! context the number of its symbols and then each symbol with its weight, the heaviest first.

use std::cmp::Reverse;

use crate::bits::{push_varint, take_varint};
use crate::diagram::{Layout, Leaf, Side};

/// The weights of a context add up to two to this power.
const WEIGHT_BITS: u32 = 12;
const TOTAL: u32 = 1 << WEIGHT_BITS;
/// The coder's state stays below 256 times this. It starts at 0, so that a short block has no bytes to pad it.
const LEAST_STATE: u32 = 1 << 23;
const MOST_CONTEXTS: usize = 4096;
const MOST_ORDER: usize = 4;
/// A context must be met about this often to pay for its place in the model.
const USES_OF_A_CONTEXT: u64 = 400;

/// The code of one ply.
#[derive(Clone)]
pub struct Model {
    order: usize,
    leaves: Vec<Leaf>,
    /// For each context, its symbols and their weights.
    weights: Vec<Vec<(u8, u16)>>,
}

/// How often each symbol has been met in each context.
pub struct Frequencies {
    model: Model,
    counts: Vec<u64>,
}

impl Frequencies {
    /// Nothing yet, of a listed ply.
    pub fn new(layout: &Layout, ply: usize) -> Self {
        let most_steps = if layout.distance { (layout.game.cells() - ply).div_ceil(2) as u32 } else { 0 };
        let wins = (0..=most_steps).flat_map(|steps| [Side::First, Side::Second].map(|side| Leaf::win(side, steps)));
        let mut leaves: Vec<Leaf> = wins.chain([Leaf::DRAW]).collect();
        leaves.sort_unstable();
        let contexts = |order: usize| (leaves.len() + 1).pow(order as u32);
        let most = MOST_CONTEXTS.min((layout.colourings(ply) / USES_OF_A_CONTEXT) as usize);
        let order = (1..=MOST_ORDER).rfind(|&order| contexts(order) <= most).unwrap_or(0);
        let (counts, weights) = (vec![0; contexts(order) * leaves.len()], vec![Vec::new(); contexts(order)]);
        Self { model: Model { order, leaves, weights }, counts }
    }

    /// A model that gives contexts and symbols, but has no weights yet.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Counts symbols, each with its context.
    pub fn add<'a>(&mut self, pairs: impl Iterator<Item = &'a (usize, u8)>) {
        pairs.for_each(|&(context, symbol)| self.counts[context * self.model.leaves.len() + usize::from(symbol)] += 1);
    }

    /// The model that codes what has been counted.
    pub fn to_model(&self) -> Model {
        let weigh = |counts: &[u64]| {
            let mut met: Vec<(u8, u64)> = (0..=u8::MAX).zip(counts.iter().copied()).filter(|&(_, n)| n > 0).collect();
            met.sort_by_key(|&(_, count)| Reverse(count));
            // Every symbol gets one, and a share of the rest. The heaviest takes what rounding leaves.
            let (all, spare) = (counts.iter().sum::<u64>(), u64::from(TOTAL) - met.len() as u64);
            let mut weights: Vec<_> = met.iter().map(|&(symbol, n)| (symbol, 1 + (n * spare / all) as u16)).collect();
            let left = TOTAL as u16 - weights.iter().map(|(_, weight)| weight).sum::<u16>();
            weights.iter_mut().take(1).for_each(|(_, weight)| *weight += left);
            weights
        };
        Model { weights: self.counts.chunks(self.model.leaves.len()).map(weigh).collect(), ..self.model.clone() }
    }
}

impl Model {
    /// The first slot of the ply's segment.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut numbers = vec![self.order, self.leaves.len()];
        numbers.extend(self.leaves.iter().map(|leaf| usize::from(leaf.0)));
        for weights in &self.weights {
            numbers.push(weights.len());
            numbers.extend(weights.iter().flat_map(|&(symbol, weight)| [usize::from(symbol), weight.into()]));
        }
        let mut bytes = Vec::new();
        numbers.into_iter().for_each(|number| push_varint(&mut bytes, number));
        bytes
    }

    pub(super) fn read(mut bytes: &[u8]) -> Option<Self> {
        let mut number = |most: usize| take_varint(&mut bytes).filter(|&number| number <= most);
        let (order, count) = (number(MOST_ORDER)?, number(256)?);
        let leaves = (0..count).map(|_| Some(Leaf(number(255)? as u8))).collect::<Option<_>>()?;
        let contexts = (count + 1).checked_pow(order as u32).filter(|&contexts| contexts <= MOST_CONTEXTS)?;
        let context = |_| {
            let symbols = number(count)?;
            let weight = |_| Some((number(count - 1)? as u8, number(TOTAL as usize)? as u16));
            (0..symbols).map(weight).collect()
        };
        Some(Self { order, leaves, weights: (0..contexts).map(context).collect::<Option<_>>()? })
    }

    #[inline]
    pub(super) fn symbol(&self, leaf: Leaf) -> u8 {
        self.leaves.partition_point(|&other| other < leaf).min(self.leaves.len() - 1) as u8
    }

    #[inline]
    pub(super) fn leaf(&self, symbol: u8) -> Option<Leaf> {
        self.leaves.get(usize::from(symbol)).copied()
    }

    #[inline]
    pub(super) fn context(&self, neighbours: impl Iterator<Item = u8>) -> usize {
        neighbours
            .take(self.order)
            .fold(0, |context, symbol| context * (self.leaves.len() + 1) + usize::from(symbol) + 1)
    }

    /// Codes symbols, each with its context, that this model has counted.
    pub(super) fn encode(&self, pairs: &[(usize, u8)]) -> Vec<u8> {
        let (mut bytes, mut state) = (Vec::new(), 0_u32);
        for &(context, symbol) in pairs.iter().rev() {
            let (_, start, weight) = self.spans(context).find(|span| span.0 == symbol).expect("it has been counted");
            while state >= (LEAST_STATE >> WEIGHT_BITS << 8) * weight {
                bytes.push(state as u8);
                state >>= 8;
            }
            state = (state / weight) << WEIGHT_BITS | (start + state % weight);
        }
        bytes.extend(&state.to_le_bytes()[..4 - state.leading_zeros() as usize / 8]);
        bytes
    }

    /// The function from each context in turn to its symbol. It gives `None` if the bytes are no such code.
    #[inline]
    pub(super) fn decoder(&self, mut bytes: &[u8]) -> impl FnMut(usize) -> Option<u8> {
        let mut state = 0_u32;
        move |context| {
            while state < LEAST_STATE
                && let Some(&byte) = bytes.split_off_last()
            {
                state = state << 8 | u32::from(byte);
            }
            let point = state % TOTAL;
            let (symbol, start, weight) = self.spans(context).find(|&(_, start, weight)| point < start + weight)?;
            state = weight * (state >> WEIGHT_BITS) + point - start;
            Some(symbol)
        }
    }

    /// Each symbol of a context, with the weight before it and its own.
    #[inline]
    fn spans(&self, context: usize) -> impl Iterator<Item = (u8, u32, u32)> {
        self.weights[context].iter().scan(0, |end, &(symbol, weight)| {
            let start = std::mem::replace(end, *end + u32::from(weight));
            Some((symbol, start, weight.into()))
        })
    }
}
