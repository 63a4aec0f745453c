//! A table, opened for reading.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use once_cell::race::OnceBox;

use crate::envelope::{self, Opened};
use crate::id::{self, is_segment_name};
use crate::pack::Pack;
use crate::segment::{BlockCache, ByLength, cache_of};
use crate::source::{Medium, Source};
use crate::trailer::{BLOCK, Seed};
use crate::{Entry, Error, ErrorKind, Manifest, Plan, Result, Segment, SegmentId, plan};

/// How segments are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    /// Through memory maps: the fastest, but a file that is cut while it is mapped raises SIGBUS.
    #[default]
    Mapped,
    /// By positioned reads, keeping at most this many bytes of them. Any fault is an error.
    Positioned {
        /// The size of the cache.
        cache_bytes: u64,
    },
}

/// A table's files, in a folder or packed. Clones are cheap and share everything.
#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    path: PathBuf,
    plan: Plan,
    plan_hash: u64,
    format_version: u32,
    manifest: Option<Manifest>,
    pack: Option<Pack>,
    cache: Option<Arc<BlockCache>>,
}

impl Store {
    /// Reads the plan of a folder or a packed file, and the manifest if the table is finished. No segment is opened.
    pub fn open(path: &Path, access: Access) -> Result<Self> {
        if path.is_file() {
            return Self::unpack(Source::file(path.to_owned()), access);
        }
        let plan = read_plan(path)?;
        let manifest = existing(path, id::MANIFEST).map(|file| Manifest::read(&file, &plan)).transpose()?;
        Self::new(path, &plan, manifest, None, access)
    }

    /// Opens a packed table that is part of the program. Errors call it by `name`.
    pub fn from_memory(name: &str, packed: &'static [u8]) -> Result<Self> {
        Self::unpack(Source::memory(name, packed), Access::Mapped)
    }

    /// Opens a packed table that has been read into memory. Errors call it by `name`.
    pub fn from_bytes(name: &str, packed: Arc<[u8]>) -> Result<Self> {
        Self::unpack(Source::owned(name, packed), Access::Mapped)
    }

    /// Opens a packed table that is read a few blocks at a time, keeping at most so many bytes. Errors call it by `name`.
    pub fn from_medium(name: &str, packed: Arc<dyn Medium>, cache_bytes: u64) -> Result<Self> {
        Self::unpack(Source::medium(name, packed), Access::Positioned { cache_bytes })
    }

    /// Opens the table as a solve sees it: by its plan alone, whatever the manifest says.
    pub fn open_unfinished(path: &Path) -> Result<Self> {
        Self::new(path, &read_plan(path)?, None, None, Access::Mapped)
    }

    fn unpack(source: Source, access: Access) -> Result<Self> {
        let (pack, plan, manifest) = Pack::open(source)?;
        Self::new(plan.source.path(), &plan, Some(manifest), Some(pack), access)
    }

    pub(crate) fn new(
        path: &Path,
        plan: &Opened,
        manifest: Option<Manifest>,
        pack: Option<Pack>,
        access: Access,
    ) -> Result<Self> {
        let cache = match access {
            Access::Mapped => None,
            Access::Positioned { cache_bytes } => Some(Arc::new(cache_of(cache_bytes, 2 * BLOCK, ByLength))),
        };
        let (path, plan_hash, format_version) = (path.to_owned(), plan.checksum, plan.version);
        Ok(Self(Arc::new(Shared { path, plan: Plan::decode(plan)?, plan_hash, format_version, manifest, pack, cache })))
    }

    /// The folder or the packed file.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Whether the table is one file.
    pub fn is_packed(&self) -> bool {
        self.0.pack.is_some()
    }

    /// What the table is of.
    pub fn plan(&self) -> &Plan {
        &self.0.plan
    }

    /// The version of the files' layout.
    pub fn format_version(&self) -> u32 {
        self.0.format_version
    }

