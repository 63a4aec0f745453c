//! The forward pass: finds every position that play reaches, a layer at a time.
//!
//! Moves pour their keys into a transposition table, which spills sorted chunks when it is full. A layer is what is
//! left of its chunks once they are merged.

mod bucket;
mod merge;
mod seen;
mod sort;
mod table;
mod waiting;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hindsolve_games::Layer;
use hindsolve_storage::{Result, SegmentWriter};
use hindsolve_tablebase::enumerate::by_key::Address;
use rayon::prelude::*;

use self::bucket::Spares;
use self::seen::Seen;
use self::sort::{Filter, Sorter};
use self::table::Transpositions;
use self::waiting::Waiting;
use super::chunk::{CHUNK, Chunk, Packer, total};
use super::expand::{Audit, Batch, Expand, Word};
use super::group::Group;
use super::sample::Sample;
use crate::control::lock;
use crate::enumerate::space::Space;
use crate::{Job, Scheduler, Step, Task};

// A file costs a sync, so small layers share one. These limits decide the table's bytes.
const LARGE_LAYER_MOVES: u64 = 1 << 17;
const GROUP_WORK: u64 = 1 << 21;
const GROUP_LAYERS: usize = 1 << 14;

/// A larger table only makes the runs that it spills longer, and they are a quarter of its size.
const MOST_TABLE_BYTES: u64 = 512 << 20;
/// Chunks are written once and read in order, so a file serves nearly as well as memory.
const MOST_CHUNK_BYTES: u64 = 64 << 20;

/// What one thread needs for its batches.
pub(super) const LANE_BYTES: u64 = 2 << 20;

/// Discovers every group, or reads back those that an earlier run did.
pub(super) fn discover<K: Word>(
    rules: &dyn Expand<K>,
    root: Address,
    expected: &Sample,
    scheduler: &Scheduler,
) -> Result<Vec<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    let (mut waiting, packer) = (Waiting::new(), Packer::new(scheduler.store().path(), LANE_BYTES / 4));
    waiting.add_keys(root.layer, &[K::from_key(root.key)], &packer)?;
    let (mut spent, mut found, spares) = (0.0, 0.0, Spares::default());
    while let Some(first) = waiting.first_layer(Layer(0)) {
        let mut chunks = Vec::new();
        waiting.copy(first, &packer, &mut chunks)?;
        // A layer with cycles, or a run of small layers, can grow from a single key.
        let cost = (total(&chunks) as f64).max(match groups.last() {
            None => expected.cyclic_positions,
            Some(previous) if previous.first != previous.last => previous.positions as f64,
            Some(_) => 0.0,
        });
        spent += cost;
        // While layers are still to come, the work is taken to be at most two thirds found.
        let whole = 2.0 * expected.positions.max(1.5 * f64::max(spent, found));
        if found >= 2.0 * expected.positions {
            scheduler.expect_cost_of_at_least(whole);
        } else {
            scheduler.expect_cost(whole);
        }
        let step = Step::new(format!("discovering layer {}", first.0), [Task::new(Group::file(first), cost).held()]);
        scheduler.build(&[step], |job, out| {
            Discovery::new(rules, scheduler, job, cost, &spares).explore(first, &waiting, out)
        })?;

        let group = Group::read(scheduler.store(), first)?;
        waiting.drop_through(group.last);
        waiting.add(group.deeper_chunks(scheduler.store())?, &packer)?;
        found += group.positions as f64;
        groups.push(group);
    }
    scheduler.expect_cost(spent + found);
    Ok(groups)
}

/// The discovery of one group.
struct Discovery<'a, K> {
    rules: &'a dyn Expand<K>,
    job: &'a Job<'a>,
    /// How many positions the progress bar expects.
    cost: f64,
    /// How many threads the memory allows.
    lanes: usize,
    space: Space,
    packer: Packer,
    table: Transpositions<'a, K>,
    seen: Seen<K>,
    /// Those that no thread is using.
    filters: Mutex<Vec<Filter<K>>>,
}

