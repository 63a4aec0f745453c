//! Solves a layer whose moves may go round in circles.
//!
//! Round `n` decides the positions whose code has that round. One is won if an exit wins then, or if it has a winning
//! move to a position of round `n - 1`. One is lost if it is not won, no exit holds out longer, and no move leads to
//! an undecided position; only a parent of round `n - 1`, or one whose exits have just run out, need be asked.
//! What never gets decided is drawn. Under a clock, every exit is of round 1, and the rounds end at its limit.
//!
//! So the state is two bits a rank, and a round only reads it; a third gathers what the round finds. Each process of a
//! cluster keeps its own copy, and applies what all have found between the rounds. A solve that resumes does the same
//! with the rounds on disk.
//!
//! Wrong unmoves would give wrong values silently. So a hash of every move is added when it is seen forward, and
//! taken away when it is seen backward, and the layer is refused unless nothing is left.

use std::ops::Range;

use hindsolve_games::{Effect, Layer, Place, Rank, RankSet, Value};
use hindsolve_storage::{Error, Result};
use hindsolve_tablebase::enumerate::Code;
use rayon::prelude::*;

use super::graph::Graph;
use super::passes::{List, Pair, Pass, Passes};
use super::seeds::{self, Seeds};
use super::sets::{Marks, Merger, Sets};
use super::walk::{Deeper, Trace, Walker};
use crate::enumerate::space::{Buffer, Space};

/// The ranks in a piece of a pass over the whole layer, and the sets in a piece of a round.
const PIECE_RANKS: u64 = 1 << 15;
const PIECE_SETS: u64 = 1 << 12;
/// An unknown game may scatter the parents of a set over so many times more words, and its pieces must fit too.
const SCATTER: u64 = 8;
/// A task of a round has a set for every so many ranks of a slice, which makes it about as long as a slice's first pass.
const RANKS_TO_SET: u64 = 32;
/// A round with less than one part in so many of a task's sets is done again sooner than a file is synced.
const SMALL_ROUND: u64 = 8;
/// The shares of a rank's cost that go to the first pass, and to the round that decides it.
const SURVEY_COST: f64 = 0.4;
const ROUND_COST: f64 = 0.5;

/// A layer's verdicts.
pub(super) struct SolvedLayer {
    drawn: Buffer<u64>,
    decided: Vec<(Code, Sets)>,
}

impl SolvedLayer {
    /// Sets the verdicts of the positions from the rank `first` on, which with their end lies at a word's or the layer's edge.
    pub fn fill(&self, first: u64, codes: &mut [Option<Code>]) {
        let words = first / 64..(first + codes.len() as u64).div_ceil(64);
        let mut paint = |set: RankSet, code| set.ranks().for_each(|rank| codes[(rank - first) as usize] = Some(code));
        words.clone().for_each(|word| paint(RankSet { word, bits: self.drawn[word as usize] }, Code::DRAW));
        for (code, sets) in &self.decided {
            sets.since_word(words.start).take_while(|set| set.word < words.end).for_each(|set| paint(set, *code));
        }
    }
}

pub(super) fn solve_layer(
    graph: &dyn Graph,
    (layer, size): (Layer, u64),
    passes: &mut Passes<'_>,
    deeper: &Deeper<'_>,
) -> Result<SolvedLayer> {
    let (space, words) = (&passes.budget.space, size.div_ceil(64) as usize);
    let (open, held, marks) = (space.zeroed(words)?, space.zeroed(words)?, Marks::new(space, words)?);
    let mut state = State { graph, layer, size, open, held, marks, trace: Trace::default() };
    let mut seeds = state.survey(passes, deeper)?;
    let (mut decided, mut latest, mut next) = (Vec::new(), 0, seeds.next_round());
    while let Some(round) = next.filter(|&round| round <= graph.last_round()) {
        let found = state.round(round, &decided[latest..], &mut seeds, passes)?;
        latest = decided.len();
        decided.extend(found.into_iter().filter(|(_, sets)| sets.len() > 0));
        next = match decided.get(latest) {
            Some((code, _)) => Some(code.before(Effect::PLAIN)?.round()),
            None => seeds.next_round(),
        };
    }
    state.check_unmoves(passes)?;
    Ok(SolvedLayer { drawn: state.open, decided })
}

