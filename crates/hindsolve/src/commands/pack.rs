//! `hindsolve pack`.

use std::io::Write;
use std::path::PathBuf;

use hindsolve_engine::{Control, Request, Resources, Settings, units};
use hindsolve_query::ErrorKind;

use crate::locate::shell_word;
use crate::terminal::failure::CommandResult;
use crate::terminal::options::{MethodOptions, parse_size};
use crate::terminal::output::{Format, FormatOption, Out, csv_object, json_line, json_object};
use crate::terminal::signals::SignalGuard;
use crate::terminal::{Context, progress};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A finished table, or a game
    table: PathBuf,
    /// The file to write, such as connect-6x5.hspack
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    options: MethodOptions,
    /// For Connect: keep only win, draw or loss
    #[arg(long)]
    no_distance: bool,
    /// How many threads compute [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// The most memory to use, such as 512M or 4G [default: half of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    #[command(flatten)]
    output: FormatOption,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    let found = context.locate(&args.table, context.registry.open_options())?.whole()?;
    let (game, source) = (found.table.game(), found.table.store().expect("a whole table has files"));
    let signals = SignalGuard::begin();
    let (resources, control) = (Resources::new(args.threads, args.memory)?, Control::new(signals.flag(), None));
    let settings = Settings { resources, control, ..Settings::default() };
    let kept = Request { distance: !args.no_distance, options: args.options.0.clone(), ..Request::default() };
    let problem = context.registry.problem_of(source)?;
    let pack = || problem.pack(source, &args.file, &kept, &settings);
    progress::watch(game, &settings.control, context.quiet, pack).map_err(|error| match error.kind() {
        ErrorKind::Interrupted => hindsolve_query::Error::new(error.kind(), "stopped; nothing was written"),
        _ => error,
    })?;

    let (info, file) = (context.registry.open_options().open(&args.file)?.info()?, args.file.to_string_lossy());
    let mut fields = json_object(&info);
    fields.insert("table".to_owned(), file.as_ref().into());
    match args.output.format {
        Format::Json => json_line(out, &fields)?,
        Format::Csv => csv_object(out, &fields)?,
        Format::Text => {
            let (size, digest) = (units::bytes(info.table_bytes), info.digest.unwrap_or_default());
            let depth = info.keep_to.map(|ply| format!(" to ply {ply}")).unwrap_or_default();
            writeln!(out, "Packed {game}{depth} into {file} ({size}), with the digest {digest}.")?;
            writeln!(
                out,
                "It works wherever a table does:\n  {} info {}",
                shell_word(&context.program),
                shell_word(&file)
            )?;
        }
    }
    Ok(())
}
