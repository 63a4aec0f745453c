//! The forms that a file of positions takes, and telling which from its first lines.

use hindsolve_games::Tag;

use super::header::{Header, Splitter};
use super::lines::{LONGEST_LINE, Line};
use super::pgn::Pgn;
use super::plain::{self, Boards, Plain};
use super::pons::{self, Pons};
use super::rows::Rows;
use super::uci::{self, Uci};
use super::{Dialect, cells};
use crate::Table;

/// How many lines that hold something the form is told from, and how many lines are kept while looking for them.
const LOOK_AHEAD: usize = 50;
const MOST_KEPT: usize = 500;
const TALLEST_HEADER: usize = 10;
const EITHER_FORM: &str = "--input pons takes a line's last number for a score, and --input lines for more moves";

/// How a file sets out its positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Whichever its first lines show.
    Auto,
    /// One position a line.
    Lines,
    /// CSV or TSV under a header.
    Csv,
    /// Connect's moves, white space and a score.
    Pons,
    /// The 42 cells of Connect Four and the first player's result.
    Uci,
    /// Games in PGN or PDN.
    Pgn,
    /// Boards over several lines, with an empty line between them.
    Boards,
}

/// Whether a number after Connect's moves is a score, where it could as well be more moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scores {
    /// The file must have expected values.
    Expected,
    /// The other lines decide.
    Possible,
    /// There are none.
    Absent,
}

/// What one line looks like.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Only(Form),
    /// Moves and a score, such as `4453 2`, though they could all be moves.
    LikelyScored,
    /// As likely one as the other, such as `3 3`.
    Either,
    /// An indented number, which is a move or the empty board's score.
    Indented,
}

/// How a file is to be read.
pub(super) struct Reading<'a> {
    pub dialect: Box<dyn Dialect + 'a>,
    /// What to say after the file's name, if it may have been meant otherwise.
    pub doubt: Option<String>,
}

/// A file's first lines, and what is known of it beforehand.
pub(super) struct Evidence<'a> {
    form: Form,
    scores: Scores,
    is_stream: bool,
    rules: &'a Table,
    lines: Vec<Line>,
    /// How many of the lines are neither empty nor comments.
    filled: usize,
}

impl<'a> Evidence<'a> {
    pub fn new(form: Form, scores: Scores, is_stream: bool, rules: &'a Table) -> Self {
        Self { form, scores, is_stream, rules, lines: Vec::new(), filled: 0 }
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn push(&mut self, line: Line) {
        let is_blank = cells::is_blank(&line.text);
        self.filled += usize::from(!is_blank);
        // However long a preamble is, none of it matters until something that could be a header.
        if !self.lines.is_empty() || !is_blank || Header::read(line.number, &line.text).is_some() {
            self.lines.push(line);
        }
    }

    pub fn wants_more(&self) -> bool {
        self.filled < LOOK_AHEAD && self.lines.len() < MOST_KEPT
    }

    /// Whether to go on without waiting for another line.
    pub fn is_enough(&self) -> bool {
        self.filled > 0 && (self.form != Form::Csv || self.header().or_else(|| self.commented_header()).is_some())
    }

    /// An error is what to say after the file's name.
    pub fn decide(&self) -> Result<Reading<'a>, String> {
        let header = match self.form {
            Form::Auto => self.header().filter(|header| self.shapes_above(header) <= usize::from(!self.is_stream)),
            Form::Csv => self.header(),
            _ => None,
        };
        let (form, doubt) = match self.form {
            Form::Auto if header.is_some() => (Form::Csv, None),
            Form::Auto => self.guess()?,
            asked => (asked, None),
        };
        let dialect: Box<dyn Dialect> = match form {
            Form::Auto | Form::Lines => Box::new(Plain(self.rules)),
            Form::Pons => Box::new(Pons { game: self.rules.connect(), is_first: true }),
            Form::Uci => Box::new(Uci),
            Form::Pgn => Box::new(Pgn::new(self.rules)),
            Form::Boards => Box::new(Boards::default()),
            Form::Csv => {
                let header = header.or_else(|| self.commented_header());
                let header = header.ok_or("has no header with a `position` column")?;
                let doubt = (self.shapes_above(&header) > 0).then(|| {
                    format!("has its header on line {}, and a position above that is skipped as a title", header.line)
                });
                return Ok(Reading { dialect: Box::new(Rows::new(header, self.rules)), doubt });
            }
        };
        Ok(Reading { dialect, doubt })
    }

