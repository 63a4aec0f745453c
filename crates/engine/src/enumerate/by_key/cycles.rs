//! Values a group whose moves may stay inside it, and go round in circles.
//!
//! Positions are decided in order of their codes' round. One is won as soon as a move is known to lead to a loss, and lost when
//! its last move is known to lead to a win. What is never decided is drawn. All the moves out of the group count as
//! one, the *exit*, which is heard from in its own round.

use hindsolve_games::{Effect, Value};
use hindsolve_storage::{Error, ErrorKind, Result, Segment, SegmentWriter};
use hindsolve_tablebase::enumerate::Code;
use rayon::prelude::*;

use crate::enumerate::space::{Buffer, Space};
use crate::{Job, Resources};

const NO_EXIT: u32 = u32::MAX;
const WORDS_AT_ONCE: usize = 1 << 14;
/// Each window reads all the links, so their number is limited.
const MOST_WINDOWS: u64 = 64;

/// The bit of a link that says that its move keeps the turn, if a group's numbers leave one free.
fn kept_bit(positions: u64) -> u32 {
    u32::from(positions <= 1 << 31) << 31
}

/// Writes 32-bit words for each position: its exit, how many of its moves stay inside, and where they lead.
pub(super) struct LinkWriter<'a> {
    out: &'a mut SegmentWriter,
    words: Vec<[u8; 4]>,
    kept: u32,
}

impl<'a> LinkWriter<'a> {
    pub fn new(positions: u64, out: &'a mut SegmentWriter) -> Self {
        Self { out, words: Vec::new(), kept: kept_bit(positions) }
    }

    /// Each child comes with whether the move to it keeps the turn.
    pub fn push(&mut self, exit: Option<Code>, children: impl Iterator<Item = (u32, bool)>) -> Result<()> {
        self.words.extend([exit.map_or(NO_EXIT, |code| code.0).to_le_bytes(), [0; 4]]);
        let start = self.words.len();
        for (child, keeps_turn) in children {
            if keeps_turn && self.kept == 0 {
                let message = "a layer has over 2^31 positions, and moves inside it that keep the turn; split it";
                return Err(Error::new(ErrorKind::WillNotFit, message));
            }
            self.words.push((child | if keeps_turn { self.kept } else { 0 }).to_le_bytes());
        }
        self.words[start - 1] = ((self.words.len() - start) as u32).to_le_bytes();
        if self.words.len() < WORDS_AT_ONCE { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.out.append(self.words.as_flattened())?;
        self.words.clear();
        Ok(())
    }
}

/// Visits every position of the group: its number, its exit and its children.
#[inline]
fn for_each_link(files: &[Segment], job: &Job<'_>, mut visit: impl FnMut(u32, Option<Code>, &[[u8; 4]])) -> Result<()> {
    let mut number = 0;
    for file in files {
        job.check()?;
        let bytes = file.all()?;
        let mut words = bytes.as_chunks::<4>().0;
        while let [exit, count, rest @ ..] = words {
            let children;
            (children, words) = rest.split_at(u32::from_le_bytes(*count) as usize);
            visit(number, Some(u32::from_le_bytes(*exit)).filter(|&exit| exit != NO_EXIT).map(Code), children);
            number += 1;
        }
    }
    Ok(())
}

/// The links turned round. Two moves to one child are two links, as they are when moves are counted.
struct Parents {
    /// Where each position's parents end. They start where those of the one before end.
    ends: Buffer<u64>,
    numbers: Buffer<u32>,
}

impl Parents {
    /// A counting sort, done a window of children at a time so that threads, and arrays on disk, keep to a small part.
    fn new(files: &[Segment], positions: usize, space: &Space, resources: Resources, job: &Job<'_>) -> Result<Self> {
        let bytes: u64 = files.iter().map(Segment::len).sum();
        let rounds = bytes.div_ceil(resources.memory);
        let windows = (rounds * resources.threads as u64).min(MOST_WINDOWS).min(bytes >> 20).max(1);
        let width = positions.div_ceil(windows as usize);
        let kept = kept_bit(positions as u64);
        let in_window = |window: usize, child: &[u8; 4]| {
            ((u32::from_le_bytes(*child) & !kept) as usize).wrapping_sub(window * width)
        };

        let mut ends = space.zeroed::<u64>(positions)?;
        ends.par_chunks_mut(width).enumerate().try_for_each(|(window, counts)| {
            for_each_link(files, job, |_, _, children| {
                for child in children {
                    counts.get_mut(in_window(window, child)).into_iter().for_each(|count| *count += 1);
                }
            })
        })?;
        let links = ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));

