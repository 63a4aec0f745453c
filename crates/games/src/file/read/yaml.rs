//! YAML as items that remember their line. Every scalar stays text, so `n` is a direction and not `false`.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError};

use crate::GameError;
use crate::text::quoted;

/// The limits count an alias as all that it stands for.
const MOST_ITEMS: usize = 20_000;
const MOST_DEPTH: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Item {
    pub line: usize,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Text(String),
    List(Vec<Item>),
    /// Keys and values by turns.
    Mapping(Vec<Item>),
}

pub(super) fn parse(text: &str) -> Result<Item, GameError> {
    let (mut open, mut anchors, mut root) = (Vec::<(Item, usize)>::new(), HashMap::<usize, Item>::new(), None);
    let mut items = 0;
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| syntax_error(text, &error))?;
        let line = span.start.line();
        let (item, anchor) = match event {
            Event::Scalar(text, style, anchor, _) => {
                // The text of `start: |` begins on the next line.
                let line = line + usize::from(style == ScalarStyle::Literal);
                (
                    Item { line, content: Content::Text(if span.is_empty() { String::new() } else { text.into() }) },
                    anchor,
                )
            }
            Event::Alias(anchor) => {
                let item = anchors.get(&anchor).ok_or_else(|| GameError::at_line(line, "an alias lies inside itself"));
                (item?.clone(), 0)
            }
            Event::SequenceStart(anchor, _) => {
                open.push((Item { line, content: Content::List(Vec::new()) }, anchor));
                continue;
            }
            Event::MappingStart(anchor, _) => {
                open.push((Item { line, content: Content::Mapping(Vec::new()) }, anchor));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => match open.pop() {
                Some(closed) => closed,
                None => continue,
            },
            _ => continue,
        };
        let (size, depth) = item.extent();
        items += size;
        if items > MOST_ITEMS * MOST_DEPTH || size > MOST_ITEMS || open.len() + depth > MOST_DEPTH {
            let message = format!("the file passes the limit of {MOST_ITEMS} items, nested {MOST_DEPTH} deep");
            return Err(GameError::at_line(line, message));
        }
        if anchor != 0 {
            anchors.insert(anchor, item.clone());
        }
        match open.last_mut().map(|(parent, _)| &mut parent.content) {
            Some(Content::List(children) | Content::Mapping(children)) => children.push(item),
            _ if item.is_empty() => {}
            _ if root.is_none() => root = Some(item),
            _ => return Err(item.error("a second document starts here; a file holds one game")),
        }
    }
    root.ok_or_else(|| GameError::new("the file is empty; a game needs `start` and `moves`"))
}

/// Most such errors come from the signs that patterns share with YAML.
fn syntax_error(text: &str, error: &ScanError) -> GameError {
    let line = error.marker().line().min(text.lines().count());
    let source = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let cure = if source.trim_start_matches(' ').starts_with('\t') {
        "indent with spaces, not tabs"
    } else if source.contains(':') && source.contains(['%', '[', '?', '*', '|']) && !source.ends_with(": |") {
        "put a pattern that has % [ ? * or | in quotes, as in do: \".[xo|] -> x?\""
    } else {
        "check the indentation and the brackets here and just above, and that the board follows `start: |`"
    };
    GameError::at_line(line, format!("this is not valid YAML ({}); {cure}", error.info()))
}

impl Item {
    /// How many items it holds, and how deep.
    fn extent(&self) -> (usize, usize) {
        match &self.content {
            Content::Text(text) => (1 + text.len() / 64, 1),
            Content::List(items) | Content::Mapping(items) => {
                items.iter().map(Self::extent).fold((1, 1), |all, one| (all.0 + one.0, all.1.max(one.1 + 1)))
            }
        }
    }

    fn is_empty(&self) -> bool {
        self.as_text() == Some("")
    }

    pub fn error(&self, message: impl AsRef<str>) -> GameError {
        GameError::at_line(self.line, message)
    }

