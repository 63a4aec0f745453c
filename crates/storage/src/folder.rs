//! A table's folder, claimed for writing.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

use crate::envelope::{self, Opened};
use crate::id::{self, is_segment_name};
use crate::source::Source;
use crate::store::{existing, file_names};
use crate::writer::Partial;
use crate::{Access, Entry, Error, ErrorKind, Manifest, Plan, Result, SegmentId, Store, Written, plan};

/// Whether to keep other solves out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Locking {
    /// Take the lock, which ends with the process.
    #[default]
    Lock,
    /// Go without, on a file system that has no locks.
    NoLock,
}

/// A folder that this process alone writes.
pub struct Folder {
    store: Store,
    _lock: Option<File>,
}

impl Folder {
    /// Creates the folder and writes the plan, or takes over an earlier table for the same request, with that
    /// table's plan. Another table, or a folder of other files, is refused untouched.
    pub fn claim(path: &Path, plan: &Plan, locking: Locking) -> Result<Self> {
        let (encoded, ours) = as_file(path, plan)?;
        // Look before locking, so that no lock file is left among someone's files, and again under the lock.
        stored_plan(path, plan, &ours)?;
        fs::create_dir_all(path).map_err(|cause| Error::io("create", path, &cause))?;
        let lock = (locking == Locking::Lock).then(|| lock(path)).transpose()?;
        let stored = stored_plan(path, plan, &ours)?;
        remove_where(path, |name| name.ends_with(id::PARTIAL))?;
        if stored.is_none() {
            write_whole(path, id::PLAN, &encoded)?;
        }
        Ok(Self { store: Store::new(path, &stored.unwrap_or(ours), None, None, Access::Mapped)?, _lock: lock })
    }

    /// The error with which [`Folder::claim`] would refuse this folder, if it would. Nothing is written.
    pub fn check(path: &Path, plan: &Plan) -> Result<()> {
        stored_plan(path, plan, &as_file(path, plan)?.1).map(drop)
    }

    /// The finished table for this request, if the folder holds one. Nothing is written, and no segment is read.
    pub fn finished(path: &Path, plan: &Plan) -> Option<Store> {
        let store = Store::open(path, Access::Mapped).ok().filter(|store| !store.is_packed())?;
        (store.manifest().is_some() && store.plan().same_request(plan)).then_some(store)
    }

    /// The folder, for reading what has been written.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Gives a written segment its name. Call [`Folder::sync`] before relying on that after a power cut.
    pub fn commit(&self, written: &Written) -> Result<Entry> {
        let entry = written.entry();
        let path = self.store.path().join(&entry.name);
        fs::rename(Partial::beside(&path, written.writer).path(), &path)
            .map_err(|cause| Error::io("write", &path, &cause))?;
        Ok(entry)
    }

    /// Makes the renames so far durable.
    pub fn sync(&self) -> Result<()> {
        sync_folder(self.store.path())
    }

    /// Deletes a segment, if it is there.
    pub fn remove(&self, id: SegmentId) -> Result<()> {
        remove_file(&self.store.path().join(id.file_name()))
    }

    /// Deletes all scratch and writes the manifest, which marks the table finished.
    pub fn finish(&self, entries: Vec<Entry>) -> Result<()> {
        let path = self.store.path();
        self.sync()?;
        remove_where(path, is_temporary)?;
        write_whole(path, id::MANIFEST, &Manifest::new(self.store.plan_hash(), entries).encode()?)
    }

    /// Deletes a folder that held work and no table. Other files, and then the folder too, are left.
    pub fn dissolve(self) -> Result<()> {
        let path = self.store.path();
        remove_where(path, |name| is_temporary(name) || is_segment_name(name, id::KEPT))?;
        remove_where(path, |name| [id::PLAN, id::LOCK].contains(&name))?;
        let _ = fs::remove_dir(path);
        Ok(())
    }
}

/// A plan as it would be written in this folder, and as it would be read back.
fn as_file(folder: &Path, plan: &Plan) -> Result<(Vec<u8>, Opened)> {
    let encoded = plan.encode()?;
    envelope::unwrap(&plan::MAGIC, &encoded, &Source::file(folder.join(id::PLAN))).map(|opened| (encoded, opened))
}

fn is_temporary(name: &str) -> bool {
    name.ends_with(id::PARTIAL) || is_segment_name(name, id::SCRATCH)
}

