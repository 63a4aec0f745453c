//! From errors to exceptions, and the way out of a solve for an exception in a game's rules.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use hindsolve::Error;
use pyo3::prelude::*;

/// The latest exception in a game's rules. A thread scope passes a panic on without what it carried.
/// It is locked only under the interpreter's lock, so no fork finds it held.
static FAULT: Mutex<Option<PyErr>> = Mutex::new(None);
static SHOWS_FAULTS: AtomicBool = AtomicBool::new(false);

/// The exception for an error of this kind, as its JSON names it.
pub fn exception(py: Python<'_>, kind: &str, message: impl Display, row: Option<usize>) -> PyErr {
    let made = py.import("hindsolve.errors").and_then(|it| it.call_method1("_make", (kind, message.to_string(), row)));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

pub fn raise(py: Python<'_>, error: &Error) -> PyErr {
    exception(py, error.kind().as_str(), error, None)
}

/// Unwinds to [`catch_faults`]. `Game`'s methods cannot fail, and no value may be made up in place of an answer.
pub fn abandon(py: Python<'_>, fault: PyErr) -> ! {
    if SHOWS_FAULTS.load(Relaxed) {
        let _ = py.import("hindsolve.errors").and_then(|errors| errors.call_method1("_show", (fault.value(py),)));
    }
    let earlier = lock(&FAULT).replace(fault.clone_ref(py));
    drop(earlier);
    panic::resume_unwind(Box::new(fault))
}

pub fn catch_faults<T>(work: impl FnOnce() -> T) -> PyResult<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let latest = Python::attach(|_| lock(&FAULT).take());
        payload.downcast().map_or_else(|other| latest.unwrap_or_else(|| panic::resume_unwind(other)), |fault| *fault)
    })
}

/// Locks, though a fault has unwound past the lock.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on prints each fault as it happens, since `serve` and `batch` carry on after one.
pub fn show_faults() {
    SHOWS_FAULTS.store(true, Relaxed);
}

/// Drops the message of a scope that only passes on a panic. The hook belongs to this module alone.
pub fn quieten_relayed_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let message = panic.payload().downcast_ref::<&str>();
        if message != Some(&"a scoped thread panicked") {
            report(panic);
        }
    }));
}
