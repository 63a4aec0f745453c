//! All that crosses the wire. Segments never do: they go through the shared folder.

use hindsolve_storage::{Error, ErrorKind};
use serde::{Deserialize, Serialize};

/// A task, by its step's place in the list and its own place in the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub step: u64,
    pub task: u64,
}

/// News of a task that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Report {
    /// It needs its thread no longer, and is waiting for the disk.
    Computed,
    /// Its file is whole and synced, under the temporary name of this writer.
    Written { ticket: Ticket, writer: u32, bytes: u64, checksum: u64 },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Message {
    /// From a follower: it has come to a meeting.
    Arrived { subject: u64, threads: u32 },
    /// From the leader: do this task.
    Run(Ticket),
    /// From a follower.
    Report(Report),
    /// From the leader: the meeting is over, with this answer.
    Proceed(bool),
    /// From a follower: it cannot go on.
    Failed { kind: String, text: String },
    /// The leader's last message.
    End,
    /// A follower's last message.
    Left,
}

impl Message {
    pub fn failed(error: &Error) -> Self {
        Self::Failed { kind: error.kind().as_str().to_owned(), text: error.to_string() }
    }

    pub fn encode(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a message has only numbers and text")
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        serde_json::from_slice(bytes).ok()
    }
}

/// The kind of a follower's failure, which decides the job's exit status.
pub(super) fn kind_named(name: &str) -> ErrorKind {
    use ErrorKind::*;
    [BadGame, BadPosition, BadRequest, Damaged, Incompatible, WillNotFit, BrokenRule, TimeLimit, Interrupted]
        .into_iter()
        .find(|kind| kind.as_str() == name)
        .unwrap_or(Io)
}
