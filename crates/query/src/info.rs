//! What a table is, and how far it has come.

use hindsolve_storage::Store;
use hindsolve_tablebase::diagram::Keep;
use hindsolve_tablebase::enumerate::POINTS;
use serde::Serialize;

use crate::{Error, ErrorKind, Result, Table};

/// A table's description. It serialises to the JSON of `hindsolve info`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// The game's whole name.
    pub game: String,
    /// The method that made it, such as `enumerate`.
    pub method: String,
    /// Whether distances are stored.
    pub distance: bool,
    /// The root, if it is not the game's start.
    pub from: Option<String>,
    /// One layer in this many is stored.
    pub keep_every: u32,
    /// Whether the solve has finished and every segment is there.
    pub complete: bool,
    /// The segments that are there. Their contents are not checked.
    pub segments_done: u64,
    /// The segments of the finished table, once that is known.
    pub segments_total: Option<u64>,
    /// The size of the table's files.
    pub table_bytes: u64,
    /// The version of the files' layout.
    pub format_version: u32,
    /// Equal digests mean equal tables. An unfinished table has none.
    pub digest: Option<String>,
    /// Whether the game has points, so that margins are stored.
    pub points: bool,
    /// For a book, the ply past which nothing is stored, and positions are searched.
    pub keep_to: Option<u32>,
}

impl Table {
    /// Describes the table, from its plan and its folder's listing.
    pub fn info(&self) -> Result<Info> {
        let info = Info::of(self.store().ok_or_else(|| Error::new(ErrorKind::Unfinished, "the game has no table"))?)?;
        Ok(Info { segments_total: info.segments_total.or_else(|| self.rules().segments_total()), ..info })
    }
}

impl Info {
    /// What can be said without the game's rules.
    #[doc(hidden)]
    pub fn of(store: &Store) -> Result<Self> {
        let (plan, names) = (store.plan(), store.segment_names()?);
        let segments_done = names.iter().filter(|name| store.file_bytes(name).is_some()).count() as u64;
        let keep = Keep::of_plan(plan)?;
        let listed = store.manifest().map(|_| names.len() as u64);
        Ok(Self {
            game: plan.game.clone(),
            method: plan.method.clone(),
            distance: plan.distance,
            from: plan.from.clone(),
            keep_every: keep.every.unwrap_or(1),
            complete: listed == Some(segments_done),
            segments_done,
            segments_total: listed,
            table_bytes: store.table_bytes()?,
            format_version: store.format_version(),
            digest: store.manifest().map(|manifest| manifest.digest()),
            points: plan.choice(POINTS).is_ok(),
            keep_to: keep.to,
        })
    }
}
