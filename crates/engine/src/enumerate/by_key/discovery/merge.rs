//! Merges chunks that overlap into chunks that do not, in ranges of keys that threads can take apart.

use std::sync::Mutex;

use hindsolve_storage::Result;

use super::Discovery;
use super::sort::Sorter;
use crate::control::lock;
use crate::enumerate::by_key::chunk::{CHUNK, Chunk, total};
use crate::enumerate::by_key::expand::Word;

const PIECE_KEYS: usize = 8 * CHUNK;

/// A range of keys, and the chunks that reach into it.
struct Piece<'a, K> {
    from: K,
    before: Option<K>,
    chunks: Vec<&'a Chunk<K>>,
}

impl<K: Word> Discovery<'_, K> {
    /// The distinct keys of one layer's chunks, in order, without those of `except`, whose runs are in order.
    pub(super) fn merge(&self, mut chunks: Vec<Chunk<K>>, except: &[Vec<Chunk<K>>]) -> Result<Vec<Chunk<K>>> {
        chunks.sort_unstable_by_key(|chunk| chunk.first);
        let compact = chunks.len() as u64 <= 1 + total(&chunks) * 8 / CHUNK as u64;
        if except.is_empty() && compact && chunks.windows(2).all(|pair| pair[0].last < pair[1].first) {
            return Ok(chunks);
        }
        let (pieces, merged) = (pieces(&chunks), Mutex::new(Vec::new()));
        self.share(pieces.len(), |number, (unpacked, sorter): &mut (Vec<K>, Sorter<K>)| {
            let piece = &pieces[number];
            let mut keys = self.space.zeroed(piece.chunks.iter().map(|chunk| chunk.count).sum())?;
            let gathered = piece.gather(&mut keys, unpacked)?;
            let distinct = sorter.sort_distinct(&mut keys[..gathered]);
            let left = except.iter().try_fold(distinct, |left, run| subtract(&mut keys[..left], run, unpacked))?;
            let mut packed = Vec::new();
            self.packer.pack(chunks[0].layer, &keys[..left], &mut packed)?;
            lock(&merged).append(&mut packed);
            Ok(())
        })?;
        let mut merged = std::mem::take(&mut *lock(&merged));
        merged.sort_unstable_by_key(|chunk| chunk.first);
        Ok(merged)
    }

    /// Adds keys to a set of runs. Each run is under a quarter of the one before, so they are few, and no key is
    /// merged often.
    pub(super) fn settle(&self, runs: &mut Vec<Vec<Chunk<K>>>, mut chunks: Vec<Chunk<K>>) -> Result<()> {
        while let Some(mut smaller) = runs.pop_if(|run| total(run) <= 4 * total(&chunks)) {
            chunks.append(&mut smaller);
        }
        runs.push(self.merge(chunks, &[])?);
        Ok(())
    }
}

/// Cuts at chunks' first keys. A chunk that straddles a cut is unpacked on both sides, so a piece takes in at least
/// twice as many keys as it carries over.
fn pieces<K: Word>(chunks: &[Chunk<K>]) -> Vec<Piece<'_, K>> {
    let mut pieces: Vec<Piece<'_, K>> = Vec::new();
    let mut room = 0;
    for chunk in chunks {
        if room == 0 {
            let mut carried = Vec::new();
            if let Some(previous) = pieces.last_mut() {
                previous.before = Some(chunk.first);
                carried.extend(previous.chunks.iter().filter(|earlier| earlier.last >= chunk.first));
            }
            room = PIECE_KEYS.max(2 * carried.iter().map(|chunk: &&Chunk<K>| chunk.count).sum::<usize>());
            pieces.push(Piece { from: chunk.first, before: None, chunks: carried });
        }
        room = room.saturating_sub(chunk.count);
        pieces.last_mut().into_iter().for_each(|piece| piece.chunks.push(chunk));
    }
    pieces
}

impl<K: Word> Piece<'_, K> {
    /// Copies the keys that are in range to the front of `keys`, and counts them.
    fn gather(&self, keys: &mut [K], unpacked: &mut Vec<K>) -> Result<usize> {
        let mut count = 0;
        for chunk in &self.chunks {
            chunk.unpack(unpacked)?;
            let below = |bound: K| unpacked.partition_point(|&key| key < bound);
            let inside = &unpacked[below(self.from)..self.before.map_or(unpacked.len(), below)];
            keys[count..][..inside.len()].copy_from_slice(inside);
            count += inside.len();
        }
        Ok(count)
    }
}

/// Moves the keys that `except` lacks to the front, and counts them. Only chunks that could hold one are unpacked.
fn subtract<K: Word>(keys: &mut [K], mut except: &[Chunk<K>], unpacked: &mut Vec<K>) -> Result<usize> {
    let (mut kept, mut cursor) = (0, 0);
    unpacked.clear();
    for at in 0..keys.len() {
        let key = keys[at];
        if unpacked.last().is_none_or(|&last| last < key) {
            except = &except[except.partition_point(|chunk| chunk.last < key)..];
            if let Some(chunk) = except.first().filter(|chunk| chunk.first <= key) {
                chunk.unpack(unpacked)?;
                cursor = 0;
            }
        }
        cursor += unpacked[cursor..].iter().take_while(|&&other| other < key).count();
        keys[kept] = key;
        kept += usize::from(unpacked.get(cursor) != Some(&key));
    }
    Ok(kept)
}
