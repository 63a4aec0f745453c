//! Writes and reads a game file's positions and moves.
//!
//! A position is its rows from the top, joined by `/`, and the side to move: `ppp/.P./P.P 2`. In the middle of a turn
//! the part and the piece that goes on follow: `1 +1 c3`.

use super::grid::{CellId, Grid, members};
use super::layout::{Content, Path};
use super::position::{Planes, Progress};
use super::rules::{HOLE, Side};
use super::{FileGame, Move, Position};
use crate::text::{bare_move, counted, inside_brackets, is_number, quoted, unquoted};
use crate::{Game, GameError};

pub(super) fn rows(game: &FileGame, position: &Position, hole: char) -> Vec<Vec<char>> {
    let Grid { width, height, cells, .. } = game.layout.grid;
    let symbol = |cell: usize| match cells >> cell & 1 {
        0 => hole,
        _ => game.layout.symbols[usize::from(position.content(cell as CellId))],
    };
    (0..height).map(|row| (row * width..(row + 1) * width).map(symbol).collect()).collect()
}

pub(super) fn format_position(game: &FileGame, position: &Position) -> String {
    let rows: Vec<String> = rows(game, position, HOLE).iter().map(String::from_iter).collect();
    format!("{} {}{}", rows.join("/"), position.side as u8 + 1, format_progress(game, position.progress))
}

fn format_progress(game: &FileGame, Progress { stage, focus }: Progress) -> String {
    let focus = focus.map(|focus| format!(" {}", game.layout.grid.name(focus))).unwrap_or_default();
    if stage == 0 { String::new() } else { format!(" +{stage}{focus}") }
}

/// Such as `c3` or `a2-a3`. Moves that share their cells add what they leave there, `c3=K`, or else a number, `c3:2`.
pub(super) fn format_move(game: &FileGame, position: &Position, chosen: Move) -> String {
    let Some(path) = path(game, chosen) else {
        return if position.progress.stage == 0 { "pass" } else { "stop" }.to_owned();
    };
    let name = format_path(&game.layout.grid, path);
    let mut rivals = Vec::new();
    game.moves(position, &mut rivals);
    rivals.retain(|&rival| self::path(game, rival) == Some(path));
    let left = |chosen| game.layout.symbols[usize::from(game.play(position, chosen).content(path.to))];
    match rivals.iter().position(|&rival| rival == chosen) {
        _ if rivals.len() == 1 => name,
        Some(at) if rivals.iter().filter(|&&rival| left(rival) == left(chosen)).count() > 1 => {
            format!("{name}:{}", at + 1)
        }
        _ => format!("{name}={}", left(chosen)),
    }
}

pub(super) fn format_path(grid: &Grid, path: Path) -> String {
    path.from.map(|from| grid.name(from) + "-").unwrap_or_default() + &grid.name(path.to)
}

fn path(game: &FileGame, chosen: Move) -> Option<Path> {
    game.referee.origin(chosen).map(|origin| origin.0)
}

