//! Random games with loops, against value iteration in floating point and a test of every one-move deviation.

use fastrand::Rng;
use hindsolve_tree::{ErrorKind, Model, Options, Report, Ties};
use serde_json::{Value as Json, json};

use crate::{model, to_f64, trembling};

const CLOSE: f64 = 1e-7;

/// A cell pays, and then leads to states by chance; what is left of 1 is the chance of an end.
struct Cell {
    pays: Vec<f64>,
    discounts: Vec<f64>,
    next: Vec<(usize, f64)>,
}

/// Each mover has two actions, the last mover's varying fastest.
struct State {
    movers: Vec<usize>,
    cells: Vec<Cell>,
}

struct Game {
    players: usize,
    states: Vec<State>,
    tremble: f64,
}

/// For each state and mover, the probability of meaning to take the second action.
type Profile = Vec<Vec<f64>>;

impl Game {
    fn random(rng: &mut Rng, players: usize) -> Self {
        let (count, spread) = (rng.usize(1..=5), rng.choice([2, 9]).unwrap());
        let state = |_| {
            let first = rng.usize(..players);
            let movers = if players > 1 && rng.u8(..6) == 0 { vec![first, (first + 1) % players] } else { vec![first] };
            let cell = |_| {
                let (chances, is_discounted): (&[f64], _) = rng
                    .choice([
                        (&[][..], false),
                        (&[0.75], false),
                        (&[0.5, 0.25], false),
                        (&[1.0], true),
                        (&[0.5, 0.5], true),
                    ])
                    .unwrap();
                Cell {
                    pays: (0..players).map(|_| f64::from(rng.i32(-spread..=spread))).collect(),
                    discounts: (0..players)
                        .map(|_| if is_discounted { rng.choice([0.5, 0.75]).unwrap() } else { 1.0 })
                        .collect(),
                    next: chances.iter().map(|&chance| (rng.usize(..count), chance)).collect(),
                }
            };
            State { cells: (0..1 << movers.len()).map(cell).collect(), movers }
        };
        let states = (0..count).map(state).collect();
        Self { players, states, tremble: if rng.u8(..5) == 0 { 0.125 } else { 0.0 } }
    }

    /// An action's label holds its state, so that the reported strategy can be read back.
    fn to_model(&self) -> Model {
        let write = |(index, state): (usize, &State)| {
            let cell = |cell: &Cell| {
                let draws = cell
                    .next
                    .iter()
                    .enumerate()
                    .map(|(n, (to, p))| (n.to_string(), json!({"p": p, "then": format!("s{to}")})));
                let end = ("end".to_owned(), json!({"p": "rest", "then": vec![0; self.players]}));
                json!({"pay": cell.pays, "discount": cell.discounts, "then": {"chance": draws.chain([end]).collect::<Json>()}})
            };
            let mut cells: Vec<Json> = state.cells.iter().map(cell).collect();
            while cells.len() > 1 {
                cells = cells
                    .chunks(2)
                    .map(|two| json!({format!("{index} no"): two[0], format!("{index} yes"): two[1]}))
                    .collect();
            }
            let names: Vec<String> = state.movers.iter().map(|mover| format!("P{mover}")).collect();
            let node = if let [only] = &names[..] {
                json!({only: cells[0]})
            } else {
                json!({"simultaneous": names, "actions": cells[0]})
            };
            (format!("s{index}"), node)
        };
        let players: Json = (0..self.players).map(|player| format!("P{player}")).collect();
        model(&json!({"players": players, "subgames": self.states.iter().enumerate().map(write).collect::<Json>(), "game": "s0"}).to_string())
    }

    fn worth(&self, state: usize, meant: &[f64], player: usize, values: &[f64]) -> f64 {
        let share = |(index, cell): (usize, &Cell)| {
            let taken =
                meant.iter().rev().enumerate().map(|(bit, yes)| if index >> bit & 1 == 1 { *yes } else { 1.0 - yes });
            let chance: f64 = taken.map(|p| p * (1.0 - self.tremble) + (1.0 - p) * self.tremble).product();
            chance
                * (cell.pays[player]
                    + cell.discounts[player] * cell.next.iter().map(|&(to, p)| p * values[to]).sum::<f64>())
        };
        self.states[state].cells.iter().enumerate().map(share).sum()
    }

    fn iterate(&self, step: impl Fn(usize, &[f64]) -> f64) -> Vec<f64> {
        (0..90).fold(vec![0.0; self.states.len()], |values, _| {
            (0..values.len()).map(|state| step(state, &values)).collect()
        })
    }

    fn reachable(&self) -> Vec<usize> {
        let mut found = vec![0];
        for _ in &self.states {
            let next = found.iter().flat_map(|&state| &self.states[state].cells).flat_map(|cell| &cell.next);
            found = next.map(|&(to, _)| to).chain([0]).collect();
            found.sort();
            found.dedup();
        }
        found
    }

