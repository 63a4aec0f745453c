//! What was assumed, and what could not be worked out.

use super::Report;
use crate::analysis::triggers::Triggers;
use crate::beliefs::depth::Depth;
use crate::beliefs::inference::Direction;
use crate::game::{Kind, Naming, NodeId};
use crate::prose::{counted, joined};
use crate::solution::Reasoning;
use crate::solve::{Ties, stage};

const HIDDEN_CHANCE: &str = "Everyone sees each chance move as it happens. If one is hidden from a player until after their \
                             choice, put the chance node after that choice.";
const STAGES: &str = "At a simultaneous stage, players do not see each other's move, and play a Nash equilibrium: a pure one \
                      if there is one, with no weakly dominated action if possible, else a mixed one.";
const VOTES: &str = "Votes are cast at once. Each voter backs the option that they prefer, given what it leads to, even where no \
                     single vote matters.";
const DOMINATED: &str =
    "A stage has a weakly dominated action, as the search found no stationary equilibrium without one.";
const TOTALS: &str = "The tree shows totals from the start; any other figure at a decision counts from there on.";

impl Report<'_> {
    pub(super) fn notes(&self) -> Vec<String> {
        let (game, fold, makeup) = (self.game, self.fold, &self.makeup);
        let parameters = game.parameters.iter().map(|(name, value)| format!("{name} = {}", value.brief()));
        let parameters = (!game.parameters.is_empty()).then(|| format!("Parameters: {}.", joined(parameters, ", ")));
        if !self.solution.is_solved() {
            return parameters.into_iter().chain(game.notes.iter().cloned()).collect();
        }
        let (is_alone, is_equilibrium) = (game.players.len() == 1, self.solution.is_equilibrium());
        let is_risky = makeup.chances + fold.mixed_stages() > 0 || fold.tremble.is_some();
        let is_repeated = !matches!(self.triggers(), Triggers::NotRepeated);
        let is_dominated = self.dominated_stage().is_some();
        let fixed = [
            (!is_alone, "Nobody can commit in advance: a threat or a promise counts only if it pays to keep it."),
            (is_risky, "Risk is judged by the expected payoff alone."),
            (self.has_choice_after_chance() && !game.has_hidden_moves(), HIDDEN_CHANCE),
            (game.is_pairwise(), "Preferences hold pair by pair, as stated; none is inferred from others."),
            (makeup.stages > 0 && is_equilibrium, STAGES),
            (makeup.votes > 0 && is_equilibrium && !is_dominated, VOTES),
            (is_dominated, DOMINATED),
            (
                game.has_loops() && !is_alone && !is_repeated,
                "Equilibria in which choices depend on the past were not sought.",
            ),
            (
                matches!(self.triggers(), Triggers::OutOfReach),
                "A round has too many outcomes to list those that a threat holds.",
            ),
            (
                !is_alone && self.depth() == Depth::OutOfReach,
                "The game is too large to find the depth of belief that it needs.",
            ),
        ];
        let worded = [
            self.tie_note(),
            fold.tremble.as_ref().map(|tremble| {
                format!(
                    "A player errs with probability {}, spread evenly over the other actions, and all foresee it.",
                    tremble.percent()
                )
            }),
            match (makeup.pays_on_the_way, makeup.is_discounted) {
                (_, true) => Some(format!("A discount multiplies all that is paid after it. {TOTALS}")),
                (true, false) => Some(format!("Payoffs on the way add up. {TOTALS}")),
                (false, false) => None,
            },
            parameters,
            self.count_note(),
        ];
        let fixed = fixed.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.to_owned());
        [self.rationality_note()]
            .into_iter()
            .chain(fixed)
            .chain(worded.into_iter().flatten())
            .chain(game.notes.iter().cloned())
            .collect()
    }

    fn rationality_note(&self) -> String {
        let aim = if self.game.rankings.is_some() { "the outcome they prefer" } else { "their own highest payoff" };
        let sight = if self.game.has_hidden_moves() { "forgets nothing" } else { "sees every earlier move" };
        let belief = match &self.solution.reasoning {
            _ if self.game.players.len() == 1 => {
                return format!("The player knows the whole game, {sight}, and at each decision seeks {aim}.");
            }
            Reasoning::Levels(_) => "takes the others to be one level lower, whatever they have done",
            Reasoning::Inference(found) if found.direction == Direction::Backward => {
                "expects the same of the others from here on, whatever they have done"
            }
            Reasoning::Inference(_) => "takes the others' earlier moves to be rational for as long as that is possible",
            _ => "expects the same of the others",
        };
        format!("Everyone knows the whole game, {sight}, seeks {aim}, and {belief}.")
    }

    /// Only a game that someone wrote can have chance in the wrong place.
    fn has_choice_after_chance(&self) -> bool {
        let game = self.game;
        let is_chance = |node: &&NodeId| matches!(game.kind(**node), Kind::Chance(_));
        let is_first_way = |node, to| self.solution.play.routes.way_into(to).is_some_and(|(from, _)| from == node);
        let leads_to_choice = |&node: &NodeId| {
            let mut choices = game.branches(node).iter().filter(|branch| !game.seats(branch.to).is_empty());
            choices.any(|branch| !game.has_loops() || is_first_way(node, branch.to))
        };
        self.makeup.chances > 0
            && game.naming != Naming::States
            && game.order.iter().filter(is_chance).any(leads_to_choice)
    }

    fn tie_note(&self) -> Option<String> {
        let game = self.game;
        let rule = match self.fold.ties {
            Ties::First => "the first listed is taken",
            Ties::Last => "the last listed is taken",
            Ties::Kind => "the one that is best for the other players is taken",
            Ties::Spiteful => "the one that is worst for the other players is taken",
            Ties::Cautious => "each player expects the worst, and the one that is worst for the others is taken",
        };
        if self.fold.ties_broken() == 0 || self.solution.is_inferred() {
            return None;
        }
        let stages = self.stages().filter(|&node| self.fold.is_tied(node));
        let decisions = self.fold.ties_broken() - stages.clone().count();
        let stages = stages.filter(|&node| {
            let (seats, options) = (game.seats(node), self.fold.options(node));
            let equilibria = stage::pure_equilibria(game, &seats, &options).unwrap_or_default();
            !self.solution.is_equilibrium() || stage::undominated(game, &seats, &options, equilibria).len() > 1
        });
        let what =
            if self.solution.is_equilibrium() { "a stage leaves several equilibria" } else { "a stage has ties" };
        let cases = [(decisions, "best actions tie"), (stages.count(), what)];
        let cases = cases
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{what}, as at {}", counted(*count, "node")));
        Some(joined(cases, ", or ")).filter(|cases| !cases.is_empty()).map(|cases| format!("Where {cases}, {rule}."))
    }

    fn count_note(&self) -> Option<String> {
        if !matches!(self.solution.reasoning, Reasoning::Backward) {
            return None;
        }
        match self.solution.equilibria.as_ref().map(|equilibria| equilibria.count.to_number()) {
            None if self.fold.tremble.is_some() => {
                Some("The equilibria were not counted: with errors, each tie changes the payoffs.".to_owned())
            }
            None => Some("The equilibria were not counted, and others may give other payoffs.".to_owned()),
            Some(None) => Some("The number of equilibria is out of reach: it has too many digits.".to_owned()),
            Some(Some(count)) => {
                count.is_zero().then(|| "A stage needs mixing, so there are no pure equilibria to count.".to_owned())
            }
        }
    }
}
