//! What rules do near their start, as a digest. It names a game's tables, so that edited rules get a new folder.
//!
//! Tables record it, so the way that it is made must not change.

use hindsolve::Result;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::Xxh3;

use super::methods::Ending;
use super::rules::Rules;

const MOST_MOVES: usize = 20_000;
const FINISHED_WITNESSES: usize = 4;

pub struct Survey {
    pub digest: u64,
    /// Whether it covers the whole game.
    pub is_whole: bool,
    /// The start and a few finished positions, at which most changes of the rules show.
    pub witnesses: Vec<u128>,
}

impl Survey {
    pub fn of(rules: &Rules, go_on: impl Fn() -> Result<()>) -> Result<Self> {
        let (start, mut digest, mut moves, mut moves_made) = (rules.start(), Xxh3::new(), Vec::new(), 0);
        let (mut waiting, mut seen, mut witnesses) = (vec![start], FxHashSet::default(), vec![start.key]);
        seen.insert(start.canonical);
        let mut add = |numbers: &[u128]| numbers.iter().for_each(|number| digest.update(&number.to_le_bytes()));
        while let Some(position) = waiting.pop_if(|_| moves_made < MOST_MOVES) {
            go_on()?;
            add(&[position.key, position.canonical, position.layer.into()]);
            moves.clear();
            match rules.ending(&position) {
                Some(Ending::Value(value)) => add(&[0, value.as_str().as_bytes()[0].into()]),
                Some(Ending::Points(points)) => add(&[0, points.cast_unsigned().into()]),
                None => rules.moves(&position, &mut moves),
            }
            if moves.is_empty() && witnesses.len() <= FINISHED_WITNESSES {
                witnesses.push(position.key);
            }
            // The order of moves decides nothing, and a set's differs between processes.
            moves.sort_unstable_by_key(|chosen| chosen.step());
            moves.dedup_by_key(|chosen| chosen.step());
            moves_made += moves.len();
            add(&[moves.len() as u128, rules.traits.points.into()]);
            for chosen in &moves {
                add(&[chosen.after.canonical, chosen.keeps_turn.into(), chosen.step().points.cast_unsigned().into()]);
                waiting.extend(seen.insert(chosen.after.canonical).then_some(chosen.after));
            }
        }
        Ok(Self { digest: digest.digest(), is_whole: waiting.is_empty(), witnesses })
    }
}
