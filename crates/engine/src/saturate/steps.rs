//! A solve as the scheduler sees it: a step for each few settings of the top cells, and a last that writes the table.
//!
//! A step's scratch holds the finished nodes that no earlier step's has, children first, numbered by a walk from its
//! settings' values; and then those values. So its bytes depend on the plan alone, and a new run reads them back.

use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use hindsolve_games::file::FileGame;
use hindsolve_storage::{Error, Result, Segment, SegmentId, SegmentWriter};
use hindsolve_tablebase::instructions::prefetch;
use hindsolve_tablebase::saturate::{DIAGRAM, Leaves, View};

use super::kernel::Watch;
use super::moves::Moves;
use super::nodes::{CHUNK, Halt, Id, Made};
use super::settings::{SettingId, settings, waves};
use super::solver::Solver;
use super::words::Words;
use super::{SECONDS_FOR_A_NODE, halted, kernel, table};
use crate::control::lock;
use crate::{Job, Scheduler, Step, Task};

// These decide the scratch's bytes, so changing one needs a new stem for its files.
const MOST_SETTINGS: usize = 729;
const MOST_SETTINGS_IN_A_STEP: usize = 96;
/// A sub-game of so few cells is too quick to be worth a file.
const CELLS_LEFT: usize = 14;
const STEM: &str = "nodes";

const NODES_AT_ONCE: usize = 1 << 12;

pub(super) fn solve<const K: usize>(game: &FileGame, expected_nodes: f64, scheduler: &Scheduler) -> Result<()> {
    let (layout, plan, resources) = (game.layout(), scheduler.store().plan(), scheduler.resources());
    let (views, leaves) = (View::read(game, plan)?, Leaves::new(plan.distance));
    let moves =
        Moves::new(layout, &views[0].cells).map_err(|_| plan.unusable("its order of cells does not suit the rules"))?;
    let top_cells =
        (MOST_SETTINGS.ilog(layout.contents.max(2)) as usize).min(moves.order.len().saturating_sub(CELLS_LEFT) / 2);
    let settings = settings(&moves, layout.contents, top_cells);
    let waves = waves(&settings);
    let batches: Vec<&[SettingId]> = waves
        .iter()
        .flat_map(|wave| wave.chunks(wave.len().div_ceil(wave.len().div_ceil(MOST_SETTINGS_IN_A_STEP))))
        .collect();

    let step = |number: usize| {
        let (label, task) = match batches.get(number) {
            Some(batch) => {
                (format!("step {} of {}", number + 1, batches.len()), Task::new(scratch(number), batch.len() as f64))
            }
            None => ("writing the table".to_owned(), Task::new(DIAGRAM, 0.03 * settings.len() as f64)),
        };
        Step::new(label, [task]).reading((0..number).map(scratch))
    };
    let most_nodes = kernel::shape(layout.contents, leaves, &moves).nodes_within(resources.task_memory());
    let solver = Solver::<K>::new(layout, &moves, leaves, most_nodes, resources.threads);
    let saved =
        Mutex::new(Saved { solver: solver.map_err(|halt| halted(halt, Ok(()), scheduler))?, steps: 0, numbers: None });
    scheduler.build(&Vec::from_iter((0..=batches.len()).map(step)), |job: &Job<'_>, out: &mut SegmentWriter| {
        // Each chunk of nodes or long run of steps moves the bar, and is reported as work, which the trial foresees roughly.
        let share = batches.get(job.step).map_or(0.0, |it| settings.len() as f64 / it.len() as f64 / expected_nodes);
        let (chunk, chunks) = (f64::from(CHUNK), AtomicU32::new(0));
        let watch = &|| {
            let before = f64::from(chunks.fetch_add(1, Relaxed)) * chunk * share;
            let advanced = job.advance(shown(before + chunk * share) - shown(before));
            advanced.and_then(|()| job.spend(chunk * SECONDS_FOR_A_NODE)).is_ok()
        };
        let mut saved = lock(&saved);
        let stopped = |halt: Halt| halted(halt, job.spend(0.0), scheduler);
        while saved.steps < job.step {
            let (batch, file) = (batches[saved.steps], scheduler.store().segment(scratch(saved.steps))?);
            saved.load(batch, &file, watch, &stopped)?;
        }
        let Some(batch) = batches.get(job.step) else {
            let roots = saved.solver.roots(settings.len(), watch).map_err(stopped)?;
            (saved.numbers, saved.solver.kept) = (None, Vec::new());
            saved.solver.nodes.freeze();
            let roots = views.each_ref().map(|view| roots[view.stored as usize]);
            return table::write(&saved.solver.nodes, moves.order.len(), leaves, roots, job, out);
        };
        saved.solver.solve(&settings, batch, watch).map_err(stopped)?;
        let before = saved.solver.kept.len();
        saved.save(batch, out, &stopped)?;
        job.count_work((saved.solver.kept.len() - before) as u64);
        Ok(())
    })
}

/// How far a step seems to be, once it has made this share of the nodes that were foreseen. It slows, but never stands.
fn shown(share: f64) -> f64 {
    if share < 0.5 { share } else { 1.0 - 0.25 / share }
}

fn scratch(step: usize) -> SegmentId {
    SegmentId::scratch(STEM, step as u64, 0)
}

