//! Progress on standard error: a bar on a terminal, an occasional line in a log.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use hindsolve_engine::{Control, Progress, units};
use indicatif::{ProgressBar, ProgressStyle};

use crate::terminal::output::tell;

const TICK: Duration = Duration::from_millis(200);
const FIRST_LINE: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(60);
const BAR_STEPS: u64 = 1000;

/// Runs `work`, showing the progress that it reports to `control` under the name `title`.
pub(crate) fn watch<T>(title: &str, control: &Control, quiet: bool, work: impl FnOnce() -> T) -> T {
    if quiet {
        return work();
    }
    let (running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let mut display = Display::new(title);
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                display.show_notes(control);
                display.show(&control.progress());
            }
            display.show_notes(control);
            display.bar.iter().for_each(ProgressBar::finish_and_clear);
        });
        let _running = running;
        work()
    })
}

struct Display<'a> {
    title: &'a str,
    bar: Option<ProgressBar>,
    start: Instant,
    next_line: Duration,
}

impl<'a> Display<'a> {
    fn new(title: &'a str) -> Self {
        let drawable = io::stderr().is_terminal() && std::env::var_os("TERM").is_some_and(|name| name != "dumb");
        let style = ProgressStyle::with_template("{prefix} [{bar:24}] {percent:>3}% {wide_msg}").ok();
        let bar =
            style.filter(|_| drawable).map(|style| ProgressBar::new(BAR_STEPS).with_style(style.progress_chars("=> ")));
        Self { title, bar, start: Instant::now(), next_line: FIRST_LINE }
    }

    fn show(&mut self, progress: &Progress) {
        let left = progress
            .seconds_left
            .map(|left| format!(", about {} left", units::seconds(left.ceil()).replace(".00", "")));
        let message = format!("{}{}", progress.activity, left.unwrap_or_default());
        let elapsed = self.start.elapsed();
        if let Some(bar) = &self.bar {
            bar.set_prefix(self.title.to_owned());
            bar.set_position((progress.fraction * BAR_STEPS as f64) as u64);
            bar.set_message(message);
        } else if elapsed >= self.next_line {
            let comma = if progress.activity.is_empty() { "" } else { ", " };
            tell(format_args!("{}: {:.0}%{comma}{message}", self.title, progress.fraction * 100.0));
            self.next_line = elapsed + elapsed.min(LONGEST_SILENCE);
        }
    }

    fn show_notes(&self, control: &Control) {
        for note in control.take_notes() {
            let print = || tell(format_args!("{}: {note}", self.title));
            self.bar.as_ref().map_or_else(print, |bar| bar.suspend(print));
        }
    }
}
