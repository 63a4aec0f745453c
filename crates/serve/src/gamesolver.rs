//! `GET /solve`, in the shape that clients of Pascal Pons' gamesolver.org expect.

use std::sync::Arc;

use hindsolve_query::{ErrorKind, Table, Value};
use serde::Deserialize;
use serde_json::json;

use crate::reply::{Json, Refusal, Reply};
use crate::tables::{self, Entry, Tables};

const FULL_COLUMN: i32 = 100;
const NEEDS: &str = "/solve needs a Connect table solved with --distance";

/// Other names are let through: existing clients add their own, to defeat caches.
#[derive(Deserialize)]
pub struct Parameters {
    pos: String,
    table: Option<String>,
}

fn has_scores(table: &Table) -> bool {
    table.rules().greatest_score().is_some() && table.has_distances()
}

/// The table that is named, or else the only one with scores.
pub fn choose<'a>(tables: &'a Tables, parameters: &Parameters) -> Reply<&'a Arc<Entry>> {
    if let Some(name) = &parameters.table {
        return tables.find(name);
    }
    let suitable: Vec<_> = tables.entries().iter().filter(|entry| entry.table().is_some_and(has_scores)).collect();
    match suitable[..] {
        [only] => Ok(only),
        [] => Err(Refusal::bad_request(format!("{NEEDS}, and none is served"))),
        _ => Err(Refusal::bad_request(format!("add &table= with one of {}", tables::names(suitable)))),
    }
}

pub fn answer(table: &Table, parameters: &Parameters) -> Reply {
    let Some((rows, columns)) = table.rules().array_shape().filter(|_| has_scores(table)) else {
        return Err(Refusal::bad_request(format!("{NEEDS}, and this table of {} is not one", table.game())));
    };
    // To these clients no moves means the empty board, even where a table starts later.
    let position = match parameters.pos.trim() {
        "" => table.parse(&vec![".".repeat(columns); rows].join("/")),
        played => table.parse(played),
    }?;
    if table.outcome(&position)?.is_some_and(|outcome| outcome != Value::Draw) {
        let refusal = Refusal::bad_request("the game is already won, so no column has a score");
        return Err(Refusal { kind: ErrorKind::BadPosition.as_str(), ..refusal });
    }
    let mut scores = vec![FULL_COLUMN; columns];
    for ranked in table.moves(&position)? {
        if let Some((route, score)) = ranked.route().zip(ranked.score()) {
            scores[route.to.column] = score;
        }
    }
    Ok(Json::of(&json!({ "pos": parameters.pos, "score": scores })))
}
