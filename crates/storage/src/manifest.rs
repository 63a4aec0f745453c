//! The manifest: the list of a finished table's segments.

use xxhash_rust::xxh3::Xxh3;

use crate::Result;
use crate::envelope::{self, Magic, Opened};
use crate::id::{self, is_segment_name};
use crate::records::{Field, Reader, Writer};
use crate::source::Source;

const MAGIC: Magic = *b"HINDLIST";
const ROOT_BYTES: usize = 16;

/// One segment's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its name inside the folder.
    pub name: String,
    /// The length of the whole file.
    pub bytes: u64,
    /// The checksum of its blocks' checksums.
    pub checksum: u64,
}

/// Every segment of a finished table, sorted by name.
#[derive(Clone, Debug, PartialEq, Eq)]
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

    /// The place of the entry with this name.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.entries.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok()
    }

    pub(crate) fn encode(&self) -> Result<Vec<u8>> {
        let (mut body, number) = (Writer::default(), |number: u64| Field::plain(number.to_le_bytes()));
        let entries = body.list(&self.entries, |body, it| [body.text(&it.name), number(it.bytes), number(it.checksum)]);
        envelope::wrap(&MAGIC, &body.finish([number(self.plan_hash), entries]))
    }

    fn decode(body: &[u8]) -> Option<Self> {
        let (mut root, number) =
            (Reader::at_root(body, ROOT_BYTES)?, |at: &mut Reader| at.plain().map(u64::from_le_bytes));
        let entry = |at: &mut Reader| Some(Entry { name: at.text()?, bytes: number(at)?, checksum: number(at)? });
        Some(Self { plan_hash: number(&mut root)?, entries: root.list(entry)? })
    }

    /// Reads the manifest that goes with this plan.
    pub(crate) fn read(source: &Source, plan: &Opened) -> Result<Self> {
        let manifest = Self::decode(&envelope::read(&MAGIC, source)?.body)
            .filter(|manifest| manifest.entries.iter().all(|entry| is_segment_name(&entry.name, id::KEPT)))
            .ok_or_else(|| source.damaged("holds no manifest"))?;
        if manifest.plan_hash != plan.checksum {
            return Err(source.damaged(format!("is from a different table than {}", plan.source.path().display())));
        }
        Ok(manifest)
    }
}
