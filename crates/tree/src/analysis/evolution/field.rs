//! How fast the shares move, and one step of following them.
//!
//! A share x moves at the rate (1 - P) x (its payoff - the mean) + P (even - x), which is growth * x + inflow. With the
//! growth held still that has an exact solution, and a step is made of such solutions, by the fourth-order method of
//! Celledoni, Marthinsen and Owren (2003). So a plan that dies out very fast does not keep the steps short.

use std::ops::Range;

/// A share that is not 0 is kept from underflowing to it, since it could then never come back.
const LEAST_SHARE: f64 = 1e-100;
/// The error that a step may make, as a part of each share and as a part of the step's largest move. Without the second,
/// steps near a resting point would grow until they kept play from reaching it.
const OF_SHARE: f64 = 1e-4;
const OF_MOVE: f64 = 2e-3;
/// What rounding alone can do to a share.
pub const NOISE: f64 = 2e-15;

pub struct Field {
    /// Where each player's plans lie among all the shares.
    pub players: Vec<Range<usize>>,
    /// For each profile and player, the plan and the payoff.
    pub plans: Vec<usize>,
    pub payoffs: Vec<f64>,
    /// Each player's payoffs have had their least taken off, so that large ones lose no precision.
    pub floors: Vec<f64>,
    mutation: Vec<f64>,
    /// What mutation brings to each plan.
    pub inflow: Vec<f64>,
    /// The slowest force at work: the least rate of mutation, or gap between two payoffs of a player.
    pub slowest: f64,
    pub fastest: f64,
}

/// The shares at one time, and room to work in.
pub struct State {
    pub time: f64,
    pub shares: Vec<f64>,
    /// That of each plan now, and then at three points of a step.
    growth: [Vec<f64>; 4],
    /// The length of the next step to try.
    step: f64,
    trials: [Vec<f64>; 3],
    /// For each player of a profile, how often the earlier players take their part in it.
    earlier: Vec<f64>,
}

impl State {
    pub fn growth(&self) -> &[f64] {
        &self.growth[0]
    }
}

