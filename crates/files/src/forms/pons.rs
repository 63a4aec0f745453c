//! Moves and numbers, as Pascal Pons' programs write them: a score; a score, nodes and a time; or a score for each move.

use hindsolve_query::Table;

use super::plain;
use crate::cells::{self, bare, whole_number};
use crate::dialect::{Dialect, Form, Purpose, Reach, Reading};
use crate::lines::Line;
use crate::record::{Expected, Record};

pub(super) const FORM: Form = Form {
    name: "pons",
    help: "Moves, white space and a score, or the output of Pascal Pons' solver",
    reach: Reach::Line,
    open,
};

const EITHER_FORM: &str = "--input pons takes a line's first word for its moves, and --input lines the whole line";
/// What stands for the score of a move that cannot be made.
const NO_MOVE: [i64; 2] = [-1000, 100];
const MOST_WAITING: usize = 64;

/// What a line's own words make it.
enum Shape<'a> {
    Moves,
    /// Moves, which may be none, and then numbers that begin with the position's score.
    Scored(&'a str, &'a str),
    EachMove(&'a str, Vec<i64>),
    /// Such as `4 2`, which is two moves or a move and a score, or ` 4`, which may be the empty board's score.
    Open(&'a str, &'a str),
    /// Such as `44 53`.
    Unclear,
}

/// The kinds of line that have come and read only one way.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Seen {
    scores: bool,
    moves: bool,
    /// It may be the empty board's score, and so says little.
    one_move: bool,
}

struct Pons<'a> {
    reading: Reading<'a>,
    greatest_score: Option<u32>,
    all_moves: Vec<String>,
    seen: Seen,
    /// The open lines that came before any such line.
    waiting: Vec<Line>,
    has_told: bool,
}

fn open(reading: Reading<'_>) -> Box<dyn Dialect + '_> {
    let (greatest_score, all_moves) = (reading.table.rules().greatest_score(), reading.table.rules().all_moves());
    Box::new(Pons { reading, greatest_score, all_moves, seen: Seen::default(), waiting: Vec::new(), has_told: false })
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = cells::without_comment(line).split(|letter: char| letter.is_whitespace() || letter == ';');
    words.map(bare).filter(|word| !word.is_empty())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A number as a spreadsheet may have left it, such as `−3,0` or `1.2E+15`. `3,` and `3.` belong to a list of moves.
fn is_number(word: &str) -> bool {
    let size = word.trim_start_matches(['-', '+', '−', '–']);
    let is_digit = |sign: char| sign.is_ascii_digit();
    is_digits(size)
        || size.starts_with(is_digit) && size.ends_with(is_digit) && size.replace(',', ".").parse::<f64>().is_ok()
}

impl Pons<'_> {
    fn is_score(&self, word: &str) -> bool {
        let is_plain = !word.starts_with('0') || !is_digits(&word[1..]);
        is_plain && whole_number(word).is_some_and(|score| score.abs() <= self.greatest_score.unwrap_or(0).into())
    }

    fn is_move(&self, word: &str) -> bool {
        self.all_moves.iter().any(|name| name == word)
    }

    /// Whether a file that could go either way has scores, if that is known.
    fn has_scores(&self) -> Option<bool> {
        match self.seen {
            // A line of moves alone would leave nothing to verify.
            _ if self.reading.is_named || self.reading.purpose == Purpose::Claims => Some(true),
            Seen { scores: true, moves: false, .. } => Some(true),
            Seen { scores: false, moves, one_move } if moves || one_move => Some(false),
            _ => None,
        }
    }

    /// The usual lines, at speed: single digits with spaces between them, or joined moves, a space and a score.
    fn usual<'t>(&self, text: &'t str) -> Option<Shape<'t>> {
        let is_spaced = |pair: &[u8]| matches!(pair, [b'0'..=b'9', b' '] | [b'0'..=b'9']);
        let may_be_timed = self.seen.scores && text.split(' ').count() == 4;
        if text.len() > 4 && text.as_bytes().chunks(2).all(is_spaced) && !self.reading.is_named && !may_be_timed {
            return Some(Shape::Moves);
        }
        let (moves, score) = text.rsplit_once(' ')?;
        let is_usual =
            moves.len() > 2 && is_digits(moves) && is_digits(score.trim_start_matches('-')) && self.is_score(score);
        is_usual.then_some(Shape::Scored(moves, score))
    }

    fn shape<'t>(&self, text: &'t str) -> Shape<'t> {
        if let Some(shape) = self.usual(text) {
            return shape;
        }
        let words: Vec<&str> = words(text).collect();
        let [first, ref rest @ ..] = words[..] else { return Shape::Moves };
        // The empty board has no moves to write, so its line starts with the gap after them.
        let may_be_empty_board =
            text.trim_start_matches('\u{feff}').starts_with([' ', '\t', ';', '-']) && self.is_score(first);
        let longest_move = self.all_moves.iter().map(String::len).max().unwrap_or(0);
        let is_apart = words.iter().all(|word| is_digits(word) && word.len() <= longest_move);
        let is_grouped = words.iter().all(|word| is_digits(word))
            && words.windows(3).all(|it| it[0].len() == it[1].len() && it[2].len() <= it[0].len());
        match *rest {
            [] if may_be_empty_board && is_digits(first) && self.is_position(first) => Shape::Open("", first),
            [] if may_be_empty_board => Shape::Scored("", first),
            [] => Shape::Moves,
            [second] if is_apart && self.is_move(first) && self.is_move(second) => Shape::Open(first, second),
            [second] if self.is_score(second) || self.has_scores() == Some(true) || !self.is_position(text) => {
                Shape::Scored(first, second)
            }
            // Among scored lines, four moves look just like a move, a score, nodes and a time.
            [score, _, _] if is_apart && self.seen.scores && self.is_score(score) && !self.reading.is_named => {
                if self.is_position(text) { Shape::Unclear } else { Shape::Scored(first, score) }
            }
            [_, _, ..] if (is_apart || is_grouped) && !self.reading.is_named => Shape::Moves,
            _ => (self.numbers(first, rest))
                .or_else(|| self.numbers("", &words).filter(|_| may_be_empty_board))
                .unwrap_or(Shape::Unclear),
        }
    }

    /// The solver's own output, unless the numbers could be either kind of it.
    fn numbers<'t>(&self, moves: &'t str, numbers: &[&'t str]) -> Option<Shape<'t>> {
        let score = |word: &&str| whole_number(word).filter(|number| self.is_score(word) || NO_MOVE.contains(number));
        let scores =
            numbers.iter().map(score).collect::<Option<Vec<_>>>().filter(|it| it.len() == self.all_moves.len());
        let is_timed = matches!(numbers, [score, nodes, time] if self.is_score(score) && is_digits(nodes) && !time.starts_with('-'));
        match (scores, is_timed) {
            (Some(scores), false) => Some(Shape::EachMove(moves, scores)),
            (None, true) => Some(Shape::Scored(moves, numbers[0])),
            _ => None,
        }
    }

    fn is_position(&self, text: &str) -> bool {
        self.reading.table.parse(plain::position(text, self.reading.table)).is_ok()
    }

    fn record(&self, line: u64, text: &str, shape: Shape<'_>) -> Record {
        let table = self.reading.table;
        let after = |moves: &str| if moves.is_empty() { empty_board(table, line) } else { Record::new(line, moves) };
        match (shape, self.has_scores()) {
            (Shape::Scored(moves, score), _) | (Shape::Open(moves, score), Some(true)) => after(moves).expecting(score),
            (Shape::Moves | Shape::Open("", _), _) | (Shape::Open(..), Some(false)) => {
                Record::new(line, plain::position(text, table))
            }
            (Shape::EachMove(moves, scores), _) => {
                let named = self.all_moves.iter().cloned().zip(scores);
                let each: Vec<_> = named.filter(|(_, score)| !NO_MOVE.contains(score)).collect();
                let value = each.iter().map(|(_, score)| score).max().map(i64::to_string).unwrap_or_default();
                Record {
                    expected: Some(Box::new(Expected { value, numbers: Vec::new(), moves: each })),
                    ..after(moves)
                }
            }
            (Shape::Unclear, _) if self.reading.is_named => {
                Record::refused(line, text, "the line is not moves and a score")
            }
            (Shape::Open(..) | Shape::Unclear, _) => Record::refused(
                line,
                text,
                format!("the line reads both as moves and as moves with numbers: {EITHER_FORM}"),
            ),
        }
    }
}

