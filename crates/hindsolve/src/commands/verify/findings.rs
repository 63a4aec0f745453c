//! What `verify` found, and how it says so.

use std::io::{self, Write};

use hindsolve_engine::units;
use hindsolve_query::{Error, ErrorKind};
use hindsolve_walk::{Audit, Mismatch};
use serde_json::json;

use crate::terminal::failure::{CommandResult, Failure, Status};
use crate::terminal::output::{Format, Out, csv_object, json_line, json_object};

const MOST_SHOWN: usize = 20;

#[derive(Default)]
pub(super) struct Findings {
    pub files: u64,
    pub damage: Vec<Error>,
    pub unfinished: bool,
    /// Positions, by `--deep` and `--against` together; `None` if only files were checked.
    pub checked: Option<u64>,
    pub skipped: u64,
    pub exhaustive: bool,
    pub mismatches: u64,
    pub examples: Vec<String>,
    /// What was done, in sentences.
    pub notes: Vec<String>,
    /// Why the file of expected values could not all be used.
    pub refusal: Option<Failure>,
}

impl Findings {
    pub fn add_audit(&mut self, audit: Audit) {
        let which = if audit.exhaustive { "all" } else { "a sample of" };
        self.notes.push(format!("Checked {which} {} positions against their moves.", units::count(audit.checked)));
        if audit.searched > 0 {
            let searched = units::count(audit.searched);
            self.notes
                .push(format!("{searched} of them lie in the book's deepest ply and took a search, repeats aside."));
        }
        if audit.timed_out {
            let message = "the time limit came in a search, and ended the check";
            self.refusal = Some(Failure::new(Status::Unfinished, ErrorKind::TimeLimit.as_str(), message));
        }
        *self.checked.get_or_insert(0) += audit.checked;
        self.skipped += audit.skipped;
        self.exhaustive = audit.exhaustive;
        self.mismatches += audit.mismatches - audit.examples.len() as u64;
        for wrong in audit.examples {
            let Mismatch { position, stored, derived } = wrong;
            let moves =
                if stored == derived { "take other plies to get there".to_owned() } else { derived.to_string() };
            self.add_mismatch(format!("{position}: the table says {stored}, its moves {moves}"));
        }
    }

    pub fn add_mismatch(&mut self, description: String) {
        self.mismatches += 1;
        if self.examples.len() < MOST_SHOWN {
            self.examples.push(description);
        }
    }

    /// The gravest thing found.
    pub fn failure(&self) -> Option<Failure> {
        if let Some(first) = self.damage.first() {
            let others = (self.damage.len() > 1).then(|| format!("{} files are damaged: ", self.damage.len()));
            let message = format!("{}{first}", others.unwrap_or_default());
            Some(Failure::new(Status::WentWrong, ErrorKind::Damaged.as_str(), message))
        } else if let Some(first) = self.examples.first() {
            let message = format!("mismatches: {}; the first is {first}", units::count(self.mismatches));
            Some(Failure::new(Status::WentWrong, "mismatch", message))
        } else {
            let message = "the table is sound so far, but not complete; run its solve command again";
            let unfinished = || Failure::new(Status::Unfinished, ErrorKind::Unfinished.as_str(), message);
            self.refusal.clone().or_else(|| self.unfinished.then(unfinished))
        }
    }

    pub fn report(&self, out: &mut Out, format: Format) -> CommandResult {
        let failure = self.failure();
        // An unfinished table may be sound as far as it goes. An unfinished check shows nothing.
        let is_sound_so_far = |failure: &Failure| self.unfinished && failure.kind == ErrorKind::Unfinished.as_str();
        let ok = failure.as_ref().is_none_or(is_sound_so_far);
        let damaged: Vec<_> = self.damage.iter().filter_map(Error::file).map(|file| file.to_string_lossy()).collect();
        let mut fields = json_object(&json!({
            "ok": ok,
            "checked": self.checked.unwrap_or(self.files),
            "skipped": self.skipped,
            "exhaustive": self.exhaustive,
            "mismatches": self.mismatches,
            "damaged_files": damaged,
            "files_checked": self.files,
            "complete": !self.unfinished,
        }));
        fields.extend(json_object(&json!({ "examples": self.examples, "notes": self.notes })));
        fields.extend(failure.iter().flat_map(|f| json_object(&json!({ "error": f.message, "kind": f.kind }))));
        match format {
            Format::Text => self.write_text(out, failure.is_none())?,
            Format::Csv => csv_object(out, &fields)?,
            Format::Json => json_line(out, &fields)?,
        }
        failure.map_or(Ok(()), |failure| Err(failure.already_in_output()))
    }

    fn write_text(&self, out: &mut Out, ok: bool) -> io::Result<()> {
        if self.files > 0 {
            writeln!(out, "Segments read in full: {}. Damaged: {}.", units::count(self.files), self.damage.len())?;
        }
        self.damage.iter().try_for_each(|error| writeln!(out, "  {error}"))?;
        self.notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
        if self.skipped > 0 {
            writeln!(out, "Skipped, as they could not be compared: {}.", units::count(self.skipped))?;
        }
        if self.checked.is_some() {
            writeln!(out, "Mismatches: {}.", units::count(self.mismatches))?;
        }
        self.examples.iter().try_for_each(|example| writeln!(out, "  {example}"))?;
        if ok { writeln!(out, "OK") } else { Ok(()) }
    }
}
