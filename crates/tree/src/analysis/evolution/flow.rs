//! Follows the shares through time, by the classical method of Runge and Kutta.
//!
//! A share x moves at the rate (1 - P) x (its payoff - the mean) + P (even - x).

use std::ops::Range;

/// Steps times payoffs, and steps.
const WORK: usize = 200_000_000;
const STEPS: usize = 4_000_000;
/// A share that is not 0 is kept from underflowing to it, since it could then never come back.
const LEAST_SHARE: f64 = 1e-100;
/// Changes of direction that make a share one that goes round, and that are enough to stop at.
const TURNS: [usize; 2] = [8, 200];
const SAMPLES: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Settles,
    GoesRound,
    /// Neither was seen within the limit on work.
    StillMoving,
}

pub struct Course {
    pub fate: Fate,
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

pub struct Flow {
    /// Where each player's plans lie among all the shares.
    players: Vec<Range<usize>>,
    /// For each profile and player, the plan and the payoff.
    plans: Vec<usize>,
    payoffs: Vec<f64>,
    /// Each player's payoffs have had their least taken off, so that large ones lose no precision.
    floors: Vec<f64>,
    mutation: Vec<f64>,
    step: f64,
    /// The slowest force at work: the least rate of mutation, or gap between two payoffs of a player.
    slowest: f64,
}

/// The shares, and room to work in.
struct State {
    shares: Vec<f64>,
    /// The first holds the rates at the start of the last step.
    rates: [Vec<f64>; 4],
    trial: Vec<f64>,
}

impl State {
    fn new(start: &[f64]) -> Self {
        Self { shares: start.to_vec(), rates: [(); 4].map(|()| start.to_vec()), trial: start.to_vec() }
    }
}

impl Flow {
    /// `payoffs` has each player's for each profile, the first player's plan varying fastest.
    pub fn new(sizes: impl Iterator<Item = usize>, mut payoffs: Vec<f64>, mutation: Vec<f64>) -> Self {
        let players: Vec<_> = sizes.scan(0, |end, size| Some(std::mem::replace(end, *end + size)..*end)).collect();
        let mut plans = Vec::new();
        for mut code in 0..payoffs.len() / players.len() {
            for own in &players {
                plans.push(own.start + code % own.len());
                code /= own.len();
            }
        }
        let (mut forces, mut floors, mut fastest) = (mutation.clone(), Vec::new(), 0.0f64);
        for (player, rate) in mutation.iter().enumerate() {
            let mut own: Vec<f64> = payoffs.iter().copied().skip(player).step_by(players.len()).collect();
            own.sort_by(f64::total_cmp);
            payoffs.iter_mut().skip(player).step_by(players.len()).for_each(|payoff| *payoff -= own[0]);
            floors.push(own[0]);
            forces.extend(own.windows(2).map(|pair| (1.0 - rate) * (pair[1] - pair[0])));
            fastest = fastest.max((1.0 - rate) * (own[own.len() - 1] - own[0]) + rate);
        }
        let slowest = forces.into_iter().filter(|&force| force > 0.0).reduce(f64::min).unwrap_or(1.0);
        Self { players, plans, payoffs, floors, mutation, step: 0.25 / fastest.max(slowest), slowest }
    }

    fn rates(&self, shares: &[f64], rates: &mut [f64]) {
        // First what each plan earns, times its share.
        rates.fill(0.0);
        let width = self.players.len();
        for (plans, payoffs) in self.plans.chunks_exact(width).zip(self.payoffs.chunks_exact(width)) {
            let frequency: f64 = plans.iter().map(|&plan| shares[plan]).product();
            plans.iter().zip(payoffs).for_each(|(&plan, payoff)| rates[plan] += frequency * payoff);
        }
        for (own, mutation) in self.players.iter().zip(&self.mutation) {
            let (mean, even) = (rates[own.clone()].iter().sum::<f64>(), 1.0 / own.len() as f64);
            for plan in own.clone() {
                rates[plan] = (1.0 - mutation) * (rates[plan] - shares[plan] * mean) + mutation * (even - shares[plan]);
            }
        }
    }

