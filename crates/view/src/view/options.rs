//! The legal moves, with what the page needs to put them on the board.

use hindsolve_query::{Cell, Position, RankedMove, Result, Route, Step, Table};
use serde_json::json;

use super::window::{Window, pair, pairs};
use crate::Host;

/// Of more moves than this, the page gets the best so many, the first so many by name, and those in its window.
const MOVES_LISTED: usize = 200;

/// `moves` are best first, and so are those that are sent.
pub fn to_send<H: Host>(
    host: &H,
    table: &Table,
    position: &Position,
    moves: &[RankedMove],
    window: Option<&Window>,
) -> Result<Vec<serde_json::Value>, H::Refusal> {
    let mut names: Vec<_> = moves.iter().map(name).collect();
    let first_unlisted = (names.len() > MOVES_LISTED).then(|| *names.select_nth_unstable(MOVES_LISTED).1);
    let mut sent = Vec::new();
    for (rank, ranked) in moves.iter().enumerate() {
        let is_in_window = window.zip(ranked.route()).is_some_and(|(window, route)| window.contains(route.to));
        // With values hidden, a move that is there for its rank alone would give itself away.
        let by_rank = !is_in_window && first_unlisted.is_some_and(|first| name(ranked) >= first);
        if rank < MOVES_LISTED || !by_rank {
            host.go_on()?;
            let mut option = option(table, position, ranked, moves)?;
            if by_rank {
                option["by_rank"] = json!(true);
            }
            sent.push(option);
        }
    }
    Ok(sent)
}

fn name(ranked: &RankedMove) -> (usize, &str) {
    (ranked.notation().len(), ranked.notation())
}

fn option(table: &Table, position: &Position, ranked: &RankedMove, all: &[RankedMove]) -> Result<serde_json::Value> {
    let mut option = json!(ranked);
    option["route"] = json!(ranked.route().map(|way| route(way, &[])));
    if let Some(way) = ranked.route().filter(|way| way.from.is_some()) {
        let step = table.guidance().step(position, ranked.notation())?;
        option["route"] = route(way, &step.hops);
        // Moves between the same two cells differ by their hops, or else by what the piece becomes.
        if step.hops.is_empty() && all.iter().filter(|other| other.route() == Some(way)).count() > 1 {
            let board = table.board(&step.after)?;
            option["piece"] = json!(board.as_ref().and_then(|board| board.rows.get(way.to.row)?.get(way.to.column)));
        }
    }
    Ok(option)
}

pub fn route_of(step: &Step) -> Option<serde_json::Value> {
    Some(route(step.route?, &step.hops))
}

fn route(route: Route, hops: &[Cell]) -> serde_json::Value {
    json!({ "from": route.from.map(pair), "via": pairs(hops), "to": pair(route.to) })
}
