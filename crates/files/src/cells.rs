//! Taking the wrapping off text: spaces, quotes and comments.

pub(crate) const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];

/// Trims spaces, and the invisible marks that editors and joined files leave.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

pub(crate) fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// Whether a line is empty, a spreadsheet's row of empty cells, or the fence round a block of Markdown.
pub(crate) fn is_empty(line: &str) -> bool {
    line.chars().all(|letter| matches!(letter, ',' | ';' | '"' | '|') || is_space(letter))
        || line.strip_prefix("```").is_some_and(|language| trim(language).chars().all(|it| it.is_ascii_alphabetic()))
}

/// What follows the `#` or `//` of a comment. A spreadsheet's error is no comment: skipping it would lose a row in silence.
pub(crate) fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(|letter| letter == '"' || is_space(letter));
    line.strip_prefix('#').filter(|_| !is_spreadsheet_error(line)).or_else(|| line.strip_prefix("// "))
}

/// Whether the text starts with a cell such as `#N/A` or `#REF!`.
pub(crate) fn is_spreadsheet_error(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else { return false };
    let cell = rest.split(['\t', ' ', ';', ',', '|', '"']).next().unwrap_or_default();
    let name = cell.strip_suffix(['!', '?']).filter(|name| name.starts_with(char::is_uppercase));
    name.is_some_and(|name| !name.contains(char::is_lowercase)) || matches!(cell, "N/A" | "NV" | "N/D")
}

/// The whole number that was saved as `3343.0` or `3.343E+03`, if every one of its digits is there and can be trusted.
pub(crate) fn digits_of_float(text: &str) -> Option<String> {
    const MOST_DIGITS_KEPT: usize = 15;
    let (number, power) = text.split_once(['E', 'e']).unwrap_or((text, "0"));
    let (whole, decimals) = number.split_once('.')?;
    let (shifted, rest) = decimals.split_at_checked(power.parse().ok()?)?;
    let digits = [whole, shifted].concat();
    // With three zeros the point may be one between thousands.
    let is_exact = ["", "0", "00"].contains(&rest) && (1..=MOST_DIGITS_KEPT).contains(&digits.len());
    (is_exact && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

/// A number, which a spreadsheet may have written as `3.0` or `−3`.
pub fn whole_number(text: &str) -> Option<i64> {
    let (sign, digits) = text.strip_prefix(['−', '–']).map_or((1, text), |digits| (-1, digits));
    let whole = match digits.split_once(['.', ',']) {
        Some((whole, decimals)) if decimals.len() < 3 && decimals.bytes().all(|digit| digit == b'0') => whole,
        _ => digits,
    };
    whole.parse::<i32>().ok().map(|number| sign * i64::from(number))
}

/// Whether a line holds nothing to answer.
pub(crate) fn is_blank(line: &str) -> bool {
    is_empty(line) || comment(line).is_some()
}

/// A line without the comment at its end.
pub(crate) fn without_comment(line: &str) -> &str {
    let hash = memchr::memchr(b'#', line.as_bytes());
    hash.map(|at| &line[..at]).filter(|before| before.ends_with(char::is_whitespace)).unwrap_or(line)
}

/// A value without its quotes, or the `'` or `="…"` that keeps a spreadsheet from rounding it.
pub(crate) fn bare(text: &str) -> &str {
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
    use super::{comment, digits_of_float};

    #[test]
    fn a_float_gives_its_digits_only_if_it_has_them_all() {
        for exact in ["3343.0", "3343.00", "3.343E+03", "3.3430e3"] {
            assert_eq!(digits_of_float(exact).as_deref(), Some("3343"));
        }
        for doubtful in ["3.34E+03", "3.000", "33.5", "3.343E-03", "1234567123456712.0", ".", "é.0"] {
            assert_eq!(digits_of_float(doubtful), None, "{doubtful}");
        }
    }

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
