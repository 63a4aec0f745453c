//! What one client may ask of the server. docs/explore.md and openapi.json state the same figures.

use std::time::Duration;

/// Further clients wait to be accepted. It is well under the usual limit of 1024 open files.
pub const CONNECTIONS: usize = 512;
/// The request line and the headers together.
pub const HEAD_BYTES: usize = 64 << 10;
pub const BODY_BYTES: usize = 1 << 20;
/// How much more of an overlong body is read and thrown away.
pub const BODY_BYTES_DISCARDED: usize = 64 << 20;
pub const BATCH_POSITIONS: usize = 10_000;
pub const BATCH_ANSWER_BYTES: usize = 32 << 20;
/// A batch or an explorer's view is refused after this long, and a best line is cut short.
pub const WORK: Duration = Duration::from_secs(10);

/// Each table has threads of its own, so that one on a stalled disk cannot take the others'.
pub const QUICK_REQUESTS_PER_TABLE: usize = 128;
/// Batches and best lines queue apart, so that they neither fill the memory nor hold up single queries.
pub const LONG_REQUESTS_PER_TABLE: usize = 4;
/// A position with more moves than this needs megabytes to answer, so a table works on one such at a time.
pub const MOVES_OF_A_NARROW_POSITION: usize = 10_000;
/// How many long or wide answers a table has in memory, counting those that their clients have yet to read.
pub const LONG_ANSWERS_PER_TABLE: usize = 8;
pub const WIDE_ANSWERS_PER_TABLE: usize = 2;
/// A request waits no longer than this for a thread, and for its answer's place in memory.
pub const QUEUE: Duration = Duration::from_secs(60);
/// When all of a lane's threads have made no progress for this long, further requests are turned away.
pub const STALL: Duration = Duration::from_secs(15);
