//! How much a position asks of its player, found with no more search than that takes.

use crate::{Position, Result, Table, Value, Verdict};

/// How many of a position's moves keep its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// All do, as where it is lost, or there is one move or none.
    Free,
    /// One does, and another does not.
    OnlyMove,
    /// Several do, and another does not.
    Several,
}

impl Table {
    /// How many of the moves keep the position's value.
    #[doc(hidden)]
    pub fn decision(&self, position: &Position) -> Result<Decision> {
        let judge = self.rules().judging(position)?;
        if judge.moves < 2 {
            return Ok(Decision::Free);
        }
        for value in [Value::Win, Value::Draw] {
            let (mut good, mut bad) = (0, 0);
            for number in 0..judge.moves {
                *if judge.reaches(number, Verdict::new(value, None))? { &mut good } else { &mut bad } += 1;
                if good > 1 && bad > 0 {
                    return Ok(Decision::Several);
                }
            }
            match good {
                0 => {}
                1 => return Ok(Decision::OnlyMove),
                _ => break,
            }
        }
        Ok(Decision::Free)
    }

    /// Whether some move lowers the value or the margin of a position with this verdict.
    pub(crate) fn can_go_wrong(&self, position: &Position, verdict: Verdict) -> Result<bool> {
        let least = match (verdict.margin(), verdict.value()) {
            (Some(_), _) => verdict,
            (None, Value::Loss) => return Ok(false),
            (None, value) => Verdict::new(value, None),
        };
        let judge = self.rules().judging(position)?;
        let mut kept = (0..judge.moves).map(|number| judge.reaches(number, least));
        Ok(kept.find(|kept| !matches!(kept, Ok(true))).transpose()?.is_some())
    }
}
