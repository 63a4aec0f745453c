//! The `enumerate` method, by key.
//!
//! Discovery goes forward from the root and finds every position, one group of layers at a time. The backward pass
//! then values each group from the deeper ones. Only `expand` is generic over the game.

mod backward;
mod chunk;
mod count;
mod cycles;
mod directory;
mod discovery;
mod estimate;
mod expand;
mod group;
mod links;
mod lookup;
mod sample;
mod unfolded;
mod unpacked;
mod width;

use std::time::Duration;

use hindsolve_games::Game;
use hindsolve_storage::{Error, ErrorKind, Plan, Result, Store};
use hindsolve_tablebase::enumerate::by_key::{Address, CONTENTS, Contents, ENCODING_VERSION, reaches_every_image};

use self::estimate::Guess;
use self::expand::{Expand, Word};
use self::sample::Sample;
use self::width::Width;
use crate::{About, Estimate, Method, Request, Resources, Scheduler, Stats, StatsOptions};

/// What a solve spends on guessing its number of positions, for the progress bar.
const GUESSING: Duration = Duration::from_millis(30);

/// The `enumerate` method, by key.
pub struct ByKey;

impl<G: Game> Method<G> for ByKey {
    fn about(&self) -> &'static About {
        &super::ABOUT
    }

    fn plan(&self, game: &G, request: &Request) -> Result<Plan> {
        let refuse = |cause: String| Err(Error::new(ErrorKind::BadRequest, cause));
        if game.key_bits() > u128::BITS {
            return refuse(format!("{} is too large for enumerate, whose keys have at most 128 bits", game.spec()));
        }
        let root = require_root(game, request.root(game)?)?;
        if !expand::fits(game.canonical_key(&root), game.key_bits()) && request.from.is_some() {
            return refuse(format!("{} lies outside {}; name a larger game", game.format_position(&root), game.spec()));
        }
        Ok(super::plan(game, request, ENCODING_VERSION))
    }

    fn estimate(&self, game: &G, request: &Request, resources: Resources, effort: Duration) -> Result<Estimate> {
        let root = require_root(game, request.root(game)?)?;
        if game.key_bits() > u128::BITS || !expand::fits(game.canonical_key(&root), game.key_bits()) {
            return Ok(Estimate {
                note: Some("enumerate cannot hold this game's keys.".to_owned()),
                ..Estimate::default()
            });
        }
        let width = Width::of(game, &root);
        let estimate = guess(game, &root, width, resources, effort)?.into_estimate(game.key_bits(), resources);
        let least_memory_bytes = estimate.least_memory_bytes.map(|least| least.max(width.least_memory() as f64));
        let memory_bytes = estimate.memory_bytes.map(|bytes| bytes.max(width.least_memory() as f64));
        Ok(Estimate { memory_bytes, least_memory_bytes, ..estimate })
    }

    fn work(&self, game: &G, request: &Request) -> Result<Option<f64>> {
        self.check(game, request)?;
        let root = require_root(game, request.root(game)?)?;
        let formula = game.reachable(&root);
        let guess = match formula.and_then(|positions| Width::of(game, &root).in_place_of_sample(positions)) {
            Some(sample) => Guess::unsampled(sample),
            None => estimate::guess_alike(game, Address::of(game, &root), formula)?,
        };
        Ok(guess.work(Expand::<u128>::move_work(game)))
    }

    fn most_threads(&self, game: &G, root: Option<&G::Position>, memory: u64) -> usize {
        root.map_or_else(Width::default, |root| Width::of(game, root)).most_threads(memory)
    }

    fn solve(&self, game: &G, scheduler: &Scheduler) -> Result<()> {
        let root = require_root(game, hindsolve_tablebase::root(game, scheduler.store().plan())?)?;
        let address = expand::checked_address(game, &root)?;
        let guess = guess(game, &root, Width::of(game, &root), scheduler.resources(), GUESSING)?;
        let expected = &guess.game.unwrap_or_default();
        if game.key_bits() <= u64::BITS {
            solve_narrow(game, address, expected, scheduler)
        } else {
            solve_wide(game, address, expected, scheduler)
        }
    }

    fn count(&self, game: &G, table: &Store, options: &StatsOptions, scheduler: &Scheduler) -> Result<Stats> {
        let root = require_root(game, hindsolve_tablebase::root(game, table.plan())?)?;
        let by_side = count::keys_tell_sides(game, &root);
        let unfolded = |first| unfolded::count(game, &root, table, first, by_side, scheduler);
        let is_lopsided = !options.up_to_symmetry && !reaches_every_image(game, table.plan());
        count::count(game, table, options, by_side, is_lopsided.then_some(&unfolded), scheduler)
    }
}

fn guess<G: Game>(game: &G, root: &G::Position, width: Width, resources: Resources, effort: Duration) -> Result<Guess> {
    let formula = game.reachable(root);
    match formula.and_then(|positions| width.in_place_of_sample(positions)) {
        Some(sample) => Ok(Guess::unsampled(sample)),
        None => estimate::guess(game, Address::of(game, root), formula, resources, effort),
    }
}

fn require_root<G: Game>(game: &G, root: Option<G::Position>) -> Result<G::Position> {
    root.ok_or_else(|| Error::new(ErrorKind::BadRequest, format!("{} has no start; give --from", game.spec())))
}

// These two are not generic, so the engine is compiled here, once, and not in every crate that has a game.
fn solve_narrow(rules: &dyn Expand<u64>, root: Address, expected: &Sample, scheduler: &Scheduler) -> Result<()> {
    solve(rules, root, expected, scheduler)
}

fn solve_wide(rules: &dyn Expand<u128>, root: Address, expected: &Sample, scheduler: &Scheduler) -> Result<()> {
    solve(rules, root, expected, scheduler)
}

/// Each pass costs one unit for each position.
fn solve<K: Word>(rules: &dyn Expand<K>, root: Address, expected: &Sample, scheduler: &Scheduler) -> Result<()> {
    if is_solved(scheduler)? {
        return Ok(());
    }
    let groups = discovery::discover(rules, root, expected, scheduler)?;
    backward::solve(rules, &groups, scheduler)
}

fn is_solved(scheduler: &Scheduler) -> Result<bool> {
    if !scheduler.has(&[CONTENTS])? {
        return Ok(false);
    }
    let contents = Contents::read(scheduler.store())?;
    scheduler.has(&contents.extents().iter().map(|extent| extent.id).collect::<Vec<_>>())
}
