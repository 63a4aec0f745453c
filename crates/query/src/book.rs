//! Tables that search: books, which keep only the first plies, and boards with no table at all.

use std::time::Duration;

use hindsolve_storage::Store;
use hindsolve_tablebase::Limit;

use crate::{Error, ErrorKind, OpenOptions, Position, Result, Table};

/// Each book that is part of the program, by its game's name. docs/books.md gives their commands and digests.
static BUILT_IN: &[(&str, &[u8])] = &[
    #[cfg(feature = "book")]
    ("connect:7x6", hindsolve_book_connect_7x6::PACKED),
    #[cfg(feature = "book-connect-7x7")]
    ("connect:7x7", hindsolve_book_connect_7x7::PACKED),
    #[cfg(feature = "book-connect-8x6")]
    ("connect:8x6", hindsolve_book_connect_8x6::PACKED),
    #[cfg(feature = "book-hex-6x6")]
    ("hex:6x6", hindsolve_book_hex_6x6::PACKED),
];

impl OpenOptions {
    /// The games that [`OpenOptions::open_built_in`] has a book of.
    pub fn built_in_books() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(game, _)| *game)
    }

    /// Opens the book of this game that is part of the program. The cargo feature `book` adds `connect:7x6`, with
    /// distances; `book-connect-7x7`, `book-connect-8x6` and `book-hex-6x6` add values alone; and `books` adds all
    /// four. Any other game is an [`ErrorKind::Unfinished`] error.
    pub fn open_built_in(&self, game: &str) -> Result<Table> {
        let rules = self.without_table(game)?;
        let Some((game, packed)) = BUILT_IN.iter().find(|(name, _)| *name == rules.game()) else {
            return Err(Error::new(ErrorKind::Unfinished, format!("this program has no book of {}", rules.game())));
        };
        self.open_store(Store::from_memory(&format!("the built-in book of {game}"), packed)?)
    }
}

impl Table {
    /// The same table, but any one search that takes longer than this gives up with [`ErrorKind::TimeLimit`]. Only a
    /// Connect table with [`Info::keep_to`](crate::Info::keep_to) searches, once for a probe and once for each move.
    #[must_use]
    pub fn with_time_limit(&self, limit: Duration) -> Self {
        self.within(&Limit { each: Some(limit), ..Limit::default() })
    }

    /// The same table, with its searches under this limit and no other. What they have found is shared.
    #[doc(hidden)]
    #[must_use]
    pub fn within(&self, limit: &Limit) -> Self {
        let rules = self.rules().searching_within(limit);
        rules.map_or_else(|| self.clone(), |rules| Self::new(self.game().to_owned(), self.store().cloned(), rules))
    }

    /// Whether any position is answered by a search, which may take long.
    #[doc(hidden)]
    pub fn searches(&self) -> bool {
        self.rules().searching_within(&Limit::default()).is_some()
    }

    /// Whether the values of this position's moves are found by a search.
    pub(crate) fn searches_after(&self, position: &Position) -> Result<bool> {
        Ok(match self.last_kept_ply() {
            Some(last) => self.rules().layer(position)?.0 >= last as u64,
            None => self.store().is_none() && self.searches(),
        })
    }

    /// For a book, the last ply that is answered with no search.
    #[doc(hidden)]
    pub fn last_kept_ply(&self) -> Option<usize> {
        self.rules().last_kept_ply()
    }
}
