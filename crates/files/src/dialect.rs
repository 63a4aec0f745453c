//! What a form of file is.

use hindsolve_query::Table;

use crate::record::Record;

/// A way for a file to set out its positions.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    /// What `--input` calls it.
    pub name: &'static str,
    /// A line for `--help`.
    pub help: &'static str,
    pub(crate) reach: Reach,
    pub(crate) open: for<'a> fn(Reading<'a>) -> Box<dyn Dialect + 'a>,
}

/// How much of a file is in a form, once one line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// That line alone.
    Line,
    /// The whole file.
    File,
    /// The file from there on. Words above it are a title.
    Rest,
}

/// What a file is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Positions to answer.
    Positions,
    /// Positions with the values that are expected of them.
    Claims,
    /// Games to grade.
    Games,
}

/// What a dialect knows beforehand.
#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    pub table: &'a Table,
    pub purpose: Purpose,
    /// Whether the user named the form.
    pub is_named: bool,
}

/// Turns the lines of one form into records.
pub(crate) trait Dialect {
    /// Whether this line shows the form, where nobody has named one.
    fn claims(&mut self, line: u64, text: &str) -> bool;

    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>);

    /// Gives what need not wait for the next line, which may be long in coming. May say what still waits.
    fn pause(&mut self, _records: &mut Vec<Record>) -> Option<String> {
        None
    }

    /// Gives all that is held back, as the next line will not go on from it.
    fn finish(&mut self, _records: &mut Vec<Record>) {}
}
