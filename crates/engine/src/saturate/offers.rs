//! Improves a side's options by what some moves lead to: where nearly all of a solve's time goes.
//!
//! Every step is a few reads from anywhere in memory, and a few choices that cannot be foreseen. So the diagrams are
//! walked a level at a time, for a batch of offers: each loop fetches what the next will read, and takes no branch.

use std::hint::select_unpredictable as select;

use hindsolve_games::file::Side;

use super::applied::{Results, Slot};
use super::kernel::Kernel;
use super::moves::{DONE, NONE, StateId};
use super::nodes::{Id, Made};

/// The buffers of a batch, and all that it has fetched, stay in the processor's own cache.
const BATCH: usize = 512;
const HASHES: usize = 4 * BATCH;
const LEAST_TO_SHARE: usize = 256;

/// `options`, improved by the moves of a state, which lead into the values `after`.
#[derive(Clone, Copy, Default)]
pub(super) struct Offer {
    /// Twice the state, and the side.
    operation: u32,
    options: Id,
    after: Id,
    /// Where its result goes.
    target: u32,
}

impl Offer {
    pub fn new(side: Side, state: StateId, options: Id, after: Id, target: usize) -> Self {
        Self { operation: 2 * state + side as u32, options, after, target: target as u32 }
    }
}

/// The buffers of one level.
#[derive(Default)]
struct Frame {
    slots: Vec<Slot>,
    /// The place of each offer that was not remembered, and that of its equal among the distinct ones.
    open: Vec<(u16, u16)>,
    distinct: Vec<(Offer, Slot)>,
    /// For a hash, the last distinct offer that had it.
    latest: Vec<u16>,
    children: Vec<Id>,
    below: Vec<Offer>,
    results: Vec<Id>,
    unmade: Vec<u32>,
}

/// Buffers that are not in use.
#[derive(Default)]
pub(super) struct Frames(Vec<Frame>);

/// The first `length` items, whatever they hold.
#[inline(always)]
fn room<T: Copy + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(length.next_power_of_two(), T::default());
    }
    &mut buffer[..length]
}