    pub fn expected(&self, what: &str) -> GameError {
        let found = match &self.content {
            Content::Text(text) => quoted(text.trim()),
            Content::List(items) if items.is_empty() => "an empty list".to_owned(),
            Content::List(_) => "a list (a pattern that begins with [ needs quotes)".to_owned(),
            Content::Mapping(_) => "keys with values".to_owned(),
        };
        self.error(format!("expected {what}, but found {found}"))
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    pub fn text(&self, what: &str) -> Result<&str, GameError> {
        self.as_text().map(str::trim).ok_or_else(|| self.expected(what))
    }

    /// A list's items. Any other item is a list of one.
    pub fn items(&self) -> &[Self] {
        if let Content::List(items) = &self.content { items } else { std::slice::from_ref(self) }
    }

    /// The words of a list, or of a text that has commas or spaces between them.
    pub fn words(&self, what: &str) -> Result<Vec<&str>, GameError> {
        let texts = self.items().iter().map(|item| item.text(what)).collect::<Result<Vec<_>, _>>()?;
        let words = texts.into_iter().flat_map(|text| text.split(|sign: char| sign == ',' || sign.is_whitespace()));
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        if words.is_empty() { Err(self.expected(what)) } else { Ok(words) }
    }

    /// The meaning of one of a few words, in any letter case.
    pub fn choice<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Result<T, GameError> {
        let text = self.text(what)?;
        let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
        chosen.map(|&(_, meaning)| meaning).ok_or_else(|| self.expected(what))
    }

    /// A mapping's keys, which all differ, with their values.
    pub fn entries(&self, what: &str) -> Result<Vec<(&Self, &str, &Self)>, GameError> {
        let Content::Mapping(items) = &self.content else { return Err(self.expected(what)) };
        let mut entries: Vec<(&Self, &str, &Self)> = Vec::new();
        for [key, value] in items.as_chunks().0 {
            let name = key.text("a key")?;
            if entries.iter().any(|entry| entry.1.eq_ignore_ascii_case(name)) {
                return Err(key.error(format!("the key {} is repeated; put its values in one list", quoted(name))));
            }
            entries.push((key, name, value));
        }
        Ok(entries)
    }

    /// The values under `keys`, which are the only ones allowed. A key with no value counts as absent.
    pub fn fields<const N: usize>(&self, what: &str, keys: [&str; N]) -> Result<[Option<&Self>; N], GameError> {
        let mut fields = [None; N];
        for (key, name, value) in self.entries(what)? {
            let Some(at) = keys.iter().position(|known| known.eq_ignore_ascii_case(name)) else {
                let near = keys.iter().map(|known| (strsim::damerau_levenshtein(known, name), known)).min();
                let cure = match near {
                    _ if value.is_empty() && name.contains(':') => "put a space after the colon".to_owned(),
                    _ if value.is_empty() => "if it belongs to a list, put the list in [ ]".to_owned(),
                    Some((distance, known)) if 2 * distance < name.len() => format!("did you mean `{known}`?"),
                    _ => format!("the keys here are {}", keys.join(", ")),
                };
                return Err(key.error(format!("unknown key {}; {cure}", quoted(name))));
            };
            fields[at] = Some(value).filter(|value| !value.is_empty());
        }
        Ok(fields)
    }

    /// All that the item says, with no trace of its comments, quotes, spacing or order of keys.
    pub fn essence(&self) -> String {
        match &self.content {
            Content::Text(text) => {
                let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
                format!("<{}>", lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("/"))
            }
            Content::List(items) => format!("[{}]", items.iter().map(Self::essence).collect::<String>()),
            Content::Mapping(items) => {
                let mut pairs: Vec<String> =
                    items.chunks(2).map(|pair| pair.iter().map(Self::essence).collect()).collect();
                pairs.sort();
                format!("{{{}}}", pairs.concat())
            }
        }
    }
}
