//! `hindsolve games`.

use serde_json::json;

use crate::terminal::Context;
use crate::terminal::failure::CommandResult;
use crate::terminal::output::{Format, FormatOption, Out, csv_table, json_line, text_table};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    output: FormatOption,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    let games = context.registry.catalogue.listings().collect::<Vec<_>>();
    let objects: Vec<_> = games
        .iter()
        .map(|game| json!({ "name": game.name, "example": game.example, "summary": game.summary }))
        .collect();
    match args.output.format {
        Format::Json => json_line(out, &json!({ "games": objects }))?,
        Format::Csv => csv_table(out, &["name", "example", "summary"], &objects)?,
        Format::Text => {
            let rows = games.iter().map(|game| [game.name, game.example, game.summary]);
            let rows = [["Game", "Example", ""]].into_iter().chain(rows).map(|row| row.map(str::to_owned).to_vec());
            text_table(out, "<<<", &rows.collect::<Vec<_>>())?;
        }
    }
    Ok(())
}
