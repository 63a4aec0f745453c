//! YAML, and so JSON, as items that remember where they stood.
//!
//! Every scalar stays text, so `No` and `0.1` lose nothing, and an alias is the very item that it
//! refers to, so it is never copied.

use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Location, Result};
use crate::prose::{quoted, suggestion};

/// The longest text that is joined again after YAML has cut it at its commas.
pub const CALL_LENGTH: usize = 1000;

#[derive(Debug)]
pub struct Document(Vec<Stored>);

#[derive(Debug)]
struct Stored {
    content: Content,
    location: Location,
}

#[derive(Debug)]
enum Content {
    Nothing,
    Text(String),
    List(Vec<usize>),
    /// Keys and values by turns.
    Mapping(Vec<usize>),
}

fn locate(marker: &Marker) -> Location {
    Location { line: marker.line(), column: marker.col() + 1 }
}

fn syntax_error(error: ScanError) -> Error {
    match error.info() {
        "recursion limit exceeded" => Error::limit("brackets nest past the limit of 255; use named subgames or .efg"),
        reason => Error::input(format!("this is not valid YAML or JSON: {reason}")),
    }
    .at(locate(error.marker()))
}

/// JSON escapes a character past U+FFFF as two halves, and YAML as a whole.
fn join_surrogates(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('\\') {
        let half = |at: usize, prefix| u16::from_str_radix(after.get(at..)?.strip_prefix(prefix)?.get(..4)?, 16).ok();
        let pair =
            half(0, "u").zip(half(5, "\\u")).and_then(|(high, low)| char::decode_utf16([high, low]).next()?.ok());
        let (escape, length) = match pair.filter(|whole| whole.len_utf16() == 2) {
            Some(whole) => (format!("\\U{:08X}", u32::from(whole)), 11),
            None if after.starts_with('\\') => ("\\\\".to_owned(), 1),
            None => ("\\".to_owned(), 0),
        };
        text.extend([before, &escape]);
        rest = &after[length..];
    }
    text + rest
}

/// Whether text opens a bracket that it does not close.
pub fn is_unclosed(text: &str) -> bool {
    text.matches('(').count() > text.matches(')').count()
}

/// Between braces YAML cuts `a: f(x, y)` at the comma, and takes `y)` for a key with no value. This joins it again.
fn mend_calls(items: &mut [Stored], mapping: usize) {
    let Content::Mapping(children) = &mut items[mapping].content else { return };
    let mut kept: Vec<usize> = Vec::new();
    for &[key, value] in std::mem::take(children).as_chunks().0 {
        let is_bare = matches!(items[value].content, Content::Nothing);
        match kept.last().filter(|_| is_bare).and_then(|&before| items.get_disjoint_mut([before, key]).ok()) {
            Some([Stored { content: Content::Text(start), .. }, Stored { content: Content::Text(more), .. }])
                if start.len() < CALL_LENGTH && is_unclosed(start) =>
            {
                *start = format!("{start}, {more}");
            }
            _ => kept.extend([key, value]),
        }
    }
    items[mapping].content = Content::Mapping(kept);
}

impl Document {
    pub fn parse(text: &str) -> Result<Self> {
        // Text that is pasted from a web page comes in a code fence, or indented with no-break spaces.
        let lines = text.split_inclusive('\n').map(|line| if line.starts_with("```") { "\n" } else { line });
        let text = lines.collect::<String>().replace('\u{a0}', " ");
        let text = &if text.trim_start().starts_with('{') { join_surrogates(&text) } else { text };
        let mut items: Vec<Stored> = Vec::new();
        let mut anchors = FxHashMap::default();
        let mut open: Vec<usize> = Vec::new();
        // An accent may be typed as part of its letter or after it. Text that differs only so takes its first spelling.
        let mut spellings: FxHashMap<String, String> = FxHashMap::default();
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(syntax_error)?;
            let (location, parent) = (locate(&span.start), open.last().copied());
            let mut store = |content, anchor| {
                if anchor != 0 {
                    anchors.insert(anchor, items.len());
                }
                if matches!(content, Content::List(_) | Content::Mapping(_)) {
                    open.push(items.len());
                }
                items.push(Stored { content, location });
                items.len() - 1
            };
            let item = match event {
                Event::Scalar(text, ScalarStyle::Plain, anchor, _) if text.is_empty() || span.is_empty() => {
                    store(Content::Nothing, anchor)
                }
                Event::Scalar(text, _, anchor, _) if !text.is_ascii() => {
                    let first = spellings.entry(text.nfc().collect()).or_insert_with(|| text.into_owned());
                    store(Content::Text(first.clone()), anchor)
                }
                Event::Scalar(text, _, anchor, _) => store(Content::Text(text.into_owned()), anchor),
                Event::SequenceStart(anchor, _) => store(Content::List(Vec::new()), anchor),
                Event::MappingStart(anchor, _) => store(Content::Mapping(Vec::new()), anchor),
                Event::Alias(anchor) => {
                    *anchors.get(&anchor).ok_or_else(|| Error::input("unknown alias").at(location))?
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    open.pop().into_iter().for_each(|closed| mend_calls(&mut items, closed));
                    continue;
                }
                _ => continue,
            };
            let is_harmless = item == 0 || matches!(items[item].content, Content::Nothing);
            match parent.map(|parent| &mut items[parent].content) {
                Some(Content::List(children) | Content::Mapping(children)) => children.push(item),
                _ if is_harmless => {}
                _ => return Err(Error::input("a second document starts here; a file holds one game").at(location)),
            }
        }
        match items.first() {
            None | Some(Stored { content: Content::Nothing, .. }) => {
                Err(Error::input("there is no game here: the input is empty"))
            }
            Some(_) => Ok(Self(items)),
        }
    }

    pub fn root(&self) -> Item<'_> {
        Item { document: self, id: 0 }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

