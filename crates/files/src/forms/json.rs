//! JSON objects, one after another or in a list, whose keys are named as the columns of CSV are.

use csv::StringRecord;
use serde_json::{Map, Value};

use super::csv::header::Header;
use crate::cells;
use crate::dialect::{Dialect, Form, Reach};
use crate::lines::{LONGEST_LINE, Line};
use crate::record::Record;

pub(super) const FORM: Form = Form {
    name: "json",
    help: "JSON objects, with the keys that CSV has for columns",
    reach: Reach::Rest,
    open: |_| Box::new(Json { object: None, depth: 0 }),
};

struct Json {
    /// The object whose end has not come, and how many braces are open in it.
    object: Option<Line>,
    depth: usize,
}

impl Dialect for Json {
    fn claims(&mut self, _line: u64, text: &str) -> bool {
        let rest = cells::trim(text).trim_start_matches(['[', ' ']).strip_prefix('{');
        rest.is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with('"') && rest.contains(':'))
    }

    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        if text.starts_with('{') || self.object.as_ref().is_some_and(|object| object.text.len() > LONGEST_LINE) {
            self.finish(records);
        }
        let (mut in_string, mut is_escaped) = (false, false);
        for (at, sign) in text.char_indices() {
            if self.object.is_none() && sign != '{' {
                if "[],".contains(sign) || cells::is_space(sign) {
                    continue;
                }
                let rest = &text[at..];
                return records
                    .extend((!cells::is_blank(rest)).then(|| Record::refused(line, rest, "this is no JSON object")));
            }
            self.object.get_or_insert(Line { number: line, text: String::new() }).text.push(sign);
            match sign {
                _ if std::mem::take(&mut is_escaped) => {}
                '\\' => is_escaped = in_string,
                '"' => in_string = !in_string,
                '{' if !in_string => self.depth += 1,
                '}' if !in_string && self.depth == 1 => self.finish(records),
                '}' if !in_string => self.depth -= 1,
                _ => {}
            }
        }
        if in_string {
            self.finish(records);
        }
    }

    fn finish(&mut self, records: &mut Vec<Record>) {
        self.depth = 0;
        let Some(Line { number, text }) = self.object.take() else { return };
        records.push(read(number, &text).unwrap_or_else(|cause| Record::refused(number, &text, cause)));
    }
}

fn read(line: u64, text: &str) -> Result<Record, String> {
    // Python writes a missing number so.
    let object: Map<String, Value> =
        serde_json::from_str(&text.replace("\": NaN", "\": null").replace("\":NaN", "\":null"))
            .map_err(|cause| format!("the object is not JSON: {cause}"))?;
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
