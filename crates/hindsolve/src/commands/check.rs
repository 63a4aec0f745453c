//! `hindsolve check`.

use std::io::Write;

use hindsolve_engine::{Control, Request, units};
use hindsolve_games::Findings;
use hindsolve_query::{Position, Result, Table, Value};
use serde::Serialize;

use crate::terminal::failure::CommandResult;
use crate::terminal::output::{Format, FormatOption, Out, csv_object, json_line, json_object};
use crate::terminal::signals::SignalGuard;
use crate::terminal::{Context, progress, report};

const RANDOM_GAMES: u64 = 200;
const LONGEST_GAME: u64 = 1000;
const MOST_MOVES_SHOWN: usize = 100;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game file, Python rules, or a game's name
    game: String,
    #[command(flatten)]
    output: FormatOption,
}

#[derive(Serialize)]
struct Report {
    game: String,
    rules: Vec<String>,
    start: Option<String>,
    first_moves: Vec<String>,
    random_games: Option<Games>,
    facts: Vec<String>,
    warnings: Vec<String>,
}

/// How some games of random moves went.
#[derive(Default, Serialize)]
struct Games {
    first: u64,
    second: u64,
    drawn: u64,
    unfinished: u64,
    mean_plies: f64,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    // Any method would do, and naming one spares the trial that chooses.
    let request = Request { method: Some(hindsolve_tablebase::enumerate::NAME.to_owned()), ..Request::new(&args.game) };
    let (problem, signals) = (context.registry.pose(&request, false)?, SignalGuard::begin());
    let (game, control) = (&problem.request().game, Control::new(signals.flag(), None));
    progress::watch(&game.name, &control, context.quiet, || problem.check_rules(&control))?;

    let table = context.registry.open_options().without_table(game.clone())?;
    let (start, Findings { facts, warnings }) = (table.start(), table.rules().findings());
    let report = Report {
        game: game.name.clone(),
        rules: table.rules().how_to_play().unwrap_or_default().lines().map(str::to_owned).collect(),
        start: start.as_ref().map(|start| table.format(start)).transpose()?,
        first_moves: start
            .as_ref()
            .map_or(Ok(Vec::new()), |start| table.rules().move_names(start, 10 * MOST_MOVES_SHOWN))?,
        random_games: start.as_ref().map(|start| play(&table, start, &control)).transpose()?,
        facts,
        warnings,
    };
    match args.output.format {
        Format::Json => Ok(json_line(out, &report)?),
        Format::Csv => Ok(csv_object(out, &json_object(&report))?),
        Format::Text => write_text(out, &table, &report),
    }
}

fn play(table: &Table, start: &Position, control: &Control) -> Result<Games> {
    let (mut games, mut random) = (Games::default(), fastrand::Rng::with_seed(0));
    for _ in 0..RANDOM_GAMES {
        let (mut position, mut is_first, mut plies) = (start.clone(), true, 0);
        while let Some(step) = table.rules().step_by_number(&position, random.u64(..))?.filter(|_| plies < LONGEST_GAME)
        {
            (position, is_first, plies) = (step.after, is_first == step.keeps_turn, plies + 1);
            control.check()?;
        }
        *match table.outcome(&position)?.map(|value| if is_first { value } else { value.opposite() }) {
            Some(Value::Win) => &mut games.first,
            Some(Value::Loss) => &mut games.second,
            Some(Value::Draw) => &mut games.drawn,
            None => &mut games.unfinished,
        } += 1;
        games.mean_plies += plies as f64;
    }
    Ok(Games { mean_plies: games.mean_plies / RANDOM_GAMES as f64, ..games })
}

fn write_text(out: &mut Out, table: &Table, report: &Report) -> CommandResult {
    writeln!(out, "{}\n", report.game)?;
    table.start().iter().try_for_each(|start| report::write_board(out, table, start, &[]))?;
    for sentence in &report.rules {
        report::write_wrapped(out, "", sentence.split(' '))?;
    }
    if let Some(games) = &report.random_games {
        writeln!(out, "{}First moves:", if report.rules.is_empty() { "" } else { "\n" })?;
        let more = (report.first_moves.len() > MOST_MOVES_SHOWN).then_some("…");
        let shown = report.first_moves.iter().take(MOST_MOVES_SHOWN).map(String::as_str).chain(more);
        report::write_wrapped(out, "  ", shown.chain(report.first_moves.is_empty().then_some("none")))?;
        let results = [
            (games.first, "won by the first side"),
            (games.second, "lost by it"),
            (games.drawn, "drawn"),
            (games.unfinished, &format!("not over after {} plies", units::count(LONGEST_GAME))),
        ];
        let results: Vec<String> =
            results.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}")).collect();
        let sentence = format!(
            "{RANDOM_GAMES} random games took {:.1} plies on average: {}.",
            games.mean_plies,
            results.join(", ")
        );
        writeln!(out)?;
        report::write_wrapped(out, "", sentence.split(' '))?;
    }
    report.facts.iter().try_for_each(|fact| writeln!(out, "{fact}"))?;
    writeln!(out)?;
    report.warnings.iter().try_for_each(|warning| writeln!(out, "warning: {warning}"))?;
    if report.warnings.is_empty() {
        writeln!(out, "Nothing is wrong with the rules.")?;
    }
    Ok(())
}
