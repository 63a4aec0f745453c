//! Drawing positions from play: one from each game, so that no two are related.

mod player;
mod rounds;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hindsolve_query::{Answer, Decision, Error, ErrorKind, Position, RankedMove, Result, Skill, Table, Value};
use serde::{Serialize, Serializer};

use self::player::Player;
pub use self::player::Sample;
use self::rounds::Rounds;

const DEEPEST_PLY: u32 = 100_000;

/// What `hindsolve sample` draws, as a builder: unfinished positions, each from a game of its own.
///
/// ```
/// use hindsolve::{Sampling, Solve, Value};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// let table = Solve::new("tictactoe").run(scratch.path())?;
/// for sample in Sampling::new(10).value(Value::Win).min_distance(5).unique(true).run(&table)? {
///     assert!(table.probe(&sample?.position)?.plies_to_end() >= Some(5));
/// }
/// # Ok::<(), hindsolve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "nothing is drawn until `run`"]
pub struct Sampling {
    count: u64,
    ply: Option<u32>,
    seed: u64,
    unique: bool,
    value: Option<Value>,
    min_distance: u32,
    distance: Option<u32>,
    only_move: bool,
    skill: f64,
    stop: Arc<AtomicBool>,
}

impl Sampling {
    /// So many positions, from anywhere in games of random moves.
    pub fn new(count: u64) -> Self {
        Self { count, ..Self::default() }
    }

    /// Takes each position after exactly this many plies, which is at most 100,000.
    pub fn ply(self, ply: impl Into<Option<u32>>) -> Self {
        Self { ply: ply.into(), ..self }
    }

    /// The same seed gives the same positions. It is 0 unless given.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Gives no position twice.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Gives only positions with this value for the side to move.
    pub fn value(self, value: impl Into<Option<Value>>) -> Self {
        Self { value: value.into(), ..self }
    }

    /// Leaves out wins and losses that end in fewer plies than this. The table must have distances.
    pub fn min_distance(self, plies: u32) -> Self {
        Self { min_distance: plies, ..self }
    }

    /// Gives only wins and losses that end in exactly this many plies. The table must have distances.
    ///
    /// Unless a ply is given too, they are reached by best play from a position that is further from the end.
    pub fn distance(self, plies: impl Into<Option<u32>>) -> Self {
        Self { distance: plies.into(), ..self }
    }

    /// Gives only positions in which one move keeps the value, and there is another, which does not.
    pub fn only_move(self, only_move: bool) -> Self {
        Self { only_move, ..self }
    }

    /// Plays a best move with this probability, and otherwise any move.
    pub fn skill(self, probability: f64) -> Self {
        Self { skill: probability, ..self }
    }

    /// Stops with [`ErrorKind::Interrupted`] soon after this flag is set.
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Draws the positions as they are asked for. Stop at the first error: it may be that play finds no more.
    pub fn run(&self, table: &Table) -> Result<impl Iterator<Item = Result<Sample>> + Send + use<>> {
        let mut rounds = self.rounds(table, false)?;
        Ok((0..self.count).map(move |_| Ok(rounds.draw()?.0)))
    }

    /// [`Sampling::run`], with each position's answer.
    #[doc(hidden)]
    pub fn answered(&self, table: &Table) -> Result<impl Iterator<Item = Result<Answered>> + Send + use<>> {
        let (mut rounds, table) = (self.rounds(table, true)?, table.clone());
        Ok((0..self.count).map(move |_| {
            let (Sample { position, ply, played }, answer) = rounds.draw()?;
            Ok(Answered { answer: answer.map_or_else(|| table.answer(&position), Ok)?, ply, played })
        }))
    }

    /// Whether only a table with distances will do.
    #[doc(hidden)]
    pub fn needs_distances(&self) -> bool {
        self.distance.is_some() || self.min_distance > 1
    }

    fn rounds(&self, table: &Table, with_answers: bool) -> Result<Rounds> {
        self.check(table).map_err(|cause| Error::new(ErrorKind::BadRequest, cause))?;
        Ok(Rounds::new(self.clone(), table, Player::new(table, self.seed, Skill::new(self.skill)?), with_answers))
    }

