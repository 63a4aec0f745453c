//! Solving backwards: each profile's values follow from those of the profiles with one stone more.

use hindsolve_storage::{Result, SegmentWriter, Store};
use hindsolve_tablebase::diagram::{Diagram, Layout, Leaf, Ply, Profile, Side, Square};

use super::estimate::Model;
use super::kernel::{Kernel, Operand, Precision};
use super::lines::Lines;
use super::pool::{Failure, KernelPool};
use crate::{Job, Scheduler, Step, Task};

pub fn solve(layout: &Layout, scheduler: &Scheduler) -> Result<()> {
    let (pool, lines) = (KernelPool::new(layout, scheduler.resources()), Lines::new(layout));
    let model = Model::new(layout, &lines);
    let steps: Vec<_> = layout.plies().rev().map(|ply| step(layout, &model, ply)).collect();
    scheduler.build(&steps, |job, writer| write_values(&pool, &lines, scheduler.store(), job, writer))
}

/// The step that makes a ply's values.
pub fn step(layout: &Layout, model: &Model, ply: usize) -> Step {
    let cost = model.seconds(ply) / layout.segments(ply) as f64;
    let tasks = layout.value_files(ply).map(|file| Task::new(file, cost));
    Step::new(format!("ply {ply}"), tasks).reading(layout.value_files(ply + 1))
}

/// Does a task of [`step`], reading the next ply from `store`.
pub fn write_values(
    pool: &KernelPool,
    lines: &Lines,
    store: &Store,
    job: &Job,
    writer: &mut SegmentWriter,
) -> Result<()> {
    let deeper = Ply::values(pool.layout, store, job.output.layer as usize + 1);
    let make = |kernel: &mut Kernel, profile: &Profile| Ok((values(pool, lines, &deeper, kernel, profile)?, ()));
    let directory = pool.write_diagrams(job, writer, make, |()| {})?;
    writer.append(&directory)
}

/// How much of a leaf a table keeps.
pub fn precision(layout: &Layout) -> Precision {
    if layout.distance { Precision::Distance } else { Precision::Value }
}

/// The mover's best of winning by a line and of each move's value. The line is one that the mover completes now, or in
/// misère one that the opponent has just completed.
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
    let (layout, ply) = (pool.layout, profile.ply());
    let draw = (ply == *layout.plies().end()).then(|| Diagram::constant(layout.depth(ply), Leaf::DRAW));
    if let Some(draw) = draw.as_ref().filter(|_| !layout.game.is_misere()) {
        return Ok(draw.clone());
    }
    let (mover, order) = (Side::to_move(ply), layout.order(profile));
    let (wins, hurrying) = match layout.game.is_misere() {
        false => (lines.one_short(kernel, profile, &order, mover)?, mover),
        true => (lines.just_made(kernel, profile, &order, mover.other())?, mover.other()),
    };
    let mut children = Vec::with_capacity(layout.game.width());
    for column in
        (0..layout.game.width()).filter(|&column| draw.is_none() && profile.height(column) < layout.game.height())
    {
        let row = profile.height(column);
        let child = pool.fetch(kernel, deeper, &profile.with_height(column, row + 1))?;
        children.push((child, order.level(Square { column, row })));
    }

    let win_or_worst = |leaf| Leaf::best_for(if leaf == Leaf::HIGH { mover } else { mover.other() });
    let one_move_later = |leaf: Leaf| if layout.distance { leaf.later_for(hurrying) } else { leaf };
    let winning = wins.iter().map(|set| Operand::of(set).mapping(win_or_worst));
    let moving = children.iter().map(|(child, level)| Operand::of(child).fixing(*level, mover).mapping(one_move_later));
    let operands: Vec<_> = winning.chain(moving).chain(draw.iter().map(Operand::of)).collect();
    Ok(kernel.best_of(&operands, mover, precision(layout))?)
}
