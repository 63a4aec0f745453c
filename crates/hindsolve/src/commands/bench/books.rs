//! Timing Connect's search, and a book packed from a whole table. Every answer is checked against that table.

use std::path::Path;
use std::time::Instant;

use fastrand::Rng;
use hindsolve_engine::{Poser, Request, Settings};
use hindsolve_query::{OpenOptions, Position, Result, Table};
use hindsolve_tablebase::diagram::Keep;
use serde::{Deserialize, Serialize};

use super::times::Times;
use crate::terminal::failure::{CommandResult, Failure, Status};

const KEPT_POSITIONS: usize = 2000;
const SEARCHED_POSITIONS: usize = 100;

/// A book that keeps the first third of the game. Searches are timed two plies past it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Book {
    pub game: String,
    pub keep_to: u32,
    pub searched_ply: u32,
    pub book_bytes: u64,
    pub pack_seconds: f64,
    pub pack_spread: Option<f64>,
    pub probe_seconds: f64,
    pub probe_spread: Option<f64>,
    pub search_seconds: f64,
    pub search_spread: Option<f64>,
    #[serde(skip)]
    times: [Times; 3],
}

impl Book {
    /// Packs and probes once more, with the file in `folder`.
    pub fn measure(
        &mut self,
        whole: &Table,
        folder: &Path,
        open_options: &OpenOptions,
        settings: &Settings,
    ) -> CommandResult {
        let (Some(last_ply), Some(store)) = (whole.rules().last_ply(), whole.store()) else { return Ok(()) };
        let (file, keep_to) = (folder.join("book.hspack"), last_ply as u32 / 3);
        let start = Instant::now();
        let kept = Request { distance: true, ..Request::default() }.with_option(Keep::TO, keep_to);
        Request::of_plan(store.plan()).pose(&Poser::builtin())?.pack(store, &file, &kept, settings)?;
        let packing = start.elapsed().as_secs_f64();

        // A new table has searched nothing yet.
        let book = open_options.open(&file)?;
        (self.game, self.keep_to, self.searched_ply) = (whole.game().to_owned(), keep_to, keep_to + 2);
        self.book_bytes = book.info()?.table_bytes;
        let probing = mean_probe(&book, whole, &positions(whole, keep_to, KEPT_POSITIONS)?)?;
        let searching = mean_probe(&book, whole, &positions(whole, self.searched_ply, SEARCHED_POSITIONS)?)?;

        self.times.iter_mut().zip([packing, probing, searching]).for_each(|(times, seconds)| times.push(seconds));
        [self.pack_seconds, self.probe_seconds, self.search_seconds] = self.times.each_ref().map(Times::median);
        [self.pack_spread, self.probe_spread, self.search_spread] = self.times.each_ref().map(Times::spread);
        Ok(())
    }
}

/// Unfinished positions of one ply, from random play.
fn positions(table: &Table, ply: u32, count: usize) -> Result<Vec<Position>> {
    let (mut random, mut positions) = (Rng::with_seed(1), Vec::new());
    while positions.len() < count {
        let mut play = |from: Option<Position>, _| from.map_or(Ok(None), |from| table.successor(&from, random.u64(..)));
        match (0..ply).try_fold(table.start(), &mut play)? {
            Some(position) if table.outcome(&position)?.is_none() => positions.push(position),
            _ => {}
        }
    }
    Ok(positions)
}

fn mean_probe(book: &Table, whole: &Table, positions: &[Position]) -> CommandResult<f64> {
    let start = Instant::now();
    let verdicts = positions.iter().map(|position| book.probe(position)).collect::<Result<Vec<_>>>()?;
    let seconds = start.elapsed().as_secs_f64() / positions.len() as f64;
    for (position, verdict) in positions.iter().zip(verdicts) {
        if verdict.value() != whole.probe(position)?.value() {
            let fault = format!("{}: its book and its table differ on {}", whole.game(), whole.format(position)?);
            return Err(Failure::new(Status::WentWrong, "mismatch", fault));
        }
    }
    Ok(seconds)
}
