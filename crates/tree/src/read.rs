//! Readers of the files that people write.

pub mod document;
pub mod efg;
pub mod expression;
pub mod yaml;

use crate::error::{Error, Result};
use crate::prose::counted;

/// Text from UTF-8 or UTF-16, with or without a byte-order mark, or failing those Latin-1.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16(&units)
            .map_err(|_| Error::input("this starts like UTF-16 text but is not; save it as UTF-8"))
    };
    let mut text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).unwrap_or_else(|error| error.as_bytes().iter().map(|&b| char::from(b)).collect()),
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    // Old DOS tools end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    if text.contains('\0') {
        return Err(Error::input("this is not a text file; expected YAML, JSON or .efg"));
    }
    Ok(text)
}

fn wrong_payoff_count(found: usize, players: usize) -> Error {
    Error::input(format!(
        "found {} for {}; give one for each player",
        counted(found, "payoff"),
        counted(players, "player")
    ))
}
