//! Putting a file's positions to a table, where one bad line must not stop the rest.

use hindsolve_files::Record;
pub use hindsolve_files::{Row, parse_game};
use hindsolve_query::{ErrorKind, Position, Result, Table};

use crate::locate::{Found, Located};

/// The table for a file's positions: one of the whole game if there is one, and else a solve for each position.
pub struct Tables<'a> {
    source: &'a Located<'a>,
    whole: Option<Found>,
}

impl<'a> Tables<'a> {
    pub fn new(source: &'a Located<'a>) -> Result<Self> {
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
    pub fn ask<T>(&self, record: &Record, question: impl Fn(&Table, &Position) -> Result<T>) -> Result<T> {
        let position = record.parse(&self.source.table)?;
        let check = |table: &Table| question(table, &position).map(drop);
        let sharper = self.source.sharper_than_the_book(&position, &check)?;
        match sharper.as_ref().or(self.whole.as_ref()) {
            Some(found) => question(&found.table, &position)
                .or_else(|refusal| question(&self.source.beyond(&found.table, &position, refusal)?.table, &position)),
            None => question(&self.source.answering(&position, &check)?.table, &position),
        }
    }
}
