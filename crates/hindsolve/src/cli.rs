//! The command line: from arguments to a command, and from its outcome to an exit status.

use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use clap::error::ErrorKind::{DisplayHelp, DisplayHelpOnMissingArgumentOrSubcommand, DisplayVersion};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use serde_json::json;

use crate::Registry;
#[cfg(feature = "serve")]
use crate::commands::serve;
use crate::commands::{
    batch, bench, check, estimate, export, games, info, pack, play, query, review, sample, solve, stats, tree, verify,
};
use crate::locate::shell_word;
use crate::terminal::Context;
use crate::terminal::failure::{CommandResult, Failure, Status};
use crate::terminal::output::{self, Out, json_line, tell};
pub use crate::terminal::signals::stop_signal;

/// Solves a game once, by backward induction, into a table that answers any position at once.
#[derive(Parser)]
#[command(name = "hindsolve", version, max_term_width = 110)]
#[command(after_help = "Try:\n  hindsolve query connect:7x6 4453\n  hindsolve solve connect:6x5")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show no progress
    #[arg(long, short, global = true, display_order = 100)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Solve a game into a table, or resume or repair one
    Solve(solve::Args),
    /// Show the value of a position and of each of its moves
    Query(query::Args),
    /// Check a table's files, and its values
    Verify(verify::Args),
    /// Read a game's rules back in words, and try them
    Check(check::Args),
    /// Write a table as one file, or thin Connect's into a book
    Pack(pack::Args),
    /// Describe a table
    Info(info::Args),
    /// Count a table's wins, draws and losses, or play games to show its balance
    Stats(stats::Args),
    /// Predict a solve's time, memory and disk
    Estimate(estimate::Args),
    /// Run a plan of solves unattended
    Batch(batch::Args),
    /// Write positions from play, with their values
    Sample(sample::Args),
    /// Write the positions that a table holds, with their values
    Export(export::Args),
    /// Find the mistakes in a file of games
    Review(review::Args),
    /// Play against a table in the terminal
    Play(play::Args),
    /// Serve tables over HTTP, with a web explorer
    #[cfg(feature = "serve")]
    Serve(serve::Args),
    /// Solve a general-sum game tree by backward induction
    Tree(Box<tree::Args>),
    /// Measure this machine's throughput
    Bench(bench::Args),
    /// List the games, or print the file of one
    Games(games::Args),
    /// Write a shell's completion script
    Completions {
        /// The shell to write a script for
        #[arg(value_enum, ignore_case = true)]
        shell: Shell,
    },
}

/// Runs the whole `hindsolve` command line on this process's arguments, with these games. Return the result from
/// `main`.
pub fn run(registry: Registry) -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().collect();
    let program = shell_word(&arguments.first().map_or("hindsolve".into(), |called| called.to_string_lossy()));
    let itself = env::current_exe().map_or_else(|_| "hindsolve".into(), OsString::from);
    ExitCode::from(run_as(registry, &arguments, program, vec![itself]))
}

/// [`run`] inside another program, which a user calls by typing `program` and a process by running `relaunch`.
pub fn run_as(registry: Registry, arguments: &[OsString], program: String, relaunch: Vec<OsString>) -> u8 {
    let mut out = output::stdout();
    let outcome = match Cli::try_parse_from(arguments) {
        Ok(cli) => dispatch(cli.command, &Context { registry, quiet: cli.quiet, program, relaunch }, &mut out),
        Err(usage)
            if [DisplayHelp, DisplayVersion, DisplayHelpOnMissingArgumentOrSubcommand].contains(&usage.kind()) =>
        {
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
        Err(usage) => Err(Failure::bad_request(usage.to_string().trim_start_matches("error: ").trim_end())),
    };
    let flushed = out.flush().map_err(Failure::from);
    let Err(failure) = outcome.and(flushed) else { return 0 };
    // An empty message is the usual end of a command that runs until it is stopped.
    if failure.status != Status::ClosedPipe && !failure.message.is_empty() {
        let label =
            if matches!(failure.status, Status::Unfinished | Status::Signalled) { "unfinished" } else { "error" };
        tell(format_args!("{label}: {}", failure.message));
        if wants_json(arguments) && !failure.in_output {
            let _ = json_line(&mut out, &json!({ "error": failure.message, "kind": failure.kind }));
        }
    }
    let _ = out.flush();
    failure.status.code()
}

/// What a command's arguments allow, for a host that runs the user's own code before and beside the command's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// `--time-limit`.
    pub time: Option<Duration>,
    /// `--memory`.
    pub memory: Option<u64>,
    /// Whether the command runs a plan, which may have limits of its own.
    pub is_plan: bool,
}

impl Limits {
    /// None, if the arguments cannot be read.
    pub fn of(arguments: &[OsString]) -> Self {
        let matches = Cli::command().try_get_matches_from(arguments).unwrap_or_default();
        let Some((command, options)) = matches.subcommand() else { return Self::default() };
        Self {
            time: options.try_get_one("time_limit").ok().flatten().copied(),
            memory: options.try_get_one("memory").ok().flatten().copied(),
            is_plan: command == "batch",
        }
    }
}

fn dispatch(command: Command, context: &Context, out: &mut Out) -> CommandResult {
    hindsolve_tablebase::instructions::Instructions::check_cap()?;
    match command {
        Command::Solve(args) => solve::run(&args, context, out),
        Command::Query(args) => query::run(&args, context, out),
        Command::Verify(args) => verify::run(&args, context, out),
        Command::Check(args) => check::run(&args, context, out),
        Command::Pack(args) => pack::run(&args, context, out),
        Command::Info(args) => info::run(&args, context, out),
        Command::Stats(args) => stats::run(&args, context, out),
        Command::Estimate(args) => estimate::run(&args, context, out),
        Command::Batch(args) => batch::run(&args, context, out),
        Command::Sample(args) => sample::run(&args, context, out),
        Command::Export(args) => export::run(&args, context, out),
        Command::Review(args) => review::run(&args, context, out),
        Command::Play(args) => play::run(&args, context, out),
        #[cfg(feature = "serve")]
        Command::Serve(args) => serve::run(&args, context, out),
        Command::Tree(args) => tree::run(&args, context, out),
        Command::Bench(args) => bench::run(&args, context, out),
        Command::Games(args) => games::run(&args, context, out),
        Command::Completions { shell } => write_completions(shell, out),
    }
}

/// Read from the raw arguments, so that it is known even when they cannot be parsed.
fn wants_json(arguments: &[OsString]) -> bool {
    arguments.iter().any(|argument| argument.eq_ignore_ascii_case("--format=json"))
        || arguments.windows(2).any(|pair| pair[0] == "--format" && pair[1].eq_ignore_ascii_case("json"))
}

fn write_completions(shell: Shell, out: &mut Out) -> CommandResult {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "hindsolve", &mut script);
    Ok(out.write_all(&script)?)
}