/// What the moves of some positions came to.
#[derive(Clone, Copy)]
struct Outflow {
    moves: u64,
    reach: Layer,
    cyclic: bool,
}

impl<'a, K: Word> Discovery<'a, K> {
    fn new(
        rules: &'a dyn Expand<K>,
        scheduler: &Scheduler,
        job: &'a Job<'a>,
        cost: f64,
        spares: &'a Spares<K>,
    ) -> Self {
        let (resources, folder) = (scheduler.resources(), scheduler.store().path());
        let eighth = resources.task_memory() / 8;
        let lanes = resources.threads.min((2 * eighth / LANE_BYTES) as usize).max(1);
        Self {
            rules,
            job,
            cost,
            lanes,
            space: Space::new(folder, eighth / 2),
            packer: Packer::new(folder, MOST_CHUNK_BYTES.min(eighth / 2)),
            table: Transpositions::new(rules.key_bits(), MOST_TABLE_BYTES.min(2 * eighth), lanes, spares),
            seen: Seen::new(folder, 2 * eighth),
            filters: Mutex::default(),
        }
    }

    /// Closes layers from `first` on until they make a group, and writes its file.
    fn explore(&self, first: Layer, inherited: &Waiting<K>, out: &mut SegmentWriter) -> Result<()> {
        let (mut group, mut own) = (Group::empty(first), Vec::new());
        let mut old = inherited.first_layer(first);
        for _ in 0..GROUP_LAYERS {
            let Some(layer) = old.into_iter().chain(self.table.first_layer()).min() else { break };
            let mut chunks = self.take(layer)?;
            if old == Some(layer) {
                inherited.copy(layer, &self.packer, &mut chunks)?;
                old = layer.0.checked_add(1).and_then(|next| inherited.first_layer(Layer(next)));
            }
            let (closed, outflow) = self.close(layer, chunks)?;
            group.last = layer;
            group.reach = group.reach.max(outflow.reach);
            group.positions += total(&closed);
            group.moves += outflow.moves;
            group.cyclic |= outflow.cyclic;
            own.extend(closed);
            // Values inside a group are passed on in order of round, which a move that scores would upset.
            let stands_alone = self.rules.has_points();
            if stands_alone || outflow.moves >= LARGE_LAYER_MOVES || group.positions + group.moves >= GROUP_WORK {
                break;
            }
        }
        group.write(&own, &self.take(Layer(u64::MAX))?, out)
    }

    /// Empties the table of this layer and all shallower ones.
    fn take(&self, last: Layer) -> Result<Vec<Chunk<K>>> {
        let lanes = if self.table.is_small() { 1 } else { self.lanes };
        self.share(lanes, |_, ()| self.table.drain(last, &self.packer))?;
        self.table.take_drained(last, &self.packer)
    }

    /// The whole of a layer, from the keys that shallower layers lead to. Its own moves go into the table.
    ///
    /// Moves inside the layer are followed breadth first. Every position so far is in `seen` or in `settled`.
    fn close(&self, layer: Layer, arrivals: Vec<Chunk<K>>) -> Result<(Vec<Chunk<K>>, Outflow)> {
        let outflow = Mutex::new(Outflow { moves: 0, reach: layer, cyclic: false });
        let (mut settled, mut recent) = (vec![self.merge(arrivals, &[])?], Vec::new());
        self.expand(&settled[0], &outflow)?;
        while self.table.first_layer() == Some(layer) {
            let candidates = self.take(layer)?;
            // A search that advances a few positions at a time leaves very many short chunks.
            let starts_afresh = self.seen.is_full() || recent.len() > CHUNK + self.seen.count() / (CHUNK / 8);
            if starts_afresh && !recent.is_empty() {
                self.settle(&mut settled, std::mem::take(&mut recent))?;
            }
            let frontier = self.merge(candidates, &settled)?;
            if starts_afresh {
                self.seen.clear();
                self.settle(&mut settled, frontier.clone())?;
            } else {
                recent.extend_from_slice(&frontier);
            }
            self.expand(&frontier, &outflow)?;
        }
        self.seen.clear();
        let whole = match (settled.len(), recent.len()) {
            (1, 0) => settled.swap_remove(0),
            _ => self.merge(settled.into_iter().flatten().chain(recent).collect(), &[])?,
        };
        Ok((whole, *lock(&outflow)))
    }

