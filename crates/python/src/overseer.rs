//! Stopping a call of Python code that does not return. All other work looks at a flag between such calls.

use std::ffi::c_long;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use hindsolve::ErrorKind;
use pyo3::prelude::*;

use crate::errors::{exception, lock};

/// A call is taken for stuck once it has been watched for this long.
pub const PATIENCE: Duration = Duration::from_secs(1);
/// After this many calls a thread keeps its Python state. Making one anew costs more than most rules do.
const CALLS_BEFORE_SETTLING: u64 = 100;

static CALLERS: Mutex<Vec<Weak<Caller>>> = Mutex::new(Vec::new());

thread_local!(static CALLER: Arc<Caller> = Caller::enrol());

/// A thread that calls rules.
#[derive(Default)]
struct Caller {
    /// Python's number for it.
    ident: c_long,
    begun: AtomicU64,
    ended: AtomicU64,
    /// The sum of those two, and when it was first seen.
    seen: Mutex<Option<(u64, Instant)>>,
    is_stopped: AtomicBool,
    stopped_by: Mutex<Option<ErrorKind>>,
}

impl Caller {
    fn enrol() -> Arc<Self> {
        let ident = Python::attach(|py| py.import("_thread")?.call_method0("get_ident")?.extract::<u64>());
        let caller = Arc::new(Self { ident: ident.unwrap_or(0) as c_long, ..Self::default() });
        let mut callers = lock(&CALLERS);
        callers.retain(|caller| caller.strong_count() > 0);
        callers.push(Arc::downgrade(&caller));
        caller
    }

    /// How long its present call has been watched.
    fn busy_for(&self) -> Option<Duration> {
        let (begun, ended, mut seen) = (self.begun.load(Relaxed), self.ended.load(Relaxed), lock(&self.seen));
        seen.take_if(|(count, _)| *count != begun + ended);
        (begun > ended).then(|| seen.get_or_insert((begun + ended, Instant::now())).1.elapsed())
    }

    /// Has its next line of Python raise this, or with `None` takes that back.
    #[expect(unsafe_code)]
    fn raise(&self, _: Python<'_>, class: Option<&Bound<'_, PyAny>>) {
        self.is_stopped.store(class.is_some(), Relaxed);
        // SAFETY: this thread is attached, and the call takes its own reference to the class.
        unsafe { pyo3::ffi::PyThreadState_SetAsyncExc(self.ident, class.map_or(ptr::null_mut(), Bound::as_ptr)) };
    }
}

struct Running<'a, 'py>(&'a Caller, Python<'py>);

impl Drop for Running<'_, '_> {
    fn drop(&mut self) {
        self.0.ended.store(self.0.ended.load(Relaxed) + 1, Relaxed);
        if self.0.is_stopped.load(Relaxed) {
            self.0.raise(self.1, None);
        }
    }
}

/// Runs a user's code where it can be stopped.
pub fn attach<T>(work: impl FnOnce(Python<'_>) -> T) -> T {
    Python::attach(|py| {
        CALLER.with(|caller| {
            let calls = caller.begun.load(Relaxed);
            caller.begun.store(calls + 1, Relaxed);
            if calls == CALLS_BEFORE_SETTLING {
                // SAFETY: the thread is attached, so this only raises the count that keeps its state from being deleted.
                #[expect(unsafe_code)]
                unsafe {
                    pyo3::ffi::PyGILState_Ensure()
                };
            }
            let _running = Running(caller, py);
            work(py)
        })
    })
}

fn callers() -> Vec<Arc<Caller>> {
    lock(&CALLERS).iter().filter_map(Weak::upgrade).collect()
}

/// How long the longest call that is under way has been watched.
pub fn longest_call() -> Duration {
    callers().iter().filter_map(|caller| caller.busy_for()).max().unwrap_or_default()
}

/// Raises an exception in each call that has been watched for so long. Call it again and again: a rule may catch one.
pub fn stop_stuck_calls(py: Python<'_>, cause: ErrorKind, patience: Duration) {
    let Ok(stopped) = stopped_class(py) else { return };
    for caller in callers().iter().filter(|caller| caller.busy_for().is_some_and(|time| time >= patience)) {
        *lock(&caller.stopped_by) = Some(cause);
        caller.raise(py, Some(&stopped));
    }
}

/// What a call of this thread raised or, if it was stopped, an error that says so and shows where.
pub fn explained(py: Python<'_>, raised: PyErr, call: impl FnOnce() -> String) -> PyErr {
    let was_stopped = stopped_class(py).is_ok_and(|stopped| raised.is_instance(py, &stopped));
    let Some(cause) = CALLER.with(|caller| *lock(&caller.stopped_by)).filter(|_| was_stopped) else { return raised };
    let when = if cause == ErrorKind::TimeLimit { "the time limit came" } else { "it was stopped" };
    let fault = exception(py, cause.as_str(), format_args!("{} was still running when {when}", call()), None);
    fault.set_cause(py, Some(raised));
    fault
}

fn stopped_class(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    py.import("hindsolve.errors")?.getattr("Stopped")
}
