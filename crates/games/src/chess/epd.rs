//! The operations that follow a position in Extended Position Description: `bm Kg6; dm 2; id "rook 7";`.

use crate::text::quoted;
use crate::{Annotation, Claim, Value};

/// The opcodes that tell an operation from stray words where its semicolon is left off.
const USUAL: [&str; 9] = ["am", "bm", "c0", "ce", "dm", "hmvc", "id", "pm", "pv"];

/// The opcodes that say something which a table can check.
const CLAIMS: [&str; 3] = ["am", "bm", "dm"];
const QUOTES: [char; 3] = ['"', '“', '”'];

/// Adds what the operations say to `annotation`. Those that it does not know are passed over.
pub(super) fn read(text: &str, annotation: &mut Annotation) -> Result<(), String> {
    let (operations, has_stray_quote) = operations(text);
    let is_usual = |word: &str| USUAL.contains(&opcode(word).as_str());
    if let Some(first) = operations.first().map(|words| words[0]) {
        let is_opcode = first.starts_with(char::is_alphabetic)
            && opcode(first).chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        if !(is_opcode && text.contains(';')
            || operations.iter().any(|words| is_usual(words[0])) && !first.starts_with('#'))
        {
            let expected = "castling rights, an en passant square, a count of moves or an EPD operation";
            return Err(format!("has {} where only {expected} can stand", quoted(first)));
        }
    }
    for words in operations.iter().take_while(|words| !words[0].starts_with('#')) {
        let operands: Vec<&str> = words[1..].iter().copied().take_while(|&word| word != "#").collect();
        let moves = || operands.iter().map(|&name| name.trim_matches(QUOTES).to_owned()).collect();
        let unreadable = || Claim::Unreadable(format!("{} is no operation of EPD", quoted(&words.join(" "))));
        // A missing semicolon or a stray quote may have hidden a claim among another operation's words.
        let is_claim = |word: &str| CLAIMS.contains(&opcode(word).as_str());
        let hides_claim = |word: &&str| is_claim(word) || has_stray_quote && word.split([' ', ';']).any(is_claim);
        let claim = match (opcode(words[0]).as_str(), &operands[..]) {
            _ if words.iter().skip(1).take(operands.len()).any(hides_claim) => unreadable(),
            ("dm", [count]) => mate(count),
            ("bm", [count]) if count.starts_with('#') => mate(count),
            ("bm", [_, ..]) => Claim::Best(moves()),
            ("am", [_, ..]) => Claim::Avoid(moves()),
            ("dm" | "bm" | "am", _) => unreadable(),
            (name @ ("ce" | "pm" | "pv"), _) => Claim::Unchecked(name.to_owned()),
            ("hmvc", [count]) => {
                annotation.quiet_plies = count.parse().ok();
                continue;
            }
            _ => continue,
        };
        annotation.claims.push(claim);
    }
    Ok(())
}

/// Some programs write `PV:` for `pv`.
fn opcode(word: &str) -> String {
    word.trim_end_matches(':').to_ascii_lowercase()
}

/// A mate in so many moves, which is the other side's if the number is negative.
fn mate(count: &str) -> Claim {
    match count
        .trim_matches(QUOTES)
        .trim_start_matches('#')
        .parse::<i16>()
        .map(|moves| (moves > 0, u32::from(moves.unsigned_abs())))
    {
        Ok((_, 0)) => Claim::MatedOrDrawn,
        Ok((true, moves)) => Claim::Verdict(Value::Win, 2 * moves - 1),
        Ok((false, moves)) => Claim::Verdict(Value::Loss, 2 * moves),
        Err(_) => Claim::Unreadable(format!("the mate in {} is not a number of moves", quoted(count))),
    }
}

/// The words of each operation, and whether a quote is out of place. A string is one word, with its quotes; it may
/// hold a semicolon, or a quote after a backslash.
fn operations(mut text: &str) -> (Vec<Vec<&str>>, bool) {
    let is_gap = |letter: char| letter.is_whitespace() || letter == ',';
    let ends_word = |letter: char| is_gap(letter) || letter == ';';
    let (mut all, mut words, mut has_stray_quote) = (Vec::new(), Vec::new(), false);
    loop {
        text = text.trim_start_matches(is_gap);
        let Some(first) = text.chars().next() else { break };
        let end = if QUOTES.contains(&first) {
            let mut is_escaped = true;
            let closing = text.char_indices().find(|&(_, letter)| {
                let closes = !is_escaped && QUOTES.contains(&letter);
                is_escaped = !is_escaped && letter == '\\';
                closes
            });
            has_stray_quote |= closing.is_none();
            closing.map_or(text.len(), |(at, quote)| at + quote.len_utf8())
        } else {
            text.find(|letter| ends_word(letter) || QUOTES.contains(&letter))
                .unwrap_or(text.len())
                .max(first.len_utf8())
        };
        let (word, rest) = text.split_at(end);
        if word == ";" {
            all.push(std::mem::take(&mut words));
        } else {
            has_stray_quote |= rest.starts_with(|letter| !ends_word(letter));
            words.push(word);
        }
        text = rest;
    }
    all.push(words);
    all.retain(|words| !words.is_empty());
    (all, has_stray_quote)
}
