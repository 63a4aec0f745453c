//! Positions and moves.

use hindsolve_query::{Position, Table};

/// Reads a position of one of these games, and after a NUL a move.
pub fn check(games: &[&str], input: &[u8]) {
    let Some((rules, text)) = crate::choose_game(games, input) else { return };
    let text = String::from_utf8_lossy(text);
    let (position, chosen) = text.split_once('\0').unwrap_or((&text, ""));
    let Ok(position) = rules.parse(position) else { return };
    check_position(&rules, &position);
    if let Ok(next) = rules.play(&position, chosen) {
        check_position(&rules, &next);
    }
}

/// Whatever is accepted has a standard spelling, which reads back as itself.
pub fn check_position(rules: &Table, position: &Position) {
    let written = rules.format(position).expect("a spelling");
    let again = rules.parse(&written).expect("the standard spelling is read");
    assert_eq!(rules.format(&again).expect("a spelling"), written);
    assert_eq!(rules.outcome(&again).ok(), rules.outcome(position).ok());
}
