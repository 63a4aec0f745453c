//! The tags that head a game in Portable Game Notation and in Portable Draughts Notation.

use super::quoted;

/// Such as `[Event "Club practice"]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag<'a> {
    /// Its name.
    pub name: &'a str,
    /// What is between its quotes.
    pub value: &'a str,
}

impl<'a> Tag<'a> {
    /// The tag that this text starts with, and the text after it.
    pub fn split_off(text: &'a str) -> Option<(Self, &'a str)> {
        let inside = text.trim_start().strip_prefix('[')?.trim_start();
        let (name, rest) =
            inside.split_at(inside.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')?);
        if !name.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
            return None;
        }
        let Some(value) = rest.trim_start().strip_prefix(QUOTES) else {
            // A shell takes the quotes off a tag that is typed at it.
            let (value, after) = rest.split_once(']').filter(|_| name.eq_ignore_ascii_case("FEN"))?;
            return Some((Self { name, value: value.trim() }, after));
        };
        // Many programs leave the quotes inside a value unescaped, so only one before the bracket ends it.
        value.match_indices(QUOTES).find_map(|(end, quote)| {
            let after = value[end + quote.len()..].trim_start().strip_prefix(']')?;
            Some((Self { name, value: value[..end].trim() }, after))
        })
    }

    /// Whether it has this name, in any letter case.
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

const QUOTES: [char; 3] = ['"', '“', '”'];

/// One game's tags, and its moves.
pub(crate) struct Tagged<'a> {
    tags: Vec<Tag<'a>>,
    moves: &'a str,
}

impl<'a> Tagged<'a> {
    /// `None` if the text does not start with a tag.
    pub fn read(mut text: &'a str) -> Option<Self> {
        let mut tags = Vec::new();
        while let Some((tag, rest)) = Tag::split_off(text) {
            tags.push(tag);
            text = rest;
        }
        (!tags.is_empty()).then_some(Self { tags, moves: text.trim() })
    }

    /// The position that the game starts from.
    pub fn fen(&self) -> Result<&'a str, String> {
        let mut fens = self.tags.iter().filter(|tag| tag.is("FEN"));
        let first = fens.next();
        if fens.next().is_some() || self.moves.lines().any(|line| Tag::split_off(line).is_some()) {
            return Err("holds several games; give one, or a file of them".to_owned());
        }
        let missing = "has no FEN tag, so its game starts from the opening position, which no table of endings holds";
        first.map(|tag| tag.value).ok_or_else(|| missing.to_owned())
    }

    /// Refuses a game whose tag of this name says that it has other rules than ours.
    pub fn require(&self, name: &str, is_ours: impl Fn(&str) -> bool, ours: &str) -> Result<(), String> {
        let other = self.tags.iter().find(|tag| tag.is(name) && !tag.value.is_empty() && !is_ours(tag.value));
        other.map_or(Ok(()), |tag| Err(format!("has the {name} {}, and the tables are of {ours}", quoted(tag.value))))
    }

    /// Says which position was taken, if the game goes on from it.
    pub fn note(&self) -> Option<String> {
        let has_moves = self.moves.contains('.');
        has_moves.then(|| "This is the position of the FEN tag, before the game's moves.".to_owned())
    }
}
