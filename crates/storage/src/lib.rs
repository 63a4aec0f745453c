//! A table's files: headers, checksums, atomic writes and mapping. It knows no game.
//!
//! **Internal to hindsolve.** Nothing here is stable, except what `hindsolve-query` re-exports.
//!
//! A table is a folder with a [`Plan`], written first, immutable [`Segment`]s, and a [`Manifest`],
//! written last. A [`Folder`] writes one, and a [`Store`] reads one from there or packed into one run of bytes.

mod envelope;
mod error;
mod folder;
mod id;
mod manifest;
mod mapping;
mod pack;
mod packing;
mod plan;
mod records;
mod segment;
mod source;
mod store;
mod trailer;
mod writer;

pub use error::{Error, ErrorKind, Result};
pub use folder::{Folder, Locking};
pub use id::SegmentId;
pub use manifest::{Entry, Manifest};
pub use pack::require_room_for_pack;
pub use plan::Plan;
pub use segment::{Bytes, Segment, cache_of};
pub use source::Medium;
pub use store::{Access, LazySegment, Store};
pub use writer::{SegmentWriter, Written};

/// The version of the files' layout that this build writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;