impl<const K: usize> Kernel<'_, K> {
    /// The result of one offer.
    pub fn offer(&self, side: Side, state: StateId, options: Id, after: Id) -> Made {
        let mut result = [options];
        let offers = &mut vec![Offer::new(side, state, options, after, 0)];
        self.offer_all(self.moves.order.len(), offers, &mut result, &mut Frames::default())?;
        Ok(result[0])
    }

    /// Puts each offer's result at its target, and empties their list. Their diagrams are of so many cells.
    pub fn offer_all(
        &self,
        cells: usize,
        offers: &mut Vec<Offer>,
        results: &mut [Id],
        frames: &mut Frames,
    ) -> Made<()> {
        let mut open = 0;
        for at in 0..offers.len() {
            let offer = Offer { after: self.aged(cells, offers[at].after)?, ..offers[at] };
            let (result, is_evident) =
                self.evident(offer.operation % 2 == 1, offer.operation / 2, offer.options, offer.after);
            (results[offer.target as usize], offers[open]) = (result, offer);
            open += usize::from(!is_evident);
        }
        self.improve(cells, &offers[..open], results, frames)?;
        offers.clear();
        Ok(())
    }

    /// Whether no move can be better than these options: they win at once.
    #[inline(always)]
    pub fn cannot_improve(&self, is_second: bool, options: Id) -> bool {
        select(is_second, options, self.leaves.last().wrapping_sub(options)) <= Id::from(self.leaves.has_distances())
    }

    /// The result, and whether it is that: plain with no look at any node.
    #[inline(always)]
    fn evident(&self, is_second: bool, state: StateId, options: Id, after: Id) -> (Id, bool) {
        let worst = select(is_second, self.leaves.last(), 0);
        let is_unchanged = self.cannot_improve(is_second, options) | (after == worst) | (state == NONE);
        let mut is_replaced = (after == self.leaves.last() - worst) | (options == worst);
        // Of three leaves, one of any two that differ is the best or the worst.
        let are_leaves = self.leaves.has_distances() && options.max(after) <= self.leaves.last();
        is_replaced |= are_leaves & ((after > options) != is_second);
        let result = select(!is_unchanged & is_replaced, after, options);
        (result, is_unchanged | (state == DONE) & (is_replaced | are_leaves | (options == after)))
    }

    /// Works out offers that are not evident.
    fn improve(&self, cells: usize, offers: &[Offer], results: &mut [Id], frames: &mut Frames) -> Made<()> {
        if offers.is_empty() {
            return Ok(());
        }
        let mut frame = frames.0.pop().unwrap_or_default();
        self.instructions.run(
            #[inline(always)]
            || {
                // A copy of its own is known not to change when shared memory does.
                let (kernel, known) = (*self, self.nodes.applied.results(cells));
                for batch in offers.chunks(BATCH) {
                    let (open, distinct) = kernel.recall(known, batch, results, &mut frame);
                    if distinct > 0 {
                        kernel.count(cells, distinct)?;
                        kernel.expand(cells - 1, distinct, &mut frame, frames, self)?;
                        kernel.reduce(known, distinct, &mut frame)?;
                        for &(offer, place) in &frame.open[..open] {
                            results[batch[usize::from(offer)].target as usize] = frame.results[usize::from(place)];
                        }
                    }
                }
                Ok(())
            },
        )?;
        frames.0.push(frame);
        Ok(())
    }

    /// Gives the results that are remembered. Counts the offers that are left, and those of them that differ.
    #[inline(always)]
    fn recall(&self, known: Results<'_>, offers: &[Offer], results: &mut [Id], frame: &mut Frame) -> (usize, usize) {
        let slots = room(&mut frame.slots, offers.len());
        for (&Offer { operation, options, after, .. }, slot) in offers.iter().zip(&mut *slots) {
            // Once a move is done, the two diagrams may come in either order.
            let is_turned = (operation / 2 == DONE) & (options > after);
            *slot = known.slot(operation, select(is_turned, after, options), select(is_turned, options, after));
        }
        let (open, mut opened) = (room(&mut frame.open, offers.len()), 0);
        for (number, (offer, &slot)) in (0..).zip(offers.iter().zip(&*slots)) {
            let (result, is_known) = known.get(slot);
            (results[offer.target as usize], open[opened].0) = (result, number);
            opened += usize::from(!is_known);
        }
        let (distinct, latest, mut count) = (room(&mut frame.distinct, opened), room(&mut frame.latest, HASHES), 0);
        for (number, place) in &mut open[..opened] {
            let (offer, slot) = (offers[usize::from(*number)], slots[usize::from(*number)]);
            self.children.touch(offer.options);
            self.children.touch(offer.after);
            distinct[count] = (offer, slot);
            let latest = &mut latest[slot.hash() % HASHES];
            let earlier = usize::from(*latest).min(count);
            *place = select(distinct[earlier].1.is(slot), earlier, count) as u16;
            *latest = *place;
            count += usize::from(usize::from(*place) == count);
        }
        (opened, count)
    }

    /// Works out the children of the distinct offers' results. Where several arcs leave one content, each improves on
    /// the last.
    #[inline(always)]
    fn expand(&self, cells: usize, count: usize, frame: &mut Frame, frames: &mut Frames, original: &Self) -> Made<()> {
        let (arity, distinct, states) = (self.children.arity(), &frame.distinct[..count], &self.moves.states[..]);
        let (children, below) = (room(&mut frame.children, K * count), room(&mut frame.below, arity * count));
        let (mut pass, mut passes) = (0, 1);
        while pass < passes {
            let mut open = 0;
            for (number, ((offer, _), own)) in distinct.iter().zip(children.as_chunks_mut::<K>().0).enumerate() {
                let (state, side) = (&states[offer.operation as usize / 2], offer.operation % 2);
                let Some(arcs) = state.get(pass * arity..(pass + 1) * arity) else { continue };
                passes = passes.max(state.len() / arity);
                if pass == 0 {
                    *own = self.children.of(offer.options);
                }
                let theirs = self.children.of(offer.after);
                for (content, (arc, own)) in arcs.iter().zip(own).enumerate() {
                    let (options, after) = (*own, theirs[usize::from(arc.to).min(K - 1)]);
                    below[open] =
                        Offer { operation: 2 * arc.next + side, options, after, target: (K * number + content) as u32 };
                    let is_evident;
                    (*own, is_evident) = self.evident(side == 1, arc.next, options, after);
                    open += usize::from(!is_evident);
                }
            }
            if open >= LEAST_TO_SHARE && original.has_help() {
                original.improve_with_help(cells, &mut below[..open], children, frames)?;
            } else {
                original.improve(cells, &below[..open], children, frames)?;
            }
            pass += 1;
        }
        Ok(())
    }

    /// The offers are in the order of their targets.
    #[inline(never)]
    fn improve_with_help(
        &self,
        cells: usize,
        offers: &mut [Offer],
        results: &mut [Id],
        frames: &mut Frames,
    ) -> Made<()> {
        let (own, theirs) = offers.split_at_mut(offers.len() / 2);
        let cut = theirs[0].target;
        theirs.iter_mut().for_each(|offer| offer.target -= cut);
        let (early, late) = results.split_at_mut(cut as usize);
        self.shared(
            || self.improve(cells, own, early, frames),
            |helper| helper.improve(cells, theirs, late, &mut Frames::default()),
        )
    }

    /// Turns children into nodes, and remembers them. Most are one of the two that were given.
    #[inline(always)]
    fn reduce(&self, known: Results<'_>, count: usize, frame: &mut Frame) -> Made<()> {
        let (distinct, children) = (&frame.distinct[..count], frame.children.as_chunks::<K>().0);
        let (results, unmade, mut open) = (room(&mut frame.results, count), room(&mut frame.unmade, count), 0);
        for (number, (((offer, _), children), result)) in distinct.iter().zip(children).zip(&mut *results).enumerate() {
            let is =
                |id: Id| self.children.of(id).iter().zip(children).fold(0, |odd, (one, other)| odd | one ^ other) == 0;
            let (is_options, is_after) = (is(offer.options), is(offer.after));
            (*result, unmade[open]) = (select(is_options, offer.options, offer.after), number as u32);
            open += usize::from(!is_options & !is_after);
        }
        let unmade = || unmade[..open].iter().map(|&number| number as usize);
        unmade().for_each(|number| self.nodes.touch_slot(&children[number]));
        unmade().for_each(|number| self.nodes.touch_equal(&children[number]));
        for number in unmade() {
            results[number] = self.node(&children[number])?;
        }
        distinct.iter().zip(&*results).for_each(|(&(_, slot), &result)| known.put(slot, result));
        Ok(())
    }
}
