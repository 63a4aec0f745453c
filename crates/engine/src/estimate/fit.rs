//! Whether a solve fits this machine, and with which options it would.

use std::path::Path;

use hindsolve_storage::{Error, ErrorKind, Result, Store};

use super::{Basis, Estimate, Leaner};
use crate::{Resources, machine, units};

/// What a solve into one folder may use, in bytes.
struct Room<'a> {
    folder: &'a Path,
    /// The cap that was given, and the largest that could be.
    memory: f64,
    most_memory: f64,
    /// Infinite if it is unknown.
    free_disk: f64,
    /// What the folder holds already.
    written: f64,
}

impl<'a> Room<'a> {
    fn new(folder: &'a Path, resources: Resources) -> Self {
        Self {
            folder,
            memory: resources.memory as f64,
            most_memory: machine::available_memory().max(resources.memory) as f64,
            free_disk: machine::free_disk(folder).map_or(f64::INFINITY, |free| free as f64),
            written: written(folder),
        }
    }

    /// The first of these changes that fits, with the memory that it takes if the cap is too low for it.
    fn remedy(&self, leaner: &[Leaner]) -> Option<String> {
        let fits = |it: &&Leaner| it.peak_disk_bytes <= self.free_disk && it.least_memory_bytes <= self.most_memory;
        let Leaner { change, peak_disk_bytes, least_memory_bytes } = leaner.iter().find(fits)?;
        let cap = (*least_memory_bytes > self.memory).then(|| format!(" and {}", cap_for(*least_memory_bytes)));
        let disk = units::bytes_f64(*peak_disk_bytes);
        Some(format!("{change} it would need {disk} of disk{}", cap.unwrap_or_default()))
    }
}

impl Estimate {
    /// The most disk that the solve will take beyond what its folder holds already.
    pub fn disk_to_come(&self, folder: &Path) -> Option<f64> {
        self.peak_disk_bytes.map(|peak| (peak - written(folder)).max(0.0))
    }

    /// What the solve would lack if the estimate were exact, as in "needs about 9 GB of memory, and ...".
    pub fn shortfall(&self, folder: &Path, resources: Resources) -> Option<String> {
        self.shortfall_despite(1.0, 0.0, &Room::new(folder, resources))
    }

    /// Refuses a solve that surely cannot fit: one that would not even if the estimate were well over.
    pub fn require_fit(&self, game: &str, folder: &Path, resources: Resources) -> Result<()> {
        let doubt = if self.basis == Basis::Extrapolated { 2.0 } else { 1.25 };
        match self.shortfall_despite(doubt, self.margin_bytes, &Room::new(folder, resources)) {
            Some(lack) => Err(Error::new(ErrorKind::WillNotFit, format!("{game} {lack}; --force tries anyway"))),
            None => Ok(()),
        }
    }

    fn shortfall_despite(&self, doubt: f64, margin: f64, room: &Room<'_>) -> Option<String> {
        let memory = self.least_memory_bytes.filter(|needed| (needed - margin) / doubt > room.memory);
        let disk = self.peak_disk_bytes.filter(|peak| peak / doubt - room.written > room.free_disk);
        let of_memory = memory.map(|needed| {
            let [needed, allowed] = [needed, room.memory].map(units::bytes_f64);
            format!("needs about {needed} of memory, and --memory allows {allowed}")
        });
        let of_disk = disk.map(|peak| {
            let [needed, free] = [peak - room.written, room.free_disk].map(units::bytes_f64);
            format!("needs about {needed} more disk, and {free} is free at {}", room.folder.display())
        });
        let lack = [of_memory, of_disk].into_iter().flatten().reduce(|one, other| format!("{one}; it also {other}"))?;

        let has_the_memory = memory.is_none_or(|needed| needed <= room.most_memory);
        let larger_disk = if has_the_memory { "give -o a larger disk, or " } else { "" };
        let elsewhere = || format!("{larger_disk}solve only --from a later position");
        let remedy = match (memory, disk) {
            (Some(needed), None) if has_the_memory => Some(format!("{} would do", cap_for(needed))),
            _ => room.remedy(&self.leaner).or_else(|| disk.map(|_| elsewhere())),
        };
        Some([Some(lack), remedy].into_iter().flatten().collect::<Vec<_>>().join("; "))
    }
}

fn cap_for(bytes: f64) -> String {
    format!("--memory {}M", (bytes / f64::from(1 << 20)).ceil())
}

fn written(folder: &Path) -> f64 {
    Store::open_unfinished(folder).and_then(|store| store.folder_bytes()).unwrap_or(0) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remedy_mends_all_that_is_lacking() {
        const GIB: f64 = (1 << 30) as f64;
        let leaner = |change: &str, memory: f64, disk: f64| Leaner {
            change: change.to_owned(),
            least_memory_bytes: memory * GIB,
            peak_disk_bytes: disk,
        };
        let estimate = Estimate {
            least_memory_bytes: Some(4.0 * GIB),
            peak_disk_bytes: Some(900.0),
            leaner: vec![leaner("with less", 4.0, 500.0), leaner("with least", 2.0, 100.0)],
            ..Estimate::default()
        };
        for (memory, most_memory, free_disk, remedy) in [
            (4.0, 8.0, 900.0, None),
            (1.0, 8.0, 900.0, Some("--memory 4096M would do")),
            (4.0, 8.0, 600.0, Some("with less it would need 500 bytes of disk")),
            (1.0, 8.0, 600.0, Some("with less it would need 500 bytes of disk and --memory 4096M")),
            (2.0, 3.0, 900.0, Some("with least it would need 100 bytes of disk")),
            (4.0, 8.0, 50.0, Some("give -o a larger disk, or solve only --from a later position")),
            (1.0, 1.0, 50.0, Some("solve only --from a later position")),
        ] {
            let (memory, most_memory) = (memory * GIB, most_memory * GIB);
            let room = Room { folder: Path::new("t"), memory, most_memory, free_disk, written: 0.0 };
            let said = estimate.shortfall_despite(1.0, 0.0, &room).unwrap_or_default();
            assert_eq!(said.rsplit_once("; ").map(|(_, remedy)| remedy), remedy, "{said}");
            assert_eq!(
                [said.contains("of memory"), said.contains("more disk")],
                [memory < 4.0 * GIB, free_disk < 900.0]
            );
        }
    }
}