    /// Pours the keys that these positions' moves lead to into the table.
    fn expand(&self, chunks: &[Chunk<K>], outflow: &Mutex<Outflow>) -> Result<()> {
        self.share(chunks.len(), |number, (keys, batch, sorters): &mut (Vec<K>, Batch<K>, [Sorter<K>; 2])| {
            let (layer, mut filter) = (chunks[number].layer, lock(&self.filters).pop().unwrap_or_default());
            chunks[number].unpack(keys)?;
            self.rules.for_each_batch(layer, keys, Audit::Check, batch, |batch| {
                {
                    let mut all = lock(outflow);
                    let (moves, cyclic) =
                        (all.moves + batch.keys.len() as u64, all.cyclic || batch.shallowest == layer);
                    *all = Outflow { moves, reach: all.reach.max(batch.deepest), cyclic };
                }
                self.job.spend(batch.keys.len() as f64 * self.rules.move_work())?;
                filter.thin(batch);
                let [by_layers, by_keys] = sorters;
                by_layer(batch, by_layers, |child_layer, keys| {
                    let keys = if child_layer == layer { self.seen.keep_new(keys, by_keys) } else { keys };
                    self.table.insert(child_layer, keys, by_keys);
                    self.table.spill_if_full(&self.packer)
                })
            })?;
            lock(&self.filters).push(filter);
            self.job.advance(keys.len() as f64 / self.cost)
        })
    }

    /// Does `count` pieces of work on as many threads as there are lanes. Each thread has a state of its own.
    fn share<S: Default>(&self, count: usize, work: impl Fn(usize, &mut S) -> Result<()> + Sync) -> Result<()> {
        let next = AtomicUsize::new(0);
        let lane = |_| {
            let mut state = S::default();
            let mut numbers =
                std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&number| number < count);
            let done = numbers.try_for_each(|number| self.job.check().and_then(|()| work(number, &mut state)));
            done.inspect_err(|_| next.store(count, Relaxed))
        };
        match self.lanes.min(count) {
            0 | 1 => lane(0),
            lanes => (0..lanes).into_par_iter().with_max_len(1).try_for_each(lane),
        }
    }
}

/// Visits the batch's children for each layer in turn. It uses the batch up.
fn by_layer<K: Word>(
    batch: &mut Batch<K>,
    sorter: &mut Sorter<K>,
    mut visit: impl FnMut(Layer, &mut [K]) -> Result<()>,
) -> Result<()> {
    let Batch { keys, layers, shallowest, deepest, .. } = batch;
    let Some(span) = deepest.0.checked_sub(shallowest.0).filter(|_| !keys.is_empty()) else { return Ok(()) };
    if span == 0 {
        return visit(*deepest, keys);
    }
    if span < 4 * keys.len() as u64 {
        let ends = sorter.group(keys, span as usize + 1, |at, _| (layers[at].0 - shallowest.0) as usize);
        let starts = [0].into_iter().chain(ends.iter().copied());
        for (depth, (start, &end)) in (0..).zip(starts.zip(ends)).filter(|(_, (start, end))| start < *end) {
            visit(Layer(shallowest.0 + depth), &mut keys[start as usize..end as usize])?;
        }
        return Ok(());
    }
    let mut children: Vec<(Layer, K)> = layers.iter().copied().zip(keys.drain(..)).collect();
    children.sort_unstable_by_key(|child| child.0);
    for run in children.chunk_by(|left, right| left.0 == right.0) {
        keys.clear();
        keys.extend(run.iter().map(|child| child.1));
        visit(run[0].0, keys)?;
    }
    Ok(())
}
