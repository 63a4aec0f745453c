//! A finished table as one file: a head, the plan, the manifest, and the segments in the manifest's order.
//!
//! The head is wrapped as a plan is, and holds the lengths of the plan and the manifest. The other parts are the files
//! of the table's folder unchanged, so every byte is under a checksum and the digest is the folder's.

use std::fs;
use std::ops::Range;
use std::path::Path;

use crate::envelope::{self, Magic, Opened};
use crate::source::Source;
use crate::{Error, ErrorKind, Manifest, Plan, Result, id, plan};

pub(crate) const MAGIC: Magic = *b"HINDPACK";
const HEAD_BYTES: u64 = envelope::WRAPPING_BYTES + 16;

/// Where the segments of a packed table lie.
pub(crate) struct Pack {
    source: Source,
    /// Where each of the manifest's entries starts, and the end of the last.
    bounds: Vec<u64>,
}

impl Pack {
    /// Reads all but the segments, and checks the file's length.
    pub fn open(source: Source) -> Result<(Self, Opened, Manifest)> {
        let (plan, manifest_range) = read_plan(&source)?;
        let mut bounds = vec![manifest_range.end];
        let manifest = Manifest::read(&source.part(id::MANIFEST, manifest_range), &plan)?;
        let mut end = bounds[0];
        for entry in manifest.entries() {
            end = end.saturating_add(entry.bytes);
            bounds.push(end);
        }
        let length = source.open()?.len();
        if end != length {
            let cause = format!("lists {end} bytes, and the file has {length}");
            return Err(source.part(id::MANIFEST, 0..0).damaged(cause));
        }
        Ok((Self { source, bounds }, plan, manifest))
    }

    /// The segment that has this place in the manifest.
    pub fn segment(&self, name: &str, place: usize) -> Source {
        self.source.part(name, self.bounds[place]..self.bounds[place + 1])
    }

    /// The error for a segment that the manifest does not list.
    pub fn lacks(&self, name: &str) -> Error {
        self.source.part(name, 0..0).damaged("is missing")
    }

    pub fn len(&self) -> u64 {
        self.bounds[self.bounds.len() - 1]
    }
}

/// The plan, and where the manifest lies.
fn read_plan(source: &Source) -> Result<(Opened, Range<u64>)> {
    let file = source.open()?;
    if file.read(0..file.len().min(MAGIC.len() as u64))? != MAGIC {
        let message = format!("{} is neither a table's folder nor a packed table", source.path().display());
        return Err(Error::new(ErrorKind::BadRequest, message).in_file(source.path()));
    }
    let lengths = envelope::read(&MAGIC, &source.part("head", 0..HEAD_BYTES))?.body;
    let after = |start: u64, word: usize| start.saturating_add(u64::from_le_bytes(lengths.as_chunks().0[word]));
    let plan_end = after(HEAD_BYTES, 0);
    Ok((envelope::read(&plan::MAGIC, &source.part(id::PLAN, HEAD_BYTES..plan_end))?, plan_end..after(plan_end, 1)))
}

/// Refuses a destination that holds anything but an earlier pack of this table, which need be sound only as far as
/// its plan.
pub fn require_room_for_pack(file: &Path, plan: &Plan) -> Result<()> {
    let cause = match fs::metadata(file) {
        Err(_) => return Ok(()),
        Ok(about) if about.is_file() && about.len() == 0 => return Ok(()),
        Ok(about) if !about.is_file() => "is not a file".to_owned(),
        Ok(_) => match read_plan(&Source::file(file.to_owned())).and_then(|(stored, _)| Plan::decode(&stored)) {
            Ok(stored) if stored.same_request(plan) => return Ok(()),
            Ok(stored) => format!("holds another table: {}, not {}", stored.describe(), plan.describe()),
            Err(_) => "is there already, and cannot be seen to hold this table".to_owned(),
        },
    };
    Err(Error::new(ErrorKind::BadRequest, format!("{} {cause}; choose another file with -o", file.display())))
}
