//! `hindsolve stats`.

mod balance;

use std::io::{self, Write};
use std::path::PathBuf;

use hindsolve_engine::{Bar, Counts, LayerCounts, Stats, StatsOptions, units};
use hindsolve_query::ErrorKind;

use crate::count::count;
use crate::count::fields::{self, longest_win};
use crate::terminal::Context;
use crate::terminal::failure::{CommandResult, Failure, Status};
use crate::terminal::options::RunOptions;
use crate::terminal::output::{Format, FormatOption, Out, csv_table, json_line, tell, text_rows, text_table};
use crate::terminal::signals::SignalGuard;
use crate::terminal::{progress, report};

/// A longer table of layers is shown by its two ends in text.
const MOST_TEXT_ROWS: usize = 500;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A table's folder or file, or a game. Several have their balance set side by side
    #[arg(value_name = "TABLE", required = true)]
    tables: Vec<PathBuf>,
    /// In place of the counts, play this many games and show the balance [default with --skill: 1000]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// The players' chance of a best move: one for both, or FIRST,SECOND [default: 0]
    #[arg(long, value_name = "P", value_delimiter = ',', allow_negative_numbers = true)]
    skill: Vec<f64>,
    /// The same seed gives the same games [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Count only up to this layer
    #[arg(long, value_name = "N")]
    to_ply: Option<u64>,
    /// Count symmetric positions once
    #[arg(long)]
    up_to_symmetry: bool,
    /// For Chomp: list the winning first bites of every bar inside the table
    #[arg(long)]
    bars: bool,
    /// Where a long count keeps its work, so that it can resume [default: under ~/.cache/hindsolve]
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    output: FormatOption,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    if args.games.is_some() || !args.skill.is_empty() || args.seed.is_some() || args.tables.len() > 1 {
        if args.to_ply.is_some() || args.up_to_symmetry || args.bars {
            let cause = "--to-ply, --up-to-symmetry and --bars are for the counts of one table, not for games";
            return Err(Failure::bad_request(cause));
        }
        return balance::run(args, context, out);
    }
    let source = context.locate(&args.tables[0], context.registry.open_options())?;
    let game = source.table.game();
    let countdown = source.table.rules().countdown();
    if args.bars && countdown.is_none() {
        return Err(Failure::bad_request(format!("--bars is for Chomp, not for {game}")));
    }
    let found = source.whole()?;
    let options = StatsOptions { to_ply: args.to_ply, up_to_symmetry: args.up_to_symmetry, bars: args.bars };
    let signals = SignalGuard::begin();
    let settings = args.run.settings(&signals)?;
    let work = || count(&context.registry, &found.table, &options, args.work_dir.as_deref(), &settings);
    let stats = progress::watch(game, &settings.control, context.quiet, work)?;

    let report = fields::summary(&found.table, &options, &stats);
    if let Some((from, to)) = report.get("not_kept").map(|plies| (&plies["from"], &plies["to"])) {
        tell(format_args!("note: plies {from} to {to} cannot be counted, as this table does not keep them"));
    }
    match (args.output.format, &stats.bars) {
        (Format::Json, _) => json_line(out, &fields::Report(&report, &stats))?,
        (Format::Csv, Some(bars)) => csv_table(out, &["rows", "columns", "bites"], bars.iter().map(fields::bar))?,
        (Format::Csv, None) if found.table.has_points() => {
            let columns = ["layer", "margin", "positions", "to_move"];
            csv_table(out, &columns[..3 + usize::from(has_sides(&stats))], fields::margin_rows(&stats))?;
        }
        (Format::Csv, None) => {
            csv_table(
                out,
                &csv_columns(&stats, found.table.start().is_none()),
                stats.layers.iter().map(fields::layer),
            )?;
        }
        (Format::Text, Some(bars)) => write_bars(out, bars, stats.total())?,
        (Format::Text, None) => write_layers(out, &stats, countdown.map_or("Layer", |it| it.heading))?,
    }
    if found.table.store().is_some_and(|store| store.manifest().is_none()) {
        let message = "the table is not complete, so neither are the counts; run its solve command again";
        return Err(Failure::new(Status::Unfinished, ErrorKind::Unfinished.as_str(), message).already_in_output());
    }
    Ok(())
}

