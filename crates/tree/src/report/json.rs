//! The report as JSON. Lists that grow with the game are written as they are made.

use std::cmp::Ordering;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value as Json, json};

use super::Report;
use crate::analysis::Move;
use crate::analysis::compare::Comparison;
use crate::analysis::key::{KeyDecision, key_decisions};
use crate::analysis::normal_form::NormalForm;
use crate::analysis::sweep::{Stretch, Sweep};
use crate::analysis::threats::{Threat, ThreatenedPlay};
use crate::beliefs::depth::Depth;
use crate::beliefs::inference::Direction;
use crate::game::hidden::Set;
use crate::game::{Naming, NodeId, Player, Seat};
use crate::number::Number;
use crate::solution::Reasoning;
use crate::solve::fold::Fold;
use crate::solve::play::{Ending, Step, endings};

struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

#[derive(serde::Serialize)]
#[serde(untagged)]
pub(super) enum Id<'g> {
    Number(u32),
    State(&'g str),
}

#[derive(serde::Serialize)]
struct Decision<'g> {
    node: Id<'g>,
    player: &'g str,
    action: &'g str,
    action_index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    probabilities: Option<&'g [Number]>,
    reached: bool,
    tied: bool,
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (solution, game, is_solved) = (self.solution, self.game, self.solution.is_solved());
        let endings = is_solved.then(|| endings(self.fold)).flatten();
        let parameters: Json = game.parameters.iter().map(|(name, value)| (name, json!(value))).collect();
        let ranked = solution.equilibria.as_ref().filter(|_| game.rankings.is_some());
        let outcomes =
            ranked.map(|equilibria| equilibria.values.iter().map(|value| game.outcome(value)).collect::<Vec<_>>());
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("title", &game.title)?;
        map.serialize_entry("players", &game.players)?;
        map.serialize_entry(
            "information",
            if game.has_hidden_moves() {
                "hidden"
            } else if self.is_simultaneous() {
                "simultaneous"
            } else {
                "perfect"
            },
        )?;
        map.serialize_entry("parameters", &parameters)?;
        map.serialize_entry("opening", &solution.opening())?;
        map.serialize_entry("payoffs", &solution.payoffs())?;
        map.serialize_entry("outcome", &solution.outcome())?;
        map.serialize_entry("equilibrium_count", &solution.equilibrium_count())?;
        map.serialize_entry("equilibrium_payoffs", &solution.equilibrium_payoffs())?;
        map.serialize_entry("equilibrium_outcomes", &outcomes)?;
        map.serialize_entry("claim", &self.claim_json())?;
        map.serialize_entry("depth", &if let Depth::Rounds(rounds) = self.depth() { Some(rounds) } else { None })?;
        map.serialize_entry(
            "path",
            &List(|| solution.play.steps(self.fold).take_while(|_| is_solved).map(|step| self.step_json(&step))),
        )?;
        map.serialize_entry(
            "endings",
            &endings.as_ref().map(|all| List(|| all.iter().map(|it| self.ending_json(it)))),
        )?;
        map.serialize_entry(
            "strategy",
            &List(|| game.decisions().take_while(|_| is_solved).map(|(node, seat)| self.decision_json(node, seat))),
        )?;
        map.serialize_entry(
            "stages",
            &List(|| self.stages().filter(|_| solution.is_equilibrium()).map(|node| self.stage_json(node))),
        )?;
        map.serialize_entry(
            "key_decisions",
            &List(|| key_decisions(solution).into_iter().map(|key| self.key_json(&key))),
        )?;
        map.serialize_entry("notes", &self.notes())?;
        if self.has_steps {
            let level = |nodes: Vec<NodeId>| nodes.into_iter().map(|node| self.folded_json(node)).collect::<Json>();
            map.serialize_entry("steps", &List(|| self.levels().into_iter().map(level)))?;
        }
        let sections = [
            ("normal_form", self.normal_form.as_ref().map(|form| self.normal_form_json(form))),
            (
                "threats",
                self.threats.as_ref().map(|plays| plays.iter().map(|play| self.threatened_json(play)).collect()),
            ),
            ("warning", self.warning_json()),
            (
                "stationary",
                (game.has_loops() && is_solved)
                    .then(|| json!({"payoffs": solution.stationary_payoffs(), "endless": solution.play.is_endless})),
            ),
            (
                "possible_payoffs",
                matches!(solution.reasoning, Reasoning::Inference(_)).then(|| json!(solution.possible_payoffs())),
            ),
            (
                "information_sets",
                game.has_hidden_moves().then(|| game.hidden.sets.iter().map(|set| self.set_json(set)).collect()),
            ),
            ("evolution", self.evolution.as_ref().map(|evolution| self.evolution_json(evolution))),
            ("triggers", self.triggers_json()),
            (
                "tremble",
                self.without_trembles()
                    .map(|plain| json!({"probability": self.fold.tremble, "without": self.plain_json(plain)})),
            ),
            ("sweep", self.sweep.as_ref().map(sweep_json)),
            ("comparison", self.comparison.as_ref().map(|comparison| self.comparison_json(comparison))),
        ];
        for (name, section) in
            sections.into_iter().chain(self.beliefs_json().map(|(name, section)| (name, Some(section))))
        {
            section.iter().try_for_each(|section| map.serialize_entry(name, section))?;
        }
        map.serialize_entry("truncated", &(is_solved && (endings.is_none() || solution.equilibria.is_none())))?;
        map.end()
    }
}

