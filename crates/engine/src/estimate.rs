//! What a solve is expected to cost.

use std::path::Path;

use hindsolve_storage::{Error, ErrorKind, Result, Store};

use crate::{Resources, machine, units};

/// How far an [`Estimate`] can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Basis {
    /// A model fitted to solves of about this size: expect a factor of two.
    Fitted,
    /// A sample of this game: expect a factor of two.
    Sampled,
    /// A model stretched past the solves that it was fitted to, or a sample that did not settle.
    #[default]
    Extrapolated,
}

/// What a solve is expected to cost. `None` is unknown. Sizes are in bytes, and may pass 2^64.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Estimate {
    /// Wall time on this machine with the given threads; see [`crate::machine::slowness`].
    pub seconds: Option<f64>,
    /// Peak anonymous memory under the given cap.
    pub memory_bytes: Option<f64>,
    /// The smallest cap under which the solve can finish.
    pub least_memory_bytes: Option<f64>,
    /// How much of that is a margin for the model's error. A solve that lacks only the margin is still tried.
    pub margin_bytes: f64,
    /// Peak disk, scratch included.
    pub peak_disk_bytes: Option<f64>,
    /// The finished table.
    pub table_bytes: Option<f64>,
    /// The positions that the table answers.
    pub positions: Option<f64>,
    /// Where the figures come from.
    pub basis: Basis,
    /// A sentence on how sure they are, if there is more to say than the basis.
    pub note: Option<String>,
    /// Changes of options, as in "with --keep-every 2", and the peak disk of each. Those that give up least come first.
    pub leaner: Vec<(String, f64)>,
}

impl Estimate {
    /// The most disk that the solve will take beyond what its folder holds already.
    pub fn disk_to_come(&self, folder: &Path) -> Option<f64> {
        self.peak_disk_bytes.map(|peak| (peak - written(folder)).max(0.0))
    }

    /// What the solve would lack if the estimate were exact, as in "needs about 9 GB of memory, and ...".
    pub fn shortfall(&self, folder: &Path, resources: Resources) -> Option<String> {
        self.shortfall_despite(1.0, 0.0, folder, resources)
    }

    /// Refuses a solve that surely cannot fit: one that would not even if the estimate were well over.
    pub fn require_fit(&self, game: &str, folder: &Path, resources: Resources) -> Result<()> {
        let doubt = if self.basis == Basis::Extrapolated { 2.0 } else { 1.25 };
        match self.shortfall_despite(doubt, self.margin_bytes, folder, resources) {
            Some(lack) => Err(Error::new(ErrorKind::WillNotFit, format!("{game} {lack}; --force tries anyway"))),
            None => Ok(()),
        }
    }

    fn shortfall_despite(&self, doubt: f64, margin: f64, folder: &Path, resources: Resources) -> Option<String> {
        let is_lacking = |needed: &f64| (needed - margin) / doubt > resources.memory as f64;
        if let Some(needed) = self.least_memory_bytes.filter(is_lacking) {
            let mebibytes = (needed / f64::from(1 << 20)).ceil();
            let remedy =
                (needed < machine::available_memory() as f64).then(|| format!("; --memory {mebibytes}M would do"));
            let (needed, allowed) = (units::bytes_f64(needed), units::bytes(resources.memory));
            return Some(format!(
                "needs about {needed} of memory, and --memory allows {allowed}{}",
                remedy.unwrap_or_default()
            ));
        }
        let (peak, written, free) = (self.peak_disk_bytes?, written(folder), machine::free_disk(folder)?);
        (peak / doubt - written > free as f64).then(|| {
            let remedy = match self.leaner.iter().find(|(_, peak)| *peak <= free as f64) {
                Some((change, peak)) => format!("{change} it would need {}", units::bytes_f64(*peak)),
                None => "give -o a larger disk, or solve only --from a later position".to_owned(),
            };
            let (needed, free) = (units::bytes_f64(peak - written), units::bytes(free));
            format!("needs about {needed} more disk, and {free} is free at {}; {remedy}", folder.display())
        })
    }
}

fn written(folder: &Path) -> f64 {
    Store::open_unfinished(folder).and_then(|store| store.folder_bytes()).unwrap_or(0) as f64
}