    /// The payoffs, if no change of one move pays anywhere.
    fn payoffs_if_stable(&self, profile: &Profile) -> Option<Vec<f64>> {
        let payoff = |player| {
            let values = self.iterate(|state, values| self.worth(state, &profile[state], player, values));
            let is_tempted = |state: usize| {
                self.states[state].movers.iter().position(|&mover| mover == player).is_some_and(|seat| {
                    [0.0, 1.0].into_iter().any(|action| {
                        let mut changed = profile[state].clone();
                        changed[seat] = action;
                        self.worth(state, &changed, player, &values) > values[state] + CLOSE
                    })
                })
            };
            (!self.reachable().into_iter().any(is_tempted)).then_some(values[0])
        };
        (0..self.players).map(payoff).collect()
    }

    fn pure_equilibria(&self) -> Vec<Vec<f64>> {
        let seats: usize = self.states.iter().map(|state| state.movers.len()).sum();
        let profile = |code: usize| {
            let mut bits = (0..).map(move |bit| (code >> bit & 1) as f64);
            self.states.iter().map(|state| bits.by_ref().take(state.movers.len()).collect()).collect()
        };
        (0..1 << seats).filter_map(|code| self.payoffs_if_stable(&profile(code))).collect()
    }

    fn read_profile(&self, strategy: &Json) -> Profile {
        let mut profile: Profile = self.states.iter().map(|state| vec![0.0; state.movers.len()]).collect();
        for decision in strategy.as_array().unwrap() {
            let state: usize = decision["action"].as_str().unwrap()[..1].parse().unwrap();
            let seat =
                self.states[state].movers.iter().position(|mover| decision["player"] == format!("P{mover}")).unwrap();
            let mixed = decision.get("probabilities").map(|both| to_f64(&both[1]));
            profile[state][seat] = mixed.or(decision["action_index"].as_f64()).unwrap();
        }
        profile
    }
}

fn floats(list: &Json) -> Vec<f64> {
    list.as_array().unwrap().iter().map(to_f64).collect()
}

fn is_among(payoffs: &[f64], all: &[Vec<f64>]) -> bool {
    all.iter().any(|other| payoffs.iter().zip(other).all(|(a, b)| (a - b).abs() < CLOSE))
}

#[test]
fn no_one_move_deviation_pays_and_no_equilibrium_is_missed() {
    let (mut looping, mut several, mut none) = (0, 0, 0);
    for seed in 0..1200 {
        let mut rng = Rng::with_seed(seed);
        let game = Game::random(&mut rng, 2 + seed as usize % 2);
        let mut options = trembling(&game.tremble.to_string());
        options.ties = rng.choice([Ties::First, Ties::Last, Ties::Kind, Ties::Spiteful]).unwrap();
        let (built, expected) = (game.to_model().game().unwrap(), game.pure_equilibria());
        let solution = match built.solve(&options) {
            Ok(solution) => solution,
            Err(error) => {
                assert!(error.kind() == ErrorKind::Unsupported && expected.is_empty(), "seed {seed}: {error}");
                none += 1;
                continue;
            }
        };
        let report = Report::new(&solution).with_steps();
        let found = serde_json::to_value(&report).unwrap();
        let payoffs = game.payoffs_if_stable(&game.read_profile(&found["strategy"]));
        assert!(is_among(&floats(&found["payoffs"]), payoffs.as_slice()), "seed {seed}");
        assert!(format!("{report}{}{}", report.svg(), report.dot()).contains("Assumptions"));
        if found["claim"] == "stationary_equilibrium" {
            let listed: Vec<Vec<f64>> = found["stationary"]["payoffs"].as_array().unwrap().iter().map(floats).collect();
            assert!(
                listed.iter().all(|it| is_among(it, &expected)) && expected.iter().all(|it| is_among(it, &listed)),
                "seed {seed}"
            );
            (looping, several) = (looping + 1, several + usize::from(listed.len() > 1));
        }
    }
    assert!(
        looping > 900 && several > 30 && none > 10,
        "{looping} with loops, {several} with several, {none} with none"
    );
}

#[test]
fn one_player_agrees_with_value_iteration() {
    for seed in 0..1000 {
        let game = Game { tremble: 0.0, ..Game::random(&mut Rng::with_seed(seed), 1) };
        let best = game
            .iterate(|state, values| game.worth(state, &[0.0], 0, values).max(game.worth(state, &[1.0], 0, values)));
        let built = game.to_model().game().unwrap();
        let found = built.solve(&Options::default()).unwrap().payoffs().unwrap()[0].to_f64();
        assert!((found - best[0]).abs() < CLOSE, "seed {seed}: {found} against {}", best[0]);
    }
}

#[test]
fn bold_play_is_best_in_a_long_unfair_gamble() {
    let bet = "{chance: {win: {p: 2/5, then: holding(n + s)}, lose: {p: rest, then: holding(n - s)}}}";
    let choice = format!("{{G: {{stake: {{for: {{s: \"1..min(n, 64 - n)\"}}, then: {bet}}}}}}}");
    let text = format!(
        "players: [G]\nsubgames:\n  holding(n): {{if: 0 < n < 64, then: {choice}, else: n / 64}}\ngame: holding(16)"
    );
    assert_eq!(crate::report(&model(&text))["payoffs"], json!(["4/25"]));
}
