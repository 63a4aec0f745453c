//! What a file expects of one position, and whether the table agrees.

use hindsolve_files::{Expected, whole_number};
use hindsolve_games::Claim;
use hindsolve_query::{Error, ErrorKind, Position, RankedMove, Result, Table, Value, Verdict};

use crate::terminal::report;

pub(super) const NO_VALUE: &str = "there is no expected value; give lines of moves and a score, CSV with an `expected` column, or EPD with `dm` or `bm`";

/// How one position compared.
#[derive(Default)]
pub(super) struct Comparison {
    /// Whether the file said anything of it that could be checked.
    pub is_checked: bool,
    /// Such as `expected loss, the table says draw`.
    pub disagreement: Option<String>,
    /// The same, for a 1 or -1 that is right as a sign and wrong as a distance. The file's other numbers tell which.
    pub disagreement_as_distance: Option<String>,
    /// Whether the expected value was a number of plies other than 1.
    pub is_distance: bool,
    /// Whether a number's size could not be checked, for want of distances.
    pub is_sign_only: bool,
    /// The columns and operations that were given, and that this game has nothing to compare with.
    pub unchecked: Vec<String>,
}

struct Check<'a> {
    table: &'a Table,
    position: &'a Position,
    verdict: Verdict,
    score: Option<i32>,
    comparison: Comparison,
}

pub(super) fn compare(table: &Table, position: &Position, expected: Option<&Expected>) -> Result<Comparison> {
    let verdict = table.probe(position)?;
    let mut check =
        Check { table, position, verdict, score: table.score(position, verdict), comparison: Comparison::default() };
    if let Some(Expected { value, numbers, moves }) = expected {
        if !value.is_empty() || position.claims().is_empty() {
            check.value(value)?;
        }
        numbers.iter().filter(|(_, cell)| !cell.is_empty()).try_for_each(|(name, cell)| check.column(name, cell))?;
        check.scores_of_moves(moves)?;
    }
    position.claims().iter().try_for_each(|claim| check.claim(claim))?;
    Ok(check.comparison)
}

