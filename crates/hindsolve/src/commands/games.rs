//! `hindsolve games`.

use std::io::Write;

use serde_json::json;

use crate::terminal::Context;
use crate::terminal::failure::{CommandResult, Failure};
use crate::terminal::output::{Format, FormatOption, Out, csv_table, json_line, text_table};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print this game's file, to copy and change
    name: Option<String>,
    #[command(flatten)]
    output: FormatOption,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    if let Some(name) = &args.name {
        return write_file(name, args.output.format, context, out);
    }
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

fn write_file(name: &str, format: Format, context: &Context, out: &mut Out) -> CommandResult {
    let options = context.registry.open_options();
    let listings = || context.registry.catalogue.listings();
    let example = listings().find(|game| game.name.eq_ignore_ascii_case(name)).map_or(name, |game| game.example);
    let table = options.without_table(name).or_else(|_| options.without_table(example))?;
    let Some(file) = table.rules().file() else {
        let has_file = |example: &str| options.without_table(example).is_ok_and(|table| table.rules().file().is_some());
        let names: Vec<&str> = listings().filter(|game| has_file(game.example)).map(|game| game.name).collect();
        return Err(Failure::bad_request(format!("{name} is no game file; these are: {}", names.join(", "))));
    };
    let object = json!({ "game": table.game(), "file": file });
    match format {
        Format::Text => write!(out, "{file}")?,
        Format::Json => json_line(out, &object)?,
        Format::Csv => csv_table(out, &["game", "file"], &[object])?,
    }
    Ok(())
}
