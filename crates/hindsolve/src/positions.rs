//! Files of positions, as people and spreadsheets save them.

mod answering;
mod cells;
mod dialect;
mod lines;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use hindsolve_query::Table;

pub(crate) use self::answering::{Refusals, Tables};
use self::dialect::{Dialect, Form};
use self::lines::{LONGEST_LINE, Lines, Next};
use crate::failure::{Failure, Outcome};

/// How much of an overlong line is echoed.
const ECHOED: usize = 40;

/// The `--input` option.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct InputOption {
    /// The form of the file of positions
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    input: Form,
}

/// One position of a file.
pub(crate) struct Record<'a> {
    /// Its line in the file, from 1.
    pub line: u64,
    /// The position as the file has it.
    pub typed: &'a str,
    /// The position in the game's notation, or what is wrong with the line.
    pub position: Result<Cow<'a, str>, String>,
    /// The expected value for the side to move, or nothing.
    pub expected: &'a str,
}

pub(crate) enum Event<'a> {
    Record(Record<'a>),
    /// Reading is about to wait for more input.
    Pause,
}

type Listener<'a> = dyn FnMut(Event<'_>) -> Outcome + 'a;

/// An open file of positions.
pub(crate) struct PositionFile<'a> {
    name: String,
    is_stream: bool,
    source: Box<dyn Read>,
    form: Form,
    rules: &'a Table,
}

impl<'a> PositionFile<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, option: InputOption, rules: &'a Table) -> Outcome<Self> {
        let is_stream = path == Path::new("-");
        let name = if is_stream { "standard input".to_owned() } else { path.display().to_string() };
        let source: Box<dyn Read> = match is_stream {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(path).map_err(|cause| unreadable(&name, &cause))?),
        };
        Ok(Self { name, is_stream, source, form: option.input, rules })
    }

    /// Passes each position to `listener`, in order.
    pub fn read(self, listener: &mut Listener<'_>) -> Outcome {
        let Self { name, is_stream, source, form, rules } = self;
        let mut lines = Lines::new(source);
        let mut dialect: Option<Dialect> = None;
        // A CSV row whose quotes are still open, and the line that it began on.
        let mut open_row: Option<(u64, String)> = None;
        loop {
            if dialect.is_none() {
                let ahead = lines.ahead();
                let found = Dialect::detect(form, &ahead, is_stream, lines.is_at_end(), rules);
                dialect = found.map_err(|cause| Failure::bad_request(format!("{name} {cause}")))?;
            }
            let next = if dialect.is_some() || lines.is_full() { lines.next() } else { lines.wait() };
            match (next, &dialect) {
                (Next::Wait, _) => {
                    listener(Event::Pause)?;
                    lines.fill().map_err(|cause| unreadable(&name, &cause))?;
                }
                (Next::End, _) => return open_row.map_or(Ok(()), |(line, row)| unclosed(line, &row, listener)),
                (Next::TooLong(line, start), _) => {
                    refuse(line, &start, format!("the line is longer than {} KiB", LONGEST_LINE >> 10), listener)?;
                }
                (Next::Line(..), None) => {}
                (Next::Line(line, text), Some(dialect)) => {
                    let (line, text) = match open_row.take() {
                        Some((first, row)) => (first, Cow::Owned(format!("{row}\n{text}"))),
                        None => (line, text),
                    };
                    if !dialect.read(line, &text, listener)? {
                        if text.len() > LONGEST_LINE {
                            unclosed(line, &text, listener)?;
                        } else {
                            open_row = Some((line, text.into_owned()));
                        }
                    }
                }
            }
        }
    }
}

fn unclosed(line: u64, row: &str, listener: &mut Listener<'_>) -> Outcome {
    let last = line + row.matches('\n').count() as u64;
    refuse(line, row, format!("a quote is never closed, so lines {line} to {last} cannot be read"), listener)
}

fn refuse(line: u64, text: &str, cause: String, listener: &mut Listener<'_>) -> Outcome {
    let typed = text.char_indices().nth(ECHOED).map_or(text, |(end, _)| &text[..end]);
    listener(Event::Record(Record { line, typed, position: Err(cause), expected: "" }))
}

fn unreadable(name: &str, cause: &io::Error) -> Failure {
    Failure::bad_request(format!("cannot read {name}: {cause}"))
}
