//! The plan: what a table is of, and every choice that a reader needs.

use std::path::Path;

use rkyv::rancor;

use crate::envelope::{self, Magic, Opened};
use crate::{Error, ErrorKind, Result};

pub(crate) const MAGIC: Magic = *b"HINDPLAN";

/// What a table is of. An rkyv struct cannot gain a field, so new things go into `options` and `choices`.
#[derive(Clone, Debug, Default, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Plan {
    /// The game's whole name.
    pub game: String,
    /// The version of the game's rules.
    pub rules_version: u32,
    /// `diagram`, `sieve` or `enumerate`.
    pub method: String,
    /// The version of the method's segment layout.
    pub encoding_version: u32,
    /// Whether distances are stored.
    pub distance: bool,
    /// The root, if it is not the game's start.
    pub from: Option<String>,
    /// What else the user asked for, such as `keep-every`.
    pub options: Vec<(String, String)>,
    /// What the method chose, such as the order of cells and the segments' boundaries.
    pub choices: Vec<(String, Vec<u64>)>,
}

impl Plan {
    /// Records something that the user asked for.
    pub fn with_option(mut self, name: &str, value: impl ToString) -> Self {
        self.options.push((name.to_owned(), value.to_string()));
        self
    }

    /// Records something that the method chose.
    pub fn with_choice(mut self, name: &str, numbers: impl IntoIterator<Item = u64>) -> Self {
        self.choices.push((name.to_owned(), numbers.into_iter().collect()));
        self
    }

    /// An option, if it was recorded.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// A choice that the method must have recorded.
    pub fn choice(&self, name: &str) -> Result<&[u64]> {
        let found = self.choices.iter().find(|(key, _)| key == name);
        found.map(|(_, numbers)| numbers.as_slice()).ok_or_else(|| self.unusable(&format!("it lacks {name:?}")))
    }

    /// The error for a plan whose checksum holds but whose contents this build cannot use.
    pub fn unusable(&self, cause: &str) -> Error {
        let message = format!("this hindsolve cannot use the plan of this {} table: {cause}", self.game);
        Error::new(ErrorKind::Incompatible, message)
    }

    /// Refuses an encoding other than the one that the method reads.
    pub fn require_encoding(&self, version: u32) -> Result<()> {
        if self.encoding_version == version {
            return Ok(());
        }
        let (method, found) = (&self.method, self.encoding_version);
        Err(self.unusable(&format!("its {method} encoding has version {found}, not {version}; upgrade hindsolve")))
    }

    /// Whether both plans answer the same request, whatever the method chose.
    pub(crate) fn same_request(&self, other: &Self) -> bool {
        (&self.game, self.rules_version, &self.method, self.distance, &self.from, &self.options)
            == (&other.game, other.rules_version, &other.method, other.distance, &other.from, &other.options)
    }

    /// The request in words, such as `connect:5x4 (diagram, with distances)`.
    pub fn describe(&self) -> String {
        let mut details = vec![self.method.clone()];
        details.extend(self.distance.then(|| "with distances".to_owned()));
        details.extend(self.from.iter().map(|root| format!("from {root}")));
        details.extend(self.options.iter().map(|(key, value)| format!("{key} {value}")));
        details.extend((self.rules_version != 1).then(|| format!("rules version {}", self.rules_version)));
        format!("{} ({})", self.game, details.join(", "))
    }

    pub(crate) fn encode(&self) -> Result<Vec<u8>> {
        let body = rkyv::to_bytes::<rancor::Error>(self)
            .map_err(|cause| Error::new(ErrorKind::WillNotFit, format!("the plan is too large: {cause}")))?;
        Ok(envelope::wrap(&MAGIC, &body))
    }

    pub(crate) fn decode(file: &Opened, path: &Path) -> Result<Self> {
        rkyv::from_bytes::<Self, rancor::Error>(&file.body).map_err(|_| Error::damaged(path, "holds no plan"))
    }
}
