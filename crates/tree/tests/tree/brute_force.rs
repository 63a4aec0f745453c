//! Random trees with many ties, against a check of every strategy profile by the definitions.
//!
//! Every probability here is a short binary fraction, so floating point is exact.

use std::collections::BTreeSet;

use fastrand::Rng;
use hindsolve_tree::{ErrorKind, Model, Number, Options, Ties};
use serde_json::{Value as Json, json};

use crate::{model, report_with, trembling};

#[derive(Clone)]
struct Tree {
    pays: Vec<i64>,
    /// Player and number of actions, for each who moves here; none at a leaf or a chance node.
    movers: Vec<(usize, usize)>,
    chances: Vec<f64>,
    children: Vec<Tree>,
    /// Where this node's movers are in a profile.
    slot: usize,
}

#[derive(Clone, Copy)]
struct Recipe {
    players: usize,
    is_ranked: bool,
    has_stages: bool,
}

fn grow(rng: &mut Rng, recipe: Recipe, depth: usize) -> Tree {
    let is_leaf = depth == 0 || rng.u8(..5) == 0;
    let has_pay = is_leaf || (!recipe.is_ranked && rng.u8(..4) == 0);
    let pays = (0..recipe.players).map(|_| if has_pay { rng.i64(0..3) } else { 0 }).collect();
    let mut tree = Tree { pays, movers: vec![], chances: vec![], children: vec![], slot: 0 };
    let first = rng.usize(..recipe.players);
    match rng.u8(..6) {
        _ if is_leaf => return tree,
        0 if !recipe.is_ranked => tree.chances = rng.choice([vec![0.5, 0.5], vec![0.25, 0.0, 0.75]]).unwrap(),
        1 | 2 if recipe.has_stages && recipe.players > 1 => {
            tree.movers = (0..rng.usize(2..=recipe.players)).map(|seat| ((first + seat) % recipe.players, 2)).collect();
        }
        _ => tree.movers = vec![(first, rng.choice([1, 2, 2, 2, 3]).unwrap())],
    }
    for _ in 0..tree.chances.len().max(tree.movers.iter().map(|mover| mover.1).product()) {
        let twin = tree.children.last().filter(|_| rng.u8(..6) == 0).cloned();
        let below = if tree.movers.len() > 1 { rng.usize(..depth) } else { depth - 1 };
        tree.children.push(twin.unwrap_or_else(|| grow(rng, recipe, below)));
    }
    tree
}

impl Tree {
    fn number(&mut self, slots: &mut Vec<(usize, usize)>) {
        self.slot = slots.len();
        slots.extend(&self.movers);
        self.children.iter_mut().for_each(|child| child.number(slots));
    }

    /// Equal subtrees get one name, so that they are shared.
    fn write(&self, recipe: Recipe, subgames: &mut Vec<Json>) -> Json {
        if self.children.is_empty() {
            return if recipe.is_ranked { json!(format!("{:?}", self.pays)) } else { json!(self.pays) };
        }
        let mut cells: Vec<Json> = self.children.iter().map(|child| child.write(recipe, subgames)).collect();
        for &(_, actions) in self.movers.iter().rev() {
            let named =
                |cells: &[Json]| cells.iter().enumerate().map(|(i, cell)| (i.to_string(), cell.clone())).collect();
            cells = cells.chunks(actions).map(named).collect();
        }
        let names: Vec<String> = self.movers.iter().map(|mover| format!("P{}", mover.0)).collect();
        let draws = self
            .chances
            .iter()
            .zip(&cells)
            .enumerate()
            .map(|(i, (p, then))| (i.to_string(), json!({"p": p, "then": then})));
        let node = match &names[..] {
            [] => json!({"chance": draws.collect::<Json>()}),
            [only] => json!({only: cells[0]}),
            _ => json!({"simultaneous": names, "actions": cells[0]}),
        };
        let index = subgames.iter().position(|known| *known == node).unwrap_or(subgames.len());
        subgames.extend((index == subgames.len()).then_some(node));
        if recipe.is_ranked {
            json!(format!("s{index}"))
        } else {
            json!({"pay": self.pays, "then": format!("s{index}")})
        }
    }

