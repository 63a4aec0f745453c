//! The default names of tables, and the commands that make them.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::PathBuf;

use hindsolve_engine::Order;
use hindsolve_query::{OpenOptions, Result, Table};
use xxhash_rust::xxh3::xxh3_64;

/// How the names of packed tables end by custom.
pub const PACKED: &str = ".hspack";

/// Where `solve` writes when no folder is named, such as `connect-5x4-k3-distance.hs`.
pub fn default_folder(order: &Order) -> PathBuf {
    const LONGEST_NAME: usize = 100;
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '+' { letter } else { '-' };
    let mut name: String = order.game.chars().filter(|&letter| letter != '=').map(safe).collect();
    if name.len() > LONGEST_NAME {
        name = format!("{}-{}", name.chars().take(LONGEST_NAME / 4).collect::<String>(), short_hash(&order.game));
    }
    let details = [
        order.method.map(|method| method.as_str().to_owned()),
        order.distance.then(|| "distance".to_owned()),
        order.keep_every.map(|every| format!("every{every}")),
        order.keep_to.map(|ply| format!("to{ply}")),
        order.from.as_deref().map(|root| format!("from-{}", short_hash(root))),
    ];
    name.extend(details.into_iter().flatten().map(|detail| format!("-{detail}")));
    PathBuf::from(name + ".hs")
}

/// The best of a game's tables that have their default names: finished, then whole or deepest, then the most telling.
pub(super) fn usual_table(opening: &OpenOptions, rules: &Table) -> Result<Option<Table>> {
    let books = std::iter::once_with(|| rules.connect().map(|_| plies_of_books())).flatten().flatten();
    let mut found = Vec::new();
    for path in [None].into_iter().chain(books.map(Some)).flat_map(|keep_to| usual_names(rules.game(), keep_to)) {
        match path.exists().then(|| opening.open(&path)).transpose()?.filter(|it| is_whole_game(it, rules.game())) {
            Some(table) if is_finished(&table) && !table.searches() => return Ok(Some(table)),
            table => found.extend(table),
        }
    }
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

/// The default folders of a game's tables that start at its start, the most telling first, each with its packed file.
fn usual_names(game: &str, keep_to: Option<u32>) -> impl Iterator<Item = PathBuf> {
    let enumerate = Some(hindsolve_tablebase::MethodName::Enumerate);
    [(true, None), (false, enumerate), (false, None)].into_iter().flat_map(move |(distance, method)| {
        [None, Some(2), Some(3), Some(4)].into_iter().flat_map(move |keep_every| {
            let order = Order { game: game.to_owned(), distance, from: None, method, keep_every, keep_to };
            let folder = default_folder(&order);
            [folder.clone(), folder.with_extension(&PACKED[1..])]
        })
    })
}

/// The plies that the names in the current folder say that books end at, the deepest first.
fn plies_of_books() -> Vec<u32> {
    let ply = |path: PathBuf| path.file_stem()?.to_str()?.rsplit_once("-to")?.1.parse().ok();
    let entries = std::fs::read_dir(".").into_iter().flatten().flatten();
    entries.filter_map(|entry| ply(entry.path())).collect::<BTreeSet<u32>>().into_iter().rev().collect()
}

fn short_hash(text: &str) -> String {
    format!("{:08x}", xxh3_64(text.as_bytes()) >> 32)
}

/// The command that solves this order into its default folder.
pub(super) fn solve_command(program: &str, order: &Order) -> String {
    let options = [
        order.distance.then(|| "--distance".to_owned()),
        order.from.as_deref().map(|root| format!("--from {}", shell_word(root))),
        order.method.map(|method| format!("--method {}", method.as_str())),
        order.keep_every.map(|every| format!("--keep-every {every}")),
        order.keep_to.map(|ply| format!("--keep-to {ply}")),
    ];
    let options: String = options.into_iter().flatten().map(|option| format!(" {option}")).collect();
    format!("{program} solve {}{options}", shell_word(&order.game))
}

/// Quotes a word for a shell, if it needs that.
pub(crate) fn shell_word(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_./:,=+".contains(letter)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