/// No moves are the game's own start, even in a table that was solved from a later position.
fn empty_board(table: &Table, line: u64) -> Record {
    Record::standing_for(line, "start", table.rules().start().and_then(|it| table.format(&it).ok()).unwrap_or_default())
}

impl Dialect for Pons<'_> {
    fn claims(&mut self, _line: u64, text: &str) -> bool {
        let may_start = |sign: char| !matches!(sign, '.' | 'x' | 'o' | '[');
        if self.greatest_score.is_none() || !text.starts_with(may_start) {
            return false;
        }
        let is_moves =
            |word: &str| is_number(word) || word.split(',').all(is_digits) || word.eq_ignore_ascii_case("start");
        let has_numbers = || {
            let mut words = words(text);
            words.next().is_some_and(is_moves) && words.all(is_number)
        };
        is_digits(text) || self.usual(text).is_some() || has_numbers()
    }

    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        let is_first = self.seen == Seen::default();
        let shape = match is_digits(text) {
            // A book begins with the empty board, whose line loses its space in many an editor.
            true if is_first && self.has_scores() == Some(true) && self.is_score(text) => {
                let cause = format!("{text} could be a move or the empty board's score; for that, write start {text}");
                self.seen.scores = true;
                return records.push(Record::refused(line, text, cause));
            }
            true => Shape::Moves,
            false if cells::is_blank(text) => return,
            false => self.shape(text),
        };
        match shape {
            Shape::Scored(..) | Shape::EachMove(..) => self.seen.scores = true,
            Shape::Moves if text.len() > 2 => self.seen.moves = true,
            Shape::Moves => self.seen.one_move = true,
            // Only one line can be the empty board's.
            Shape::Open("", _) if !self.waiting.is_empty() => self.seen.one_move = true,
            Shape::Open(..) if is_first && self.has_scores().is_none() && self.waiting.len() < MOST_WAITING => {
                return self.waiting.push(Line { number: line, text: text.to_owned() });
            }
            Shape::Open(..) | Shape::Unclear => {}
        }
        self.finish(records);
        records.push(if is_digits(text) { Record::new(line, text) } else { self.record(line, text, shape) });
    }

    fn pause(&mut self, _records: &mut Vec<Record>) -> Option<String> {
        let line = self.waiting.first().filter(|_| !self.has_told)?.number;
        self.has_told = true;
        Some(format!("line {line} reads two ways, and waits for a line that shows which: {EITHER_FORM}"))
    }

    fn finish(&mut self, records: &mut Vec<Record>) {
        for Line { number, text } in std::mem::take(&mut self.waiting) {
            records.push(self.record(number, &text, self.shape(&text)));
        }
    }
}