    fn advance(&self, State { shares, rates, trial }: &mut State) {
        self.rates(shares, &mut rates[0]);
        for (stage, part) in [0.5, 0.5, 1.0].into_iter().enumerate() {
            for (plan, trial) in trial.iter_mut().enumerate() {
                *trial = shares[plan] + part * self.step * rates[stage][plan];
            }
            self.rates(trial, &mut rates[stage + 1]);
        }
        for (plan, share) in shares.iter_mut().enumerate() {
            *share += self.step / 6.0 * (rates[0][plan] + 2.0 * (rates[1][plan] + rates[2][plan]) + rates[3][plan]);
            if *share != 0.0 {
                *share = share.max(LEAST_SHARE);
            }
        }
        for own in &self.players {
            let total: f64 = shares[own.clone()].iter().sum();
            shares[own.clone()].iter_mut().for_each(|share| *share /= total);
        }
    }

    fn frequencies(&self, shares: &[f64]) -> impl Iterator<Item = f64> {
        self.plans.chunks_exact(self.players.len()).map(|plans| plans.iter().map(|&plan| shares[plan]).product())
    }

    /// What becomes of play, after how many steps, and the step at which a share has gone round a few times.
    fn run(&self, state: &mut State) -> (Fate, usize, usize) {
        let (most, still) = (STEPS.min(WORK / self.payoffs.len()), 1e-8 * self.slowest);
        let (mut turns, mut shown, mut last_turn) = (vec![(0, 0.0); state.shares.len()], None, 0);
        // Mutation can wind a spiral down, however slowly.
        let enough = if self.mutation.iter().all(|&rate| rate == 0.0) { TURNS[1] } else { usize::MAX };
        for step in 1..=most {
            self.advance(state);
            // A rare plan that is gaining will upset the rest, however slowly it moves now.
            let mut rates = state.rates[0].iter().zip(&state.shares);
            if rates.all(|(rate, share)| rate.abs() <= still && *rate <= 100.0 * still * share) {
                return (Fate::Settles, step, step);
            }
            for ((count, heading), &rate) in turns.iter_mut().zip(&state.rates[0]) {
                if rate.abs() > 100.0 * still.max(1e-15 / self.step) && std::mem::replace(heading, rate) * rate < 0.0 {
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
        match shown.filter(|_| last_turn > most / 2) {
            Some(shown) => (Fate::GoesRound, most, shown),
            None => (Fate::StillMoving, most, most),
        }
    }

    pub fn follow(&self, start: &[f64]) -> Course {
        let mut end = State::new(start);
        let (fate, steps, mut shown) = self.run(&mut end);
        if fate != Fate::GoesRound {
            let mut state = State::new(start);
            let is_there = |_: &usize| {
                self.advance(&mut state);
                state.shares.iter().zip(&end.shares).all(|(now, end)| (now - end).abs() < 0.002)
            };
            shown = (1..steps).find(is_there).map_or(steps, |step| (step + step / 4).max(20));
        }
        let (mut state, mut history) = (State::new(start), Vec::new());
        for step in 0..=shown {
            if step % shown.div_ceil(SAMPLES) == 0 || step == shown {
                history.push((step as f64 * self.step, state.shares.clone()));
            }
            self.advance(&mut state);
        }
        let mut frequencies: Vec<f64> = self.frequencies(&end.shares).collect();
        if fate == Fate::GoesRound {
            let laps = steps.min(100 * shown);
            frequencies.fill(0.0);
            for _ in 0..laps {
                self.advance(&mut end);
                frequencies
                    .iter_mut()
                    .zip(self.frequencies(&end.shares))
                    .for_each(|(sum, now)| *sum += now / laps as f64);
            }
        }
        let (mut shares, mut payoffs, width) = (vec![0.0; start.len()], self.floors.clone(), self.players.len());
        for (index, (&plan, payoff)) in self.plans.iter().zip(&self.payoffs).enumerate() {
            shares[plan] += frequencies[index / width];
            payoffs[index % width] += frequencies[index / width] * payoff;
        }
        let shares = self.players.iter().map(|own| shares[own.clone()].to_vec()).collect();
        Course { fate, time: steps as f64 * self.step, shares, payoffs, frequencies, history }
    }
}
