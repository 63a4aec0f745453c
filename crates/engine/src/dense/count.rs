//! `stats`: each segment is counted into a small file of rows, and the rows are added up.

use hindsolve_games::{Place, Rank, Value, Verdict};
use hindsolve_storage::{Result, Segment, SegmentId, SegmentWriter, Store};
use hindsolve_tablebase::dense::{Span, Values};
use rayon::prelude::*;

use super::graph::Graph;
use super::ranks;
use crate::{Counts, Job, LayerCounts, Scheduler, Stats, StatsOptions, Step, Task};

/// The ranks that a thread takes at a time.
const SHARE: u64 = 1 << 14;

pub(super) fn count(
    graph: &dyn Graph,
    table: &Store,
    values: &Values,
    options: &StatsOptions,
    scheduler: &Scheduler,
) -> Result<Stats> {
    let finished = table.manifest().is_some();
    let is_there = |span: &&Span| finished || table.file_bytes(&span.id.file_name()).is_some();
    let is_counted = |span: &&Span| values.layout().layers()[span.layers.clone()].iter().any(|l| graph.is_counted(l.0));
    let spans: Vec<&Span> = values.layout().spans().iter().filter(is_there).filter(is_counted).collect();
    let file = |span: &Span| SegmentId::scratch("rows", span.id.layer, 0);
    let tasks = spans.iter().map(|span| Task::new(file(span), ranks(span) as f64).held());
    scheduler.build(&[Step::new("counting", tasks)], |job, writer| {
        write_rows(&count_segment(graph, values, spans[job.task], options.up_to_symmetry, job)?, writer)
    })?;

    let mut rows = Vec::new();
    for span in &spans {
        rows = merge(rows, read_rows(&scheduler.store().segment(file(span))?)?);
    }
    let all = rows.len();
    rows.retain(|row| options.to_ply.is_none_or(|last| row.layer <= last));
    Ok(Stats { complete: finished && rows.len() == all, layers: rows, bars: None })
}

fn count_segment(
    graph: &dyn Graph,
    values: &Values,
    span: &Span,
    up_to_symmetry: bool,
    job: &Job<'_>,
) -> Result<Vec<LayerCounts>> {
    let layout = values.layout();
    let count_share = |(first, end): (Place, u64)| {
        let (mut walker, mut rows, start) = (graph.walker(), Vec::new(), layout.number(first) - first.rank.0);
        for rank in first.rank.0..end {
            let Some((over, tallies)) = walker.tally(Place { rank: Rank(rank), ..first }, up_to_symmetry) else {
                continue;
            };
            let verdict = values.get(start + rank)?;
            for tally in tallies {
                record(row(&mut rows, tally.layer, tally.to_move), verdict, over, tally.positions);
            }
        }
        job.advance((end - first.rank.0) as f64 / ranks(span) as f64).map(|()| rows)
    };
    let shares: Vec<(Place, u64)> = layout.layers()[span.layers.clone()]
        .iter()
        .filter(|&&(layer, _)| graph.is_counted(layer))
        .flat_map(|&(layer, size)| {
            (0..size)
                .step_by(SHARE as usize)
                .map(move |rank| (Place { layer, rank: Rank(rank) }, size.min(rank + SHARE)))
        })
        .collect();
    shares.into_par_iter().map(count_share).try_reduce(Vec::new, |a, b| Ok(merge(a, b)))
}

/// Rows are sorted by layer, and a layer's sides stay in the order in which they were met.
fn row<'a>(rows: &'a mut Vec<LayerCounts>, layer: u64, to_move: Option<&str>) -> &'a mut LayerCounts {
    let mut at = rows.partition_point(|row| row.layer < layer);
    while rows.get(at).is_some_and(|row| row.layer == layer && row.to_move.as_deref() != to_move) {
        at += 1;
    }
    if rows.get(at).is_none_or(|row| row.layer != layer) {
        rows.insert(at, LayerCounts { layer, to_move: to_move.map(str::to_owned), ..LayerCounts::default() });
    }
    &mut rows[at]
}

fn record(row: &mut LayerCounts, verdict: Verdict, over: bool, positions: u64) {
    let of = |value| if verdict.value() == value { positions } else { 0 };
    let counts = Counts { wins: of(Value::Win), draws: of(Value::Draw), losses: of(Value::Loss) };
    row.counts += counts;
    if over {
        *row.finished.get_or_insert_default() += counts;
    }
    if verdict.value() == Value::Win {
        row.longest_win = row.longest_win.max(verdict.plies_to_end());
    }
}

fn merge(mut rows: Vec<LayerCounts>, more: Vec<LayerCounts>) -> Vec<LayerCounts> {
    for other in more {
        let row = row(&mut rows, other.layer, other.to_move.as_deref());
        row.counts += other.counts;
        *row.finished.get_or_insert_default() += other.finished.unwrap_or_default();
        row.longest_win = row.longest_win.max(other.longest_win);
    }
    rows
}

/// A row is nine numbers and then its side's name. `u64::MAX` stands for no longest win.
fn write_rows(rows: &[LayerCounts], writer: &mut SegmentWriter) -> Result<()> {
    for row in rows {
        let side = row.to_move.as_deref().unwrap_or_default();
        writer.append_u64s(&[row.layer, row.longest_win.map_or(u64::MAX, u64::from), side.len() as u64])?;
        for Counts { wins, draws, losses } in [row.counts, row.finished.unwrap_or_default()] {
            writer.append_u64s(&[wins, draws, losses])?;
        }
        writer.append(side.as_bytes())?;
    }
    Ok(())
}

fn read_rows(file: &Segment) -> Result<Vec<LayerCounts>> {
    let (mut rows, mut start) = (Vec::new(), 0);
    while start < file.len() {
        let number = |field: u64| file.u64_at(start + 8 * field);
        let counts = |first| -> Result<Counts> {
            Ok(Counts { wins: number(first)?, draws: number(first + 1)?, losses: number(first + 2)? })
        };
        let name = start + 8 * 9..(start + 8 * 9).saturating_add(number(2)?);
        let side = String::from_utf8_lossy(&file.bytes(name.clone())?).into_owned();
        rows.push(LayerCounts {
            layer: number(0)?,
            to_move: Some(side).filter(|side| !side.is_empty()),
            counts: counts(3)?,
            finished: Some(counts(6)?),
            longest_win: number(1)?.try_into().ok(),
        });
        start = name.end;
    }
    Ok(rows)
}
