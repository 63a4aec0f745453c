//! Follows the shares through time, to see what becomes of them.

use super::field::{Field, NOISE, State};

/// Steps times payoffs, and steps.
const WORK: usize = 100_000_000;
const STEPS: usize = 2_000_000;
/// Changes of direction that make a share one that goes round, and that are enough to stop at.
const TURNS: [usize; 2] = [8, 200];
const SAMPLES: usize = 400;
/// The size of a push where all forces are alike, how far a share must then go to have left, and the steps to wait.
const PUSH: f64 = 1e-4;
const AWAY: f64 = 0.02;
const PUSHED_STEPS: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Settles,
    GoesRound,
    /// Neither was seen within the limit on work.
    StillMoving,
}

pub struct Course {
    pub fate: Fate,
    /// Whether play settles, but leaves after the slightest push.
    pub is_upset: bool,
    /// How long play was followed.
    pub time: f64,
    /// By player and plan: at the end or, if play goes round, on average. So too the next two.
    pub shares: Vec<Vec<f64>>,
    pub payoffs: Vec<f64>,
    /// Of each profile.
    pub frequencies: Vec<f64>,
    /// Times and the shares then, player after player, for as long as there is something new to see.
    pub history: Vec<(f64, Vec<f64>)>,
}

fn is_within(distance: f64, these: &[f64], those: &[f64]) -> bool {
    these.iter().zip(those).all(|(this, that)| (this - that).abs() < distance)
}

impl Field {
    fn frequencies(&self, shares: &[f64]) -> impl Iterator<Item = f64> {
        self.plans.chunks_exact(self.players.len()).map(|plans| plans.iter().map(|&plan| shares[plan]).product())
    }

    fn rate(&self, state: &State, plan: usize) -> f64 {
        state.growth()[plan] * state.shares[plan] + self.inflow[plan]
    }

    /// A rate that counts as none.
    fn still(&self) -> f64 {
        1e-8 * self.slowest
    }

    fn is_at_rest(&self, state: &State) -> bool {
        let still = self.still();
        state.growth().iter().enumerate().all(|(plan, &growth)| {
            // However rare a plan is, it will upset the rest if it is gaining, and may show in the payoffs until it has died.
            let is_gaining = growth > 100.0 * still;
            let is_dying =
                growth < -100.0 * still && self.inflow[plan] == 0.0 && state.shares[plan] > still / self.fastest;
            self.rate(state, plan).abs() <= still && !is_gaining && !is_dying
        })
    }

    /// What becomes of play, after how many steps, and the step at which a share has gone round a few times.
    fn run(&self, state: &mut State) -> (Fate, usize, usize) {
        let most = STEPS.min(WORK / self.payoffs.len());
        let moving = 100.0 * self.still().max(2.0 * NOISE * self.fastest);
        let (mut turns, mut shown, mut last_turn) = (vec![(0, 0.0); state.shares.len()], None, 0);
        // Mutation can wind a spiral down, however slowly.
        let enough = if self.inflow.iter().all(|&rate| rate == 0.0) { TURNS[1] } else { usize::MAX };
        let (mut step, mut attempts) = (0, 0);
        while attempts < most {
            attempts += self.advance(state);
            step += 1;
            if self.is_at_rest(state) {
                return (Fate::Settles, step, step);
            }
            for (plan, (count, heading)) in turns.iter_mut().enumerate() {
                let rate = self.rate(state, plan);
                if rate.abs() > moving && std::mem::replace(heading, rate) * rate < 0.0 {
                    *count += 1;
                    if *count >= TURNS[0] {
                        (shown, last_turn) = (shown.or(Some(step)), step);
                    }
                    if *count == enough {
                        return (Fate::GoesRound, step, shown.unwrap_or(step));
                    }
                }
            }
        }
        match shown.filter(|_| last_turn > step / 2) {
            Some(shown) => (Fate::GoesRound, step, shown),
            None => (Fate::StillMoving, step, step),
        }
    }

    /// Whether play leaves a resting point when a little is added to every share, in either of two uneven ways.
    fn is_upset(&self, rest: &[f64]) -> bool {
        // The push must stay slight even when the largest payoff multiplies it.
        let push = PUSH * self.slowest / self.fastest;
        let steps = PUSHED_STEPS.min(WORK / 10 / self.payoffs.len());
        [1.0, -1.0].into_iter().any(|side| {
            // Multiples of an irrational number share no symmetry with the game.
            let weight =
                |plan: usize| 1.0 + side * (((plan + 1).pow(2) as f64 * std::f64::consts::SQRT_2).fract() - 0.5);
            // A large share would round a very small push away.
            let pushed = |(plan, share): (usize, &f64)| share + push.max(100.0 * NOISE * share) * weight(plan);
            let mut state = self.start(&rest.iter().enumerate().map(pushed).collect::<Vec<_>>());
            for _ in 0..steps {
                self.advance(&mut state);
                if !is_within(AWAY, &state.shares, rest) {
                    return true;
                }
                if state.time * self.slowest * push > 100.0 {
                    break;
                }
            }
            false
        })
    }

    /// How many of the steps show play coming to `end`, and staying a while.
    fn steps_to_show(&self, start: &[f64], end: &[f64], steps: usize) -> usize {
        let (mut state, mut shown) = (self.start(start), 0);
        while shown < steps && !is_within(0.002, &state.shares, end) {
            self.advance(&mut state);
            shown += 1;
        }
        let until = (1.25 * state.time).max(5.0 / self.fastest);
        while state.time < until && shown < steps + SAMPLES {
            self.advance(&mut state);
            shown += 1;
        }
        shown
    }

    /// How often each profile is played over the time of so many more steps.
    fn average(&self, state: &mut State, steps: usize) -> Vec<f64> {
        let (mut last, from): (Vec<f64>, _) = (self.frequencies(&state.shares).collect(), state.time);
        let mut sums = vec![0.0; last.len()];
        for _ in 0..steps {
            let before = state.time;
            self.advance(state);
            for ((sum, last), now) in sums.iter_mut().zip(&mut last).zip(self.frequencies(&state.shares)) {
                *sum += (std::mem::replace(last, now) + now) / 2.0 * (state.time - before);
            }
        }
        sums.into_iter().map(|sum| sum / (state.time - from)).collect()
    }

    pub fn follow(&self, start: &[f64]) -> Course {
        let mut end = self.start(start);
        let (fate, steps, mut shown) = self.run(&mut end);
        let (time, is_upset) = (end.time, fate == Fate::Settles && self.is_upset(&end.shares));
        if fate == Fate::Settles {
            shown = self.steps_to_show(start, &end.shares, steps);
        }
        let (mut state, mut history) = (self.start(start), Vec::new());
        for step in 0..=shown {
            if step % shown.div_ceil(SAMPLES) == 0 || step == shown {
                history.push((state.time, state.shares.clone()));
            }
            self.advance(&mut state);
        }
        let frequencies = match fate {
            Fate::GoesRound => self.average(&mut end, steps.min(100 * shown)),
            Fate::Settles | Fate::StillMoving => self.frequencies(&end.shares).collect(),
        };
        let (mut shares, mut payoffs, width) = (vec![0.0; start.len()], self.floors.clone(), self.players.len());
        for (index, (&plan, payoff)) in self.plans.iter().zip(&self.payoffs).enumerate() {
            shares[plan] += frequencies[index / width];
            payoffs[index % width] += frequencies[index / width] * payoff;
        }
        let shares = self.players.iter().map(|own| shares[own.clone()].to_vec()).collect();
        Course { fate, is_upset, time, shares, payoffs, frequencies, history }
    }
}
