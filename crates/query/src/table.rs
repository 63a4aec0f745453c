//! An open table.

use std::fmt;
use std::sync::Arc;

use hindsolve_storage::Store;

use crate::answer::Measures;
use crate::rules::Rules;
use crate::{Answer, Board, Error, ErrorKind, Position, RankedMove, Result, Value, Verdict};

/// A solved game, open for questions. Clones share everything, and any number of threads may use one at once.
#[derive(Clone)]
pub struct Table(Arc<Shared>);

struct Shared {
    game: String,
    store: Option<Store>,
    rules: Box<dyn Rules>,
}

impl Table {
    pub(crate) fn new(game: String, store: Option<Store>, rules: Box<dyn Rules>) -> Self {
        Self(Arc::new(Shared { game, store, rules }))
    }

    /// The game's whole name, such as `connect:7x6`.
    pub fn game(&self) -> &str {
        &self.0.game
    }

    /// Whether verdicts come with distances.
    pub fn has_distances(&self) -> bool {
        self.store().map_or_else(|| self.searches(), |store| store.plan().distance)
    }

    /// Whether the game is played for points, so that verdicts have margins, and no distances.
    pub fn has_points(&self) -> bool {
        self.rules().has_points()
    }

    /// The position that the table was solved from. Chess and checkers have none.
    pub fn start(&self) -> Option<Position> {
        self.rules().root()
    }

    /// Reads a position in the game's notation. `start`, or nothing, is [`Table::start`].
    pub fn parse(&self, text: &str) -> Result<Position> {
        let text = text.trim();
        if text.is_empty() || text.eq_ignore_ascii_case("start") {
            return self.start().ok_or_else(|| {
                Error::new(ErrorKind::BadPosition, format!("{} has no starting position: give one", self.game()))
            });
        }
        self.rules().parse(text).map_err(|error| {
            if !looks_rounded(text, !self.rules().all_moves().is_empty()) {
                return error;
            }
            let remedy = "format the column as text and enter it again";
            Error::new(
                ErrorKind::BadPosition,
                format!("{text} looks like a position that a spreadsheet has rounded: {remedy}"),
            )
        })
    }

    /// Writes a position so that [`Table::parse`] reads it back.
    pub fn format(&self, position: &Position) -> Result<String> {
        self.rules().format(position)
    }

    /// The position's value for the side to move, with its distance if the table has distances.
    pub fn probe(&self, position: &Position) -> Result<Verdict> {
        self.rules().probe(position)
    }

    /// Every legal move, best first: by value, then margin, fastest win or slowest loss, then notation.
    pub fn moves(&self, position: &Position) -> Result<Vec<RankedMove>> {
        self.rules().moves(position, usize::MAX)
    }

    /// All that `hindsolve query` says of a position. It serialises to that command's JSON.
    pub fn answer(&self, position: &Position) -> Result<Answer> {
        self.abridged_answer(position, usize::MAX)
    }

    /// [`Table::answer`] with only the first `most` moves of each verdict, where millions would fill the memory.
    #[doc(hidden)]
    pub fn abridged_answer(&self, position: &Position, most: usize) -> Result<Answer> {
        let (verdict, moves) = self.checked(position, most)?;
        Ok(Answer {
            game: self.game().to_owned(),
            position: self.format(position)?,
            to_move: self.to_move(position)?,
            finished: self.outcome(position)?.is_some(),
            verdict,
            measures: self.measures(position, verdict),
            best_move: self.prefer(position, &moves)?,
            moves,
            notes: position.notes(verdict),
            explanation: self.rules().explain(position)?,
        })
    }

