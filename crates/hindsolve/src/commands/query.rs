//! `hindsolve query`.

mod args;
mod batch;

use std::io::Write;

use hindsolve_files::{Columns, Row};
use hindsolve_query::{Answer, Line, Lookup, RankedMove, Table, Value};
use serde_json::json;

pub(crate) use self::args::Args;
use crate::terminal::Context;
use crate::terminal::failure::CommandResult;
use crate::terminal::output::{Format, Out, json_line, json_object};
use crate::terminal::report;

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    let open_options = context.registry.open_options().columns_from_zero(args.columns.is_zero());
    let source = context.locate(&args.table, open_options)?;
    let source = if args.distance { source.with_distances()? } else { source };
    if let Some(file) = &args.batch {
        return batch::run(args, file, &source.within(args.search.limit()), out);
    }
    let source = source.within(args.search.limit().starting_now());
    let position = source.table.parse(args.position.as_deref().unwrap_or_default())?;
    let found = source.covering(&position)?;
    let table = &found.table;
    let most = if args.output.format == Format::Text { report::MOST_IN_A_GROUP } else { usize::MAX };
    let answer = table.abridged_answer(&position, most)?;
    let line = args.line.then(|| table.best_line(&position)).transpose()?;
    match args.output.format {
        Format::Text => {
            report::write_answer(out, table, &position, &answer)?;
            line.iter()
                .filter(|line| !line.moves.is_empty())
                .try_for_each(|line| write_line(out, table, &answer, line))?;
        }
        Format::Json => json_line(out, &fields(&answer, line.as_ref()))?,
        Format::Csv => write_csv(out, table, &answer, line.as_ref())?,
    }
    Ok(())
}

fn fields(answer: &Answer, line: Option<&Line>) -> serde_json::Map<String, serde_json::Value> {
    let mut fields = json_object(answer);
    if let Some(line) = line {
        fields.extend(json_object(&json!({ "best_line": line.moves, "best_line_finished": line.finished })));
    }
    fields
}

/// A row for the position, with no move, and then one for each move.
fn write_csv(out: &mut Out, table: &Table, answer: &Answer, best_line: Option<&Line>) -> CommandResult {
    let mut first = vec!["position", "move", "finished", "value", "plies_to_end", "score"];
    first.extend(best_line.map(|_| "best_line"));
    first.extend(table.has_points().then_some("margin"));
    first.extend((table.has_points() || answer.moves().iter().any(RankedMove::keeps_turn)).then_some("keeps_turn"));
    let last = [answer.to_move().map(|_| "to_move"), best_line.map(|_| "best_line_finished")];
    let columns = Columns::new(table, true, &first, &Vec::from_iter(last.into_iter().flatten()));
    columns.write_header(out)?;
    let (found, position, mut text) = (Lookup::from(answer.clone()), answer.position(), Vec::new());
    let moves = answer.moves().iter().map(|ranked| Row { position, ranked: Some(ranked), ..Row::default() });
    for row in [Row { best_line, ..Row::new(table.game(), position, &found) }].into_iter().chain(moves) {
        text.clear();
        columns.write(&mut text, &row);
        out.write_all(&text)?;
    }
    Ok(())
}

fn write_line(out: &mut Out, table: &Table, answer: &Answer, line: &Line) -> CommandResult {
    let ending = match (line.finished, answer.verdict().value()) {
        (true, _) => "to the end",
        (false, _) if table.has_points() => "and so on",
        (false, Value::Draw) => "and so on, for a draw",
        (false, _) => "cut short",
    };
    let plies = if line.moves.len() == 1 { "ply" } else { "plies" };
    writeln!(out, "\nBest line, {} {plies} {ending}:", line.moves.len())?;
    report::write_wrapped(out, "  ", line.moves.iter().map(String::as_str))?;
    writeln!(out)?;
    report::write_board(out, table, &line.end, &[])
}