    /// The list of segments, if the table was finished when it was opened.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.0.manifest.as_ref()
    }

    /// Opens a segment. A missing one is damage in a finished table, and [`ErrorKind::Unfinished`] otherwise.
    pub fn segment(&self, id: SegmentId) -> Result<Segment> {
        self.segment_named(&id.file_name())
    }

    /// A segment that is opened when it is first needed, and then kept open.
    pub fn lazy(&self, id: SegmentId) -> LazySegment {
        LazySegment { store: self.clone(), id, segment: OnceBox::new() }
    }

    /// Reads and checks every byte of the segment with this file name.
    pub fn verify(&self, name: &str) -> Result<Entry> {
        self.segment_named(name)?.verify(name, &mut |_| Ok(()))
    }

    /// The file names of the segments that the table should have if it is finished, or has so far if not.
    pub fn segment_names(&self) -> Result<Vec<String>> {
        match self.manifest() {
            Some(manifest) => Ok(manifest.entries().iter().map(|entry| entry.name.clone()).collect()),
            None => Ok(file_names(self.path())?.into_iter().filter(|name| is_segment_name(name, id::KEPT)).collect()),
        }
    }

    /// The length of one of the table's files, if it is there.
    pub fn file_bytes(&self, name: &str) -> Option<u64> {
        match self.0.pack {
            Some(_) => self.listed(name).map(|(_, entry)| entry.bytes),
            None => fs::metadata(self.path().join(name)).ok().map(|file| file.len()),
        }
    }

    /// The size of the table's own files, scratch left out.
    pub fn table_bytes(&self) -> Result<u64> {
        if let Some(pack) = &self.0.pack {
            return Ok(pack.len());
        }
        let names = self.segment_names()?;
        let names = names.iter().map(String::as_str).chain([id::PLAN, id::MANIFEST]);
        Ok(names.filter_map(|name| self.file_bytes(name)).sum())
    }

    /// The size of everything in the folder.
    pub fn folder_bytes(&self) -> Result<u64> {
        Ok(file_names(self.path())?.iter().filter_map(|name| self.file_bytes(name)).sum())
    }

    pub(crate) fn plan_hash(&self) -> u64 {
        self.0.plan_hash
    }

    pub(crate) fn seed(&self, name: &str) -> Seed {
        Seed::new(self.0.plan_hash, name)
    }

    pub(crate) fn segment_named(&self, name: &str) -> Result<Segment> {
        let listed = self.listed(name);
        let source = match &self.0.pack {
            Some(pack) => pack.segment(name, listed.ok_or_else(|| pack.lacks(name))?.0),
            None if self.manifest().is_some() => Source::file(self.path().join(name)),
            None => existing(self.path(), name).ok_or_else(|| {
                let folder = self.path().display();
                let message = format!("{folder} is unfinished and has no {name} yet; run its solve command again");
                Error::new(ErrorKind::Unfinished, message)
            })?,
        };
        Segment::open(source, self.seed(name), listed.map(|(_, entry)| entry), self.0.cache.clone())
    }

    /// A segment's place in the manifest, and its entry.
    fn listed(&self, name: &str) -> Option<(usize, &Entry)> {
        let manifest = self.manifest()?;
        manifest.find(name).map(|place| (place, &manifest.entries()[place]))
    }
}

/// A segment that is opened on first use. A failure is not remembered, so a repaired file is picked up.
pub struct LazySegment {
    store: Store,
    id: SegmentId,
    segment: OnceBox<Segment>,
}

impl LazySegment {
    /// The segment.
    #[inline]
    pub fn get(&self) -> Result<&Segment> {
        match self.segment.get() {
            Some(segment) => Ok(segment),
            None => self.open(),
        }
    }

    #[cold]
    fn open(&self) -> Result<&Segment> {
        self.segment.get_or_try_init(|| self.store.segment(self.id).map(Box::new))
    }
}

fn read_plan(folder: &Path) -> Result<Opened> {
    let no_table = |cause: &str| Error::new(ErrorKind::BadRequest, format!("{} {cause}", folder.display()));
    if !folder.is_dir() {
        return Err(no_table(if folder.exists() { "is not a folder" } else { "does not exist" }));
    }
    match existing(folder, id::PLAN) {
        Some(file) => envelope::read(&plan::MAGIC, &file),
        None if file_names(folder)?.iter().any(|name| is_segment_name(name, id::KEPT)) => {
            Err(Error::damaged(&folder.join(id::PLAN), "is missing"))
        }
        None => Err(no_table("is not a hindsolve table: it has no plan")),
    }
}

/// A file of the folder, unless it is surely not there.
pub(crate) fn existing(folder: &Path, name: &str) -> Option<Source> {
    let path = folder.join(name);
    path.try_exists().unwrap_or(true).then(|| Source::file(path))
}

/// The folder's entries, sorted.
pub(crate) fn file_names(folder: &Path) -> Result<Vec<String>> {
    let list = || -> io::Result<Vec<String>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    };
    let mut names = list().map_err(|cause| Error::io("list", folder, &cause))?;
    names.sort();
    Ok(names)
}
