//! The segments of one ply, in whichever encoding they have.

use hindsolve_games::connect::Position;
use hindsolve_storage::{LazySegment, Result, SegmentId, Store};

use super::encoding::Encoded;
use super::list::List;
use super::{Diagram, Instructions, Layout, Leaf, Profile, decode, encoded};

/// The segments of one ply, opened as they are needed.
pub struct Ply {
    segments: Vec<LazySegment>,
    list: Option<List>,
    /// The stem of their files, which tells values from other diagrams.
    pub stem: &'static str,
}

impl Ply {
    /// A ply of values; an empty one past the last.
    pub fn values(layout: &Layout, store: &Store, ply: usize) -> Self {
        Self { list: layout.lists(ply).then(|| List::new(layout)), ..Self::diagrams(store, layout.value_files(ply)) }
    }

    /// Any files of diagrams that are cut as the ply's values are.
    pub fn diagrams(store: &Store, files: impl IntoIterator<Item = SegmentId>) -> Self {
        let mut stem = "";
        let segments = files.into_iter().inspect(|file| stem = file.stem).map(|file| store.lazy(file)).collect();
        Self { stem, segments, list: None }
    }

    /// The diagram of a stored profile.
    pub fn diagram(&self, layout: &Layout, profile: &Profile, instructions: Instructions) -> Result<Diagram> {
        let place = layout.place(profile.ply(), profile);
        let segment = self.segments[place.segment as usize].get()?;
        match &self.list {
            Some(list) => list.diagram(layout, segment, profile),
            None => decode(&encoded(segment, place.slot)?, layout.depth(profile.ply()), instructions)
                .ok_or_else(|| segment.malformed("a diagram does not decode")),
        }
    }

    /// The value of a position of a stored profile, which takes this path through a diagram.
    #[inline(always)]
    pub(super) fn leaf(&self, layout: &Layout, profile: &Profile, position: &Position, path: u128) -> Result<Leaf> {
        let place = layout.place(position.ply(), profile);
        let segment = self.segments[place.segment as usize].get()?;
        if let Some(list) = &self.list {
            return list.leaf(layout, segment, profile, position.first_player());
        }
        let (bytes, malformed) = (encoded(segment, place.slot)?, || segment.malformed("a diagram leads nowhere"));
        Encoded::new(&bytes).ok_or_else(malformed)?.at(path).ok_or_else(malformed)
    }
}