struct State<'a> {
    graph: &'a dyn Graph,
    layer: Layer,
    size: u64,
    /// The positions that are not yet decided.
    open: Buffer<u64>,
    /// Those that an exit keeps from being lost in this round.
    held: Buffer<u64>,
    marks: Marks,
    trace: Trace,
}

/// The key of a pair that a round finds: a word, and whether its positions are won.
#[inline]
fn key(word: u64, won: bool) -> u64 {
    word << 1 | u64::from(won)
}

impl State<'_> {
    fn survey(&mut self, passes: &mut Passes<'_>, deeper: &Deeper<'_>) -> Result<Seeds> {
        let mut trace = self.trace;
        let find = |walker: &mut dyn Walker, ranks| seeds::find(walker, ranks, deeper);
        let lists = self.over_layer("exits", SURVEY_COST, passes, &mut trace, find)?;
        self.trace = trace;
        let words = (PIECE_RANKS.min(passes.budget.slice) / 64) as usize;
        passes.scheduler.install(|| Seeds::load(lists, words, &mut self.open, &mut self.held))
    }

    /// A pass with a task for each slice.
    fn over_layer(
        &self,
        name: &str,
        cost: f64,
        passes: &mut Passes<'_>,
        trace: &mut Trace,
        work: impl Fn(&mut dyn Walker, Range<u64>) -> Result<Vec<Pair>> + Sync,
    ) -> Result<Vec<List>> {
        let (&Self { layer, size, .. }, length) = (self, PIECE_RANKS.min(passes.budget.slice));
        let work = &|piece| self.walk(|walker| work(walker, piece * length..size.min((piece + 1) * length)));
        let (pieces, in_task) = (size.div_ceil(length), Some(passes.budget.slice / length));
        passes.run(&Pass { layer, name, pieces, in_task, cost: cost * size as f64, work }, trace)
    }

    fn walk(&self, work: impl FnOnce(&mut dyn Walker) -> Result<Vec<Pair>>) -> Result<(Vec<Pair>, Trace)> {
        let mut walker = self.graph.walker(self.layer, self.trace.keeps_turn);
        Ok((work(&mut *walker)?, walker.trace()))
    }

    /// Decides the wins and the losses of a round. `latest` are those of the round before.
    fn round(
        &mut self,
        round: u32,
        latest: &[(Code, Sets)],
        seeds: &mut Seeds,
        passes: &mut Passes<'_>,
    ) -> Result<[(Code, Sets); 2]> {
        let (scheduler, space) = (passes.scheduler, &passes.budget.space);
        let released = scheduler.install(|| {
            let (marker, open) = (self.marks.marker(), &*self.open);
            seeds.peek(round, |code, set| {
                if code.value() != Value::Win {
                    marker.mark(set, open);
                }
            })?;
            self.marks.take(&mut self.held, space)
        })?;
        let lists = self.search(round, latest, &released, passes)?;
        scheduler.install(|| {
            let (marker, open) = (self.marks.marker(), &*self.open);
            seeds.take(round, |code, set| {
                if code.value() == Value::Win {
                    marker.mark(set, open);
                }
            })?;
            // Wins come first: a position whose last open move was a winning one is found as both.
            let (won, lost) = (self.decide(&lists, true, space)?, self.decide(&lists, false, space)?);
            Ok([(Code::new(Value::Win, round), won), (Code::new(Value::Loss, round), lost)])
        })
    }

    /// Closes the open positions that are marked, and those that the lists give as won, or as lost.
    fn decide(&mut self, lists: &[List], won: bool, space: &Space) -> Result<Sets> {
        let (marker, open) = (self.marks.marker(), &*self.open);
        let mark = |Pair(found, bits)| {
            if found == key(found >> 1, won) {
                marker.mark(RankSet { word: found >> 1, bits }, open);
            }
            true
        };
        lists.par_iter().try_for_each(|list| list.read(0, mark).map(drop))?;
        self.marks.take(&mut self.open, space)
    }

    /// The pass of a round, over the sets of `latest` and then of `released`.
    fn search(
        &mut self,
        round: u32,
        latest: &[(Code, Sets)],
        released: &Sets,
        passes: &mut Passes<'_>,
    ) -> Result<Vec<List>> {
        let sources = || latest.iter().map(|(code, sets)| (Some(code.value()), sets)).chain([(None, released)]);
        let sets: u64 = sources().map(|(_, sets)| sets.len() as u64).sum();
        let in_task = passes.budget.slice / RANKS_TO_SET;
        let is_step = passes.are_steps() && sets * SMALL_ROUND > in_task;
        // Longer pieces meet fewer parents twice. Only where no file is written may the threads have a say.
        let threads = passes.scheduler.resources().threads as u64;
        let most = if self.graph.is_trusted() { PIECE_SETS } else { PIECE_SETS / SCATTER };
        let length = most.min(if is_step { in_task } else { sets.div_ceil(4 * threads - 3).max(64) });
        let work = &|piece: u64| {
            let mut before = (piece * length) as usize;
            let from_piece = sources().flat_map(|(value, sets)| {
                let first = std::mem::replace(&mut before, 0);
                before = first.saturating_sub(sets.len());
                sets.from(first).map(move |set| (value, set))
            });
            self.walk(|walker| Ok(self.search_piece(walker, from_piece.take(length as usize), length as usize)))
        };
        let cost = ROUND_COST * latest.iter().map(|(_, sets)| sets.ranks()).sum::<u64>() as f64;
        let (name, in_task) = (&format!("round {round}"), is_step.then_some(in_task / length));
        let (pass, mut trace) =
            (Pass { layer: self.layer, name, pieces: sets.div_ceil(length), in_task, cost, work }, self.trace);
        let lists = passes.run(&pass, &mut trace);
        self.trace = trace;
        lists
    }

    /// Finds what follows from sets that have just got this value, or with none, whose exits have run out.
    fn search_piece(
        &self,
        walker: &mut dyn Walker,
        sets: impl Iterator<Item = (Option<Value>, RankSet)>,
        length: usize,
    ) -> Vec<Pair> {
        let (open, held, mut found) = (&*self.open, &*self.held, Merger::with_room(8 * length));
        for (value, set) in sets {
            let Some(value) = value else {
                found.add(key(set.word, false), set.bits);
                continue;
            };
            let parents = walker.parents(set);
            for (parents, worth) in [(&parents.passing, value.opposite()), (&parents.keeping, value)] {
                for &parent in parents {
                    match parent.among(open) {
                        0 => {}
                        bits if worth == Value::Win => found.add(key(parent.word, true), bits),
                        bits => found.add(key(parent.word, false), bits & !held[parent.word as usize]),
                    }
                }
            }
        }
        let mut found = found.finish();
        found.retain_mut(|Pair(found, bits)| {
            let set = RankSet { word: *found >> 1, bits: *bits };
            if *found == key(set.word, false) {
                *bits &= !walker.with_move_into(set, open);
            }
            *bits != 0
        });
        found
    }

    /// No round reaches the drawn positions, but their unmoves belong in the sum.
    fn check_unmoves(&self, passes: &mut Passes<'_>) -> Result<()> {
        if self.graph.is_trusted() {
            return Ok(());
        }
        let mut trace = self.trace;
        self.over_layer("draws", 0.0, passes, &mut trace, |walker, ranks| {
            for word in ranks.start / 64..ranks.end.div_ceil(64) {
                walker.parents(RankSet { word, bits: self.open[word as usize] });
            }
            Ok(Vec::new())
        })?;
        if trace.moves == 0 { Ok(()) } else { Err(passes.scheduler.install(|| self.find_broken_rule(passes))) }
    }

    #[cold]
    fn find_broken_rule(&self, passes: &Passes<'_>) -> Error {
        let check = |rank| self.graph.check(Place { layer: self.layer, rank: Rank(rank) });
        let fault = |rank| passes.scheduler.check().and_then(|()| check(rank)).err();
        let vague = || self.graph.broken(&format!("its unmoves are not its moves reversed in layer {}", self.layer.0));
        (0..self.size).into_par_iter().find_map_first(fault).unwrap_or_else(vague)
    }
}
