//! Guesses the size of a game by capture and recapture.
//!
//! A few independent beams go through the game, each following only so many positions of a layer. The more often
//! they meet the same positions, the fewer there are that none has met.

use std::collections::BTreeMap;
use std::time::Instant;

use hindsolve_games::Layer;
use hindsolve_storage::Result;
use hindsolve_tablebase::enumerate::by_key::Address;
use rustc_hash::FxHashSet;

use super::expand::{Audit, Batch, Expand};

const BEAMS: usize = 4;
/// Where moves stay inside a layer, a beam follows them for this many times its width.
const DEPTH: usize = 48;
/// A beam forgets the deepest of more layers than this, which only a game with very many moves leads to at once.
const MOST_LAYERS_AHEAD: usize = 1 << 11;

/// What a sample says of a game, as far as it got.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    pub layers: f64,
    pub positions: f64,
    pub moves: f64,
    /// The moves that stay inside a layer, and the positions of layers that have such moves.
    pub inner_moves: f64,
    pub cyclic_positions: f64,
    /// The moves that lead to another layer than the move before, and so must be sorted by layer.
    pub mixed_moves: f64,
    /// The positions of the largest layer, and the most moves out of one.
    pub widest: f64,
    pub busiest: f64,
    /// The positions that the beams met.
    pub met: f64,
    /// What the game's own code takes for a move, in seconds.
    pub move_seconds: f64,
    /// The most keys that were in memory at once.
    pub held: usize,
    /// Whether no position was passed over.
    pub exact: bool,
    /// Whether the beams met so seldom in some layer that it may be far larger.
    pub blind: bool,
    /// Whether the beams came to the end of the game.
    pub ended: bool,
}

/// No deadline ends a sample sooner, so that a small game is seen whole however busy the machine is.
const FEWEST_MOVES: f64 = 5000.0;

/// When a sample is cut short.
#[derive(Clone, Copy)]
pub(super) enum Until {
    Time(Instant),
    Moves(f64),
}

struct Sampler<'a> {
    rules: &'a dyn Expand<u128>,
    width: usize,
    until: Until,
    /// All the moves that have been followed.
    moves: f64,
    random: fastrand::Rng,
    batch: Batch<u128>,
    exact: bool,
    /// Each batch's seconds for a move.
    rates: Vec<f64>,
    /// Of the current layer.
    followed: Followed,
}

#[derive(Clone, Copy, Default)]
struct Followed {
    positions: f64,
    moves: f64,
    inner_moves: f64,
    mixed_moves: f64,
}

/// Carries a game's growth on into layers where the beams no longer meet, if each layer leads only to the next.
///
/// The moves into a position are taken to grow in step with its depth, as they do when any earlier move could have
/// been the last. Most games have fewer, so the sizes err low.
#[derive(Default)]
struct Trend {
    /// The moves into the next layer.
    arrivals: f64,
    /// The moves into a position for each layer of depth, in the last layer that was seen well.
    parents_per_depth: Option<f64>,
}

impl Trend {
    const MARGIN: f64 = 1.25;

    fn learn(&mut self, depth: f64, positions: f64) {
        self.parents_per_depth = (self.arrivals > 0.0).then(|| self.arrivals / positions / depth);
    }

    fn size_at(&self, depth: f64) -> f64 {
        self.parents_per_depth.map_or(0.0, |parents| self.arrivals / (Self::MARGIN * parents * depth))
    }
}

/// The keys that a beam has met in layers that it has not come to yet.
type Beam = BTreeMap<Layer, Vec<u128>>;