/// Takes a move's cells however they are joined, in either order if that is clear, or its last cell alone.
pub(super) fn parse_move(game: &FileGame, position: &Position, text: &str) -> Result<Option<Move>, GameError> {
    let (legal, text) = (game.legal_moves(position), bare_move(text));
    let names = || legal.iter().map(|&chosen| (chosen, format_move(game, position, chosen)));
    if let Some((chosen, _)) =
        names().find(|(_, name)| name == text).or_else(|| names().find(|it| it.1.eq_ignore_ascii_case(text)))
    {
        return Ok(Some(chosen));
    }
    let cell = |name: &str| {
        let (grid, name) = (&game.layout.grid, name.trim_start_matches(['-', '–', '>', '+', ':', ' ']));
        grid.named(name).or_else(|| grid.named(name.strip_prefix(['x', 'X'])?))
    };
    let second = text
        .find(|sign: char| sign.is_ascii_digit())
        .and_then(|at| Some(at + text[at..].find(|sign: char| !sign.is_ascii_digit())?));
    let (from, to) = match second.map(|at| text.split_at(at)) {
        Some((from, to)) => cell(from).zip(cell(to)).map_or((None, None), |(from, to)| (Some(from), Some(to))),
        None => (None, cell(text)),
    };
    let Some(to) = to else { return Ok(None) };
    let own = game.layout.pieces[position.side as usize];
    let readings: [&dyn Fn(Path) -> bool; 2] = [&|path| path == Path { from, to }, &|path| match from {
        None => path.to == to,
        Some(from) => path == Path { from: Some(to), to: from } && !own.has(position.content(to)),
    }];
    for fits in readings {
        let matches = game.referee.matches(position).into_iter().filter(|&chosen| path(game, chosen).is_some_and(fits));
        let results: Vec<Position> = matches.map(|chosen| game.play(position, chosen)).collect();
        match &names().filter(|(chosen, _)| results.contains(&game.play(position, *chosen))).collect::<Vec<_>>()[..] {
            [] => {}
            [(chosen, _)] => return Ok(Some(*chosen)),
            several => {
                let names: Vec<&str> = several.iter().map(|(_, name)| name.as_str()).collect();
                return Err(GameError::new(format!(
                    "{} could be {}",
                    quoted(text),
                    crate::guide::listed(&names, "or")
                )));
            }
        }
    }
    Ok(None)
}

pub(super) fn parse_position(game: &FileGame, text: &str) -> Result<Position, GameError> {
    // An answer of `query` begins with the game and the position.
    let heading = text.trim().strip_prefix(game.spec.as_str()).and_then(|rest| rest.strip_prefix("  ")?.lines().next());
    let text = heading.unwrap_or(text).trim();
    let has_cell_name =
        |word: &str| word.as_bytes().windows(2).any(|it| it[0].is_ascii_alphabetic() && it[1].is_ascii_digit());
    let is_moves = !text.contains('/')
        && !text.contains(" +")
        && (has_cell_name(&without_report(text)) || text.to_lowercase().starts_with("pass"));
    let board =
        || parse_board(game, text).map_err(|cause| GameError::new(format!("the board {} {cause}", quoted(text))));
    match parse_moves(game, text) {
        Err(error) if is_moves => board().or(Err(error)),
        Err(_) => board(),
        played => played,
    }
}

fn parse_moves(game: &FileGame, text: &str) -> Result<Position, GameError> {
    let words = inside_brackets(text).unwrap_or(text).split(|sign: char| sign == ',' || sign.is_whitespace());
    let names = words
        .map(unquoted)
        .filter(|word| !word.is_empty() && !is_number(word.strip_suffix('.').unwrap_or("").trim_end_matches('.')));
    names.zip(1..).try_fold(game.first_position(), |position, (name, number)| {
        let refuse = |cause: String| GameError::new(format!("move {number} of {} {cause}", quoted(text)));
        let legal = game.legal_moves(&position);
        let first = legal.first().ok_or_else(|| refuse("comes after the game has ended".to_owned()))?;
        let chosen = parse_move(game, &position, name).map_err(|cause| refuse(format!("is open: {cause}")))?;
        let illegal = || {
            refuse(format!(
                "is {}, which is not legal there, as {} is",
                quoted(name),
                format_move(game, &position, *first)
            ))
        };
        Ok(game.play(&position, chosen.ok_or_else(illegal)?))
    })
}

