//! Listing the positions that a table holds.

use std::collections::HashSet;
use std::iter;
use std::sync::Arc;

use hindsolve_games::connect::{self, Connect};
use hindsolve_tablebase::sieve;
use xxhash_rust::xxh3::xxh3_64;

use crate::position::GameId;
use crate::{Error, ErrorKind, Position, Result, Table, Value};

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

impl Table {
    /// All the positions, or those that are `ply` moves from [`Table::start`]. Finished ones count, and so do mirror
    /// images. With `wanted`, some or all of those that have another value are left out.
    #[doc(hidden)]
    pub fn contents(&self, ply: Option<u32>, wanted: Option<Value>) -> Result<Contents> {
        let info = self.info()?;
        if !info.complete {
            return Err(Error::new(ErrorKind::Unfinished, "the table is not complete; run its solve command again"));
        }
        if let Some(&game) = self.connect().filter(|_| info.from.is_none()) {
            return Ok(self.connect_contents(game, ply));
        }
        match (self.rules().numbers().filter(|_| ply.is_none()), self.start()) {
            (Some(numbers), _) => {
                // The sieve numbers every position and stores the lost ones, in about two bytes each.
                let is_sieve = info.method == sieve::NAME;
                let is_filtered = is_sieve && wanted == Some(Value::Loss);
                let size = if is_filtered { info.table_bytes / 2 } else { numbers };
                Ok(Contents {
                    size: Some(size as f64),
                    is_filtered,
                    positions: self.numbered_contents(wanted, !is_sieve),
                })
            }
            (None, Some(start)) => {
                Ok(Contents { size: None, is_filtered: false, positions: self.played_contents(start, ply) })
            }
            (None, None) => {
                Err(Error::new(ErrorKind::BadRequest, format!("{} has no start to count plies from", self.game())))
            }
        }
    }

    /// A position of this table's game, which is Connect.
    #[doc(hidden)]
    pub fn wrap_connect(&self, position: connect::Position) -> Position {
        Position { game: GameId(xxh3_64(self.game().as_bytes())), inner: Arc::new(position), annotation: None }
    }

    /// Every way to fill the columns, and to colour the stones. It needs no memory, however large the ply.
    fn connect_contents(&self, game: Connect, ply: Option<u32>) -> Contents {
        let plies = (0..=game.cells()).filter(move |&stones| ply.is_none_or(|ply| stones == ply as usize));
        let fillings = (0..game.width()).fold(vec![1.0; 1], |ways: Vec<f64>, _| {
            let reaching =
                |stones: usize| ways.iter().take(stones + 1).skip(stones.saturating_sub(game.height())).sum();
            (0..ways.len() + game.height()).map(reaching).collect()
        });
        let colourings =
            |stones: usize| (0..stones / 2).map(|at| (stones - at) as f64 / (at + 1) as f64).product::<f64>();
        let size = plies.clone().map(|stones| fillings[stones] * colourings(stones)).sum();

        let table = self.clone();
        let boards = plies
            .flat_map(move |stones| fill(game, 0, stones))
            .flat_map(|filled| subsets(filled, filled.count_ones() / 2).map(move |second| (filled ^ second, second)));
        let positions = boards
            .map(move |(first, second)| Ok(game.with_stones(first, second).ok().map(|it| table.wrap_connect(it))));
        Contents { size: Some(size), is_filtered: false, positions: Box::new(positions) }
    }

    fn numbered_contents(&self, wanted: Option<Value>, with_images: bool) -> Steps {
        let (table, mut next, mut numbers, mut images) = (self.clone(), Some(0), Vec::new().into_iter(), Vec::new());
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

    /// Plays every move, a ply at a time, and holds two plies in memory. With no `ply`, moves must not lead back.
    fn played_contents(&self, start: Position, ply: Option<u32>) -> Steps {
        let (table, mut at) = (self.clone(), 0);
        let (mut waiting, mut following, mut seen) = (vec![start], Vec::new(), HashSet::new());
        let mut step = move || -> Result<Option<Option<Position>>> {
            if waiting.is_empty() {
                (waiting, seen, at) = (std::mem::take(&mut following), HashSet::new(), at + 1);
            }
            let Some(position) = waiting.pop() else { return Ok(None) };
            if ply != Some(at) {
                for next in table.rules().successors(&position)? {
                    // Keys leave out points, and some games have none narrow enough.
                    following.extend(seen.insert(table.format(&next)?).then_some(next));
                }
            }
            Ok(Some(ply.is_none_or(|ply| ply == at).then_some(position)))
        };
        Box::new(iter::from_fn(move || step().transpose()))
    }
}

/// The sets of cells that so many stones can fill, from this column on.
fn fill(game: Connect, column: usize, stones: usize) -> Box<dyn Iterator<Item = u128> + Send> {
    if column == game.width() {
        return Box::new(iter::once(0));
    }
    let room_after = (game.width() - column - 1) * game.height();
    Box::new((stones.saturating_sub(room_after)..=stones.min(game.height())).flat_map(move |height| {
        fill(game, column + 1, stones - height).map(move |rest| rest | ((1 << height) - 1) << game.bit(column, 0))
    }))
}

/// The subsets of `cells` that have `size` members.
fn subsets(cells: u128, size: u32) -> impl Iterator<Item = u128> {
    let lowest = move |count: u32| cells ^ (0..count).fold(cells, |rest, _| rest & (rest - 1));
    // Gosper's step: the lowest run's top member moves up one cell, and the others of the run go to the bottom.
    iter::successors(Some(lowest(size)), move |&set| {
        let carried = (set | !cells).checked_add(set & set.wrapping_neg()).filter(|_| set != 0)? & cells;
        Some(carried | lowest(size - carried.count_ones()))
    })
}