    fn to_model(&self, recipe: Recipe) -> Model {
        let mut subgames = Vec::new();
        let mut file = json!({"game": self.write(recipe, &mut subgames)});
        file["players"] = (0..recipe.players).map(|player| format!("P{player}")).collect();
        file["subgames"] = subgames.into_iter().enumerate().map(|(index, node)| (format!("s{index}"), node)).collect();
        let outcomes: Vec<_> = profiles(&vec![(0, 3); recipe.players]);
        for player in (0..recipe.players).filter(|_| recipe.is_ranked) {
            let tier = |pay| {
                outcomes.iter().filter(|pays| pays[player] == pay).map(|pays| format!("{pays:?}")).collect::<Json>()
            };
            file["rankings"][format!("P{player}")] = [2, 1, 0].map(tier).into_iter().collect();
        }
        model(&file.to_string())
    }

    fn weights(&self, profile: &[usize], tremble: f64) -> Vec<f64> {
        let mut weights = if self.movers.is_empty() { self.chances.clone() } else { vec![1.0] };
        for (&(_, actions), &meant) in self.movers.iter().zip(&profile[self.slot..]) {
            let slip = if actions == 1 { 0.0 } else { tremble };
            let chance = |action| if action == meant { 1.0 - slip } else { slip / (actions - 1) as f64 };
            weights =
                weights.iter().flat_map(|weight| (0..actions).map(move |action| weight * chance(action))).collect();
        }
        weights
    }

    fn payoff(&self, player: usize, profile: &[usize], tremble: f64) -> f64 {
        let below = self.weights(profile, tremble).into_iter().zip(&self.children).filter(|(weight, _)| *weight > 0.0);
        self.pays[player] as f64
            + below.map(|(weight, child)| weight * child.payoff(player, profile, tremble)).sum::<f64>()
    }

    /// The actions that are played, in preorder.
    fn play(&self, profile: &[usize]) -> Vec<usize> {
        let below = self.weights(profile, 0.0).into_iter().zip(&self.children).filter(|(weight, _)| *weight > 0.0);
        profile[self.slot..][..self.movers.len()]
            .iter()
            .copied()
            .chain(below.flat_map(|(_, child)| child.play(profile)))
            .collect()
    }

    /// For each profile, whether no player has any strategy that does better in this subgame.
    fn nash(&self, slots: &[(usize, usize)], profiles: &[Vec<usize>], tremble: f64) -> Vec<bool> {
        let mut is_nash = vec![true; profiles.len()];
        for player in 0..self.pays.len() {
            let others = |profile: &[usize]| {
                profile.iter().zip(slots).fold(0, |code, (&action, &(owner, actions))| {
                    code * actions + if owner == player { 0 } else { action }
                })
            };
            let payoffs: Vec<f64> = profiles.iter().map(|profile| self.payoff(player, profile, tremble)).collect();
            let mut best = vec![f64::MIN; profiles.len()];
            profiles
                .iter()
                .zip(&payoffs)
                .for_each(|(profile, &payoff)| best[others(profile)] = best[others(profile)].max(payoff));
            (0..profiles.len()).for_each(|index| is_nash[index] &= payoffs[index] == best[others(&profiles[index])]);
        }
        is_nash
    }

    fn perfect(&self, slots: &[(usize, usize)], profiles: &[Vec<usize>], tremble: f64) -> Vec<bool> {
        let below = self.children.iter().filter(|child| !child.children.is_empty());
        below
            .map(|child| child.perfect(slots, profiles, tremble))
            .fold(self.nash(slots, profiles, tremble), |a, b| a.iter().zip(b).map(|(a, b)| a & b).collect())
    }
}

fn profiles(slots: &[(usize, usize)]) -> Vec<Vec<usize>> {
    slots.iter().fold(vec![vec![]], |all, &(_, actions)| {
        all.iter().flat_map(|start| (0..actions).map(move |action| [&start[..], &[action]].concat())).collect()
    })
}

/// Payoffs, or the outcome named after them, in a form that sorts.
fn result(value: &Json) -> String {
    let number = |payoff: &Json| payoff.as_str().unwrap().parse::<Number>().unwrap().to_f64();
    let payoffs: Vec<f64> = match value {
        Json::String(outcome) => serde_json::from_str(outcome).unwrap(),
        payoffs => payoffs.as_array().unwrap().iter().map(number).collect(),
    };
    format!("{payoffs:?}")
}

