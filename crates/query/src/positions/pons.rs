//! The lines of Pascal Pons' test sets and opening books: Connect's moves, white space and a score.

use hindsolve_games::Game;
use hindsolve_games::connect::{self, Connect};

use super::cells::{self, bare};
use super::{Dialect, Record};

pub(super) struct Pons<'a> {
    /// `None` in another game, for which this form was asked.
    pub game: Option<&'a Connect>,
    pub is_first: bool,
}

impl Dialect for Pons<'_> {
    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        if cells::is_blank(text) {
            return;
        }
        let is_first = std::mem::take(&mut self.is_first);
        let lone_score = self.game.and_then(|game| Some((game, lone_score(game, text)?)));
        records.push(match (lone_score, words(text)) {
            (Some((game, score)), _) if is_indented(text) || score.starts_with('-') => {
                let empty_board = game.format_position(&connect::Position::default());
                Record::standing_for(line, "start", empty_board).expecting(score)
            }
            // A book begins with the empty board, whose line loses its space in many an editor.
            (Some((_, score)), _) if is_first => {
                let cause =
                    format!("{score} could be a move or the empty board's score; for that, write start {score}");
                Record::refused(line, text, cause)
            }
            (_, Some((moves, score))) => Record::new(line, moves).expecting(score.unwrap_or_default()),
            (_, None) => Record::refused(line, text, "the line is not moves and a score"),
        });
    }
}

/// A line's one or two words.
fn words(line: &str) -> Option<(&str, Option<&str>)> {
    let words = cells::without_comment(line).split(|letter: char| letter.is_whitespace() || letter == ';');
    let mut words = words.map(bare).filter(|word| !word.is_empty());
    Some((words.next()?, words.next())).filter(|_| words.next().is_none())
}

/// The moves and the score, if the line has that shape. Moves that a spreadsheet has rounded still count.
pub(super) fn moves_and_score(line: &str) -> Option<(&str, &str)> {
    let (moves, score) = words(line)?;
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_moves = moves.split(',').all(is_number) || moves.contains("E+") || moves.eq_ignore_ascii_case("start");
    let digits = score?.trim_start_matches(['-', '+', '−']);
    (is_moves && digits.parse::<f32>().is_ok()).then_some((moves, score?))
}

/// The line's only word, if it could be the score of the empty board, which has no moves to write.
pub(super) fn lone_score<'a>(game: &Connect, line: &'a str) -> Option<&'a str> {
    words(line).filter(|(word, second)| second.is_none() && is_score(game, word)).map(|(word, _)| word)
}

pub(super) fn is_indented(line: &str) -> bool {
    line.trim_start_matches('\u{feff}').starts_with([' ', '\t', ';'])
}

/// Whether a position of this game could have this score.
pub(super) fn is_score(game: &Connect, word: &str) -> bool {
    let is_plain = word == "0" || !word.starts_with('0');
    is_plain && word.parse::<i32>().is_ok_and(|score| score.unsigned_abs() as usize <= game.cells().div_ceil(2))
}
