//! The head of the text report: the advice, and what kind of claim it is.

use std::fmt::{self, Formatter};

use super::Report;
use crate::beliefs::depth::Depth;
use crate::game::{Kind, NodeId, Player, Value};
use crate::number::Number;
use crate::prose::{capitalised, counted, listed, listed_up_to, printable, thousands};
use crate::solution::Reasoning;
use crate::solve::equilibria::Gamble;
use crate::solve::stage;

impl Report<'_> {
    pub(super) fn write_answer(&self, f: &mut Formatter) -> fmt::Result {
        let (game, root, makeup) = (self.game, self.game.root(), &self.makeup);
        if !printable(&game.title).is_empty() {
            writeln!(f, "{}", printable(&game.title))?;
        }
        let parts = [
            (makeup.decisions, "decision"),
            (makeup.stages, "simultaneous stage"),
            (makeup.votes, "vote"),
            (makeup.chances, "chance event"),
        ];
        let parts = parts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun));
        let size = listed(parts.chain(game.has_loops().then(|| "no last move".to_owned())));
        let class = if game.has_hidden_moves() {
            " of hidden moves"
        } else if self.is_simultaneous() {
            ""
        } else {
            " of perfect information"
        };
        writeln!(
            f,
            "A game{class} for {}, with {}.",
            game.say_players(),
            if size.is_empty() { "no moves" } else { &size }
        )?;

        if !self.solution.is_solved() {
            return Ok(());
        }
        writeln!(f)?;
        match game.kind(root) {
            Kind::Decision(player) if self.fold.mixture(root).is_some() => {
                writeln!(f, "{} opens at random.", game.say_player(player))?;
            }
            Kind::Decision(player) => {
                let action = self.action(root, game.seats(root)[0], self.fold.pick(root));
                let (verb, tie) = match self.solution.is_equilibrium() {
                    true => ("should open", ", which ties for best"),
                    false if self.solution.is_inferred() => ("opens", ", one of several choices that are left"),
                    false => ("opens", ", by the rule for ties"),
                };
                writeln!(
                    f,
                    "{} {verb} with {action}{}.",
                    game.say_player(player),
                    if self.fold.is_tied(root) { tie } else { "" }
                )?;
            }
            Kind::Stage(_) if game.is_vote(root) => writeln!(f, "The game opens with a vote: {}.", self.moves(root))?,
            Kind::Stage(_) => writeln!(f, "The game opens with a simultaneous move: {}.", self.moves(root))?,
            Kind::Chance(_) => writeln!(f, "Chance moves first.")?,
            Kind::Leaf => {}
        }
        let is_sure = self.fold.tremble.is_none() && self.is_one_line();
        let lead = if !is_sure {
            "On average"
        } else if self.solution.play.is_endless {
            "In all"
        } else {
            "In the end"
        };
        writeln!(f, "{lead}, {}.", self.result(&self.solution.value))?;
        [self.warning(), self.claim(), self.say_depth()].iter().flatten().try_for_each(|line| writeln!(f, "{line}"))
    }

    /// Whether neither chance nor mixing splits the path of play.
    pub(super) fn is_one_line(&self) -> bool {
        self.solution.play.steps(self.fold).all(|step| step.probability == Number::ONE)
    }

    fn values(&self, values: &[Value]) -> String {
        listed_up_to(self.most(10), values.iter().map(|value| self.game.say_value(value)))
    }

    fn claim(&self) -> Option<String> {
        let stationary =
            "This is a stationary equilibrium: each choice is the same every time, and no change of one move pays.";
        Some(match &self.solution.reasoning {
            Reasoning::Unsolved => return None,
            Reasoning::Backward => return self.say_count(),
            Reasoning::Stationary(_) if self.game.players.len() == 1 => "No other plan does better.".to_owned(),
            Reasoning::Stationary(None) => format!("{stationary}\nOthers may give other payoffs; not all were tried."),
            Reasoning::Stationary(Some(values)) if values.iter().all(|value| *value == self.solution.value) => {
                format!("{stationary}\nNo pure stationary equilibrium gives other payoffs.")
            }
            Reasoning::Stationary(Some(values)) => {
                format!("{stationary}\nIt is one of several; the pure ones give {}.", self.values(values))
            }
            Reasoning::Levels(levels) if levels.len() == 1 => "This is level 0: all play evenly at random.".to_owned(),
            Reasoning::Levels(levels) => {
                let (level, below) = (levels.len() - 1, levels.len() - 2);
                format!(
                    "This is level {level}: each plays a best reply to others of level {below}. It need not be an equilibrium."
                )
            }
            Reasoning::Inference(found) => {
                match (found.direction.name(), counted(found.rounds.len(), "round"), &found.values[..]) {
                    (name, rounds, [_]) => format!("This is the only result that {name} leaves, after {rounds}."),
                    (name, rounds, values) => format!(
                        "This is one of several results that {name} leaves after {rounds}: {}. It need not be an equilibrium.",
                        self.values(values)
                    ),
                }
            }
        })
    }

    fn say_count(&self) -> Option<String> {
        let equilibria = self.solution.equilibria.as_ref().filter(|equilibria| !equilibria.count.is_zero())?;
        let noun = if self.game.rankings.is_some() { "outcome" } else { "payoffs" };
        let count = match equilibria.count.to_number() {
            Some(Number::ONE) if self.fold.mixed_stages() == 0 && self.solution.regret().is_none() => {
                return Some("This is the only pure subgame-perfect equilibrium.".to_owned());
            }
            Some(count) if count.heap_bits() <= self.most(100) => thousands(count),
            Some(count) => format!("about {}", count.rounded()),
            None => "too many to count".to_owned(),
        };
        if equilibria.values[..] == [self.solution.value.clone()] {
            return Some(format!("Pure subgame-perfect equilibria: {count}, all with the same {noun}."));
        }
        let how = if self.is_simultaneous() { "how ties and stages are settled" } else { "how ties are broken" };
        Some(format!(
            "Pure subgame-perfect equilibria: {count}. Depending on {how}, they give {}.",
            self.values(&equilibria.values)
        ))
    }

    fn say_depth(&self) -> Option<String> {
        match self.depth() {
            _ if self.game.players.len() == 1 || !self.solution.is_equilibrium() => None,
            Depth::Rounds(1) => {
                Some("The opening needs 1 level of belief in rationality: only the mover's own.".to_owned())
            }
            Depth::Rounds(rounds @ 2..) => Some(format!(
                "The opening needs {} levels of belief in rationality: that all are rational, that all believe so{}.",
                thousands(rounds),
                if rounds > 2 { ", and so on" } else { "" },
            )),
            _ => None,
        }
    }

    /// The first stage of a game with loops that has a weakly dominated action, though another equilibrium there has none.
    pub(super) fn dominated_stage(&self) -> Option<NodeId> {
        let (game, fold) = (self.game, self.fold);
        self.stages().take_while(|_| game.has_loops()).find(|&node| {
            let (seats, options) = (game.seats(node), fold.options(node));
            let is_taken = |best| stage::undominated(game, &seats, &options, best).contains(&fold.pick(node));
            fold.mixture(node).is_none() && !stage::pure_equilibria(game, &seats, &options).is_ok_and(is_taken)
        })
    }

    /// Where the advice relies on others to break a tie in the mover's favour or on a dominated action, or caution is not
    /// an equilibrium.
    pub(super) fn warning(&self) -> Option<String> {
        let game = self.game;
        if let Some(node) = self.solution.regret() {
            let why = "the worst that is feared is not what later ties bring";
            return Some(format!("This is cautious play, and not an equilibrium: {}, {why}.", self.place(node)));
        }
        if let Some(node) = self.dominated_stage() {
            return Some(format!(
                "But {}, someone takes an action that is never better than another and can be worse. The search found \
                 no stationary equilibrium without such an action.",
                self.place(node)
            ));
        }
        let &Gamble { node, ref worst, ref best, ref safest } = self.solution.equilibria.as_ref()?.gamble.as_ref()?;
        let seat = game.seats(node)[0];
        let share = |value: &[Number]| game.say_share(seat.player, value);
        let cause = match self.indifferent_after(node, seat.player) {
            Some(player) => format!("as the indifferent {} likes", game.say_player(player)),
            None if self.is_simultaneous() => "as later ties and stages are settled".to_owned(),
            None => "as later ties are broken".to_owned(),
        };
        let safest = safest
            .as_ref()
            .map(|(action, floor)| format!("; {} guarantees {}", self.action(node, seat, *action), share(floor)));
        let place = if node == game.root() { String::new() } else { format!("{}, ", self.place(node)) };
        Some(capitalised(&format!(
            "but {place}{} gives {} as much as {} or as little as {}, {cause}{}.",
            self.action(node, seat, self.fold.pick(node)),
            game.say_player(seat.player),
            share(best),
            share(worst),
            safest.unwrap_or_default(),
        )))
    }

    /// The next mover on the path from `start` who could do `victim` harm at no cost.
    fn indifferent_after(&self, start: NodeId, victim: Player) -> Option<Player> {
        let (game, fold) = (self.game, self.fold);
        let next = |&node: &NodeId| {
            matches!(game.kind(node), Kind::Decision(_)).then(|| game.branches(node)[fold.pick(node)].to)
        };
        std::iter::successors(Some(start), next).skip(1).find_map(|node| {
            let (Kind::Decision(player), options) = (game.kind(node), fold.options(node)) else { return None };
            let mut equals = stage::equals(game, game.seats(node)[0], &options, fold.pick(node));
            equals.any(|cell| game.prefers(victim, fold.value(node), &options[cell])).then_some(player)
        })
    }
}
