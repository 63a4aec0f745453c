//! The `saturate` method: the value of every board of a game file, as one decision diagram.
//!
//! It takes games whose cells have an order in which every move raises its first changed cell (`order`, `moves`). A
//! `trial` on smaller boards picks the order. The `recurrence` and its `offers` work in a shared store of `nodes`; `steps`
//! cuts it into work for the scheduler, and `table` writes and reads the result.

mod applied;
mod cache;
mod chains;
mod count;
mod ends;
mod kernel;
mod marks;
mod moves;
mod nodes;
mod offers;
mod order;
mod paths;
mod recurrence;
mod settings;
mod solver;
mod steps;
mod table;
mod trial;
mod words;

use std::sync::Mutex;
use std::time::Duration;

use hindsolve_games::file::layout::MOST_CONTENTS;
use hindsolve_games::file::{FileGame, Position};
use hindsolve_games::{Game, GameName};
use hindsolve_storage::{Error, ErrorKind, Plan, Result, Store};
use hindsolve_tablebase::saturate::{ENCODING_VERSION, Leaves, NAME, View};

use self::nodes::{Halt, MOST_NODES, Shape};
use self::trial::Trial;
use crate::{
    About, Basis, Distances, Estimate, Method, Request, Resources, Scheduler, Stats, StatsOptions, machine, units,
};

/// Up to here `enumerate` takes a few seconds, and gives distances too.
const MOST_POSITIONS_OF_A_SMALL_GAME: f64 = 2e7;
const MOST_BOARDS_OF_A_SMALL_GAME: f64 = 1e8;
/// Making a node takes about as long as enumerating so many positions.
const POSITIONS_FOR_A_NODE: f64 = 15.0;
const SECONDS_FOR_A_NODE: f64 = 2.5e-6;
const SECONDS_FOR_AN_EARLY_NODE: f64 = 1e-6;
/// What a store usually takes for results beyond its needs, if it may.
const SPARE_BYTES_FOR_A_NODE: f64 = 20.0;
/// The room that a solve needs for each finished node. With less it fails, or does little but collect garbage.
const ROOM_FOR_A_NODE: f64 = 3.0;
/// Of the finished diagrams, in the table.
const BYTES_FOR_A_NODE: f64 = 4.6;

/// A thread's buffers take up to a quarter of this.
const BYTES_FOR_A_THREAD: u64 = 4 << 20;

/// The `saturate` method.
pub struct Saturate;

