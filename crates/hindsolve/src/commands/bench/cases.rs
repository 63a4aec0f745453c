//! What `bench` solves, and what is known of each game from elsewhere.
//!
//! Connect's counts and values are from John Tromp's Connect Four page, the three bites of 10x42 from J. S. Padhi,
//! and the chess counts, up to symmetry, from Ronald de Man's Syzygy statistics. A bar has C(rows + columns, rows)
//! positions, and on a square one only 2:2 wins. The queen's position is Philidor's.

use hindsolve_query::{Table, Value};
use hindsolve_tablebase::{diagram, enumerate, sieve};

use crate::commands::verify;
use crate::terminal::failure::{CommandResult, Failure, Status};
use crate::terminal::report;

const SAMPLES: u64 = 5000;

pub(super) struct Case {
    pub game: &'static str,
    pub method: &'static str,
    /// The positions that the table covers.
    pub positions: u64,
    /// A position, its value, and its best moves where they are known.
    known: (&'static str, Value, Option<&'static str>),
}

pub(super) static FULL: [Case; 4] = [
    Case { game: "connect:6x5", method: diagram::NAME, positions: 2_818_972_642, known: ("start", Value::Draw, None) },
    Case {
        game: "chomp:10x42",
        method: sieve::NAME,
        positions: 15_820_024_220,
        known: ("start", Value::Win, Some("5:36 7:30 8:26")),
    },
    Case { game: "connect:6x4", method: enumerate::NAME, positions: 94_910_577, known: ("start", Value::Loss, None) },
    Case {
        game: "chess:KQvKR",
        method: enumerate::NAME,
        positions: 2_467_122,
        known: ("1k6/1r6/2K5/Q7/8/8/8/8 w - - 0 1", Value::Win, None),
    },
];

pub(super) static QUICK: [Case; 4] = [
    Case { game: "connect:5x4", method: diagram::NAME, positions: 3_945_711, known: ("start", Value::Draw, None) },
    Case { game: "chomp:12x12", method: sieve::NAME, positions: 2_704_156, known: ("start", Value::Win, Some("2:2")) },
    Case { game: "connect:4x4", method: enumerate::NAME, positions: 161_029, known: ("start", Value::Draw, None) },
    Case {
        game: "chess:KQvK",
        method: enumerate::NAME,
        positions: 46_137,
        known: ("1k6/8/2K5/Q7/8/8/8/8 w - - 0 1", Value::Win, None),
    },
];

impl Case {
    pub fn work_unit(&self) -> &'static str {
        match self.method {
            diagram::NAME => "nodes",
            sieve::NAME => "words",
            _ => "stored positions",
        }
    }

    /// A fast wrong answer is worth nothing: the table must agree with what is known, with itself and with its twin.
    pub fn check(&self, table: &Table, same_on_one_thread: bool) -> CommandResult {
        verify::quick_check(table, SAMPLES)?;
        let (position, value, best_moves) = self.known;
        let answer = table.answer(&table.parse(position)?)?;
        let best = report::best_moves(&answer);
        let fault = if !same_on_one_thread {
            "the table depends on the number of threads".to_owned()
        } else if answer.verdict().value() != value || best_moves.is_some_and(|known| known != best) {
            format!("{position} came out as a {} by {best}, against what is known", answer.verdict())
        } else {
            return Ok(());
        };
        Err(Failure::new(Status::WentWrong, "mismatch", format!("{}: {fault}", self.game)))
    }
}
