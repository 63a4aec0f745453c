//! Reading a plan, and finding every mistake in it before anything starts.

mod options;

use std::collections::HashMap;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use hindsolve_engine::{Problem, Request, Resources, Settings};
use hindsolve_query::ErrorKind;
use hindsolve_storage::Locking;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use self::options::EntryOptions;
use super::args::Args;
use super::ranges::{MOST_SOLVES, expand};
use crate::Registry;
use crate::locate::default_folder;
use crate::terminal::failure::{CommandResult, Failure};

const LARGEST_PLAN: u64 = 1 << 20;
const MISTAKES_SHOWN: usize = 20;
const USUAL_SAMPLES: u64 = 1000;

pub(super) struct Batch {
    /// Where the tables, the log and the summary go.
    pub folder: PathBuf,
    pub entries: Vec<Entry>,
}

/// One solve.
pub(super) struct Entry {
    /// The line that names its game.
    pub line: usize,
    pub problem: Box<dyn Problem>,
    pub folder: PathBuf,
    pub settings: Settings,
    pub time_limit: Option<Duration>,
    /// How many positions of the result are checked against the rules.
    pub samples: u64,
}

impl Entry {
    /// The game, and what sets this table apart from its usual one.
    pub fn title(&self) -> String {
        let request = self.problem.request();
        let details = [
            request.method.as_ref().map(|method| format!(" by {method}")),
            request.distance.then(|| " with distances".to_owned()),
            request.from.as_ref().map(|_| format!(" from line {}'s position", self.line)),
        ];
        let options = request.options.iter().map(|(name, number)| format!(", {name} {number}"));
        details.into_iter().flatten().chain(options).fold(request.game.name.clone(), |title, detail| title + &detail)
    }
}

pub(super) fn read(args: &Args, registry: &Registry) -> CommandResult<Batch> {
    Resources::new(args.run.threads, args.run.memory)?;
    let mut bytes = Vec::new();
    let read = File::open(&args.plan).and_then(|file| file.take(LARGEST_PLAN + 1).read_to_end(&mut bytes));
    let refuse = |cause: &dyn Display| Failure::bad_request(format!("cannot read {}: {cause}", args.plan.display()));
    if read.map_err(|cause| refuse(&cause))? as u64 > LARGEST_PLAN {
        return Err(refuse(&"it is over 1 MiB, the most for a plan"));
    }
    parse(&bytes, args, registry)
}

/// TOML is UTF-8, but Windows' editors and shells also write UTF-16.
pub(super) fn parse(bytes: &[u8], args: &Args, registry: &Registry) -> CommandResult<Batch> {
    let (file, (text, ..)) = (args.plan.display(), encoding_rs::UTF_8.decode(bytes));
    let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let mut reader = PlanReader { args, registry, line_ends, mistakes: Vec::new(), entries: Vec::new() };
    let folder = match DeTable::parse(&text) {
        Ok(document) => reader.read_document(document.get_ref()),
        Err(error) => {
            let at = error.span().map_or(0, |span| span.start);
            let hint = text.lines().nth(reader.line(at) - 1).and_then(pasted_in).unwrap_or_default();
            reader.fault(at, format!("not TOML: {}{hint}", error.message()));
            PathBuf::new()
        }
    };
    let PlanReader { mut mistakes, entries, .. } = reader;
    if mistakes.is_empty() {
        return Ok(Batch { folder, entries });
    }
    mistakes.sort_by_key(|(line, _)| *line);
    mistakes.dedup();
    let listed = mistakes.iter().take(MISTAKES_SHOWN).map(|(line, cause)| format!("{file}, line {line}: {cause}"));
    let more = (mistakes.len() > MISTAKES_SHOWN).then(|| format!("and {} more", mistakes.len() - MISTAKES_SHOWN));
    Err(Failure::bad_request(listed.chain(more).collect::<Vec<_>>().join("\n       ")))
}

/// Names what a line has brought with it from a web page or a word processor, which is often hard to see.
fn pasted_in(line: &str) -> Option<String> {
    if line.starts_with("```") {
        return Some("; the line is Markdown's fence round the plan: delete it".to_owned());
    }
    line.chars().filter(|letter| !letter.is_ascii()).find_map(|letter| {
        let (what, remedy) = match letter {
            '“' | '”' | '„' | '‘' | '’' => ("a curly quote", "type a straight one"),
            '\u{200b}' | '\u{feff}' => ("an invisible mark", "delete it"),
            _ if letter.is_whitespace() => ("a no-break or other special space", "type a plain one"),
            _ => return None,
        };
        Some(format!("; the line has {what} (U+{:04X}): {remedy}", u32::from(letter)))
    })
}

struct PlanReader<'a> {
    args: &'a Args,
    registry: &'a Registry,
    line_ends: Vec<usize>,
    /// Each with its line.
    mistakes: Vec<(usize, String)>,
    entries: Vec<Entry>,
}

