//! Counts a table's boards, as the paths through its diagram.
//!
//! Each node gets a polynomial: how many fillings of the cells below it have so many pieces, and of those so many of
//! the second side's.

use std::collections::BTreeMap;

use hindsolve_games::file::layout::{Class, Content, Layout, MOST_CONTENTS};
use hindsolve_games::file::{FileGame, Side};
use hindsolve_games::{Game, Value};
use hindsolve_storage::{Error, ErrorKind, Result, Store};
use hindsolve_tablebase::saturate::{DIAGRAM, Leaves, Levels, View};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::ends::Ends;
use super::kernel::{self, Kernel};
use super::moves::Moves;
use super::nodes::{Id, Made, Nodes};
use super::solver::Solver;
use super::{halted, table};
use crate::{Counts, LayerCounts, Scheduler, Stats, StatsOptions, units};

const VALUES: [Value; 3] = [Value::Loss, Value::Draw, Value::Win];

pub(super) fn count(game: &FileGame, table: &Store, options: &StatsOptions, scheduler: &Scheduler) -> Result<Stats> {
    if options.up_to_symmetry {
        return Err(Error::new(ErrorKind::BadRequest, "a saturate table cannot count symmetric boards once"));
    }
    let (layout, views) = (game.layout(), View::read(game, table.plan())?);
    let by_ply = game.only_places();
    let at_start = |class: Class| layout.start.iter().filter(|&&content| class.has(content)).count();
    let [first, second] = layout.pieces.map(at_start);
    let mut rows: BTreeMap<(usize, Side), (Counts, Counts)> = BTreeMap::new();
    for (side, view) in Side::BOTH.into_iter().zip(&views) {
        let counter = Counter { layout, side, view, by_ply, scheduler };
        for (is_finished, value, boards) in counter.count(table)? {
            for (filled, by_second) in boards.into_iter().enumerate() {
                // With so many stones placed, each side has its half, and the first any odd one.
                let layer = if by_ply {
                    filled.checked_sub(first + second).filter(|ply| ply % 2 == side as usize)
                } else {
                    Some(filled)
                };
                let Some(layer) = layer.filter(|&layer| options.to_ply.is_none_or(|last| layer as u64 <= last)) else {
                    continue;
                };
                let boards = by_second.get(if by_ply { second + layer / 2 } else { 0 }).copied().unwrap_or(0);
                let (all, finished) = rows.entry((layer, side)).or_default();
                for counts in [Some(all), is_finished.then_some(finished)].into_iter().flatten() {
                    let count =
                        [&mut counts.losses, &mut counts.draws, &mut counts.wins].into_iter().nth(value as usize);
                    count.into_iter().for_each(|count| *count = count.saturating_add(boards));
                }
            }
        }
    }
    let mut all = rows.values().flat_map(|(all, _)| [all.wins, all.draws, all.losses]);
    if all.try_fold(1_u64, u64::checked_add).is_none() {
        return Err(Error::new(
            ErrorKind::WillNotFit,
            "the table has over 2^64 boards, the most that are counted; give --to-ply",
        ));
    }
    let row = |((layer, side), (counts, finished)): ((usize, Side), (Counts, Counts))| LayerCounts {
        layer: layer as u64,
        to_move: game.to_move(&game.arranged([], side)).map(str::to_owned),
        counts,
        finished: Some(finished),
        ..LayerCounts::default()
    };
    let scope = if by_ply {
        "by ply, every board with the right numbers of stones on which the side to move has not already won"
    } else {
        "by the cells that are filled, every board with each side to move"
    };
    Ok(Stats {
        layers: rows.into_iter().filter(|row| row.1.0.positions() > 0).map(row).collect(),
        complete: options.to_ply.is_none_or(|last| last >= views[0].cells.len() as u64),
        scope: Some(format!("This counts, {scope}, whether or not play can reach it.")),
        ..Stats::default()
    })
}

/// Boards by their filled cells, and then by the second side's pieces.
type Polynomial = Vec<Vec<u64>>;

/// Counts the boards with one side to move.
struct Counter<'a> {
    layout: &'a Layout,
    side: Side,
    view: &'a View,
    by_ply: bool,
    scheduler: &'a Scheduler,
}

