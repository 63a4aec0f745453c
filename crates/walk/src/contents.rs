//! Listing the positions that a table holds.

use std::collections::HashSet;
use std::iter;

use hindsolve_query::{Error, ErrorKind, Position, Result, Table, Value};
use xxhash_rust::xxh3::xxh3_128_with_seed;

/// A position that waits to be visited, with its share of the list that it is in.
const WAITING_BYTES: usize = 256;
/// A set has a byte beside each member and some room to spare, and holds its old half too while it doubles.
const GROWING_SET_BYTES: usize = 3 * 20;

/// Positions of a table, each once, in an order that depends on the table alone.
pub struct Contents {
    /// About how many there are, or at most, where that is known beforehand.
    pub size: Option<f64>,
    /// Whether they all have the value that was wanted.
    pub is_filtered: bool,
    /// `None` is a step that found nothing, so that a caller is never kept waiting.
    pub positions: Steps,
}

type Steps = Box<dyn Iterator<Item = Result<Option<Position>>> + Send>;

/// All the positions, or those that are `ply` moves from [`Table::start`]. Finished ones count, and so do mirror
/// images. With `wanted`, some or all of those that have another value are left out. Where they can only be found
/// by play, it is an error once that needs more than `memory` bytes.
pub fn contents(table: &Table, ply: Option<u32>, wanted: Option<Value>, memory: u64) -> Result<Contents> {
    let (info, rules) = (table.info()?, table.rules());
    if !info.complete {
        return Err(Error::new(ErrorKind::Unfinished, "the table is not complete; run its solve command again"));
    }
    if let Some((size, positions)) = rules.list(ply) {
        return Ok(Contents { size: Some(size), is_filtered: false, positions: Box::new(positions.map(Ok)) });
    }
    match (rules.numbers().filter(|_| ply.is_none() && rules.holds_every_image()), table.start()) {
        (Some(numbers), _) => {
            // A table that stores one value takes about two bytes for each position.
            let is_filtered = wanted.is_some() && wanted == rules.stores_only();
            let size = if is_filtered { info.table_bytes / 2 } else { numbers };
            let positions = numbered_contents(table, wanted, rules.stores_only().is_none());
            Ok(Contents { size: Some(size as f64), is_filtered, positions })
        }
        (None, Some(start)) => {
            Ok(Contents { size: None, is_filtered: false, positions: played_contents(table, start, ply, memory) })
        }
        (None, None) => {
            Err(Error::new(ErrorKind::BadRequest, format!("{} has no start to count plies from", table.game())))
        }
    }
}

fn numbered_contents(table: &Table, wanted: Option<Value>, with_images: bool) -> Steps {
    let (table, mut next, mut numbers, mut images) = (table.clone(), Some(0), Vec::new().into_iter(), Vec::new());
    let mut step = move || -> Result<Option<Option<Position>>> {
        if let Some(image) = images.pop() {
            return Ok(Some(Some(image)));
        }
        let Some(number) = numbers.next() else {
            let Some(from) = next else { return Ok(None) };
            let found = table.rules().numbers_from(from, wanted)?;
            (next, numbers) = (found.last().map(|last| last + 1), found.into_iter());
            return Ok(Some(None));
        };
        let mut position = table.rules().numbered(number)?;
        if let Some(found) = &position
            && !table.rules().is_counted(found)?
        {
            position = None;
        }
        if let Some(position) = position.as_ref().filter(|_| with_images) {
            images = table.rules().images(position)?;
        }
        Ok(Some(position))
    };
    Box::new(iter::from_fn(move || step().transpose()))
}

/// Plays every move, depth first so that the first positions come at once, and remembers a hash of each.
fn played_contents(table: &Table, start: Position, ply: Option<u32>, memory: u64) -> Steps {
    let (table, mut waiting, mut seen) = (table.clone(), vec![(start, 0)], HashSet::new());
    let mut step = move || -> Result<Option<Option<Position>>> {
        let Some((position, at)) = waiting.pop() else { return Ok(None) };
        // A key leaves out the points won so far. So does a table, but the positions of one ply differ in them.
        let hash = match table.rules().key(&position)?.filter(|_| ply.is_none()) {
            Some(key) => key.0,
            None => xxh3_128_with_seed(table.format(&position)?.as_bytes(), at.into()),
        };
        if seen.contains(&hash) {
            return Ok(Some(None));
        }
        let is_wanted = ply.is_none_or(|ply| ply == at);
        let set_bytes = seen.capacity() * GROWING_SET_BYTES / if seen.len() == seen.capacity() { 1 } else { 3 };
        let moves = if ply == Some(at) || table.outcome(&position)?.is_some() {
            0
        } else {
            table.rules().count_moves(&position)?
        };
        if (set_bytes + (waiting.len() + moves) * WAITING_BYTES) as u64 > memory {
            waiting.clear();
            let cause = "these positions can only be found by play, and that takes more than --memory allows";
            return Err(Error::new(ErrorKind::WillNotFit, format!("{cause}; ask for an earlier --ply")));
        }
        seen.insert(hash);
        if moves > 0 {
            let after = at + u32::from(ply.is_some());
            waiting.extend(table.rules().successors(&position)?.into_iter().rev().map(|next| (next, after)));
        }
        Ok(Some(is_wanted.then_some(position)))
    };
    Box::new(iter::from_fn(move || step().transpose()))
}
