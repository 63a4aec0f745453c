//! All that the explorer draws of one moment in a game. The page knows no rules.

mod beginning;
mod history;
mod options;
mod players;
mod request;
mod window;

use hindsolve_query::{RankedMove, Skill, Table, Value};
use serde_json::json;

use crate::Host;
use beginning::Beginning;
use history::History;
use players::Players;
pub use request::Request;
use window::Window;

/// The page goes on with a longer game as a new one. docs/explore.md states the figure.
const MOVES_IN_A_GAME: usize = 1000;

/// The JSON that `api.js` of the explorer calls a `View`.
pub fn view<H: Host>(host: &H, table: &Table, request: Request) -> Result<serde_json::Value, H::Refusal> {
    if request.moves.len() > MOVES_IN_A_GAME {
        return Err(H::too_large(format!("a game has at most {MOVES_IN_A_GAME} moves here")));
    }
    let (guidance, skill) = (table.guidance(), request.skill.map(Skill::new).transpose()?);
    let Beginning { root, mut moves, refused } = Beginning::of(table, &request)?;
    // `ply` counts the request's moves, or if there are none those that `from` stands for.
    let uncounted = if request.moves.is_empty() { 0 } else { moves.len() };
    moves.extend(request.moves.into_iter().filter(|_| refused.is_none()));
    let players = Players::of(table, &root, &request.from)?;
    let history = History::replay(host, table, root, &moves)?;
    let ply = request.ply.unwrap_or(usize::MAX).saturating_add(uncounted).min(history.steps().len());
    let (position, last) = (history.position(ply), ply.checked_sub(1).map(|before| &history.steps()[before]));

    let seat = history.steps()[..ply].iter().filter(|step| !step.keeps_turn).count() % 2;
    let moments = history.moments(request.known)?;
    let best = table.best_move(position)?;
    let reply = match skill {
        Some(skill) => table.choose(position, skill, request.seed)?,
        None => best.as_ref().map(|best| best.notation().to_owned()),
    };
    let answer = table.answer(position)?;
    let board = table.board(position)?;
    let previous = ply.checked_sub(1).map(|before| table.board(history.position(before))).transpose()?.flatten();
    let focus =
        best.as_ref().and_then(RankedMove::route).filter(|_| !request.hidden).or(last.and_then(|step| step.route));
    let window = board.as_ref().map(|board| Window::new(board, request.corner, focus.map(|route| route.to)));
    let count = |value| answer.moves().iter().filter(|ranked| ranked.verdict().value() == value).count();
    let remark =
        guidance.remark(position)?.map(|remark| json!({ "text": remark.text, "cells": window::pairs(&remark.cells) }));

    Ok(json!({
        "game": table.game(),
        "rules": guidance.how_to_play(),
        "pieces": guidance.pieces(),
        "has_start": table.start().is_some(),
        "sides": players.sides().map_or_else(|| history.sides(), Ok)?,
        "from": beginning::written(table, history.position(0), players.tag(0))?,
        "moves": history.steps().iter().map(|step| &step.notation).collect::<Vec<_>>(),
        "refused": refused.as_deref().or(history.refused()),
        "ply": ply,
        "history": moments,
        "position": answer.position().to_owned() + players.tag(seat),
        "finished": answer.finished(),
        "remark": remark,
        "strategy": guidance.strategy(position)?,
        "explanation": answer.explanation(),
        "options": options::to_send(host, table, position, answer.moves(), window.as_ref())?,
        "counts": { "win": count(Value::Win), "draw": count(Value::Draw), "loss": count(Value::Loss) },
        "best": best.as_ref().map(RankedMove::notation),
        "reply": reply,
        "last": last.and_then(options::route_of),
        "board": board.as_ref().zip(window.as_ref()).map(|(board, window)| window.cut(board, previous.as_ref())),
    }))
}
