//! A game's name as users type it: `NAME[:SIZE][,OPTION...]`.

use std::str::FromStr;

use crate::GameError;

/// A game's name, split into its parts and lower-cased.
///
/// ```
/// use hindsolve_games::Spec;
///
/// let spec: Spec = "Connect:5×4, k=3".parse()?;
/// assert_eq!(spec.name(), "connect");
/// assert_eq!(spec.dimensions()?, (5, 4));
/// assert_eq!(spec.number("k")?, Some(3));
/// # Ok::<(), hindsolve_games::GameError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    name: String,
    size: Option<String>,
    options: Vec<(String, Option<String>)>,
    definition: Option<String>,
    is_own: bool,
}

impl Spec {
    /// The part before the colon.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The part after the colon, if there is one.
    pub fn size(&self) -> Option<&str> {
        self.size.as_deref()
    }

    /// The text of the rules, for a game from a file or from a table that holds its [`crate::Game::definition`].
    #[doc(hidden)]
    pub fn definition(&self) -> Option<&str> {
        self.definition.as_deref()
    }

    /// The same name, with these rules.
    #[doc(hidden)]
    #[must_use]
    pub fn with_definition(self, definition: Option<String>) -> Self {
        Self { definition, ..self }
    }

    /// Whether the name has led to a game of anyone's own, whose rules are checked and not trusted.
    #[doc(hidden)]
    pub fn is_own(&self) -> bool {
        self.is_own
    }

    pub(crate) fn of_own_game(self, is_own: bool) -> Self {
        Self { is_own, ..self }
    }

    /// The size as two numbers separated by `x`, `×` or `*`.
    pub fn dimensions(&self) -> Result<(u64, u64), GameError> {
        let name = &self.name;
        let size = self.size().ok_or_else(|| GameError::new(format!("{name} needs a size, as in {name}:5x4")))?;
        let (first, second) = size
            .split_once(['x', '×', '*'])
            .ok_or_else(|| GameError::new(format!("the size {size:?} is not two numbers, as in {name}:5x4")))?;
        let what = format!("the size {size:?}");
        Ok((whole_number(first, &what)?, whole_number(second, &what)?))
    }

    /// Refuses any option that is not one of `known`.
    pub fn allow_options(&self, known: &[&str]) -> Result<(), GameError> {
        let Some((key, _)) = self.options.iter().find(|(key, _)| !known.contains(&key.as_str())) else {
            return Ok(());
        };
        let takes = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        Err(GameError::new(format!("{} has no option {key:?}; it takes {takes}", self.name)))
    }

    /// The text of the option `key=TEXT`, if it was given.
    pub fn text(&self, key: &str) -> Result<Option<&str>, GameError> {
        match self.find(key) {
            Some(None) => Err(GameError::new(format!("the option {key} needs a value, as in {key}=3"))),
            found => Ok(found.flatten()),
        }
    }

    /// The number of the option `key=NUMBER`, if it was given.
    pub fn number(&self, key: &str) -> Result<Option<u64>, GameError> {
        self.text(key)?.map(|text| whole_number(text, &format!("the option {key}"))).transpose()
    }

    /// Whether the bare option `key` was given.
    pub fn flag(&self, key: &str) -> Result<bool, GameError> {
        match self.find(key) {
            Some(Some(_)) => Err(GameError::new(format!("the option {key} takes no value"))),
            found => Ok(found.is_some()),
        }
    }

    fn find(&self, key: &str) -> Option<Option<&str>> {
        self.options.iter().find(|(given, _)| given == key).map(|(_, value)| value.as_deref())
    }
}

impl FromStr for Spec {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        let lower = text.to_lowercase();
        let mut parts = lower.split(',');
        let (name, size) = split_pair(parts.next().unwrap_or_default(), ':');
        if name.is_empty() {
            return Err(GameError::new(format!("{text:?} names no game; write one like connect:7x6")));
        }
        let mut spec = Self { name, size, options: Vec::new(), definition: None, is_own: false };
        for part in parts.filter(|part| !part.trim().is_empty()) {
            let (key, value) = split_pair(part, '=');
            if spec.find(&key).is_some() {
                return Err(GameError::new(format!("{text:?} gives the option {key} twice")));
            }
            spec.options.push((key, value));
        }
        Ok(spec)
    }
}

fn split_pair(text: &str, separator: char) -> (String, Option<String>) {
    match text.split_once(separator) {
        Some((left, right)) => (left.trim().to_owned(), Some(right.trim().to_owned())),
        None => (text.trim().to_owned(), None),
    }
}

/// Reads a whole number; `what` says in an error where it stood.
pub(crate) fn whole_number(text: &str, what: &str) -> Result<u64, GameError> {
    let text = text.trim();
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(GameError::new(format!("{what} has {text:?} where a whole number belongs")));
    }
    text.parse().map_err(|_| GameError::new(format!("{what} has a number that is too large: {text}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spec(text: &str) -> Spec {
        text.parse().unwrap()
    }

    #[test]
    fn every_separator_and_letter_case_gives_the_same_size() {
        for text in ["connect:7x6", "CONNECT:7X6", "connect:7×6", " connect : 7 * 6 ,"] {
            assert_eq!((spec(text).name(), spec(text).dimensions()), ("connect", Ok((7, 6))), "{text}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        let cases = [
            (spec("connect").dimensions().unwrap_err(), "needs a size"),
            (spec("connect:7").dimensions().unwrap_err(), "not two numbers"),
            (spec("connect:-7x6").dimensions().unwrap_err(), "whole number"),
            (spec("connect:99999999999999999999x6").dimensions().unwrap_err(), "too large"),
            (spec("connect:7x6,q=1").allow_options(&["k"]).unwrap_err(), "no option \"q\""),
            (spec("connect:7x6,k").number("k").unwrap_err(), "needs a value"),
            (spec("nim:3,misere=no").flag("misere").unwrap_err(), "takes no value"),
            ("connect:7x6,k=3,k=4".parse::<Spec>().unwrap_err(), "twice"),
            (":7x6".parse::<Spec>().unwrap_err(), "names no game"),
        ];
        for (error, cause) in cases {
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}