    fn check(&self, table: &Table) -> Result<(), String> {
        let last_ply = table.rules().last_ply().map_or(u64::MAX, |last| last as u64);
        let cause = match self.distance {
            _ if self.ply > Some(DEEPEST_PLY) => &format!("the ply of a sample is at most {DEEPEST_PLY}"),
            _ if self.needs_distances() && table.has_points() => {
                "a game with points has margins, and no distances to filter by"
            }
            _ if self.needs_distances() && !table.has_distances() => {
                "this table has no distances to filter by; solve it with --distance"
            }
            _ if self.only_move && self.value == Some(Value::Loss) => {
                "every move keeps a loss, so a lost position has no only move"
            }
            Some(_) if table.rules().obeys_clock() => "under the fifty-move rule a table has no distances to the end",
            Some(_) if self.value == Some(Value::Draw) => "a draw has no distance",
            Some(0) => "a sample is unfinished, so its distance is at least 1",
            Some(plies) if plies < self.min_distance => &format!("a distance of {plies} is below the least asked for"),
            Some(plies) if u64::from(plies) + u64::from(self.ply.unwrap_or(0)) > last_ply => {
                &format!("no game of {} lasts more than {last_ply} plies", table.game())
            }
            _ => return Ok(()),
        };
        Err(cause.to_owned())
    }

    fn wants_puzzles(&self) -> bool {
        self.distance.is_some() || self.only_move
    }

    fn is_filtered(&self) -> bool {
        self.value.is_some() || self.min_distance > 1 || self.wants_puzzles()
    }

    fn admits(&self, table: &Table, position: &Position) -> Result<bool> {
        if self.value.is_some() || self.needs_distances() {
            let verdict = table.probe(position)?;
            let fits = verdict.plies_to_end().is_none_or(|plies| plies >= self.min_distance)
                && self.distance.is_none_or(|plies| verdict.plies_to_end() == Some(plies))
                && self.value.is_none_or(|value| value == verdict.value())
                && !(self.only_move && verdict.value() == Value::Loss);
            if !fits {
                return Ok(false);
            }
        }
        Ok(!self.only_move || table.decision(position)? == Decision::OnlyMove)
    }

    fn shortfall(&self, found: u64) -> String {
        let play = if self.skill > 0.0 { "play of this skill" } else { "random play" };
        let place = self.ply.map(|ply| format!(" at ply {ply}")).unwrap_or_default();
        let filter = match (self.value.is_some() || self.needs_distances(), self.only_move) {
            (true, true) => " with such a value and one good move",
            (true, false) => " with such a value",
            (false, true) => " with one good move",
            (false, false) => "",
        };
        let wins = if self.only_move { Some(true) } else { self.value.map(|value| value == Value::Win) };
        match found {
            0 if self.distance.zip(wins).is_some_and(|(plies, wins)| wins == (plies % 2 == 0)) => {
                let hint = "where the winner moves last, a win's distance is odd and a loss's even";
                format!("{play} finds no unfinished position{place}{filter}; {hint}")
            }
            0 => format!("{play} finds no unfinished position{place}{filter}"),
            _ => format!("{play} finds only {found} of the {} positions asked for{place}{filter}", self.count),
        }
    }
}

/// A row of `hindsolve sample`. It serialises to that command's JSON.
pub struct Answered {
    /// What the table says of the position.
    pub answer: Answer,
    /// See [`Sample::ply`].
    pub ply: u32,
    /// See [`Sample::played`].
    pub played: Option<String>,
}

impl Serialize for Answered {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            #[serde(flatten)]
            answer: &'a Answer,
            ply: u32,
            #[serde(skip_serializing_if = "Option::is_none")]
            played: Option<&'a str>,
            best_moves: Vec<&'a str>,
            good_moves: Vec<&'a str>,
        }
        let Self { answer, ply, played } = self;
        let [best_moves, good_moves] =
            [answer.best_moves(), answer.good_moves()].map(|moves| moves.iter().map(RankedMove::notation).collect());
        Fields { answer, ply: *ply, played: played.as_deref(), best_moves, good_moves }.serialize(serializer)
    }
}
