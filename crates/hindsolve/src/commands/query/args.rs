//! The arguments of `hindsolve query`.

use std::path::PathBuf;

use crate::terminal::options::{ColumnOption, InputOption, SearchOption};
use crate::terminal::output::FormatOption;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A table's folder or file, or a game, which is solved on the spot if that is quick
    pub table: PathBuf,
    /// The position, in the game's notation [default: the start]
    pub position: Option<String>,
    /// Play the position out, with the best moves for both sides
    #[arg(long)]
    pub line: bool,
    /// Insist on distances: search or solve on the spot where the game's table has values alone
    #[arg(long)]
    pub distance: bool,
    /// Answer each position of this file, in order; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "line"])]
    pub batch: Option<PathBuf>,
    /// With --batch, give only each position's own value, which is much faster
    #[arg(long, requires = "batch")]
    pub no_moves: bool,
    #[command(flatten)]
    pub input: InputOption,
    #[command(flatten)]
    pub columns: ColumnOption,
    #[command(flatten)]
    pub search: SearchOption,
    #[command(flatten)]
    pub output: FormatOption,
}
