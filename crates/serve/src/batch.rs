//! `POST /tables/NAME/batch`: the rows of `query --batch`, in one JSON object.

use std::time::Instant;

use hindsolve_files::{AUTO, Event, PositionFile, Purpose, Record, Row};
use hindsolve_query::Table;
use serde::Deserialize;

use crate::limits;
use crate::query::Flag;
use crate::reply::{Json, Refusal, Reply};
use crate::tables::Job;

/// Types that do not promise to keep a text's lines apart. `44` and `45` would be answered as `4445`.
const NOT_LINES: [&str; 3] = ["application/x-www-form-urlencoded", "multipart/form-data", "application/json"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    moves: Option<Flag>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JsonBody {
    positions: Vec<String>,
    moves: Option<bool>,
}

struct Batch {
    positions: Vec<Record>,
    with_moves: Option<bool>,
}

pub fn answer(job: &Job<'_>, parameters: &Parameters, media_type: &str, body: &[u8]) -> Reply {
    let Job { entry, table, .. } = job;
    let batch = read(media_type, body, table)?;
    check_length(&batch.positions)?;
    let with_moves = batch.with_moves.or(parameters.moves.map(|flag| flag.0)).unwrap_or(true);
    let (mut json, begun) = (Json(b"{\"answers\":[".to_vec()), Instant::now());
    for (done, record) in batch.positions.iter().enumerate() {
        job.go_on()?;
        check_cost(&json, begun, done)?;
        json.0.extend((done > 0).then_some(b','));
        let parsed = record.parse(table);
        if let (Ok(position), true) = (&parsed, with_moves) {
            job.admit(position)?;
        }
        let found = parsed.and_then(|position| table.look_up(&position, with_moves));
        let result = match found.as_ref().map_err(|error| Refusal::from(error.clone())) {
            Err(refusal) if refusal.is_fault() => return Err(refusal),
            result => result.map_err(|refusal| entry.without_path(refusal)),
        };
        let row = match &result {
            Ok(found) => Row::new(table.game(), &record.typed, found),
            Err(refusal) => Row::refused(&record.typed, &refusal.error, refusal.kind),
        };
        json.append(&Row { line: Some(record.line), ..row });
    }
    json.0.extend(b"]}\n");
    Ok(json)
}

fn check_cost(json: &Json, begun: Instant, done: usize) -> Reply<()> {
    let excess = if json.0.len() > limits::BATCH_ANSWER_BYTES {
        format!("fill {} MiB", limits::BATCH_ANSWER_BYTES >> 20)
    } else if begun.elapsed() > limits::WORK {
        format!("take {:?}", limits::WORK)
    } else {
        return Ok(());
    };
    Err(Refusal::too_large(format!("the first {done} answers already {excess}; send fewer, or set moves=false")))
}

fn check_length(positions: &[Record]) -> Reply<()> {
    let most = limits::BATCH_POSITIONS;
    if positions.len() > most {
        return Err(Refusal::too_large(format!("a batch has at most {most} positions; send it in parts")));
    }
    Ok(())
}

/// JSON is an object, or a list of strings, whatever type its client gives it.
fn read(media_type: &str, body: &[u8], table: &Table) -> Reply<Batch> {
    let json = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body).trim_ascii_start();
    let parsed = match json {
        [b'{', ..] => serde_json::from_slice(json),
        // A list of numbers may as well be positions without their quotes, so it is not taken for one position.
        [b'[', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_alphabetic) => {
            serde_json::from_slice(json).map(|positions| JsonBody { positions, moves: None })
        }
        _ if NOT_LINES.iter().any(|known| media_type.to_ascii_lowercase().starts_with(known)) => {
            return Err(Refusal::bad_request(format!(
                "the body is not JSON, and lines that are sent as {media_type} may have been joined, as curl -d joins \
                 them; use --data-binary @FILE -H 'Content-Type: text/plain'"
            )));
        }
        _ => return read_file(body, table),
    };
    let JsonBody { positions, moves } = parsed.map_err(|cause| {
        Refusal::bad_request(format!(r#"the body is not like {{"positions":["...","..."]}}: {cause}"#))
    })?;
    let positions = (1..).zip(positions).take(limits::BATCH_POSITIONS + 1).map(|(line, it)| Record::listed(line, it));
    Ok(Batch { positions: positions.collect(), with_moves: moves })
}

fn read_file(body: &[u8], table: &Table) -> Reply<Batch> {
    let mut positions = Vec::new();
    PositionFile::new("the body", body, AUTO, table).read(Purpose::Positions, &mut |event| {
        if let Event::Record(record) = event {
            positions.push(record);
        }
        check_length(&positions)
    })?;
    Ok(Batch { positions, with_moves: None })
}
