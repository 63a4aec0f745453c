//! Reading what the person types, while still noticing a signal.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{iter, thread};

use hindsolve_query::{Error, ErrorKind};

use crate::terminal::failure::CommandResult;
use crate::terminal::output::Out;

const POLL: Duration = Duration::from_millis(50);
/// No move is this long; the rest of such a line is skipped.
const LONGEST_LINE: u64 = 200;

pub(super) struct Keyboard {
    lines: Receiver<String>,
    stop: Arc<AtomicBool>,
    is_terminal: bool,
}

impl Keyboard {
    /// A read is restarted after a caught signal, so another thread does the waiting.
    pub fn new(stop: Arc<AtomicBool>) -> Self {
        let (sender, lines) = mpsc::sync_channel(0);
        thread::spawn(move || iter::from_fn(read_line).try_for_each(|line| sender.send(line)));
        Self { lines, stop, is_terminal: io::stdin().is_terminal() }
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// The next line, or `None` at the end of the input.
    pub fn ask(&self, out: &mut Out, prompt: &str) -> CommandResult<Option<String>> {
        write!(out, "{prompt}")?;
        out.flush()?;
        while !self.stop.load(Relaxed) {
            match self.lines.recv_timeout(POLL) {
                Ok(line) if self.is_terminal => return Ok(Some(line)),
                // Nothing echoes a script's moves, and the game cannot be followed without them.
                Ok(line) => return Ok(writeln!(out, "{}", line.escape_debug()).map(|()| Some(line))?),
                Err(RecvTimeoutError::Disconnected) => return Ok(writeln!(out).map(|()| None)?),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        writeln!(out)?;
        Err(Error::new(ErrorKind::Interrupted, "").into())
    }
}

fn read_line() -> Option<String> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    (&mut input).take(LONGEST_LINE).read_until(b'\n', &mut line).ok().filter(|&bytes| bytes > 0)?;
    if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned())
}
