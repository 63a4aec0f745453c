//! The strategy as a table.

use std::borrow::Cow;
use std::fmt::{self, Formatter};
use std::io;

use super::Report;
use crate::game::Naming;
use crate::number::Number;
use crate::prose::escaped;

/// Kept from being taken for a formula by a spreadsheet, or for a command by a terminal.
fn field(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<Number>().is_err();
    if is_formula { format!("'{}", escaped(text)).into() } else { escaped(text) }
}

impl Report<'_> {
    pub(super) fn write_csv(&self, f: &mut Formatter) -> fmt::Result {
        let table = self.strategy_table().map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&table))
    }

    fn strategy_table(&self) -> io::Result<Vec<u8>> {
        let (game, mut table) = (self.game, csv::Writer::from_writer(Vec::new()));
        table.write_record(["node", "player", "action", "action_index", "probability", "reached"])?;
        for (node, seat) in game.decisions() {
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