impl Field {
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
        let mut inflow = Vec::new();
        for (player, rate) in mutation.iter().enumerate() {
            let mut own: Vec<f64> = payoffs.iter().copied().skip(player).step_by(players.len()).collect();
            own.sort_by(f64::total_cmp);
            payoffs.iter_mut().skip(player).step_by(players.len()).for_each(|payoff| *payoff -= own[0]);
            floors.push(own[0]);
            forces.extend(own.windows(2).map(|pair| (1.0 - rate) * (pair[1] - pair[0])));
            fastest = fastest.max((1.0 - rate) * (own[own.len() - 1] - own[0]) + rate);
            inflow.resize(players[player].end, rate / players[player].len() as f64);
        }
        let slowest = forces.into_iter().filter(|&force| force > 0.0).reduce(f64::min).unwrap_or(1.0);
        Self { players, plans, payoffs, floors, mutation, inflow, slowest, fastest: fastest.max(slowest) }
    }

    /// The state at time 0, with shares in these proportions.
    pub fn start(&self, shares: &[f64]) -> State {
        let mut state = State {
            time: 0.0,
            shares: shares.to_vec(),
            growth: [(); 4].map(|()| shares.to_vec()),
            step: 0.05 / self.fastest,
            trials: [(); 3].map(|()| shares.to_vec()),
            earlier: vec![0.0; self.players.len()],
        };
        self.rescale(&mut state.shares);
        self.measure(&state.shares, &mut state.growth[0], &mut state.earlier);
        state
    }

    fn rescale(&self, shares: &mut [f64]) {
        for own in &self.players {
            let total: f64 = shares[own.clone()].iter().sum();
            shares[own.clone()].iter_mut().for_each(|share| *share /= total);
        }
    }

    fn measure(&self, shares: &[f64], growth: &mut [f64], earlier: &mut [f64]) {
        // First what each plan earns.
        growth.fill(0.0);
        let width = self.players.len();
        for (plans, payoffs) in self.plans.chunks_exact(width).zip(self.payoffs.chunks_exact(width)) {
            let (mut before, mut after) = (1.0, 1.0);
            for player in 0..width {
                earlier[player] = before;
                before *= shares[plans[player]];
            }
            for player in (0..width).rev() {
                growth[plans[player]] += earlier[player] * after * payoffs[player];
                after *= shares[plans[player]];
            }
        }
        for (own, mutation) in self.players.iter().zip(&self.mutation) {
            // Counting from the commonest plan keeps its small lead over the mean from being rounded away.
            let base = growth[own.clone().fold(own.start, |a, b| if shares[b] > shares[a] { b } else { a })];
            let mean: f64 = own.clone().map(|plan| shares[plan] * (growth[plan] - base)).sum();
            for plan in own.clone() {
                let is_absent = shares[plan] == 0.0 && *mutation == 0.0;
                growth[plan] = if is_absent { 0.0 } else { (1.0 - mutation) * (growth[plan] - base - mean) - mutation };
            }
        }
    }

    /// Where the shares are after `time`, if each plan's growth holds still.
    fn carry(&self, from: &[f64], to: &mut [f64], time: f64, growth: impl Fn(usize) -> f64) {
        for (plan, (&share, &inflow)) in from.iter().zip(&self.inflow).enumerate() {
            let power = time * growth(plan);
            let gained = if inflow == 0.0 || power == 0.0 { inflow } else { inflow * (power.exp_m1() / power) };
            let next = share * power.exp() + gained * time;
            to[plan] = if share == 0.0 { next } else { next.max(LEAST_SHARE) };
        }
    }

    /// Leaves the end of a step in the first trial, and returns its error as a part of what is allowed.
    fn attempt(&self, state: &mut State) -> f64 {
        let State { shares, growth: [a, b, c, d], step, trials: [end, middle, rough], earlier, .. } = state;
        let half = *step / 2.0;
        let mut look = |trial: &[f64], room: &mut [f64], growth: &mut [f64]| {
            room.copy_from_slice(trial);
            self.rescale(room);
            self.measure(room, growth, earlier);
        };
        self.carry(shares, middle, half, |plan| a[plan]);
        look(middle, end, b);
        self.carry(shares, rough, half, |plan| b[plan]);
        look(rough, end, c);
        self.carry(middle, rough, half, |plan| 2.0 * c[plan] - a[plan]);
        look(rough, end, d);
        self.carry(shares, middle, half, |plan| (3.0 * a[plan] + 2.0 * (b[plan] + c[plan]) - d[plan]) / 6.0);
        self.carry(middle, end, half, |plan| (3.0 * d[plan] + 2.0 * (b[plan] + c[plan]) - a[plan]) / 6.0);
        self.rescale(rough);
        self.rescale(end);
        if !end.iter().chain(rough.iter()).all(|share| share.is_finite()) {
            return f64::INFINITY;
        }
        let moved = end.iter().zip(shares.iter()).map(|(end, share)| (end - share).abs()).fold(0.0, f64::max);
        let error = |plan: usize| {
            // An error in a plan that is dying out dies with it.
            let lasting = (end[plan] - rough[plan]).abs() / (1.0 - *step * a[plan].min(0.0));
            lasting / (OF_SHARE * (end[plan] + 1e-6)).min(OF_MOVE * moved + NOISE)
        };
        (0..end.len()).map(error).fold(0.0, f64::max)
    }

    /// Takes one step, as long as accuracy allows, and returns the number of attempts.
    pub fn advance(&self, state: &mut State) -> usize {
        // A rare plan that is gaining must not take over within a step, unseen.
        state.step = state.step.min(1.0 / state.growth[0].iter().fold(1e-12 * self.slowest, |a, &b| a.max(b)));
        let mut attempts = 0;
        loop {
            let (step, error) = (state.step, self.attempt(state));
            attempts += 1;
            state.step *= (0.8 / error.cbrt()).clamp(0.2, 1.5);
            if error <= 1.0 {
                state.time += step;
                std::mem::swap(&mut state.shares, &mut state.trials[0]);
                self.measure(&state.shares, &mut state.growth[0], &mut state.earlier);
                return attempts;
            }
        }
    }
}
