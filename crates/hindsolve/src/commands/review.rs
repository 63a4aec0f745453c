//! `hindsolve review`.

mod total;

use std::io::{self, Write};
use std::path::PathBuf;

use hindsolve_files::{PositionFile, Purpose, Record, csv_row};
use hindsolve_query::{Result, Review, ReviewedMove};
use rayon::prelude::*;
use serde_json::json;

use self::total::{Total, write_sides};
use crate::terminal::failure::{CommandResult, Refusals};
use crate::terminal::options::{ColumnOption, InputOption, SearchOption};
use crate::terminal::output::{Format, FormatOption, Out, json_line, json_object};
use crate::terminal::rows::in_rounds;
use crate::terminal::{Context, report};

const CSV_COLUMNS: [&str; 11] = [
    "line",
    "position",
    "plies",
    "accuracy_first",
    "accuracy_second",
    "mistakes",
    "error",
    "decisions_first",
    "decisions_second",
    "decision_accuracy_first",
    "decision_accuracy_second",
];
const GAMES_AT_ONCE: usize = 64;
const MOST_ALTERNATIVES: usize = 8;

#[derive(clap::Args)]
#[command(after_help = "A game is a line of moves, such as 4453 or b2,a1,c3, or else POSITION moves MOVE MOVE...")]
pub(crate) struct Args {
    /// A table's folder or file, or a game, which is solved on the spot if that is quick
    table: PathBuf,
    /// The games: one a line, in PGN or PDN, or in a CSV file's `position` column; - is standard input
    file: PathBuf,
    /// Write only the total of all the games
    #[arg(long)]
    total: bool,
    #[command(flatten)]
    input: InputOption,
    #[command(flatten)]
    columns: ColumnOption,
    #[command(flatten)]
    search: SearchOption,
    #[command(flatten)]
    output: FormatOption,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    let open_options = context.registry.open_options().columns_from_zero(args.columns.is_zero());
    let source = context.locate(&args.table, open_options)?.within(args.search.limit());
    let file = PositionFile::open(&args.file, args.input.input, &source.table)?;
    let found = source.whole_if_worthwhile()?;
    let (table, format) = (&found.table, args.output.format);
    if format == Format::Csv && !args.total {
        csv_row(out, CSV_COLUMNS)?;
    }
    let review = |record: &Record| record.parse_game(table).and_then(|(from, moves)| table.review(&from, &moves));
    let (mut refusals, mut total) = (Refusals::default(), Total::default());
    in_rounds(file, Purpose::Games, GAMES_AT_ONCE, out, |records, out| {
        for (record, review) in records.iter().zip(records.par_iter().map(review).collect::<Vec<_>>()) {
            if let Err(error) = &review {
                refusals.admit(record.line, error.clone())?;
            }
            total.add(&review);
            if !args.total {
                write(out, format, table.game(), record, &review)?;
            }
        }
        Ok(())
    })?;
    // In JSON and CSV each row is one game, so the total comes only in their place.
    if args.total || format == Format::Text && total.games > 1 {
        total.write(out, format, table.game())?;
    }
    refusals.into_result().map_err(|failure| failure.already_in_output())
}

fn write(out: &mut Out, format: Format, game: &str, record: &Record, review: &Result<Review>) -> io::Result<()> {
    let (line, typed) = (record.line, record.typed.as_str());
    match (format, review) {
        (Format::Json, _) => {
            let mut row = json_object(&json!({ "line": line, "position": typed, "game": game }));
            row.extend(review.as_ref().map_or_else(
                |error| json_object(&json!({ "error": error.to_string(), "kind": error.kind().as_str() })),
                json_object,
            ));
            json_line(out, &row)
        }
        (Format::Csv, Ok(review)) => {
            let (sides, share) =
                (review.sides(), |it: Option<f64>| it.map(|it| format!("{it:.4}")).unwrap_or_default());
            let mistakes = review.mistakes().map(in_words).collect::<Vec<_>>().join(" | ");
            let cells = ([line.to_string(), typed.to_owned(), review.moves.len().to_string()].into_iter())
                .chain(sides.map(|side| share(side.of_moves())))
                .chain([mistakes, String::new()])
                .chain(sides.map(|side| side.decisions.to_string()))
                .chain(sides.map(|side| share(side.of_decisions())));
            csv_row(out, cells)
        }
        (Format::Csv, Err(error)) => {
            csv_row(out, [&line.to_string(), typed, "", "", "", "", &error.to_string(), "", "", "", ""])
        }
        (Format::Text, Ok(review)) => {
            writeln!(out, "Line {line}: {}", report::abridged(typed))?;
            write_sides(out, review.sides())?;
            review.mistakes().try_for_each(|mistake| writeln!(out, "  {}", in_words(mistake)))
        }
        (Format::Text, Err(error)) => writeln!(out, "Line {line}: {}\n  error: {error}", report::abridged(typed)),
    }
}

/// Such as `ply 3: the first player's 5 turns a win into a draw (best: 4)`.
fn in_words(mistake: &ReviewedMove) -> String {
    let ReviewedMove { ply, notation, best, .. } = mistake;
    let [before, after] =
        [mistake.before, mistake.after].map(|it| it.margin().map_or(it.value().to_string(), |_| it.to_string()));
    let (side, more) = (["first", "second"][mistake.side], if best.len() > MOST_ALTERNATIVES { " …" } else { "" });
    let best = best[..best.len().min(MOST_ALTERNATIVES)].join(" ");
    format!("ply {ply}: the {side} player's {notation} turns a {before} into a {after} (best: {best}{more})")
}
