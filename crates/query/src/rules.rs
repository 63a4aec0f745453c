//! The one place where a game's type is erased.

pub(crate) mod guide;
pub(crate) mod hooks;
pub(crate) mod judge;

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::Arc;

use fastrand::Rng;
use hindsolve_games::{Board, Effect, Game, Key, Layer, Value, Verdict};
use hindsolve_tablebase::Probe;
use hindsolve_tablebase::enumerate::{Code, clock_limit};

use self::judge::Judge;
use crate::answer::Measures;
use crate::position::GameId;
use crate::{Error, ErrorKind, Limit, Position, RankedMove, Result};

/// A game and its table, over positions of any type. A position of another game is an error.
#[expect(missing_docs, reason = "most are described where `Table` or `Game` has them")]
pub trait Rules: guide::Guidance + hooks::Hooks + Send + Sync {
    fn root(&self) -> Option<Position>;
    /// The game's own start, wherever the table was solved from.
    fn start(&self) -> Option<Position>;
    fn parse(&self, text: &str) -> Result<Position>;
    fn format(&self, position: &Position) -> Result<String>;
    fn outcome(&self, position: &Position) -> Result<Option<Value>>;
    fn key(&self, position: &Position) -> Result<Option<Key>>;
    fn layer(&self, position: &Position) -> Result<Layer>;
    fn to_move(&self, position: &Position) -> Result<Option<&'static str>>;
    fn board(&self, position: &Position) -> Result<Option<Board>>;
    fn explain(&self, position: &Position) -> Result<Option<String>>;
    fn play(&self, position: &Position, notation: &str) -> Result<Position>;
    /// The move as the game spells it.
    fn spell(&self, position: &Position, notation: &str) -> Result<String>;
    fn can_win_at_once(&self, position: &Position) -> Result<bool>;
    /// Whether the position is of the ending that was named, and not of one that it leads to.
    fn is_counted(&self, position: &Position) -> Result<bool>;
    fn keeps_turn(&self, position: &Position, notation: &str) -> Result<bool>;
    fn has_points(&self) -> bool;
    fn lead(&self, position: &Position) -> Result<i32>;
    fn successors(&self, position: &Position) -> Result<Vec<Position>>;
    /// The position after the move with this number, modulo the number of moves.
    fn successor(&self, position: &Position, number: u64) -> Result<Option<Position>>;
    /// The number of any legal move, each as likely; `None` once the game is over.
    fn any_move(&self, position: &Position, random: &mut Rng) -> Result<Option<u64>>;
    fn probe(&self, position: &Position) -> Result<Verdict>;
    /// Every move with its verdict, best first, but for those after the first `most` with one verdict.
    fn moves(&self, position: &Position, most: usize) -> Result<Vec<RankedMove>>;
    /// Gives each move's place in [`Game::all_moves`], its verdict and whether it ends the game, unnamed and unsorted.
    fn visit_moves(&self, position: &Position, visit: &mut dyn FnMut(usize, Verdict, bool)) -> Result<()>;
    fn judging<'a>(&'a self, position: &'a Position) -> Result<Judge<'a>>;
    fn derive(&self, position: &Position) -> Result<Derived>;
    fn score(&self, position: &Position, verdict: Verdict) -> Option<i32>;
    fn segments_total(&self) -> Option<u64>;
    /// The same, with its searches under this limit, if it has any.
    fn searching_within(&self, limit: &Limit) -> Option<Box<dyn Rules>>;
    fn numbers(&self) -> Option<u64>;
    fn numbered(&self, number: u64) -> Result<Option<Position>>;
    fn numbers_from(&self, from: u64, wanted: Option<Value>) -> Result<Vec<u64>>;
    /// The other positions that are symmetric to this one, each once.
    fn images(&self, position: &Position) -> Result<Vec<Position>>;
}

/// What a position's moves say of it.
pub struct Derived {
    /// What the table says of the position.
    pub stored: Verdict,
    /// The verdict of its best move.
    pub verdict: Verdict,
    /// Whether all that is stored follows from the moves.
    pub is_sound: bool,
    /// The number of a best move.
    pub best: u64,
    /// How many moves there are.
    pub moves: u64,
}

