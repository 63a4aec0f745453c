//! Spoiling sound bytes.

use xxhash_rust::xxh3::xxh3_64;

/// Each four bytes are an edit: what to do, a place, and a byte. Headers lie at one end or the other.
pub fn edited(sound: &[u8], edits: &[u8]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for &[action, low, high, byte] in edits.as_chunks().0 {
        let distance = if action & 8 == 0 { usize::from(low) } else { u16::from_le_bytes([low, high]).into() };
        let Some(distance) = distance.checked_rem(bytes.len()) else { break };
        let at = if action & 16 == 0 { distance } else { bytes.len() - 1 - distance };
        match action % 8 {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, byte),
            2 => bytes[at..].iter_mut().take(8).for_each(|old| *old = byte),
            3 | 4 => bytes[at] ^= 1 << (byte % 8),
            _ => bytes[at] = byte,
        }
    }
    bytes
}

/// A plan, a manifest or a pack's head, with its body [`edited`] and its checksum made right again.
pub fn rewrapped(sound: &[u8], edits: &[u8]) -> Vec<u8> {
    const MAGIC_AND_VERSION: usize = 12;
    let (head, body) = sound[..sound.len() - 8].split_at(MAGIC_AND_VERSION);
    let mut bytes = [head, &edited(body, edits)].concat();
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}
