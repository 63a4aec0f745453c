//! `hindsolve serve`.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hindsolve_engine::Request;
use hindsolve_query::{Error, ErrorKind, OpenOptions, Result, Table};
use hindsolve_serve::{Server, Settings, Tables};

use crate::locate::names::{depth, is_finished, is_whole_game};
use crate::locate::{Found, PACKED, default_folder};
use crate::terminal::Context;
use crate::terminal::failure::{CommandResult, Failure, Status};
use crate::terminal::options::parse_duration;
use crate::terminal::output::{Format, FormatOption, Out, csv_object, json_line, json_object, tell};
use crate::terminal::signals::SignalGuard;

const BUILT_IN: &str = "connect:7x6";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Tables' folders or packed files, or games, which are solved on the spot if that is quick [default: the built-in
    /// books, and the tables in the current folder]
    #[arg(value_name = "TABLE")]
    tables: Vec<PathBuf>,
    /// The port to listen on; 0 takes any free one
    #[arg(long, short, default_value_t = 8080)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in, with no password
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: String,
    /// Let web pages from this origin, or from any with *, read the answers
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Option<String>,
    /// Drop a client that takes longer than this to send a request, or to read more of an answer
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_patience)]
    client_timeout: Duration,
    /// Give up a request's searches of Connect after this long, with a 503
    // The default is longer than a batch or a best line may work, so that those meet their own limit first.
    #[arg(long, value_name = "TIME", default_value = "15s", value_parser = parse_duration)]
    time_limit: Duration,
    #[command(flatten)]
    output: FormatOption,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    let allow_origin = args.allow_origin.as_deref().map(|origin| origin.trim_end_matches('/').parse()).transpose();
    let allow_origin = allow_origin
        .map_err(|_| Failure::bad_request("--allow-origin takes * or an origin such as https://example.org"))?;
    // Caught from here on, so that the folders of tables solved on the spot are deleted.
    let signals = SignalGuard::begin();
    let opened = if args.tables.is_empty() { open_those_here(context) } else { open_all(context, &args.tables) }?;
    let mut tables = Tables::new(args.time_limit);
    let mut names = Vec::new();
    for (folder, found) in &opened {
        let name = tables.add(folder, found.as_ref().map(|found| found.table.clone()).map_err(Clone::clone));
        if let Err(error) = found {
            tell(format_args!("warning: {name} will answer with an error: {error}"));
        }
        names.push(name.to_owned());
    }
    let cannot_listen = |cause| cannot_listen(args, &cause);
    let server = Server::bind(&args.host, args.port).map_err(cannot_listen)?;
    announce(out, args.output.format, server.address().map_err(cannot_listen)?, &names)?;
    let settings = Settings { patience: args.client_timeout, allow_origin };
    server.run(tables, settings, &signals.flag()).map_err(cannot_listen)?;
    // A signal is how a server usually ends, so there is nothing to say.
    Err(Error::new(ErrorKind::Interrupted, "").into())
}

/// Each table with the folder that names it. One that is damaged is kept as its error, if any other is sound.
fn open_all(context: &Context, names: &[PathBuf]) -> Result<Vec<(PathBuf, Result<Found>)>> {
    let mut opened = Vec::new();
    for name in names {
        opened.push(match open(context, name) {
            Ok((folder, found)) => (folder, Ok(found)),
            Err(error) if matches!(error.kind(), ErrorKind::Damaged | ErrorKind::Incompatible | ErrorKind::Io) => {
                (name.clone(), Err(error))
            }
            Err(error) => return Err(error),
        });
    }
    match opened.first() {
        Some((_, Err(first))) if opened.iter().all(|(_, found)| found.is_err()) => Err(first.clone()),
        _ => Ok(opened),
    }
}

/// The built-in books, and the tables in the current folder. Nobody named these, so none is a reason not to start.
fn open_those_here(context: &Context) -> Result<Vec<(PathBuf, Result<Found>)>> {
    let entries = std::fs::read_dir(".").map_err(|cause| Error::io("list", Path::new("."), &cause))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).chain([".".into()]).collect();
    paths.retain(|path| path.join("plan").is_file() || path.to_string_lossy().ends_with(PACKED));
    paths.sort();
    let open_options = context.registry.open_options().positioned_reads(true);
    let mut opened: Vec<_> =
        paths.into_iter().map(|path| (open_options.open(&path).map(Found::lasting), path)).collect();

    // The book is left out if a table of the user's answers all that it does, and as quickly.
    let usual = default_folder(&Request::new(BUILT_IN));
    let is_taken = opened.iter().any(|(_, path)| path.file_stem() == usual.file_stem());
    let name = if is_taken { PathBuf::from("built-in") } else { usual };
    let first = open_options.open_built_in(BUILT_IN).ok().map(|book| {
        let is_as_good = |own: &Table| {
            is_whole_game(own, BUILT_IN) && is_finished(own) && own.has_distances() && depth(own) >= depth(&book)
        };
        let own = opened.iter().position(|(found, _)| found.as_ref().is_ok_and(|found| is_as_good(&found.table)));
        own.map_or((Ok(Found::lasting(book)), name), |at| opened.remove(at))
    });
    // The other books come last, and never take a name or a game from a table of the user's.
    for game in OpenOptions::built_in_books().filter(|&game| game != BUILT_IN) {
        let (book, name) = (open_options.open_built_in(game)?, default_folder(&Request::new(game)));
        let is_same_game = |own: &Result<Found>| own.as_ref().is_ok_and(|own| own.table.game() == book.game());
        if !opened.iter().any(|(own, path)| path.file_stem() == name.file_stem() || is_same_game(own)) {
            opened.push((Ok(Found::lasting(book)), name));
        }
    }
    if first.is_none() && opened.is_empty() {
        return Err(Error::new(ErrorKind::BadRequest, "there is no table in this folder: name a table or a game"));
    }
    Ok(first.into_iter().chain(opened).map(|(found, path)| (path, found)).collect())
}

fn open(context: &Context, name: &Path) -> Result<(PathBuf, Found)> {
    let source = context.locate(name, context.registry.open_options().positioned_reads(true))?;
    // A built-in book has no file to be named after.
    let folder = match source.table.store().filter(|store| store.path().exists()) {
        Some(store) => store.path().to_owned(),
        None => default_folder(&Request::new(source.table.game())),
    };
    Ok((folder, source.whole_if_worthwhile()?))
}

fn announce(out: &mut Out, format: Format, address: SocketAddr, names: &[String]) -> io::Result<()> {
    let url = format!("http://{address}/");
    let fields = json_object(&serde_json::json!({ "url": url, "tables": names }));
    match format {
        Format::Text => writeln!(out, "Serving {} at {url}\nPress Ctrl-C to stop.", names.join(", ")),
        Format::Json => json_line(out, &fields),
        Format::Csv => csv_object(out, &fields),
    }?;
    out.flush()
}

fn cannot_listen(args: &Args, cause: &io::Error) -> Failure {
    let message = format!("cannot listen on {} port {}: {cause}", args.host, args.port);
    match cause.kind() {
        io::ErrorKind::AddrInUse | io::ErrorKind::PermissionDenied => {
            Failure::new(Status::WentWrong, ErrorKind::Io.as_str(), message + "; choose another with --port")
        }
        _ => Failure::bad_request(message),
    }
}

fn parse_patience(text: &str) -> Result<Duration, String> {
    let allowed = Duration::from_millis(10)..=Duration::from_secs(86_400);
    Some(parse_duration(text)?).filter(|time| allowed.contains(time)).ok_or_else(|| "give 10ms to 24h".to_owned())
}
