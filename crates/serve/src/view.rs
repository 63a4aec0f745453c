//! `POST /tables/NAME/view`: all that the explorer draws of one moment in a game. The page knows no rules.

mod beginning;
mod history;
mod options;
mod window;

use hindsolve_query::{RankedMove, Value};
use serde::Deserialize;
use serde_json::json;

use crate::limits;
use crate::reply::{Json, Refusal, Reply};
use crate::tables::Job;
use beginning::{Arrangement, Beginning};
use history::History;
use window::Window;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Request {
    /// Where the game began. Empty means the table's first position for `seed`.
    from: String,
    seed: u64,
    /// The side that a random first position is won for; empty for either.
    winner: String,
    /// A board that was set up, in place of `from`.
    arranged: Option<Arrangement>,
    /// Whether a `from` that is written as moves counts up to a bad one.
    salvage: bool,
    moves: Vec<String>,
    /// How many of the moves have been made; the rest can be redone. All of them, if absent.
    ply: Option<usize>,
    /// How many of the game's first positions the page has verdicts for. A search is too slow to repeat for each.
    known: usize,
    /// Whether values are hidden, so that the part of the board that is sent must not follow the best move.
    hidden: bool,
    /// The row and column at the top left, on a board too large to send whole.
    corner: Option<[usize; 2]>,
}

pub fn answer(job: &Job<'_>, body: &[u8]) -> Reply {
    let request: Request = serde_json::from_slice(body).map_err(Refusal::bad_request)?;
    if request.moves.len() > limits::MOVES_IN_A_GAME {
        return Err(Refusal::too_large(format!("a game has at most {} moves here", limits::MOVES_IN_A_GAME)));
    }
    let (table, guidance) = (job.table, job.table.guidance());
    let Beginning { root, mut moves, refused } = Beginning::of(table, &request)?;
    // `ply` counts the request's moves, or if there are none those that `from` stands for.
    let uncounted = if request.moves.is_empty() { 0 } else { moves.len() };
    moves.extend(request.moves.into_iter().filter(|_| refused.is_none()));
    let history = History::replay(job, root, &moves)?;
    let ply = request.ply.unwrap_or(usize::MAX).saturating_add(uncounted).min(history.steps().len());
    let (position, last) = (history.position(ply), ply.checked_sub(1).map(|before| &history.steps()[before]));

    let moments = history.moments(request.known)?;
    let best = table.best_move(position)?;
    let answer = table.answer(position)?;
    let board = table.board(position)?;
    let previous = ply.checked_sub(1).map(|before| table.board(history.position(before))).transpose()?.flatten();
    let focus =
        best.as_ref().and_then(RankedMove::route).filter(|_| !request.hidden).or(last.and_then(|step| step.route));
    let window = board.as_ref().map(|board| Window::new(board, request.corner, focus.map(|route| route.to)));
    let count = |value| answer.moves().iter().filter(|ranked| ranked.verdict().value() == value).count();
    let remark =
        guidance.remark(position)?.map(|remark| json!({ "text": remark.text, "cells": options::pairs(&remark.cells) }));

    Ok(Json::of(&json!({
        "game": table.game(),
        "rules": guidance.how_to_play(),
        "pieces": guidance.pieces(),
        "has_start": table.start().is_some(),
        "sides": history.sides()?,
        "from": beginning::written(table, history.position(0))?,
        "moves": history.steps().iter().map(|step| &step.notation).collect::<Vec<_>>(),
        "refused": refused.as_deref().or(history.refused()),
        "ply": ply,
        "history": moments,
        "position": answer.position(),
        "finished": answer.finished(),
        "remark": remark,
        "strategy": guidance.strategy(position)?,
        "explanation": answer.explanation(),
        "options": options::to_send(table, position, answer.moves(), window.as_ref())?,
        "counts": { "win": count(Value::Win), "draw": count(Value::Draw), "loss": count(Value::Loss) },
        "best": best.as_ref().map(RankedMove::notation),
        "last": last.and_then(|step| Some(options::route(step.route?, &step.hops))),
        "board": board.as_ref().zip(window.as_ref()).map(|(board, window)| window.cut(board, previous.as_ref())),
    })))
}
