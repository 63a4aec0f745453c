//! Counts a table's positions, with a task for each segment.

use std::ops::Range;

use hindsolve_games::{Layer, Place, Rank};
use hindsolve_storage::{Result, Store};
use hindsolve_tablebase::enumerate::by_index::{Span, Values};
use rayon::prelude::*;

use super::graph::Graph;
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
    let tasks = spans.iter().map(|span| Task::new(Rows::file(span.id), span.ranks() as f64).held());
    scheduler.build(&[Step::new("counting", tasks)], |job, writer| {
        count_segment(graph, values, spans[job.task], options.up_to_symmetry, job)?.write(writer)
    })?;

    let Rows(mut rows) = Rows::read(scheduler.store(), spans.iter().map(|span| span.id))?;
    let all = rows.len();
    rows.retain(|row| options.to_ply.is_none_or(|last| row.layer <= last));
    Ok(Stats { complete: finished && rows.len() == all, layers: rows, ..Stats::default() })
}

fn count_segment(graph: &dyn Graph, values: &Values, span: &Span, up_to_symmetry: bool, job: &Job<'_>) -> Result<Rows> {
    let layout = values.layout();
    let shares_of = |&(layer, size): &(Layer, u64)| {
        let start = layout.number(Place { layer, rank: Rank(0) });
        let ranks = span.numbers.start.saturating_sub(start)..size.min(span.numbers.end - start);
        ranks.clone().step_by(SHARE as usize).map(move |first| (layer, first..ranks.end.min(first + SHARE)))
    };
    let counted = layout.layers()[span.layers.clone()].iter().filter(|&&(layer, _)| graph.is_counted(layer));
    let count_share = |(layer, ranks): (Layer, Range<u64>)| {
        job.advance((ranks.end - ranks.start) as f64 / span.ranks() as f64)?;
        graph.count(layer, ranks, values, up_to_symmetry)
    };
    let shares: Vec<_> = counted.flat_map(shares_of).collect();
    shares.into_par_iter().map(count_share).try_reduce(Rows::default, |a, b| Ok(a.merge(b)))
}
