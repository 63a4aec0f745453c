//! The arguments of `hindsolve batch`.

use std::path::PathBuf;

use crate::terminal::options::RunOptions;
use crate::terminal::output::FormatOption;

#[derive(clap::Args)]
#[command(after_help = "--time-limit is for the whole plan. The other options overrule the plan's own.")]
pub(crate) struct Args {
    /// The plan: a TOML file with a [[solve]] table for each game or range of sizes
    pub plan: PathBuf,
    /// The folder for the tables, the log and the summary [default: the plan's `folder`, or else this one]
    #[arg(short = 'o', long = "output", value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Check the plan and show what it would cost, but solve nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub run: RunOptions,
    #[command(flatten)]
    pub output: FormatOption,
}
