//! `POST /tables/NAME/view`: all that the explorer draws of one moment in a game. The page knows no rules.

mod window;

use std::time::Instant;

use hindsolve_query::{Board, Cell, Position, RankedMove, Result, Route, Style, Table, Value};
use serde::Deserialize;
use serde_json::json;

use crate::limits;
use crate::reply::{Json, Refusal, Reply};
use window::Window;

/// Past this many, a move is sent only if it shows on the part of the board that is sent.
const MOVES_LISTED: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Request {
    /// Where the game began. Empty means the [`Table::opening`] for `seed`.
    from: String,
    seed: u64,
    moves: Vec<String>,
    /// How many of the moves have been made; the rest can be redone. All of them, if absent.
    ply: Option<usize>,
    /// The row and column at the top left, on a board too large to send whole.
    corner: Option<[usize; 2]>,
}

pub fn answer(table: &Table, body: &[u8]) -> Reply {
    let request: Request = serde_json::from_slice(body).map_err(Refusal::bad_request)?;
    if request.moves.len() > limits::MOVES_IN_A_GAME {
        return Err(Refusal::too_large(format!("a game has at most {} moves here", limits::MOVES_IN_A_GAME)));
    }
    let (root, mut moves) = beginning(table, &request)?;
    let ply = moves.len() + request.ply.unwrap_or(usize::MAX).min(request.moves.len());
    moves.extend(request.moves);
    let positions = replay(table, root, &moves)?;
    let history = positions.iter().map(|position| moment(table, position)).collect::<Result<Vec<_>>>()?;

    let answer = table.answer(&positions[ply])?;
    let best = table.best_move(&positions[ply])?;
    let board = table.board(&positions[ply])?;
    let focus = best.as_ref().and_then(RankedMove::route).map(|route| route.to);
    let window = board.as_ref().map(|board| Window::new(board, request.corner, focus));
    let in_window = |ranked: &RankedMove| window.as_ref().zip(ranked.route()).is_some_and(|(w, r)| w.contains(r.to));
    let sent = answer.moves().iter().enumerate().filter(|(rank, ranked)| *rank < MOVES_LISTED || in_window(ranked));
    let count = |value| answer.moves().iter().filter(|ranked| ranked.verdict().value() == value).count();
    let last = ply.checked_sub(1).filter(|_| board.as_ref().is_some_and(shows_last_move));
    let last = last.map(|before| route_of(table, &positions[before], &moves[before])).transpose()?.flatten();

    Ok(Json::of(&json!({
        "game": table.game(),
        "from": written_root(table, &positions[0])?,
        "moves": moves,
        "ply": ply,
        "history": history,
        "position": answer.position(),
        "finished": answer.finished(),
        "explanation": answer.explanation(),
        "options": sent.map(|(_, ranked)| option(ranked)).collect::<Vec<_>>(),
        "counts": { "win": count(Value::Win), "draw": count(Value::Draw), "loss": count(Value::Loss) },
        "best": best.as_ref().map(RankedMove::notation),
        "last": last.map(route),
        "board": board.as_ref().zip(window.as_ref()).map(|(board, window)| window.cut(board)),
    })))
}

/// The game's first position, and any moves that the request's `from` stands for.
fn beginning(table: &Table, request: &Request) -> Result<(Position, Vec<String>)> {
    if request.from.trim().is_empty() {
        return Ok((table.opening(request.seed)?, Vec::new()));
    }
    let position = table.parse(&request.from)?;
    Ok(unfold(table, &request.from, &position).unwrap_or((position, Vec::new())))
}

/// A position written as the moves played, like `4453` or `b2,a1`, is a whole game, whose history is worth showing.
fn unfold(table: &Table, text: &str, position: &Position) -> Option<(Position, Vec<String>)> {
    let start = table.start()?;
    table.board(&start).ok()?.filter(|board| matches!(board.style, Style::Discs | Style::Marks))?;
    let words: Vec<String> = text.split([',', ' ']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
    let digits = text.chars().filter(char::is_ascii_digit).map(String::from).collect();
    let leads_there = |moves: &Vec<String>| {
        let end = replay(table, start.clone(), moves).ok().and_then(|mut positions| positions.pop());
        end.is_some_and(|end| table.format(&end).ok() == table.format(position).ok())
    };
    let moves = [words, digits].into_iter().find(leads_there)?;
    Some((start, moves))
}

/// The root and the position after each move.
fn replay(table: &Table, root: Position, moves: &[String]) -> Reply<Vec<Position>> {
    let (mut positions, begun) = (vec![root], Instant::now());
    for (ply, notation) in moves.iter().enumerate() {
        if begun.elapsed() > limits::WORK {
            return Err(Refusal::too_large("the game takes too long to replay; go on from its present position"));
        }
        positions.push(table.play(&positions[ply], notation)?);
    }
    Ok(positions)
}

/// The start is left unwritten, which keeps the page's address short.
fn written_root(table: &Table, root: &Position) -> Result<String> {
    let (root, start) = (table.format(root)?, table.start().map(|start| table.format(&start)).transpose()?);
    Ok(if start.as_ref() == Some(&root) { String::new() } else { root })
}

fn moment(table: &Table, position: &Position) -> Result<serde_json::Value> {
    let verdict = table.probe(position)?;
    Ok(json!({
        "to_move": table.to_move(position)?,
        "value": verdict.value().as_str(),
        "plies_to_end": verdict.plies_to_end(),
    }))
}

fn option(ranked: &RankedMove) -> serde_json::Value {
    let mut option = json!(ranked);
    option["route"] = json!(ranked.route().map(route));
    option
}

/// A bite or a take leaves nothing behind to point at.
fn shows_last_move(board: &Board) -> bool {
    !matches!(board.style, Style::Chocolate | Style::Heaps)
}

fn route_of(table: &Table, position: &Position, notation: &str) -> Result<Option<Route>> {
    let moves = table.moves(position)?;
    Ok(moves.iter().find(|ranked| ranked.notation().eq_ignore_ascii_case(notation)).and_then(RankedMove::route))
}

fn route(route: Route) -> serde_json::Value {
    let pair = |cell: Cell| [cell.row, cell.column];
    json!({ "from": route.from.map(pair), "to": pair(route.to) })
}