/// A solver whose [`Solver::kept`] are the nodes of the first few steps' files, in order. In a file, a reference is a
/// leaf, or the count of leaves plus a node's place in that order.
struct Saved<'a, const K: usize> {
    solver: Solver<'a, K>,
    steps: usize,
    numbers: Option<Numbers>,
}

/// The reference of each id that has one, or else 0.
struct Numbers {
    of_id: Words<AtomicU32>,
    /// How many of the kept it has, and as of which collection.
    known: usize,
    collections: usize,
}

impl<const K: usize> Saved<'_, K> {
    fn save(&mut self, batch: &[SettingId], out: &mut SegmentWriter, stopped: &dyn Fn(Halt) -> Error) -> Result<()> {
        let (leaves, solver) = (self.solver.leaves.count(), &mut self.solver);
        let numbers = self.numbers.take().filter(|numbers| numbers.collections == solver.collections);
        let fresh =
            || Some(Numbers { of_id: Words::new(solver.nodes.most())?, known: 0, collections: solver.collections });
        let mut numbers = numbers.or_else(fresh).ok_or_else(|| stopped(Halt::Full))?;
        (leaves..)
            .zip(&solver.kept)
            .skip(numbers.known)
            .for_each(|(number, &id)| numbers.of_id[id as usize].store(number, Relaxed));

        let mut walk = Walk { solver, numbers: &numbers.of_id, words: Vec::new(), out };
        let roots = batch.iter().flat_map(|&setting| walk.solver.values(setting)).collect::<Vec<Id>>();
        let roots = roots.into_iter().map(|root| walk.reference(root)).collect::<Result<Vec<u32>>>()?;
        walk.words.extend(roots.into_iter().map(u32::to_le_bytes));
        walk.out.append(walk.words.as_flattened())?;
        numbers.known = self.solver.kept.len();
        (self.numbers, self.steps) = (Some(numbers), self.steps + 1);
        Ok(())
    }

    fn load(
        &mut self,
        batch: &[SettingId],
        file: &Segment,
        watch: Watch<'_>,
        stopped: &dyn Fn(Halt) -> Error,
    ) -> Result<()> {
        let (arity, leaves, malformed) =
            (self.solver.layout.contents, self.solver.leaves.count(), || file.malformed("it refers to no node"));
        let nodes_end = file
            .len()
            .checked_sub(8 * batch.len() as u64)
            .filter(|end| end % (4 * arity as u64) == 0)
            .ok_or_else(malformed)?;
        let read = |range| {
            Ok::<_, Error>(Vec::from_iter(file.bytes(range)?.as_chunks().0.iter().copied().map(u32::from_le_bytes)))
        };
        let id = |kept: &[Id], fresh: &[Id], reference: u32| match reference.checked_sub(leaves) {
            None => Some(reference),
            Some(place) => kept.get(place as usize).or_else(|| fresh.get(place as usize - kept.len())).copied(),
        };
        let at_once = 4 * arity * NODES_AT_ONCE;
        for start in (0..nodes_end).step_by(at_once) {
            let references = read(start..nodes_end.min(start + at_once as u64))?;
            let made = self.solver.run(watch, |solver, kernel| {
                references.chunks(arity).try_fold(Vec::new(), |mut fresh, children| {
                    fresh.push(
                        kernel.node_of(|content| id(&solver.kept, &fresh, children[content]).ok_or(Halt::Stopped))?,
                    );
                    Made::Ok(fresh)
                })
            });
            self.solver.kept.extend(
                made.map_err(|halt| if halt == Halt::Stopped && watch() { malformed() } else { stopped(halt) })?,
            );
        }
        for (&setting, roots) in batch.iter().zip(read(nodes_end..file.len())?.chunks(2)) {
            let values = id(&self.solver.kept, &[], roots[0]).zip(id(&self.solver.kept, &[], roots[1]));
            self.solver.set_values(setting, values.ok_or_else(malformed)?.into());
        }
        self.steps += 1;
        Ok(())
    }
}

/// Writes the nodes that have no reference yet.
struct Walk<'a, 'b, const K: usize> {
    solver: &'a mut Solver<'b, K>,
    numbers: &'a [AtomicU32],
    words: Vec<[u8; 4]>,
    out: &'a mut SegmentWriter,
}

impl<const K: usize> Walk<'_, '_, K> {
    fn reference(&mut self, id: Id) -> Result<u32> {
        let known = if self.solver.nodes.is_leaf(id) { return Ok(id) } else { self.numbers[id as usize].load(Relaxed) };
        if known != 0 {
            return Ok(known);
        }
        let (arity, mut children) = (self.solver.layout.contents, self.solver.nodes.children::<K>().of(id));
        for &child in &children[..arity] {
            prefetch(&self.numbers[child as usize]);
            self.solver.nodes.children::<K>().touch(child);
        }
        for child in &mut children[..arity] {
            *child = self.reference(*child)?;
        }
        self.words.extend(children[..arity].iter().map(|child| child.to_le_bytes()));
        if self.words.len() >= NODES_AT_ONCE * arity {
            self.out.append(self.words.as_flattened())?;
            self.words.clear();
        }
        let number = self.solver.leaves.count() + self.solver.kept.len() as u32;
        self.numbers[id as usize].store(number, Relaxed);
        self.solver.kept.push(id);
        Ok(number)
    }
}
