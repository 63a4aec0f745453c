//! A table's files: headers, checksums, atomic writes and mapping. It knows no game.
//!
//! **Internal to hindsolve.** Nothing here is stable, except what `hindsolve-query` re-exports.
//!
//! A table is a folder with a [`Plan`], written first, immutable [`Segment`]s, and a [`Manifest`],
//! written last. A [`Store`] reads one and a [`Folder`] writes one.

mod envelope;
mod error;
mod folder;
mod id;
mod manifest;
mod mapping;
mod plan;
mod segment;
mod store;
mod trailer;
mod writer;

pub use error::{Error, ErrorKind, Result};
pub use folder::{Folder, Locking};
pub use id::SegmentId;
pub use manifest::{Entry, Manifest};
pub use plan::Plan;
pub use segment::{Bytes, Segment};
pub use store::{Access, LazySegment, Store};
pub use writer::{SegmentWriter, Written};

/// The version of the files' layout that this build writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;
