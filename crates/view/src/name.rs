//! The names by which addresses know tables.

/// The name of the table in this file or folder. It is safe in an address and as a file's name, and has a number added
/// if it is taken.
pub fn table_name(file_name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() || "+_.".contains(letter) { letter } else { '-' };
    let stem: String = without_ending(file_name).chars().map(safe).collect();
    let stem = if stem.trim_matches('.').is_empty() { "table" } else { &stem };
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    [stem.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// The name of a table's folder or file, less `.hs` or `.hspack`.
pub fn without_ending(name: &str) -> &str {
    name.strip_suffix(".hs").or_else(|| name.strip_suffix(".hspack")).unwrap_or(name)
}
