//! A finished table as one file: a head, the plan, the manifest, and the segments in the manifest's order.
//!
//! The head is wrapped as a plan is, and holds the lengths of the plan and the manifest. The other parts are the files
//! of the table's folder unchanged, so every byte is under a checksum and the digest is the folder's.

use std::fs::{self, File};
use std::io::Write;
use std::ops::Range;
use std::path::Path;

use crate::envelope::{self, Magic, Opened};
use crate::folder::sync_folder;
use crate::source::Source;
use crate::{Error, ErrorKind, Manifest, Plan, Result, Store, id, plan};

const MAGIC: Magic = *b"HINDPACK";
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
    if !source.open()?.read(0..MAGIC.len() as u64).is_ok_and(|start| start == MAGIC) {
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

impl Store {
    /// The list of segments, or an error if the table is unfinished.
    pub fn require_finished(&self) -> Result<&Manifest> {
        self.manifest().ok_or_else(|| {
            let message = format!("{} is unfinished; run its solve command again", self.path().display());
            Error::new(ErrorKind::Unfinished, message)
        })
    }

    /// Writes the table as one file, checking every byte on the way, under the name `partial` until it is whole.
    /// `advance` is told of each run of bytes, and may stop the work with an error, which leaves `file` as it was.
    pub fn pack(&self, file: &Path, partial: &Path, advance: &dyn Fn(usize) -> Result<()>) -> Result<()> {
        let manifest = self.require_finished()?;
        require_room_for_pack(file, self.plan())?;
        let parts = [self.plan().encode()?, manifest.encode()?];
        let head = envelope::wrap(&MAGIC, &parts.each_ref().map(|part| (part.len() as u64).to_le_bytes()).concat())?;

        let failed = |cause| Error::io("write", file, &cause);
        let mut out = File::create(partial).map_err(failed)?;
        out.write_all(&[head, parts.concat()].concat()).map_err(failed)?;
        for entry in manifest.entries() {
            let mut copy = |bytes: &[u8]| out.write_all(bytes).map_err(failed).and_then(|()| advance(bytes.len()));
            self.segment_named(&entry.name)?.verify(&entry.name, &mut copy)?;
        }
        out.sync_data().map_err(failed)?;
        drop(out);
        fs::rename(partial, file).map_err(failed)?;
        sync_folder(file.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new(".")))
    }
}
