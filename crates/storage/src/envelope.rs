//! The wrapping of the plan and the manifest: magic bytes, format version, a body, a checksum.
//!
//! Every format version keeps this wrapping, so that an old build can tell a newer file from a damaged one.

use xxhash_rust::xxh3::xxh3_64;

use crate::source::Source;
use crate::{Error, ErrorKind, FORMAT_VERSION, Result};

pub(crate) type Magic = [u8; 8];

/// The magic bytes, the version and the checksum.
pub(crate) const WRAPPING_BYTES: u64 = 20;
/// No plan or manifest comes near this, so a larger file is not read to its end.
const MOST_BYTES: u64 = 1 << 28;

pub(crate) fn wrap(magic: &Magic, body: &[u8]) -> Result<Vec<u8>> {
    if body.len() as u64 + WRAPPING_BYTES > MOST_BYTES {
        return Err(Error::new(ErrorKind::WillNotFit, "the table's plan or manifest is too large"));
    }
    let mut bytes = [magic.as_slice(), &FORMAT_VERSION.to_le_bytes(), body].concat();
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    Ok(bytes)
}

/// A checked file.
pub(crate) struct Opened {
    pub source: Source,
    pub version: u32,
    pub body: Vec<u8>,
    pub checksum: u64,
}

pub(crate) fn read(magic: &Magic, source: &Source) -> Result<Opened> {
    let handle = source.open()?;
    unwrap(magic, &handle.read(0..handle.len().min(MOST_BYTES))?, source)
}

pub(crate) fn unwrap(magic: &Magic, bytes: &[u8], source: &Source) -> Result<Opened> {
    let parts = bytes.split_last_chunk::<8>().and_then(|(covered, checksum)| {
        let (version, body) = covered.strip_prefix(magic)?.split_first_chunk::<4>()?;
        Some((covered, u32::from_le_bytes(*version), body, u64::from_le_bytes(*checksum)))
    });
    let Some((covered, version, body, checksum)) = parts else {
        return Err(source.damaged("is cut short, or is not this file of a hindsolve table"));
    };
    let newer = format!("format version {version}, newer than the {FORMAT_VERSION} that this hindsolve reads");
    match (xxh3_64(covered) == checksum, version > FORMAT_VERSION) {
        (true, false) => Ok(Opened { source: source.clone(), version, body: body.to_vec(), checksum }),
        (true, true) => {
            let message = format!("{} has {newer}; upgrade hindsolve", source.path().display());
            Err(Error::new(ErrorKind::Incompatible, message).in_file(source.path()))
        }
        (false, true) => Err(source.damaged(format!("fails its checksum, and claims {newer}"))),
        (false, false) => Err(source.damaged("fails its checksum")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_file_of_a_newer_format_is_not_called_damaged() {
        let mut bytes = [b"TESTFILE".as_slice(), &(FORMAT_VERSION + 1).to_le_bytes(), b"body"].concat();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        let error = unwrap(b"TESTFILE", &bytes, &Source::file("some/plan".into())).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Incompatible);
        assert!(error.to_string().contains("some/plan has format version 2"), "{error}");
    }
}
