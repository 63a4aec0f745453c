//! The text and JSON of levels, inference and doubt.

use std::fmt::{self, Formatter};

use serde_json::{Value as Json, json};

use super::Report;
use super::json::merged;
use crate::analysis::Move;
use crate::analysis::doubt::Reply;
use crate::beliefs::inference::{Direction, Inference, Struck};
use crate::beliefs::levels::Level;
use crate::beliefs::plans::Plan;
use crate::game::Player;
use crate::number::Number;
use crate::prose::{capitalised, joined, listed_up_to, thousands};
use crate::solution::Reasoning;

pub struct Doubt {
    pub probability: Number,
    pub replies: Vec<Reply>,
}

impl Report<'_> {
    pub(super) fn write_beliefs(&self, f: &mut Formatter) -> fmt::Result {
        match &self.solution.reasoning {
            Reasoning::Levels(levels) => self.write_levels(f, levels)?,
            Reasoning::Inference(inference) => self.write_inference(f, inference)?,
            Reasoning::Backward | Reasoning::Stationary(_) | Reasoning::Unsolved => {}
        }
        self.doubt.iter().try_for_each(|doubt| self.write_doubt(f, doubt))
    }

    pub(super) fn beliefs_json(&self) -> Option<(&'static str, Json)> {
        let backward = self.solution.plain.as_ref().map(|plain| self.plain_json(plain));
        match &self.solution.reasoning {
            Reasoning::Levels(levels) => {
                let level = |(index, level): (usize, &Level)| {
                    let opening = level.opening.map(|cell| self.game.say_branch(self.game.root(), cell));
                    json!({"level": index, "opening": opening, "payoffs": level.value[..]})
                };
                let all: Json = levels.iter().enumerate().map(level).collect();
                Some(("level", merged(all[levels.len() - 1].clone(), json!({"levels": all, "backward": backward}))))
            }
            Reasoning::Inference(inference) => {
                let name = if inference.direction == Direction::Forward { "forward" } else { "backward" };
                Some((name, merged(self.inference_json(inference), json!({"backward": backward}))))
            }
            _ => self.doubt.as_ref().map(|doubt| ("doubt", self.doubt_json(doubt))),
        }
    }

    fn write_levels(&self, f: &mut Formatter, levels: &[Level]) -> fmt::Result {
        let numbered: Vec<(usize, &Level)> = levels.iter().enumerate().collect();
        let runs = numbered.chunk_by(|(_, a), (_, b)| (a.opening, &a.value) == (b.opening, &b.value));
        self.section(f, "If all play the same level", 12, runs, |run| {
            let ((first, level), (last, _)) = (run[0], run[run.len() - 1]);
            let name = if first == last { format!("Level {first}") } else { format!("Levels {first} to {last}") };
            let opening = level
                .opening
                .map(|cell| format!("the opening is \"{}\"; ", self.game.say_branch(self.game.root(), cell)));
            format!("{name}: {}{}.", opening.unwrap_or_default(), self.result(&level.value))
        })?;
        self.solution
            .plain
            .iter()
            .try_for_each(|plain| writeln!(f, "  By backward induction, {}.", self.result(&plain.result())))
    }

    fn say_plan(&self, player: Player, plan: &Plan) -> String {
        format!("\"{}\"", plan.name(self.game, player))
    }

    fn write_inference(&self, f: &mut Formatter, inference: &Inference) -> fmt::Result {
        let game = self.game;
        let name = capitalised(inference.direction.name());
        writeln!(f, "\n{name} (a plan lists a player's actions in the order of the tree)")?;
        self.lines(f, 2, 24, inference.rounds.iter().enumerate(), |(index, round)| {
            let groups: Vec<&[Struck]> = round.chunk_by(|a, b| (a.player, a.node) == (b.player, b.node)).collect();
            let say = |group: &&[Struck]| {
                let plans = listed_up_to(self.most(3), group.iter().map(|it| self.say_plan(it.player, &it.plan)));
                let how = if index == 0 && inference.direction == Direction::Backward { "weakly " } else { "" };
                let (player, place) = (game.say_player(group[0].player), self.place_of_choice(group[0].node));
                format!("{player} drops {plans}, {how}dominated {place}")
            };
            let more = groups.len().saturating_sub(self.most(4));
            let more = (more > 0).then(|| format!("and {} more", thousands(more)));
            format!("Round {}: {}.", index + 1, joined(groups.iter().take(self.most(4)).map(say).chain(more), "; "))
        })?;
        if inference.rounds.is_empty() {
            writeln!(f, "  No plan is dominated at any decision.")?;
        }
        let movers = game.each_player().filter(|&player| game.decisions().any(|(_, seat)| seat.player == player));
        self.lines(f, 2, 12, movers, |player| {
            let plans = inference.left[player.index()].iter().map(|plan| self.say_plan(player, plan));
            format!("{} is left with {}.", game.say_player(player), listed_up_to(self.most(4), plans))
        })?;
        let Some(plain) = &self.solution.plain else { return Ok(()) };
        writeln!(f, "  By backward induction, {}.", self.result(&plain.result()))?;
        self.write_changes(f, plain)
    }

    fn inference_json(&self, inference: &Inference) -> Json {
        let plan = |player: Player, plan: &Plan| {
            let moves: Json = plan
                .moves(self.game, player)
                .map(|(node, seat, action)| self.move_json(Move { node, seat, action }))
                .collect();
            json!({"player": self.player(player), "moves": moves})
        };
        let struck = |it: &Struck| merged(plan(it.player, &it.plan), json!({"dominated_at": self.id(it.node)}));
        let rounds: Json = inference.rounds.iter().map(|round| round.iter().map(struck).collect::<Json>()).collect();
        let left = self
            .game
            .each_player()
            .flat_map(|player| inference.left[player.index()].iter().map(move |it| plan(player, it)));
        let results: Json = inference.values.iter().map(|value| self.value_json(value)).collect();
        merged(
            self.value_json(&self.solution.value),
            json!({"rounds": rounds, "left": left.collect::<Json>(), "results": results}),
        )
    }

    fn write_doubt(&self, f: &mut Formatter, Doubt { probability, replies }: &Doubt) -> fmt::Result {
        writeln!(f, "\nBest replies to a move that is ruled out, with a doubt of {}", probability.percent())?;
        if replies.is_empty() {
            return writeln!(f, "  None: nobody else has a choice after such a move.");
        }
        writeln!(
            f,
            "  The doubt is the probability that its player will go on making such moves. This is not an equilibrium."
        )?;
        self.lines(f, 2, 8, replies.iter(), |reply| self.say_reply(reply, probability))
    }

    fn say_reply(&self, reply: &Reply, doubt: &Number) -> String {
        let (game, after, Move { node, seat, action: usual }) = (self.game, reply.after, reply.usual);
        let changes = reply
            .changes
            .iter()
            .map(|(above, action)| format!("{} above {}", self.action(node, seat, *action), above.brief()));
        let changes = match reply.changes.is_empty() {
            true => "No doubt changes that".to_owned(),
            false => format!("It changes from {} to {}", self.action(node, seat, usual), joined(changes, ", and to ")),
        };
        let is_next =
            game.branches(after.node).iter().any(|branch| branch.to == node) && game.seats(after.node).len() == 1;
        format!(
            "If {} plays {} {}, {}'s best reply{} is {}. {changes}.",
            game.say_player(after.seat.player),
            self.action(after.node, after.seat, after.action),
            self.place(after.node),
            game.say_player(seat.player),
            if is_next { String::new() } else { format!(" {}", self.place(node)) },
            self.action(node, seat, reply.action(doubt)),
        )
    }

    fn doubt_json(&self, Doubt { probability, replies }: &Doubt) -> Json {
        let reply = |reply: &Reply| {
            let label = |action| self.game.action(reply.usual.node, reply.usual.seat, action);
            let changes = reply.changes.iter().map(|(above, action)| json!({"above": above, "action": label(*action)}));
            let more = json!({
                "after": self.move_json(reply.after),
                "equilibrium_action": label(reply.usual.action),
                "changes": changes.collect::<Json>(),
                "text": self.say_reply(reply, probability),
            });
            merged(self.move_json(Move { action: reply.action(probability), ..reply.usual }), more)
        };
        json!({"probability": probability, "replies": replies.iter().map(reply).collect::<Json>()})
    }
}
