//! Keeps a solve from finishing before a test has done what it must to it, however slowly the test runs.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::process::Command;

const NO_WAITING: i32 = if cfg!(target_os = "linux") { 0o4000 } else { 4 };
const PAGE: usize = 4096;

/// A full pipe as the solve's log of tasks, so that each task waits at its end.
pub struct Brake {
    path: PathBuf,
    pipe: File,
}

impl Brake {
    /// Lets a page of the log through for each of `pages`, which is about a hundred tasks.
    pub fn on(command: &mut Command, path: PathBuf, pages: usize) -> Self {
        assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
        let mut pipe = File::options().read(true).write(true).custom_flags(NO_WAITING).open(&path).unwrap();
        while pipe.write(&[0; PAGE]).is_ok() {}
        pipe.read_exact(&mut vec![0; pages * PAGE]).unwrap();
        command.env("HINDSOLVE_SEGMENT_TIMES", &path);
        Self { path, pipe }
    }

    pub fn release(self) {
        let mut reader = File::open(&self.path).unwrap();
        drop(self.pipe);
        std::fs::remove_file(self.path).unwrap();
        std::thread::spawn(move || io::copy(&mut reader, &mut io::sink()));
    }
}
