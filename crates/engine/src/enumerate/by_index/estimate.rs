//! Predicts a solve by timing the moves and unmoves of positions spread evenly over the index.

use std::hint::black_box;
use std::time::{Duration, Instant};

use hindsolve_games::RankSet;
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_index::Layout;

use super::graph::Graph;
use super::passes::{Budget, PIECE_MEMORY};
use super::walk::Survey;
use crate::{Basis, Estimate, Resources};

/// The share of the ranks that is sampled, at most, so that a small solve hardly notices.
const ONE_IN: u64 = 200;
const MOST_WORDS: u64 = 1 << 13;
/// The positions of a word are decided in about so many rounds.
const ROUNDS_IN_WORD: u32 = 8;
/// The whole solve against the sampled part: the rest is looking up, merging and packing verdicts.
const WHOLE_TO_SAMPLED: f64 = 1.8;
const SECONDS_PER_FILE: f64 = 0.004;
/// What each thread after the first adds.
const THREAD_WORTH: f64 = 0.8;
/// No sample shows how well the distances will pack, or how long the rounds' lists get. These are typical of chess
/// and checkers.
const BYTES_PER_RANK: f64 = 0.3;
const ARRAYS_PER_RANK: f64 = 3.0;
const SCRATCH_PER_RANK: f64 = 3.0;
const BYTES_PER_FILE: f64 = 150.0;

pub(super) fn estimate(graph: &dyn Graph, layout: &Layout, resources: Resources, effort: Duration) -> Estimate {
    let (seconds_per_rank, positions_per_rank) = sample(graph, layout, effort);
    let (all, files) = (layout.numbers() as f64, layout.spans().len() as f64);
    let threads = 1.0 + THREAD_WORTH * (resources.threads - 1) as f64;
    let largest = layout.layers().iter().map(|layer| layer.1).max().unwrap_or(0);
    let (arrays, room) = (ARRAYS_PER_RANK * largest as f64, resources.task_memory() as f64 / 2.0);
    let pieces = (Budget::width(resources).min(resources.threads as u64) * PIECE_MEMORY).min(8 * largest);
    let scratch = if largest > layout.slice() { SCRATCH_PER_RANK * largest as f64 } else { 0.0 };
    let table_bytes = BYTES_PER_RANK * all + BYTES_PER_FILE * files;
    Estimate {
        seconds: Some(seconds_per_rank * WHOLE_TO_SAMPLED * all / threads + SECONDS_PER_FILE * files),
        memory_bytes: Some(arrays.min(room) + (pieces + Resources::OVERHEAD / 4) as f64),
        least_memory_bytes: Some(Resources::LEAST_MEMORY as f64),
        peak_disk_bytes: Some(table_bytes + scratch + (arrays - room).max(0.0)),
        table_bytes: Some(table_bytes),
        positions: Some((positions_per_rank * all).round()),
        basis: Basis::Sampled,
        note: Some("The size is that of a typical ending; one that is nearly all drawn takes far less.".to_owned()),
        ..Estimate::default()
    }
}

/// The seconds and the positions for a rank.
fn sample(graph: &dyn Graph, layout: &Layout, effort: Duration) -> (f64, f64) {
    let (all, started) = (layout.numbers(), Instant::now());
    let (mut sampled, mut positions, mut batches) = (0, 0, Vec::new());
    let (mut lap, mut timed) = (started, 0);
    for run in 0..(all / ONE_IN / 64).clamp(1, MOST_WORDS) {
        // Steps of the golden ratio cover the numbers evenly, wherever the sample stops.
        let number = (u128::from(run.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * u128::from(all)) >> 64;
        let Some(place) = layout.place(number as u64) else { break };
        let (word, mut walker, mut survey) = (place.rank.0 / 64, graph.walker(place.layer, false), Survey::EMPTY);
        let ranks = (layout.size(place.layer) - 64 * word).min(64);
        // A broken rule is for the solve to report.
        if walker.survey(RankSet { word, bits: u64::MAX >> (64 - ranks) }, &|_| Ok(Code::DRAW), &mut survey).is_ok() {
            for round in 0..ROUNDS_IN_WORD {
                let set = RankSet { word, bits: survey.positions & 0xff << (8 * round) };
                black_box(walker.parents(set));
                black_box(walker.with_move_into(set, &[]));
            }
        }
        (sampled, positions) = (sampled + ranks, positions + survey.positions.count_ones());
        if run % 16 == 0 {
            batches.push(lap.elapsed().as_secs_f64() / (sampled - timed) as f64);
            (lap, timed) = (Instant::now(), sampled);
            if started.elapsed() > effort {
                break;
            }
        }
    }
    // The median ignores the moments when another process had the core.
    batches.sort_by(f64::total_cmp);
    (batches.get(batches.len() / 2).copied().unwrap_or(0.0), f64::from(positions) / sampled.max(1) as f64)
}