        let mut numbers = space.zeroed::<u32>(links as usize)?;
        let (mut shares, mut rest) = (Vec::new(), &mut numbers[..]);
        for cursors in ends.chunks_mut(width).rev() {
            let share;
            (rest, share) = rest.split_at_mut(cursors[0] as usize);
            shares.push((cursors, share));
        }
        shares.reverse();
        shares.into_par_iter().enumerate().try_for_each(|(window, (cursors, share))| {
            let base = cursors[0];
            for_each_link(files, job, |parent, _, children| {
                for child in children {
                    if let Some(cursor) = cursors.get_mut(in_window(window, child)) {
                        share[(*cursor - base) as usize] = parent | u32::from_le_bytes(*child) & kept;
                        *cursor += 1;
                    }
                }
            })
        })?;
        Ok(Self { ends, numbers })
    }

    #[inline]
    fn of(&self, child: usize) -> &[u32] {
        let ends = &*self.ends;
        &self.numbers[child.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[child] as usize]
    }
}

struct State<'a> {
    /// The moves of each position that are not yet known to lose, or 0 once it is decided.
    open_moves: &'a mut [u32],
    codes: &'a mut [u32],
    /// The decided positions, in order of distance.
    queue: &'a mut [u32],
    decided: usize,
}

impl State<'_> {
    /// Tells a position that one of its moves has this worth.
    #[inline]
    fn offer(&mut self, position: u32, worth: Code) {
        let open = &mut self.open_moves[position as usize];
        if *open == 0 {
            return;
        }
        *open = if worth.value() == Value::Win { 0 } else { *open - 1 };
        if *open == 0 {
            self.codes[position as usize] = worth.0;
            self.queue[self.decided] = position;
            self.decided += 1;
        }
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
    let (mut open_moves, mut exits, mut exit_count) = (space.zeroed::<u32>(positions)?, space.zeroed(positions)?, 0);
    for_each_link(files, job, |position, exit, children| {
        open_moves[position as usize] = children.len() as u32 + u32::from(exit.is_some());
        if let Some(Code(code)) = exit.filter(|&exit| exit != Code::DRAW) {
            exits[exit_count] = u64::from(code) << 32 | u64::from(position);
            exit_count += 1;
        }
    })?;
    exits[..exit_count].par_sort_unstable();
    let mut exits = exits[..exit_count].iter().map(|&exit| (Code((exit >> 32) as u32), exit as u32)).peekable();
    let parents = Parents::new(files, positions, space, resources, job)?;
    job.advance(0.5)?;

    let (mut codes, mut queue) = (space.zeroed(positions)?, space.zeroed(positions)?);
    let mut state = State { open_moves: &mut open_moves, codes: &mut codes, queue: &mut queue, decided: 0 };
    let (mut now, mut done, kept) = (0, 0, kept_bit(positions as u64));
    loop {
        if done == state.decided {
            let Some((next, _)) = exits.peek() else { break };
            now = next.round();
        }
        while let Some((worth, position)) = exits.next_if(|(worth, _)| worth.round() == now) {
            state.offer(position, worth);
        }
        let round = done..state.decided;
        state.queue[round.clone()].par_sort_unstable();
        (now, done) = (now + 1, round.end);
        for at in round {
            let child = state.queue[at] as usize;
            let code = Code(state.codes[child]);
            let worths = [code.before(Effect::PLAIN)?, code.before(Effect::KEPT)?];
            parents.of(child).iter().for_each(|&link| state.offer(link & !kept, worths[usize::from(link & kept != 0)]));
            if at % WORDS_AT_ONCE == 0 {
                job.advance(0.5 * WORDS_AT_ONCE as f64 / positions as f64)?;
            }
        }
    }
    codes.iter_mut().for_each(|code| *code = code.to_le());
    out.append(bytemuck::cast_slice(&codes))
}
