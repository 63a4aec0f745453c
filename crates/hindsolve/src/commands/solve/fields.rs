//! A finished solve as JSON or CSV.

use hindsolve_query::{Answer, Verdict};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Solved;
use crate::terminal::output::json_object;

/// The root may have a million moves, so it is written as it stands and never copied into a [`Value`].
#[derive(Serialize)]
struct Whole<'a> {
    #[serde(flatten)]
    root: Option<&'a Answer>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

pub(super) fn whole<'a>(solved: &'a Solved<'_>) -> impl Serialize + 'a {
    let no_moves = || {
        let Solved { table, verdict, .. } = solved;
        json_object(&json!({
            "game": table.game(),
            "position": table.start().and_then(|root| table.format(&root).ok()),
            "finished": verdict.map(|_| false),
            "value": verdict.map(|verdict| verdict.value().as_str()),
            "plies_to_end": verdict.and_then(Verdict::plies_to_end),
            "moves": null,
        }))
    };
    let mut rest = solved.root.is_none().then(no_moves).unwrap_or_default();
    rest.extend(json_object(&json!({
        "table": solved.folder.to_string_lossy(),
        "table_bytes": solved.table_bytes,
        "seconds": (solved.seconds * 1e3).round() / 1e3,
        "already_complete": solved.was_complete,
    })));
    Whole { root: solved.root.as_ref(), rest }
}

/// With the best moves in place of all.
pub(super) fn flat(solved: &Solved<'_>) -> Map<String, Value> {
    let best: Vec<&str> = solved.root.iter().flat_map(Answer::best_moves).map(|best| best.notation()).collect();
    let flatten =
        |(key, value): (String, _)| if key == "moves" { ("best_moves".to_owned(), json!(best)) } else { (key, value) };
    json_object(&whole(solved)).into_iter().filter(|(key, _)| key != "best_move").map(flatten).collect()
}
