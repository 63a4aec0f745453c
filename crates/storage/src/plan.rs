//! The plan: what a table is of, and every choice that a reader needs.

use std::ops::RangeInclusive;

use crate::envelope::{self, Magic, Opened};
use crate::records::{Field, Reader, Writer};
use crate::{Error, ErrorKind, Result};

pub(crate) const MAGIC: Magic = *b"HINDPLAN";
const ROOT_BYTES: usize = 50;
/// The option under which the record holds a definition.
const DEFINITION: &str = "definition";

/// What a table is of. Its record cannot gain a field, so new things go into `options` and `choices`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(test, derive(rkyv::Archive, rkyv::Serialize))]
pub struct Plan {
    /// The game's whole name.
    pub game: String,
    /// Rules that were read at run time. Their name stands for them, so a change of wording keeps the table.
    #[cfg_attr(test, rkyv(with = rkyv::with::Skip))]
    pub definition: Option<String>,
    /// The version of the game's rules.
    pub rules_version: u32,
    /// The method's name.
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

    /// Refuses a plan of a later release: one with an encoding or an option that the method's readers do not know.
    /// Gives the encoding, by which the method chooses its reader.
    pub fn require_known(&self, encodings: RangeInclusive<u32>, options: &[&str]) -> Result<u32> {
        let unknown = match self.options.iter().find(|(name, _)| !options.contains(&name.as_str())) {
            Some((name, _)) => format!("its option {name:?}"),
            None if encodings.contains(&self.encoding_version) => return Ok(self.encoding_version),
            None => format!("version {} of the {} encoding", self.encoding_version, self.method),
        };
        Err(self.unusable(&format!("{unknown} is unknown; upgrade hindsolve")))
    }

    /// [`Plan::require_known`] for a method that has one encoding and no options.
    pub fn require_encoding(&self, version: u32) -> Result<()> {
        self.require_known(version..=version, &[]).map(drop)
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
        let mut body = Writer::default();
        let numbers = |body: &mut Writer, all: &[u64]| body.list(all, |_, one| [Field::plain(one.to_le_bytes())]);
        let definition = self.definition.iter().map(|text| (DEFINITION.to_owned(), text.clone()));
        let options: Vec<_> = self.options.iter().cloned().chain(definition).collect();
        let root = [
            body.text(&self.game),
            Field::plain(self.rules_version.to_le_bytes()),
            body.text(&self.method),
            Field::plain(self.encoding_version.to_le_bytes()),
            Field::plain([self.distance.into(), self.from.is_some().into()]),
            self.from.as_ref().map_or(Field::plain([0; 8]), |root| body.text(root)),
            body.list(&options, |body, (name, value)| [body.text(name), body.text(value)]),
            body.list(&self.choices, |body, (name, all)| [body.text(name), numbers(body, all)]),
        ];
        envelope::wrap(&MAGIC, &body.finish(root))
    }

    pub(crate) fn decode(file: &Opened) -> Result<Self> {
        let read = |mut root: Reader| {
            Some(Self {
                game: root.text()?,
                definition: None,
                rules_version: u32::from_le_bytes(root.plain()?),
                method: root.text()?,
                encoding_version: u32::from_le_bytes(root.plain()?),
                distance: root.plain()? == [1],
                from: (root.plain()? == [1]).then_some(root.text()?),
                options: root.list(|at| Some((at.text()?, at.text()?)))?,
                choices: root.list(|at| Some((at.text()?, at.list(|at| at.plain().map(u64::from_le_bytes))?)))?,
            })
        };
        let plan = Reader::at_root(&file.body, ROOT_BYTES).and_then(read);
        let mut plan = plan.ok_or_else(|| file.source.damaged("holds no plan"))?;
        plan.definition = plan.options.pop_if(|(name, _)| name == DEFINITION).map(|(_, text)| text);
        Ok(plan)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn plans_are_laid_out_as_rkyv_does_and_read_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..500 {
            let mut text = || -> String {
                let length = random.choice([0, 3, 7, 8, 9, 63, 64, 300, 20_000]).unwrap();
                (0..length).map(|_| random.choice(['a', 'z', ':', 'é']).unwrap()).collect()
            };
            let plan = Plan {
                game: text(),
                definition: None,
                rules_version: case,
                method: text(),
                encoding_version: !case,
                distance: case % 2 == 0,
                from: (case % 3 == 0).then(&mut text),
                options: (0..case % 4).map(|_| (text(), text())).collect(),
                choices: (0..case % 5).map(|length| (text(), (0..length.into()).collect())).collect(),
            };
            let file = envelope::unwrap(&MAGIC, &plan.encode().unwrap(), &Source::file(Default::default())).unwrap();
            assert_eq!(file.body, rkyv::to_bytes::<rkyv::rancor::Error>(&plan).unwrap().as_slice());
            assert_eq!(Plan::decode(&file).unwrap(), plan);
        }
    }

    #[test]
    fn an_unknown_option_or_encoding_is_refused() {
        let plan = Plan { encoding_version: 2, ..Plan::default() }.with_option("keep-to", 5);
        assert_eq!(plan.require_known(1..=3, &["keep-to"]).unwrap(), 2);
        for (encodings, options) in [(1..=1, ["keep-to"]), (1..=2, ["keep-every"])] {
            assert_eq!(plan.require_known(encodings, &options).unwrap_err().kind(), ErrorKind::Incompatible);
        }
    }
}
