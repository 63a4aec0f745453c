//! Counts a table's positions, with a task for each segment.

use hindsolve_games::{Layer, Value};
use hindsolve_storage::{ErrorKind, Result, SegmentId, SegmentWriter, Store};
use hindsolve_tablebase::sparse::{Catalog, Code, Listing};

use super::chunk::CHUNK;
use super::discovery::LANE_BYTES;
use super::lookup::Unpacked;
use super::rules::Rules;
use super::space::Space;
use crate::{Counts, Job, LayerCounts, Scheduler, Stats, StatsOptions, Step, Task};

/// A layer; its wins, draws and losses; those of them that are finished; and its longest win plus one, or 0.
type Row = [u64; 8];

pub(super) fn count(
    rules: &dyn Rules<u128>,
    table: &Store,
    options: &StatsOptions,
    scheduler: &Scheduler,
) -> Result<Stats> {
    let (catalog, last) = (Catalog::read(table)?, Layer(options.to_ply.unwrap_or(u64::MAX)));
    let (listings, first) = solved_part(catalog.listings(), table)?;
    let listings = &listings[..listings.partition_point(|listing| listing.first.layer <= last)];
    let file = |listing: &Listing| SegmentId::scratch("counts", listing.id.layer, listing.id.index);
    let task = |listing: &Listing| Task::new(file(listing), listing.count() as f64).needing(LANE_BYTES).held();
    let space = Space::new(scheduler.store().path(), scheduler.resources().task_memory() / 2);
    scheduler.build(&[Step::new("counting", listings.iter().map(task))], |job, out| {
        count_segment(rules, &Unpacked::solved(table, &listings[job.task], &space)?, !options.up_to_symmetry, job, out)
    })?;

    let mut stats = Stats { complete: listings.len() == catalog.listings().len(), ..Stats::default() };
    for listing in listings {
        for bytes in scheduler.store().segment(file(listing))?.all()?.as_chunks::<{ size_of::<Row>() }>().0 {
            let row: Row = std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word]));
            match row {
                [layer, ..] if !(first.0..=last.0).contains(&layer) => stats.complete = false,
                row => add(&mut stats.layers, row),
            }
        }
    }
    Ok(stats)
}

/// The deepest run of segments that are there, and the shallowest layer that is sure to lie wholly inside it.
fn solved_part<'a>(listings: &'a [Listing], table: &Store) -> Result<(&'a [Listing], Layer)> {
    for (at, listing) in listings.iter().enumerate().rev() {
        match table.segment(listing.id) {
            Err(error) if error.kind() == ErrorKind::Unfinished => {
                let next = listings.get(at + 1).ok_or(error)?;
                return Ok((&listings[at + 1..], Layer(next.first.layer.0.saturating_add(1))));
            }
            opened => drop(opened?),
        }
    }
    Ok((listings, Layer(0)))
}

fn count_segment(
    rules: &dyn Rules<u128>,
    segment: &Unpacked<u128>,
    apart: bool,
    job: &Job<'_>,
    out: &mut SegmentWriter,
) -> Result<()> {
    let mut codes = segment.codes().iter().map(|&code| Code(code));
    for (layer, keys) in segment.layers() {
        let mut row: Row = [layer.0, 0, 0, 0, 0, 0, 0, 0];
        for some in keys.chunks(CHUNK) {
            for (position, code) in rules.census(some, apart).into_iter().zip(&mut codes) {
                let column = match code.value() {
                    Value::Win => 1,
                    Value::Draw => 2,
                    Value::Loss => 3,
                };
                row[column] += position.images;
                row[column + 3] += position.images * u64::from(position.finished);
                row[7] = row[7].max(if column == 1 { u64::from(code.plies()) + 1 } else { 0 });
            }
            job.advance(some.len() as f64 / segment.len() as f64)?;
        }
        out.append_u64s(&row)?;
    }
    Ok(())
}

fn add(rows: &mut Vec<LayerCounts>, [layer, wins, draws, losses, won, drawn, lost, longest]: Row) {
    let mut row = rows.pop_if(|row| row.layer == layer).unwrap_or(LayerCounts { layer, ..LayerCounts::default() });
    row.counts += Counts { wins, draws, losses };
    *row.finished.get_or_insert_default() += Counts { wins: won, draws: drawn, losses: lost };
    row.longest_win = row.longest_win.max((longest as u32).checked_sub(1));
    rows.push(row);
}
