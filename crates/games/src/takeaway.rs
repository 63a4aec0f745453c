//! Take-away games: one pile, and a set of numbers that may be taken from it.

mod guide;
mod period;

use once_cell::race::OnceBox;

use period::LosingPiles;

use crate::nim::{MAX_DRAWN, draw_heaps, is_misere};
use crate::spec::whole_number;
use crate::{Board, Cell, Game, GameError, Guide, Key, Layer, Route, Spec, Value};

const MAX_TAKE: u64 = 100_000;

/// A take-away game, such as `takeaway:21,take=1-3` or `takeaway:50,take=1+3+4,misere`.
///
/// Whoever cannot move loses, or in misère play wins.
///
/// ```
/// use hindsolve_games::{Game, Value, takeaway::Takeaway};
///
/// let game = Takeaway::new(21, &[1, 2, 3], false)?;
/// assert_eq!(game.known_value(&game.parse_position("1000000000000000000")?), Some(Value::Loss));
/// # Ok::<(), hindsolve_games::GameError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Takeaway {
    start: u64,
    /// Ascending, and never empty.
    takes: Vec<u64>,
    misere: bool,
    losing: OnceBox<LosingPiles>,
}

/// The counters left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position(u64);

/// The counters taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(u64);

impl Takeaway {
    /// The game on this pile, with these numbers allowed, each from 1 to 100,000.
    pub fn new(pile: u64, takes: &[u64], misere: bool) -> Result<Self, GameError> {
        let mut takes = takes.iter().map(|&take| allowed(take)).collect::<Result<Vec<_>, _>>()?;
        if takes.is_empty() {
            return Err(GameError::new("takeaway needs a number that may be taken, as in take=1-3"));
        }
        takes.sort_unstable();
        takes.dedup();
        Ok(Self { start: pile, takes, misere, losing: OnceBox::new() })
    }

    fn losing(&self) -> &LosingPiles {
        self.losing.get_or_init(|| LosingPiles::find(&self.takes, self.misere).into())
    }
}

fn allowed(take: u64) -> Result<u64, GameError> {
    if (1..=MAX_TAKE).contains(&take) {
        return Ok(take);
    }
    Err(GameError::new(format!("a move cannot take {take}: takes run from 1 to {MAX_TAKE}")))
}

/// Reads numbers and ranges joined by `+`.
fn parse_takes(text: &str) -> Result<Vec<u64>, GameError> {
    let what = format!("take={text}");
    let mut ranges = Vec::new();
    for part in text.split('+') {
        let (low, high) = part.split_once('-').unwrap_or((part, part));
        let (low, high) = (allowed(whole_number(low, &what)?)?, allowed(whole_number(high, &what)?)?);
        if low > high {
            return Err(GameError::new(format!("{what} has a range that runs backwards; write {high}-{low}")));
        }
        ranges.push((low, high));
    }
    ranges.sort_unstable();
    let mut takes = Vec::new();
    for (low, high) in ranges {
        takes.extend(takes.last().map_or(low, |&last: &u64| low.max(last + 1))..=high);
    }
    Ok(takes)
}

impl Game for Takeaway {
    type Position = Position;
    type Move = Move;

