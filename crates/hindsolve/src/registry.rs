//! The games that a program knows, and the files that stand for games.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use hindsolve_engine::{Catalogue, Poser, Problem, Request};
use hindsolve_games::{Game, GameName};
use hindsolve_query::{Error, ErrorKind, OpenOptions, Result};
use hindsolve_storage::Store;

/// Every table of a game holds its rules.
const LARGEST_RULES: u64 = 1 << 20;

/// The games that can be solved and queried by name.
#[derive(Clone, Debug)]
pub struct Registry {
    pub(crate) catalogue: Catalogue,
    pub(crate) open_options: OpenOptions,
    load: fn(&str) -> Option<String>,
}

impl Registry {
    /// The games that come with hindsolve.
    pub fn builtin() -> Self {
        Self { catalogue: Poser::builtin(), open_options: OpenOptions::new(), load: |_| None }
    }

    /// Adds a game of your own, under [`Game::NAME`]. It replaces any game of that name.
    pub fn with<G: Game>(self) -> Self {
        Self { catalogue: self.catalogue.with_own::<G>(), open_options: self.open_options.with::<G>(), ..self }
    }

    /// Lets a file that is a program stand for a game. `load` gives the whole name of the game in it, or `None` for
    /// what is no such file. It is asked about the names that a user gives, and never about those in tables.
    #[doc(hidden)]
    pub fn with_files(self, load: fn(&str) -> Option<String>) -> Self {
        Self { load, ..self }
    }

    /// The game in the file that a user has named, as in `my.yaml` or `my.yaml:6x6`; `None` if that is no such name.
    #[doc(hidden)]
    pub fn game_in_file(&self, typed: &str) -> Result<Option<GameName>> {
        let lower = typed.to_ascii_lowercase();
        let file = self.catalogue.file_endings().find_map(|(ending, reader)| {
            let mut ends = lower.rmatch_indices(ending).map(|(at, _)| at + ending.len());
            Some((
                typed.split_at(ends.find(|&end| matches!(typed.as_bytes().get(end), None | Some(b':' | b',')))?),
                reader,
            ))
        });
        let Some(((path, rest), reader)) = file.filter(|_| !Path::new(typed).is_dir()) else {
            return Ok((self.load)(typed).map(GameName::from));
        };
        let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy().replace([':', ','], "-");
        let game = GameName::defined(stem + rest, reader, Some(read_rules(path)?));
        let rules = self.open_options.without_table(game.clone());
        rules.map(|_| Some(game)).map_err(|error| Error::new(error.kind(), format!("{path}: {error}")))
    }

    /// How tables of these games are opened.
    #[doc(hidden)]
    pub fn open_options(&self) -> OpenOptions {
        self.open_options.clone()
    }

    /// Reads a user's request, whose root is written with columns counted from 0 or from 1.
    #[doc(hidden)]
    pub fn pose(&self, request: &Request, columns_from_zero: bool) -> Result<Box<dyn Problem>> {
        let game = self.game_in_file(&request.game.name)?.unwrap_or_else(|| request.game.clone());
        let rules = self.open_options.clone().columns_from_zero(columns_from_zero).without_table(game.clone())?;
        let from = request.from.as_deref().map(|text| rules.format(&rules.parse(text)?)).transpose()?;
        Request { game, from, ..request.clone() }.pose(&self.catalogue)
    }

    /// The problem that a table answers.
    #[doc(hidden)]
    pub fn problem_of(&self, table: &Store) -> Result<Box<dyn Problem>> {
        Request::of_plan(table.plan()).pose(&self.catalogue)
    }
}

/// Windows' editors and shells also write UTF-16, which the decoder knows by its mark.
fn read_rules(path: &str) -> Result<String> {
    let refuse = |cause: String| Error::new(ErrorKind::BadGame, format!("cannot read {path}: {cause}"));
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST_RULES + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| refuse(cause.to_string()))? as u64 > LARGEST_RULES {
        return Err(refuse("it is over 1 MiB, the most for a game's rules".to_owned()));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
