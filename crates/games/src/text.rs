//! The parts of notation that several games share.

pub(crate) mod grid;
pub(crate) mod tags;

/// More of a text than this is left out of an error.
const LONGEST_QUOTE: usize = 120;

/// Someone's text as an error shows it: in quotes, escaped, and cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", shortened(text))
}

pub(crate) fn shortened(text: &str) -> String {
    text.char_indices().nth(LONGEST_QUOTE).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

pub(crate) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Such as `1 row` or `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What is between the brackets of a list as programs print it: `[3, 3]`, `(3, 3)` or `array([3, 3], dtype=int8)`.
pub(crate) fn inside_brackets(text: &str) -> Option<&str> {
    let call = text.split_once('(').filter(|(name, _)| name.ends_with("array") || name.ends_with("tensor"));
    if let Some((_, arguments)) = call {
        return Some(arguments.trim_start().strip_prefix('[')?.rsplit_once(']')?.0.trim());
    }
    let pairs = [('[', ']'), ('(', ')'), ('{', '}')];
    pairs.into_iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close)).map(str::trim)
}

/// An item of a list without the spaces and quotes round it.
pub(crate) fn unquoted(item: &str) -> &str {
    item.trim().trim_matches(['"', '\'']).trim()
}

/// A move as books print it, without its number and the marks after it: `Kg6` of `12...Kg6+!`.
pub(crate) fn bare_move(text: &str) -> &str {
    let numbered = text.split_once(['.', '…']).filter(|(number, _)| is_number(number));
    let text = numbered.map_or(text, |(_, rest)| rest.trim_start_matches(['.', '…', ' ']));
    text.trim_end_matches(['+', '#', '!', '?', '*', ' '])
}
