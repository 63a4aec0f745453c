//! The first pass over a layer, which values each position's exits: its outcome, or its moves to deeper layers.
//!
//! A piece's list has a pair for each word of ranks: its positions, and those of them that have an exit. Then come
//! the seeds, in order of round. A seed is a code above the place of a word, and the positions whose best exit that is.

use std::ops::Range;

use hindsolve_games::RankSet;
use hindsolve_storage::Result;
use hindsolve_tablebase::enumerate::Code;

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

/// The seeds whose round is still to come.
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
        let pieces = positions.chunks_mut(words).zip(with_exit.chunks_mut(words));
        let mut cursors = Vec::new();
        for (list, (positions, with_exit)) in lists.into_iter().zip(pieces) {
            let (mut unfilled, mut round) = (positions.iter_mut().zip(with_exit), None);
            let next = list.read(0, |pair| {
                match unfilled.next() {
                    Some((positions, with_exit)) => Pair(*positions, *with_exit) = pair,
                    None => round = Some(code_of(pair).round()),
                }
                Ok(round.is_none())
            })?;
            cursors.push(Cursor { list, first_word: (cursors.len() * words) as u64, next, round });
        }
        Ok(Self(cursors))
    }

    pub fn next_round(&self) -> Option<u32> {
        self.0.iter().filter_map(|cursor| cursor.round).min()
    }

    /// Hands over the seeds of a round, before which there must be none left.
    pub fn take(&mut self, round: u32, mut visit: impl FnMut(Code, RankSet) -> Result<()>) -> Result<()> {
        for cursor in self.0.iter_mut().filter(|cursor| cursor.round == Some(round)) {
            cursor.round = None;
            cursor.next = cursor.list.read(cursor.next, |seed| {
                let code = code_of(seed);
                if code.round() != round {
                    cursor.round = Some(code.round());
                    return Ok(false);
                }
                visit(code, RankSet { word: cursor.first_word + u64::from(seed.0 as u32), bits: seed.1 }).map(|()| true)
            })?;
        }
        Ok(())
    }
}

fn code_of(seed: Pair) -> Code {
    Code((seed.0 >> 32) as u32)
}
