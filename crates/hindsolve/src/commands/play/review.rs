//! What is said after a game: how it ended, and the move that lost it.

use std::io::Write;

use hindsolve_query::{ReviewedMove, Value};

use super::history::{Ending, History};
use crate::terminal::failure::CommandResult;
use crate::terminal::output::{Out, Palette};
use crate::terminal::report;

const MOST_ALTERNATIVES: usize = 3;

pub(super) fn write(out: &mut Out, history: &History<'_>) -> CommandResult {
    let (ending, worth) = (history.ending()?, history.worth_at(history.moves().len()));
    let (value, by) = (worth.value(), report::by_margin(worth));
    let is_puzzle = history.table.board(history.root())?.is_some_and(|board| board.sides.len() == 1);
    let (shade, result) = match (ending, value) {
        (Some(Ending::Finished), Value::Win) if is_puzzle => (value, "You have solved it.".to_owned()),
        (Some(Ending::Finished), _) if is_puzzle => (value, "The puzzle ends unsolved.".to_owned()),
        (Some(Ending::Dead), _) => (value, "The game is a draw, as neither side can win.".to_owned()),
        (Some(Ending::Finished), Value::Win) => (value, format!("You win{by}.")),
        (Some(Ending::Finished), Value::Draw) => (value, "The game is a draw.".to_owned()),
        (Some(Ending::Finished), Value::Loss) => (value, format!("You lose{by}: the table wins.")),
        (Some(Ending::Repetition(result)), _) => match result.value() {
            Value::Draw => (Value::Draw, "The game is a draw by repetition.".to_owned()),
            value => (value, format!("The game repeats, and so is a {result} for you.")),
        },
        (None, _) => (value, format!("You leave the game when it is a {worth} for you.")),
    };
    writeln!(out, "{}", Palette::for_stdout().value(shade, result))?;
    if history.moves().is_empty() {
        return Ok(());
    }
    if history.table.start().is_none() {
        writeln!(out, "From: {}", history.table.format(history.root())?)?;
    }
    report::write_wrapped(out, "", ["Moves:"].into_iter().chain(history.moves().iter().map(String::as_str)))?;

    let mistakes = history.mistakes()?;
    if mistakes.is_empty() {
        let remark = match (value, ending) {
            (Value::Loss, _) => "No move of yours lost the game: it was lost from the start.",
            (Value::Win, Some(Ending::Repetition(result))) if result < worth => {
                "You still had a win, but made no progress towards it."
            }
            (Value::Win, Some(_)) if !is_puzzle => {
                "No move lost the game: the table was lost from the start, and you never let go."
            }
            _ => "None of your moves gave anything away.",
        };
        writeln!(out, "{remark}")?;
    }
    mistakes.iter().try_for_each(|(number, mistake)| write_mistake(out, history, *number, mistake))
}

fn write_mistake(out: &mut Out, history: &History<'_>, number: usize, mistake: &ReviewedMove) -> CommandResult {
    let answer = history.table.answer(&mistake.position)?;
    let better = &mistake.best[..mistake.best.len().min(MOST_ALTERNATIVES)];
    let harm = match mistake.after.value() {
        value if value == mistake.before.value() => "cost most",
        Value::Loss => "lost the game",
        _ => "gave up the win",
    };
    let left = mistake.after.margin().map(|_| format!(" It left you a {}.", mistake.after)).unwrap_or_default();
    let ReviewedMove { notation, before, .. } = mistake;
    writeln!(out, "\nThe move that {harm} was {notation}, your move {number}.{left}")?;
    writeln!(out, "You had a {before} with {}, in this position:", better.join(" or "))?;
    writeln!(out, "  {}\n", report::abridged(answer.position()))?;
    report::write_board(out, history.table, &mistake.position, answer.moves())
}
