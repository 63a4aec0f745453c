//! The sentences that the text and the JSON share.

use super::Report;
use crate::analysis::Move;
use crate::analysis::key::KeyDecision;
use crate::analysis::threats::Threat;
use crate::game::{Kind, NodeId, Player, Seat};
use crate::number::Number;
use crate::prose::{capitalised, joined, listed_up_to, quoted};
use crate::solve::Ties;
use crate::solve::stage::is_weakly_dominated;

impl Report<'_> {
    /// How many items of a list to show.
    pub(super) fn most(&self, usual: usize) -> usize {
        if self.is_unabridged { usize::MAX } else { usual }
    }

    pub(super) fn place(&self, node: NodeId) -> String {
        self.solution.play.routes.place(self.game, node)
    }

    /// Where a decision is, as far as its player can tell.
    pub(super) fn place_of_choice(&self, node: NodeId) -> String {
        self.game.set(node).map_or_else(|| self.place(node), |set| format!("in {}", set.say()))
    }

    pub(super) fn action(&self, node: NodeId, seat: Seat, action: usize) -> String {
        format!("\"{}\"", self.game.say_action(node, seat, action))
    }

    /// `"Up"`, or `"Up" (1/3) or "Down" (2/3)`.
    pub(super) fn actions(&self, node: NodeId, seat: Seat, actions: &[(usize, Number)]) -> String {
        match actions {
            [(only, _)] => self.action(node, seat, *only),
            _ if actions.len() == seat.actions
                && actions.len() > 3
                && actions.iter().all(|(_, p)| *p == actions[0].1) =>
            {
                "each action equally often".to_owned()
            }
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
        if game.is_vote(node) && self.fold.mixture(node).is_none() {
            let (pick, seats) = (self.fold.pick(node), game.seats(node));
            let backers = seats.iter().filter(|seat| seat.action(pick) == game.winner(node, pick));
            let backers: Vec<String> = backers.map(|seat| game.say_player(seat.player)).collect();
            let (ayes, noes, backers) =
                (backers.len(), seats.len() - backers.len(), listed_up_to(12, backers.into_iter()));
            return format!("\"{}\" wins by {ayes} to {noes}, backed by {backers}", game.say_branch(node, pick));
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
            brief if brief.contains('/') || (brief.starts_with('≈') && payoff.heap_bits() <= self.most(24)) => {
                format!("{payoff} (about {})", payoff.rounded())
            }
            brief if brief.starts_with('≈') => format!("about {}", payoff.rounded()),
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
        let tie = match is_strict {
            true => "",
            false if is_weakly_dominated(self.game, seat, &self.fold.options(node), key.rival_cell) => {
                ", which is never better and can be worse"
            }
            false if self.fold.ties == Ties::Cautious => ", out of caution",
            false if self.game.prefers(seat.player, &key.rival_value, &key.value) => ", as one vote changes nothing",
            false => ", though only by the rule for ties",
        };
        match key.deters {
            Some(deterred) => format!(
                "{place}, {mover} would choose {chosen} over {rival}{tie}. Foreseeing that keeps {} from {}.",
                self.game.say_player(deterred.seat.player),
                self.action(deterred.node, deterred.seat, deterred.action),
            ),
            None if seat.actions > 2 && key.is_next_best => {
                format!("{place}, {mover} chooses {chosen} over the next best, {rival}{tie}.")
            }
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
}
