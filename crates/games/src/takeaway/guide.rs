//! Take-away games for the people who play them.

use super::{Move, Position, Takeaway};
use crate::guide::{left, listed};
use crate::{Guide, Remark};

const MOST_NUMBERS_LISTED: usize = 8;
/// How far below a pile the next losing piles are looked for.
const MOST_PILES_EXAMINED: usize = 1 << 20;

impl Takeaway {
    /// The least and the greatest take, if all between them are allowed too.
    fn range(&self) -> Option<(u64, u64)> {
        let (least, most) = (*self.takes.first()?, *self.takes.last()?);
        (most - least + 1 == self.takes.len() as u64).then_some((least, most))
    }

    /// Such as `14, 9, 7, 2 and 0`.
    fn losing_piles_below(&self, pile: u64) -> Option<String> {
        let below = (0..pile).rev().take(MOST_PILES_EXAMINED);
        let mut piles = below.filter(|&pile| self.losing().contains(pile) == Some(true)).map(|pile| pile.to_string());
        let mut named: Vec<String> = piles.by_ref().take(MOST_NUMBERS_LISTED).collect();
        named.extend(piles.next().map(|_| "so on".to_owned()));
        (!named.is_empty()).then(|| listed(&named, "and"))
    }
}

impl Guide<Position, Move> for Takeaway {
    fn rules(&self) -> String {
        let takes = match self.range() {
            Some((least, most)) if most - least > 2 => format!("from {least} to {most} counters"),
            Some((1, 1)) => "1 counter".to_owned(),
            _ if self.takes.len() <= MOST_NUMBERS_LISTED => format!("{} counters", listed(&self.takes, "or")),
            _ => "an allowed number of counters".to_owned(),
        };
        let who = if self.takes[0] == 1 { "takes the last counter" } else { "makes the last possible move" };
        format!(
            "Take turns to remove {takes} from the pile. Whoever {who} {}.",
            if self.misere { "loses" } else { "wins" }
        )
    }

    fn strategy(&self, &Position(pile): &Position) -> Option<String> {
        let is_lost = |pile| self.losing().contains(pile);
        // Over a range of takes, each take has a partner that brings the two to the same sum.
        let round = |pile| self.range().map(|(least, most)| least + most).filter(|&round| pile >= round);
        if is_lost(pile)? {
            let reply = match (round(pile), self.losing_piles_below(pile)) {
                (Some(round), _) => format!("the other player can make the round add up to {round}"),
                (None, Some(piles)) => format!("the other player can leave you another losing pile. Those are {piles}"),
                (None, None) => "the last move will go against you".to_owned(),
            };
            return Some(format!("{pile} is a losing pile: whatever you take, {reply}."));
        }
        let take = self.takes.iter().copied().find(|&take| take <= pile && is_lost(pile - take) == Some(true))?;
        let rest = pile - take;
        let then = match (round(rest), self.losing_piles_below(rest)) {
            (Some(round), _) => format!(", then make each round add up to {round}"),
            (None, Some(piles)) => format!(", then always leave a losing pile. Those are {piles}"),
            (None, None) => String::new(),
        };
        Some(format!("Take {take} to leave {rest}{then}."))
    }

    fn remark(&self, &Position(pile): &Position) -> Option<Remark> {
        Some(left(pile.into(), "counter"))
    }
}