    const NAME: &'static str = "takeaway";
    const EXAMPLE: &'static str = "takeaway:21,take=1-3";
    const SUMMARY: &'static str = "Take an allowed number from one pile; the last move wins, or with ,misere loses";

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        let size = spec.size().ok_or_else(|| GameError::new("takeaway needs a pile, as in takeaway:21,take=1-3"))?;
        spec.allow_options(&["take", "misere", "misère"])
            .map_err(|error| GameError::new(format!("{error}. Takes are joined by +, as in take=1+3+4")))?;
        let takes = parse_takes(spec.text("take")?.unwrap_or("1-3"))?;
        Self::new(whole_number(size, "the pile")?, &takes, is_misere(spec)?)
    }

    fn spec(&self) -> String {
        let write = |run: &[u64]| match run {
            [low, .., high] if run.len() > 2 || run.len() == self.takes.len() => format!("{low}-{high}"),
            _ => run.iter().map(u64::to_string).collect::<Vec<_>>().join("+"),
        };
        let takes: Vec<String> = self.takes.chunk_by(|low, high| low + 1 == *high).map(write).collect();
        format!("takeaway:{},take={}{}", self.start, takes.join("+"), if self.misere { ",misere" } else { "" })
    }

    fn start(&self) -> Option<Position> {
        Some(Position(self.start))
    }

    fn outcome(&self, &Position(pile): &Position) -> Option<Value> {
        (pile < self.takes[0]).then_some(if self.misere { Value::Win } else { Value::Loss })
    }

    fn moves(&self, &Position(pile): &Position, moves: &mut Vec<Move>) {
        moves.extend(self.takes.iter().copied().take_while(|&take| take <= pile).map(Move));
    }

    fn play(&self, &Position(pile): &Position, Move(taken): Move) -> Position {
        Position(pile - taken)
    }

    /// The counters taken so far.
    fn layer(&self, &Position(pile): &Position) -> Layer {
        Layer(self.start.saturating_sub(pile))
    }

    fn key_bits(&self) -> u32 {
        u64::BITS
    }

    fn key(&self, &Position(pile): &Position) -> Key {
        Key(pile.into())
    }

    fn position(&self, key: Key) -> Position {
        Position(key.0 as u64)
    }

    fn parse_position(&self, text: &str) -> Result<Position, GameError> {
        whole_number(text, "the pile").map(Position)
    }

    fn format_position(&self, position: &Position) -> String {
        position.0.to_string()
    }

    fn format_move(&self, _position: &Position, chosen: Move) -> String {
        chosen.0.to_string()
    }

    fn guide(&self) -> Option<&dyn Guide<Position, Move>> {
        Some(self)
    }

    fn board(&self, position: &Position) -> Option<Board> {
        draw_heaps(&[position.0])
    }

    fn route(&self, &Position(pile): &Position, Move(taken): Move) -> Option<Route> {
        (pile <= MAX_DRAWN).then_some(Route { from: None, to: Cell { row: 0, column: (pile - taken) as usize } })
    }

    /// Apart from a few near the root, play reaches every pile that the takes' common divisor allows.
    fn reachable(&self, root: &Position) -> Option<f64> {
        fn gcd(left: u64, right: u64) -> u64 {
            if right == 0 { left } else { gcd(right, left % right) }
        }
        Some((root.0 / self.takes.iter().copied().fold(0, gcd)) as f64 + 1.0)
    }

    fn known_value(&self, position: &Position) -> Option<Value> {
        self.losing().contains(position.0).map(|lost| if lost { Value::Loss } else { Value::Win })
    }

    fn explain(&self, position: &Position) -> Option<String> {
        self.losing().explain(position.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conformance;

    fn takeaway(spec: &str) -> Result<Takeaway, GameError> {
        Takeaway::from_spec(&spec.parse()?)
    }

    #[test]
    fn games_conform_and_keep_their_spelling() {
        for spec in [
            "takeaway:21,take=1-3",
            "takeaway:0,take=1-2",
            "takeaway:90,take=1+3+4,misere",
            "takeaway:1000000000000000000,take=2-4+7",
        ] {
            assert_eq!(takeaway(spec).unwrap().spec(), spec);
            conformance::check(&takeaway(spec).unwrap()).unwrap();
        }
        assert_eq!(takeaway("takeaway:9,take=3+1-2+2").unwrap().spec(), "takeaway:9,take=1-3");
    }

    #[test]
    fn mistakes_are_named() {
        for (spec, cause) in [
            ("takeaway", "needs a pile"),
            ("takeaway:9,take=0-3", "cannot take 0"),
            ("takeaway:9,take=1-99999999999", "from 1 to 100000"),
            ("takeaway:9,take=3-1", "write 1-3"),
            ("takeaway:9,take=1,3", "joined by +"),
            ("takeaway:9,take=", "whole number"),
        ] {
            let error = takeaway(spec).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
