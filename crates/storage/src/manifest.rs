//! The manifest: the list of a finished table's segments.

use std::path::Path;

use rkyv::rancor;
use xxhash_rust::xxh3::Xxh3;

use crate::envelope::{self, Magic};
use crate::id::{self, is_segment_name};
use crate::{Error, ErrorKind, Result};

const MAGIC: Magic = *b"HINDLIST";

/// One segment's file.
#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Entry {
    /// Its name inside the folder.
    pub name: String,
    /// The length of the whole file.
    pub bytes: u64,
    /// The checksum of its blocks' checksums.
    pub checksum: u64,
}

/// Every segment of a finished table, sorted by name.
#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Manifest {
    plan_hash: u64,
    entries: Vec<Entry>,
}

impl Manifest {
    pub(crate) fn new(plan_hash: u64, mut entries: Vec<Entry>) -> Self {
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Self { plan_hash, entries }
    }

    /// The segments.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// 32 hexadecimal digits that two tables share only if they are equal.
    pub fn digest(&self) -> String {
        let mut hash = Xxh3::with_seed(self.plan_hash);
        for entry in &self.entries {
            hash.update(entry.name.as_bytes());
            hash.update(&entry.bytes.to_le_bytes());
            hash.update(&entry.checksum.to_le_bytes());
        }
        format!("{:032x}", hash.digest128())
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Entry> {
        self.entries.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok().map(|at| &self.entries[at])
    }

    pub(crate) fn encode(&self) -> Result<Vec<u8>> {
        let body = rkyv::to_bytes::<rancor::Error>(self)
            .map_err(|cause| Error::new(ErrorKind::WillNotFit, format!("the manifest is too large: {cause}")))?;
        Ok(envelope::wrap(&MAGIC, &body))
    }

    /// Reads the folder's manifest, if it has one.
    pub(crate) fn read(folder: &Path, plan_hash: u64) -> Result<Option<Self>> {
        let path = folder.join(id::MANIFEST);
        let Some(file) = envelope::read(&MAGIC, &path)? else { return Ok(None) };
        let manifest = rkyv::from_bytes::<Self, rancor::Error>(&file.body)
            .ok()
            .filter(|manifest| manifest.entries.iter().all(|entry| is_segment_name(&entry.name, id::KEPT)))
            .ok_or_else(|| Error::damaged(&path, "holds no manifest"))?;
        if manifest.plan_hash != plan_hash {
            let plan = folder.join(id::PLAN);
            return Err(Error::damaged(&path, format!("is from a different table than {}", plan.display())));
        }
        Ok(Some(manifest))
    }
}
