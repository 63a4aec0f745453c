//! `verify --against`: comparing a table with a file of expected values.

use hindsolve_engine::units;
use hindsolve_query::{Error, ErrorKind, Position, Result, Table, Value};

use super::findings::Findings;
use crate::locate::Located;
use crate::positions::{Event, PositionFile, Record, Tables};
use crate::terminal::failure::{CommandResult, Failure, Refusals};
use crate::terminal::report;

/// How one line compared.
struct Comparison {
    /// What the table says, if it disagrees.
    disagreement: Option<String>,
    sign_only: bool,
}

pub(super) fn compare(file: PositionFile<'_>, source: &Located<'_>, findings: &mut Findings) -> CommandResult {
    let tables = Tables::new(source)?;
    let (mut checked, mut outside, mut signs_only) = (0, 0, false);
    let mut refusals = Refusals::default();
    file.read(&mut |event| -> CommandResult {
        let Event::Record(record) = event else { return Ok(()) };
        match tables.ask(&record, |table, position| compare_one(table, position, &record)) {
            // A table from one root holds only some of a set of positions; those are what it is checked on.
            Err(error) if error.kind() == ErrorKind::OutsideTable => outside += 1,
            Err(error) => {
                refusals.admit(record.line, error)?;
                findings.skipped += 1;
            }
            Ok(Comparison { disagreement, sign_only }) => {
                checked += 1;
                signs_only |= sign_only;
                if let Some(actual) = disagreement {
                    let Record { line, typed, expected, .. } = record;
                    findings
                        .add_mismatch(format!("line {line}, {typed}: expected {expected}, the table says {actual}"));
                }
            }
        }
        Ok(())
    })?;
    *findings.checked.get_or_insert(0) += checked;
    findings.skipped += outside;
    findings.notes.push(format!("Compared {} positions with their expected values.", units::count(checked)));
    findings
        .notes
        .extend(signs_only.then(|| "The table has no distances, so only the scores' signs were compared.".into()));
    let nothing = || Failure::bad_request("nothing was compared: the file has no position that the table holds");
    findings.refusal = refusals.into_result().err().or_else(|| (checked == 0).then(nothing));
    Ok(())
}

fn compare_one(table: &Table, position: &Position, record: &Record<'_>) -> Result<Comparison> {
    let (value, expected_score) = read_expected(record.expected)?;
    let verdict = table.probe(position)?;
    let score = table.score(position, verdict).or(verdict.margin());
    let agrees = verdict.value() == value && expected_score.zip(score).is_none_or(|(theirs, ours)| theirs == ours);
    Ok(Comparison {
        disagreement: (!agrees).then(|| report::scored(verdict, table.score(position, verdict))),
        sign_only: expected_score.is_some() && score.is_none(),
    })
}

/// Reads `win`, `draw`, `loss` or a score or margin, which a spreadsheet may have written as `3.0` or `−3`.
fn read_expected(text: &str) -> Result<(Value, Option<i32>)> {
    let values = [Value::Loss, Value::Draw, Value::Win];
    if let Some(&value) = values.iter().find(|value| value.as_str().eq_ignore_ascii_case(text)) {
        return Ok((value, None));
    }
    let number = text.replace(['−', '–'], "-");
    let whole = match number.split_once(['.', ',']) {
        Some((whole, decimals)) if decimals.len() < 3 && decimals.bytes().all(|digit| digit == b'0') => whole,
        _ => &number,
    };
    let score: i32 = whole.parse().map_err(|_| {
        let message = match text {
            "" => {
                "there is no expected value; give lines of moves and a score, or CSV with an `expected` column".into()
            }
            _ => format!("the expected value {text:?} is not win, draw, loss or a whole number"),
        };
        Error::new(ErrorKind::BadRequest, message)
    })?;
    Ok((values[(score.signum() + 1) as usize], Some(score)))
}