    /// A position's verdict and its moves, which must bear it out: checksums cannot tell that the rules have changed.
    pub(crate) fn checked(&self, position: &Position, most: usize) -> Result<(Verdict, Vec<RankedMove>)> {
        let (verdict, moves) = (self.probe(position)?, self.rules().moves(position, most)?);
        let Some(best) = moves.first().map(RankedMove::verdict) else { return Ok((verdict, moves)) };
        // What a theorem answers has no distance.
        let has_distance = |it: Verdict| it.value() != verdict.value() || it.plies_to_end().is_some();
        let distances_differ = || has_distance(verdict) && moves.iter().all(|ranked| has_distance(ranked.verdict()));
        if best != verdict
            && ((best.value(), best.margin()) != (verdict.value(), verdict.margin()) || distances_differ())
        {
            let (position, remedy) =
                (self.format(position)?, "it was solved under other rules, or is damaged; solve it again");
            let message = format!("the table says {verdict} for {position}, and {best} for its best move: {remedy}");
            return Err(Error::new(ErrorKind::Incompatible, message));
        }
        Ok((verdict, moves))
    }

    /// The position after a move, given in the game's notation.
    pub fn play(&self, position: &Position, notation: &str) -> Result<Position> {
        self.rules().play(position, notation)
    }

    /// A move as [`Table::moves`] spells it, from any spelling that [`Table::play`] reads: `f6g6` for `Kg6`.
    pub fn spell_move(&self, position: &Position, notation: &str) -> Result<String> {
        self.rules().spell(position, notation)
    }

    /// Whether the player who makes this move then moves again. No file is read.
    pub fn keeps_turn(&self, position: &Position, notation: &str) -> Result<bool> {
        self.rules().keeps_turn(position, notation)
    }

    /// In a game with points, those that the side to move has won so far, less its opponent's. No file is read.
    pub fn lead(&self, position: &Position) -> Result<Option<i32>> {
        Ok(Some(self.rules().lead(position)?).filter(|_| self.has_points()))
    }

    /// The result for the side to move if the game is over, and `None` if it goes on. No file is read.
    pub fn outcome(&self, position: &Position) -> Result<Option<Value>> {
        self.rules().outcome(position)
    }

    /// The name of the side to move, if the position tells.
    pub fn to_move(&self, position: &Position) -> Result<Option<&'static str>> {
        self.rules().to_move(position)
    }

    /// A picture of the position, if the game draws one.
    pub fn board(&self, position: &Position) -> Result<Option<Board>> {
        self.rules().board(position)
    }

    /// The game's own score, such as Pascal Pons' in Connect, for the verdict of this position or of one of its moves.
    /// It needs a table with distances.
    pub fn score(&self, position: &Position, verdict: Verdict) -> Option<i32> {
        self.rules().score(position, verdict)
    }

    pub(crate) fn measures(&self, position: &Position, verdict: Verdict) -> Measures {
        let score = self.rules().greatest_score().map(|_| self.score(position, verdict));
        Measures { score, obeys_clock: self.rules().obeys_clock() }
    }

    /// The position after the move with this number, modulo the number of moves; `None` once the game is over.
    #[doc(hidden)]
    pub fn successor(&self, position: &Position, number: u64) -> Result<Option<Position>> {
        self.rules().successor(position, number)
    }

    /// The files, unless this is a game with no table.
    #[doc(hidden)]
    pub fn store(&self) -> Option<&Store> {
        self.0.store.as_ref()
    }

    /// The game and its table, as the other crates of hindsolve use them.
    #[doc(hidden)]
    pub fn rules(&self) -> &dyn Rules {
        &*self.0.rules
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("game", &self.game()).field("folder", &self.store().map(Store::path)).finish()
    }
}

/// A spreadsheet keeps 15 digits of what it takes for a number, and writes the rest as zeros or as an exponent.
fn looks_rounded(text: &str, digits_are_moves: bool) -> bool {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    match text.split_once(['E', 'e']) {
        Some((mantissa, power)) => mantissa.splitn(2, ['.', ',']).all(digits) && digits(power.trim_start_matches('+')),
        None => digits_are_moves && digits(text) && text.len() > 15 && text.trim_end_matches('0').len() <= 15,
    }
}
