//! The sentences that the text and the JSON share.

use super::Report;
use crate::analysis::Move;
use crate::analysis::key::KeyDecision;
use crate::analysis::threats::Threat;
use crate::game::{Kind, NodeId, Player, Seat};
use crate::limits;
use crate::number::Number;
use crate::prose::{capitalised, counted, joined, listed_up_to, quoted, thousands};
use crate::solve::Ties;

impl Report<'_> {
    /// How many items of a list to show.
    pub(super) fn most(&self, usual: usize) -> usize {
        if self.is_unabridged { usize::MAX } else { usual }
    }

    pub(super) fn place(&self, node: NodeId) -> String {
        self.solution.play.routes.place(self.game, node)
    }

    pub(super) fn action(&self, node: NodeId, seat: Seat, action: usize) -> String {
        format!("\"{}\"", self.game.say_action(node, seat, action))
    }

    /// `"Up"`, or `"Up" (1/3) or "Down" (2/3)`.
    pub(super) fn actions(&self, node: NodeId, seat: Seat, actions: &[(usize, Number)]) -> String {
        match actions {
            [(only, _)] => self.action(node, seat, *only),
            _ => joined(
                actions.iter().map(|(action, p)| format!("{} ({})", self.action(node, seat, *action), p.percent())),
                " or ",
            ),
        }
    }

    /// What happens at a node: `Ann plays "Up" while Bob plays "Left"`.
    pub(super) fn moves(&self, node: NodeId) -> String {
        let game = self.game;
        if let Kind::Chance(_) = game.kind(node) {
            let draws = game.probabilities(node).iter().enumerate();
            let draws = draws.map(|(cell, p)| {
                let next = game.branches(node)[cell].to;
                let onward =
                    if game.is_landmark(next) { format!(", on to {}", quoted(game.name(next))) } else { String::new() };
                format!("\"{}\" ({}{onward})", game.say_branch(node, cell), p.percent())
            });
            return format!("chance decides between {}", listed_up_to(self.most(6), draws));
        }
        let plays = |seat: Seat| {
            format!(
                "{} plays {}",
                game.say_player(seat.player),
                self.actions(node, seat, &self.fold.actions(node, seat))
            )
        };
        joined(game.seats(node).into_iter().map(plays), " while ")
    }

    /// `Ann gets 3 and Bob gets 1/3 (about 0.333333)`, or `the outcome is "war"`.
    pub(super) fn result(&self, value: &[Number]) -> String {
        let amount = |payoff: &Number| match payoff.brief() {
            brief if brief.contains('/') || (brief.starts_with('≈') && payoff.heap_bits() <= self.most(80)) => {
                format!("{payoff} (about {})", payoff.rounded())
            }
            brief => brief,
        };
        match self.game.outcome(value) {
            Some(outcome) => format!("the outcome is {}", quoted(outcome)),
            None => {
                let gets = |player: Player| {
                    format!("{} gets {}", self.game.say_player(player), amount(&value[player.index()]))
                };
                listed_up_to(self.most(12), self.game.each_player().map(gets))
            }
        }
    }

    /// `"Honor" (250)`: an action and what it brings its mover.
    pub(super) fn option(&self, node: NodeId, seat: Seat, action: usize, value: &[Number]) -> String {
        let share = self.game.say_share(seat.player, value);
        format!(
            "{} ({}{share})",
            self.action(node, seat, action),
            if self.game.rankings.is_some() { "leading to " } else { "" }
        )
    }

    pub(super) fn key_decision(&self, key: &KeyDecision) -> String {
        let Move { node, seat, action } = key.chosen;
        let (place, mover) = (capitalised(&self.place(node)), self.game.say_player(seat.player));
        if self.fold.mixture(node).is_some() {
            return format!("{place}, any sure plan could be exploited, so {}.", self.moves(node));
        }
        let (chosen, rival) =
            (self.option(node, seat, action, &key.value), self.option(node, seat, key.rival, &key.rival_value));
        let is_strict = self.game.prefers(seat.player, &key.value, &key.rival_value);
        let tie = if is_strict { "" } else { ", though only by the rule for ties" };
        match key.deters {
            Some(deterred) => format!(
                "{place}, {mover} would choose {chosen} over {rival}{tie}. Foreseeing that keeps {} from {}.",
                self.game.say_player(deterred.seat.player),
                self.action(deterred.node, deterred.seat, deterred.action),
            ),
            None if seat.actions > 2 => format!("{place}, {mover} chooses {chosen} over the next best, {rival}{tie}."),
            None => format!("{place}, {mover} chooses {chosen} over {rival}{tie}."),
        }
    }

    pub(super) fn threat(&self, threat: &Threat) -> String {
        let (game, Move { node, seat, action }, deters) = (self.game, threat.threatened, threat.deters);
        let (maker, better) = (game.say_player(seat.player), self.action(node, seat, threat.better));
        let [carried_out, otherwise] =
            [&threat.value, &threat.better_value].map(|value| game.say_share(seat.player, value));
        let price = match game.rankings {
            Some(_) => format!("leave {maker} with {carried_out}, when {better} leads to the preferred {otherwise}"),
            None => format!(
                "cost {maker} {}: it pays {carried_out}, and {better} pays {otherwise}",
                threat.cost(game).brief()
            ),
        };
        format!(
            "{} is kept from {} {} by {maker}'s threat to play {} {}. Carrying it out would {price}.",
            game.say_player(deters.seat.player),
            self.action(deters.node, deters.seat, deters.action),
            self.place(deters.node),
            self.action(node, seat, action),
            self.place(node),
        )
    }

    /// What was assumed, and what could not be worked out.
    pub(super) fn notes(&self) -> Vec<String> {
        let (game, fold) = (self.game, self.fold);
        let (has_stages, is_alone) = (self.makeup.stages > 0, game.players.len() == 1);
        let is_risky = self.makeup.chances + fold.mixed_stages() > 0 || fold.tremble.is_some();
        let aim = if game.rankings.is_some() { "the outcome they prefer" } else { "their own highest payoff" };
        let parameters = game.parameters.iter().map(|(name, value)| format!("{name} = {}", value.brief()));
        let notes = [
            Some(match is_alone {
                true => format!("The player knows the whole game, sees every earlier move, and at each decision seeks {aim}."),
                false => format!("Everyone knows the whole game, sees every earlier move, seeks {aim}, and expects the same of the others."),
            }),
            (!is_alone).then(|| "Nobody can commit in advance: a threat or a promise counts only if it pays to keep it.".to_owned()),
            is_risky.then(|| "Risk is judged by the expected payoff alone.".to_owned()),
            game.is_pairwise().then(|| "Preferences hold pair by pair, as stated; none is inferred from others.".to_owned()),
            has_stages.then(|| {
                let taken = "a pure one if there is one, else a mixed one";
                format!("At a simultaneous stage, players do not see each other's move, and play a Nash equilibrium: {taken}.")
            }),
            self.tie_note(),
            fold.tremble.as_ref().map(|tremble| {
                format!("A player errs with probability {}, spread evenly over the other actions, and all foresee it.", tremble.percent())
            }),
            self.makeup.pays_on_the_way.then(|| "Payoffs on the way add up. A figure at a decision or a leaf counts what is paid from there on.".to_owned()),
            (!game.parameters.is_empty()).then(|| format!("Parameters: {}.", joined(parameters, ", "))),
            self.count_note(),
        ];
        notes.into_iter().flatten().chain(game.notes.iter().cloned()).collect()
    }

    fn tie_note(&self) -> Option<String> {
        let tied = self.fold.ties_broken();
        let rule = match self.fold.ties {
            Ties::First => "the first listed",
            Ties::Last => "the last listed",
            Ties::Kind => "the one that is best for the other players",
            Ties::Spiteful => "the one that is worst for the other players",
        };
        let what = if self.makeup.stages > 0 { "best actions, or a stage's pure equilibria," } else { "best actions" };
        (tied > 0).then(|| format!("Where {what} tie, as at {}, {rule} is taken.", counted(tied, "node")))
    }

    fn count_note(&self) -> Option<String> {
        match self.solution.equilibria.as_ref().map(|equilibria| equilibria.count.to_number()) {
            None if self.fold.tremble.is_some() => {
                Some("The equilibria were not counted: with errors, each tie changes the payoffs.".to_owned())
            }
            None => Some("The equilibria were not counted, and others may give other payoffs.".to_owned()),
            Some(None) => Some(format!(
                "The number of equilibria is out of reach: it has over {} digits.",
                thousands(limits::DIGITS)
            )),
            Some(Some(count)) => {
                count.is_zero().then(|| "A stage needs mixing, so there are no pure equilibria to count.".to_owned())
            }
        }
    }
}
