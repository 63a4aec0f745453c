//! Games are played in rounds. Where a table searches, other cores judge each game while the next is played.

use std::collections::{HashSet, VecDeque};
use std::mem;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use hindsolve_query::{Answer, Error, ErrorKind, Result, Table};
use xxhash_rust::xxh3::xxh3_128;

use super::Sampling;
use super::player::{Player, SEARCH_WORK, Sample};

/// The search for one more position ends after this many plies of random play, or their cost, that found none.
const PATIENCE: u64 = 3_000_000;
/// Rounds grow to this many games for each thread, so that few threads wait at a round's end.
const MOST_GAMES_FOR_A_THREAD: usize = 32;

/// A sample, with its answer if that was asked for.
type Row = (Sample, Option<Answer>);

enum Game {
    Played(Result<Option<Sample>>, u64),
    /// One that is still to be played, to a position with this distance.
    Reaching(Player, u32),
}

struct Judged {
    /// The row, with the hash of its position if rows are to be unique.
    found: Result<Option<(Row, Option<u128>)>>,
    work: u64,
}

struct Filter {
    sampling: Sampling,
    table: Table,
    searches: bool,
    with_answers: bool,
    seen: HashSet<u128>,
}

pub(super) struct Rounds {
    filter: Filter,
    player: Player,
    waiting: VecDeque<Judged>,
    games_in_a_round: usize,
    found: u64,
}

impl Rounds {
    pub fn new(sampling: Sampling, table: &Table, player: Player, with_answers: bool) -> Self {
        let filter =
            Filter { sampling, table: table.clone(), searches: table.searches(), with_answers, seen: HashSet::new() };
        Self { filter, player, waiting: VecDeque::new(), games_in_a_round: 1, found: 0 }
    }

    /// The next row. No row depends on how the games fall into rounds.
    pub fn draw(&mut self) -> Result<Row> {
        let mut work = 0;
        while work <= PATIENCE {
            if self.filter.sampling.stop.load(Relaxed) {
                return Err(Error::new(ErrorKind::Interrupted, format!("stopped after {} positions", self.found)));
            }
            let Some(judged) = self.waiting.pop_front() else {
                self.play_round();
                continue;
            };
            work += judged.work;
            if let Some((row, hash)) = judged.found?
                && hash.is_none_or(|hash| self.filter.seen.insert(hash))
            {
                self.found += 1;
                return Ok(row);
            }
        }
        Err(Error::new(ErrorKind::BadRequest, self.filter.sampling.shortfall(self.found)))
    }

    fn play_round(&mut self) {
        let Self { filter, player, .. } = self;
        let (filter, Sampling { ply, distance, count, .. }) = (&*filter, &filter.sampling);
        let mut next_game = || match distance.filter(|_| ply.is_none()) {
            Some(distance) => Game::Reaching(player.fork(), distance),
            None => Game::Played(player.play(*ply), mem::take(&mut player.work)),
        };
        if !filter.searches {
            return self.waiting.push_back(filter.judge(next_game()));
        }
        let threads = rayon::current_num_threads();
        self.games_in_a_round = (2 * self.games_in_a_round).clamp(threads, threads * MOST_GAMES_FOR_A_THREAD);
        let wanted = (count - self.found).max(if filter.sampling.is_filtered() { 4 * threads as u64 } else { 1 });
        let slots = Vec::from_iter((0..wanted.min(self.games_in_a_round as u64)).map(|_| OnceLock::new()));
        rayon::scope(|scope| {
            for slot in &slots {
                let game = next_game();
                let has_failed = matches!(game, Game::Played(Err(_), _));
                scope.spawn(move |_| drop(slot.set(filter.judge(game))));
                if has_failed || filter.sampling.stop.load(Relaxed) {
                    break;
                }
            }
        });
        self.waiting.extend(slots.into_iter().filter_map(OnceLock::into_inner));
    }
}

impl Filter {
    fn judge(&self, game: Game) -> Judged {
        let (sample, mut work) = match game {
            Game::Played(sample, work) => (sample, work),
            Game::Reaching(mut player, distance) => (player.reach(distance), player.work),
        };
        if self.searches && self.sampling.wants_puzzles() && matches!(sample, Ok(Some(_))) {
            work += SEARCH_WORK;
        }
        Judged { found: sample.and_then(|sample| sample.map_or(Ok(None), |sample| self.row(sample))), work }
    }

    fn row(&self, sample: Sample) -> Result<Option<(Row, Option<u128>)>> {
        let (table, position) = (&self.table, &sample.position);
        let hash = self.sampling.unique.then(|| table.format(position)).transpose()?.map(|it| xxh3_128(it.as_bytes()));
        if hash.is_some_and(|hash| self.seen.contains(&hash)) || !self.sampling.admits(table, position)? {
            return Ok(None);
        }
        let answer = self.with_answers.then(|| table.answer(position)).transpose()?;
        Ok(Some(((sample, answer), hash)))
    }
}