/// Checks one game, and gives the number of its outcomes that rest on threats; `None` if it was not comparable.
fn check(seed: u64, tremble: f64) -> Option<usize> {
    let mut rng = Rng::with_seed(seed);
    let recipe = Recipe {
        players: rng.choice([1, 2, 2, 2, 3, 3])?,
        is_ranked: tremble == 0.0 && rng.u8(..4) == 0,
        has_stages: rng.bool(),
    };
    let (mut tree, mut slots) = (grow(&mut rng, recipe, 2 + seed as usize % 3), Vec::new());
    tree.number(&mut slots);
    if slots.iter().map(|slot| slot.1 as f64).product::<f64>() > 600.0 {
        return None;
    }
    let (model, profiles) = (tree.to_model(recipe), profiles(&slots));
    let mut options: Options = trembling(&tremble.to_string());
    options.ties = rng.choice([Ties::First, Ties::Last, Ties::Kind, Ties::Spiteful])?;
    if let Err(error) = model.game().unwrap().solve(&options) {
        assert!(
            error.kind() == ErrorKind::Unsupported && (recipe.is_ranked || recipe.players == 3),
            "seed {seed}: {error}"
        );
        return None;
    }
    let (nash, perfect) = (tree.nash(&slots, &profiles, tremble), tree.perfect(&slots, &profiles, tremble));
    let marked = |marks: &[bool]| {
        profiles.iter().zip(marks).filter(|(_, mark)| **mark).map(|(profile, _)| profile).collect::<Vec<_>>()
    };
    let (nash, perfect) = (marked(&nash), marked(&perfect));
    let payoffs = |profile: &[usize]| {
        format!("{:?}", (0..recipe.players).map(|player| tree.payoff(player, profile, tremble)).collect::<Vec<_>>())
    };
    let [one, all] =
        if recipe.is_ranked { ["outcome", "equilibrium_outcomes"] } else { ["payoffs", "equilibrium_payoffs"] };

    let found = report_with(&model, &options, |report| {
        if tremble > 0.0 { report } else { report.with_threats().unwrap().with_normal_form().unwrap() }
    });
    let expected: BTreeSet<String> = perfect.iter().map(|profile| payoffs(profile)).collect();
    assert_eq!(
        found["equilibrium_count"],
        json!((!perfect.is_empty()).then(|| perfect.len().to_string())),
        "seed {seed}"
    );
    assert_eq!(found[all].as_array()?.iter().map(result).collect::<BTreeSet<_>>(), expected, "seed {seed}");
    let is_pure = found["strategy"].as_array()?.iter().all(|decision| decision["probabilities"].is_null());
    assert!(!is_pure || expected.contains(&result(&found[one])), "seed {seed}");
    if tremble > 0.0 {
        return Some(0);
    }

    let cells =
        |mark: &str| found["normal_form"]["cells"].as_array().unwrap().iter().filter(|cell| cell[mark] == true).count();
    assert_eq!((cells("nash"), cells("subgame_perfect")), (nash.len(), perfect.len()), "seed {seed}");
    let outcomes = |profiles: &[&Vec<usize>]| {
        profiles.iter().map(|profile| (tree.play(profile), payoffs(profile))).collect::<BTreeSet<_>>()
    };
    let listed = found["threats"].as_array()?.iter().map(|outcome| {
        assert!(!outcome["held_up_by"].as_array().unwrap().is_empty());
        (serde_json::from_value(crate::column(&outcome["path"], "action_index")).unwrap(), result(&outcome[one]))
    });
    let listed: BTreeSet<(Vec<usize>, String)> = listed.collect();
    if perfect.is_empty() {
        assert!(listed.is_subset(&outcomes(&nash)), "seed {seed}");
    } else {
        assert_eq!(listed, &outcomes(&nash) - &outcomes(&perfect), "seed {seed}");
    }

    // The export shares nothing, so its strategy is a whole profile.
    let exported = crate::model(&model.game().unwrap().to_efg().unwrap().to_string());
    let again = report_with(&exported, &options, |report| report);
    assert_eq!(again["equilibrium_count"], found["equilibrium_count"], "seed {seed}");
    let profile: Vec<usize> = serde_json::from_value(crate::column(&again["strategy"], "action_index")).unwrap();
    assert!(!is_pure || (perfect.contains(&&profile) && payoffs(&profile) == result(&found[one])), "seed {seed}");
    Some(listed.len())
}

#[test]
fn counts_payoffs_threats_and_the_normal_form_agree() {
    let checked: Vec<usize> = (0..7000).filter_map(|seed| check(seed, 0.0)).collect();
    let with_threats = checked.iter().filter(|&&threats| threats > 0).count();
    assert!(checked.len() > 5000 && with_threats > 200, "{} games, {with_threats} with threats", checked.len());
}

#[test]
fn trembling_players_agree() {
    for tremble in [0.25, 0.5, 0.875] {
        assert!((0..400).filter_map(|seed| check(seed, tremble)).count() > 250);
    }
}
