//! The names of a table's files.

pub(crate) const PLAN: &str = "plan";
pub(crate) const MANIFEST: &str = "manifest";
pub(crate) const LOCK: &str = "lock";
pub(crate) const KEPT: &str = ".seg";
pub(crate) const SCRATCH: &str = ".scratch";
pub(crate) const PARTIAL: &str = ".hs-partial";

/// Which segment of a table a file is. It is mixed into the file's checksums, so files cannot be swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SegmentId {
    /// What the file holds, in lower-case letters, such as `values`.
    pub stem: &'static str,
    /// Its layer, or the first of its run of layers.
    pub layer: u64,
    /// Its place within the layer.
    pub index: u64,
    /// Whether it is part of the finished table, or scratch.
    pub kept: bool,
}

impl SegmentId {
    /// A segment of the finished table.
    pub fn kept(stem: &'static str, layer: u64, index: u64) -> Self {
        Self { stem, layer, index, kept: true }
    }

    /// A file that only the solve needs.
    pub fn scratch(stem: &'static str, layer: u64, index: u64) -> Self {
        Self { stem, layer, index, kept: false }
    }

    /// Its name inside the table's folder.
    pub fn file_name(self) -> String {
        format!("{}-{:03}-{:03}{}", self.stem, self.layer, self.index, if self.kept { KEPT } else { SCRATCH })
    }
}

/// Whether [`SegmentId::file_name`] could have made this name. Other files are somebody else's.
pub(crate) fn is_segment_name(name: &str, ending: &str) -> bool {
    let is_number = |part: Option<&str>| part.is_some_and(|p| p.len() >= 3 && p.bytes().all(|b| b.is_ascii_digit()));
    let is_stem = |part: &str| part.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-' || b == b'_');
    name.strip_suffix(ending).is_some_and(|rest| {
        let mut parts = rest.rsplitn(3, '-');
        is_number(parts.next()) && is_number(parts.next()) && parts.next().is_some_and(is_stem)
    })
}
