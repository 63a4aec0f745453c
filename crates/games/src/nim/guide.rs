//! Nim for the people who play it.

use super::{Move, Nim, Position};
use crate::guide::{left, listed};
use crate::{Guide, Remark};

impl Guide<Position, Move> for Nim {
    fn rules(&self) -> String {
        let fate = if self.misere { "loses" } else { "wins" };
        format!(
            "Take turns to remove as many counters as you like from one heap. Whoever takes the last counter {fate}."
        )
    }

    fn strategy(&self, position: &Position) -> Option<String> {
        let heaps: Vec<u64> = self.heaps(position).iter().copied().filter(|&heap| heap > 0).collect();
        let winning = self.winning_moves(position).next();
        let take = winning.map(|Move { heap, taken }| format!("Take {taken} from heap {}", heap + 1));
        if self.misere && heaps.iter().filter(|&&heap| heap > 1).count() <= 1 {
            return Some(match take {
                Some(take) => format!("{take} to leave an odd number of single counters: the last is not yours."),
                None => "An odd number of single counters is left, so the last one is yours.".to_owned(),
            });
        }
        let advice = match (heaps.len(), take) {
            (1, Some(_)) => "Take the whole heap.".to_owned(),
            (2, Some(take)) => format!("{take} to make the two heaps equal, then copy each move in the other heap."),
            (2, None) => "The two heaps are equal, so whatever you take can be copied in the other.".to_owned(),
            (_, Some(take)) => {
                format!(
                    "{} {take} so that every bundle has a partner, and do so every turn.",
                    bundles(&heaps, position)
                )
            }
            (_, None) => format!("{} Any move breaks a pair, and the reply can mend it.", bundles(&heaps, position)),
        };
        let ending = " Once only one heap has more than 1, the winner leaves an odd number of single counters instead.";
        Some(advice + if self.misere { ending } else { "" })
    }

    fn remark(&self, position: &Position) -> Option<Remark> {
        Some(left(self.counters(position), "counter"))
    }
}

/// The nim-sum without its name: each heap as powers of two, and those that are left over when they are paired off.
fn bundles(heaps: &[u64], position: &Position) -> String {
    const MOST_COUNTERS_SPELT_OUT: u64 = 255;
    let powers = |number: u64| (0..u64::BITS).rev().map(|bit| 1 << bit).filter(move |power: &u64| number & power != 0);
    let sum = |&heap: &u64| powers(heap).map(|power| power.to_string()).collect::<Vec<_>>().join("+");
    let sums = match heaps.iter().all(|&heap| heap <= MOST_COUNTERS_SPELT_OUT) {
        true => format!(": {}", listed(&heaps.iter().map(sum).collect::<Vec<_>>(), "and")),
        false => String::new(),
    };
    let odd: Vec<String> = powers(position.nim_sum()).map(|power| format!("the {power}s")).collect();
    let pairs = match odd.len() {
        0 => "They all pair up".to_owned(),
        1..=4 => format!("All pair up but {}", listed(&odd, "and")),
        many => format!("{many} sizes do not pair up"),
    };
    format!("Split each heap into bundles of 1, 2, 4, 8 and so on, largest first{sums}. {pairs}.")
}
