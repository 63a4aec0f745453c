//! What is said after a game: how it ended, and the move that lost it.

use std::io::Write;

use hindsolve_query::{RankedMove, Value};

use super::record::{Ending, Record, Slip};
use crate::failure::Outcome;
use crate::output::{Out, Palette};
use crate::report;

const MOST_ALTERNATIVES: usize = 3;

pub(super) fn write(out: &mut Out, record: &Record<'_>) -> Outcome {
    let (ending, value) = (record.ending()?, record.value_at(record.moves().len()));
    let (shade, result) = match ending {
        Some(Ending::Finished(Value::Win)) => (value, "You win.".to_owned()),
        Some(Ending::Finished(Value::Draw)) => (value, "The game is a draw.".to_owned()),
        Some(Ending::Finished(Value::Loss)) => (value, "You lose: the table wins.".to_owned()),
        Some(Ending::Repetition) => (Value::Draw, "The game is a draw by repetition.".to_owned()),
        None => (value, format!("You leave the game when it is a {value} for you.")),
    };
    writeln!(out, "{}", Palette::for_stdout().value(shade, result))?;
    if record.moves().is_empty() {
        return Ok(());
    }
    if record.table.start().is_none() {
        writeln!(out, "From: {}", record.table.format(record.root())?)?;
    }
    report::write_wrapped(out, "", ["Moves:"].into_iter().chain(record.moves().iter().map(String::as_str)))?;

    let slips = record.slips();
    if slips.is_empty() {
        let remark = match (value, ending) {
            (Value::Loss, _) => "No move of yours lost the game: it was lost from the start.",
            (Value::Win, Some(Ending::Repetition)) => "You still had a win, but made no progress towards it.",
            (Value::Win, Some(_)) => "No move lost the game: the table was lost from the start, and you never let go.",
            _ => "None of your moves gave anything away.",
        };
        writeln!(out, "{remark}")?;
    }
    slips.iter().try_for_each(|slip| write_slip(out, record, slip))
}

fn write_slip(out: &mut Out, record: &Record<'_>, slip: &Slip<'_>) -> Outcome {
    let answer = record.table.answer(slip.position)?;
    let better: Vec<&str> = answer.best_moves().iter().take(MOST_ALTERNATIVES).map(RankedMove::notation).collect();
    let harm = if slip.after == Value::Loss { "lost the game" } else { "gave up the win" };
    let Slip { number, notation, before, .. } = slip;
    writeln!(out, "\nThe move that {harm} was {notation}, your move {number}.")?;
    writeln!(out, "You had a {before} with {}, in this position:", better.join(" or "))?;
    writeln!(out, "  {}\n", report::abridged(answer.position()))?;
    report::write_board(out, record.table, slip.position, answer.moves())
}