    /// The form of a file with no plain header. In a file the lines vote; on a stream the first that can tell does.
    fn guess(&self) -> Result<(Form, Option<String>), String> {
        let is_tag =
            |text: &str| Tag::split_off(text).is_some_and(|(tag, _)| tag.is("FEN") || self.shape(text).is_none());
        if self.filled_lines().any(|line| is_tag(cells::trim(&line.text))) {
            return Ok((Form::Pgn, None));
        }
        if self.starts_with_board() {
            return Ok((Form::Boards, None));
        }
        let shapes: Vec<Shape> = self.filled_lines().filter_map(|line| self.shape(&line.text)).collect();
        let is_expected = self.scores == Scores::Expected;
        let votes = shapes.iter().filter_map(|shape| match *shape {
            Shape::Only(form) => Some(form),
            Shape::LikelyScored => Some(Form::Pons),
            Shape::Either | Shape::Indented => is_expected.then_some(Form::Pons),
        });
        let votes: Vec<Form> = votes.take(if self.is_stream { 1 } else { LOOK_AHEAD }).collect();
        let count = |form: &Form| votes.iter().filter(|vote| *vote == form).count();
        let winner = [Form::Uci, Form::Pons, Form::Lines].into_iter().max_by_key(count).unwrap_or(Form::Lines);
        // A comment that merely names the two words of Pons' lines leaves them as they are.
        if self.commented_header().is_some_and(|header| header.position > 0 || winner != Form::Pons) {
            return Ok((Form::Csv, None));
        }
        if votes.is_empty() && shapes.contains(&Shape::Either) {
            return Err(format!("reads both as moves and as moves with a score, on every line: {EITHER_FORM}"));
        }
        let is_sure = is_expected || winner == Form::Pons && shapes.contains(&Shape::Only(Form::Pons));
        let taken = if winner == Form::Pons { "a score" } else { "a move" };
        let doubt = format!("has lines that read two ways, whose last number is taken for {taken}: {EITHER_FORM}");
        Ok((winner, (!is_sure && shapes.contains(&Shape::LikelyScored)).then_some(doubt)))
    }

    fn shape(&self, line: &str) -> Option<Shape> {
        let is_position = || self.rules.parse(plain::position(line, self.rules)).is_ok();
        let plain = || is_position().then_some(Shape::Only(Form::Lines));
        let Some(game) = self.rules.connect() else { return plain() };
        if uci::read(line).is_some() {
            return Some(Shape::Only(Form::Uci));
        }
        let longest_move = if game.width() > 9 { 2 } else { 1 };
        match pons::moves_and_score(line) {
            _ if self.scores == Scores::Absent => plain(),
            Some(_) if !is_position() => Some(Shape::Only(Form::Pons)),
            Some((moves, score)) if moves.len() > longest_move && pons::is_score(game, score) => {
                Some(Shape::LikelyScored)
            }
            Some(_) => Some(Shape::Either),
            None if pons::is_indented(line) && pons::lone_score(game, line).is_some() => Some(Shape::Indented),
            None => plain(),
        }
    }

    fn filled_lines(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.text.len() <= LONGEST_LINE && !cells::is_blank(&line.text))
    }

    fn shapes_above(&self, header: &Header) -> usize {
        self.filled_lines().filter(|line| line.number < header.line).filter_map(|line| self.shape(&line.text)).count()
    }

    fn header(&self) -> Option<Header> {
        self.filled_lines().find_map(|line| {
            // A column's name may have line breaks inside its quotes.
            let (mut row, mut quotes) = (String::new(), 0);
            let last = self.lines.iter().skip_while(|it| it.number < line.number).take(TALLEST_HEADER).find(|it| {
                row.extend([it.text.as_str(), "\n"]);
                quotes += it.text.matches('"').count();
                quotes % 2 == 0
            });
            Header::read(line.number, &line.text).or_else(|| Header::read(last?.number, row.trim_end_matches('\n')))
        })
    }

    /// A header that starts with `#`. It is told from a comment by the rows under it, most of which have its cells.
    fn commented_header(&self) -> Option<Header> {
        let comments = self.lines.iter().filter(|line| cells::comment(&line.text).is_some());
        let first_position = self.filled_lines().find(|line| self.shape(&line.text).is_some()).map(|line| line.number);
        let above_positions = comments.filter(|line| first_position.is_none_or(|first| line.number < first));
        above_positions.filter_map(|line| Header::read(line.number, &line.text)).find(|header| {
            let Some(mut splitter) = header.delimiter.map(Splitter::new) else { return self.form == Form::Csv };
            let rows: Vec<&Line> = self.filled_lines().filter(|line| line.number > header.line).collect();
            let fitting =
                rows.iter().filter(|row| splitter.split(&row.text) && splitter.cells.len() == header.names.len());
            let is_prose = header.position == 0 && header.names.iter().any(|name| name.contains(' '));
            self.form == Form::Csv || !is_prose && 2 * fitting.count() >= rows.len()
        })
    }

    /// Whether the first paragraph is one position, and most of its lines are none.
    fn starts_with_board(&self) -> bool {
        let lines = self.lines.iter().map(|line| line.text.as_str()).skip_while(|text| plain::ends_board(text));
        let drawn: Vec<&str> = lines.take_while(|text| !plain::ends_board(text)).map(cells::trim).collect();
        let positions = drawn.iter().filter(|text| self.shape(text).is_some()).count();
        drawn.len() > 1 && 2 * positions <= drawn.len() && self.rules.parse(&drawn.join("\n")).is_ok()
    }
}
