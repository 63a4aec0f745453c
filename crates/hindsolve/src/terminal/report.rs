//! One position's answer, in words.

use std::io::{self, Write};

use hindsolve_query::{Answer, Position, RankedMove, Table, Value, Verdict};

use crate::terminal::failure::CommandResult;
use crate::terminal::output::Palette;
use crate::terminal::picture;

/// Up to this many moves get a line each; more are grouped by verdict.
const MOST_SINGLE_MOVES: usize = 16;
pub(crate) const MOST_IN_A_GROUP: usize = 600;
const LINE_WIDTH: usize = 80;

/// Writes the board, the position's value and every move's.
pub(crate) fn write_answer(out: &mut impl Write, table: &Table, position: &Position, answer: &Answer) -> CommandResult {
    let palette = Palette::for_stdout();
    writeln!(out, "{}  {}\n", table.game(), abridged(answer.position()))?;
    write_board(out, table, position, answer.moves())?;
    writeln!(out, "{}", summary(table.to_move(position)?, answer, palette))?;
    for sentences in answer.explanation().into_iter().chain(answer.notes().iter().map(String::as_str)) {
        write_wrapped(out, "", sentences.split(' '))?;
    }
    if !answer.moves().is_empty() {
        writeln!(out)?;
    }
    Ok(write_moves(out, answer.moves(), palette)?)
}

/// Writes the board and a blank line, if the game draws one.
pub(crate) fn write_board(
    out: &mut impl Write,
    table: &Table,
    position: &Position,
    moves: &[RankedMove],
) -> CommandResult {
    let board = table.board(position)?;
    let lines = board.as_ref().map(|board| picture::draw(board, moves, Palette::for_stdout()));
    if let Some(mut lines) = lines.filter(|lines| !lines.is_empty()) {
        // A game file's rules are new to its reader, so the picture says why a turn goes on or the game has ended.
        if board.is_some_and(|board| !board.sides.is_empty()) {
            lines.extend(table.guidance().remark(position)?.map(|remark| format!("  ({})", remark.text)));
        }
        writeln!(out, "{}\n", lines.join("\n"))?;
    }
    Ok(table.rules().reminder().into_iter().try_for_each(|reminder| writeln!(out, "{reminder}"))?)
}

/// Such as `x to move: win in 7 plies (score 3)`.
pub(crate) fn summary(side: Option<&str>, answer: &Answer, palette: Palette) -> String {
    let value = answer.verdict().value();
    if answer.finished() {
        let side = side.unwrap_or("the side to move");
        let by = by_margin(answer.verdict());
        let result = match value {
            Value::Win => format!("{side} has won{by}"),
            Value::Draw => "a draw".to_owned(),
            Value::Loss => format!("{side} has lost{by}"),
        };
        return format!("The game is over: {}.", palette.value(value, result));
    }
    let side = side.map_or_else(|| "For the side to move".to_owned(), |side| format!("{side} to move"));
    format!("{side}: {}", palette.value(value, scored(answer.verdict(), answer.score())))
}

/// The best moves, with spaces between them.
pub(crate) fn best_moves(answer: &Answer) -> String {
    answer.best_moves().iter().map(RankedMove::notation).collect::<Vec<_>>().join(" ")
}

/// Such as ` by 4` in a game with points, and else nothing.
pub(crate) fn by_margin(verdict: Verdict) -> String {
    verdict.margin().map(|margin| format!(" by {}", margin.unsigned_abs())).unwrap_or_default()
}

/// Such as `win in 7 plies (score 3)`.
pub(crate) fn scored(verdict: Verdict, score: Option<i32>) -> String {
    score.map_or_else(|| verdict.to_string(), |score| format!("{verdict} (score {score})"))
}

pub(crate) fn write_moves(out: &mut impl Write, moves: &[RankedMove], palette: Palette) -> io::Result<()> {
    let worth = |ranked: &RankedMove| palette.value(ranked.verdict().value(), scored(ranked.verdict(), ranked.score()));
    if moves.len() <= MOST_SINGLE_MOVES {
        let width = moves.iter().map(|ranked| ranked.notation().chars().count()).max().unwrap_or(0);
        return moves.iter().try_for_each(|ranked| {
            let ends = match (ranked.ends_game(), ranked.keeps_turn()) {
                (true, _) => ", ends the game",
                (false, true) => ", moves again",
                (false, false) => "",
            };
            writeln!(out, "  {:<width$}  {}{ends}", ranked.notation(), worth(ranked))
        });
    }
    for group in moves.chunk_by(|a, b| a.verdict() == b.verdict()) {
        writeln!(out, "  {}:", worth(&group[0]))?;
        write_wrapped(out, "    ", group.iter().take(MOST_IN_A_GROUP).map(RankedMove::notation))?;
        let all: usize = group.iter().map(RankedMove::stands_for).sum();
        if all > MOST_IN_A_GROUP {
            writeln!(out, "    and {} more; --format csv lists them all", all - MOST_IN_A_GROUP)?;
        }
    }
    let mut keeping = moves.iter().filter(|ranked| ranked.keeps_turn()).take(MOST_IN_A_GROUP).peekable();
    if keeping.peek().is_some() {
        writeln!(out, "  The player moves again after:")?;
        write_wrapped(out, "    ", keeping.map(RankedMove::notation))?;
    }
    Ok(())
}

/// Writes words in lines that each begin with `indent`.
pub(crate) fn write_wrapped<'a>(
    out: &mut impl Write,
    indent: &str,
    words: impl IntoIterator<Item = &'a str>,
) -> io::Result<()> {
    let mut line = String::new();
    for word in words {
        if !line.is_empty() && indent.len() + line.len() + word.len() > LINE_WIDTH {
            writeln!(out, "{indent}{}", std::mem::take(&mut line).trim_end())?;
        }
        line.extend([word, " "]);
    }
    writeln!(out, "{indent}{}", line.trim_end())
}

/// The text, with its end left out if it would fill the screen.
pub(crate) fn abridged(text: &str) -> String {
    text.char_indices().nth(2 * LINE_WIDTH).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
