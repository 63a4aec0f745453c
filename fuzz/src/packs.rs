//! Packed tables with one part spoilt.

use std::fs;

use xxhash_rust::xxh3::xxh3_64;

use crate::asking::ask;
use crate::edits::{edited, rewrapped};
use crate::tables::GOLDEN;

const HEAD_BYTES: usize = 36;
const LENGTHS_AT: usize = 12;

/// The first byte chooses the head, the plan, the manifest or the segments, and the rest are edits to it. The first
/// three get right checksums, and the head follows the lengths of the other two.
pub fn check(input: &[u8]) {
    let [part, edits @ ..] = input else { return };
    let sound = fs::read(format!("{GOLDEN}/connect-4x4-to10.hspack")).expect("a packed table");
    let (head, rest) = sound.split_at(HEAD_BYTES);
    let length = |word: usize| u64::from_le_bytes(head[LENGTHS_AT..].as_chunks().0[word]) as usize;
    let (plan, rest) = rest.split_at(length(0));
    let (manifest, segments) = rest.split_at(length(1));
    let with_parts = |plan: &[u8], manifest: &[u8]| {
        let lengths = [plan, manifest].map(|part| (part.len() as u64).to_le_bytes());
        let head = [&head[..LENGTHS_AT], lengths.as_flattened()].concat();
        [&head, xxh3_64(&head).to_le_bytes().as_slice(), plan, manifest, segments].concat()
    };
    let spoilt = match part % 4 {
        0 => [&rewrapped(head, edits), plan, manifest, segments].concat(),
        1 => with_parts(&rewrapped(plan, edits), manifest),
        2 => with_parts(plan, &rewrapped(manifest, edits)),
        _ => [head, plan, manifest, &edited(segments, edits)].concat(),
    };
    let file = tempfile::NamedTempFile::new().expect("a file");
    fs::write(&file, &spoilt).expect("a pack is written");
    assert!(ask(file.path()) > 0 || spoilt != sound, "the sound pack answers nothing");
}
