//! A diagram's segment.
//!
//! A *reference* is a leaf, or else the count of leaves plus a node's place in its level. A level's nodes are numbered
//! as the level above first refers to them, so such a first edge needs no number, and neither does one to a quickest
//! win or loss. Each level has a [`Group`] for every 64 of its edges, and then the other edges' references, all of one
//! width. The segment ends with a [`Level`] for each level, and the two sides' [`Roots`].
//!
//! The records are flat, of little-endian fields of fixed width, so none of rkyv's features changes their bytes.

use hindsolve_games::file::Side;
use hindsolve_games::file::layout::Content;
use hindsolve_storage::{Bytes, Error, Result, Segment};
use rkyv::Portable;
use rkyv::api::high::HighValidator;
use rkyv::bytecheck::CheckBytes;
use rkyv::rancor::Failure;
use rkyv::rend::unaligned::{u32_ule, u64_ule};

use super::Leaves;
use crate::bits::{BitWriter, field, width_of};

const EDGES: u64 = 64;

#[derive(Portable, CheckBytes)]
#[bytecheck(crate = rkyv::bytecheck)]
#[repr(C)]
struct Group {
    /// The edges that lead neither to the first leaf nor to the last.
    inner: u64_ule,
    /// Of those, the ones that are the first to their node; of the rest, those to the last leaf.
    marked: u64_ule,
    /// How many edges of earlier groups are the first to their node, and how many are listed.
    firsts: u32_ule,
    listed: u32_ule,
}

#[derive(Portable, CheckBytes)]
#[bytecheck(crate = rkyv::bytecheck)]
#[repr(C)]
struct Level {
    /// Where its groups and its list begin.
    groups: u64_ule,
    list: u64_ule,
    nodes: u32_ule,
    width: u32_ule,
}

#[derive(Portable, CheckBytes)]
#[bytecheck(crate = rkyv::bytecheck)]
#[repr(C)]
struct Roots([u32_ule; 2]);

/// Reads a diagram in place.
pub struct Levels<'a> {
    segment: &'a Segment,
    directory: Bytes<'a>,
    arity: u64,
    leaves: Leaves,
}

impl<'a> Levels<'a> {
    /// A diagram of so many levels, whose nodes have `arity` edges.
    #[inline]
    pub fn open(segment: &'a Segment, levels: usize, arity: usize, leaves: Leaves) -> Result<Self> {
        let length = (levels * size_of::<Level>() + size_of::<Roots>()) as u64;
        let directory = segment.bytes(segment.len().wrapping_sub(length)..segment.len())?;
        Ok(Self { segment, directory, arity: arity as u64, leaves })
    }

