//! Reading a file, a line at a time.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use hindsolve_query::{Error, ErrorKind, Result, Table};

use crate::dialect::{Form, Purpose, Reading};
use crate::lines::{LONGEST_LINE, Lines, Next};
use crate::record::Record;

/// What reading a file comes upon.
#[derive(Debug)]
pub enum Event {
    /// The next position.
    Record(Record),
    /// Reading is about to wait for more input. A line that came is not yet given if there is a reason here.
    Pause(Option<String>),
}

/// An open file of positions.
pub struct PositionFile<'a> {
    name: String,
    is_stream: bool,
    lines: Lines<'a>,
    form: Form,
    table: &'a Table,
}

impl<'a> PositionFile<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, form: Form, table: &'a Table) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self { is_stream: true, ..Self::new("standard input", io::stdin(), form, table) });
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|cause| unreadable(&name, &cause))?;
        Ok(Self { is_stream: !path.is_file(), ..Self::new(&name, file, form, table) })
    }

    /// Reads from a source that has all its bytes at hand. Errors call it `name`.
    pub fn new(name: &str, source: impl Read + 'a, form: Form, table: &'a Table) -> Self {
        Self { name: name.to_owned(), is_stream: false, lines: Lines::new(Box::new(source)), form, table }
    }

    /// Passes each position to `listener`, in order.
    pub fn read<E: From<Error>>(
        mut self,
        purpose: Purpose,
        listener: &mut dyn FnMut(Event) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut dialect = (self.form.open)(Reading { table: self.table, purpose, is_named: true });
        let mut records = Vec::new();
        loop {
            let (next, mut reason) = (self.lines.next(), None);
            match next {
                Next::Line(line, text) if text.len() <= LONGEST_LINE => dialect.take(line, text, &mut records),
                Next::Line(line, text) => {
                    dialect.finish(&mut records);
                    records.push(Record::refused(
                        line,
                        text,
                        format!("the line is longer than {} KiB", LONGEST_LINE >> 10),
                    ));
                }
                Next::Wait if self.is_stream => reason = dialect.pause(&mut records),
                Next::Wait => {}
                Next::End => dialect.finish(&mut records),
            }
            records.drain(..).map(Event::Record).try_for_each(&mut *listener)?;
            match next {
                Next::Line(..) => {}
                Next::Wait => {
                    listener(Event::Pause(reason))?;
                    self.lines.fill().map_err(|cause| unreadable(&self.name, &cause))?;
                }
                Next::End => return Ok(()),
            }
        }
    }
}

fn unreadable(name: &str, cause: &io::Error) -> Error {
    Error::new(ErrorKind::BadRequest, format!("cannot read {name}: {cause}"))
}
