//! Counts a table whose root reaches only some of the symmetric images of what is stored, by finding them again.

use hindsolve_games::{Game, Key, Layer, Tally};
use hindsolve_storage::{Error, Result, SegmentId, Store};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_key::{Address, Values};
use rayon::prelude::*;

use super::chunk::Chunk;
use super::discovery::discover;
use super::expand::{Audit, Batch, Census, Expand, Parent};
use super::group::Group;
use super::sample::Sample;
use crate::enumerate::rows::Rows;
use crate::{Scheduler, Step, Task};

/// A game seen without its symmetries. Only discovery uses it, so its batches have no values.
struct Unfolded<'a, G>(&'a G);

impl<G: Game> Expand<u128> for Unfolded<'_, G> {
    fn key_bits(&self) -> u32 {
        self.0.key_bits()
    }

    fn has_points(&self) -> bool {
        false
    }

    fn expand(&self, layer: Layer, keys: &[u128], _: Audit, batch: &mut Batch<u128>) -> Result<()> {
        let (game, mut moves) = (self.0, Vec::new());
        batch.clear();
        for position in keys.iter().map(|&key| game.position(Key(key))) {
            if game.outcome(&position).is_none() {
                game.moves(&position, &mut moves);
            }
            batch.parents.push(if moves.is_empty() {
                Parent::Valued(Code::DRAW)
            } else {
                Parent::Moves(moves.len() as u32)
            });
            for after in moves.drain(..).map(|chosen| game.play(&position, chosen)) {
                batch.keys.push(game.key(&after).0);
                batch.layers.push(game.layer(&after));
            }
            if batch.keys.len() >= batch.room {
                break;
            }
        }
        batch.shallowest = batch.layers.iter().copied().min().unwrap_or(Layer(u64::MAX));
        batch.deepest = batch.layers.iter().copied().max().unwrap_or(layer);
        Ok(())
    }

    fn census(&self, keys: &[u128], _: bool) -> Vec<Census> {
        self.0.census(keys, false)
    }

    fn broken(&self, key: u128, rule: &str) -> Error {
        self.0.broken(key, rule)
    }
}

/// Writes the rows of the layers from `first` on, and gives the segments that they are filed under.
pub(super) fn count<G: Game>(
    game: &G,
    root: &G::Position,
    table: &Store,
    first: Layer,
    by_side: bool,
    scheduler: &Scheduler,
) -> Result<Vec<SegmentId>> {
    // Any image of the root has the same counts, and the stored one is sure to have a key that fits.
    let groups = discover(&Unfolded(game), Address::of(game, root), &Sample::default(), scheduler)?;
    let (values, lead) = (Values::new(table.clone()), game.has_points().then_some(0));
    let task = |group: &Group| Task::new(Rows::file(group.file), group.positions as f64).held();
    scheduler.build(&[Step::new("counting", groups.iter().map(task))], |job, out| {
        let count_chunk = |chunk: &Chunk<u128>| {
            let (mut rows, mut keys) = (Rows::default(), Vec::new());
            chunk.unpack(&mut keys)?;
            for position in keys.iter().map(|&key| game.position(Key(key))) {
                let (verdict, over) = (values.get(game, &position)?.verdict(lead), game.outcome(&position).is_some());
                rows.record(Tally::new(chunk.layer.0, game.to_move(&position).filter(|_| by_side), 1), verdict, over);
            }
            job.advance(keys.len() as f64 / groups[job.task].positions as f64).map(|()| rows)
        };
        let chunks = groups[job.task].own_chunks(scheduler.store())?;
        let solved = chunks.par_iter().filter(|chunk| chunk.layer >= first);
        solved.map(count_chunk).try_reduce(Rows::default, |a, b| Ok(a.merge(b)))?.write(out)
    })?;
    Ok(groups.iter().map(|group| group.file).collect())
}
