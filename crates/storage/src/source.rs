//! Where a file's bytes lie: in a file of their own, in a part of a packed file, in the program's memory, or behind a
//! [`Medium`].

use std::fmt;
use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memmap2::Mmap;

use crate::{Error, ErrorKind, Result, mapping};

/// A packed table that the operating system does not hold, such as one at a URL. Its bytes are checked like a file's.
pub trait Medium: Send + Sync + RefUnwindSafe {
    /// Its length in bytes.
    fn size(&self) -> u64;
    /// All the bytes of a range that lies within it.
    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>>;
}

/// Some bytes, and what to call them in an error. It holds no file handle.
#[derive(Clone)]
pub(crate) struct Source {
    path: PathBuf,
    /// Unless this is a file, `path` is only a name.
    place: Place<()>,
    /// The name and extent of one part of a packed table.
    part: Option<(String, Range<u64>)>,
}

/// A source that is being read.
pub(crate) struct Handle<'a> {
    source: &'a Source,
    place: Place<File>,
    range: Range<u64>,
}

/// `F` is what is held of a file.
#[derive(Clone)]
enum Place<F> {
    File(F),
    Memory(&'static [u8]),
    Owned(Arc<[u8]>),
    Medium(Arc<dyn Medium>),
}

/// A whole source, read in place.
pub(crate) enum View {
    Mapped(Mmap),
    Memory(&'static [u8]),
    Owned(Arc<[u8]>, Range<usize>),
}

impl Deref for View {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Memory(bytes) => bytes,
            Self::Owned(bytes, range) => &bytes[range.clone()],
        }
    }
}

impl Source {
    pub fn file(path: PathBuf) -> Self {
        Self { path, place: Place::File(()), part: None }
    }

    pub fn memory(name: &str, bytes: &'static [u8]) -> Self {
        Self { path: name.into(), place: Place::Memory(bytes), part: None }
    }

    pub fn owned(name: &str, bytes: Arc<[u8]>) -> Self {
        Self { path: name.into(), place: Place::Owned(bytes), part: None }
    }

    pub fn medium(name: &str, medium: Arc<dyn Medium>) -> Self {
        Self { path: name.into(), place: Place::Medium(medium), part: None }
    }

    pub fn part(&self, name: &str, range: Range<u64>) -> Self {
        Self { part: Some((name.to_owned(), range)), ..self.clone() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn open(&self) -> Result<Handle<'_>> {
        let (place, length) = match &self.place {
            Place::Memory(bytes) => (Place::Memory(bytes), bytes.len() as u64),
            Place::Owned(bytes) => (Place::Owned(Arc::clone(bytes)), bytes.len() as u64),
            Place::Medium(medium) => (Place::Medium(Arc::clone(medium)), medium.size()),
            Place::File(()) => File::open(&self.path)
                .and_then(|file| file.metadata().map(|about| (Place::File(file), about.len())))
                .map_err(|cause| self.read_error(&cause))?,
        };
        let range = self.part.as_ref().map_or(0..length, |(_, range)| range.clone());
        if range.end > length {
            return Err(self.damaged("is cut short"));
        }
        Ok(Handle { source: self, place, range })
    }

    /// `cause` continues a sentence whose subject is the source, as in "is missing".
    #[cold]
    pub fn damaged(&self, cause: impl fmt::Display) -> Error {
        let Some((name, _)) = &self.part else { return Error::damaged(&self.path, cause) };
        let message = format!("{} is damaged: its {name} {cause}; copy or pack it again", self.path.display());
        Error::new(ErrorKind::Damaged, message).in_file(&self.path)
    }

    fn read_error(&self, cause: &io::Error) -> Error {
        match cause.kind() {
            io::ErrorKind::NotFound => self.damaged("is missing"),
            io::ErrorKind::UnexpectedEof => self.damaged("is cut short"),
            _ => Error::io("read", &self.path, cause),
        }
    }
}

impl Handle<'_> {
    pub fn len(&self) -> u64 {
        self.range.end - self.range.start
    }

    pub fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        if range.end > self.len() {
            return Err(self.source.damaged("is cut short"));
        }
        let (start, length) = (self.range.start + range.start, (range.end - range.start) as usize);
        let failed = |cause| self.source.read_error(&cause);
        match &self.place {
            Place::Memory(bytes) => Ok(bytes[start as usize..][..length].to_vec()),
            Place::Owned(bytes) => Ok(bytes[start as usize..][..length].to_vec()),
            Place::Medium(medium) => medium.read(start..self.range.start + range.end).map_err(failed),
            Place::File(file) => mapping::read_at(file, start, length).map_err(failed),
        }
    }

    pub fn view(&self) -> Result<View> {
        let range = self.range.start as usize..self.range.end as usize;
        match &self.place {
            Place::Memory(bytes) => Ok(View::Memory(&bytes[range])),
            Place::Owned(bytes) => Ok(View::Owned(Arc::clone(bytes), range)),
            Place::Medium(_) => Err(Error::io("map", &self.source.path, &io::ErrorKind::Unsupported.into())),
            Place::File(file) => mapping::map(file, self.range.start, self.len() as usize)
                .map(View::Mapped)
                .map_err(|cause| Error::io("map", &self.source.path, &cause)),
        }
    }
}
