//! The strategy as a table.

use std::fmt::{self, Formatter};

use super::Report;
use crate::game::Naming;
use crate::number::Number;

/// Quoted as needed, and kept from being taken for a formula.
fn field(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<Number>().is_err();
    let text = if is_formula { format!("'{text}") } else { text.to_owned() };
    if text.contains([',', ';', '\t', '"', '\n', '\r']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

impl Report<'_> {
    pub(super) fn write_csv(&self, f: &mut Formatter) -> fmt::Result {
        let game = self.game;
        writeln!(f, "node,player,action,action_index,probability,reached")?;
        for (node, seat) in game.decisions() {
            let id = if game.naming == Naming::States {
                field(game.name(node))
            } else {
                game.nodes[node.index()].number.to_string()
            };
            let (player, is_reached) = (field(&game.players[seat.player.index()]), self.solution.play.is_reached(node));
            for (action, probability) in self.fold.actions(node, seat) {
                // A spreadsheet would read 1/3 as a date.
                let (label, probability) = (field(game.action(node, seat, action)), probability.to_f64());
                writeln!(f, "{id},{player},{label},{action},{probability},{is_reached}")?;
            }
        }
        Ok(())
    }
}
