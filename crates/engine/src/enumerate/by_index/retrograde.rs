//! Solves a layer whose moves may go round in circles.
//!
//! One pass forward values each position's moves out of the layer, and counts the others. Then round `n`
//! tells the parents of every position that is decided in `n` plies. What never gets decided is drawn.
//! A round only subtracts and takes minima, so its result does not depend on the order of the threads.
//!
//! Wrong unmoves would give wrong values silently. So both passes sum a hash of every move that they
//! see, and the layer is refused unless the sums agree.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use hindsolve_games::{Effect, Layer, Place, Rank};
use hindsolve_storage::{Error, ErrorKind, Result, SegmentWriter};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_index::{BLOCK, Packed, SegmentPacker, Span, Values};
use rayon::prelude::*;

use super::graph::{Graph, Solved, Walker};
use super::ranks;
use super::state::State;
use crate::{Job, units};

/// The ranks that share a note of their next round, so that a round reads only the states near its work.
const GROUP: usize = 32;
/// The ranks that a thread takes at a time.
const SHARE: usize = 64 * GROUP;
/// The ranks that are packed between writes.
const BATCH: usize = 1024 * BLOCK;

/// The anonymous memory that a segment of so many ranks needs.
pub(super) fn memory(ranks: u64) -> u64 {
    let buffers = 8 * ranks.min(BATCH as u64);
    ranks.saturating_mul(4).saturating_add(ranks / GROUP as u64 * 4 + ranks / BLOCK as u64 * 8 + buffers)
}

/// The memory for states. It is kept from one segment to the next: were it freed, the allocator
/// could hold on to a copy for each thread, and so pass the cap.
pub(super) struct Workspace(Vec<AtomicU32>);

impl Workspace {
    /// Room for so many ranks. None of it is resident until it is used.
    pub fn new(ranks: u64) -> Result<Self> {
        let mut words = Vec::new();
        words.try_reserve_exact(Self::words(ranks as usize)).map_err(|_| {
            let message = format!("the system refused {} of memory", units::bytes(memory(ranks)));
            Error::new(ErrorKind::WillNotFit, message)
        })?;
        Ok(Self(words))
    }

    fn words(ranks: usize) -> usize {
        ranks + ranks.div_ceil(GROUP)
    }

    /// A hole for each rank, and a word for each group.
    fn cleared(&mut self, ranks: usize) -> (&[AtomicU32], &[AtomicU32]) {
        let words = (0..Self::words(ranks)).into_par_iter().with_min_len(BATCH / 4);
        words.map(|_| AtomicU32::new(State::HOLE.0)).collect_into_vec(&mut self.0);
        self.0.split_at(ranks)
    }

    /// Solves the segment's layers, deepest first, and writes it.
    pub fn solve_segment(
        &mut self,
        graph: &dyn Graph,
        values: &Values,
        span: &Span,
        job: &Job<'_>,
        writer: &mut SegmentWriter,
    ) -> Result<()> {
        let layout = values.layout();
        let (states, due) = self.cleared(ranks(span) as usize);
        let solved = |place: Place| {
            let number = layout.number(place);
            match states.get((number - span.numbers.start) as usize) {
                Some(state) => Ok(load(state).result().unwrap_or(Code::DRAW)),
                None => values.get(number),
            }
        };
        let (mut end, progress_per_rank) = (states.len(), 0.5 / states.len() as f64);
        for &(layer, size) in layout.layers()[span.layers.clone()].iter().rev() {
            let (states, due) = (&states[end - size as usize..end], &due[..(size as usize).div_ceil(GROUP)]);
            due.iter().for_each(|round| round.store(u32::MAX, Relaxed));
            Solver { graph, job, layer, states, due, progress_per_rank }.solve(&solved)?;
            end -= states.len();
        }
        pack(states, job, writer)
    }
}

struct Solver<'a> {
    graph: &'a dyn Graph,
    job: &'a Job<'a>,
    layer: Layer,
    states: &'a [AtomicU32],
    /// For each group, the next round in which one of its ranks may be due.
    due: &'a [AtomicU32],
    progress_per_rank: f64,
}