fn parse_board(game: &FileGame, text: &str) -> Result<Position, String> {
    if text.replace('\u{a0}', " ").contains("turn goes on)") {
        return Err("is in the middle of a turn, which a picture does not show; give the line above it".to_owned());
    }
    let text = without_report(text);
    let (text, progress) = split_progress(game, &text)?;
    let mut named = Side::BOTH.into_iter().take(game.rules.players().len()).flat_map(|side| {
        without_side(text, game.sides[side as usize], side)
            .into_iter()
            .map(move |rest| (parse_cells(game, &rest), side))
    });
    let (planes, side) =
        match (named.clone().find_map(|(planes, side)| Some((planes.ok()?, side))), parse_cells(game, text)) {
            (Some(named), _) => named,
            (None, Ok(planes)) => {
                (planes, evident_side(game, &planes).ok_or("does not say who is to move; add a space and 1 or 2")?)
            }
            (None, Err(cause)) => return Err(named.next().and_then(|named| named.0.err()).unwrap_or(cause)),
        };
    let position = game.referee.position(planes, side, progress);
    if progress.stage > 0 && !game.referee.can_move(&position, &planes.sets()) {
        return Err("is in the middle of a turn that cannot go on".to_owned());
    }
    Ok(position)
}

/// A pasted picture without the notes under it, and without the values after `to move`.
fn without_report(text: &str) -> String {
    let text = text.replace('\u{a0}', " ");
    let text = text.find(" to move:").map_or(&*text, |at| &text[..at + " to move".len()]);
    let lines = text.split(['\n', '\r']).take_while(|line| !line.starts_with("The game is over"));
    Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with('('))).join("\n").trim_end().to_owned()
}

fn split_progress<'a>(game: &FileGame, text: &'a str) -> Result<(&'a str, Progress), String> {
    let Some((board, progress)) =
        text.rsplit_once(" +").filter(|(_, rest)| rest.starts_with(|it: char| it.is_ascii_digit()))
    else {
        return Ok((text, Progress::default()));
    };
    let mut words = progress.split_whitespace();
    let stage = words.next().and_then(|stage| stage.parse().ok());
    let stage = stage.filter(|&stage: &u8| (1..game.layout.stages.len()).contains(&stage.into()));
    let stage = stage.ok_or("names a part of a turn that the game does not have")?;
    let rules = game.layout.stages[usize::from(stage)].rules.iter().flatten();
    let is_focused = rules.flat_map(|rule| &rule.events).any(|(event, _)| event.origin.is_some());
    let focus = words.next().and_then(|name| game.layout.grid.named(name)).filter(|_| is_focused);
    if focus.is_none() && is_focused || words.next().is_some() {
        return Err(format!("needs the cell of the piece that goes on, after +{stage}"));
    }
    Ok((board.trim_end(), Progress { stage, focus }))
}

/// The text without each thing in it that could name this side as the one to move.
fn without_side(text: &str, name: &str, side: Side) -> Vec<String> {
    let find = |phrase: &str| {
        let is_at = |&at: &usize| text.get(at..at + phrase.len()).is_some_and(|part| part.eq_ignore_ascii_case(phrase));
        (0..text.len()).rfind(|at| is_at(at) && (*at == 0 || text[..*at].ends_with(char::is_whitespace)))
    };
    let sentence = format!("{name} to move");
    let mut rests = Vec::from_iter(
        find(&sentence).map(|at| text[..at].to_owned() + text[at + sentence.len()..].trim_start_matches('.')),
    );
    for word in [name, ["1", "2"][side as usize]] {
        rests.extend(find(word).filter(|at| at + word.len() == text.len()).map(|at| text[..at].to_owned()));
    }
    rests
}

/// The side to move, where the board alone tells: at the start, and where each move adds one piece of the mover's.
pub(super) fn evident_side(game: &FileGame, planes: &Planes) -> Option<Side> {
    let (layout, start) = (&game.layout, game.first_position().planes);
    let count = |planes: &Planes, side: Side| planes.sets().holding(layout.pieces[side as usize]).count_ones() as i32;
    let lead = |planes| count(planes, Side::First) - count(planes, Side::Second);
    match lead(planes) - lead(&start) {
        _ if layout.is_solo || *planes == start => Some(Side::First),
        lead @ (0 | 1) if game.only_places() => Some(Side::BOTH[lead as usize]),
        _ => None,
    }
}

