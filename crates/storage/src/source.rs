//! Where a file's bytes lie: in a file of their own, in a part of a packed file, or in the program's memory.

use std::fmt;
use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};

use memmap2::Mmap;

use crate::{Error, ErrorKind, Result, mapping};

/// Some bytes, and what to call them in an error. It holds no file handle.
#[derive(Clone)]
pub(crate) struct Source {
    path: PathBuf,
    /// If this is set, `path` is only a name.
    memory: Option<&'static [u8]>,
    /// The name and extent of one part of a packed table.
    part: Option<(String, Range<u64>)>,
}

/// A source that is being read.
pub(crate) struct Handle<'a> {
    source: &'a Source,
    medium: Medium,
    range: Range<u64>,
}

enum Medium {
    File(File),
    Memory(&'static [u8]),
}

/// A whole source, read in place.
pub(crate) enum View {
    Mapped(Mmap),
    Memory(&'static [u8]),
}

impl Deref for View {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Memory(bytes) => bytes,
        }
    }
}

impl Source {
    pub fn file(path: PathBuf) -> Self {
        Self { path, memory: None, part: None }
    }

    pub fn memory(name: &str, bytes: &'static [u8]) -> Self {
        Self { path: name.into(), memory: Some(bytes), part: None }
    }

    pub fn part(&self, name: &str, range: Range<u64>) -> Self {
        Self { part: Some((name.to_owned(), range)), ..self.clone() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn open(&self) -> Result<Handle<'_>> {
        let (medium, length) = match self.memory {
            Some(bytes) => (Medium::Memory(bytes), bytes.len() as u64),
            None => File::open(&self.path)
                .and_then(|file| file.metadata().map(|about| (Medium::File(file), about.len())))
                .map_err(|cause| self.read_error(&cause))?,
        };
        let range = self.part.as_ref().map_or(0..length, |(_, range)| range.clone());
        if range.end > length {
            return Err(self.damaged("is cut short"));
        }
        Ok(Handle { source: self, medium, range })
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
        match &self.medium {
            Medium::Memory(bytes) => Ok(bytes[start as usize..][..length].to_vec()),
            Medium::File(file) => mapping::read_at(file, start, length).map_err(|cause| self.source.read_error(&cause)),
        }
    }

    pub fn view(&self) -> Result<View> {
        match &self.medium {
            Medium::Memory(bytes) => Ok(View::Memory(&bytes[self.range.start as usize..self.range.end as usize])),
            Medium::File(file) => mapping::map(file, self.range.start, self.len() as usize)
                .map(View::Mapped)
                .map_err(|cause| Error::io("map", &self.source.path, &cause)),
        }
    }
}