pub(crate) struct Typed<G: Game> {
    pub game: Arc<G>,
    pub id: GameId,
    pub root: Option<G::Position>,
    pub distance: bool,
    pub table: Box<dyn Probe<G>>,
}

impl<G: Game> Typed<G> {
    fn wrap(&self, position: G::Position) -> Position {
        Position { game: self.id, inner: Arc::new(position), annotation: None }
    }

    fn unwrap<'a>(&self, position: &'a Position) -> Result<&'a G::Position> {
        position.inner.downcast_ref().filter(|_| position.game == self.id).ok_or_else(|| {
            Error::new(ErrorKind::BadPosition, format!("the position is of another game than {}", self.game.spec()))
        })
    }

    fn legal_moves(&self, position: &G::Position) -> Vec<G::Move> {
        let mut moves = Vec::new();
        if self.game.outcome(position).is_none() {
            self.game.moves(position, &mut moves);
        }
        moves
    }

    /// A position's verdict. In a game with points its code tells more: how to make progress.
    #[inline]
    fn look_up(&self, position: &G::Position, outcome: Option<Value>) -> Result<(Verdict, Code)> {
        let game = &*self.game;
        if game.has_points() {
            let code = outcome.map_or_else(|| self.table.code(position), |it| Code::finished(game, position, it))?;
            return Ok((code.verdict_at(game, position), code));
        }
        let verdict = match outcome {
            Some(outcome) if clock_limit(game).is_some() => Verdict::zeroing(outcome, 0),
            Some(outcome) => Verdict::finished(outcome),
            None => self.table.probe(position).or_else(|error| match error.kind() {
                ErrorKind::OutsideTable | ErrorKind::Unfinished => {
                    game.known_value(position).map(|value| Verdict::new(value, None)).ok_or(error)
                }
                _ => Err(error),
            })?,
        };
        Ok((verdict, Code::DRAW))
    }

    /// A move's verdict and code, and whether it ends the game. Without distances even a last move has none, so that
    /// a position and its best move always agree.
    fn judge(&self, position: &G::Position, chosen: G::Move) -> Result<(Verdict, Code, bool)> {
        let (game, after) = (&*self.game, self.game.play(position, chosen));
        let outcome = game.outcome(&after);
        let (next, code) = self.look_up(&after, outcome)?;
        if game.has_points() {
            let code = code.before(Effect::of(game, position, chosen, &after))?;
            return Ok((code.verdict_at(game, position), code, outcome.is_some()));
        }
        let value = if game.keeps_turn(position, chosen) { next.value() } else { next.value().opposite() };
        let verdict = match next.plies_to_zeroing() {
            Some(plies) => {
                Verdict::zeroing(value, if game.layer(&after) == game.layer(position) { plies + 1 } else { 1 })
            }
            None => Verdict::new(value, next.plies_to_end().filter(|_| self.distance).map(|plies| plies + 1)),
        };
        Ok((verdict, code, outcome.is_some()))
    }

    fn read_move(&self, position: &G::Position, notation: &str) -> Result<G::Move> {
        let moves = self.legal_moves(position);
        let names: Vec<String> = moves.iter().map(|&chosen| self.game.format_move(position, chosen)).collect();
        let typed = notation.trim();
        // Letter case matters only where it tells two moves apart.
        let exact = names.iter().position(|name| name == typed);
        if let Some(at) = exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(typed))) {
            return Ok(moves[at]);
        }
        let other =
            if moves.is_empty() { None } else { self.game.parse_move(position, typed).map_err(bad_position)? };
        other.filter(|chosen| moves.contains(chosen)).ok_or_else(|| no_such_move(&names, typed))
    }

    fn typed_score(&self, position: &G::Position, verdict: Verdict) -> Option<i32> {
        self.game.score(position, verdict).filter(|_| self.distance)
    }
}

impl<G: Game> Rules for Typed<G> {
    fn root(&self) -> Option<Position> {
        self.root.clone().map(|root| self.wrap(root))
    }

    fn start(&self) -> Option<Position> {
        self.game.start().map(|start| self.wrap(start))
    }