/// Sends out beams of this width, until the game's end, `until` or `most_layers`.
pub(super) fn sample(
    rules: &dyn Expand<u128>,
    root: Address,
    width: usize,
    most_layers: f64,
    until: Until,
) -> Result<Sample> {
    let (random, batch, followed) = (fastrand::Rng::with_seed(0), Batch::default(), Followed::default());
    let mut sampler =
        Sampler { rules, width, until, moves: 0.0, random, batch, exact: true, rates: Vec::new(), followed };
    let mut beams = vec![Beam::from([(root.layer, vec![root.key.0])]); BEAMS];
    let mut sample = Sample { ended: true, ..Sample::default() };
    let mut trend = Trend::default();
    while let Some(layer) = beams.iter().filter_map(|beam| beam.keys().next().copied()).min() {
        if sample.layers >= most_layers || (sample.layers > 0.0 && sampler.is_spent()) {
            sample.ended = false;
            break;
        }
        let mut sightings = Vec::new();
        for beam in &mut beams {
            sightings.extend(sampler.cross(layer, beam)?);
        }
        let waiting = beams.iter().flat_map(|beam| beam.values().take(256)).map(Vec::len).sum::<usize>();
        sample.held = sample.held.max(waiting + 2 * sightings.len());
        let (met, mut positions) = population(sightings);
        let blind = positions > 100.0 + met * met / 25.0;
        if blind {
            positions = positions.max(trend.size_at(sample.layers));
        } else if !sample.blind && positions < met * met / 250.0 {
            trend.learn(sample.layers, positions);
        }
        let followed = std::mem::take(&mut sampler.followed);
        let scale = positions / followed.positions.max(1.0);
        trend.arrivals = if followed.inner_moves + followed.mixed_moves == 0.0 { scale * followed.moves } else { 0.0 };
        sample = Sample {
            layers: sample.layers + 1.0,
            positions: sample.positions + positions,
            moves: sample.moves + scale * followed.moves,
            inner_moves: sample.inner_moves + scale * followed.inner_moves,
            cyclic_positions: sample.cyclic_positions + if followed.inner_moves > 0.0 { positions } else { 0.0 },
            mixed_moves: sample.mixed_moves + scale * followed.mixed_moves,
            widest: sample.widest.max(positions),
            busiest: sample.busiest.max(scale * followed.moves),
            met: sample.met + met,
            blind: sample.blind || blind,
            exact: sampler.exact,
            ..sample
        };
    }
    // The median leaves out batches during which the thread was not running.
    sampler.rates.sort_unstable_by(f64::total_cmp);
    let move_seconds = sampler.rates.get(sampler.rates.len() / 2).copied().unwrap_or(0.0);
    Ok(Sample { move_seconds, ended: sample.ended && (sample.exact || !sampler.is_spent()), ..sample })
}

impl Sampler<'_> {
    fn is_spent(&self) -> bool {
        match self.until {
            Until::Time(deadline) => self.moves > FEWEST_MOVES && Instant::now() > deadline,
            Until::Moves(most) => self.moves > most,
        }
    }

    /// Takes a beam through a layer, and gives the distinct keys that it met there.
    fn cross(&mut self, layer: Layer, beam: &mut Beam) -> Result<Vec<u128>> {
        let mut met = beam.remove(&layer).unwrap_or_default();
        met.sort_unstable();
        met.dedup();
        let (mut known, mut fresh, mut allowance) = (FxHashSet::<u128>::default(), 0, DEPTH * self.width);
        while fresh < met.len() {
            let chosen = self.choose(&mut met[fresh..], allowance);
            (fresh, allowance) = (met.len(), allowance - chosen.len());
            self.follow(layer, &chosen, beam)?;
            if let Some(mut inner) = beam.remove(&layer) {
                known.extend(&met[known.len()..]);
                inner.retain(|&key| known.insert(key));
                met.append(&mut inner);
                allowance *= usize::from(!self.is_spent());
            }
        }
        Ok(met)
    }

    fn choose(&mut self, keys: &mut [u128], allowance: usize) -> Vec<u128> {
        let count = keys.len().min(self.width).min(allowance);
        self.exact &= count == keys.len();
        (0..count).for_each(|at| keys.swap(at, self.random.usize(at..keys.len())));
        keys[..count].to_vec()
    }

    fn follow(&mut self, layer: Layer, mut keys: &[u128], beam: &mut Beam) -> Result<()> {
        while !keys.is_empty() {
            let start = Instant::now();
            self.rules.expand(layer, keys, Audit::Trust, &mut self.batch)?;
            if !self.batch.keys.is_empty() {
                self.rates.push(start.elapsed().as_secs_f64() / self.batch.keys.len() as f64);
            }
            keys = &keys[self.batch.parents.len()..];
            self.followed.positions += self.batch.parents.len() as f64;
            self.moves += self.batch.keys.len() as f64;
            self.followed.moves += self.batch.keys.len() as f64;
            self.followed.mixed_moves += self.batch.layers.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64;
            let mut children = self.batch.keys.iter();
            for run in self.batch.layers.chunk_by(|left, right| left == right) {
                let (met, new) = (beam.entry(run[0]).or_default(), &children.as_slice()[..run.len()]);
                if met.len() > 8 || !new.iter().all(|key| met.contains(key)) {
                    met.extend(new);
                }
                children.nth(run.len() - 1);
                if beam.len() > MOST_LAYERS_AHEAD {
                    beam.pop_last();
                    self.exact = false;
                }
                self.followed.inner_moves += if run[0] == layer { run.len() as f64 } else { 0.0 };
            }
            if !keys.is_empty() && self.is_spent() {
                self.exact = false;
                break;
            }
        }
        Ok(())
    }
}

/// How many distinct keys were seen, and by Chao's estimator how many there are.
fn population(mut sightings: Vec<u128>) -> (f64, f64) {
    sightings.sort_unstable();
    let mut seen_by = [0.0; BEAMS + 1];
    sightings.chunk_by(|left, right| left == right).for_each(|same| seen_by[same.len()] += 1.0);
    let (met, once, twice) = (seen_by.iter().sum::<f64>(), seen_by[1], seen_by[2]);
    (met, met + (1.0 - 1.0 / BEAMS as f64) * once * (once - 1.0) / (2.0 * (twice + 1.0)))
}
