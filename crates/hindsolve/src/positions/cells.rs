//! Taking the wrapping off text: spaces, quotes, comments and delimiters.
//!
//! A strict CSV reader will not do: it takes a quote after a stray space for text, and cannot say when input pauses.

use std::borrow::Cow;

use hindsolve_query::is_comment;

pub(super) const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];

/// Trims spaces, and the invisible marks that editors and joined files leave.
pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}' | '\u{1a}'))
}

/// Whether a line is empty, a comment, or a spreadsheet's row of empty cells.
pub(super) fn is_blank(line: &str) -> bool {
    let line = trim(line);
    is_comment(line.trim_start_matches('"'))
        || line.chars().all(|letter| ",;\"|".contains(letter) || letter.is_whitespace())
}

/// A line without the comment at its end.
pub(super) fn without_comment(line: &str) -> &str {
    let hash = memchr::memchr(b'#', line.as_bytes());
    hash.map(|at| &line[..at]).filter(|before| before.ends_with(char::is_whitespace)).unwrap_or(line)
}

/// A value without its quotes, or the `'` or `="…"` that keeps a spreadsheet from rounding it.
pub(super) fn bare(text: &str) -> &str {
    let text = trim(text);
    if text.starts_with(|letter: char| letter.is_ascii_alphanumeric()) {
        return text;
    }
    let quoted = text.strip_prefix('=').unwrap_or(text);
    let pairs = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
    let inner = pairs.into_iter().find_map(|(open, close)| quoted.strip_prefix(open)?.strip_suffix(close));
    trim(inner.or_else(|| text.strip_prefix('\'')).unwrap_or(text))
}

/// The cells of a row, or `None` while a quote is open.
pub(super) fn split(row: &str, delimiter: char) -> Option<Vec<Cow<'_, str>>> {
    let mut cells = Vec::new();
    let mut rest = row;
    loop {
        let start = rest
            .trim_start_matches(|letter: char| letter != delimiter && trim(letter.encode_utf8(&mut [0; 4])).is_empty());
        let (quoted, after) = match start.strip_prefix('"') {
            Some(inside) => {
                let end = closing_quote(inside)?;
                (Some(inside[..end].replace("\"\"", "\"")), &inside[end + 1..])
            }
            None => (None, start),
        };
        let (plain, next) = after.split_once(delimiter).map_or((after, None), |(plain, next)| (plain, Some(next)));
        cells.push(quoted.map_or(Cow::Borrowed(plain), |quoted| Cow::Owned(quoted + plain)));
        match next {
            Some(next) => rest = next,
            None => return Some(cells),
        }
    }
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut at = 0;
    loop {
        at += text[at..].find('"')?;
        if !text[at + 1..].starts_with('"') {
            return Some(at);
        }
        at += 2;
    }
}
