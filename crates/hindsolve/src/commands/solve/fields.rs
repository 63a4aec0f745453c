//! A finished solve as JSON or CSV.

use std::path::Path;

use hindsolve_query::{Answer, Table, Verdict};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::terminal::output::json_object;

/// A finished solve.
pub(super) struct Solved<'a> {
    pub table: Table,
    pub folder: &'a Path,
    pub root: Option<Answer>,
    /// The root's own verdict, which the table holds even where its moves are left out.
    pub verdict: Option<Verdict>,
    pub table_bytes: u64,
    pub seconds: f64,
    pub was_complete: bool,
}

/// The root may have a million moves, so it is written as it stands and never copied into a [`Value`].
#[derive(Serialize)]
struct Whole<'a> {
    #[serde(flatten)]
    root: Option<&'a Answer>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

pub(super) fn whole<'a>(solved: &'a Solved<'_>) -> impl Serialize + 'a {
    let mut rest = if solved.root.is_some() { Map::new() } else { json_object(&without_moves(solved)) };
    rest.extend(json_object(&json!({
        "table": solved.folder.to_string_lossy(),
        "table_bytes": solved.table_bytes,
        "seconds": (solved.seconds * 1e3).round() / 1e3,
        "already_complete": solved.was_complete,
    })));
    Whole { root: solved.root.as_ref(), rest }
}

/// For a game with no root, or a book whose first moves took too long to search. The latter has an answer's fields.
fn without_moves(Solved { table, verdict, .. }: &Solved<'_>) -> Value {
    let game = table.game();
    let Some((root, verdict)) = table.start().zip(*verdict) else {
        return json!({
            "game": game, "position": null, "finished": null, "value": null, "plies_to_end": null, "moves": null,
        });
    };
    json!({
        "game": game,
        "position": table.format(&root).ok(),
        "to_move": table.to_move(&root).ok(),
        "finished": false,
        "value": verdict.value().as_str(),
        "plies_to_end": verdict.plies_to_end(),
        "score": table.score(&root, verdict),
        "moves": null,
        "best_move": null,
    })
}

/// With the best moves in place of all.
pub(super) fn flat(solved: &Solved<'_>) -> Map<String, Value> {
    let best: Vec<&str> = solved.root.iter().flat_map(Answer::best_moves).map(|best| best.notation()).collect();
    let flatten =
        |(key, value): (String, _)| if key == "moves" { ("best_moves".to_owned(), json!(best)) } else { (key, value) };
    json_object(&whole(solved)).into_iter().filter(|(key, _)| key != "best_move").map(flatten).collect()
}
