//! Predicts a solve from samples of growing width, and from costs that were fitted to real solves.

use std::time::{Duration, Instant};

use hindsolve_storage::Result;
use hindsolve_tablebase::enumerate::by_key::Address;

use super::expand::Expand;
use super::sample::{Sample, Until, sample};
use crate::{Basis, Estimate, Resources, machine};

const FIRST_WIDTH: usize = 64;
const WIDENING: usize = 4;
/// Enough width and layers to show what a position costs, where a formula gives their number.
const TO_PRICE: (usize, f64) = (16, 2000.0);
/// A long solve is worth more sampling than was asked for: up to this share of it, and this long.
const SHARE_FOR_SAMPLING: f64 = 0.003;
const MOST_UNASKED_SECONDS: f64 = 2.0;
/// A first sample that is cut short says little, and it is the largest games that take it longest.
const FOR_FIRST_SAMPLE: Duration = Duration::from_secs(1);

/// The work of a sample that is bounded by its moves: to price a position, and to find the size too.
const SAMPLE_WORK: [f64; 2] = [0.02, 0.25];

// Processor seconds, besides the game's own code.
const MOVE_SECONDS: f64 = 35e-9;
const POSITION_SECONDS: f64 = 70e-9;
const INNER_MOVE_SECONDS: f64 = 300e-9;
const MIXED_MOVE_SECONDS: f64 = 120e-9;
const LAYER_SECONDS: f64 = 1e-6;
const SETUP_SECONDS: f64 = 0.03;
/// For a position that is looked up.
const DIRECTORY_BYTES: f64 = 13.0;

/// A game's size, and how far to trust it.
#[derive(Default)]
pub(super) struct Guess {
    /// `None` if the sample met only small layers, and never came to the end of the game.
    pub game: Option<Sample>,
    basis: Basis,
    note: Option<String>,
}

impl Guess {
    pub fn unsampled(game: Sample) -> Self {
        let note = "A position has too many moves to sample: the figures follow from the number of positions.";
        Self { game: Some(game), basis: Basis::Extrapolated, note: Some(note.to_owned()) }
    }

    pub fn work(&self, move_work: f64) -> Option<f64> {
        self.game
            .map(|game| move_work * game.moves + INNER_MOVE_SECONDS * game.inner_moves + LAYER_SECONDS * game.layers)
    }

    pub fn into_estimate(self, key_bits: u32, resources: Resources) -> Estimate {
        let figures = self.game.map(|game| price(&game, key_bits, resources)).unwrap_or_default();
        Estimate { basis: self.basis, note: self.note, ..figures }
    }
}

/// `formula` is the number of positions, if the game knows it.
pub(super) fn guess(
    rules: &dyn Expand<u128>,
    root: Address,
    formula: Option<f64>,
    resources: Resources,
    effort: Duration,
) -> Result<Guess> {
    let start = Instant::now();
    let (mut width, most_layers) = if formula.is_some() { TO_PRICE } else { (FIRST_WIDTH, f64::INFINITY) };
    let deadline = start + if formula.is_some() { effort } else { effort.max(FOR_FIRST_SAMPLE) };
    let (mut previous, mut latest) = (None, sample(rules, root, width, most_layers, Until::Time(deadline))?);
    while formula.is_none() && latest.ended && !is_settled(&latest) {
        let worthwhile = MOST_UNASKED_SECONDS.min(SHARE_FOR_SAMPLING * seconds(&latest, resources));
        let effort = effort.max(Duration::from_secs_f64(worthwhile));
        let bytes = (WIDENING * latest.held * size_of::<u128>()) as u64;
        if start.elapsed() * WIDENING as u32 > effort || 2 * bytes > resources.task_memory() {
            break;
        }
        width *= WIDENING;
        let wider = sample(rules, root, width, most_layers, Until::Time(start + effort))?;
        if !wider.ended {
            break;
        }
        previous = Some(std::mem::replace(&mut latest, wider));
    }
    Ok(conclude(formula, previous, latest, rules.key_bits()))
}

/// The game's size from samples that are bounded by their moves, so that the clock has no say.
pub(super) fn guess_alike(rules: &dyn Expand<u128>, root: Address, formula: Option<f64>) -> Result<Guess> {
    let until = Until::Moves(SAMPLE_WORK[usize::from(formula.is_none())] / rules.move_work());
    let sample = |width| sample(rules, root, width, if formula.is_some() { TO_PRICE.1 } else { f64::INFINITY }, until);
    let first = sample(TO_PRICE.0)?;
    let is_enough = formula.is_some() || !first.ended || is_settled(&first);
    let wider = (!is_enough).then(|| sample(WIDENING * FIRST_WIDTH)).transpose()?;
    let (previous, latest) = match wider {
        Some(wider) if wider.ended => (Some(first), wider),
        Some(wider) if wider.positions > first.positions => (None, wider),
        _ => (None, first),
    };
    // A sample that was cut short is still a lower bound.
    let guess = conclude(formula, previous, latest, rules.key_bits());
    Ok(Guess { game: guess.game.or(Some(latest)), ..guess })
}