#[derive(Clone, Copy)]
pub struct Item<'d> {
    document: &'d Document,
    pub id: usize,
}

/// A key and its value.
#[derive(Clone, Copy)]
pub struct Entry<'d> {
    pub name: &'d str,
    pub key: Item<'d>,
    pub value: Item<'d>,
}

impl<'d> Item<'d> {
    fn content(self) -> &'d Content {
        &self.document.0[self.id].content
    }

    pub fn location(self) -> Location {
        self.document.0[self.id].location
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        Error::input(message).at(self.location())
    }

    pub fn expected(self, what: &str) -> Error {
        let found = match self.content() {
            Content::Nothing => "nothing".to_owned(),
            Content::Text(text) => quoted(text),
            Content::List(items) => if items.is_empty() { "an empty list" } else { "a list" }.to_owned(),
            Content::Mapping(items) => if items.is_empty() { "an empty mapping" } else { "a mapping" }.to_owned(),
        };
        self.error(format!("expected {what}, but found {found}"))
    }

    pub fn is_nothing(self) -> bool {
        matches!(self.content(), Content::Nothing)
    }

    pub fn as_text(self) -> Option<&'d str> {
        if let Content::Text(text) = self.content() { Some(text) } else { None }
    }

    pub fn text(self, what: &str) -> Result<&'d str> {
        self.as_text().ok_or_else(|| self.expected(what))
    }

    pub fn as_list(self) -> Option<Vec<Item<'d>>> {
        let Content::List(items) = self.content() else { return None };
        Some(items.iter().map(|&id| Item { id, ..self }).collect())
    }

    /// The keys and values of a mapping, unchecked; none for any other item.
    pub fn pairs(self) -> impl Iterator<Item = (Self, Self)> {
        let items = if let Content::Mapping(items) = self.content() { &items[..] } else { &[] };
        items.as_chunks().0.iter().map(move |&[key, value]| (Item { id: key, ..self }, Item { id: value, ..self }))
    }

    /// The value under a key, if this is a mapping that has it.
    pub fn get(self, key: &str) -> Option<Self> {
        self.pairs().find(|(known, _)| known.as_text() == Some(key)).map(|(_, value)| value)
    }

    /// The items of a list that is not empty.
    pub fn list(self, what: &str) -> Result<Vec<Item<'d>>> {
        self.as_list().filter(|items| !items.is_empty()).ok_or_else(|| self.expected(what))
    }

    /// The entries of a mapping that is not empty, and whose keys (each a `noun`) all differ.
    pub fn entries(self, what: &str, noun: &str) -> Result<Vec<Entry<'d>>> {
        let entries = self.sparse_entries(what, noun)?;
        match entries.iter().find(|entry| entry.value.is_nothing()) {
            Some(bare) if is_unclosed(bare.name) => Err(bare
                .key
                .error(format!("{} is cut short at a comma; put the whole name in quotes", quoted(bare.name)))),
            Some(bare) => {
                Err(bare.key.error(format!("nothing follows {}; check the indentation below it", quoted(bare.name))))
            }
            None => Ok(entries),
        }
    }

    /// Like [`Self::entries`], but a key may have no value.
    pub fn sparse_entries(self, what: &str, noun: &str) -> Result<Vec<Entry<'d>>> {
        let items = match self.content() {
            Content::Mapping(items) if !items.is_empty() => items,
            _ => return Err(self.expected(what)),
        };
        let mut seen = FxHashSet::default();
        let entry = |&[key, value]: &[usize; 2]| {
            let (key, value) = (Item { id: key, ..self }, Item { id: value, ..self });
            match key.text("a name")? {
                "<<" => {
                    Err(key.error("merge keys (<<) are not read; use an alias for a whole node, or a named subgame"))
                }
                name if !seen.insert(name) => Err(key.error(format!("the {noun} {} is repeated", quoted(name)))),
                name => Ok(Entry { name, key, value }),
            }
        };
        items.as_chunks().0.iter().map(entry).collect()
    }

    /// The entries of a mapping that may also be empty.
    pub fn any_entries(self, what: &str, noun: &str) -> Result<Vec<Entry<'d>>> {
        match self.content() {
            Content::Mapping(items) if items.is_empty() => Ok(Vec::new()),
            _ => self.entries(what, noun),
        }
    }
}

/// The values under `keys`, which are the only ones allowed. A key with no value counts as absent.
pub fn fields<'d, const N: usize>(entries: &[Entry<'d>], keys: [&str; N]) -> Result<[Option<Item<'d>>; N]> {
    match entries.iter().find(|entry| !keys.contains(&entry.name)) {
        Some(odd) => Err(odd.key.error(format!("unknown key {}; {}", quoted(odd.name), suggestion(odd.name, keys)))),
        None => Ok(keys.map(|key| {
            entries.iter().find(|entry| entry.name == key && !entry.value.is_nothing()).map(|entry| entry.value)
        })),
    }
}
