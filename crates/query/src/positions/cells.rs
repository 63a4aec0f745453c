//! Taking the wrapping off text: spaces, quotes and comments.

pub(super) const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];

/// Trims spaces, and the invisible marks that editors and joined files leave. A byte at the end that was not UTF-8
/// is some other encoding's no-break space or quote.
pub(super) fn trim(text: &str) -> &str {
    text.trim_start_matches(is_space)
        .trim_end_matches(|letter| is_space(letter) || letter == char::REPLACEMENT_CHARACTER)
}

pub(super) fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// Whether a line is empty, or a spreadsheet's row of empty cells.
pub(super) fn is_empty(line: &str) -> bool {
    line.chars().all(|letter| matches!(letter, ',' | ';' | '"' | '|') || is_space(letter))
}

/// What follows the `#` of a comment. A spreadsheet's error, such as `#N/A` or `#REF!`, is no comment: skipping it
/// would lose a row in silence.
pub(super) fn comment(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|letter| letter == '"' || is_space(letter)).strip_prefix('#')?;
    let cell = rest.split(['\t', ' ', ';', ',', '|', '"']).next().unwrap_or_default();
    let name = cell.strip_suffix(['!', '?']).filter(|name| name.starts_with(char::is_uppercase));
    let is_error = name.is_some_and(|name| !name.contains(char::is_lowercase)) || matches!(cell, "N/A" | "NV" | "N/D");
    (!is_error).then_some(rest)
}

/// Whether a line holds nothing to answer.
pub(super) fn is_blank(line: &str) -> bool {
    is_empty(line) || comment(line).is_some()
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

#[cfg(test)]
mod tests {
    use super::comment;

    #[test]
    fn a_spreadsheets_error_is_no_comment() {
        for error in ["#N/A", "#N/A,draw", "#REF!;win", "#DIV/0!\t1", "#NAME?", "#WERT! 3", "#NV", "#N/A\",loss"] {
            assert_eq!(comment(error), None);
        }
        for line in ["#", "# N/A", "#4453", "#####", "#!/bin/sh", "#Wow!", "#NOTE: openings", "#position,expected"] {
            assert_eq!(comment(line), Some(&line[1..]));
        }
    }
}