impl Check<'_> {
    /// `win`, `draw`, `loss`, or a number with their sign: the game's score, a margin, or else the plies to the end.
    fn value(&mut self, text: &str) -> Result<()> {
        let values = [Value::Loss, Value::Draw, Value::Win];
        if let Some(&value) = values.iter().find(|value| value.as_str().eq_ignore_ascii_case(text)) {
            self.require(self.verdict.value() == value, text);
            return Ok(());
        }
        let number = whole_number(text).ok_or_else(|| match text {
            "" => refusal(NO_VALUE.to_owned()),
            _ => refusal(format!("the expected value {text:?} is not win, draw, loss or a whole number")),
        })?;
        self.require(self.verdict.value() == values[(number.signum() + 1) as usize], text);
        if self.table.rules().greatest_score().is_some() {
            self.size(self.score.map(i64::from), number, text);
        } else if let Some(margin) = self.verdict.margin() {
            self.size(Some(margin.into()), number, text);
        } else if number.abs() > 1 {
            self.comparison.is_distance = true;
            self.size(self.plies(), number.abs(), &format!("{text} (plies to the end)"));
        } else if number != 0 && self.plies().is_some_and(|plies| plies != 1) {
            self.comparison.disagreement_as_distance = Some(self.contrast(&format!("{text} (plies to the end)")));
        }
        Ok(())
    }

    /// A column that is named after one of an answer's numbers.
    fn column(&mut self, name: &str, cell: &str) -> Result<()> {
        let ours = match name {
            "plies_to_end" if self.verdict.value() != Value::Draw && !self.table.has_points() => self.plies(),
            "plies_to_zeroing" if self.table.rules().obeys_clock() => self.verdict.plies_to_zeroing().map(i64::from),
            "margin" if self.table.has_points() => self.verdict.margin().map(i64::from),
            "score" if self.table.rules().greatest_score().is_some() => self.score.map(i64::from),
            _ => {
                self.comparison.unchecked.push(name.to_owned());
                return Ok(());
            }
        };
        match whole_number(cell) {
            Some(theirs) => self.size(ours, theirs, &format!("{name} {cell}")),
            None if ["null", "none", "na", "nan"].contains(&cell.to_lowercase().as_str()) => {}
            None => return Err(refusal(format!("the {name} {cell:?} is not a whole number"))),
        }
        Ok(())
    }

    fn scores_of_moves(&mut self, scores: &[(String, i64)]) -> Result<()> {
        let names = Vec::from_iter(scores.iter().map(|(name, _)| name.clone()));
        let moves = if names.is_empty() { Vec::new() } else { self.moves(&names)? };
        for (named, (_, theirs)) in moves.iter().zip(scores) {
            let (ours, sign) = (named.1.score().map(i64::from), named.1.verdict().value().cmp(&Value::Draw));
            let agrees = sign == theirs.cmp(&0) && ours.is_none_or(|ours| ours == *theirs);
            self.require_of_move(Some(named).filter(|_| !agrees), &format!("to score {theirs}"));
        }
        Ok(())
    }

    fn claim(&mut self, claim: &Claim) -> Result<()> {
        match claim {
            Claim::Verdict(value, plies) => {
                let theirs = Verdict::new(*value, Some(*plies)).to_string();
                self.require(self.verdict.value() == *value, &theirs);
                self.size(self.plies(), (*plies).into(), &theirs);
            }
            Claim::MatedOrDrawn => {
                let is_mated = (self.verdict.value(), self.plies()) == (Value::Loss, Some(0));
                self.require(is_mated || self.verdict.value() == Value::Draw, "a mate on the board, or a draw");
            }
            // A test set may list every move that wins, so only one of them need be the fastest.
            Claim::Best(names) => {
                let moves = self.moves(names)?;
                let spoiler = moves.iter().find(|(_, ranked)| ranked.verdict().value() != self.verdict.value());
                let is_any_best = moves.iter().any(|(_, ranked)| ranked.verdict() == self.verdict);
                self.require_of_move(spoiler.or(moves.first().filter(|_| !is_any_best)), "to be best");
            }
            Claim::Avoid(names) => {
                let moves = self.moves(names)?;
                self.require_of_move(
                    moves.iter().find(|(_, ranked)| ranked.verdict() == self.verdict),
                    "not to be best",
                );
            }
            Claim::Unchecked(name) => self.comparison.unchecked.push(name.clone()),
            Claim::Unreadable(cause) => return Err(refusal(cause.clone())),
        }
        Ok(())
    }

    fn moves<'n>(&self, names: &'n [String]) -> Result<Vec<(&'n str, RankedMove)>> {
        let (all, mut named) = (self.table.moves(self.position)?, Vec::new());
        for name in names {
            let spelt = self.table.spell_move(self.position, name)?;
            named.extend(all.iter().find(|ranked| ranked.notation() == spelt).map(|it| (name.as_str(), it.clone())));
        }
        Ok(named)
    }

    fn plies(&self) -> Option<i64> {
        self.verdict.plies_to_end().map(i64::from)
    }

    fn size(&mut self, ours: Option<i64>, theirs: i64, expected: &str) {
        self.comparison.is_sign_only |= ours.is_none() && self.verdict.value() != Value::Draw;
        self.require(ours.is_none_or(|ours| ours == theirs), expected);
    }

    fn require(&mut self, agrees: bool, expected: &str) {
        self.comparison.is_checked = true;
        if !agrees && self.comparison.disagreement.is_none() {
            self.comparison.disagreement = Some(self.contrast(expected));
        }
    }

    fn require_of_move(&mut self, offender: Option<&(&str, RankedMove)>, expected: &str) {
        let expected = offender.map(|(name, ranked)| format!("{name} ({}) {expected}", ranked.verdict()));
        self.require(expected.is_none(), &expected.unwrap_or_default());
    }

    fn contrast(&self, expected: &str) -> String {
        format!("expected {expected}, the table says {}", report::scored(self.verdict, self.score))
    }
}

fn refusal(message: String) -> Error {
    Error::new(ErrorKind::BadRequest, message)
}
