//! Writing a finished table as one file, thinned on the way if its method can do that.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use hindsolve_games::Game;
use hindsolve_storage::{Access, Error, Result, Store, require_room_for_pack};

use crate::{Control, Method, Request, Scheduler, Settings};

/// Writes `table` to `file`, with only what the options of `kept` leave, and with distances only if it has them.
///
/// A table that [`Method::thinned`] leaves as it is keeps its digest. Any other's depends only on what it holds.
pub fn pack<G: Game>(
    method: &dyn Method<G>,
    game: &G,
    table: &Store,
    file: &Path,
    kept: &Request,
    settings: &Settings,
) -> Result<()> {
    table.require_finished()?;
    let thinned = method.thinned(game, table.plan(), kept)?.filter(|plan| plan != table.plan());
    require_room_for_pack(file, thinned.as_ref().unwrap_or(table.plan()))?;
    let work = WorkFolder::beside(file)?;
    let Some(plan) = thinned else { return copy(table, file, &work, &settings.control) };
    let folder = work.path.join("thinned");
    let scheduler = Scheduler::open(&folder, &plan, settings)?;
    method.thin(game, table, &scheduler)?;
    scheduler.finish()?;
    copy(&Store::open(&folder, Access::Mapped)?, file, &work, &settings.control)
}

fn copy(table: &Store, file: &Path, work: &WorkFolder, control: &Control) -> Result<()> {
    let bytes = table.table_bytes()? as f64;
    control.set_activity("copying");
    control.begin(bytes, bytes);
    table.pack(file, &work.path.join("packed"), &|bytes| {
        control.advance(bytes as f64);
        control.check()
    })
}

/// Where all that is unfinished lies. It is named after the file, so the next pack clears what a killed one left.
struct WorkFolder {
    path: PathBuf,
    _lock: File,
}

impl WorkFolder {
    /// Beside the file, as the system's temporary folder may be too small.
    fn beside(file: &Path) -> Result<Self> {
        let failed = |cause| Error::io("write", file, &cause);
        let path = file.with_file_name(format!("{}.hs-partial", file.file_name().unwrap_or_default().display()));
        fs::create_dir(&path).or_else(|cause| if path.is_dir() { Ok(()) } else { Err(failed(cause)) })?;
        let lock = File::create(path.join("lock")).map_err(failed)?;
        // A file system with no locks gives another error, and goes without.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let cause = format!("another process is packing into {}", file.display());
            return Err(Error::new(hindsolve_storage::ErrorKind::Locked, cause));
        }
        let _ = fs::remove_dir_all(path.join("thinned"));
        Ok(Self { path, _lock: lock })
    }
}

impl Drop for WorkFolder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}
