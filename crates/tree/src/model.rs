//! A game as it was written, with its parameters still open.

use std::io::Read;
use std::sync::Arc;

use crate::builder::Settings;
use crate::error::{Error, Result};
use crate::examples::Example;
use crate::families::{self, Family};
use crate::game::Game;
use crate::limits;
use crate::prose::{quoted, suggestion};
use crate::read::document::Document;
use crate::read::{decode, efg, yaml};

/// A file or a family, from which a [`Game`] is made once the parameters are set.
#[derive(Clone, Debug)]
pub struct Model {
    origin: String,
    source: Source,
    parameters: Vec<String>,
    settings: Settings,
    /// What the reader should know about the file's bytes.
    warning: Option<String>,
}

#[derive(Clone, Debug)]
enum Source {
    Efg(Arc<String>),
    Yaml(Arc<Document>),
    Family(&'static Family),
}

impl Model {
    /// Reads YAML, JSON or Gambit's .efg, told apart by their content. `name` is for messages.
    pub fn read(name: &str, input: impl Read) -> Result<Self> {
        let (source, parameters, warning) = Self::read_source(input).map_err(|error| error.within(name))?;
        Ok(Self { origin: name.to_owned(), source, parameters, settings: Settings::new(), warning })
    }

    fn read_source(input: impl Read) -> Result<(Source, Vec<String>, Option<String>)> {
        let too_big =
            |what, limit: usize| Error::limit(format!("this is past the limit of {} MB for {what}", limit >> 20));
        let mut bytes = Vec::new();
        let read = input.take(limits::EFG_BYTES as u64 + 1).read_to_end(&mut bytes);
        if read.map_err(|error| Error::input(format!("cannot be read: {error}")))? > limits::EFG_BYTES {
            return Err(too_big("a game file", limits::EFG_BYTES));
        }
        let (text, warning) = decode(bytes)?;
        if efg::is_gambit(&text) {
            return Ok((Source::Efg(Arc::new(text)), Vec::new(), warning));
        }
        if text.len() > limits::YAML_BYTES {
            return Err(too_big("YAML or JSON; larger games go in .efg", limits::YAML_BYTES));
        }
        let document = Document::parse(&text)?;
        let parameters = yaml::parameter_names(&document)?;
        Ok((Source::Yaml(Arc::new(document)), parameters, warning))
    }

    /// A built-in family, named as in `centipede`, `centipede:6` or `truel:turns=5,end=10%`.
    pub fn family(spec: &str) -> Result<Self> {
        let (name, options) = spec.split_once([':', ',']).unwrap_or((spec, ""));
        let family = families::find(name.trim())?;
        let parameters = family.parameters.iter().map(|parameter| parameter.name.to_owned()).collect();
        let model = Self {
            origin: family.name.to_owned(),
            source: Source::Family(family),
            parameters,
            settings: Settings::new(),
            warning: None,
        };
        model.with(options)
    }

    /// A family or an [`Example`], named as in `centipede:6`, `entry` or `investment:penalty=300`.
    pub fn built_in(spec: &str) -> Result<Self> {
        let (name, options) = spec.split_once([':', ',']).unwrap_or((spec, ""));
        let (name, names) = (name.trim(), Self::family_names().chain(Example::ALL.iter().map(|example| example.name)));
        match Example::named(name) {
            Some(example) => Self::read(example.name, example.text.as_bytes())?.with(options),
            None if families::find(name).is_ok() => Self::family(spec),
            None => {
                Err(Error::input(format!("unknown family or example {}; {}", quoted(name), suggestion(name, names))))
            }
        }
    }

    /// Sets parameters from `a=1,b=2`, where the first parameter's name may be left out.
    fn with(mut self, options: &str) -> Result<Self> {
        for option in options.split(',').filter(|option| !option.trim().is_empty()) {
            let (name, value) =
                option.split_once('=').unwrap_or((self.parameters.first().map_or(option, String::as_str), option));
            let name = name.trim().to_lowercase();
            if self.settings.contains_key(&name) {
                return Err(Error::input(format!("{name} is given twice; the items of a list are joined by +"))
                    .within(&self.origin));
            }
            self.set(&name, value)?;
        }
        Ok(self)
    }

    /// The names of the built-in families.
    pub fn family_names() -> impl Iterator<Item = &'static str> {
        families::ALL.iter().map(|family| family.name)
    }

    /// The names of the parameters that can be set.
    pub fn parameters(&self) -> &[String] {
        &self.parameters
    }

    /// Gives a parameter another value, which is checked when the game is made.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        if !self.parameters.iter().any(|known| known == name) {
            let advice = suggestion(name, self.parameters.iter().map(String::as_str));
            return Err(Error::input(format!("unknown parameter {}; {advice}", quoted(name))).within(&self.origin));
        }
        self.settings.insert(name.to_owned(), value.trim().to_owned());
        Ok(())
    }

    /// Builds the game and classifies it: imperfect recall, a loop that may never end and is not discounted, or
    /// rankings with chance are refused.
    pub fn game(&self) -> Result<Game> {
        let game = match &self.source {
            Source::Efg(text) => efg::read(text),
            Source::Yaml(document) => yaml::read(document, &self.settings),
            Source::Family(family) => family.game(&self.settings),
        };
        let mut game = game.map_err(|error| error.within(&self.origin))?;
        if let Some(warning) = self.warning.as_ref().filter(|_| game.words().any(|text| text.contains('\u{fffd}'))) {
            return Err(Error::input(format!("a name cannot be read. {warning}")).within(&self.origin));
        }
        game.origin.clone_from(&self.origin);
        game.notes.extend(self.warning.clone());
        Ok(game)
    }

    /// Whether a parameter only takes whole numbers.
    pub(crate) fn is_whole(&self, name: &str) -> bool {
        matches!(self.source, Source::Family(family) if family.is_whole(name))
    }
}
