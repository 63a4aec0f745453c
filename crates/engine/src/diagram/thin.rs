//! Making a smaller table from a finished one: fewer plies, no distances, and the shallow plies as lists.

use std::ops::Range;
use std::sync::Mutex;

use hindsolve_storage::{Error, ErrorKind, Result, SegmentWriter, Store};
use hindsolve_tablebase::diagram::list::{Colourings, Frequencies};
use hindsolve_tablebase::diagram::{Diagram, Instructions, Keep, Layout, Ply, Profile, Side, directory};
use hindsolve_tablebase::glance::Glance;
use rayon::prelude::*;

use super::kernel::{Kernel, Operand};
use super::pool::{Failure, KernelPool};
use crate::control::lock;
use crate::{Job, Scheduler, Step, Task};

const PROFILES_AT_ONCE: u64 = 256;
/// Listing a colouring takes about as long as copying this many bytes of diagrams.
const BYTES_FOR_A_COLOURING: f64 = 4.0;

/// The layout of what is left of `source` with these plies, and with or without its distances.
pub fn layout(source: &Layout, keep: Keep, distance: bool) -> Result<Layout> {
    let layout = source.thinned(keep, distance)?;
    if layout.keep.stride().is_multiple_of(source.keep.stride()) {
        return Ok(layout);
    }
    let every = source.keep.stride();
    let cause = format!("the table has one ply in {every}, so --keep-every must be a multiple of {every}");
    Err(Error::new(ErrorKind::BadRequest, cause))
}

/// Builds the table of the scheduler's plan from `table`, whose layout is `source`.
pub fn thin(source: &Layout, table: &Store, scheduler: &Scheduler) -> Result<()> {
    let layout = Layout::read(&source.game, scheduler.store().plan())?;
    let step = |ply| {
        let bytes = source.value_files(ply).filter_map(|file| table.file_bytes(&file.file_name())).sum::<u64>() as f64;
        let listing = if layout.lists(ply) { layout.colourings(ply) as f64 * BYTES_FOR_A_COLOURING } else { 0.0 };
        let task = |file| Task::new(file, (bytes + listing) / layout.segments(ply) as f64);
        Step::new(format!("ply {ply}"), layout.value_files(ply).map(task))
    };
    let steps: Vec<_> = layout.plies().filter(|&ply| layout.keeps(ply)).map(step).collect();
    let pool = KernelPool::new(&layout, scheduler.resources());
    scheduler.build(&steps, |job, writer| {
        let ply = job.output.layer as usize;
        let (values, instructions) = (Ply::values(source, table, ply), Instructions::best());
        let read = |kernel: &mut Kernel, profile: &Profile| {
            let (diagram, order) = (values.diagram(source, profile, instructions)?, layout.order(profile));
            kernel.hold(diagram.bytes())?;
            let targets: Vec<_> = source.order(profile).squares().iter().map(|&square| order.level(square)).collect();
            Ok::<_, Failure>(if targets.is_sorted() { diagram } else { kernel.reorder(&diagram, targets)? })
        };
        if layout.lists(ply) {
            return write_list(&layout, &|profile| pool.with_kernel(ply, |kernel| read(kernel, profile)), job, writer);
        }
        // Passing through the kernel drops the distances, and merges the nodes that differed only in them.
        let make = |kernel: &mut Kernel, profile: &Profile| {
            let diagram = read(kernel, profile)?;
            Ok((kernel.best_of(&[Operand::of(&diagram)], Side::First, super::solve::precision(&layout))?, ()))
        };
        let directory = pool.write_diagrams(job, writer, make, |()| {})?;
        writer.append(&directory)
    })
}

/// Goes through the ply twice: to count its values, and to code them by those counts.
fn write_list(
    layout: &Layout,
    read: &(dyn Fn(&Profile) -> Result<Diagram> + Sync),
    job: &Job,
    writer: &mut SegmentWriter,
) -> Result<()> {
    let (ply, glance) = (job.output.layer as usize, Glance::new(&layout.game, layout.distance));
    let profiles = layout.profiles.count(ply);
    let batches = (0..profiles).step_by(PROFILES_AT_ONCE as usize).map(|at| at..profiles.min(at + PROFILES_AT_ONCE));
    let stored = |rank: u64| {
        job.advance(0.5 / profiles as f64)?;
        let profile = Some(layout.profiles.unrank(ply, rank)).filter(|profile| layout.stores(profile));
        profile.map(|profile| Ok((Colourings::new(layout, &glance, &profile), read(&profile)?))).transpose()
    };

    let frequencies = Mutex::new(Frequencies::new(layout, ply));
    let blank = lock(&frequencies).model().clone();
    (0..profiles).into_par_iter().try_for_each(|rank| {
        let listed = stored(rank)?.map(|(colourings, diagram)| colourings.listed(&diagram, &blank));
        lock(&frequencies).add(listed.iter().flatten().flatten());
        Ok::<_, Error>(())
    })?;
    let model = lock(&frequencies).to_model();

    writer.append(&model.to_bytes())?;
    let mut ends = vec![writer.offset()];
    let encode = |rank| Ok(stored(rank)?.map(|(colourings, diagram)| colourings.encode(&diagram, &model)));
    for ranks in batches {
        for bytes in Range::into_par_iter(ranks).map(encode).collect::<Result<Vec<_>>>()? {
            writer.append(&bytes.unwrap_or_default())?;
            ends.push(writer.offset());
        }
    }
    writer.append(&directory(&ends))
}
