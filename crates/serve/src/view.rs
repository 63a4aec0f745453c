//! `POST /tables/NAME/view`: all that the explorer draws of one moment in a game. The page knows no rules.

mod beginning;
mod history;
mod options;
mod request;
mod window;

use hindsolve_query::{RankedMove, Value};
use serde_json::json;

use crate::limits;
use crate::reply::{Json, Refusal, Reply};
use crate::tables::Job;
use beginning::Beginning;
use history::History;
use request::Request;
use window::Window;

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
        guidance.remark(position)?.map(|remark| json!({ "text": remark.text, "cells": window::pairs(&remark.cells) }));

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
        "options": options::to_send(job, position, answer.moves(), window.as_ref())?,
        "counts": { "win": count(Value::Win), "draw": count(Value::Draw), "loss": count(Value::Loss) },
        "best": best.as_ref().map(RankedMove::notation),
        "last": last.and_then(options::route_of),
        "board": board.as_ref().zip(window.as_ref()).map(|(board, window)| window.cut(board, previous.as_ref())),
    })))
}
