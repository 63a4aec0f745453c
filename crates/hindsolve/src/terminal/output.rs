//! Writing results: text, JSON and CSV.

use std::borrow::Borrow;
use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

use anstyle::{AnsiColor, Style};
use hindsolve_files::csv_row;
use hindsolve_query::Value;
use serde::Serialize;

use super::harmless::Harmless;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

/// The `--format` option.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct FormatOption {
    /// How to write the results
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: Format,
}

/// Standard output. The command line flushes it, and reports a failure to.
pub(crate) type Out = BufWriter<Harmless<StdoutLock<'static>>>;

pub(crate) fn stdout() -> Out {
    BufWriter::with_capacity(1 << 16, Harmless::new(io::stdout().lock(), Palette::for_stdout().enabled))
}

/// Writes a line to standard error, which may be gone after a hang-up.
pub(crate) fn tell(line: impl Display) {
    let _ = Harmless::new(io::stderr(), false).write_all(format!("{line}\n").as_bytes());
}

pub(crate) fn json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

/// A serialisable struct as a JSON object that can take more fields.
pub(crate) fn json_object(value: &impl Serialize) -> serde_json::Map<String, serde_json::Value> {
    match serde_json::to_value(value) {
        Ok(serde_json::Value::Object(fields)) => fields,
        _ => serde_json::Map::new(),
    }
}

/// Writes JSON objects as CSV, with these columns. `null` is an empty cell, and a list is joined by spaces.
pub(crate) fn csv_table(
    out: &mut impl Write,
    columns: &[&str],
    rows: impl IntoIterator<Item: Borrow<serde_json::Value>>,
) -> io::Result<()> {
    csv_row(out, columns)?;
    rows.into_iter().try_for_each(|row| csv_row(out, columns.iter().map(|column| plain(&row.borrow()[column]))))
}

/// Writes one JSON object as a CSV header and a row.
pub(crate) fn csv_object(out: &mut impl Write, object: &serde_json::Map<String, serde_json::Value>) -> io::Result<()> {
    csv_row(out, object.keys())?;
    csv_row(out, object.values().map(plain))
}

fn plain(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::Null => String::new(),
        serde_json::Value::String(text) => text.clone(),
        serde_json::Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

/// Writes rows in columns. `align` has `<` or `>` for each column.
pub(crate) fn text_table(out: &mut impl Write, align: &str, rows: &[Vec<String>]) -> io::Result<()> {
    text_rows(out, align, rows.iter())
}

/// [`text_table`] for rows that are made as they are needed, twice over.
pub(crate) fn text_rows(
    out: &mut impl Write,
    align: &str,
    rows: impl Iterator<Item: AsRef<[String]>> + Clone,
) -> io::Result<()> {
    let mut widths = vec![0; align.len()];
    for row in rows.clone() {
        widths.iter_mut().zip(row.as_ref()).for_each(|(width, cell)| *width = cell.chars().count().max(*width));
    }
    for row in rows {
        let pad = |((cell, &width), side): ((&String, &usize), char)| match side {
            '>' => format!("{cell:>width$}"),
            _ => format!("{cell:<width$}"),
        };
        let cells: Vec<String> = row.as_ref().iter().zip(&widths).zip(align.chars()).map(pad).collect();
        writeln!(out, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}

/// Colours text on a terminal, unless `NO_COLOR` is set.
#[derive(Clone, Copy)]
pub(crate) struct Palette {
    enabled: bool,
}

impl Palette {
    pub fn for_stdout() -> Self {
        Self { enabled: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never }
    }

    pub fn paint(self, style: Style, text: impl Display) -> String {
        if self.enabled { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    pub fn value(self, value: Value, text: impl Display) -> String {
        let colour = match value {
            Value::Win => AnsiColor::Green,
            Value::Draw => AnsiColor::Yellow,
            Value::Loss => AnsiColor::Red,
        };
        self.paint(colour.on_default(), text)
    }
}
