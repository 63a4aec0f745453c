//! Writing results: text, JSON and CSV.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

use anstyle::{AnsiColor, Style};
use hindsolve_query::Value;
use serde::Serialize;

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
pub(crate) type Out = BufWriter<StdoutLock<'static>>;

pub(crate) fn stdout() -> Out {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// Writes a line to standard error, which may be gone after a hang-up.
pub(crate) fn tell(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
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

/// Writes one CSV cell. Text that a spreadsheet would run as a formula gets an apostrophe in front.
pub(crate) fn csv_cell(out: &mut impl Write, text: &str) -> io::Result<()> {
    let is_number = || text.strip_prefix('-').is_some_and(|rest| rest.bytes().all(|b| b.is_ascii_digit() || b == b'.'));
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number() { "'" } else { "" };
    if text.bytes().any(|byte| matches!(byte, b',' | b';' | b'"' | b'\t' | b'\n' | b'\r')) {
        write!(out, "\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        out.write_all(guard.as_bytes())?;
        out.write_all(text.as_bytes())
    }
}

pub(crate) fn csv_row(out: &mut impl Write, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
    for (at, cell) in cells.into_iter().enumerate() {
        out.write_all(if at == 0 { b"" } else { b"," })?;
        csv_cell(out, cell.as_ref())?;
    }
    out.write_all(b"\n")
}

/// Writes JSON objects as CSV, with these columns. `null` is an empty cell, and a list is joined by spaces.
pub(crate) fn csv_table<'a>(
    out: &mut impl Write,
    columns: &[&str],
    rows: impl IntoIterator<Item = &'a serde_json::Value>,
) -> io::Result<()> {
    csv_row(out, columns)?;
    rows.into_iter().try_for_each(|row| csv_row(out, columns.iter().map(|column| plain(&row[column]))))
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
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0);
    let widths: Vec<usize> = (0..align.len()).map(width).collect();
    for row in rows {
        let pad = |((cell, &width), side): ((&String, &usize), char)| match side {
            '>' => format!("{cell:>width$}"),
            _ => format!("{cell:<width$}"),
        };
        let cells: Vec<String> = row.iter().zip(&widths).zip(align.chars()).map(pad).collect();
        writeln!(out, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}

/// Quotes a word for a shell, if it needs that.
pub(crate) fn shell_word(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_./:,=+".contains(letter)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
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

#[cfg(test)]
mod tests {
    use super::csv_row;

    #[test]
    fn echoed_text_never_becomes_a_formula_and_numbers_stay_numbers() {
        let mut out = Vec::new();
        csv_row(&mut out, ["=1+1", "-3", "-1+cmd", "@x", "a,\"b\"", "x;=1", "4453"]).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "'=1+1,-3,'-1+cmd,'@x,\"a,\"\"b\"\"\",\"x;=1\",4453\n");
    }
}
