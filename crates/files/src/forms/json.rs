//! A JSON object on each line, whose keys are named as the columns of CSV are.

use csv::StringRecord;
use serde_json::{Map, Value};

use super::csv::header::Header;
use crate::cells;
use crate::dialect::{Dialect, Form, Reach};
use crate::record::Record;

pub(super) const FORM: Form = Form {
    name: "json",
    help: "A JSON object a line, with the keys that CSV has for columns",
    reach: Reach::Line,
    open: |_| Box::new(Json),
};

struct Json;

impl Dialect for Json {
    fn claims(&mut self, _line: u64, text: &str) -> bool {
        cells::trim(text).strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"') && rest.contains(':'))
    }

    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        if !cells::is_blank(text) {
            records.push(read(line, text).unwrap_or_else(|cause| Record::refused(line, text, cause)));
        }
    }
}

fn read(line: u64, text: &str) -> Result<Record, String> {
    let object: Map<String, Value> = serde_json::from_str(cells::trim(cells::trim(text).trim_end_matches(',')))
        .map_err(|cause| format!("the line is not a JSON object: {cause}"))?;
    let header = Header::new(line, None, object.keys().map(String::as_str));
    let header = header.ok_or("the object has no `position`, `fen` or `board`")?;
    let row: StringRecord = object.values().map(cell).collect();
    Ok(header.record(line, text, &row))
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
