//! Predicting a solve.
//!
//! A diagram depends on all the deeper ones, so none can be sampled. Instead the logarithm of a diagram's mean size is
//! fitted, by least squares, to what the root leaves of the board's lines. The fit is to 136 solves: whole boards up to
//! 7x7 and 8x6, late positions of boards up to 9x7 and 8x8, lines of 3 to 7, misère and cylinders, with and without
//! distances. It gives from 0.62 to 2.14 times their sizes, and 131 are within 1.5 times.

use hindsolve_tablebase::diagram::{Keep, Layout};

use super::lines::{Lines, Openings};
use super::pool::{CACHE_FOR_A_THREAD, KernelPool};
use crate::estimate::Leaner;
use crate::{Basis, Estimate, Resources, machine};

/// The most empty cells in any solve that the model was fitted to.
const MOST_FITTED_CELLS: usize = 49;
/// The largest tables that it was fitted to, with a margin: under the usual rules, and under any other.
const MOST_FITTED_BYTES: f64 = 3e11;
const MOST_FITTED_BYTES_OF_A_VARIANT: f64 = 1e9;
/// A constant diagram and its place in the directory.
const LEAST_BYTES_OF_A_DIAGRAM: f64 = 8.0;
const BYTES_OF_A_FILE: f64 = 100.0;
/// For each open column: a diagram's work on that child, by its own size and at the least.
const SECONDS_FOR_A_BYTE: f64 = 7.8e-9;
const SECONDS_FOR_A_CHILD: f64 = 1.5e-6;
/// Syncing a ply's last file, which nothing overlaps.
const SECONDS_FOR_A_PLY: f64 = 3e-3;
/// How many times larger a diagram is in memory than on disk.
const DECODED: f64 = 7.0;
/// The least memory must be enough, so it allows this many times the expected work on the largest diagram.
const KERNEL_MARGIN: f64 = 3.0;
/// It allows as much again, up to this many bytes: small boards have taken over four times what the model expects.
const MOST_FURTHER_MARGIN: f64 = 20e6;

/// The solve's cost, with the options that would make it take less disk or memory.
pub fn estimate(layout: &Layout, resources: Resources) -> Estimate {
    let lines = Lines::new(layout);
    let changed = |change, distance, keep| {
        let mut other = layout.clone();
        (other.distance, other.keep) = (distance, keep);
        let model = Model::new(&other, &lines);
        Leaner { change, least_memory_bytes: model.least_memory(), peak_disk_bytes: model.peak_disk() }
    };
    // Keeping more than the first half of the plies saves little.
    let (first, last) = (layout.root.ply(), layout.last_answered());
    let books = (0..=8).rev().map(|sixteenths| (first + (last - first) * sixteenths / 16) as u32);
    let books = books.map(|to| Keep { to: Some(to), ..layout.keep });
    let thinner = layout.keep.every.is_none().then_some(Keep { every: Some(2), ..layout.keep });
    let keeps: Vec<Keep> = [layout.keep].into_iter().chain(thinner).chain(books).collect();
    let mut leaner = Vec::new();
    for distance in [true, false].into_iter().filter(|&distance| distance <= layout.distance) {
        for &keep in &keeps {
            let options: Vec<_> = keep.options().map(|(name, number)| format!("--{name} {number}")).collect();
            let changes = [
                (keep != layout.keep).then(|| format!("with {}", options.join(" "))),
                (distance != layout.distance).then(|| "without --distance".to_owned()),
            ];
            leaner.push(changed(changes.into_iter().flatten().collect::<Vec<_>>().join(" and "), distance, keep));
        }
    }
    Estimate { leaner: leaner.split_off(1), ..Model::new(layout, &lines).estimate(resources) }
}

/// The expected sizes of a table's plies.
pub struct Model<'a> {
    layout: &'a Layout,
    /// The mean size of a stored diagram, in bytes.
    mean: f64,
    /// The bytes of each ply from the root's.
    plies: Vec<f64>,
}

impl<'a> Model<'a> {
    pub fn new(layout: &'a Layout, lines: &Lines) -> Self {
        let mean = mean_diagram_bytes(layout, lines.openings());
        let last = layout.depth(*layout.plies().end()).max(1) as f64;
        // The logarithm of the size rises with the stones, and falls once few cells are left to play.
        let bump = |ply| {
            let filled = layout.depth(ply) as f64 / last;
            filled.powf(1.2) * (1.0 - filled).powf(0.4)
        };
        let bumps: Vec<_> = layout.plies().map(|ply| (stored_profiles(layout, ply), bump(ply))).collect();
        let sizes = |height: f64| bumps.iter().map(move |(profiles, bump)| profiles * (height * bump).exp());
        let total = mean * bumps.iter().map(|(profiles, _)| profiles).sum::<f64>();
        let (mut low, mut high) = (0.0, 256.0);
        while high - low > 0.01 {
            let middle = (low + high) / 2.0;
            if sizes(middle).sum::<f64>() < total { low = middle } else { high = middle }
        }
        Self { layout, mean, plies: sizes(low).collect() }
    }

