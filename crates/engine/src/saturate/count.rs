//! Counts a table's boards: the finished ones by the rules, and the others by its diagram.

use std::collections::BTreeMap;

use hindsolve_games::file::layout::{Class, Layout, MOST_CONTENTS};
use hindsolve_games::file::{FileGame, Side};
use hindsolve_games::{Game, Value};
use hindsolve_storage::{Error, ErrorKind, Result, Store};
use hindsolve_tablebase::saturate::{DIAGRAM, Leaves, Levels, View};

use super::ends::Ends;
use super::kernel::{self, Kernel};
use super::moves::{DONE, Moves};
use super::nodes::{Id, Made};
use super::paths::{Paths, Polynomial};
use super::solver::Solver;
use super::{halted, table};
use crate::{Counts, LayerCounts, Scheduler, Stats, StatsOptions};

const VALUES: [Value; 3] = [Value::Loss, Value::Draw, Value::Win];
/// The set of all boards.
const ALL: Id = Value::Win as Id;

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
        let diagrams = match self.layout.contents {
            3 => self.diagrams::<3>(table)?,
            _ => self.diagrams::<MOST_CONTENTS>(table)?,
        };
        let room = self.scheduler.resources().task_memory().saturating_sub(diagrams.iter().map(Paths::bytes).sum());
        let count = |diagram: usize, leaf: Id| diagrams[diagram].to(leaf, room, self.scheduler);
        let (draws, wins, mut losses) = (count(4, Value::Draw as Id)?, count(4, Value::Win as Id)?, count(3, ALL)?);
        for others in [&draws, &wins] {
            let terms = losses.iter_mut().flatten().zip(others.iter().flatten());
            terms.for_each(|(losses, &others)| *losses = losses.saturating_sub(others));
        }
        let unfinished =
            VALUES.into_iter().zip([losses, draws, wins]).map(|(value, boards)| Ok((false, value, boards)));
        VALUES.into_iter().map(|value| Ok((true, value, count(value as usize, ALL)?))).chain(unfinished).collect()
    }

    /// The sets of [`Counter::sets`], and last the value of each unfinished board, with a loss for every other.
    fn diagrams<const K: usize>(&self, table: &Store) -> Result<Vec<Paths>> {
        let (layout, view, resources) = (self.layout, self.view, self.scheduler.resources());
        let moves = Moves::new(layout, &view.cells)
            .map_err(|_| table.plan().unusable("its order of cells does not suit the rules"))?;
        let (watch, stopped) =
            (&|| self.scheduler.check().is_ok(), |halt| halted(halt, self.scheduler.check(), self.scheduler));
        let (stored, plain) = (Leaves::new(table.plan().distance), Leaves::new(false));
        let most_nodes = kernel::shape(layout.contents, plain, &moves).nodes_within(resources.task_memory());
        let mut solver = Solver::<K>::new(layout, &moves, plain, most_nodes, resources.threads).map_err(stopped)?;

        let (segment, size) = (table.segment(DIAGRAM)?, (view.cells.len(), layout.contents));
        let value = |leaf: u32| {
            let value = stored.verdict(leaf).value();
            (if view.stored == Side::First { value } else { value.opposite() }) as Id
        };
        let diagram = Levels::open(&segment, size.0, size.1, stored)?;
        let values = table::read(&diagram, size, stored, view.stored, value, |edges| {
            solver.kept = edges;
            let made = solver.run(watch, |solver, kernel| {
                let children = |edges: &[Id]| {
                    std::array::from_fn(|at| view.contents.get(at).map_or(0, |&it| edges[usize::from(it)]))
                };
                kernel.all_nodes(solver.kept.chunks(layout.contents).map(children))
            });
            made.map_err(stopped)
        })?;
        solver.kept = vec![values];
        let sets = solver.run(watch, |_, kernel| self.sets(kernel)).map_err(stopped)?;
        solver.kept.extend(sets);
        // The second side takes the lesser leaf.
        let unfinished = solver.run(watch, |it, kernel| kernel.offer(Side::Second, DONE, it.kept[4], it.kept[0]));
        solver.kept.push(unfinished.map_err(stopped)?);
        solver.nodes.freeze();
        let second = self.by_ply.then_some(layout.pieces[1]);
        // The store still holds its nodes' children, and each gets a number.
        let touched = if solver.collections == 0 { solver.nodes.len() } else { solver.nodes.most() };
        let mut room = resources.task_memory().saturating_sub((4 * (layout.contents + 1) * touched) as u64);
        let copy = |&root: &Id| {
            Paths::new(&solver.nodes, root, size.0, second, room).inspect(|it| room = room.saturating_sub(it.bytes()))
        };
        solver.kept[1..].iter().map(copy).collect()
    }

    /// Of the boards that are counted: the finished ones of each value, and then the unfinished.
    fn sets<const K: usize>(&self, kernel: &Kernel<'_, K>) -> Made<[Id; 4]> {
        let ends = Ends { kernel, layout: self.layout };
        let member = |is_member: bool| Some(Id::from(is_member) * ALL);
        let has_won = ends.by_end(self.side.other(), 0, |value| member(self.by_ply && value == Value::Loss))?;
        let stuck = kernel.chosen(ends.can_move(self.side)?, 0, ALL)?;
        let mut sets = [0, 0, 0, kernel.chosen(has_won, 0, ALL)?];
        for value in VALUES {
            let stuck = if self.layout.stuck == Some(value) { stuck } else { 0 };
            let finished = ends.by_end(self.side, stuck, |result| member(result == value))?;
            [sets[value as usize], sets[3]] =
                [kernel.chosen(finished, sets[3], 0)?, kernel.chosen(finished, 0, sets[3])?];
        }
        Ok(sets)
    }
}
