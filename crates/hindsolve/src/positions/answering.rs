//! Putting a file's positions to a table, where one bad line must not stop the rest.

use hindsolve_query::{Error, ErrorKind, Position, Result, Table};

use super::Record;
use crate::failure::{Failure, Outcome, Status};
use crate::locate::{Found, Source};

/// The table for a file's positions: one of the whole game if there is one, and else a solve for each position.
pub(crate) struct Tables<'a> {
    source: &'a Source<'a>,
    whole: Option<Found>,
}

impl<'a> Tables<'a> {
    pub fn new(source: &'a Source<'a>) -> Result<Self> {
        let whole = match source.whole_if_worthwhile() {
            Ok(found) => Some(found),
            Err(error) if error.kind() == ErrorKind::Unfinished && source.table.start().is_some() => None,
            Err(error) => return Err(error),
        };
        Ok(Self { source, whole })
    }

    /// Whether each position needs a solve of its own.
    pub fn solves_each(&self) -> bool {
        self.whole.is_none()
    }

    /// Reads the record's position and asks `question` of it.
    pub fn ask<T>(&self, record: &Record<'_>, question: impl FnOnce(&Table, &Position) -> Result<T>) -> Result<T> {
        let text = record.position.as_ref().map_err(|cause| Error::new(ErrorKind::BadRequest, cause))?;
        let position = self.source.table.parse(text)?;
        match &self.whole {
            Some(found) => question(&found.table, &position),
            None => question(&self.source.covering(&position)?.table, &position),
        }
    }
}

/// The lines that could not be answered.
#[derive(Default)]
pub(crate) struct Refusals {
    count: u64,
    /// The first of the gravest kind, with its line.
    first: Option<(u64, Failure)>,
}

impl Refusals {
    /// Records an error that is the line's own. One that is the table's stops the whole file.
    pub fn admit(&mut self, line: u64, error: Error) -> Outcome {
        let failure = Failure::from(error);
        if failure.status > Status::BadRequest {
            return Err(failure);
        }
        self.count += 1;
        if self.first.as_ref().is_none_or(|(_, first)| failure.status > first.status) {
            self.first = Some((line, failure));
        }
        Ok(())
    }

    pub fn into_outcome(self) -> Outcome {
        let Some((line, first)) = self.first else { return Ok(()) };
        let others = if self.count > 1 { format!("{} lines were not answered; ", self.count) } else { String::new() };
        Err(Failure { message: format!("{others}line {line}: {}", first.message), ..first })
    }
}
