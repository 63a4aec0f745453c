//! Files of games, in PGN or PDN. Each gives the position of its FEN tag; bare positions may stand between them.

use hindsolve_games::Tag;

use super::plain;
use crate::cells;
use crate::dialect::{Dialect, Form, Purpose, Reach, Reading};
use crate::game::is_result;
use crate::lines::LONGEST_LINE;
use crate::record::Record;

pub(super) const FORM: Form = Form {
    name: "pgn",
    help: "Games in PGN or PDN, each from the position of its FEN tag",
    reach: Reach::File,
    open: |reading| Box::new(Pgn { reading, game: None, open_comment: None }),
};

struct Pgn<'a> {
    reading: Reading<'a>,
    /// The game whose result has not come.
    game: Option<Game>,
    /// The line of a `{` that is not yet closed.
    open_comment: Option<u64>,
}

#[derive(Default)]
struct Game {
    /// The line of the FEN tag, or else of the first.
    line: u64,
    tags: String,
    names: Vec<String>,
    fen: Option<String>,
    /// Whether more tags are unlikely: the FEN was the first, or an empty line followed it.
    is_headed: bool,
    /// Whether its position has been given.
    is_given: bool,
    /// The main line, once the tags have ended.
    moves: Option<String>,
    /// How many variations are open.
    depth: usize,
}

impl Pgn<'_> {
    fn take_tag(&mut self, line: u64, tag: Tag<'_>, records: &mut Vec<Record>) {
        let is_over = |game: &Game| {
            game.moves.is_some() || game.names.iter().any(|name| tag.is(name)) || game.tags.len() > LONGEST_LINE
        };
        if self.game.as_ref().is_some_and(is_over) {
            self.end_game(records);
        }
        let game = self.game.get_or_insert_with(|| Game { line, ..Game::default() });
        if tag.is("FEN") {
            (game.line, game.fen, game.is_headed) = (line, Some(tag.value.to_owned()), game.names.is_empty());
        }
        game.tags += &format!("[{} \"{}\"] ", tag.name, tag.value);
        game.names.push(tag.name.to_owned());
    }

    /// Follows a line of moves through its comments and variations. The game ends at its result.
    fn take_moves(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        let (mut main_line, mut depth) = (String::new(), self.game.as_ref().map_or(0, |game| game.depth));
        for letter in text.chars() {
            match (letter, self.open_comment) {
                ('}', Some(_)) => self.open_comment = None,
                (_, Some(_)) => {}
                ('{', None) => self.open_comment = Some(line),
                (';', None) => break,
                ('(', None) => depth += 1,
                (')', None) if depth > 0 => depth -= 1,
                (_, None) if depth > 0 => {}
                (_, None) => {
                    main_line.push(letter);
                    continue;
                }
            }
            main_line.extend((!main_line.ends_with(' ')).then_some(' '));
        }
        let Some(game) = &mut self.game else { return };
        game.depth = depth;
        let moves = game.moves.get_or_insert_default();
        if self.reading.purpose == Purpose::Games && moves.len() <= LONGEST_LINE {
            moves.extend([" ", &main_line]);
        }
        if main_line.split_whitespace().next_back().is_some_and(is_result) {
            self.end_game(records);
        }
    }

    /// Gives the position, once the tags have ended.
    fn give_position(&mut self, records: &mut Vec<Record>) {
        let Some(game) = self.game.as_mut().filter(|it| it.moves.is_none() && self.reading.purpose != Purpose::Games)
        else {
            return;
        };
        // A later tag may have named other rules.
        let table = self.reading.table;
        let is_retracted = |fen: &str| table.parse(&game.tags).is_err() && table.parse(fen).is_ok();
        if !game.is_given || game.fen.as_deref().is_some_and(is_retracted) {
            records.push(Record::standing_for(game.line, game.typed(), game.tags.clone()));
        }
        game.is_given = true;
    }

    fn end_game(&mut self, records: &mut Vec<Record>) {
        self.give_position(records);
        let Some(game) = self.game.take().filter(|_| self.reading.purpose == Purpose::Games) else { return };
        let moves = Vec::from_iter(game.moves.iter().flat_map(|moves| moves.split_whitespace())).join(" ");
        // Only the games with no start of their own read tags.
        let from =
            if self.reading.table.start().is_some() { game.fen.as_deref().unwrap_or_default() } else { &game.tags };
        records.push(if game.moves.as_ref().is_some_and(|moves| moves.len() > LONGEST_LINE) {
            Record::refused(game.line, game.typed(), format!("the game is longer than {} KiB", LONGEST_LINE >> 10))
        } else if game.depth > 0 || self.open_comment.is_some() {
            Record::refused(game.line, game.typed(), "a variation or a comment of this game is never closed")
        } else {
            Record::standing_for(game.line, &format!("{} moves {moves}", game.typed()), format!("{from} moves {moves}"))
        });
    }
}

impl Game {
    fn typed(&self) -> &str {
        self.fen.as_deref().unwrap_or_else(|| self.tags.split_inclusive("\"]").next().unwrap_or_default())
    }
}

impl Dialect for Pgn<'_> {
    fn claims(&mut self, _line: u64, text: &str) -> bool {
        let text = cells::trim(text);
        Tag::split_off(text).is_some_and(|(tag, _)| tag.is("FEN") || self.reading.table.parse(text).is_err())
    }

    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        let mut rest = cells::trim(text);
        if self.open_comment.is_some() {
            match Tag::split_off(rest) {
                Some((tag, _)) if tag.is("Event") || tag.is("FEN") => self.finish(records),
                _ => return self.take_moves(line, rest, records),
            }
        }
        if cells::is_blank(rest) || rest.starts_with(['%', ';']) {
            return self.game.iter_mut().for_each(|game| game.is_headed |= game.fen.is_some());
        }
        while let Some((tag, after)) = Tag::split_off(rest) {
            self.take_tag(line, tag, records);
            rest = after.trim_start();
        }
        let Some(first_word) = rest.split_whitespace().next() else { return };
        // No move has the slashes or colons of a FEN, so a mistyped position is reported rather than skipped.
        let is_aside = rest.starts_with(['{', '(']) || is_result(first_word);
        let is_position = !is_aside && (rest.starts_with('[') || first_word.matches(['/', ':']).count() > 1);
        let is_numbered = first_word.split_once(['.', '…']).is_some_and(|(number, _)| number.parse::<u32>().is_ok());
        let goes_on = |game: &Game| game.moves.is_some() || is_numbered || self.reading.purpose == Purpose::Games;
        if is_aside || !is_position && self.game.as_ref().is_some_and(goes_on) {
            self.give_position(records);
            self.take_moves(line, rest, records);
        } else {
            self.end_game(records);
            records.push(Record::new(line, plain::position(rest, self.reading.table)));
        }
    }

    fn pause(&mut self, records: &mut Vec<Record>) -> Option<String> {
        if self.game.as_ref().is_some_and(|game| game.is_headed && !game.is_given) {
            self.give_position(records);
        }
        None
    }

    fn finish(&mut self, records: &mut Vec<Record>) {
        let is_reported = self.game.is_some() && self.reading.purpose == Purpose::Games;
        self.end_game(records);
        let cause = "a comment is never closed, so the lines that it runs on into were not read";
        records.extend(self.open_comment.take().filter(|_| !is_reported).map(|line| Record::refused(line, "{", cause)));
    }
}