fn has_sides(stats: &Stats) -> bool {
    stats.layers.iter().any(|row| row.to_move.is_some())
}

/// Programs count on the order of the columns, in which only an ending's side comes second.
fn csv_columns(stats: &Stats, is_ending: bool) -> Vec<&'static str> {
    let mut columns = vec!["layer", "wins", "draws", "losses", "longest_win"];
    if has_sides(stats) {
        columns.insert(if is_ending { 1 } else { columns.len() }, "to_move");
    }
    columns
}

fn write_layers(out: &mut Out, stats: &Stats, layer_heading: &str) -> io::Result<()> {
    let row = |name: String, counts: Counts, longest: Option<u32>| {
        let figures = [counts.wins, counts.draws, counts.losses, counts.positions()].map(units::count);
        [name].into_iter().chain(figures).chain(longest.map(|plies| plies.to_string())).collect::<Vec<_>>()
    };
    let has_layers = stats.layers.iter().any(|row| row.layer != stats.layers[0].layer);
    let first_heading = match has_sides(stats) {
        true if has_layers => &format!("{layer_heading}, to move"),
        true => "To move",
        false => layer_heading,
    };
    let headings = [first_heading, "Wins", "Draws", "Losses", "Positions"].into_iter();
    let mut rows = vec![headings.chain(longest_win(stats).map(|_| "Longest win (plies)")).map(str::to_owned).collect()];
    let name = |layer: &LayerCounts| match &layer.to_move {
        Some(side) if has_layers => format!("{}, {side}", layer.layer),
        Some(side) => side.clone(),
        None => layer.layer.to_string(),
    };
    let layer_row = |layer: &LayerCounts| row(name(layer), layer.counts, layer.longest_win);
    let (layers, shortened) = (&stats.layers, stats.layers.len() >= MOST_TEXT_ROWS);
    if shortened {
        rows.extend(layers[..20].iter().map(layer_row).chain([vec!["…".to_owned()]]));
    }
    rows.extend(layers[if shortened { layers.len() - 20 } else { 0 }..].iter().map(layer_row));
    let sides = fields::sides(stats).into_iter().filter(|_| has_layers);
    rows.extend(sides.map(|(side, counts)| row(format!("All, {side}"), counts, None)));
    rows.push(row("Total".to_owned(), stats.total(), longest_win(stats)));
    text_table(out, ">>>>>>", &rows)?;
    let margins = stats.margins();
    if !margins.is_empty() {
        let mut rows = vec![vec!["Margin".to_owned(), "Positions".to_owned()]];
        rows.extend(margins.iter().rev().map(|(margin, &count)| vec![margin.to_string(), units::count(count)]));
        writeln!(out)?;
        text_table(out, ">>", &rows)?;
        write!(out, "\nOnly the points still to come are counted, not those already won.")?;
    }
    writeln!(
        out,
        "\nValues are for the side to move.{}",
        if stats.complete { "" } else { " Some layers are not counted." }
    )?;
    stats.scope.iter().try_for_each(|scope| report::write_wrapped(out, "", scope.split(' ')))?;
    if shortened { writeln!(out, "--format csv lists every layer.") } else { Ok(()) }
}

fn write_bars(out: &mut Out, bars: &[Bar], total: Counts) -> io::Result<()> {
    let name = |bar: &Bar| format!("{}x{}", bar.rows, bar.columns);
    let row = |bar: &Bar| {
        let remark = (bar.bites.len() > 1).then(|| format!("<- {} winning bites", bar.bites.len()));
        [name(bar), if bar.bites.is_empty() { "none".to_owned() } else { bar.bites.join(" ") }]
            .into_iter()
            .chain(remark)
            .collect()
    };
    let heading = vec!["Bar".to_owned(), "Winning first bites".to_owned()];
    text_rows(out, "<<<", [heading].into_iter().chain(bars.iter().map(row)))?;
    let several: Vec<String> = bars.iter().filter(|bar| bar.bites.len() > 1).map(name).collect();
    writeln!(out, "\nLosing positions: {} of {}.", units::count(total.losses), units::count(total.positions()))?;
    writeln!(
        out,
        "Bars with several winning bites: {}",
        if several.is_empty() { "none".into() } else { several.join(" ") }
    )
}
