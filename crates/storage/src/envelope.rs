//! The wrapping of the plan and the manifest: magic bytes, format version, an rkyv body, a checksum.
//!
//! Every format version keeps this wrapping, so that an old build can tell a newer file from a damaged one.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, ErrorKind, FORMAT_VERSION, Result};

pub(crate) type Magic = [u8; 8];

/// No plan or manifest comes near this, so a larger file is not read to its end.
const MOST_BYTES: u64 = 1 << 28;

pub(crate) fn wrap(magic: &Magic, body: &[u8]) -> Vec<u8> {
    let mut bytes = [magic.as_slice(), &FORMAT_VERSION.to_le_bytes(), body].concat();
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

/// A checked file.
pub(crate) struct Opened {
    pub version: u32,
    pub body: Vec<u8>,
    pub checksum: u64,
}

/// Reads and checks the file, or gives `None` if there is none.
pub(crate) fn read(magic: &Magic, path: &Path) -> Result<Option<Opened>> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes)) {
        Ok(_) => unwrap(magic, &bytes, path).map(Some),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::io("read", path, &error)),
    }
}

pub(crate) fn unwrap(magic: &Magic, bytes: &[u8], path: &Path) -> Result<Opened> {
    let parts = bytes.split_last_chunk::<8>().and_then(|(covered, checksum)| {
        let (version, body) = covered.strip_prefix(magic)?.split_first_chunk::<4>()?;
        Some((covered, u32::from_le_bytes(*version), body, u64::from_le_bytes(*checksum)))
    });
    let Some((covered, version, body, checksum)) = parts else {
        return Err(Error::damaged(path, "is cut short, or is not this file of a hindsolve table"));
    };
    let newer = format!("format version {version}, newer than the {FORMAT_VERSION} that this hindsolve reads");
    match (xxh3_64(covered) == checksum, version > FORMAT_VERSION) {
        (true, false) => Ok(Opened { version, body: body.to_vec(), checksum }),
        (true, true) => {
            let message = format!("{} has {newer}; upgrade hindsolve", path.display());
            Err(Error::new(ErrorKind::Incompatible, message).in_file(path))
        }
        (false, true) => Err(Error::damaged(path, format!("fails its checksum, and claims {newer}"))),
        (false, false) => Err(Error::damaged(path, "fails its checksum")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_file_of_a_newer_format_is_not_called_damaged() {
        let mut bytes = [b"TESTFILE".as_slice(), &(FORMAT_VERSION + 1).to_le_bytes(), b"body"].concat();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        let error = unwrap(b"TESTFILE", &bytes, Path::new("some/plan")).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Incompatible);
        assert!(error.to_string().contains("some/plan has format version 2"), "{error}");
    }
}