    /// The record at the end of these bytes.
    #[inline(always)]
    fn record<'b, T: Portable + for<'c> CheckBytes<HighValidator<'c, Failure>>>(
        &self,
        bytes: &'b [u8],
    ) -> Result<&'b T> {
        rkyv::access(bytes).map_err(|_: Failure| self.segment.malformed("a record is cut short"))
    }

    #[inline(always)]
    fn level(&self, level: usize) -> Result<&Level> {
        self.record(&self.directory[level * size_of::<Level>()..][..size_of::<Level>()])
    }

    /// The reference at which a side's diagram begins.
    #[inline]
    pub fn root(&self, side: Side) -> Result<u32> {
        Ok(self.record::<Roots>(&self.directory)?.0[side as usize].into())
    }

    /// How many nodes a level has.
    pub fn nodes(&self, level: usize) -> Result<u32> {
        Ok(self.level(level)?.nodes.into())
    }

    /// The reference on an edge of the node with this place in its level.
    #[inline(always)]
    pub fn child(&self, level: usize, node: u32, content: Content) -> Result<u32> {
        let (level, edge) = (self.level(level)?, u64::from(node) * self.arity + u64::from(content));
        if node >= level.nodes.to_native() || level.width.to_native() > u32::BITS {
            return Err(self.stray_edge());
        }
        let at = level.groups.to_native().wrapping_add(edge / EDGES * size_of::<Group>() as u64);
        let bytes = self.segment.bytes(at..at.wrapping_add(size_of::<Group>() as u64))?;
        let group: &Group = self.record(&bytes)?;
        let (inner, marked, bit) = (group.inner.to_native(), group.marked.to_native(), 1 << (edge % EDGES));
        let earlier = |edges: u64, before: u32_ule| before.to_native().wrapping_add((edges & (bit - 1)).count_ones());
        match (inner & bit != 0, marked & bit != 0) {
            (false, is_last) => Ok(u32::from(is_last) * self.leaves.last()),
            (true, true) => Ok(earlier(inner & marked, group.firsts).wrapping_add(self.leaves.count())),
            (true, false) => {
                let bit = u64::from(earlier(inner & !marked, group.listed)) * u64::from(level.width.to_native());
                let at = level.list.to_native().wrapping_add(bit / 8);
                Ok(field(&self.segment.bytes(at..at.wrapping_add(8))?, bit as usize % 8, level.width.into()) as u32)
            }
        }
    }

    /// The error for a reference that stands for nothing.
    #[cold]
    pub fn stray_edge(&self) -> Error {
        self.segment.malformed("an edge leads to no node")
    }

    /// The leaf that a side's diagram has for these contents, one for each level.
    #[inline]
    pub fn leaf(&self, side: Side, contents: impl Iterator<Item = Content>) -> Result<u32> {
        let mut reference = self.root(side)?;
        for (level, content) in contents.enumerate() {
            let Some(node) = reference.checked_sub(self.leaves.count()) else { break };
            reference = self.child(level, node, content)?;
        }
        Some(reference).filter(|&leaf| leaf < self.leaves.count()).ok_or_else(|| self.stray_edge())
    }
}

/// Encodes a diagram, from its top level down.
pub struct LevelWriter {
    leaves: Leaves,
    offset: u64,
    directory: Vec<u8>,
}

/// Appends a [`Group`] or a [`Level`], whose fields have the same widths.
fn push(bytes: &mut Vec<u8>, wide: [u64; 2], narrow: [u32; 2]) {
    bytes.extend(wide.map(u64::to_le_bytes).as_flattened());
    bytes.extend(narrow.map(u32::to_le_bytes).as_flattened());
}

impl LevelWriter {
    /// For a diagram with these leaves.
    pub fn new(leaves: Leaves) -> Self {
        Self { leaves, offset: 0, directory: Vec::new() }
    }

    /// The bytes of the next level, from the references on all its nodes' edges.
    pub fn level(&mut self, nodes: u32, references: &[u32]) -> Vec<u8> {
        let width = width_of(references.iter().copied().max().unwrap_or(0).into());
        let (mut bytes, mut list, mut firsts, mut listed) = (Vec::new(), BitWriter::default(), 0_u32, 0_u32);
        for references in references.chunks(EDGES as usize) {
            let (before, mut inner, mut marked) = ((firsts, listed), 0_u64, 0_u64);
            for (edge, &reference) in references.iter().enumerate() {
                let (is_last, is_first) = (reference == self.leaves.last(), reference == self.leaves.count() + firsts);
                inner |= u64::from(reference != 0 && !is_last) << edge;
                marked |= u64::from(is_last || is_first) << edge;
                firsts += u32::from(is_first);
                if reference != 0 && !is_last && !is_first {
                    list.push(reference.into(), width);
                    listed += 1;
                }
            }
            push(&mut bytes, [inner, marked], before.into());
        }
        push(&mut self.directory, [self.offset, self.offset + bytes.len() as u64], [nodes, width]);
        bytes.extend(list.into_bytes());
        self.offset += bytes.len() as u64;
        bytes
    }

    /// The segment's last bytes.
    pub fn finish(mut self, roots: [u32; 2]) -> Vec<u8> {
        self.directory.extend(roots.map(u32::to_le_bytes).as_flattened());
        self.directory
    }
}