/// The fields of two objects in one.
pub(super) fn merged(mut first: Json, second: Json) -> Json {
    if let (Json::Object(first), Json::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}

impl<'a> Report<'a> {
    pub(super) fn id(&self, node: NodeId) -> Id<'a> {
        match self.game.naming {
            Naming::States => Id::State(self.game.name(node)),
            _ => Id::Number(self.game.nodes[node.index()].number),
        }
    }

    pub(super) fn player(&self, player: Player) -> &'a str {
        &self.game.players[player.index()]
    }

    pub(super) fn value_json(&self, value: &[Number]) -> Json {
        json!({"payoffs": self.game.payoffs(value), "outcome": self.game.outcome(value)})
    }

    pub(super) fn move_json(&self, Move { node, seat, action }: Move) -> Json {
        let label = self.game.action(node, seat, action);
        json!({"node": self.id(node), "player": self.player(seat.player), "action": label, "action_index": action})
    }

    fn step_json(&self, &Step { node, seat, action, ref probability }: &Step) -> Json {
        let taken = seat.map(|seat| self.move_json(Move { node, seat, action })).unwrap_or_else(|| {
            let label = self.game.label(self.game.branches(node)[action].label);
            json!({"node": self.id(node), "player": null, "action": label, "action_index": action})
        });
        merged(taken, json!({"probability": probability}))
    }

    fn set_json(&self, set: &Set) -> Json {
        let nodes: Vec<Id> = set.nodes.iter().map(|&node| self.id(node)).collect();
        json!({"name": set.name, "player": self.player(set.player), "nodes": nodes})
    }

    fn ending_json(&self, ending: &Ending) -> Json {
        let name = self.game.outcome(&ending.value).or(Some(ending.name).filter(|name| !name.is_empty()));
        json!({"probability": ending.probability, "payoffs": self.game.payoffs(&ending.value), "outcome": name})
    }

    fn decision_json(&self, node: NodeId, seat: Seat) -> Decision<'a> {
        let action_index = seat.action(self.fold.pick(node));
        Decision {
            node: self.id(node),
            player: self.player(seat.player),
            action: self.game.action(node, seat, action_index),
            action_index,
            probabilities: self.fold.mixture(node).map(|mixture| &mixture.0[seat.position][..]),
            reached: self.solution.play.is_reached(node),
            tied: self.is_tied(node, seat),
        }
    }

    fn stage_json(&self, node: NodeId) -> Json {
        let (stage, seats) = (self.stage_equilibria(node), self.game.seats(node));
        let equilibria = stage.equilibria.iter().map(|equilibrium| {
            let moves = seats.iter().zip(&equilibrium.actions).flat_map(|(&seat, actions)| {
                actions.iter().map(move |(action, p)| {
                    self.step_json(&Step { node, seat: Some(seat), action: *action, probability: p.clone() })
                })
            });
            merged(
                json!({"taken": equilibrium.is_taken, "moves": moves.collect::<Json>()}),
                self.value_json(&equilibrium.value),
            )
        });
        json!({"node": self.id(node), "equilibria": equilibria.collect::<Json>(), "all_mixed_listed": stage.is_complete})
    }

    fn key_json(&self, key: &KeyDecision) -> Json {
        let more =
            json!({"deters": key.deters.map(|deterred| self.move_json(deterred)), "text": self.key_decision(key)});
        merged(self.move_json(key.chosen), more)
    }

    fn folded_json(&self, node: NodeId) -> Json {
        let options = self.fold.options(node).into_iter().enumerate().map(|(cell, value)| {
            let branch =
                json!({"action": self.game.say_branch(node, cell), "probability": self.fold.weight(node, cell)});
            merged(branch, self.value_json(&value))
        });
        merged(
            json!({"node": self.id(node), "options": options.collect::<Json>()}),
            self.value_json(self.fold.value(node)),
        )
    }

    fn normal_form_json(&self, form: &NormalForm) -> Json {
        let players = form.seats.iter().zip(&form.decisions).map(|(seat, own)| {
            let nodes: Vec<Id> = own.iter().map(|decision| self.id(decision.node)).collect();
            let strategies: Json = (0..seat.actions).map(|strategy| self.plan(form, seat.player, strategy)).collect();
            json!({"player": self.player(seat.player), "nodes": nodes, "strategies": strategies})
        });
        let cells = form.cells.iter().enumerate().map(|(index, cell)| {
            let strategies: Json = form.seats.iter().map(|seat| seat.action(index)).collect();
            merged(
                json!({"strategies": strategies, "nash": cell.is_nash, "subgame_perfect": cell.is_perfect}),
                self.value_json(&cell.value),
            )
        });
        json!({"players": players.collect::<Json>(), "cells": cells.collect::<Json>()})
    }

    pub(super) fn path_json<'p>(&self, path: impl Iterator<Item = &'p (NodeId, usize)>) -> Json {
        let moves = |&(node, cell): &(NodeId, usize)| {
            self.game
                .seats(node)
                .into_iter()
                .map(move |seat| self.move_json(Move { node, seat, action: seat.action(cell) }))
        };
        path.flat_map(moves).collect()
    }

    fn threatened_json(&self, play: &ThreatenedPlay) -> Json {
        let threat = |threat: &Threat| {
            let Move { node, seat, .. } = threat.threatened;
            let more = json!({
                "better_action": self.game.action(node, seat, threat.better),
                "cost": self.game.rankings.is_none().then(|| threat.cost(self.game)),
                "deters": self.move_json(threat.deters),
                "text": self.threat(threat),
            });
            merged(self.move_json(threat.threatened), more)
        };
        let threats: Json = play.threats.iter().map(threat).collect();
        merged(self.value_json(&play.value), json!({"path": self.path_json(play.path.iter()), "held_up_by": threats}))
    }

    /// The plain equilibrium, and its moves that differ from the reported ones.
    pub(super) fn plain_json(&self, plain: &'a Fold) -> Json {
        let differing = self
            .changed_from(plain)
            .map(|(node, seat)| self.move_json(Move { node, seat, action: seat.action(plain.pick(node)) }));
        let opening = json!({"opening": plain.opening()});
        merged(merged(opening, self.value_json(&plain.result())), json!({"differing": differing.collect::<Json>()}))
    }

    fn claim_json(&self) -> Option<&'static str> {
        Some(match &self.solution.reasoning {
            Reasoning::Unsolved => return None,
            Reasoning::Backward if self.solution.regret().is_some() => "cautious_play",
            Reasoning::Backward => "subgame_perfect_equilibrium",
            Reasoning::Stationary(_) => "stationary_equilibrium",
            Reasoning::Levels(_) => "best_replies",
            Reasoning::Inference(found) if found.direction == Direction::Forward => "forward_induction",
            Reasoning::Inference(_) => "backward_inference",
        })
    }

    fn warning_json(&self) -> Option<Json> {
        let gamble = self.solution.equilibria.as_ref()?.gamble.as_ref()?;
        let choice = |action| self.move_json(Move { node: gamble.node, seat: self.game.seats(gamble.node)[0], action });
        let safest = gamble.safest.as_ref().map(|(action, floor)| merged(choice(*action), self.value_json(floor)));
        let [worst, best] = [&gamble.worst, &gamble.best].map(|value| self.value_json(value));
        Some(merged(
            choice(self.fold.pick(gamble.node)),
            json!({"worst": worst, "best": best, "safest": safest, "text": self.warning()}),
        ))
    }

    fn comparison_json(&self, comparison: &Comparison) -> Json {
        let actions = |actions: &[(Player, &str)]| -> Json {
            actions.iter().map(|&(player, action)| json!({"player": self.player(player), "action": action})).collect()
        };
        let changes = comparison.changes.iter().map(|change| {
            let verdict = change.order.map(|order| match order {
                Ordering::Greater => "gains",
                Ordering::Less => "loses",
                Ordering::Equal => "same",
            });
            json!({"player": self.player(change.player), "verdict": verdict, "change": change.gain})
        });
        let other = comparison.other;
        json!({
            "players": other.fold.game.players,
            "opening": other.opening(),
            "payoffs": other.payoffs(),
            "outcome": other.outcome(),
            "changes": changes.collect::<Json>(),
            "added": actions(&comparison.added),
            "removed": actions(&comparison.removed),
        })
    }
}

fn sweep_json(sweep: &Sweep) -> Json {
    let stretch = |Stretch { from, to, advice }: &Stretch| {
        json!({
            "from": from.at,
            "from_included": from.is_included,
            "to": to.at,
            "to_included": to.is_included,
            "opening": advice.opening,
            "play": advice.play,
            "sample": {"at": advice.at, "payoffs": advice.payoffs.as_deref(), "outcome": advice.outcome},
        })
    };
    let mut changes: Vec<&Number> = sweep.stretches.iter().skip(1).map(|stretch| &stretch.from.at).collect();
    changes.dedup();
    let stretches: Json = sweep.stretches.iter().map(stretch).collect();
    json!({"parameter": sweep.parameter, "exact": sweep.is_exact, "changes_at": changes, "stretches": stretches})
}
