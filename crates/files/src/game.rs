//! A game that is written on one line.

use hindsolve_query::{Error, ErrorKind, Position, Result, Table};

/// Whether a word is one that ends a game in PGN or PDN.
pub(crate) fn is_result(word: &str) -> bool {
    ["*", "1-0", "0-1", "1/2-1/2", "½-½", "1/2", "2-0", "0-2", "1-1"].contains(&word)
}

/// Reads a game: its moves, after `POSITION moves` unless it begins at [`Table::start`].
pub fn parse_game(table: &Table, text: &str) -> Result<(Position, Vec<String>)> {
    let text = format!(" {text} ");
    let (from, moves) = text.rsplit_once(" moves ").unwrap_or(("", &text));
    // Moves from the game's start may be legal from a later root too, and would be graded as another game.
    let is_rooted = table.store().is_some_and(|store| store.plan().from.is_some());
    let has_no_root = from.trim().is_empty();
    if has_no_root && (is_rooted || table.start().is_none()) {
        let lack =
            if is_rooted { "the table was solved from a later position, `start`" } else { "the game has no start" };
        let message = format!("{lack}: write where the game begins, the word moves, and the moves");
        return Err(Error::new(ErrorKind::BadPosition, message));
    }
    let moves = moves.trim();
    let moves = moves.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(moves);
    // Reading one word as a position too catches a game that a spreadsheet has rounded.
    if has_no_root
        && !table.rules().all_moves().is_empty()
        && !moves.contains([' ', '\t'])
        && !is_result(moves)
        && !moves.contains(',')
    {
        table.parse(moves)?;
    }
    let mut words: Vec<&str> = moves.split([' ', '\t', ',']).filter_map(bare_move).collect();
    words.pop_if(|last| is_result(last));
    let split = |word: &str| {
        table.rules().split_moves(word).filter(|_| !moves.contains(',')).unwrap_or_else(|| vec![word.to_owned()])
    };
    Ok((table.parse(from)?, words.into_iter().flat_map(split).collect()))
}

/// A word without its quotes, its move's number or a mark such as `$1`, if a move is left.
fn bare_move(word: &str) -> Option<&str> {
    let word = word.trim_matches(['"', '\'']);
    let numbered = word.split_once(['.', '…']).filter(|(number, _)| number.is_empty() || number.parse::<u16>().is_ok());
    let word = numbered.map_or(word, |(_, rest)| rest.trim_start_matches(['.', '…']));
    let word = word.split('$').next().unwrap_or(word);
    let is_mark = word.chars().all(|sign| "!?+-=/±∓∞".contains(sign)) || word == "e.p.";
    (!is_mark && !word.eq_ignore_ascii_case("start")).then_some(word)
}
