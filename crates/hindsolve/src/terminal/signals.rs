//! Stopping cleanly on SIGINT, SIGTERM and SIGHUP, but only while there is work to save.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::signal;
use signal_hook::flag;

#[derive(Default)]
struct Flags {
    /// While this is set, signals end the process as they usually do.
    idle: Arc<AtomicBool>,
    stop: Arc<AtomicBool>,
    last: Arc<AtomicUsize>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags::default();
    // A handler that cannot be installed leaves the default, which a solve survives as it does kill -9.
    for signal in stopping_signals() {
        let _ = flag::register_conditional_default(signal, Arc::clone(&flags.idle));
        let _ = flag::register_usize(signal, Arc::clone(&flags.last), signal as usize);
        let _ = flag::register(signal, Arc::clone(&flags.stop));
    }
    // With a handler, passing the limit on a file's size is a write error like a full disk.
    #[cfg(unix)]
    let _ = flag::register(signal::SIGXFSZ, Arc::default());
    flags
});

static BEGUN: AtomicBool = AtomicBool::new(false);

/// While this lives, a signal sets [`SignalGuard::flag`] and does not end the process.
pub(crate) struct SignalGuard {
    was_idle: bool,
}

impl SignalGuard {
    pub fn begin() -> Self {
        let first = !BEGUN.swap(true, SeqCst);
        Self { was_idle: FLAGS.idle.swap(false, SeqCst) || first }
    }

    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&FLAGS.stop)
    }
}

impl Drop for SignalGuard {
    fn drop(&mut self) {
        FLAGS.idle.store(self.was_idle && !FLAGS.stop.load(SeqCst), SeqCst);
    }
}

/// The number of the signal that has asked a command to stop, if one has. Asking installs no handler.
pub fn stop_signal() -> Option<u8> {
    (BEGUN.load(SeqCst) && FLAGS.stop.load(SeqCst)).then(last)
}

/// The number of the signal that asked for the stop.
pub(crate) fn last() -> u8 {
    match FLAGS.last.load(SeqCst) {
        0 => signal::SIGINT as u8,
        number => number as u8,
    }
}

fn stopping_signals() -> Vec<i32> {
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut signals = vec![signal::SIGINT, signal::SIGTERM];
    // `nohup` ignores SIGHUP so that a night's work outlives the terminal. A handler would undo that.
    #[cfg(unix)]
    signals.extend((!hindsolve_engine::machine::ignores_hang_up()).then_some(signal::SIGHUP));
    signals
}
