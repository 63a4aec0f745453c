//! Accuracy in words, and added up over a file.

use std::io::{self, Write};

use hindsolve_engine::units;
use hindsolve_query::{Accuracy, Result, Review};
use serde_json::json;

use crate::terminal::output::{Format, Out, csv_object, json_line, json_object};

/// All the games so far. Each move counts alike, however long its game.
#[derive(Default)]
pub(super) struct Total {
    pub games: u64,
    refused: u64,
    sides: [Accuracy; 2],
}

impl Total {
    pub fn add(&mut self, review: &Result<Review>) {
        let Ok(review) = review else { return self.refused += 1 };
        self.games += 1;
        self.sides.iter_mut().zip(review.sides()).for_each(|(sum, side)| *sum += side);
    }

    pub fn write(&self, out: &mut Out, format: Format, game: &str) -> io::Result<()> {
        let [mut both, second] = self.sides;
        both += second;
        let mut fields = json_object(&json!({
            "game": game,
            "games": self.games,
            "refused": self.refused,
            "plies": both.moves,
            "accuracy": both.of_moves(),
            "decision_accuracy": both.of_decisions(),
        }));
        for (side, name) in self.sides.into_iter().zip(["first", "second"]) {
            fields.insert(format!("moves_{name}"), json!(side.moves));
            fields.insert(format!("accuracy_{name}"), json!(side.of_moves()));
            fields.insert(format!("decisions_{name}"), json!(side.decisions));
            fields.insert(format!("decision_accuracy_{name}"), json!(side.of_decisions()));
        }
        match format {
            Format::Json => json_line(out, &fields),
            Format::Csv => csv_object(out, &fields),
            Format::Text => {
                let (games, plural) = (units::count(self.games), if self.games == 1 { "" } else { "s" });
                let (moves, decisions) = (percent(both.of_moves()), percent(both.of_decisions()));
                writeln!(out, "Total of {games} game{plural}: accuracy {moves}, in decisions {decisions}")?;
                write_sides(out, self.sides)
            }
        }
    }
}

pub(super) fn write_sides(out: &mut Out, sides: [Accuracy; 2]) -> io::Result<()> {
    let [first, second] = sides.map(|side| percent(side.of_moves()));
    writeln!(out, "  Accuracy: first player {first}, second player {second}")?;
    let [first, second] = sides.map(|side| match side.decisions {
        0 => "had none".to_owned(),
        all => format!("{} of {}", percent(side.of_decisions()), units::count(all)),
    });
    writeln!(out, "  In decisions: first player {first}, second player {second}")
}

/// Rounded down, so that 100% means no mistake.
fn percent(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.0}%", (share * 100.0 + 1e-9).floor()))
}
