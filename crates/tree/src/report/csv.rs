//! The strategy as a table.

use std::borrow::Cow;
use std::fmt::{self, Formatter};
use std::io;

use super::Report;
use crate::game::Naming;
use crate::prose::escaped;

/// The words that a spreadsheet takes for part of a date or a time, if they or their first three letters stand by digits.
const DATE_WORDS: &str =
    "january february march april may june july august september october november december sept am pm";

/// Whether a spreadsheet would take text for a formula, or for a number, date or truth value that it shows otherwise.
fn is_misread(text: &str) -> bool {
    let is_plain = |number: f64| number.to_string() == text && text.len() <= 11 && text != "-0";
    let lower = text.trim().to_lowercase();
    let is_figure = |word: &str| {
        word.is_empty()
            || (word == "e" && !lower.starts_with('e'))
            || DATE_WORDS.split(' ').any(|known| known == word || known.get(..3) == Some(word))
    };
    let is_figures =
        lower.contains(|c: char| c.is_ascii_digit()) && lower.split(|c: char| !c.is_alphabetic()).all(is_figure);
    let is_formula = text.starts_with(['\t', '\r']) || lower.starts_with(['=', '+', '-', '@']);
    (is_formula || is_figures || lower == "true" || lower == "false")
        && !text.parse().is_ok_and(|it: f64| it.is_finite() && is_plain(it))
}

/// Kept as text in a spreadsheet, and from being taken for a command by a terminal.
fn field(text: &str) -> Cow<'_, str> {
    if is_misread(text) { format!("'{}", escaped(text)).into() } else { escaped(text) }
}

impl Report<'_> {
    pub(super) fn write_csv(&self, f: &mut Formatter) -> fmt::Result {
        let table = self.strategy_table().map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&table))
    }

    fn strategy_table(&self) -> io::Result<Vec<u8>> {
        let (game, mut table) = (self.game, csv::Writer::from_writer(Vec::new()));
        table.write_record(["node", "player", "action", "action_index", "probability", "reached"])?;
        for (node, seat) in game.decisions().filter(|_| self.solution.is_solved()) {
            let id = match game.naming {
                Naming::States => field(game.name(node)),
                _ => game.nodes[node.index()].number.to_string().into(),
            };
            let (player, is_reached) = (field(&game.players[seat.player.index()]), self.solution.play.is_reached(node));
            for (action, probability) in self.fold.actions(node, seat) {
                // A spreadsheet would read 1/3 as a date.
                let (label, probability) = (field(game.action(node, seat, action)), probability.to_f64().to_string());
                table.serialize((&id, &player, label, action, probability, is_reached))?;
            }
        }
        table.into_inner().map_err(|error| error.into_error())
    }
}
