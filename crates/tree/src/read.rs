//! Readers of the files that people write.

pub mod document;
pub mod efg;
pub mod expression;
pub mod yaml;

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::prose::counted;

/// The text of UTF-8, or of whatever a byte-order mark names, with a warning if some bytes were not valid.
pub fn decode(bytes: Vec<u8>) -> Result<(String, Option<String>)> {
    let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(Error::input("this is not a text file in UTF-8; expected YAML, JSON or .efg"));
    }
    let warning = is_damaged.then(|| {
        let line = 1 + text.lines().take_while(|line| !line.contains('\u{fffd}')).count();
        format!(
            "Line {line} has bytes that are not {}, which have no sure meaning; save the file as UTF-8.",
            encoding.name()
        )
    });
    let mut text = match text {
        // A large file is not copied.
        Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).expect("it was just decoded"),
        text => text.into_owned(),
    };
    // Old DOS tools end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    Ok((text, warning))
}

fn wrong_payoff_count(found: usize, players: usize) -> Error {
    Error::input(format!(
        "found {} for {}; give one for each player",
        counted(found, "payoff"),
        counted(players, "player")
    ))
}
