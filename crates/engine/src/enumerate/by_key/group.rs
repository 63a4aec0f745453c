//! A group is one large layer or a run of small ones. Discovery leaves a scratch file for each.
//!
//! The file holds the group's own keys, in order, and the keys of deeper layers that its moves lead to, in any order
//! and with repeats. It is made of chunks' bytes, a record for each chunk, and the group's figures.

use std::ops::Range;
use std::sync::Arc;

use hindsolve_games::{Key, Layer};
use hindsolve_storage::{Result, SegmentId, SegmentWriter, Store};

use super::chunk::{Chunk, Gaps};
use super::expand::Word;

const RECORD_BYTES: u64 = 64;
const FIGURES: u64 = 8;

/// Nothing here but the numbers of chunks depends on threads or memory.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub file: SegmentId,
    pub first: Layer,
    pub last: Layer,
    /// The deepest layer that a move from the group leads to, or else `last`.
    pub reach: Layer,
    pub positions: u64,
    pub moves: u64,
    /// Whether a move stays inside a layer.
    pub cyclic: bool,
    own_chunks: u64,
    deeper_chunks: u64,
}

impl Group {
    pub fn file(first: Layer) -> SegmentId {
        SegmentId::scratch("found", first.0, 0)
    }

    pub fn empty(first: Layer) -> Self {
        let (file, last, reach) = (Self::file(first), first, first);
        Self { file, first, last, reach, positions: 0, moves: 0, cyclic: false, own_chunks: 0, deeper_chunks: 0 }
    }

    pub fn read(store: &Store, first: Layer) -> Result<Self> {
        let file = store.segment(Self::file(first))?;
        let figure = |number: u64| file.u64_at(file.len().wrapping_sub(8 * (FIGURES - number)));
        Ok(Self {
            file: Self::file(first),
            first: Layer(figure(0)?),
            last: Layer(figure(1)?),
            reach: Layer(figure(2)?),
            positions: figure(3)?,
            moves: figure(4)?,
            cyclic: figure(5)? != 0,
            own_chunks: figure(6)?,
            deeper_chunks: figure(7)?,
        })
    }

    /// `deeper` is in order of layer.
    pub fn write<K: Word>(&self, own: &[Chunk<K>], deeper: &[Chunk<K>], out: &mut SegmentWriter) -> Result<()> {
        let mut offsets = vec![0];
        for chunk in own.iter().chain(deeper) {
            chunk.gaps.with_bytes(|bytes| out.append(bytes))??;
            offsets.push(out.offset());
        }
        for (chunk, span) in own.iter().chain(deeper).zip(offsets.windows(2)) {
            out.append_u64s(&[chunk.layer.0, chunk.count as u64, span[0], span[1]])?;
            out.append([chunk.first, chunk.last].map(|key| key.key().0.to_le_bytes()).as_flattened())?;
        }
        out.append_u64s(&[self.first.0, self.last.0, self.reach.0, self.positions, self.moves, self.cyclic.into()])?;
        out.append_u64s(&[own.len() as u64, deeper.len() as u64])
    }

    /// Whether values depend on others of the same group, so that its segments cannot be solved apart.
    pub fn is_tangled(&self) -> bool {
        self.cyclic || self.first != self.last
    }

    pub fn label(&self) -> String {
        match (self.first.0, self.last.0) {
            (first, last) if first == last => format!("layer {first}"),
            (first, last) => format!("layers {first} to {last}"),
        }
    }

    pub fn own_chunks<K: Word>(&self, store: &Store) -> Result<Vec<Chunk<K>>> {
        self.chunks(store, 0..self.own_chunks)
    }

    pub fn deeper_chunks<K: Word>(&self, store: &Store) -> Result<Vec<Chunk<K>>> {
        self.chunks(store, self.own_chunks..self.own_chunks + self.deeper_chunks)
    }

    fn chunks<K: Word>(&self, store: &Store, which: Range<u64>) -> Result<Vec<Chunk<K>>> {
        let file = Arc::new(store.segment(self.file)?);
        let records_at = file.len() - 8 * FIGURES - RECORD_BYTES * (self.own_chunks + self.deeper_chunks);
        let records = file.bytes(records_at + RECORD_BYTES * which.start..records_at + RECORD_BYTES * which.end)?;
        let chunk = |record: &[u8; RECORD_BYTES as usize]| {
            let word = |number: usize| u64::from_le_bytes(record.as_chunks().0[number]);
            let key = |number: usize| K::from_key(Key(u128::from_le_bytes(record.as_chunks().0[number])));
            let gaps = Gaps::Filed(file.clone(), word(2)..word(3));
            Chunk { layer: Layer(word(0)), count: word(1) as usize, first: key(2), last: key(3), gaps }
        };
        Ok(records.as_chunks().0.iter().map(chunk).collect())
    }
}