/// The folder's own plan if it answers the same request, or `None` if ours may be written there.
fn stored_plan(folder: &Path, wanted: &Plan, ours: &Opened) -> Result<Option<Opened>> {
    let refuse = |cause: String| {
        Error::new(ErrorKind::BadRequest, format!("{} {cause}; choose another folder with -o", folder.display()))
    };
    if let Some(file) = folder.ancestors().find(|path| path.exists() && !path.is_dir()) {
        return Err(refuse(format!("cannot be a table's folder, as {} is a file", file.display())));
    }
    if !folder.exists() {
        return Ok(None);
    }
    let names = file_names(folder)?;
    let cause = match existing(folder, id::PLAN).map(|file| envelope::read(&plan::MAGIC, &file)).transpose() {
        Ok(Some(file)) => match Plan::decode(&file)? {
            stored if stored.same_request(wanted) => return Ok(Some(file)),
            stored => format!("holds another table: {}, not {}", stored.describe(), wanted.describe()),
        },
        Ok(None) if names.iter().all(|name| name == id::LOCK || name.ends_with(id::PARTIAL)) => return Ok(None),
        Err(error) if error.kind() != ErrorKind::Damaged => return Err(error),
        Ok(None) | Err(_) => format!("is not empty, and is not a table of {}", wanted.describe()),
    };
    // The plan may be lost, damaged or swapped. Checksums are seeded with it, so the segments tell whose they are.
    let as_ours = Store::new(folder, ours, None, None, Access::Mapped)?;
    let segments: Vec<&String> = names.iter().filter(|name| is_segment_name(name, id::KEPT)).collect();
    let proven = segments.iter().filter(|name| as_ours.segment_named(name).is_ok()).count();
    let listed = Manifest::read(&Source::file(folder.join(id::MANIFEST)), ours).is_ok();
    if proven + usize::from(listed) > segments.len() - proven { Ok(None) } else { Err(refuse(cause)) }
}

fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(id::LOCK);
    // Windows cannot lock a file that is open only for appending.
    let file = File::options().create(true).read(true).write(true).truncate(false).open(&path);
    let file = file.map_err(|cause| Error::io("create", &path, &cause))?;
    let message = match file.try_lock() {
        Ok(()) => return Ok(file),
        Err(TryLockError::WouldBlock) => format!("another solve is writing {} and holds its lock", folder.display()),
        Err(TryLockError::Error(cause)) => {
            format!("cannot lock {}: {cause}; if no other solve writes this folder, use --no-lock", path.display())
        }
    };
    Err(Error::new(ErrorKind::Locked, message))
}

fn write_whole(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let path = folder.join(name);
    let partial = Partial::beside(&path, 0);
    let write = || {
        let mut file = File::create(partial.path())?;
        file.write_all(bytes)?;
        file.sync_data()?;
        drop(file);
        fs::rename(partial.path(), &path)
    };
    write().map_err(|cause| Error::io("write", &path, &cause))?;
    sync_folder(folder)
}

pub(crate) fn sync_folder(folder: &Path) -> Result<()> {
    if cfg!(unix) {
        let synced = File::open(folder).and_then(|handle| handle.sync_all());
        synced.or_else(unless_unsupported).map_err(|cause| Error::io("sync", folder, &cause))?;
    }
    Ok(())
}

/// Some file systems cannot sync a folder. A rename that a power cut undoes there costs only its task again.
fn unless_unsupported(cause: io::Error) -> io::Result<()> {
    if matches!(cause.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) { Ok(()) } else { Err(cause) }
}

fn remove_where(folder: &Path, doomed: impl Fn(&str) -> bool) -> Result<()> {
    let paths = file_names(folder)?.into_iter().filter(|name| doomed(name)).map(|name| folder.join(name));
    paths.filter(|path| !path.is_dir()).try_for_each(|path| remove_file(&path))
}

fn remove_file(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::io("delete", path, &cause)),
        _ => Ok(()),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_cannot_be_synced_is_no_error_but_a_missing_one_is() {
        let refusal = File::open("/proc").unwrap().sync_all().unwrap_err();
        assert_eq!(refusal.kind(), io::ErrorKind::InvalidInput);
        sync_folder(Path::new("/proc")).unwrap();
        let error = sync_folder(Path::new("/proc/no such folder")).unwrap_err();
        let source = std::error::Error::source(&error).unwrap().downcast_ref::<io::Error>().unwrap();
        assert_eq!(source.kind(), io::ErrorKind::NotFound);
    }
}
