//! The period of a take-away game's losing piles.
//!
//! A pile's value follows from the window of piles below it, as wide as the largest take. So once a window
//! repeats, everything after it repeats for ever.

/// A period can be exponential in the largest take, so the search gives up past this many piles or moves.
const MAX_PILES: usize = 1 << 24;
const MAX_MOVES: usize = 1 << 29;
const MAX_REMAINDERS_SHOWN: usize = 12;

#[derive(Clone, Debug)]
pub(super) struct LosingPiles {
    /// Whether each pile from 0 is lost, as far as was worked out.
    lost: Vec<bool>,
    window: usize,
    period: Option<Period>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Period {
    from: usize,
    length: usize,
}

impl LosingPiles {
    /// `takes` ascend.
    pub(super) fn find(takes: &[u64], misere: bool) -> Self {
        let window = takes[takes.len() - 1] as usize;
        // Every pile counts as lost until a move from it to a lost pile is found.
        let mut lost = vec![!misere; takes[0] as usize];
        let (mut settled, mut moves) = (0, 0);
        loop {
            let target = (2 * settled).max(4 * window).min(MAX_PILES);
            lost.resize(target + window, true);
            while settled < target && moves < MAX_MOVES {
                if lost[settled] {
                    takes.iter().for_each(|&take| lost[settled + take as usize] = false);
                    moves += takes.len();
                }
                settled += 1;
            }
            let period = repeated_window(&lost[..settled], window);
            if period.is_some() || settled < target || settled == MAX_PILES {
                lost.truncate(settled);
                return Self { lost, window, period };
            }
        }
    }

    /// `None` if the pile is beyond what was worked out, and no period was found.
    pub(super) fn contains(&self, pile: u64) -> Option<bool> {
        let like = match self.period {
            Some(Period { from, length }) if pile >= from as u64 => from as u64 + (pile - from as u64) % length as u64,
            _ => pile,
        };
        self.lost.get(usize::try_from(like).ok()?).copied()
    }

    pub(super) fn explain(&self, pile: u64) -> Option<String> {
        let Period { from, length } = self.period?;
        let mut remainders: Vec<usize> =
            (from..from + length).filter(|&at| self.lost[at]).map(|at| at % length).collect();
        remainders.sort_unstable();
        let losers = match remainders.as_slice() {
            [0] => format!("the multiples of {length}"),
            [1] => format!("one more than the multiples of {length}"),
            many if many.len() > MAX_REMAINDERS_SHOWN => format!("{} of every {length}", many.len()),
            few => {
                let few: Vec<String> = few.iter().map(usize::to_string).collect();
                format!("those that leave {} when divided by {length}", few.join(" or "))
            }
        };
        let opening = if from == 0 { "The".to_owned() } else { format!("From {from} on, the") };
        let this = match pile < from as u64 {
            true => format!("{pile} comes before that"),
            false => format!("{pile} leaves {}", pile % length as u64),
        };
        let (window, again) = (self.window, from + length);
        Some(format!(
            "{opening} losing piles have period {length}: they are {losers}, and {this}. No move takes more than \
             {window}, so whether a pile wins depends only on the {window} just below it. Wins and losses run the same \
             for that long from pile {from} as from pile {again}, so the pattern must go on repeating."
        ))
    }
}

/// The shortest period with which the last `window` values have been seen before.
fn repeated_window(lost: &[bool], window: usize) -> Option<Period> {
    // Knuth, Morris and Pratt's search, run backwards from the end for the end itself.
    let back = |steps: usize| lost[lost.len() - 1 - steps];
    let mut borders = vec![0; window];
    let mut matched = 0;
    for steps in 1..lost.len() {
        while matched > 0 && back(steps) != back(matched) {
            matched = borders[matched - 1];
        }
        matched += usize::from(back(steps) == back(matched));
        if matched == window {
            let length = steps + 1 - window;
            let from = (0..lost.len() - length).rfind(|&at| lost[at] != lost[at + length]).map_or(0, |at| at + 1);
            return Some(Period { from, length });
        }
        if let Some(border) = borders.get_mut(steps) {
            *border = matched;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_one_to_k_the_losers_are_the_multiples_of_k_plus_one() {
        for k in [1, 2, 3, 10, 100_000] {
            let takes: Vec<u64> = (1..=k).collect();
            for misere in [false, true] {
                let losing = LosingPiles::find(&takes, misere);
                assert_eq!(losing.period, Some(Period { from: 0, length: k as usize + 1 }));
                for pile in (0..30).chain(10u64.pow(18)..10u64.pow(18) + 30).chain([u64::MAX]) {
                    assert_eq!(losing.contains(pile), Some(pile % (k + 1) == u64::from(misere)), "{k} {pile}");
                }
            }
        }
    }

    #[test]
    fn the_period_agrees_with_plain_induction_far_past_its_window() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let mut takes: Vec<u64> = (0..random.usize(1..5)).map(|_| random.u64(1..25)).collect();
            takes.sort_unstable();
            let misere = random.bool();
            let losing = LosingPiles::find(&takes, misere);
            let mut lost: Vec<bool> = Vec::new();
            for pile in 0..5000 {
                let wins = takes.iter().any(|&take| take <= pile && lost[(pile - take) as usize]);
                lost.push(if pile < takes[0] { !misere } else { !wins });
                assert_eq!(losing.contains(pile), lost.last().copied(), "{takes:?} {misere} {pile}");
            }
        }
    }

    #[test]
    fn the_explanation_gives_the_period_and_where_it_starts() {
        let text = LosingPiles::find(&[1, 3, 4], false).explain(100).unwrap();
        assert!(text.contains("leave 0 or 2 when divided by 7, and 100 leaves 2"), "{text}");
        let text = LosingPiles::find(&[2, 4, 7], false).explain(1).unwrap();
        assert!(text.starts_with("From 4 on, the losing piles have period 3"), "{text}");
    }
}