    /// The processor time that a ply takes, on the machine that the model was fitted on.
    pub fn seconds(&self, ply: usize) -> f64 {
        let Layout { game, profiles, .. } = self.layout;
        let open = (0..game.width()).filter(|&column| profiles.base().height(column) < game.height()).count().max(1);
        open as f64 * (self.bytes(ply) * SECONDS_FOR_A_BYTE + stored_profiles(self.layout, ply) * SECONDS_FOR_A_CHILD)
    }

    fn bytes(&self, ply: usize) -> f64 {
        self.plies[self.layout.depth(ply)] + BYTES_OF_A_FILE * self.layout.segments(ply) as f64
    }

    /// Going up from the last ply, the disk holds what has been kept, the ply in hand and the one that it reads.
    fn peak_disk(&self) -> f64 {
        let (mut peak, mut kept, mut scratch) = (0.0_f64, 0.0, 0.0);
        for ply in self.layout.plies().rev() {
            peak = peak.max(kept + scratch + self.bytes(ply));
            (kept, scratch) =
                if self.layout.keeps(ply) { (kept + self.bytes(ply), 0.0) } else { (kept, self.bytes(ply)) };
        }
        peak
    }

    fn estimate(&self, resources: Resources) -> Estimate {
        let layout = self.layout;
        let all_plies: f64 = layout.plies().map(|ply| self.bytes(ply)).sum();
        let table: f64 = layout.plies().filter(|&ply| layout.keeps(ply)).map(|ply| self.bytes(ply)).sum();
        let largest_ply = self.plies.iter().copied().fold(0.0, f64::max);

        let threads = resources.threads as f64;
        let cache = (DECODED * largest_ply).min(CACHE_FOR_A_THREAD as f64 * threads);
        let memory = Resources::OVERHEAD as f64 + cache + threads * self.kernel_bytes();
        let work: f64 = layout.plies().map(|ply| self.seconds(ply)).sum();

        let (likely, enough) = (KernelPool::budget_for(self.kernel_bytes()), self.least_memory());

        let (empty_cells, game) = (layout.squares().len(), &layout.game);
        let is_usual = game.line_length() == 4 && !game.is_misere() && !game.is_cylinder();
        let most_bytes = if is_usual { MOST_FITTED_BYTES } else { MOST_FITTED_BYTES_OF_A_VARIANT };
        let is_fitted = (empty_cells <= MOST_FITTED_CELLS && all_plies <= most_bytes) || all_plies < 1e6;
        let doubt = if empty_cells <= 56 { "expect a factor of three" } else { "it may be out tenfold or more" };
        Estimate {
            seconds: Some((work / threads + SECONDS_FOR_A_PLY * self.plies.len() as f64) * machine::slowness()),
            memory_bytes: Some(memory.min(resources.memory as f64)),
            least_memory_bytes: Some(enough),
            margin_bytes: enough - likely,
            peak_disk_bytes: Some(self.peak_disk()),
            table_bytes: Some(table),
            basis: if is_fitted { Basis::Fitted } else { Basis::Extrapolated },
            note: (!is_fitted).then(|| format!("The model was fitted to smaller solves than this: {doubt}.")),
            ..Estimate::default()
        }
    }

    fn least_memory(&self) -> f64 {
        let ample = KERNEL_MARGIN * self.kernel_bytes();
        KernelPool::budget_for(ample + ample.min(MOST_FURTHER_MARGIN))
    }

    /// The working memory for the largest diagram, which grows faster than the mean one.
    fn kernel_bytes(&self) -> f64 {
        110.0 * self.mean.powf(1.4)
    }
}

fn stored_profiles(layout: &Layout, ply: usize) -> f64 {
    layout.profiles.count(ply) as f64 * if layout.symmetric { 0.5 } else { 1.0 }
}

fn mean_diagram_bytes(layout: &Layout, lines: Openings) -> f64 {
    let (Openings { cells, crossing, chances, upright }, game) = (lines, &layout.game);
    // Lines make diagrams grow; lines that are easily made end games early, and shrink them.
    let usual = -0.0755 + 0.1444 * cells + 1.1267 * crossing.sqrt() + 0.2242 * upright.sqrt() - 2.8074 * chances.sqrt();
    let departures = [
        (layout.distance, 0.0259 * cells),
        (game.is_misere(), 0.3877 * chances),
        (game.line_length() <= 3, -0.0647 * upright),
        (game.line_length() >= 5, 0.0954 * upright + 0.6278 * chances.sqrt() - 0.0757 * cells),
        // A tall board's cells have an order of their own.
        (game.height() > game.line_length() + 1, -0.2677),
    ];
    let departure: f64 = departures.iter().filter(|(applies, _)| *applies).map(|(_, term)| term).sum();
    (usual + departure).exp().max(LEAST_BYTES_OF_A_DIAGRAM)
}
