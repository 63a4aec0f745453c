//! Solving backwards: each profile's values follow from those of the profiles with one stone more.

use hindsolve_storage::{Result, SegmentId, SegmentWriter, Store};
use hindsolve_tablebase::diagram::{Diagram, Layout, Leaf, Profile, Side, Square};

use super::estimate::Model;
use super::kernel::{Kernel, Operand, Precision};
use super::lines::Lines;
use super::pool::{Failure, KernelPool, Ply};
use crate::{Job, Scheduler, Step, Task};

pub fn solve(layout: &Layout, scheduler: &Scheduler) -> Result<()> {
    let (pool, lines) = (KernelPool::new(layout, scheduler.resources()), Lines::new(layout));
    let model = Model::new(layout, &lines);
    let steps: Vec<_> = layout.plies().rev().map(|ply| step(layout, &model, ply)).collect();
    scheduler.build(&steps, |job, writer| write_values(&pool, &lines, scheduler.store(), job, writer))
}

/// The files of a ply's values; none past the last ply.
pub fn value_files(layout: &Layout, ply: usize) -> impl Iterator<Item = SegmentId> {
    let segments = if layout.plies().contains(&ply) { layout.segments(ply) } else { 0 };
    (0..segments).map(move |segment| layout.values(ply, segment))
}

/// The step that makes a ply's values.
pub fn step(layout: &Layout, model: &Model, ply: usize) -> Step {
    let cost = model.seconds(ply) / layout.segments(ply) as f64;
    let task = |file| Task::new(file, cost).reading(value_files(layout, ply + 1));
    Step::new(format!("ply {ply}"), value_files(layout, ply).map(task))
}

/// Does a task of [`step`], reading the next ply from `store`.
pub fn write_values(
    pool: &KernelPool,
    lines: &Lines,
    store: &Store,
    job: &Job,
    writer: &mut SegmentWriter,
) -> Result<()> {
    let deeper = Ply::new(store, value_files(pool.layout, job.output.layer as usize + 1));
    let make = |kernel: &mut Kernel, profile: &Profile| Ok((values(pool, lines, &deeper, kernel, profile)?, ()));
    let directory = pool.write_diagrams(job, writer, make, |()| {})?;
    writer.append(&directory)
}

/// The mover's best of completing a line now and of each move's value.
///
/// Only lines that a new stone completes count, and nothing asks whether a colouring can be reached. That keeps the
/// diagrams small, and is why a probe must answer finished positions from the rules.
fn values(
    pool: &KernelPool,
    lines: &Lines,
    deeper: &Ply,
    kernel: &mut Kernel,
    profile: &Profile,
) -> Result<Diagram, Failure> {
    let layout = pool.layout;
    if profile.ply() == *layout.plies().end() {
        return Ok(Diagram::constant(layout.depth(profile.ply()), Leaf::DRAW));
    }
    let (mover, order) = (Side::to_move(profile.ply()), layout.order(profile));
    let wins = lines.one_short(kernel, profile, &order, mover)?;
    let mut children = Vec::with_capacity(layout.game.width());
    for column in (0..layout.game.width()).filter(|&column| profile.height(column) < layout.game.height()) {
        let row = profile.height(column);
        let child = pool.fetch(kernel, deeper, &profile.with_height(column, row + 1))?;
        children.push((child, order.level(Square { column, row })));
    }

    let win_or_worst = |leaf| Leaf::best_for(if leaf == Leaf::HIGH { mover } else { mover.other() });
    let one_move_later = |leaf: Leaf| if layout.distance { leaf.before_move_by(mover) } else { leaf };
    let winning = wins.iter().map(|set| Operand::of(set).mapping(win_or_worst));
    let moving = children.iter().map(|(child, level)| Operand::of(child).fixing(*level, mover).mapping(one_move_later));
    let precision = if layout.distance { Precision::Distance } else { Precision::Value };
    Ok(kernel.best_of(&winning.chain(moving).collect::<Vec<_>>(), mover, precision)?)
}
