//! Counts a table's positions, with a task for each segment.

use hindsolve_games::{Place, Rank};
use hindsolve_storage::{Result, Store};
use hindsolve_tablebase::enumerate::by_index::{Span, Values};
use rayon::prelude::*;

use super::graph::Graph;
use super::ranks;
use crate::enumerate::rows::Rows;
use crate::{Job, Scheduler, Stats, StatsOptions, Step, Task};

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
    let tasks = spans.iter().map(|span| Task::new(Rows::file(span.id), ranks(span) as f64).held());
    scheduler.build(&[Step::new("counting", tasks)], |job, writer| {
        count_segment(graph, values, spans[job.task], options.up_to_symmetry, job)?.write(writer)
    })?;

    let Rows(mut rows) = Rows::read(scheduler.store(), spans.iter().map(|span| span.id))?;
    let all = rows.len();
    rows.retain(|row| options.to_ply.is_none_or(|last| row.layer <= last));
    Ok(Stats { complete: finished && rows.len() == all, layers: rows, bars: None })
}

fn count_segment(graph: &dyn Graph, values: &Values, span: &Span, up_to_symmetry: bool, job: &Job<'_>) -> Result<Rows> {
    let layout = values.layout();
    let count_share = |(first, end): (Place, u64)| {
        let (mut walker, mut rows, start) = (graph.walker(), Rows::default(), layout.number(first) - first.rank.0);
        for rank in first.rank.0..end {
            let Some((over, tallies)) = walker.tally(Place { rank: Rank(rank), ..first }, up_to_symmetry) else {
                continue;
            };
            let verdict = values.get(start + rank)?.verdict(None);
            tallies.iter().for_each(|&tally| rows.record(tally, verdict, over));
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
    shares.into_par_iter().map(count_share).try_reduce(Rows::default, |a, b| Ok(a.merge(b)))
}
