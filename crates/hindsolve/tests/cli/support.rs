use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_hindsolve");

/// An empty working folder.
pub struct Desk(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env("XDG_CACHE_HOME", self.path("cache"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn feed(&self, arguments: &str, input: &[u8]) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        // A command that refuses its arguments may end before its input is written.
        let written = child.stdin.take().unwrap().write_all(input);
        assert!(written.err().is_none_or(|error| error.kind() == ErrorKind::BrokenPipe));
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, b"")
    }

    pub fn ok(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, Some(0), "{arguments}: {run:?}");
        run.out
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --format json"))).unwrap()
    }

    /// Runs a command that must fail with this status and name this cause, in text and in JSON.
    pub fn fails(&self, arguments: &str, status: i32, cause: &str) {
        let run = self.run(&format!("{arguments} --format json"));
        assert!(run.status == Some(status) && run.err.contains(cause), "{arguments}: {run:?}");
        let error = run.objects().pop().unwrap();
        assert!(error["error"].as_str().unwrap().contains(cause) && error["kind"].is_string(), "{arguments}: {run:?}");
    }

    /// Every file of a folder, with its bytes.
    pub fn contents(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let files = fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap);
        files.map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap())).collect()
    }

    /// The names of a table's segments; none if it has no folder yet.
    pub fn segments(&self, folder: &str) -> Vec<String> {
        let names = fs::read_dir(self.path(folder)).into_iter().flatten().map(|file| file.unwrap().file_name());
        let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).filter(|n| n.ends_with(".seg")).collect();
        names.sort();
        names
    }
}

impl Run {
    pub fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
