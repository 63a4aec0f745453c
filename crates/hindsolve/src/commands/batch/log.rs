//! The log and the summary on disk, which tell in the morning what the terminal may no longer show.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hindsolve_query::{Error, Result};

use super::summary::{self, EntrySummary};
use crate::terminal::output::{Format, tell};

pub(super) struct Log {
    log: File,
    log_path: PathBuf,
    summary_path: PathBuf,
    format: Format,
    quiet: bool,
    has_complained: Cell<bool>,
}

impl Log {
    /// For `night.toml`, adds to `night.log` and replaces `night-summary.txt`, `.json` or `.csv`.
    pub fn open(folder: &Path, plan: &Path, format: Format, quiet: bool) -> Result<Self> {
        let name = plan.file_stem().unwrap_or_default().to_string_lossy();
        let ending = match format {
            Format::Text => "txt",
            Format::Json => "json",
            Format::Csv => "csv",
        };
        let (log_path, summary_path) =
            (folder.join(format!("{name}.log")), folder.join(format!("{name}-summary.{ending}")));
        fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))?;
        let log = File::options().create(true).append(true).open(&log_path);
        let log = log.map_err(|cause| Error::io("write", &log_path, &cause))?;
        Ok(Self { log, log_path, summary_path, format, quiet, has_complained: Cell::new(false) })
    }

    /// Writes a line to the log alone.
    pub fn record(&self, line: &str) {
        let line = format!("{} {line}\n", humantime::format_rfc3339_seconds(SystemTime::now()));
        self.carry_on(&self.log_path, (&self.log).write_all(line.as_bytes()));
    }

    /// Writes a line to the log, and as progress.
    pub fn say(&self, line: &str) {
        self.record(line);
        if !self.quiet {
            tell(line);
        }
    }

    /// Writes a line to the log and to standard error, even with `--quiet`.
    pub fn warn(&self, line: &str) {
        self.record(line);
        tell(format_args!("warning: {line}"));
    }

    /// Replaces the summary at one stroke, so that a run that is killed leaves a whole one.
    pub fn save_summary(&self, rows: &[EntrySummary]) {
        let save = || {
            let (mut text, partial) = (Vec::new(), self.summary_path.with_extension("partial"));
            summary::write(&mut text, rows, self.format)?;
            fs::write(&partial, text)?;
            fs::rename(&partial, &self.summary_path)
        };
        self.carry_on(&self.summary_path, save());
    }

    /// The tables matter more than the account of them.
    fn carry_on(&self, file: &Path, written: io::Result<()>) {
        if let Err(cause) = written
            && !self.has_complained.replace(true)
        {
            tell(format_args!("warning: cannot write {}: {cause}", file.display()));
        }
    }
}
