//! `POST /tables/NAME/batch`: the rows of `query --batch`, in one JSON object.

use std::time::Instant;

use hindsolve_query::{BatchRow, Table, is_comment};
use serde::Deserialize;

use crate::limits;
use crate::query::Flag;
use crate::reply::{Json, Refusal, Reply};
use crate::shelf::Entry;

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
    /// Each position with its place in the list or its line in the text, from 1.
    positions: Vec<(u64, String)>,
    with_moves: Option<bool>,
}

pub fn answer(entry: &Entry, table: &Table, parameters: &Parameters, body: &[u8]) -> Reply {
    let batch = read(body)?;
    if batch.positions.len() > limits::BATCH_POSITIONS {
        let most = limits::BATCH_POSITIONS;
        return Err(Refusal::too_large(format!("a batch has at most {most} positions; send it in parts")));
    }
    let with_moves = batch.with_moves.or(parameters.moves.map(|flag| flag.0)).unwrap_or(true);
    let (mut json, begun) = (Json(b"{\"answers\":[".to_vec()), Instant::now());
    for (done, &(line, ref position)) in batch.positions.iter().enumerate() {
        check_cost(&json, begun, done)?;
        json.0.extend((done > 0).then_some(b','));
        let found = table.parse(position).and_then(|position| table.look_up(&position, with_moves));
        let result = match found.as_ref().map_err(|error| Refusal::from(error.clone())) {
            Err(refusal) if refusal.is_fault() => return Err(refusal),
            result => result.map_err(|refusal| entry.without_path(refusal)).map_err(|it| (it.error, it.kind)),
        };
        json.append(&BatchRow { line, position, game: table.game(), result });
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

/// No built-in notation begins with a bracket, so the body tells its own type, whatever a client's header says.
fn read(body: &[u8]) -> Reply<Batch> {
    let text = str::from_utf8(body).map_err(|_| Refusal::bad_request("the body is not UTF-8"))?;
    let text = text.trim_start_matches('\u{feff}');
    let parsed = match text.trim_start().bytes().next() {
        Some(b'{') => serde_json::from_str(text),
        Some(b'[') => serde_json::from_str(text).map(|positions| JsonBody { positions, moves: None }),
        _ => return Ok(read_lines(text)),
    };
    let JsonBody { positions, moves } = parsed.map_err(|cause| {
        Refusal::bad_request(format!(r#"the body is not like {{"positions":["...","..."]}}: {cause}"#))
    })?;
    Ok(Batch { positions: (1..).zip(positions).collect(), with_moves: moves })
}

fn read_lines(text: &str) -> Batch {
    let lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !is_comment(line));
    let enough_to_refuse = lines.take(limits::BATCH_POSITIONS + 1);
    Batch { positions: enough_to_refuse.map(|(number, line)| (number, line.to_owned())).collect(), with_moves: None }
}
