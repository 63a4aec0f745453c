//! Comments in lists of positions, which the command line and the server read alike.

/// Whether a trimmed line is a comment. A spreadsheet's error, such as `#N/A` or `#REF!`, is not: skipping it would
/// lose a row in silence.
pub fn is_comment(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return false };
    let cell = rest.split(['\t', ' ', ';', ',', '|', '"']).next().unwrap_or_default();
    let name = cell.strip_suffix(['!', '?']).filter(|name| name.starts_with(char::is_uppercase));
    let is_error = name.is_some_and(|name| !name.contains(char::is_lowercase)) || matches!(cell, "N/A" | "NV" | "N/D");
    !is_error
}

#[cfg(test)]
mod tests {
    use super::is_comment;

    #[test]
    fn a_spreadsheets_error_is_no_comment() {
        for error in ["#N/A", "#N/A,draw", "#REF!;win", "#DIV/0!\t1", "#NAME?", "#WERT! 3", "#NV", "#N/A\",loss"] {
            assert!(!is_comment(error), "{error}");
        }
        for comment in ["#", "# N/A", "#4453", "#####", "#!/bin/sh", "#Wow!", "#NOTE: openings", "#position,expected"] {
            assert!(is_comment(comment), "{comment}");
        }
    }
}
