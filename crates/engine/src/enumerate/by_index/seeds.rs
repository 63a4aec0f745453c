//! The first pass over a layer, which values each position's exits: its outcome, or its moves to deeper layers.
//!
//! A piece's list has a pair for each word of ranks: its positions, and those of them that have an exit. Then come
//! the seeds, in order of round. A seed is a code above the place of a word, and the positions whose best exit that is.

use std::ops::Range;

use hindsolve_games::RankSet;
use hindsolve_storage::Result;
use hindsolve_tablebase::enumerate::Code;
use rayon::prelude::*;

use super::passes::{List, Pair};
use super::walk::{Deeper, Survey, Walker};

/// The list for these ranks, which start at a multiple of 64.
pub(super) fn find(walker: &mut dyn Walker, ranks: Range<u64>, deeper: &Deeper<'_>) -> Result<Vec<Pair>> {
    let (mut pairs, mut seeds, mut survey) = (Vec::new(), Vec::<Pair>::new(), Survey::EMPTY);
    for (at, first) in (0..).zip(ranks.clone().step_by(64)) {
        let word = RankSet { word: first / 64, bits: u64::MAX >> (64 - (ranks.end - first).min(64)) };
        (survey.positions, survey.with_exit) = (0, 0);
        walker.survey(word, deeper, &mut survey)?;
        pairs.push(Pair(survey.positions, survey.with_exit));
        let known = seeds.len();
        for bit in (RankSet { word: 0, bits: survey.with_exit }).ranks() {
            let code = survey.best[bit as usize];
            let key = u64::from(code.0) << 32 | at;
            match seeds[known..].iter_mut().rfind(|seed| seed.0 == key) {
                Some(seed) => seed.1 |= 1 << bit,
                None if code == Code::DRAW => {}
                None => seeds.push(Pair(key, 1 << bit)),
            }
        }
    }
    seeds.sort_unstable_by_key(|seed| seed.0);
    pairs.extend(seeds);
    Ok(pairs)
}

/// The seeds whose round is still to come. Reading them uses rayon.
pub(super) struct Seeds(Vec<Cursor>);

struct Cursor {
    list: List,
    first_word: u64,
    next: usize,
    round: Option<u32>,
}

impl Seeds {
    /// Reads the lists of pieces of so many words, and fills in the layer's bitmaps.
    pub fn load(lists: Vec<List>, words: usize, positions: &mut [u64], with_exit: &mut [u64]) -> Result<Self> {
        let pieces = positions.par_chunks_mut(words).zip(with_exit.par_chunks_mut(words));
        let cursors = lists.into_par_iter().zip(pieces).enumerate().map(|(piece, (list, (positions, with_exit)))| {
            let (mut unfilled, mut round) = (positions.iter_mut().zip(with_exit), None);
            let next = list.read(0, |pair| {
                match unfilled.next() {
                    Some((positions, with_exit)) => Pair(*positions, *with_exit) = pair,
                    None => round = Some(code_of(pair).round()),
                }
                round.is_none()
            })?;
            Ok(Cursor { list, first_word: (piece * words) as u64, next, round })
        });
        cursors.collect::<Result<_>>().map(Self)
    }

    pub fn next_round(&self) -> Option<u32> {
        self.0.iter().filter_map(|cursor| cursor.round).min()
    }

    /// Shows the seeds of a round, before which there must be none left.
    pub fn peek(&self, round: u32, visit: impl Fn(Code, RankSet) + Sync) -> Result<()> {
        let due: Vec<_> = self.0.iter().filter(|cursor| cursor.round == Some(round)).collect();
        due.into_par_iter().try_for_each(|cursor| cursor.read(&visit).map(drop))
    }

    /// [`Seeds::peek`], and then goes past them.
    pub fn take(&mut self, round: u32, visit: impl Fn(Code, RankSet) + Sync) -> Result<()> {
        let due: Vec<_> = self.0.iter_mut().filter(|cursor| cursor.round == Some(round)).collect();
        due.into_par_iter().try_for_each(|cursor| cursor.read(&visit).map(|end| (cursor.next, cursor.round) = end))
    }
}

impl Cursor {
    /// Shows the seeds of its next round. Gives the place and the round of the seed after them.
    fn read(&self, visit: impl Fn(Code, RankSet)) -> Result<(usize, Option<u32>)> {
        let mut later = None;
        let next = self.list.read(self.next, |seed| {
            let code = code_of(seed);
            match Some(code.round()) {
                round if round != self.round => later = round,
                _ => visit(code, RankSet { word: self.first_word + u64::from(seed.0 as u32), bits: seed.1 }),
            }
            later.is_none()
        })?;
        Ok((next, later))
    }
}

fn code_of(seed: Pair) -> Code {
    Code((seed.0 >> 32) as u32)
}
