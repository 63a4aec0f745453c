//! The text, JSON and plot of evolution.

use std::fmt::{self, Formatter};

use serde_json::{Value as Json, json};

use super::Report;
use crate::analysis::evolution::{Evolution, Fate};
use crate::game::Player;
use crate::number::Number;
use crate::picture::plot::{CURVES, Curve, Panel, Plot};
use crate::prose::{figure, listed_up_to, printable};
use crate::solve::fold::Fold;

/// How much of play must give a result, for the populations to count as ending there.
const MOST: f64 = 0.9;
/// A share below this is not worth a mention.
const TRACE: f64 = 0.000_05;
const PANELS: usize = 6;
const UPSET: &str = "Play comes to rest, but the slightest push upsets it.";

fn percent(share: f64) -> String {
    format!("{}%", figure((share * 10_000.0).round() / 100.0, 4))
}

impl Report<'_> {
    fn backward_induction(&self) -> Option<&Fold<'_>> {
        if self.solution.is_equilibrium() { Some(self.fold) } else { self.solution.plain.as_ref() }
    }

    /// Whether play settles on backward induction's result; `None` if the game has none.
    fn agrees(&self, evolution: &Evolution) -> Option<bool> {
        let fold = self.backward_induction()?;
        let is_there = evolution.frequency(&fold.result()) >= MOST
            || (fold.mixed_stages() > 0 && evolution.is_near(&fold.result()));
        Some(evolution.course.fate == Fate::Settles && is_there)
    }

    fn choosers(&self, evolution: &Evolution) -> impl Iterator<Item = Player> {
        self.game.each_player().filter(|player| evolution.plans[player.index()].len() > 1)
    }

    fn say_start(&self, evolution: &Evolution) -> String {
        let mutation = match &evolution.mutation[..] {
            rates if rates.iter().all(Number::is_zero) => "no mutation".to_owned(),
            rates if rates.iter().all(|rate| *rate == rates[0]) => format!("mutation {}", rates[0].brief()),
            rates => format!("mutation {}", listed_up_to(6, rates.iter().map(Number::brief))),
        };
        format!(
            "Evolution from {}, with {mutation}",
            if evolution.is_even { "an even start" } else { "the given shares" }
        )
    }

    fn say_verdict(&self, evolution: &Evolution) -> Option<String> {
        let value = self.backward_induction().filter(|_| evolution.course.fate == Fate::Settles)?.result();
        let mut others = self.solution.equilibria.iter().flat_map(|equilibria| &equilibria.values);
        Some(match (self.agrees(evolution)?, evolution.frequency(&value)) {
            (true, often) if (MOST..1.0 - TRACE).contains(&often) => {
                format!("That is backward induction's result in {} of plays.", percent(often))
            }
            (true, _) => "That is backward induction's result.".to_owned(),
            _ if others.any(|other| evolution.frequency(other) >= MOST) => {
                "That is the result of another subgame-perfect equilibrium than the one reported.".to_owned()
            }
            _ => format!("That is not backward induction's result, {}.", self.game.say_value(&value)),
        })
    }

    pub(super) fn write_evolution(&self, f: &mut Formatter, evolution: &Evolution) -> fmt::Result {
        let (game, course) = (self.game, &evolution.course);
        writeln!(f, "\n{}", self.say_start(evolution))?;
        match course.fate {
            Fate::Settles if course.is_upset => writeln!(f, "  {UPSET} Until then:")?,
            Fate::Settles => writeln!(f, "  Play settles.")?,
            Fate::GoesRound => writeln!(f, "  Play goes round, and does not settle. On average over time:")?,
            Fate::StillMoving => {
                writeln!(f, "  Play is still moving at time {}, the limit on work. By then:", figure(course.time, 3))?
            }
        }
        self.lines(f, 2, 12, self.choosers(evolution), |player| {
            let mut plans: Vec<_> =
                course.shares[player.index()].iter().zip(&evolution.plans[player.index()]).collect();
            plans.retain(|(share, _)| **share >= TRACE);
            plans.sort_by(|a, b| b.0.total_cmp(a.0));
            let plans = plans.into_iter().map(|(share, plan)| format!("{} play \"{plan}\"", percent(*share)));
            format!("{}: {}.", game.say_player(player), listed_up_to(self.most(5), plans))
        })?;
        let payoffs = game.each_player().map(|player| {
            format!("{} gets {}", game.say_player(player), figure(evolution.plain_payoff(player.index()), 4))
        });
        writeln!(f, "  On average, {}.", listed_up_to(12, payoffs))?;
        self.say_verdict(evolution).iter().try_for_each(|verdict| writeln!(f, "  {verdict}"))
    }

    pub(super) fn evolution_json(&self, evolution: &Evolution) -> Json {
        let course = &evolution.course;
        json!({
            "settled": course.fate == Fate::Settles,
            "upset": course.is_upset,
            "goes_round": course.fate == Fate::GoesRound,
            "time": course.time,
            "plans": evolution.plans,
            "shares": course.shares,
            "payoffs": course.payoffs,
            "is_backward_induction": self.agrees(evolution),
        })
    }

    pub(super) fn evolution_plot(&self, evolution: &Evolution) -> Plot {
        let history = &evolution.course.history;
        let panel = |player: Player| {
            let names = &evolution.plans[player.index()];
            let first: usize = evolution.plans[..player.index()].iter().map(Vec::len).sum();
            let weight = |plan: usize| history.iter().map(|(_, shares)| shares[first + plan]).sum::<f64>();
            let mut plans: Vec<(usize, f64)> = (0..names.len()).map(|plan| (plan, weight(plan))).collect();
            plans.sort_by(|a, b| b.1.total_cmp(&a.1));
            plans.truncate(CURVES);
            plans.sort_by_key(|&(plan, _)| plan);
            let curve = |&(plan, _): &(usize, f64)| Curve {
                name: names[plan].clone(),
                pieces: vec![history.iter().map(|(time, shares)| (*time, shares[first + plan])).collect()],
            };
            let which = if names.len() > CURVES {
                format!("the {CURVES} commonest of {} plans", names.len())
            } else {
                "plans".into()
            };
            let title = format!("{}: shares of {which}", self.game.say_player(player));
            Panel { title, span: vec![0.0, 1.0], curves: plans.iter().map(curve).collect() }
        };
        let fate = match evolution.course.fate {
            Fate::Settles if evolution.course.is_upset => UPSET.to_owned(),
            Fate::Settles => format!("Play settles. {}", self.say_verdict(evolution).unwrap_or_default()),
            Fate::GoesRound => "Play goes round.".to_owned(),
            Fate::StillMoving => "Play is still moving.".to_owned(),
        };
        let cut = self.choosers(evolution).nth(PANELS).map(|_| format!("Only the first {PANELS} players are shown."));
        let caption = [printable(&self.game.title), self.say_start(evolution), fate, cut.unwrap_or_default()];
        Plot {
            caption: caption.into_iter().filter(|line| !line.is_empty()).collect(),
            across: ("time".to_owned(), 0.0, history[history.len() - 1].0),
            panels: self.choosers(evolution).take(PANELS).map(panel).collect(),
            bands: Vec::new(),
        }
    }
}
