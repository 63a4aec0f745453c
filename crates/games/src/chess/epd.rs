//! The operations that follow a position in Extended Position Description: `bm Kg6; dm 2; id "rook 7";`.

use crate::text::quoted;
use crate::{Annotation, Claim, Value};

/// The opcodes that tell an operation from stray words where its semicolon is left off.
const USUAL: [&str; 9] = ["am", "bm", "c0", "ce", "dm", "hmvc", "id", "pm", "pv"];

/// Adds what the operations say to `annotation`.
pub(super) fn read(text: &str, annotation: &mut Annotation) -> Result<(), String> {
    for (number, words) in operations(text).iter().filter(|words| !words.is_empty()).enumerate() {
        let (opcode, operands) = (words[0].to_ascii_lowercase(), &words[1..]);
        if number > 0 && opcode.starts_with('#') {
            break;
        }
        let is_opcode = opcode.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && opcode.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if !is_opcode || !text.contains(';') && !USUAL.contains(&opcode.as_str()) {
            let expected = "castling rights, an en passant square, a count of moves or an EPD operation";
            return Err(format!("has {} where only {expected} can stand", quoted(words[0])));
        }
        let operands: Vec<&str> = operands.iter().copied().take_while(|&word| word != "#").collect();
        let moves = || operands.iter().map(|&name| name.to_owned()).collect();
        match (opcode.as_str(), &operands[..]) {
            ("hmvc", [count]) => annotation.quiet_plies = count.parse().ok(),
            ("dm", [count]) => annotation.claims.push(mate(count)),
            ("bm", [count]) if count.starts_with('#') => annotation.claims.push(mate(count)),
            ("bm", [_, ..]) => annotation.claims.push(Claim::Best(moves())),
            ("am", [_, ..]) => annotation.claims.push(Claim::Avoid(moves())),
            ("dm" | "bm" | "am", _) => {
                annotation
                    .claims
                    .push(Claim::Unreadable(format!("{} is no operation of EPD", quoted(&words.join(" ")))));
            }
            ("ce" | "pm" | "pv", _) => annotation.claims.push(Claim::Unchecked(opcode)),
            _ => {}
        }
    }
    Ok(())
}

/// A mate in so many moves, which is the other side's if the number is negative.
fn mate(count: &str) -> Claim {
    match count.trim_start_matches('#').parse::<i16>().map(|moves| (moves > 0, u32::from(moves.unsigned_abs()))) {
        Ok((true, moves)) => Claim::Verdict(Value::Win, 2 * moves - 1),
        Ok((false, moves)) => Claim::Verdict(Value::Loss, 2 * moves),
        Err(_) => Claim::Unreadable(format!("the mate in {} is not a number of moves", quoted(count))),
    }
}

/// The words of each operation. A string in quotes is one word, and may hold a semicolon.
fn operations(text: &str) -> Vec<Vec<&str>> {
    let (mut all, mut words) = (Vec::new(), Vec::new());
    for (at, part) in text.split(['"', '“', '”']).enumerate() {
        if at % 2 == 1 {
            words.push(part);
            continue;
        }
        for (at, piece) in part.split(';').enumerate() {
            all.extend((at > 0).then(|| std::mem::take(&mut words)));
            words.extend(
                piece.split(|letter: char| letter.is_whitespace() || letter == ',').filter(|it| !it.is_empty()),
            );
        }
    }
    all.push(words);
    all
}
