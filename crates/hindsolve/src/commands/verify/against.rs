//! `verify --against`: comparing a table with a file of expected values.

use std::collections::BTreeSet;

use hindsolve_engine::units;
use hindsolve_files::{Event, PositionFile, Purpose, Record};
use hindsolve_query::ErrorKind;

use super::expected::{self, Comparison, NO_VALUE};
use super::findings::Findings;
use crate::locate::Located;
use crate::positions::Tables;
use crate::terminal::failure::{CommandResult, Failure, Refusals};

/// What the lines so far have shown, beside their mismatches.
#[derive(Default)]
struct Summary {
    checked: u64,
    /// Positions of which the file says nothing that can be checked.
    unstated: u64,
    has_signs_only: bool,
    /// Whether some number was a distance, so that 1 and -1 are distances too.
    has_distances: bool,
    /// The lines that are wrong if they are.
    if_distances: Findings,
    unchecked: BTreeSet<String>,
}

pub(super) fn compare(file: PositionFile<'_>, source: &Located<'_>, findings: &mut Findings) -> CommandResult {
    let tables = Tables::new(source)?;
    let (mut summary, mut refusals) = (Summary::default(), Refusals::default());
    file.read(Purpose::Claims, &mut |event| -> CommandResult {
        let Event::Record(record) = event else { return Ok(()) };
        match tables.ask(&record, |table, position| expected::compare(table, position, record.expected.as_deref())) {
            // A table from one root holds only some of a set of positions; those are what it is checked on.
            Err(error) if error.kind() == ErrorKind::OutsideTable => findings.skipped += 1,
            Err(error) => {
                refusals.admit(record.line, error)?;
                findings.skipped += 1;
            }
            Ok(comparison) => summary.add(&record, comparison, findings),
        }
        Ok(())
    })?;
    let cause = if summary.unstated > 0 { NO_VALUE } else { "the file has no position that the table holds" };
    let nothing = || Failure::bad_request(format!("nothing was compared: {cause}"));
    findings.refusal = refusals.into_result().err().or_else(|| (summary.checked == 0).then(nothing));
    summary.conclude(findings);
    Ok(())
}

impl Summary {
    fn add(&mut self, record: &Record, comparison: Comparison, findings: &mut Findings) {
        *(if comparison.is_checked { &mut self.checked } else { &mut self.unstated }) += 1;
        self.has_signs_only |= comparison.is_sign_only;
        self.has_distances |= comparison.is_distance;
        self.unchecked.extend(comparison.unchecked);
        let placed = |disagreement: String| format!("line {}, {}: {disagreement}", record.line, record.typed);
        match (comparison.disagreement, comparison.disagreement_as_distance) {
            (Some(disagreement), _) => findings.add_mismatch(placed(disagreement)),
            (None, Some(disagreement)) => self.if_distances.add_mismatch(placed(disagreement)),
            (None, None) => {}
        }
    }

    fn conclude(self, findings: &mut Findings) {
        *findings.checked.get_or_insert(0) += self.checked;
        findings.skipped += self.unstated;
        let mut note = |applies: bool, sentence: String| findings.notes.extend(applies.then_some(sentence));
        note(true, format!("Compared {} positions with their expected values.", units::count(self.checked)));
        note(self.unstated > 0, format!("Positions with nothing to compare: {}.", units::count(self.unstated)));
        note(self.has_signs_only, "Where the table has no distances, only the numbers' signs were compared.".into());
        note(!self.unchecked.is_empty(), format!("Not checked: {}.", Vec::from_iter(self.unchecked).join(", ")));
        let Findings { mismatches, examples, .. } = self.if_distances;
        note(mismatches > 0 && !self.has_distances, "1 and -1 were taken for win and loss, not for plies.".into());
        if self.has_distances {
            findings.mismatches += mismatches - examples.len() as u64;
            examples.into_iter().for_each(|example| findings.add_mismatch(example));
        }
    }
}
