//! Writing a packed table.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use crate::folder::sync_folder;
use crate::pack::{MAGIC, require_room_for_pack};
use crate::{Error, ErrorKind, Manifest, Result, Store, envelope};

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
