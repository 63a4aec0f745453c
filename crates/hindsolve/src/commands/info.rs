//! `hindsolve info`.

use std::path::PathBuf;

use hindsolve_engine::units;
use hindsolve_query::Info;
use hindsolve_tablebase::enumerate;

use crate::locate::foreign;
use crate::terminal::Context;
use crate::terminal::failure::CommandResult;
use crate::terminal::output::{Format, FormatOption, Out, csv_object, json_line, json_object, text_table};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A table's folder or file, or a game
    table: PathBuf,
    #[command(flatten)]
    output: FormatOption,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    let open_options = context.registry.open_options();
    let info = match foreign(&args.table, &open_options) {
        Some(store) => Info::of(&store)?,
        None => context.locate(&args.table, open_options)?.whole()?.table.info()?,
    };
    match args.output.format {
        Format::Json => json_line(out, &info)?,
        Format::Csv => csv_object(out, &json_object(&info))?,
        Format::Text => text_table(out, "<<", &describe(info))?,
    }
    Ok(())
}

fn describe(info: Info) -> Vec<Vec<String>> {
    let done = units::count(info.segments_done);
    let total = info.segments_total.map(|total| format!(" of {}", units::count(total))).unwrap_or_default();
    let progress = match (info.complete, &info.digest) {
        (true, _) => format!("complete; segments: {done}"),
        (false, Some(_)) => format!("files are missing; segments: {done}{total}; solve again to rebuild them"),
        (false, None) => format!("unfinished; segments: {done}{total}; solve again to go on"),
    };
    let holds = match (info.points, info.distance) {
        (true, _) => "margins",
        (false, true) => "values and distances",
        (false, false) if info.method == enumerate::NAME => "values and plies to zeroing",
        (false, false) => "win, draw or loss",
    };
    let rows = [
        ("Game", Some(info.game)),
        ("From", info.from),
        ("Method", Some(info.method)),
        ("Holds", Some(holds.to_owned())),
        ("Stores", (info.keep_every > 1).then(|| format!("one ply in {}", info.keep_every))),
        ("Searches", info.keep_to.map(|ply| format!("past ply {ply}"))),
        ("Progress", Some(progress)),
        ("Size", Some(units::bytes(info.table_bytes))),
        ("Format", Some(format!("version {}", info.format_version))),
        ("Digest", info.digest),
    ];
    rows.into_iter().filter_map(|(label, text)| Some(vec![label.to_owned(), text?])).collect()
}
