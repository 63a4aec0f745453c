//! How a game treats its two sides: with best play, and between players who make mistakes.

mod games;

use std::time::Instant;

use hindsolve_engine::Control;
use hindsolve_query::{Error, ErrorKind, Result, Skill, Table, Value};
use serde::{Serialize, Serializer};

pub use self::games::Games;
use self::games::Match;

/// How many games are played unless someone says.
pub const USUAL_GAMES: u64 = 1000;
/// Where a table searches, only so many games are played for comparison, or looked through for their decisions.
const MOST_SEARCHED_GAMES: u64 = 200;
const MIDDLING: f64 = 0.5;

/// The games to play.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    games: u64,
    skills: [Skill; 2],
    seed: u64,
    /// When to give up.
    pub deadline: Option<Instant>,
}

/// What a designer asks of a game. It serialises to the JSON of `hindsolve stats --games`.
#[derive(Clone, Debug, Serialize)]
pub struct Balance {
    pub game: String,
    pub best_play: BestPlay,
    /// Between the players that were asked for.
    pub games: Games,
    pub random_games: Games,
    pub middling_games: Games,
}

/// The start, for the side that moves first.
#[derive(Clone, Debug, Serialize)]
pub struct BestPlay {
    #[serde(serialize_with = "by_name")]
    pub value: Value,
    pub plies_to_end: Option<u32>,
    pub margin: Option<i32>,
    pub to_move: Option<&'static str>,
    pub legal_moves: usize,
    pub best_moves: Vec<String>,
    pub good_moves: Vec<String>,
}

fn by_name<S: Serializer>(value: &Value, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(value.as_str())
}

impl Trial {
    /// `skills` has none for random players, one for both sides, or one for each.
    pub fn new(games: Option<u64>, skills: &[f64], seed: u64) -> Result<Self> {
        let refuse = |cause: &str| Err(Error::new(ErrorKind::BadRequest, cause));
        let (first, second) = match *skills {
            [] => (0.0, 0.0),
            [both] => (both, both),
            [first, second] => (first, second),
            _ => return refuse("give one skill for both sides, or one for each"),
        };
        if games == Some(0) {
            return refuse("the number of games is at least 1");
        }
        Ok(Self {
            games: games.unwrap_or(USUAL_GAMES),
            skills: [Skill::new(first)?, Skill::new(second)?],
            seed,
            deadline: None,
        })
    }

    /// Plays the games on the current pool of threads, whose number changes no result.
    pub fn run(&self, table: &Table, control: &Control) -> Result<Balance> {
        let start = table.start().ok_or_else(|| {
            Error::new(ErrorKind::BadRequest, format!("{} has no starting position to play games from", table.game()))
        })?;
        let answer = table.answer(&start)?;
        let [best_moves, good_moves] = [answer.best_moves(), answer.good_moves()]
            .map(|moves| moves.iter().map(|ranked| ranked.notation().to_owned()).collect());
        let (verdict, to_move, legal_moves) = (answer.verdict(), answer.to_move(), answer.moves().len());
        let (value, plies_to_end, margin) = (verdict.value(), verdict.plies_to_end(), verdict.margin());

        let examined = if table.searches() { self.games.min(MOST_SEARCHED_GAMES) } else { self.games };
        let usual = [[Skill::RANDOM; 2], [Skill::new(MIDDLING)?; 2]];
        let all = self.games as f64 + examined as f64 * usual.iter().filter(|&&it| it != self.skills).count() as f64;
        control.set_activity("playing");
        control.begin(all, all);
        let play = |skills, games| {
            Match { table, start: &start, skills, seed: self.seed, deadline: self.deadline }
                .play(games, examined, control)
        };
        let games = play(self.skills, self.games)?;
        let [random, middling] = usual.map(|it| if it == self.skills { Ok(games.clone()) } else { play(it, examined) });
        Ok(Balance {
            game: table.game().to_owned(),
            best_play: BestPlay { value, plies_to_end, margin, to_move, legal_moves, best_moves, good_moves },
            games,
            random_games: random?,
            middling_games: middling?,
        })
    }
}
