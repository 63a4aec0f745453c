//! Predicts a solve by timing the moves and unmoves of positions spread evenly over the index.

use std::time::{Duration, Instant};

use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_index::Layout;

use super::graph::Graph;
use super::{largest_segment, retrograde};
use crate::{Basis, Estimate, Resources, machine};

/// Neighbouring ranks are timed together, since the solver too meets them together.
const RUN: u64 = 32;
/// The share of the ranks that is sampled, at most, so that a small solve hardly notices.
const ONE_IN: u64 = 200;
const MOST_RUNS: u64 = 1 << 13;
/// The whole solve against the sampled part: the rest is looking up, updating and packing verdicts.
const WHOLE_TO_SAMPLED: f64 = 1.4;
const SECONDS_PER_FILE: f64 = 0.004;
/// What each thread after the first adds.
const THREAD_WORTH: f64 = 0.9;
/// No sample shows how well the distances will pack. This is typical of chess and checkers.
const BYTES_PER_RANK: f64 = 0.3;
const BYTES_PER_FILE: f64 = 150.0;

pub(super) fn estimate(graph: &dyn Graph, layout: &Layout, resources: Resources, effort: Duration) -> Estimate {
    let all = layout.numbers();
    let (mut walker, started) = (graph.walker(), Instant::now());
    let (mut sampled, mut positions, mut batches) = (0_u64, 0_u64, Vec::new());
    let mut lap = Instant::now();
    for run in 0..(all / ONE_IN / RUN).clamp(1, MOST_RUNS) {
        // Steps of the golden ratio cover the numbers evenly, wherever the sample stops.
        let first = ((u128::from(run.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * u128::from(all)) >> 64) as u64;
        for place in (first..first.saturating_add(RUN)).filter_map(|number| layout.place(number)) {
            sampled += 1;
            // A broken rule is for the solve to report.
            if let Ok(Some(_)) = walker.ahead(place, &|_| Ok(Code::DRAW)) {
                positions += u64::from(walker.behind(place).is_some());
            }
        }
        if run % 16 == 0 {
            batches.push(lap.elapsed().as_secs_f64() / if run == 0 { RUN } else { 16 * RUN } as f64);
            lap = Instant::now();
            if started.elapsed() > effort {
                break;
            }
        }
    }
    // The median ignores the moments when another process had the core.
    batches.sort_by(f64::total_cmp);
    let work = batches[batches.len() / 2] * WHOLE_TO_SAMPLED * all as f64;
    let threads = 1.0 + THREAD_WORTH * (resources.threads.min(machine::cores()) - 1) as f64;
    let files = layout.spans().len() as f64;
    let memory = retrograde::memory(largest_segment(layout)) as f64;
    let table_bytes = BYTES_PER_RANK * all as f64 + BYTES_PER_FILE * files;
    Estimate {
        seconds: Some(work / threads + SECONDS_PER_FILE * files),
        memory_bytes: Some(memory + Resources::OVERHEAD as f64 / 4.0),
        least_memory_bytes: Some(memory + Resources::OVERHEAD as f64),
        peak_disk_bytes: Some(table_bytes),
        table_bytes: Some(table_bytes),
        positions: Some((positions as f64 / sampled.max(1) as f64 * all as f64).round()),
        basis: Basis::Sampled,
        note: Some("The size is that of a typical ending; one that is nearly all drawn takes far less.".to_owned()),
        ..Estimate::default()
    }
}
