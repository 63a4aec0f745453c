//! The functions that JavaScript calls, and the two that it gives. `js/src/core.js` is the other side.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hindsolve_storage::Medium;

use crate::session::Session;

// Offsets are floats, which are JavaScript's own numbers and are exact for any file.
#[link(wasm_import_module = "file")]
unsafe extern "C" {
    safe fn size() -> f64;
    /// Fills the buffer, or gives false if some of these bytes have yet to be fetched.
    fn read(offset: f64, buffer: *mut u8, length: usize) -> bool;
}

/// The packed table, as JavaScript reads it.
#[derive(Default)]
pub struct File {
    has_missed: AtomicBool,
}

impl File {
    /// Whether a read has failed since this was last asked.
    pub fn take_miss(&self) -> bool {
        self.has_missed.swap(false, Relaxed)
    }
}

impl Medium for File {
    fn size(&self) -> u64 {
        size() as u64
    }

    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; usize::try_from(range.end - range.start).map_err(io::Error::other)?];
        // SAFETY: JavaScript writes only to the buffer that it is given, and keeps no hold on it.
        if unsafe { read(range.start as f64, bytes.as_mut_ptr(), bytes.len()) } {
            return Ok(bytes);
        }
        self.has_missed.store(true, Relaxed);
        Err(io::ErrorKind::WouldBlock.into())
    }
}

thread_local! {
    /// A request, and then its reply.
    static MESSAGE: RefCell<Vec<u8>> = RefCell::default();
    static SESSION: RefCell<Session> = RefCell::default();
}

/// Where to write a request of this length.
#[unsafe(no_mangle)]
extern "C" fn make_room(length: usize) -> *mut u8 {
    MESSAGE.set(vec![0; length]);
    MESSAGE.with_borrow_mut(|message| message.as_mut_ptr())
}

/// Answers the request, and gives the reply's length.
#[unsafe(no_mangle)]
extern "C" fn respond() -> usize {
    MESSAGE.with_borrow_mut(|message| {
        *message = SESSION.with_borrow_mut(|session| session.respond(message));
        message.len()
    })
}

/// Where the reply is.
#[unsafe(no_mangle)]
extern "C" fn reply() -> *const u8 {
    MESSAGE.with_borrow(|message| message.as_ptr())
}