impl Counter<'_> {
    /// The finished and the unfinished boards of each value.
    fn count(&self, table: &Store) -> Result<Vec<(bool, Value, Polynomial)>> {
        let (layout, leaves, memory) =
            (self.layout, Leaves::new(table.plan().distance), self.scheduler.resources().task_memory());
        let moves = Moves::new(layout, &self.view.cells)
            .map_err(|_| table.plan().unusable("its order of cells does not suit the rules"))?;
        let (watch, stopped) =
            (&|| self.scheduler.check().is_ok(), |halt| halted(halt, self.scheduler.check(), self.scheduler));
        let most_nodes = kernel::shape(layout.contents, leaves, &moves).nodes_within(memory);
        let mut solver = Solver::<MOST_CONTENTS>::new(layout, &moves, leaves, most_nodes, 1).map_err(stopped)?;

        let (segment, size) = (table.segment(DIAGRAM)?, (self.view.cells.len(), layout.contents));
        let values =
            table::read(&Levels::open(&segment, size.0, size.1, leaves)?, size, leaves, self.view.stored, |edges| {
                solver.kept = edges;
                let made = solver.run(watch, |solver, kernel| {
                    let node =
                        |edges: &[Id]| kernel.node_of(|content| Ok(edges[usize::from(self.view.contents[content])]));
                    solver.kept.chunks(layout.contents).map(node).collect()
                });
                made.map_err(stopped)
            })?;
        solver.kept = vec![values];
        let [finished, unfinished] =
            solver.run(watch, |solver, kernel| self.split(kernel, solver.kept[0])).map_err(stopped)?;
        solver.nodes.freeze();

        let room = memory.saturating_sub((4 * layout.contents * solver.nodes.len()) as u64);
        let mut counts = Vec::new();
        for (is_finished, root) in [(true, finished), (false, unfinished)] {
            let levels = levels_of(&solver.nodes, root, size.0);
            for value in VALUES {
                // An unfinished board's leaf is the stored side's, and has been moved up by one.
                let turned = |value: Value| if self.view.stored == Side::First { value } else { value.opposite() };
                let is_it = |leaf: Id| match is_finished {
                    true => leaf == 1 + value as Id,
                    false => leaf.checked_sub(1).is_some_and(|leaf| turned(leaves.verdict(leaf).value()) == value),
                };
                if levels.last().is_some_and(|leaves| leaves.iter().copied().any(is_it)) {
                    counts.push((is_finished, value, self.paths(&solver.nodes, &levels, &is_it, room)?));
                }
            }
        }
        Ok(counts)
    }

    /// Two diagrams that have leaf 0 for the boards that they leave out: the finished boards' results, and the other
    /// boards' leaves, each with 1 added.
    fn split(&self, kernel: &Kernel<'_, MOST_CONTENTS>, values: Id) -> Made<[Id; 2]> {
        let ends = Ends { kernel, layout: self.layout };
        let stuck =
            kernel.chosen(ends.can_move(self.side)?, 0, self.layout.stuck.map_or(0, |value| 1 + value as Id))?;
        let finished = ends.by_end(self.side, stuck, |value| Some(1 + value as Id))?;
        let has_won = ends.by_end(self.side.other(), 0, |value| Some(Id::from(self.by_ply && value == Value::Loss)))?;
        let unfinished = kernel.chosen(kernel.union(finished, has_won)?, 0, kernel.raised(values)?)?;
        Ok([kernel.chosen(has_won, 0, finished)?, unfinished])
    }

    /// The fillings that lead from the first level to a leaf that is wanted. Counts stop at the largest number.
    fn paths(
        &self,
        nodes: &Nodes,
        levels: &[Vec<Id>],
        is_wanted: &dyn Fn(Id) -> bool,
        room: u64,
    ) -> Result<Polynomial> {
        let row = |filled: usize| if self.by_ply { filled * (filled + 1) / 2 } else { filled };
        let second = |content: usize| usize::from(self.by_ply && self.layout.pieces[1].has(content as Content));
        let cells = levels.len() - 1;
        let words = |level: usize| (levels[level].len() * (row(cells - level + 1) + 3)) as u64;
        let needed = (0..cells).map(|level| 8 * (words(level) + words(level + 1))).max().unwrap_or(0);
        if needed > room {
            let message =
                format!("counting needs about {} more memory than --memory allows", units::bytes(needed - room));
            return Err(Error::new(ErrorKind::WillNotFit, message));
        }
        let mut below: Vec<u64> = levels[cells].iter().map(|&leaf| is_wanted(leaf).into()).collect();
        for (level, left) in (0..cells).rev().zip(1..) {
            self.scheduler.check()?;
            let places: FxHashMap<Id, u32> = levels[level + 1].iter().copied().zip(0..).collect();
            let mut sums = vec![0_u64; levels[level].len() * row(left + 1)];
            sums.par_chunks_mut(row(left + 1)).zip(&levels[level]).for_each(|(sum, &id)| {
                for content in 0..self.layout.contents {
                    let child = &below[places[&nodes.child(id, content)] as usize * row(left)..];
                    for filled in 0..left {
                        let target = &mut sum[row(filled + usize::from(content != 0)) + second(content)..];
                        target
                            .iter_mut()
                            .zip(&child[row(filled)..row(filled + 1)])
                            .for_each(|(sum, more)| *sum = sum.saturating_add(*more));
                    }
                }
            });
            below = sums;
        }
        Ok((0..=cells).map(|filled| below[row(filled)..row(filled + 1)].to_vec()).collect())
    }
}

/// The ids at each level of a diagram, and last its leaves. A leaf stands at every level below its own too.
fn levels_of(nodes: &Nodes, root: Id, cells: usize) -> Vec<Vec<Id>> {
    let below = |level: &Vec<Id>| {
        let mut ids: Vec<Id> =
            level.iter().flat_map(|&id| (0..nodes.shape.arity).map(move |content| nodes.child(id, content))).collect();
        ids.par_sort_unstable();
        ids.dedup();
        ids.shrink_to_fit();
        Some(ids)
    };
    std::iter::successors(Some(vec![root]), below).take(cells + 1).collect()
}
