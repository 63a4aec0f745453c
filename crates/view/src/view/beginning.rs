//! A game's first position: typed, set up, or chosen for the person.

use hindsolve_query::{Board, Error, Position, Result, Style, Table};

use super::request::{Arrangement, Request};

pub struct Beginning {
    pub root: Position,
    /// A position written as the moves played, like `4453` or `b2,a1`, is a whole game, whose history is worth showing.
    pub moves: Vec<String>,
    /// Why those moves stop short.
    pub refused: Option<String>,
}

impl Beginning {
    pub(super) fn of(table: &Table, request: &Request) -> Result<Self> {
        let at = |root| Self { root, moves: Vec::new(), refused: None };
        if let Some(arrangement) = &request.arranged {
            return arrange(table, arrangement).map(at);
        }
        if request.from.trim().is_empty() {
            return first_position(table, request).map(at);
        }
        match (table.parse(&request.from).map_err(for_the_page), unfold(table, &request.from)) {
            (Ok(position), Some(game)) if table.format(&game.end)? == table.format(&position)? => Ok(game.beginning),
            (Err(_), Some(game)) if game.is_list => Ok(game.beginning),
            (Err(error), Some(game)) if request.salvage => {
                Ok(Self { refused: Some(error.to_string()), ..game.beginning })
            }
            (parsed, _) => parsed.map(at),
        }
    }
}

fn arrange(table: &Table, Arrangement { rows, to_move }: &Arrangement) -> Result<Position> {
    // The game is given a board of its own shape and its own letters, whatever was sent.
    let mut board =
        table.board(&hindsolve_walk::first_position(table, 0)?)?.unwrap_or(Board::new(Style::Grid, Vec::new()));
    let pieces = table.guidance().pieces();
    for (number, cells) in board.rows.iter_mut().enumerate() {
        let mut sent = rows.get(number).map_or("", String::as_str).chars();
        for cell in cells {
            let letter = sent.next().filter(|&letter| pieces.contains(letter)).unwrap_or('.');
            *cell = if *cell == ' ' { ' ' } else { letter };
        }
    }
    table.guidance().arrange(&board, to_move)
}

/// A table stores each ending for one colour, so a win for the other is its mirror image.
fn first_position(table: &Table, request: &Request) -> Result<Position> {
    let first = hindsolve_walk::first_position(table, request.seed)?;
    if table.start().is_some() {
        return Ok(first);
    }
    let reply = table.successor(&first, 0)?;
    let winner = match request.winner.as_str() {
        "" => table.to_move(reply.as_ref().filter(|_| request.seed % 2 == 1).unwrap_or(&first))?.unwrap_or_default(),
        named => named,
    };
    Ok(table.guidance().image_for(&first, winner)?.unwrap_or(first))
}

/// A text that is read as moves from the start, as far as it goes.
struct Unfolded {
    beginning: Beginning,
    end: Position,
    /// Whether each of its words is a move.
    is_list: bool,
}

fn unfold(table: &Table, text: &str) -> Option<Unfolded> {
    let root = table.start()?;
    // Where a position is written as bare numbers, they could be taken for moves.
    table.board(&root).ok()?.filter(|board| !matches!(board.style, Style::Heaps | Style::Pits | Style::Grid))?;
    let words = text.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|word| !word.is_empty());
    let digits = text.matches(|letter: char| letter.is_ascii_digit());
    let play = |typed: &mut dyn Iterator<Item = &str>| {
        let (mut moves, mut end) = (Vec::new(), root.clone());
        while let Some(step) = typed.next().and_then(|typed| table.guidance().step(&end, typed).ok()) {
            moves.push(step.notation);
            end = step.after;
        }
        (moves, end)
    };
    let (by_words, by_digits) = (play(&mut words.clone()), play(&mut { digits }));
    let is_list = by_words.0.len() == words.count();
    let (moves, end) = if is_list || by_digits.0.is_empty() { by_words } else { by_digits };
    (!moves.is_empty()).then_some(Unfolded { beginning: Beginning { root, moves, refused: None }, end, is_list })
}

/// The page has no command line to put a flag on.
fn for_the_page(error: Error) -> Error {
    let text = error.to_string();
    let mend = |clause| match str::contains(clause, "--first-column") {
        true => "if they were counted from 0, add 1 to each",
        false => clause,
    };
    Error::new(error.kind(), text.split("; ").map(mend).collect::<Vec<_>>().join("; "))
}

/// The start is left unwritten, which keeps the page's address short.
pub fn written(table: &Table, root: &Position, tag: &str) -> Result<String> {
    let (root, start) = (table.format(root)? + tag, table.start().map(|start| table.format(&start)).transpose()?);
    Ok(if start.as_ref() == Some(&root) { String::new() } else { root })
}
