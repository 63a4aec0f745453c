//! Files of games, in PGN or PDN. Each game gives the position of its FEN tag; bare positions may stand between them.

use hindsolve_games::Tag;

use super::lines::LONGEST_LINE;
use super::{Dialect, Record, cells, plain};
use crate::Table;

const RESULTS: [&str; 8] = ["*", "1-0", "0-1", "1/2-1/2", "½-½", "2-0", "0-2", "1-1"];

pub(super) struct Pgn<'a> {
    rules: &'a Table,
    /// The tags that are being read.
    head: Option<Head>,
    /// Whether a game's moves have begun, and its result has not come.
    in_moves: bool,
    /// The line of a `{` that is not yet closed.
    open_comment: Option<u64>,
}

/// The tags of one game.
#[derive(Default)]
struct Head {
    /// The line of the FEN tag, or else of the first.
    line: u64,
    text: String,
    names: Vec<String>,
    fen: Option<String>,
    /// Whether a pipe paused among the tags, so that the position has been given already.
    is_given: bool,
}

impl<'a> Pgn<'a> {
    pub fn new(rules: &'a Table) -> Self {
        Self { rules, head: None, in_moves: false, open_comment: None }
    }

    fn take_tag(&mut self, line: u64, tag: Tag<'_>, records: &mut Vec<Record>) {
        let is_full = |head: &Head| head.names.iter().any(|name| tag.is(name)) || head.text.len() > LONGEST_LINE;
        if self.head.as_ref().is_some_and(is_full) {
            self.close_head(records);
        }
        let head = self.head.get_or_insert_with(|| Head { line, ..Head::default() });
        head.text += &format!("[{} \"{}\"] ", tag.name, tag.value);
        head.names.push(tag.name.to_owned());
        if tag.is("FEN") {
            (head.line, head.fen) = (line, Some(tag.value.to_owned()));
        }
        self.in_moves = false;
    }

    fn close_head(&mut self, records: &mut Vec<Record>) {
        let Some(head) = self.head.take() else { return };
        // A later tag may have named other rules.
        let is_retracted = |fen: &str| self.rules.parse(&head.text).is_err() && self.rules.parse(fen).is_ok();
        if !head.is_given || head.fen.as_deref().is_some_and(is_retracted) {
            records.push(head.record());
        }
    }

    /// Follows a line of moves through its comments, to see whether the game ends on it.
    fn skip_moves(&mut self, line: u64, text: &str) {
        let mut moves = String::new();
        for letter in text.chars() {
            match (letter, self.open_comment) {
                ('}', Some(_)) => self.open_comment = None,
                (_, Some(_)) => {}
                ('{', None) => self.open_comment = Some(line),
                (';', None) => break,
                (_, None) => moves.push(letter),
            }
        }
        if let Some(last) = moves.split_whitespace().next_back() {
            self.in_moves = !RESULTS.contains(&last);
        }
    }

    fn refuse_open_comment(&mut self, records: &mut Vec<Record>) {
        let cause = "a comment is never closed, so the lines that it runs on into were not read";
        records.extend(self.open_comment.take().map(|line| Record::refused(line, "{", cause)));
    }
}

impl Head {
    fn record(&self) -> Record {
        let first_tag = || self.text.split_inclusive("\"]").next().unwrap_or_default();
        Record::standing_for(self.line, self.fen.as_deref().unwrap_or_else(first_tag), self.text.clone())
    }
}

impl Dialect for Pgn<'_> {
    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        let mut rest = cells::trim(text);
        if Tag::split_off(rest).is_some_and(|(tag, _)| tag.is("Event") || tag.is("FEN")) {
            self.refuse_open_comment(records);
        }
        if self.open_comment.is_some() {
            return self.skip_moves(line, rest);
        }
        if cells::is_blank(rest) || rest.starts_with(['%', ';']) {
            return;
        }
        while let Some((tag, after)) = Tag::split_off(rest) {
            self.take_tag(line, tag, records);
            rest = after.trim_start();
        }
        if rest.is_empty() {
            return;
        }
        let follows_tags = self.head.is_some();
        self.close_head(records);
        // No move has the slashes or colons of a FEN, so a mistyped position is reported rather than skipped.
        let first_word = rest.split_whitespace().next().unwrap_or_default();
        let is_position = rest.starts_with('[') || first_word.matches(['/', ':']).count() > 1 && !rest.starts_with('{');
        let is_move_number = first_word.split_once('.').is_some_and(|(number, _)| number.parse::<u32>().is_ok());
        let starts_moves = follows_tags && is_move_number || rest.starts_with('{') || RESULTS.contains(&first_word);
        if !is_position && (self.in_moves || starts_moves) {
            self.in_moves |= follows_tags;
            self.skip_moves(line, rest);
        } else {
            records.push(Record::new(line, plain::position(rest, self.rules)));
        }
    }

    fn pause(&mut self, records: &mut Vec<Record>) {
        if let Some(head) = self.head.as_mut().filter(|head| head.fen.is_some() && !head.is_given) {
            records.push(head.record());
            head.is_given = true;
        }
    }

    fn finish(&mut self, records: &mut Vec<Record>) {
        self.close_head(records);
        self.refuse_open_comment(records);
    }
}