/// What a pass does with one share of the ranks.
type Work<'a> = dyn Fn(&mut dyn Walker, Range<usize>) -> Result<Pass> + Sync + 'a;

/// What a pass over some ranks found.
#[derive(Clone, Copy)]
struct Pass {
    /// The sum of the hashes of the moves inside the layer.
    moves: u64,
    /// No position is due before this round.
    next_round: u32,
}

impl Pass {
    const EMPTY: Self = Self { moves: 0, next_round: u32::MAX };

    fn and(self, other: Self) -> Self {
        Self { moves: self.moves.wrapping_add(other.moves), next_round: self.next_round.min(other.next_round) }
    }

    #[inline]
    fn note_move(&mut self, from: u32, to: u32) {
        let mixed = (u64::from(from) << 32 | u64::from(to)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let wide = u128::from(mixed ^ mixed >> 29) * 0xbf58_476d_1ce4_e5b9;
        self.moves = self.moves.wrapping_add(wide as u64 ^ (wide >> 64) as u64);
    }
}

impl Solver<'_> {
    fn solve(&self, solved: &Solved<'_>) -> Result<()> {
        let forward = self.pass(&|walker, ranks| self.count_moves(walker, ranks, solved))?;
        let (mut backward, mut round) = (Pass::EMPTY, forward.next_round);
        while round != u32::MAX {
            self.job.check()?;
            let pass = self.pass(&|walker, ranks| self.run_round(walker, ranks, round))?;
            (backward, round) = (backward.and(pass), pass.next_round);
        }
        backward = backward.and(self.pass(&|walker, ranks| self.retrace_draws(walker, ranks))?);
        if forward.moves == backward.moves { Ok(()) } else { Err(self.find_broken_rule()) }
    }

    fn pass(&self, work: &Work<'_>) -> Result<Pass> {
        let share = |number: usize| number * SHARE..self.states.len().min((number + 1) * SHARE);
        (0..self.states.len().div_ceil(SHARE))
            .into_par_iter()
            .with_max_len(16)
            .map_init(|| self.graph.walker(), |walker, number| work(&mut **walker, share(number)))
            .try_reduce(|| Pass::EMPTY, |a, b| Ok(a.and(b)))
    }

    fn count_moves(&self, walker: &mut dyn Walker, ranks: Range<usize>, solved: &Solved<'_>) -> Result<Pass> {
        let mut pass = Pass::EMPTY;
        for rank in ranks.clone() {
            let Some(ahead) = walker.ahead(self.place(rank), solved)? else { continue };
            if ahead.inside.len() > State::MOST_MOVES {
                return Err(self.too_large(&format!("a position with over {} moves", State::MOST_MOVES)));
            }
            self.require_room(ahead.exit.map_or(0, Code::round))?;
            ahead.inside.iter().for_each(|&child| pass.note_move(rank as u32, child));
            let state = State::new(ahead.exit, ahead.inside.len());
            self.states[rank].store(state.0, Relaxed);
            self.schedule(rank, state.due());
            pass.next_round = pass.next_round.min(state.due());
        }
        self.advance(ranks.len())?;
        Ok(pass)
    }

    fn run_round(&self, walker: &mut dyn Walker, ranks: Range<usize>, round: u32) -> Result<Pass> {
        let (mut pass, mut decided) = (Pass::EMPTY, 0);
        for first in ranks.clone().step_by(GROUP) {
            let due = &self.due[first / GROUP];
            let mut next_round = due.load(SeqCst);
            if next_round == round {
                // Cleared before the states are read, so that no other thread's note is lost.
                due.store(u32::MAX, SeqCst);
                next_round = u32::MAX;
                for rank in first..ranks.end.min(first + GROUP) {
                    let state = load(&self.states[rank]);
                    if state.due() == round {
                        self.tell_parents(walker, rank, state.code().before(Effect::PLAIN)?, &mut pass);
                        decided += 1;
                    } else if state.due() > round {
                        next_round = next_round.min(state.due());
                    }
                }
                self.schedule(first, next_round);
            }
            pass.next_round = pass.next_round.min(next_round);
        }
        if decided > 0 {
            self.require_room(round)?;
            self.advance(decided)?;
        }
        Ok(pass)
    }

