//! The C library. `include/hindsolve.h` is generated from this file, with its comments.
//!
//! Each `unsafe` function asks of its caller only what C always does: that a pointer is null or valid, and that text
//! ends with a zero byte.
#![allow(unsafe_code, clippy::missing_safety_doc)]

mod boundary;

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::slice;
use std::time::Duration;

use hindsolve_query::{self as query, Error, ErrorKind, OpenOptions, Position, Result, Skill};

use self::boundary::{attempt, attempt_text, given, last_failure, text};

/// A solved game, open for questions.
pub struct Table(query::Table);

/// The result of perfect play, for the side to move.
#[repr(C)]
#[allow(missing_docs)]
pub enum Value {
    Loss = -1,
    Draw = 0,
    Win = 1,
}

/// What a table says of a position.
#[repr(C)]
pub struct Verdict {
    /// For the side to move.
    pub value: Value,
    /// In a game with points, the final total of the side to move less its opponent's. Otherwise 0.
    pub margin: i32,
    /// Single moves until the end, or -1 for a draw and where the table has no such distances.
    pub plies_to_end: i64,
}

/// Opens a book that is part of the library: "connect:7x6", "connect:7x7", "connect:8x6" or "hex:6x6".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hindsolve_open_book(game: *const c_char) -> Option<Box<Table>> {
    // SAFETY: it is C's text.
    opened(|| OpenOptions::new().open_built_in(unsafe { text("game", game) }?))
}

/// Opens a table's folder or packed file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hindsolve_open(path: *const c_char) -> Option<Box<Table>> {
    // Through a map, a file that is cut while it is open would end the host's process.
    // SAFETY: it is C's text.
    opened(|| OpenOptions::new().positioned_reads(true).open(unsafe { text("path", path) }?))
}

/// Opens a packed table from a copy of these bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hindsolve_open_bytes(bytes: *const u8, length: usize) -> Option<Box<Table>> {
    opened(|| {
        given("buffer", (!bytes.is_null()).then_some(()))?;
        if isize::try_from(length).is_err() {
            return Err(Error::new(ErrorKind::BadRequest, format!("no buffer has the length {length}")));
        }
        // SAFETY: the pointer is not null, and the caller vouches for the length.
        OpenOptions::new().open_bytes("the buffer", unsafe { slice::from_raw_parts(bytes, length) })
    })
}

/// The same table, but a search past a book's last ply fails with "time_limit" after this long. Close both.
#[unsafe(no_mangle)]
pub extern "C" fn hindsolve_with_time_limit(table: Option<&Table>, milliseconds: u32) -> Option<Box<Table>> {
    opened(|| Ok(given("table", table)?.0.with_time_limit(Duration::from_millis(milliseconds.into()))))
}

/// Closes a table that no thread is using. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn hindsolve_close(table: Option<Box<Table>>) {
    attempt(|| {
        drop(table);
        Ok(())
    });
}

/// Writes the verdict of a position, which is in the game's notation. "start" is the table's start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hindsolve_probe(
    table: Option<&Table>,
    position: *const c_char,
    verdict: Option<&mut MaybeUninit<Verdict>>,
) -> bool {
    let probed = attempt(|| {
        // SAFETY: it is C's text.
        let ((table, position), verdict) = (unsafe { read(table, position) }?, given("verdict", verdict)?);
        verdict.write(table.probe(&position)?.into());
        Ok(())
    });
    probed.is_some()
}

/// The JSON of `hindsolve query`: the position's verdict, and every move's. Give it to hindsolve_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hindsolve_query(table: Option<&Table>, position: *const c_char) -> *mut c_char {
    attempt_text(|| {
        // SAFETY: it is C's text.
        let (table, position) = unsafe { read(table, position) }?;
        Ok(serde_json::to_string(&table.answer(&position)?).expect("an answer's keys are text"))
    })
}

/// A best move with the chance `skill`, from 0 to 1, and otherwise any legal one; "" once the game is over. A position
/// and a seed give the same move on every machine. Give it to hindsolve_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hindsolve_move(
    table: Option<&Table>,
    position: *const c_char,
    skill: f64,
    seed: u64,
) -> *mut c_char {
    attempt_text(|| {
        // SAFETY: it is C's text.
        let (table, position) = unsafe { read(table, position) }?;
        Ok(table.choose(&position, Skill::new(skill)?, seed)?.unwrap_or_default())
    })
}

/// The position after a move. Give it to hindsolve_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hindsolve_play(
    table: Option<&Table>,
    position: *const c_char,
    played: *const c_char,
) -> *mut c_char {
    attempt_text(|| {
        // SAFETY: both are C's text.
        let ((table, position), played) = unsafe { (read(table, position)?, text("move", played)?) };
        table.format(&table.play(&position, played)?)
    })
}

/// Frees text from hindsolve_query, hindsolve_move or hindsolve_play, whose length is unchanged. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hindsolve_free(text: *mut c_char) {
    // SAFETY: `attempt_text` made it with `into_raw`.
    drop((!text.is_null()).then(|| unsafe { CString::from_raw(text) }));
}

/// Why this thread's last failed call failed, or "" if none has. It lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn hindsolve_last_error() -> *const c_char {
    last_failure(|failure| &failure.message)
}

/// That failure's kind, as the command line names it, such as "bad_position"; or "internal" for a bug in hindsolve.
#[unsafe(no_mangle)]
pub extern "C" fn hindsolve_last_error_kind() -> *const c_char {
    last_failure(|failure| &failure.kind)
}

fn opened(open: impl FnOnce() -> Result<query::Table>) -> Option<Box<Table>> {
    attempt(open).map(|table| Box::new(Table(table)))
}

/// The two arguments that every question starts with.
unsafe fn read(table: Option<&Table>, position: *const c_char) -> Result<(&query::Table, Position)> {
    let Table(table) = given("table", table)?;
    // SAFETY: the caller passes on C's text.
    Ok((table, table.parse(unsafe { text("position", position) }?)?))
}

impl From<query::Verdict> for Verdict {
    fn from(verdict: query::Verdict) -> Self {
        let value = match verdict.value() {
            query::Value::Loss => Value::Loss,
            query::Value::Draw => Value::Draw,
            query::Value::Win => Value::Win,
        };
        Self {
            value,
            margin: verdict.margin().unwrap_or(0),
            plies_to_end: verdict.plies_to_end().map_or(-1, i64::from),
        }
    }
}
