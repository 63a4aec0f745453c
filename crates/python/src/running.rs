//! Doing work without the interpreter's lock: on all cores, after a fork too, and stopped by Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{panic, process, thread};

use hindsolve::locate::{Found, Host, QuickSolve};
use hindsolve::query::Limit;
use hindsolve::{Error, ErrorKind, Registry, Result, Table};
use hindsolve_engine::Control;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::overseer::{PATIENCE, stop_stuck_calls};
use crate::{REGISTRY, errors};

pub const TICK: Duration = Duration::from_millis(100);

/// Does brief work on this thread.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    py.detach(|| errors::catch_faults(work))?.map_err(|error| errors::raise(py, &error))
}

/// Does long work on another thread, which is to end soon after `stop` is set. Only this thread hears of signals.
pub fn watched<T: Send>(
    py: Python<'_>,
    stop: &AtomicBool,
    tick: impl Fn(Python<'_>) -> PyResult<()> + Sync,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    watched_for(py, None, stop, tick, work)
}

/// [`watched`], for work that ends by itself after `limit`, unless it is stuck in a rule.
pub fn watched_for<T: Send>(
    py: Python<'_>,
    limit: Option<Duration>,
    stop: &AtomicBool,
    tick: impl Fn(Python<'_>) -> PyResult<()> + Sync,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    let (begun, mut interruption) = (Instant::now(), None);
    let mut look = |py: Python<'_>| {
        if interruption.is_none() {
            interruption = py.check_signals().and_then(|()| tick(py)).err();
        }
        stop.store(interruption.is_some(), Relaxed);
        if interruption.is_some() {
            stop_stuck_calls(py, ErrorKind::Interrupted, PATIENCE);
        } else if limit.is_some_and(|limit| begun.elapsed() > limit) {
            stop_stuck_calls(py, ErrorKind::TimeLimit, PATIENCE);
        }
    };
    stop.store(false, Relaxed);
    let result = py.detach(|| {
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let worker = scope.spawn(move || (errors::catch_faults(work), running).0);
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                Python::attach(&mut look);
            }
            worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
        })
    });
    match interruption {
        None => result?.map_err(|error| errors::raise(py, &error)),
        Some(interruption) => {
            // A rule that had to be stopped shows where it was.
            result.err().into_iter().for_each(|fault| interruption.set_cause(py, Some(fault)));
            Err(interruption)
        }
    }
}

/// Does work that looks at no flag on another thread. After Ctrl-C that is left to reach its end or its limits.
pub fn forsakable<T: Send + 'static>(py: Python<'_>, work: impl FnOnce() -> T + Send + 'static) -> PyResult<T> {
    const STACK_BYTES: usize = 16 << 20;
    let (running, ended) = mpsc::channel::<()>();
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || (work(), running).0)?;
    py.detach(move || {
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            Python::attach(|py| py.check_signals())?;
        }
        Ok(worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    })
}

/// [`watched`], with this many threads for parallel iterators; 0 is all cores.
pub fn parallel<T: Send>(
    py: Python<'_>,
    threads: usize,
    stop: &AtomicBool,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    let pool = pool(threads)?;
    watched(py, stop, |_| Ok(()), || pool.install(work))
}

/// A fork leaves a pool without its threads, so each process makes its own, and rayon's global one is never used.
/// It is called under the interpreter's lock, so no fork finds the list locked.
fn pool(threads: usize) -> PyResult<&'static ThreadPool> {
    static POOLS: Mutex<Vec<((u32, usize), &ThreadPool)>> = Mutex::new(Vec::new());
    let (mut pools, wanted) = (POOLS.lock().unwrap_or_else(PoisonError::into_inner), (process::id(), threads));
    if let Some(&(_, pool)) = pools.iter().find(|(made_for, _)| *made_for == wanted) {
        return Ok(pool);
    }
    let pool =
        ThreadPoolBuilder::new().num_threads(threads).build().map_err(|cause| PyOSError::new_err(cause.to_string()))?;
    pools.push((wanted, Box::leak(Box::new(pool))));
    Ok(pools[pools.len() - 1].1)
}

/// The host of solves on the spot.
pub struct Interpreter;

impl Host for Interpreter {
    fn registry(&self) -> &Registry {
        &REGISTRY
    }

    fn program(&self) -> &str {
        "hindsolve"
    }

    fn boxed(&self) -> Box<dyn Host> {
        Box::new(Self)
    }

    fn watch(&self, _: &str, solve: QuickSolve<'_>) -> Result<Option<Found>> {
        // A rule that never returns does no work that could be counted.
        const STUCK_AFTER: Duration = Duration::from_secs(20);
        let stop = Arc::default();
        let control = Control::new(Arc::clone(&stop), None);
        Python::attach(|py| {
            let solved = watched_for(py, Some(STUCK_AFTER), &stop, |_| Ok(()), || Ok(solve(&control)));
            solved.unwrap_or_else(|exception| errors::abandon(py, exception))
        })
    }
}

/// The table, with searches that end when `stop` is set.
pub fn stoppable(table: &Table, stop: &Arc<AtomicBool>) -> Table {
    table.within(&Limit { stop: Some(Arc::clone(stop)), ..Limit::default() })
}

pub fn check(stop: &AtomicBool) -> Result<()> {
    if stop.load(Relaxed) { Err(Error::new(ErrorKind::Interrupted, "stopped")) } else { Ok(()) }
}
