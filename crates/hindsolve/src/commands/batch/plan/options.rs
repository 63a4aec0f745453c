//! The keys of a plan's tables. Most are `solve`'s options, under the same names.

use std::path::PathBuf;
use std::time::Duration;

use hindsolve_engine::{Request, Resources, methods};
use toml::Spanned;
use toml::de::DeValue;

use crate::terminal::options::{parse_duration, parse_size};

/// Each of a plan's solves keeps its own copy of a name, a position and a path.
const LONGEST_TEXT: usize = 4096;
const KEYS: &str = "game, output, folder, distance, from, method, threads, memory, time_limit, force, no_lock, samples";

#[derive(Clone, Default)]
pub(super) struct EntryOptions {
    /// Names that may hold ranges, each with its offset in the plan.
    pub games: Vec<(usize, String)>,
    /// All but its game.
    pub request: Request,
    pub folder: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub threads: Option<usize>,
    pub memory: Option<u64>,
    pub time_limit: Option<Duration>,
    pub force: bool,
    pub no_lock: bool,
    pub samples: Option<u64>,
}

impl EntryOptions {
    /// Takes one line of `[defaults]`, or of a `[[solve]]`.
    pub fn set(&mut self, key: &str, spanned: &Spanned<DeValue<'_>>, as_default: bool) -> Result<(), String> {
        let value = Field { key, value: spanned.get_ref() };
        match key.to_lowercase().replace('-', "_").as_str() {
            "game" | "output" if as_default => return Err(format!("{key} belongs in a [[solve]], not in [defaults]")),
            "folder" if !as_default => return Err("folder belongs in [defaults]; one table's is `output`".to_owned()),
            "game" => self.games = games(key, spanned)?,
            "folder" => self.folder = Some(value.path()?),
            "output" => self.output = Some(value.path()?),
            "distance" => self.request.distance = value.flag()?,
            "from" => self.request.from = Some(value.text()?),
            "method" => {
                let method = methods::named(&value.text()?).map_err(|error| error.to_string())?;
                self.request.method = Some(method.name.to_owned());
            }
            "threads" => self.threads = Some(value.number(1, Resources::MOST_THREADS as u64)? as usize),
            "memory" => self.memory = Some(value.memory()?),
            "time_limit" => self.time_limit = Some(parse_duration(&value.text()?)?),
            "force" => self.force = value.flag()?,
            "no_lock" => self.no_lock = value.flag()?,
            "samples" => self.samples = Some(value.number(0, 1_000_000_000)?),
            other => {
                let key_of = |name: &str| name.replace('-', "_");
                let Some(option) = methods::options().find(|option| key_of(option.name) == other) else {
                    let keys = methods::options().fold(KEYS.to_owned(), |keys, it| keys + ", " + &key_of(it.name));
                    return Err(format!("there is no key {key:?}; the keys are {keys}"));
                };
                let number = value.number((*option.range.start()).into(), (*option.range.end()).into())?;
                self.request.options.insert(option.name.to_owned(), number as u32);
            }
        }
        Ok(())
    }
}

/// One name, or a list of them.
fn games(key: &str, value: &Spanned<DeValue<'_>>) -> Result<Vec<(usize, String)>, String> {
    let names = value.get_ref().as_array().map_or(std::slice::from_ref(value), |list| list);
    let read = |name: &Spanned<DeValue<'_>>| Ok((name.span().start, Field { key, value: name.get_ref() }.text()?));
    if names.is_empty() { Err("this list of games is empty".to_owned()) } else { names.iter().map(read).collect() }
}

struct Field<'a> {
    key: &'a str,
    value: &'a DeValue<'a>,
}

impl Field<'_> {
    /// A number is taken as it was typed, so that `from = 4453` means what it seems to.
    fn text(&self) -> Result<String, String> {
        match self.value {
            DeValue::String(text) if text.trim().len() > LONGEST_TEXT => {
                Err(format!("{} has more than {LONGEST_TEXT} bytes, the most for a text in a plan", self.key))
            }
            DeValue::String(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
                Err(format!("{} has a byte that is not UTF-8; save the plan as that", self.key))
            }
            DeValue::String(text) => Ok(text.trim().to_owned()),
            DeValue::Integer(number) if number.radix() == 10 && number.as_str().len() <= LONGEST_TEXT => {
                Ok(number.as_str().to_owned())
            }
            other => Err(format!("{} takes text in quotes, not this {}", self.key, other.type_str())),
        }
    }

    fn flag(&self) -> Result<bool, String> {
        self.value.as_bool().ok_or_else(|| format!("{} is true or false, without quotes", self.key))
    }

    fn number(&self, least: u64, most: u64) -> Result<u64, String> {
        let number = self.text().ok().and_then(|text| text.parse().ok()).filter(|it| (least..=most).contains(it));
        number.ok_or_else(|| format!("{} takes a whole number from {least} to {most}", self.key))
    }

    fn memory(&self) -> Result<u64, String> {
        let text = self.text()?;
        let enough = Some(parse_size(&text)?).filter(|&bytes| bytes >= Resources::LEAST_MEMORY);
        enough.ok_or_else(|| format!("no solve fits in a memory of {text}; the least is \"16M\""))
    }

    /// No shell reads a plan, so `~` is expanded here.
    fn path(&self) -> Result<PathBuf, String> {
        let text = self.text()?;
        if text.is_empty() || text.contains(char::is_control) {
            return Err(format!("{text:?} is no name for a folder; one with backslashes goes in 'single quotes'"));
        }
        let path = PathBuf::from(text);
        let at_home = path.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        Ok(at_home.unwrap_or(path))
    }
}
