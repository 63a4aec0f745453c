//! Small pieces of English.

use std::borrow::Cow;
use std::fmt::Display;

pub fn thousands(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A floating-point number to so many significant digits.
pub fn figure(value: f64, digits: usize) -> String {
    // Adding 0 turns -0 into 0.
    let short = format!("{value:.*e}", digits - 1).parse().unwrap_or(value) + 0.0;
    if short == 0.0 || (1e-4..1e9).contains(&short.abs()) { short.to_string() } else { format!("{short:e}") }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Like [`listed`], but counts the items after the first `most` in place of naming them.
pub fn listed_up_to(most: usize, items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(most);
    listed(items.take(most).chain((more > 0).then(|| format!("{} more", thousands(more)))))
}

pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// Text from a file on one line, with nothing that a terminal would obey or XML forbids.
pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, " ").trim().to_owned()
}

/// Text with its tabs and line breaks, and every other control character written out, as in `\u{1b}`.
pub fn escaped(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() && !matches!(c, '\t' | '\n');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let write = |c: char| if is_unsafe(c) { c.escape_unicode().to_string() } else { c.to_string() };
    text.replace("\r\n", "\n").chars().map(write).collect()
}

fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}')
}

pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text, 60).replace(is_unprintable, " "))
}

/// The end of a message about an unknown word: the nearest known one, or else all of them.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let word = shortened(word, 60).to_lowercase();
    let distance = |name: &str| strsim::osa_distance(&word, &shortened(name, 60).to_lowercase());
    match known.iter().min_by_key(|name| distance(name)) {
        Some(name) if distance(name) <= word.chars().count() / 3 => format!("did you mean {}?", quoted(name)),
        Some(_) => format!("the choices are {}", listed_up_to(12, known.iter().map(|name| quoted(name)))),
        None => "none is defined".to_owned(),
    }
}
