//! The text and JSON of the outcomes that a threat holds in a repeated stage.

use std::fmt::{self, Formatter};

use serde_json::{Value as Json, json};

use super::Report;
use crate::analysis::triggers::{Trigger, Triggers};
use crate::game::NodeId;
use crate::number::Number;
use crate::prose::listed_up_to;

impl Report<'_> {
    pub(super) fn write_triggers(&self, f: &mut Formatter) -> fmt::Result {
        let Triggers::Listed(start, triggers) = self.triggers() else { return Ok(()) };
        writeln!(f, "\nWhat a threat can hold, if any deviation sends all back to the equilibrium for good")?;
        if *start != self.game.root() {
            writeln!(f, "  The rounds start {}, and payoffs count from there.", self.place(*start))?;
        }
        if triggers.is_empty() {
            return writeln!(f, "  Nothing: no outcome of a round is better for everyone.");
        }
        self.lines(f, 2, 4, triggers.iter(), |trigger| self.say_trigger(trigger))
    }

    fn say_trigger(&self, trigger: &Trigger) -> String {
        let game = self.game;
        let moves = |&(node, cell): &(NodeId, usize)| {
            let seats = game.seats(node).into_iter();
            seats.map(move |seat| {
                format!("{} plays {}", game.say_player(seat.player), self.action(node, seat, seat.action(cell)))
            })
        };
        let moves: Vec<String> = trigger.path.iter().rev().flat_map(moves).collect();
        let bound = match self.makeup.is_discounted {
            true => format!("the next round counts for at least {}", (&Number::ONE - &trigger.largest_end).percent()),
            false => format!("the chance of ending is at most {}", trigger.largest_end.percent()),
        };
        let verdict = match (trigger.tempted.map(|player| game.say_player(player)), trigger.holds) {
            (None, _) => "That is an equilibrium with no need of a threat".to_owned(),
            (Some(tempted), true) => {
                format!("That holds, as an equilibrium, while {bound}; beyond that {tempted} would deviate")
            }
            (Some(tempted), false) => format!("That does not hold, as {tempted} would deviate; it would if {bound}"),
        };
        format!(
            "If in every round {}, {}.\n    {verdict}.",
            listed_up_to(self.most(6), moves.into_iter()),
            self.result(&trigger.value)
        )
    }

    pub(super) fn triggers_json(&self) -> Option<Json> {
        let trigger = |trigger: &Trigger| {
            let path = self.path_json(trigger.path.iter().rev());
            json!({"payoffs": trigger.value[..], "holds": trigger.holds, "largest_end": trigger.largest_end, "path": path})
        };
        match self.triggers() {
            Triggers::NotRepeated => None,
            Triggers::OutOfReach => Some(Json::Null),
            Triggers::Listed(_, triggers) => Some(triggers.iter().map(trigger).collect()),
        }
    }
}
