//! Values a group whose moves may stay inside it, and go round in circles.
//!
//! Positions are decided in order of their codes' round. One is won as soon as a move is known to lead to a loss, and lost when
//! its last move is known to lead to a win. What is never decided is drawn. All the moves out of the group count as
//! one, the *exit*, which is heard from in its own round.

use hindsolve_games::{Effect, Value};
use hindsolve_storage::{Result, Segment, SegmentWriter};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::instructions::prefetch;
use rayon::prelude::*;

use super::links::{Parents, for_each_link, kept_bit};
use crate::enumerate::space::Space;
use crate::{Job, Resources};

/// How many positions tell their parents at a time.
const AT_ONCE: usize = 1 << 8;

struct State<'a> {
    /// A bit for each position. Most offers go to decided ones, and these bits stay in the cache.
    decided: &'a mut [u64],
    /// A decided position's code, or else how many of its moves are not yet known to lose.
    words: &'a mut [u32],
    /// The decided positions that have yet to tell their parents.
    queue: &'a mut [u32],
    queued: usize,
}

impl State<'_> {
    #[inline]
    fn is_decided(&self, position: u32) -> bool {
        self.decided[position as usize / 64] >> (position % 64) & 1 == 1
    }

    /// Tells a position that one of its moves has this worth.
    #[inline]
    fn offer(&mut self, position: u32, worth: Code) {
        if self.is_decided(position) {
            return;
        }
        let word = &mut self.words[position as usize];
        if worth.value() == Value::Loss && *word > 1 {
            return *word -= 1;
        }
        *word = worth.0;
        self.decided[position as usize / 64] |= 1 << (position % 64);
        self.queue[self.queued] = position;
        self.queued += 1;
    }
}

/// Writes the code of each position of the group whose links are in `files`.
pub(super) fn propagate(
    files: &[Segment],
    positions: usize,
    space: &Space,
    resources: Resources,
    job: &Job<'_>,
    out: &mut SegmentWriter,
) -> Result<()> {
    let (mut decided, mut words) = (space.zeroed(positions.div_ceil(64))?, space.zeroed::<u32>(positions)?);
    // No move is worse than one that loses at once, so beside others it need not be heard from.
    let counted =
        |exit: Option<Code>, moves: usize| exit.filter(|&exit| moves == 0 || exit != Code::new(Value::Loss, 1));
    let heard = |exit, moves| counted(exit, moves).filter(|&exit| exit != Code::DRAW);
    let mut exit_count = 0;
    for_each_link(files, job, |position, exit, children| {
        words[position as usize] = children.len() as u32 + u32::from(counted(exit, children.len()).is_some());
        exit_count += usize::from(heard(exit, children.len()).is_some());
    })?;
    let mut exits = space.zeroed::<u64>(exit_count)?;
    let mut slots = exits.iter_mut();
    for_each_link(files, job, |position, exit, children| {
        if let Some((Code(code), slot)) = heard(exit, children.len()).and_then(|exit| Some((exit, slots.next()?))) {
            *slot = u64::from(code) << 32 | u64::from(position);
        }
    })?;
    exits.par_sort_unstable();
    let mut exits = exits.iter().map(|&exit| (Code((exit >> 32) as u32), exit as u32)).peekable();
    let parents = Parents::new(files, positions, space, resources, job)?;
    job.advance(0.5)?;

    let mut queue = space.zeroed(positions)?;
    let mut state = State { decided: &mut decided, words: &mut words, queue: &mut queue, queued: 0 };
    let (mut round, mut offers, kept) = (0, Vec::new(), kept_bit(positions as u64));
    loop {
        if state.queued == 0 {
            let Some((next, _)) = exits.peek() else { break };
            round = next.round();
        }
        while let Some((worth, position)) = exits.next_if(|(worth, _)| worth.round() == round) {
            state.offer(position, worth);
        }
        let due = state.queued;
        state.queue[..due].par_sort_unstable();
        for first in (0..due).step_by(AT_ONCE) {
            // Gathering the offers first lets the misses of each loop overlap.
            let some = first..due.min(first + AT_ONCE);
            for &child in &state.queue[some.clone()] {
                parents.prefetch(child as usize);
                prefetch(&state.words[child as usize]);
            }
            state.queue[some.clone()].iter().filter_map(|&child| parents.of(child as usize).first()).for_each(prefetch);
            for at in some {
                let child = state.queue[at];
                let code = Code(state.words[child as usize]);
                let worths = [code.before(Effect::PLAIN)?, code.before(Effect::KEPT)?];
                let offer = |&link: &u32| (link & !kept, worths[usize::from(link & kept != 0)]);
                offers.extend(parents.of(child as usize).iter().map(offer));
                if offers.len() > 64 * AT_ONCE {
                    deliver(&mut offers, &mut state);
                }
            }
            deliver(&mut offers, &mut state);
            job.advance(0.5 * AT_ONCE.min(due - first) as f64 / positions as f64)?;
        }
        state.queue.copy_within(due..state.queued, 0);
        (round, state.queued) = (round + 1, state.queued - due);
    }
    for position in 0..positions {
        state.words[position] =
            if state.is_decided(position as u32) { state.words[position].to_le() } else { Code::DRAW.0 };
    }
    out.append(bytemuck::cast_slice(&words))
}

/// Makes the offers, and empties their list.
fn deliver(offers: &mut Vec<(u32, Code)>, state: &mut State<'_>) {
    let mut open = 0;
    for at in 0..offers.len() {
        offers[open] = offers[at];
        open += usize::from(!state.is_decided(offers[at].0));
    }
    offers.truncate(open);
    offers.iter().for_each(|offer| prefetch(&state.words[offer.0 as usize]));
    offers.drain(..).for_each(|(position, worth)| state.offer(position, worth));
}
