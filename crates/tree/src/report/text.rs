//! The report in plain sentences.

use std::fmt::{self, Display, Formatter};

use super::Report;
use crate::analysis::key::key_decisions;
use crate::game::{Naming, NodeId, Seat};
use crate::number::Number;
use crate::picture::terminal;
use crate::prose::{capitalised, joined, printable, thousands};
use crate::solve::play::endings;

impl Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.write_answer(f)?;
        if self.solution.is_solved() {
            self.write_reasoning(f)?;
        }
        let sketch = self.sketch(terminal::EXTENT);
        match self.solution.is_solved() {
            true => writeln!(f, "\nTree ({})", terminal::LEGEND)?,
            false => writeln!(f, "\nTree")?,
        }
        terminal::draw(f, &sketch)?;
        if sketch.is_partial {
            writeln!(
                f,
                "  Parts marked … are left out{}.",
                if self.is_unabridged { "" } else { "; --all draws more" }
            )?;
        }
        self.section(f, "Assumptions", usize::MAX, self.notes().into_iter(), |note| note)?;
        self.write_teaching(f)?;
        self.write_what_if(f)?;
        self.evolution.iter().try_for_each(|evolution| self.write_evolution(f, evolution))
    }
}

impl Report<'_> {
    /// Indented lines, of which only the first few are put into words unless the report is unabridged.
    pub(super) fn lines<T>(
        &self,
        f: &mut Formatter,
        indent: usize,
        usual: usize,
        mut items: impl Iterator<Item = T>,
        say: impl Fn(T) -> String,
    ) -> fmt::Result {
        items.by_ref().take(self.most(usual)).try_for_each(|item| writeln!(f, "{:indent$}{}", "", say(item)))?;
        match items.count() {
            0 => Ok(()),
            more => writeln!(f, "{:indent$}… and {} more; --all shows them.", "", thousands(more)),
        }
    }

    /// A heading and its lines, or nothing if there are none.
    pub(super) fn section<T>(
        &self,
        f: &mut Formatter,
        heading: &str,
        usual: usize,
        items: impl Iterator<Item = T>,
        say: impl Fn(T) -> String,
    ) -> fmt::Result {
        let mut items = items.peekable();
        if items.peek().is_some() {
            writeln!(f, "\n{heading}")?;
        }
        self.lines(f, 2, usual, items, say)
    }

    fn write_reasoning(&self, f: &mut Formatter) -> fmt::Result {
        self.write_play(f)?;
        self.write_triggers(f)?;
        let keys = key_decisions(self.solution);
        self.section(f, "What settles it", 2, keys.iter(), |key| self.key_decision(key))?;
        self.write_beliefs(f)?;
        self.write_stages(f)?;
        self.write_strategy(f)
    }

    fn write_play(&self, f: &mut Formatter) -> fmt::Result {
        let (play, is_one_line) = (&self.solution.play, self.is_one_line());
        let heading = if self.fold.tremble.is_some() { "Intended play" } else { "Predicted play" };
        self.section(f, heading, 12, play.nodes().enumerate(), |(index, node)| match play.reach(node) {
            _ if is_one_line => format!("{}. {}.", index + 1, self.moves(node)),
            &Number::ONE => format!("{}, {}.", capitalised(&self.place(node)), self.moves(node)),
            reach => {
                format!("{} (probability {}), {}.", capitalised(&self.place(node)), reach.percent(), self.moves(node))
            }
        })?;
        let Some(endings) = endings(self.fold) else {
            if self.game.has_loops() {
                return if play.is_endless {
                    writeln!(f, "  Each time that play comes back, the same choices are made.")
                } else {
                    Ok(())
                };
            }
            return writeln!(f, "\nThe game can end in too many ways to list.");
        };
        let is_news = endings.len() > 1 || (self.game.naming != Naming::Arbitrary && !endings[0].name.is_empty());
        self.section(
            f,
            "How it ends",
            8,
            endings.iter().filter(|_| is_news && self.game.rankings.is_none()),
            |ending| {
                let name = if ending.name.is_empty() { String::new() } else { format!("{}; ", printable(ending.name)) };
                format!("{}: {name}{}.", ending.probability.percent(), self.result(&ending.value))
            },
        )
    }

    fn write_stages(&self, f: &mut Formatter) -> fmt::Result {
        let on_path = |is_wanted| self.stages().filter(move |&node| self.solution.play.is_reached(node) == is_wanted);
        let stages = on_path(true)
            .chain(on_path(false))
            .filter(|&node| self.solution.is_equilibrium() && !self.game.is_vote(node));
        self.section(f, "Simultaneous stages, with later play folded in", 4, stages, |node| {
            let (stage, seats) = (self.stage_equilibria(node), self.game.seats(node));
            let count = match (stage.equilibria.len(), stage.is_complete) {
                (1, true) => "one Nash equilibrium".to_owned(),
                (count, true) => format!("{} Nash equilibria", thousands(count)),
                _ if self.fold.mixture(node).is_some() => "no pure Nash equilibrium; this is a mixed one".to_owned(),
                (1, false) => "one pure Nash equilibrium".to_owned(),
                (count, false) => format!("{} pure Nash equilibria", thousands(count)),
            };
            let mut text = format!("{}, the stage has {count}:", capitalised(&self.place(node)));
            let shown = stage.equilibria.iter().enumerate().filter(|(index, it)| *index < self.most(6) || it.is_taken);
            for (_, equilibrium) in shown.clone() {
                let plays = seats.iter().zip(&equilibrium.actions);
                let plays = plays.map(|(&seat, actions)| {
                    format!("{} {}", self.game.say_player(seat.player), self.actions(node, seat, actions))
                });
                let taken = if equilibrium.is_taken && stage.equilibria.len() > 1 { " ← taken" } else { "" };
                text += &format!(
                    "\n    {}, giving {}{taken}",
                    joined(plays, ", "),
                    self.game.say_value(&equilibrium.value)
                );
            }
            match stage.equilibria.len() - shown.count() {
                0 => text,
                more => format!("{text}\n    … and {} more; --all shows them.", thousands(more)),
            }
        })
    }

    fn write_strategy(&self, f: &mut Formatter) -> fmt::Result {
        let say = |(node, seat): (NodeId, Seat)| {
            let unreached = if self.fold.tremble.is_some() { "reached only by error" } else { "never reached" };
            let is_reached = self.game.nodes_of_set(node).into_iter().any(|node| self.solution.play.is_reached(node));
            let remarks = [(self.is_tied(node, seat), self.solution.say_tie()), (!is_reached, unreached)];
            let remarks = joined(remarks.iter().filter(|(holds, _)| *holds).map(|(_, remark)| remark), "; ");
            let remarks = if remarks.is_empty() { remarks } else { format!(" ({remarks})") };
            let actions = self.actions(node, seat, &self.fold.actions(node, seat));
            format!("{}, {}: {actions}{remarks}", self.game.say_player(seat.player), self.place_of_choice(node))
        };
        let (game, play) = (self.game, &self.solution.play);
        let nodes = play.nodes().chain(game.order.iter().copied().filter(|&node| !play.is_reached(node)));
        let nodes = nodes.filter(|&node| game.first_of_set(node) == node);
        let decisions = nodes.flat_map(|node| game.seats(node).into_iter().map(move |seat| (node, seat)));
        self.section(f, "Full strategy", 16, decisions, say)
    }
}
