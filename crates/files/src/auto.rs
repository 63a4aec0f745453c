//! Reading a file whose form nobody has named. Only the lines decide, never the times at which they come.

use crate::cells;
use crate::dialect::{Dialect, Form, Reach, Reading};
use crate::forms::{FORMS, boards, plain};
use crate::lines::Line;
use crate::record::Record;

/// Whichever form each line shows.
pub const AUTO: Form = Form { name: "auto", help: "Whichever form the lines show", reach: Reach::File, open };

/// A header or a first tag is looked for among so many lines that hold something.
const OPENING_LINES: usize = 50;

struct Auto<'a> {
    reading: Reading<'a>,
    /// One for each of [`FORMS`].
    dialects: [Box<dyn Dialect + 'a>; FORMS.len()],
    /// The one that took the last line.
    current: usize,
    filled_lines: usize,
    has_position: bool,
    /// The first lines, while they may be a title or the top of a board.
    held: Vec<Line>,
}

fn open(reading: Reading<'_>) -> Box<dyn Dialect + '_> {
    let (dialects, current) = (FORMS.map(|form| (form.open)(Reading { is_named: false, ..reading })), FORMS.len() - 1);
    Box::new(Auto { reading, dialects, current, filled_lines: 0, has_position: false, held: Vec::new() })
}

impl Auto<'_> {
    fn claimant(&mut self, line: u64, text: &str, may_last: bool) -> usize {
        let claims = |&at: &usize| (may_last || FORMS[at].reach == Reach::Line) && self.dialects[at].claims(line, text);
        (0..FORMS.len() - 1).find(claims).unwrap_or(FORMS.len() - 1)
    }

    fn pass_to(&mut self, form: usize, line: u64, text: &str, records: &mut Vec<Record>) {
        if form != self.current {
            self.dialects[std::mem::replace(&mut self.current, form)].finish(records);
        }
        self.dialects[form].take(line, text, records);
    }

    /// Reads the held lines in this form, or else each by itself.
    fn release(&mut self, form: Option<usize>, records: &mut Vec<Record>) {
        for Line { number, text } in std::mem::take(&mut self.held) {
            let form = form.unwrap_or_else(|| self.claimant(number, &text, false));
            self.pass_to(form, number, &text, records);
        }
    }

    /// A mistyped position is not held: the program that sent it may be waiting for the error.
    fn holds(&mut self, text: &str, is_claimed: bool) -> bool {
        let (table, last) = (self.reading.table, self.held.last().map(|line| line.text.as_str()));
        if boards::is_labels(table, text) || last.is_some_and(|last| boards::goes_on(table, last, text)) {
            return true;
        }
        self.has_position =
            is_claimed && !boards::is_drawing(table, text) || table.parse(plain::position(text, table)).is_ok();
        !self.has_position && (last.is_some() || is_prose(text) || boards::is_drawing(table, text))
    }
}

/// Whether a line has a word and not the slashes of a board, or is a comment of PGN.
fn is_prose(text: &str) -> bool {
    let has_word = |text: &str| text.split(|it: char| !it.is_alphabetic()).any(|word| word.len() > 2);
    let has_board =
        text.split_whitespace().any(|word| word.matches('/').count() > 1 && word.contains(char::is_alphabetic));
    has_word(text) && !has_board || text.starts_with([';', '%'])
}

impl Dialect for Auto<'_> {
    fn claims(&mut self, _line: u64, _text: &str) -> bool {
        true
    }

    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        if FORMS[self.current].reach != Reach::Line {
            return self.dialects[self.current].take(line, text, records);
        }
        let is_opening = self.filled_lines < OPENING_LINES;
        let form = self.claimant(line, text, is_opening);
        match FORMS[form].reach {
            Reach::Rest => self.held.clear(),
            Reach::File => self.release(Some(form), records),
            Reach::Line if cells::is_blank(text) => return,
            Reach::Line => {
                self.filled_lines += 1;
                if is_opening && !self.has_position && self.holds(text, form < FORMS.len() - 1) {
                    return self.held.push(Line { number: line, text: text.to_owned() });
                }
                self.release(None, records);
            }
        }
        self.pass_to(form, line, text, records);
    }

    fn pause(&mut self, records: &mut Vec<Record>) -> Option<String> {
        self.dialects[self.current].pause(records)
    }

    fn finish(&mut self, records: &mut Vec<Record>) {
        self.release(None, records);
        self.dialects[self.current].finish(records);
    }
}