/// What the widest sample, and the one before it, say of the game.
fn conclude(formula: Option<f64>, previous: Option<Sample>, latest: Sample, key_bits: u32) -> Guess {
    let (positions, basis, note) = match (formula, previous) {
        _ if latest.ended && latest.exact => (latest.positions, Basis::Sampled, None),
        (Some(positions), _) => (positions, Basis::Sampled, None),
        // On a busy machine even the first sample is cut short, but one that went blind has seen enough to refuse.
        (None, _) if !latest.ended && !latest.blind => {
            let note = format!("The sample passed {} layers without coming to the end of the game.", latest.layers);
            return Guess { note: Some(note), ..Guess::default() };
        }
        (None, Some(previous)) if latest.inner_moves > 0.0 => {
            let note =
                "Some moves stay inside a layer, which a sample sees poorly; the size follows the samples' trend.";
            (follow_trend(&previous, &latest), Basis::Extrapolated, Some(note))
        }
        (None, _) if latest.inner_moves > 0.0 || latest.blind => (
            latest.positions,
            Basis::Extrapolated,
            Some("The game is too large for the sample: these are lower bounds."),
        ),
        (None, _) => (latest.positions, Basis::Sampled, None),
    };
    // No game has more positions than keys, whatever the trend.
    Guess {
        game: Some(scaled(&latest, positions.min(2f64.powi(key_bits as i32)))),
        basis,
        note: note.map(str::to_owned),
    }
}

/// Beams favour the positions that many lines reach, so a narrow sample errs low even where they meet often.
fn is_settled(sample: &Sample) -> bool {
    sample.exact || (sample.inner_moves == 0.0 && !sample.blind && sample.met >= 0.25 * sample.positions)
}

/// Beams crowd into the busy parts of a layer with cycles, so the guess grows as a power of the positions met. It
/// would be right where the two became equal.
fn follow_trend(previous: &Sample, latest: &Sample) -> f64 {
    let power = (latest.positions / previous.positions).ln() / (latest.met / previous.met).ln();
    let power = if power > 0.0 { power.min(0.55) } else { 0.0 };
    latest.met * (latest.positions / latest.met).powf(1.0 / (1.0 - power))
}

/// A game like the sampled one with so many positions: wider, or longer if the sample did not come to its end.
fn scaled(sample: &Sample, positions: f64) -> Sample {
    let factor = positions / sample.positions;
    let (wider, longer) = if sample.ended || !sample.exact { (factor, 1.0) } else { (1.0, factor) };
    Sample {
        layers: sample.layers * longer,
        positions,
        moves: sample.moves * factor,
        inner_moves: sample.inner_moves * factor,
        mixed_moves: sample.mixed_moves * factor,
        cyclic_positions: sample.cyclic_positions * factor,
        widest: sample.widest * wider,
        busiest: sample.busiest * wider,
        ..*sample
    }
}

fn seconds(game: &Sample, resources: Resources) -> f64 {
    let shared = MOVE_SECONDS * game.moves + POSITION_SECONDS * game.positions + INNER_MOVE_SECONDS * game.inner_moves;
    let shared =
        machine::slowness() * (shared + MIXED_MOVE_SECONDS * game.mixed_moves) + 2.0 * game.move_seconds * game.moves;
    // Small layers have too few batches to go round.
    let threads = (resources.threads as f64 * 0.9).min(game.busiest / 1e5).max(1.0);
    SETUP_SECONDS + shared / threads + machine::slowness() * LAYER_SECONDS * game.layers
}

fn price(game: &Sample, key_bits: u32, resources: Resources) -> Estimate {
    // The emptier the space of keys, the more a gap between two of them costs.
    let gap_bytes = 0.3 + 0.035 * (f64::from(key_bits) - game.widest.log2()).max(0.0);
    let table_bytes = 1000.0 + (gap_bytes + 0.4) * game.positions + 3.0 * game.layers;
    let found_bytes = (1.0 + gap_bytes) * 2.0 * game.positions + 64.0 * game.layers;
    let link_bytes = 12.0 * game.cyclic_positions + 4.0 * game.inner_moves;
    let key_bytes = if key_bits <= u64::BITS { 8.0 } else { 16.0 };
    let arrays = (DIRECTORY_BYTES * game.widest).max(16.0 * game.cyclic_positions + 4.0 * game.inner_moves);
    let room = resources.task_memory() as f64 / 2.0;
    Estimate {
        seconds: Some(seconds(game, resources)),
        memory_bytes: Some(Resources::OVERHEAD as f64 + arrays.max(key_bytes * game.busiest).min(1.3 * room)),
        least_memory_bytes: Some(Resources::LEAST_MEMORY as f64),
        peak_disk_bytes: Some(table_bytes + found_bytes + link_bytes + (arrays - room).max(0.0)),
        table_bytes: Some(table_bytes),
        positions: Some(game.positions),
        ..Estimate::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_that_is_cut_short_bounds_a_wide_game_and_not_a_long_one() {
        let long = Sample { layers: 20.0, positions: 1e3, ended: false, ..Sample::default() };
        assert!(conclude(None, None, long, 64).game.is_none());
        let wide = conclude(None, None, Sample { positions: 1e18, blind: true, ..long }, 64);
        assert_eq!((wide.game.map(|game| game.positions), wide.basis), (Some(1e18), Basis::Extrapolated));
        let narrow = conclude(None, None, Sample { positions: 1e18, blind: true, ..long }, 20);
        assert_eq!(narrow.game.map(|game| game.positions), Some(1_048_576.0));
    }
}
