//! `hindsolve stats --games`: the balance of one table, or of several side by side.

use std::io;

use hindsolve_engine::units;
use hindsolve_query::{Error, ErrorKind, Limit, Value};
use serde_json::json;

use super::Args;
use crate::balance::{Balance, BestPlay, Games, Trial};
use crate::terminal::failure::CommandResult;
use crate::terminal::output::{Format, Out, csv_table, json_line, json_object, text_table};
use crate::terminal::signals::SignalGuard;
use crate::terminal::{Context, progress};

const MOST_MOVES_SHOWN: usize = 9;

pub(super) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    let mut trial = Trial::new(args.games, &args.skill, args.seed.unwrap_or(0))?;
    let locate = |name: &_| context.locate(name, context.registry.open_options());
    let sources = args.tables.iter().map(|name| locate(name.as_path())).collect::<Result<Vec<_>, _>>()?;
    let signals = SignalGuard::begin();
    let settings = args.run.settings(&signals)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.run.threads.unwrap_or(0)).build();
    let pool = pool.map_err(|cause| Error::new(ErrorKind::Io, format!("cannot start threads: {cause}")))?;
    let limit = Limit { each: args.run.time_limit, stop: Some(signals.flag()), ..Limit::default() }.starting_now();
    trial.deadline = limit.deadline;
    let mut balances = Vec::new();
    for source in sources {
        let found = source.within(limit.clone()).whole_if_worthwhile()?;
        let play = || pool.install(|| trial.run(&found.table, &settings.control));
        balances.push(progress::watch(found.table.game(), &settings.control, context.quiet, play)?);
    }
    let names = args.tables.iter().map(|name| name.to_string_lossy().into_owned());
    match args.output.format {
        Format::Json => balances.iter().try_for_each(|balance| json_line(out, balance))?,
        Format::Csv => write_csv(out, &balances)?,
        Format::Text => write_text(out, names.collect(), &balances)?,
    }
    Ok(())
}

/// Those that were asked for, and then any others.
fn matches(balance: &Balance) -> Vec<&Games> {
    let skills = |games: &Games| (games.skill_first, games.skill_second);
    let others = [&balance.random_games, &balance.middling_games].into_iter();
    [&balance.games].into_iter().chain(others.filter(|it| skills(it) != skills(&balance.games))).collect()
}

fn write_csv(out: &mut Out, balances: &[Balance]) -> io::Result<()> {
    let row = |balance: &Balance, games: &Games| {
        let mut row = json_object(&json!({ "game": balance.game }));
        row.extend(json_object(games).into_iter().chain(json_object(&balance.best_play)));
        row
    };
    let rows = Vec::from_iter(balances.iter().flat_map(|it| matches(it).into_iter().map(move |games| row(it, games))));
    let columns = Vec::from_iter(rows[0].keys().map(String::as_str));
    csv_table(out, &columns, rows.iter().cloned().map(serde_json::Value::Object))
}

fn write_text(out: &mut Out, names: Vec<String>, balances: &[Balance]) -> io::Result<()> {
    let mut rows = vec![[String::new()].into_iter().chain(names).collect()];
    let mut row = |heading: &str, cell: &dyn Fn(&Balance) -> Option<String>| {
        let cells = Vec::from_iter(balances.iter().map(cell));
        if cells.iter().any(Option::is_some) {
            let cells = cells.into_iter().map(|cell| cell.unwrap_or_else(|| "-".to_owned()));
            rows.push([heading.to_owned()].into_iter().chain(cells).collect());
        }
    };
    row("Best play", &|it| Some(result(&it.best_play)));
    row("First moves that keep that", &|it| Some(first_moves(&it.best_play)));
    for (at, games) in matches(&balances[0]).into_iter().enumerate() {
        let of = |cell: fn(&Games) -> Option<String>| move |balance: &Balance| cell(matches(balance)[at]);
        row(&players(games), &of(|it| Some(format!("{}, {:.1} plies on average", games_played(it), it.mean_plies))));
        row("  first wins, second wins, drawn", &of(|it| Some(shares(it))));
        row("  first player's mean margin", &of(|it| it.mean_margin.map(|margin| format!("{margin:+.2}"))));
        row("  cut as endless", &of(|it| (it.endless > 0).then(|| percent(it.endless, it.played))));
        row("  decisions with one good move", &of(|it| Some(only_moves(it))));
    }
    text_table(out, &"<".repeat(1 + balances.len()), &rows)
}

fn players(games: &Games) -> String {
    match (games.skill_first, games.skill_second) {
        (0.0, 0.0) => "Random players".to_owned(),
        (0.5, 0.5) => "Middling players (skill 0.5)".to_owned(),
        (first, second) if first == second => format!("Players of skill {first}"),
        (first, second) => format!("Skill {first} first, {second} second"),
    }
}

/// Such as `first player wins in 41 plies`.
fn result(best: &BestPlay) -> String {
    let winner = match best.value {
        Value::Win => "first",
        Value::Draw => return "a draw".to_owned(),
        Value::Loss => "second",
    };
    let how = match (best.margin, best.plies_to_end) {
        (Some(margin), _) => format!(" by {}", margin.unsigned_abs()),
        (None, Some(1)) => " in 1 ply".to_owned(),
        (None, Some(plies)) => format!(" in {plies} plies"),
        (None, None) => String::new(),
    };
    format!("{winner} player wins{how}")
}

/// With points, the moves that keep the margin.
fn first_moves(best: &BestPlay) -> String {
    let (moves, all) = (if best.margin.is_some() { &best.best_moves } else { &best.good_moves }, best.legal_moves);
    match moves.len() {
        0 => "none, as the game is over".to_owned(),
        kept if kept == all && all > 1 => format!("all {all}"),
        kept @ ..=MOST_MOVES_SHOWN => format!("{} ({kept} of {all})", moves.join(" ")),
        kept => format!("{} … ({kept} of {all})", moves[..MOST_MOVES_SHOWN].join(" ")),
    }
}

fn games_played(games: &Games) -> String {
    format!("{} game{}", units::count(games.played), if games.played == 1 { "" } else { "s" })
}

fn shares(games: &Games) -> String {
    [games.first, games.second, games.drawn].map(|part| percent(part, games.played)).join(", ")
}

fn only_moves(games: &Games) -> String {
    match games.decisions {
        0 => "no decisions".to_owned(),
        all => format!("{} of {}", percent(games.only_moves, all), units::count(all)),
    }
}

fn percent(part: u64, all: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / all as f64)
}