/// Reads rows, or a picture with its labels. A row may leave its holes out.
fn parse_cells(game: &FileGame, text: &str) -> Result<Planes, String> {
    let Grid { width, height, cells, .. } = game.layout.grid;
    let signs = |row: &str| -> Vec<char> {
        let row = row.split_whitespace().filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()));
        row.flat_map(str::chars).filter(|sign| !"|\\".contains(*sign)).collect()
    };
    let labels: Vec<char> = (0..width).map(Grid::column_letter).collect();
    let mut rows: Vec<Vec<char>> = text.split(['/', '\n', '\r']).map(signs).filter(|row| !row.is_empty()).collect();
    let on_board = |row: usize| (row * width..(row + 1) * width).filter(move |&cell| cells >> cell & 1 == 1);
    let heights = [height, (0..height).filter(|&row| on_board(row).next().is_some()).count()];
    if rows.len() > heights[1] && rows.len() != height || rows.len() > 1 && !game.layout.symbols.contains(&'a') {
        // A row of pieces may spell the labels too. They stand below squares, and above hexagons.
        let ends = if game.layout.grid.is_hex { [0, rows.len() - 1] } else { [rows.len() - 1, 0] };
        ends.into_iter().find(|&at| rows[at] == labels).map(|at| rows.remove(at));
    }
    if let [flat] = &rows[..]
        && height > 1
    {
        let mut rest = flat
            .strip_suffix(&labels[..])
            .or(flat.strip_prefix(&labels[..]))
            .filter(|_| flat.len() != width * height)
            .unwrap_or(flat);
        let lengths = (0..height)
            .map(|row| if rest.len() == width * height { width } else { on_board(row).count() })
            .collect::<Vec<_>>();
        if lengths.iter().sum::<usize>() == rest.len() {
            rows = lengths.into_iter().filter_map(|length| Some(rest.split_off(..length)?.to_vec())).collect();
        }
    }
    if !heights.contains(&rows.len()) {
        return Err(format!("has {}, and the game has {height}, with / between them", counted(rows.len(), "row")));
    }
    let mut planes = Planes::default();
    let numbers = (0..height).filter(|&row| rows.len() == height || on_board(row).next().is_some());
    for (row, signs) in numbers.zip(&rows) {
        let places: Vec<usize> =
            if signs.len() == width { (row * width..(row + 1) * width).collect() } else { on_board(row).collect() };
        if places.len() != signs.len() {
            return Err(format!(
                "has {} in row {} from the top, and the game is {width} wide",
                counted(signs.len(), "cell"),
                row + 1
            ));
        }
        for (place, &sign) in places.into_iter().zip(signs) {
            planes = planes.with(place as CellId, parse_cell(game, place as CellId, sign)?);
        }
    }
    Ok(planes)
}

fn parse_cell(game: &FileGame, cell: CellId, sign: char) -> Result<Content, String> {
    let (layout, name) = (&game.layout, game.layout.grid.name(cell));
    if members(layout.grid.cells).all(|other| other != cell) {
        return if sign == HOLE {
            Ok(0)
        } else {
            Err(format!("has {sign:?} at {name}, which is no part of the board"))
        };
    }
    // Letter case matters only where it tells two pieces apart.
    let exact = layout.symbols.iter().position(|&symbol| symbol == sign);
    let other_case = || {
        layout.symbols.iter().position(|it| it.eq_ignore_ascii_case(&sign)).filter(|_| game.rules.owner(sign).is_none())
    };
    let content = exact.or_else(other_case).ok_or_else(|| {
        format!("has {sign:?} at {name}, where {} belongs", crate::guide::listed(&layout.symbols, "or"))
    })?;
    match (layout.free >> cell & 1 == 1, content < layout.contents) {
        (true, false) => Err(format!("has a block at {name}, where the game has none")),
        (false, true) => Err(format!("lacks the block at {name}")),
        _ => Ok(content as Content),
    }
}
