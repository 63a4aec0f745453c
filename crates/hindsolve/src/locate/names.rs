//! The default names of tables, and the commands that make them.

use std::cmp::Reverse;
use std::path::PathBuf;

use hindsolve_engine::{Distances, Request, methods};
use hindsolve_query::{OpenOptions, Result, Table};
use xxhash_rust::xxh3::xxh3_64;

/// How the names of packed tables end by custom.
pub const PACKED: &str = ".hspack";

/// Where `solve` writes when no folder is named, such as `connect-5x4-k3-distance.hs`.
pub fn default_folder(request: &Request) -> PathBuf {
    let option = |(name, number)| Some(format!("{}{number}", methods::options().find(|it| it.name == name)?.tag));
    let details = [request.method.clone(), request.distance.then(|| "distance".to_owned())]
        .into_iter()
        .chain(request.options.iter().map(option))
        .chain([request.from.as_deref().map(|root| format!("from-{}", short_hash(root)))]);
    PathBuf::from(details.flatten().fold(stem(&request.game.name), |name, detail| name + "-" + &detail) + ".hs")
}

fn stem(game: &str) -> String {
    const LONGEST_NAME: usize = 100;
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '+' { letter } else { '-' };
    let name: String = game.chars().filter(|&letter| letter != '=').map(safe).collect();
    if name.len() <= LONGEST_NAME {
        return name;
    }
    format!("{}-{}", name.chars().take(LONGEST_NAME / 4).collect::<String>(), short_hash(game))
}

/// The request whose default folder or packed file has this name, if it is for the game from its start.
fn request_named(name: &str, stem: &str) -> Option<Request> {
    let details = name.strip_prefix(stem)?;
    let mut details = details.strip_suffix(".hs").or_else(|| details.strip_suffix(PACKED))?.split('-');
    details.next().filter(|rest_of_stem| rest_of_stem.is_empty())?;
    details.try_fold(Request::default(), |request, detail| match methods::named(detail) {
        Ok(method) => {
            let distance = request.distance || method.distances == Distances::Always;
            Some(Request { method: Some(detail.to_owned()), distance, ..request })
        }
        Err(_) if detail == "distance" => Some(Request { distance: true, ..request }),
        Err(_) => methods::options()
            .find_map(|option| Some((option.name, detail.strip_prefix(option.tag)?.parse::<u32>().ok()?)))
            .map(|(name, number)| request.with_option(name, number)),
    })
}

/// The best of a game's tables that have their default names: finished, then whole or deepest, then the most telling.
/// One that cannot be opened is an error, unless another is finished and whole.
pub(super) fn usual_table(open_options: &OpenOptions, game: &str) -> Result<Option<Table>> {
    let (stem, entries) = (stem(game), std::fs::read_dir(".").into_iter().flatten().flatten());
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let ranked = |it: Request, name| (!it.distance, it.method, it.options, name);
    let mut names: Vec<_> = names.filter_map(|name| Some(ranked(request_named(&name, &stem)?, name))).collect();
    names.sort();
    let mut found = Vec::new();
    for (.., name) in names {
        match open_options.open(name) {
            Ok(table) if !is_whole_game(&table, game) => {}
            Ok(table) if is_finished(&table) && !table.searches() => return Ok(Some(table)),
            opened => found.push(opened),
        }
    }
    let found = found.into_iter().collect::<Result<Vec<_>>>()?;
    Ok(found.into_iter().min_by_key(|table| Reverse((is_finished(table), depth(table)))))
}

pub(crate) fn is_whole_game(table: &Table, game: &str) -> bool {
    table.game() == game && table.store().is_some_and(|store| store.plan().from.is_none())
}

/// A table that is no book counts as deeper than any that is.
pub(crate) fn depth(table: &Table) -> usize {
    table.last_kept_ply().unwrap_or(usize::MAX)
}

pub(crate) fn is_finished(table: &Table) -> bool {
    table.store().is_some_and(|store| store.manifest().is_some())
}

fn short_hash(text: &str) -> String {
    format!("{:08x}", xxh3_64(text.as_bytes()) >> 32)
}

/// The command that solves this request into its default folder. `game` is its name or its file, as it was typed.
pub(super) fn solve_command(program: &str, game: &str, request: &Request) -> String {
    let common = [
        request.distance.then(|| "--distance".to_owned()),
        request.from.as_deref().map(|root| format!("--from {}", shell_word(root))),
        request.method.as_ref().map(|method| format!("--method {method}")),
    ];
    let options = common.into_iter().flatten().chain(request.options.iter().map(|(name, it)| format!("--{name} {it}")));
    options.fold(format!("{program} solve {}", shell_word(game)), |command, option| command + " " + &option)
}

/// Quotes a word for a shell, if it needs that.
pub(crate) fn shell_word(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_./:,=+".contains(letter)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