    fn parse(&self, text: &str) -> Result<Position> {
        let (position, annotation) = self.game.parse_annotated(text).map_err(bad_position)?;
        Ok(Position { annotation: (!annotation.is_empty()).then(|| Arc::new(annotation)), ..self.wrap(position) })
    }

    fn format(&self, position: &Position) -> Result<String> {
        Ok(self.game.format_position(self.unwrap(position)?))
    }

    fn outcome(&self, position: &Position) -> Result<Option<Value>> {
        Ok(self.game.outcome(self.unwrap(position)?))
    }

    fn key(&self, position: &Position) -> Result<Option<Key>> {
        let position = self.unwrap(position)?;
        Ok((self.game.key_bits() <= u128::BITS).then(|| self.game.key(position)))
    }

    fn layer(&self, position: &Position) -> Result<Layer> {
        Ok(self.game.layer(self.unwrap(position)?))
    }

    fn to_move(&self, position: &Position) -> Result<Option<&'static str>> {
        Ok(self.game.to_move(self.unwrap(position)?))
    }

    fn board(&self, position: &Position) -> Result<Option<Board>> {
        Ok(self.game.board(self.unwrap(position)?))
    }

    fn explain(&self, position: &Position) -> Result<Option<String>> {
        Ok(self.game.explain(self.unwrap(position)?))
    }

    fn play(&self, position: &Position, notation: &str) -> Result<Position> {
        let position = self.unwrap(position)?;
        Ok(self.wrap(self.game.play(position, self.read_move(position, notation)?)))
    }

    fn spell(&self, position: &Position, notation: &str) -> Result<String> {
        let position = self.unwrap(position)?;
        Ok(self.game.format_move(position, self.read_move(position, notation)?))
    }

    fn can_win_at_once(&self, position: &Position) -> Result<bool> {
        let position = self.unwrap(position)?;
        let wins = |chosen| {
            let won = if self.game.keeps_turn(position, chosen) { Value::Win } else { Value::Loss };
            self.game.outcome(&self.game.play(position, chosen)) == Some(won)
        };
        Ok(self.legal_moves(position).into_iter().any(wins))
    }

    fn is_counted(&self, position: &Position) -> Result<bool> {
        let layer = self.game.layer(self.unwrap(position)?);
        Ok(self.game.index().is_none_or(|index| index.is_counted(layer)))
    }

    fn keeps_turn(&self, position: &Position, notation: &str) -> Result<bool> {
        let position = self.unwrap(position)?;
        Ok(self.game.keeps_turn(position, self.read_move(position, notation)?))
    }

    fn has_points(&self) -> bool {
        self.game.has_points()
    }

    fn lead(&self, position: &Position) -> Result<i32> {
        Ok(self.game.lead(self.unwrap(position)?))
    }

    fn successors(&self, position: &Position) -> Result<Vec<Position>> {
        let position = self.unwrap(position)?;
        Ok(self.legal_moves(position).into_iter().map(|chosen| self.wrap(self.game.play(position, chosen))).collect())
    }

    fn successor(&self, position: &Position, number: u64) -> Result<Option<Position>> {
        let position = self.unwrap(position)?;
        let moves = self.legal_moves(position);
        let chosen = number.checked_rem(moves.len() as u64).map(|at| moves[at as usize]);
        Ok(chosen.map(|chosen| self.wrap(self.game.play(position, chosen))))
    }

    fn any_move(&self, position: &Position, random: &mut Rng) -> Result<Option<u64>> {
        let (moves, all) = (self.legal_moves(self.unwrap(position)?), self.game.all_moves());
        if !moves.iter().any(|legal| all.contains(legal)) {
            return Ok(random.u64(..).checked_rem(moves.len() as u64));
        }
        // No draw is of a `usize`, whose width differs between machines.
        let mut drawn = std::iter::repeat_with(|| all[random.u32(..all.len() as u32) as usize]);
        Ok(drawn.find_map(|chosen| moves.iter().position(|&legal| legal == chosen)).map(|at| at as u64))
    }

    fn probe(&self, position: &Position) -> Result<Verdict> {
        let position = self.unwrap(position)?;
        self.look_up(position, self.game.outcome(position)).map(|(verdict, _)| verdict)
    }

    fn moves(&self, position: &Position, most: usize) -> Result<Vec<RankedMove>> {
        let position = self.unwrap(position)?;
        let obeys_clock = clock_limit(&*self.game).is_some();
        let rank = |(number, chosen)| {
            let (verdict, code, ends_game) = self.judge(position, chosen)?;
            Ok(RankedMove {
                notation: self.game.format_move(position, chosen),
                verdict,
                measures: Measures {
                    score: self.game.greatest_score().map(|_| self.typed_score(position, verdict)),
                    obeys_clock,
                },
                route: self.game.route(position, chosen),
                ends_game,
                keeps_turn: self.game.keeps_turn(position, chosen),
                code,
                number,
                left_out: 0,
            })
        };
        crate::answer::ranked((0..).zip(self.legal_moves(position)).map(rank), most)
    }

    fn visit_moves(&self, position: &Position, visit: &mut dyn FnMut(usize, Verdict, bool)) -> Result<()> {
        let position = self.unwrap(position)?;
        for chosen in self.legal_moves(position) {
            let (verdict, _, ends_game) = self.judge(position, chosen)?;
            if let Some(place) = self.game.all_moves().iter().position(|&listed| listed == chosen) {
                visit(place, verdict, ends_game);
            }
        }
        Ok(())
    }

    fn judging<'a>(&'a self, position: &'a Position) -> Result<Judge<'a>> {
        self.judge_of(position)
    }

    fn derive(&self, position: &Position) -> Result<Derived> {
        let position = self.unwrap(position)?;
        let ((stored, code), moves) =
            (self.look_up(position, self.game.outcome(position))?, self.legal_moves(position));
        let mut best = (stored, code, 0);
        for (number, &chosen) in (0..).zip(&moves) {
            let (verdict, code, _) = self.judge(position, chosen)?;
            if number == 0 || (verdict, code) > (best.0, best.1) {
                best = (verdict, code, number);
            }
        }
        let is_sound = match self.game.has_points() {
            true => code == best.1,
            // A position that a theorem or another table answers has no distance, though its moves may.
            false if stored.plies_to_end().is_none() && best.0.plies_to_end().is_some() => {
                stored.value() == best.0.value()
            }
            false => stored == best.0,
        };
        Ok(Derived { stored, verdict: best.0, is_sound, best: best.2, moves: moves.len() as u64 })
    }

    fn score(&self, position: &Position, verdict: Verdict) -> Option<i32> {
        self.typed_score(self.unwrap(position).ok()?, verdict)
    }

    fn segments_total(&self) -> Option<u64> {
        self.table.segments_total()
    }

    fn searching_within(&self, limit: &Limit) -> Option<Box<dyn Rules>> {
        let table = self.table.searching_within(limit.clone())?;
        Some(Box::new(Self { game: Arc::clone(&self.game), root: self.root.clone(), table, ..*self }))
    }

    fn numbers(&self) -> Option<u64> {
        self.table.numbers()
    }

    fn numbered(&self, number: u64) -> Result<Option<Position>> {
        Ok(self.table.numbered(number)?.map(|position| self.wrap(position)))
    }

    fn numbers_from(&self, from: u64, wanted: Option<Value>) -> Result<Vec<u64>> {
        self.table.numbers_from(from, wanted)
    }

    fn images(&self, position: &Position) -> Result<Vec<Position>> {
        let (position, mut images) = (self.unwrap(position)?, Vec::new());
        self.game.symmetric_images(position, &mut images);
        let mut seen = HashSet::from([self.game.key(position)]);
        Ok(images.into_iter().filter(|image| seen.insert(self.game.key(image))).map(|image| self.wrap(image)).collect())
    }
}

fn no_such_move(names: &[String], typed: &str) -> Error {
    const MOST_LISTED: usize = 12;
    let choice = match names.len() {
        0 => "the game is over".to_owned(),
        1..=MOST_LISTED => format!("the moves are {}", names.join(" ")),
        all => format!("the {all} moves include {}", names[..MOST_LISTED].join(" ")),
    };
    bad_position(format!("{typed:?} is not a legal move here: {choice}"))
}

fn bad_position(cause: impl Display) -> Error {
    Error::new(ErrorKind::BadPosition, cause)
}
