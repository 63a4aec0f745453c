//! The one writer of CSV.

use std::io::{self, Write};

/// Writes a row of text.
pub fn csv_row(out: &mut impl Write, cells: impl IntoIterator<Item: AsRef<str>>) -> io::Result<()> {
    let mut row = Vec::new();
    for (at, cell) in cells.into_iter().enumerate() {
        row.extend((at > 0).then_some(b','));
        text(&mut row, cell.as_ref());
    }
    row.push(b'\n');
    out.write_all(&row)
}

/// Spreadsheets split at semicolons and tabs too, so those are quoted, and text that one would run as a formula gets an
/// apostrophe in front.
pub(crate) fn text(out: &mut Vec<u8>, text: &str) {
    let is_number = || text.strip_prefix('-').is_some_and(|rest| rest.bytes().all(|b| b.is_ascii_digit() || b == b'.'));
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number();
    let quote = text.bytes().any(|byte| matches!(byte, b',' | b';' | b'"' | b'\t' | b'\n' | b'\r')).then_some(b'"');
    out.extend(quote);
    out.extend(is_formula.then_some(b'\''));
    match quote {
        Some(_) => out.extend_from_slice(text.replace('"', "\"\"").as_bytes()),
        None => out.extend_from_slice(text.as_bytes()),
    }
    out.extend(quote);
}

#[cfg(test)]
mod tests {
    use super::csv_row;

    #[test]
    fn echoed_text_never_becomes_a_formula_and_numbers_stay_numbers() {
        let mut out = Vec::new();
        csv_row(&mut out, ["=1+1", "-3", "-1+cmd", "@x", "a,\"b\"", "4453"]).unwrap();
        csv_row(&mut out, ["x;=1", "-3"]).and_then(|()| csv_row(&mut out, ["x\t=1", "4"])).unwrap();
        assert_eq!(
            String::from_utf8(out).unwrap(),
            "'=1+1,-3,'-1+cmd,'@x,\"a,\"\"b\"\"\",4453\n\"x;=1\",-3\n\"x\t=1\",4\n"
        );
    }
}