impl PlanReader<'_> {
    /// Fills `entries`, and gives the folder that they go into.
    fn read_document(&mut self, document: &DeTable<'_>) -> PathBuf {
        let (mut defaults, mut solves) = (EntryOptions::default(), &[][..]);
        for (key, value) in document {
            let at = key.span().start;
            match (key.get_ref().as_ref(), value.get_ref()) {
                ("defaults", DeValue::Table(table)) => {
                    defaults = self.read_options(table, EntryOptions::default(), true)
                }
                ("solve", DeValue::Array(tables)) => solves = tables,
                ("solve", _) => self.fault(at, "write [[solve]], with two brackets, above each solve"),
                (key, _) => {
                    self.fault(at, format!("a plan has [defaults] and [[solve]] tables, and no {key:?} outside them"))
                }
            }
        }
        let folder = self.args.folder.clone().or(defaults.folder.clone()).unwrap_or_default();
        solves.iter().for_each(|solve| self.read_solve(solve, &defaults, &folder));
        self.check_folders();
        if self.entries.is_empty() && self.mistakes.is_empty() {
            self.fault(0, "the plan is empty; add [[solve]] and, under it, a line such as game = \"connect:5x4\"");
        }
        folder
    }

    fn read_options(&mut self, table: &DeTable<'_>, mut options: EntryOptions, as_defaults: bool) -> EntryOptions {
        for (key, value) in table {
            if let Err(cause) = options.set(key.get_ref(), value, as_defaults) {
                self.fault(key.span().start, cause);
            }
        }
        options
    }

    fn read_solve(&mut self, solve: &Spanned<DeValue<'_>>, defaults: &EntryOptions, folder: &Path) {
        let table = solve.get_ref().as_table();
        let Some(table) = table.filter(|table| table.keys().any(|key| key.get_ref().eq_ignore_ascii_case("game")))
        else {
            table.map(|table| self.read_options(table, defaults.clone(), false));
            return self.fault(solve.span().start, "this solve needs a line such as game = \"connect:5x4\"");
        };
        let options = self.read_options(table, defaults.clone(), false);
        for (at, pattern) in &options.games {
            let added = expand(pattern).and_then(|mut games| {
                let name_it = |game: &str, cause| if game == pattern { cause } else { format!("{game}: {cause}") };
                games.try_for_each(|game| self.add(*at, &game, &options, folder).map_err(|it| name_it(&game, it)))
            });
            added.unwrap_or_else(|cause| self.fault(*at, cause));
        }
    }

    fn add(&mut self, at: usize, game: &str, options: &EntryOptions, folder: &Path) -> Result<(), String> {
        if self.entries.len() == MOST_SOLVES {
            return Err(format!("a plan has at most {MOST_SOLVES} solves"));
        }
        let request = Request { game: game.into(), ..options.request.clone() };
        let problem = self.registry.pose(&request, false).map_err(|error| {
            let meant_a_range = game.split(',').next().is_some_and(|size| size.contains(['-', '{', '[']));
            format!("{error}{}", if meant_a_range { "; a range is written as in connect:4..6x5" } else { "" })
        })?;
        // A game that is too large is no slip of the pen: it is warned of, and the rest of the plan still runs.
        if let Some(error) = problem.check().err().filter(|error| error.kind() != ErrorKind::WillNotFit) {
            return Err(error.to_string());
        }
        let run = &self.args.run;
        let resources = Resources::new(run.threads.or(options.threads), run.memory.or(options.memory));
        let settings = Settings {
            resources: resources.map_err(|error| error.to_string())?,
            force: run.force || options.force,
            locking: if run.no_lock || options.no_lock { Locking::NoLock } else { Locking::Lock },
            ..Settings::default()
        };
        self.entries.push(Entry {
            line: self.line(at),
            folder: folder.join(options.output.clone().unwrap_or_else(|| default_folder(problem.request()))),
            problem,
            settings,
            time_limit: options.time_limit,
            samples: options.samples.unwrap_or(USUAL_SAMPLES),
        });
        Ok(())
    }

    /// A table may be listed twice, but two tables cannot share a folder.
    fn check_folders(&mut self) {
        let mut owners: HashMap<PathBuf, &Entry> = HashMap::new();
        for entry in &self.entries {
            let folder = path::absolute(&entry.folder).unwrap_or_else(|_| entry.folder.clone());
            let owner = owners.entry(folder).or_insert(entry);
            if owner.problem.request() != entry.problem.request() {
                let (folder, other, line) = (entry.folder.display(), owner.title(), owner.line);
                self.mistakes.push((entry.line, format!("{folder} is already the output of {other}, on line {line}")));
            }
        }
    }

    fn fault(&mut self, at: usize, cause: impl Into<String>) {
        self.mistakes.push((self.line(at), cause.into()));
    }

    fn line(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }
}