    #[inline]
    fn tell_parents(&self, walker: &mut dyn Walker, rank: usize, worth: Code, pass: &mut Pass) {
        let update = |old| State(old).with_move(worth);
        for &parent in walker.behind(self.place(rank)).unwrap_or_default() {
            pass.note_move(parent, rank as u32);
            let Some(state) = self.states.get(parent as usize) else { continue };
            if let Ok(old) = state.fetch_update(SeqCst, SeqCst, |old| update(old).map(|new| new.0)) {
                let due = update(old).map_or(u32::MAX, State::due);
                self.schedule(parent as usize, due);
                pass.next_round = pass.next_round.min(due);
            }
        }
    }

    /// No round reaches the drawn positions, but their unmoves belong in the sum.
    fn retrace_draws(&self, walker: &mut dyn Walker, ranks: Range<usize>) -> Result<Pass> {
        let (mut pass, mut undecided) = (Pass::EMPTY, 0);
        for rank in ranks {
            let state = load(&self.states[rank]);
            undecided += usize::from(state.due() == u32::MAX);
            if state.is_open() {
                let parents = walker.behind(self.place(rank)).unwrap_or_default();
                parents.iter().for_each(|&parent| pass.note_move(parent, rank as u32));
            }
        }
        self.advance(undecided)?;
        Ok(pass)
    }

    #[inline]
    fn schedule(&self, rank: usize, round: u32) {
        let due = &self.due[rank / GROUP];
        if round != u32::MAX && round < due.load(SeqCst) {
            due.fetch_min(round, SeqCst);
        }
    }

    #[inline]
    fn place(&self, rank: usize) -> Place {
        Place { layer: self.layer, rank: Rank(rank as u64) }
    }

    fn advance(&self, ranks: usize) -> Result<()> {
        self.job.advance(ranks as f64 * self.progress_per_rank)
    }

    #[inline]
    fn require_room(&self, plies: u32) -> Result<()> {
        if plies <= State::MOST_PLIES {
            return Ok(());
        }
        Err(self.too_large(&format!("a win of over {} plies", State::MOST_PLIES)))
    }

    #[cold]
    fn too_large(&self, what: &str) -> Error {
        let message = format!("layer {} has {what}, which is past the limit for a game with an index", self.layer.0);
        Error::new(ErrorKind::WillNotFit, message)
    }

    #[cold]
    fn find_broken_rule(&self) -> Error {
        let fault = |rank| self.job.check().and_then(|()| self.graph.check(self.place(rank))).err();
        let vague = || self.graph.broken(&format!("its unmoves are not its moves reversed in layer {}", self.layer.0));
        (0..self.states.len()).into_par_iter().find_map_first(fault).unwrap_or_else(vague)
    }
}

#[inline]
fn load(state: &AtomicU32) -> State {
    State(state.load(SeqCst))
}

fn pack(states: &[AtomicU32], job: &Job<'_>, writer: &mut SegmentWriter) -> Result<()> {
    let pack_run = |run: &[AtomicU32]| {
        let mut packed = Packed::default();
        for block in run.chunks(BLOCK) {
            packed.push(&std::array::from_fn::<_, BLOCK, _>(|at| block.get(at).and_then(|state| load(state).result())));
        }
        job.count_work(run.iter().filter(|state| load(state) != State::HOLE).count() as u64);
        packed
    };
    let mut packer = SegmentPacker::new(writer, states.len());
    for batch in states.chunks(BATCH) {
        job.check()?;
        let runs: Vec<Packed> = batch.par_chunks(16 * BLOCK).map(pack_run).collect();
        runs.iter().try_for_each(|run| packer.append(run))?;
    }
    packer.finish()
}