impl Method<FileGame> for Saturate {
    fn about(&self) -> &'static About {
        &About { name: NAME, games: "game files", distances: Distances::OnRequest, options: &[] }
    }

    /// It solves every board whatever the root, so a game from a later position is left to `enumerate`.
    fn claims(&self, game: &FileGame, request: &Request) -> bool {
        if request.from.is_some()
            || boards(game) <= MOST_BOARDS_OF_A_SMALL_GAME
            || order::sweeps(game.layout()).is_err()
        {
            return false;
        }
        let positions = trial::positions(game);
        positions > MOST_POSITIONS_OF_A_SMALL_GAME
            && tried(game, request.distance).is_ok_and(|trial| trial.nodes() * POSITIONS_FOR_A_NODE < positions)
    }

    fn plan(&self, game: &FileGame, request: &Request) -> Result<Plan> {
        let order = tried(game, request.distance)?.sweep(game).order(game.layout());
        Ok(View::record(request.plan(game, NAME, ENCODING_VERSION), game, &order))
    }

    fn check(&self, game: &FileGame, _: &Request) -> Result<()> {
        order::sweeps(game.layout()).map(drop).map_err(|cause| unfit(game, &cause))
    }

    fn estimate(&self, game: &FileGame, request: &Request, resources: Resources, effort: Duration) -> Result<Estimate> {
        let (leaves, contents) = (Leaves::new(request.distance), game.layout().contents);
        let trial = tried(game, request.distance)?
            .decided()
            .further(game, (effort.as_secs_f64() / SECONDS_FOR_AN_EARLY_NODE) as usize);
        let (made, shape) =
            (trial.nodes(), Shape { arity: contents, cells: 0, leaves: leaves.count(), operations: 0, contexts: 0 });
        let (kept, memory) =
            (made * trial.kept_share, |nodes: f64| Resources::OVERHEAD as f64 + shape.bytes_for(nodes));
        let table_bytes = kept * BYTES_FOR_A_NODE * contents as f64 / if game.exchange().is_some() { 6.0 } else { 3.0 };
        let ample = memory(made) + made * SPARE_BYTES_FOR_A_NODE;
        let (least, threads) = (ROOM_FOR_A_NODE * kept, (resources.threads as f64).powf(0.8));
        let note = if least > MOST_NODES as f64 {
            Some(format!("It may pass the limit of {} nodes, which no memory lifts.", units::count(MOST_NODES as u64)))
        } else {
            (!trial.is_exact())
                .then(|| "It is carried on from smaller boards, which can put it out tenfold.".to_owned())
        };
        Ok(Estimate {
            seconds: Some(made * SECONDS_FOR_A_NODE * machine::slowness() / threads),
            memory_bytes: Some(ample.min(resources.memory as f64).max(memory(least))),
            least_memory_bytes: Some(memory(least)),
            margin_bytes: shape.bytes_for(least / 3.0),
            peak_disk_bytes: Some(table_bytes + kept * 4.0 * contents as f64),
            table_bytes: Some(table_bytes),
            positions: Some(2.0 * boards(game)),
            basis: if trial.is_exact() { Basis::Sampled } else { Basis::Extrapolated },
            note,
            ..Estimate::default()
        })
    }

    fn most_threads(&self, _: &FileGame, _: Option<&Position>, memory: u64) -> usize {
        (memory / BYTES_FOR_A_THREAD).max(1) as usize
    }

    fn solve(&self, game: &FileGame, scheduler: &Scheduler) -> Result<()> {
        let nodes = tried(game, scheduler.store().plan().distance)?.nodes();
        match game.layout().contents {
            3 => steps::solve::<3>(game, nodes, scheduler),
            _ => steps::solve::<MOST_CONTENTS>(game, nodes, scheduler),
        }
    }

    fn count(&self, game: &FileGame, table: &Store, options: &StatsOptions, scheduler: &Scheduler) -> Result<Stats> {
        scheduler.install(|| count::count(game, table, options, scheduler))
    }
}

fn boards(game: &FileGame) -> f64 {
    (game.layout().contents as f64).powi(game.layout().free.count_ones() as i32)
}

/// The claim, the estimate and the plan all ask, so the last answer is kept. Nobody waits for it, as a fork's child would
/// for ever.
fn tried(game: &FileGame, distance: bool) -> Result<Trial> {
    static LAST: Mutex<Option<((GameName, bool), Trial)>> = Mutex::new(None);
    let asked = (GameName::of(game), distance);
    let known = LAST.try_lock().ok().and_then(|last| last.clone()).filter(|last| last.0 == asked);
    let trial = known.map_or_else(|| Trial::of(game, Leaves::new(distance)), |last| Ok(last.1));
    let trial = trial.map_err(|cause| unfit(game, &cause))?;
    if let Ok(mut last) = LAST.try_lock() {
        *last = Some((asked, trial.clone()));
    }
    Ok(trial)
}

fn unfit(game: &FileGame, cause: &str) -> Error {
    Error::new(ErrorKind::BadRequest, format!("saturate cannot solve {}: {cause}; use enumerate", game.spec()))
}

/// The error for work that was broken off. `check` is what was watched.
fn halted(halt: Halt, check: Result<()>, scheduler: &Scheduler) -> Error {
    let message = match (halt, check) {
        (_, Err(error)) => return error,
        (Halt::TooLong, _) => format!(
            "a game lasts over {} plies, the most that saturate counts; leave out --distance",
            Leaves::MOST_PLIES
        ),
        _ => format!(
            "the diagrams outgrow --memory {}; run it again with more, and it goes on from where it is",
            units::bytes(scheduler.resources().memory)
        ),
    };
    Error::new(ErrorKind::WillNotFit, message)
}
