//! Counts a table's positions, with a task for each segment.

use hindsolve_games::{Game, Key, Layer, Tally};
use hindsolve_storage::{ErrorKind, Result, SegmentId, SegmentWriter, Store};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_key::{Contents, Extent, require_stored_key};

use super::chunk::CHUNK;
use super::discovery::LANE_BYTES;
use super::expand::Expand;
use super::unpacked::Unpacked;
use crate::enumerate::rows::Rows;
use crate::enumerate::space::Space;
use crate::{Job, Scheduler, Stats, StatsOptions, Step, Task};

/// Writes the rows of the layers from this one on in another way, and gives the segments that they are filed under.
type Recount<'a> = dyn Fn(Layer) -> Result<Vec<SegmentId>> + 'a;

pub(super) fn count(
    rules: &dyn Expand<u128>,
    table: &Store,
    options: &StatsOptions,
    by_side: bool,
    recount: Option<&Recount<'_>>,
    scheduler: &Scheduler,
) -> Result<Stats> {
    let (contents, last) = (Contents::read(table)?, Layer(options.to_ply.unwrap_or(u64::MAX)));
    let (extents, first) = solved_part(contents.extents(), table)?;
    let extents = &extents[..extents.partition_point(|extent| extent.first.layer <= last)];
    let task = |extent: &Extent| Task::new(Rows::file(extent.id), extent.count() as f64).needing(LANE_BYTES).held();
    let space = Space::new(scheduler.store().path(), scheduler.resources().task_memory() / 2);
    let count = |job: &Job<'_>, out: &mut SegmentWriter| {
        let segment = Unpacked::solved(table, &extents[job.task], &space)?;
        let all_bits = segment.layers().flat_map(|(_, keys)| keys).fold(0, |all, key| all | key);
        require_stored_key(Key(all_bits), rules.key_bits(), table)?;
        count_segment(rules, &segment, !options.up_to_symmetry, by_side, job, out)
    };
    let files = match recount {
        Some(recount) => recount(first)?,
        None => {
            scheduler.build(&[Step::new("counting", extents.iter().map(task))], count)?;
            extents.iter().map(|extent| extent.id).collect()
        }
    };

    Rows::require_room(scheduler, files.iter().copied())?;
    let Rows(mut rows) = Rows::read(scheduler.store(), files)?;
    let all = rows.len();
    rows.retain(|row| (first.0..=last.0).contains(&row.layer));
    Ok(Stats {
        complete: extents.len() == contents.extents().len() && rows.len() == all,
        layers: rows,
        ..Stats::default()
    })
}

/// Whether the game names the side to move, and what is stored tells it. A key may leave it out, as that of Dots and
/// Boxes does, or a symmetry exchange the sides, and either soon shows in random play.
pub(super) fn keys_tell_sides<G: Game>(game: &G, root: &G::Position) -> bool {
    /// Few, as the rules may be in an interpreter.
    const PLIES: usize = 2000;
    const LONGEST_GAME: usize = 200;
    let (mut random, mut moves, mut position) = (fastrand::Rng::with_seed(0), Vec::new(), root.clone());
    game.to_move(root).is_some()
        && (1..=PLIES).all(|ply| {
            moves.clear();
            if ply % LONGEST_GAME != 0 && game.outcome(&position).is_none() {
                game.moves(&position, &mut moves);
            }
            let at = random.u64(..).checked_rem(moves.len() as u64);
            position = at.map_or_else(|| root.clone(), |at| game.play(&position, moves[at as usize]));
            game.to_move(&game.position(game.canonical_key(&position))) == game.to_move(&position)
        })
}

/// The deepest run of segments that are there, and the shallowest layer that is sure to lie wholly inside it.
fn solved_part<'a>(extents: &'a [Extent], table: &Store) -> Result<(&'a [Extent], Layer)> {
    for (at, extent) in extents.iter().enumerate().rev() {
        match table.segment(extent.id) {
            Err(error) if error.kind() == ErrorKind::Unfinished => {
                let next = extents.get(at + 1).ok_or(error)?;
                return Ok((&extents[at + 1..], Layer(next.first.layer.0.saturating_add(1))));
            }
            opened => drop(opened?),
        }
    }
    Ok((extents, Layer(0)))
}

fn count_segment(
    rules: &dyn Expand<u128>,
    segment: &Unpacked<u128>,
    apart: bool,
    by_side: bool,
    job: &Job<'_>,
    out: &mut SegmentWriter,
) -> Result<()> {
    // With points, those already won are no part of a stored position.
    let lead = rules.has_points().then_some(0);
    let mut codes = segment.codes().iter().map(|&code| Code(code));
    for (layer, keys) in segment.layers() {
        let mut rows = Rows::default();
        for some in keys.chunks(CHUNK) {
            for (position, code) in rules.census(some, apart).into_iter().zip(&mut codes) {
                let tally = Tally::new(layer.0, position.to_move.filter(|_| by_side), position.images);
                rows.record(tally, code.verdict(lead), position.finished);
            }
            job.advance(some.len() as f64 / segment.len() as f64)?;
        }
        rows.write(out)?;
    }
    Ok(())
}
