//! `hindsolve verify`: one check for bytes, one for game logic, and one against someone else's values.

mod against;
mod expected;
mod findings;

use std::path::PathBuf;

use hindsolve_files::PositionFile;
use hindsolve_query::{Error, ErrorKind, Table};
use hindsolve_storage::Store;
use hindsolve_walk::AuditOptions;

use self::findings::Findings;
use crate::locate::{Found, Located, foreign};
use crate::terminal::Context;
use crate::terminal::failure::{CommandResult, Failure};
use crate::terminal::options::{ColumnOption, InputOption, SearchOption};
use crate::terminal::output::{FormatOption, Out};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A table's folder or file, or a game
    table: PathBuf,
    /// Also check that values follow from their moves' values: everywhere in a small table, else by sampling
    #[arg(long)]
    deep: bool,
    /// With --deep, sample this many positions [default: 100000, fewer where there are many moves]
    #[arg(long, value_name = "N", requires = "deep", value_parser = clap::value_parser!(u64).range(1..))]
    samples: Option<u64>,
    /// With --deep, the seed of the sample
    #[arg(long, value_name = "S", requires = "deep")]
    seed: Option<u64>,
    /// With --deep, check this position and what follows it
    #[arg(long, value_name = "POSITION", requires = "deep")]
    at: Option<String>,
    /// Also compare with a file of positions and expected values; - is standard input
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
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
    let mut findings = Findings::default();
    let open_options = context.registry.open_options().columns_from_zero(args.columns.is_zero());
    if let Some(store) = foreign(&args.table, &open_options).filter(|_| !args.deep && args.against.is_none()) {
        check_files(Some(&store), &mut findings)?;
        return findings.report(out, args.output.format);
    }
    match context.locate(&args.table, open_options) {
        Ok(source) => check(args, &source.within(args.search.limit()), &mut findings)?,
        Err(error) => findings.add_damage(error)?,
    }
    findings.report(out, args.output.format)
}

fn check(args: &Args, source: &Located<'_>, findings: &mut Findings) -> CommandResult {
    let at = args.at.as_deref().map(|text| source.table.parse(text)).transpose()?;
    let expectations = args.against.as_deref().map(|file| PositionFile::open(file, args.input.input, &source.table));
    let expectations = expectations.transpose()?;
    let found: Option<Found> = match &at {
        Some(position) => Some(source.solved_from(position)?),
        None if source.is_on_disk() || args.deep || expectations.is_none() => Some(source.whole()?),
        None => None,
    };
    if let Some(Found { table, .. }) = &found {
        check_files(table.store(), findings)?;
        if !findings.damage.is_empty() {
            return Ok(());
        }
        if args.deep {
            let options = AuditOptions { samples: args.samples, seed: args.seed.unwrap_or(0), at };
            findings.add_audit(hindsolve_walk::audit(table, &options)?);
        }
    }
    expectations.map_or(Ok(()), |file| against::compare(file, source, findings))
}

/// Reads every byte of the table.
fn check_files(store: Option<&Store>, findings: &mut Findings) -> Result<(), Error> {
    let Some(store) = store else { return Ok(()) };
    findings.unfinished = store.manifest().is_none();
    for name in store.segment_names()? {
        findings.files += 1;
        store.verify(&name).map(drop).or_else(|error| findings.add_damage(error))?;
    }
    Ok(())
}

/// Fails unless every checksum of a table holds and a sample of its values follows from the rules.
pub(crate) fn quick_check(table: &Table, samples: u64) -> CommandResult {
    let mut findings = Findings::default();
    check_files(table.store(), &mut findings)?;
    if findings.damage.is_empty() {
        findings.add_audit(hindsolve_walk::audit(
            table,
            &AuditOptions { samples: Some(samples), ..AuditOptions::default() },
        )?);
    }
    findings.failure().map_or(Ok(()), Err::<(), Failure>)
}

impl Findings {
    /// Records a file at fault. Any other error is passed on.
    fn add_damage(&mut self, error: Error) -> Result<(), Error> {
        if !matches!(error.kind(), ErrorKind::Damaged | ErrorKind::Io) || error.file().is_none() {
            return Err(error);
        }
        self.damage.push(error);
        Ok(())
    }
}
