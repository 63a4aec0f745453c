//! The layout of `sieve` tables: the ranks of a Chomp bar's losing positions, and nothing else.
//!
//! The ranks are cut into *units*, which the plan lists. A segment holds an Elias-Fano list for each of its units,
//! and ends with two words for each: the list's offset and its count.

pub mod elias_fano;
mod layout;
mod run;

use std::ops::Range;
use std::sync::Arc;

use hindsolve_games::chomp::{Chomp, Position};
use hindsolve_games::{Game, Key, Value, Verdict};
use hindsolve_storage::{Error, ErrorKind, LazySegment, Result, Segment, SegmentId, Store};

use self::elias_fano::Shape;
pub use self::layout::Layout;
pub use self::run::{List, Run};
use crate::bits::word_at;
use crate::probe::{NUMBERS_AT_ONCE, Probe, Reading};

/// The version of this layout.
pub const ENCODING_VERSION: u32 = 1;
/// The method's name.
pub const NAME: &str = "sieve";

pub(crate) struct Tables;

impl Reading<Chomp> for Tables {
    fn name(&self) -> &'static str {
        NAME
    }

    fn open(&self, game: Arc<Chomp>, store: Store) -> Result<Box<dyn Probe<Chomp>>> {
        open(game, store)
    }
}

/// Opens a table for probing. No segment is read yet.
pub fn open(game: Arc<Chomp>, store: Store) -> Result<Box<dyn Probe<Chomp>>> {
    let root = crate::root(&*game, store.plan())?.filter(|_| store.plan().from.is_some());
    Ok(Box::new(Answers { losing: Losing::open(&game, &store)?, root, game }))
}

/// The name of the segment with this number.
pub fn segment_id(segment: usize) -> SegmentId {
    SegmentId::kept("losing", segment as u64, 0)
}

/// The stored losing positions, by rank.
pub struct Losing {
    layout: Layout,
    segments: Vec<LazySegment>,
}

impl Losing {
    /// Reads the plan.
    pub fn open(game: &Chomp, store: &Store) -> Result<Self> {
        store.plan().require_encoding(ENCODING_VERSION)?;
        let layout = Layout::read(game, store.plan())?;
        let segments = (0..layout.segments()).map(|segment| store.lazy(segment_id(segment))).collect();
        Ok(Self { layout, segments })
    }

    /// Which unit and segment hold what.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Whether the position with this rank is losing.
    #[inline]
    pub fn contains(&self, rank: u64) -> Result<bool> {
        let unit = self.layout.unit_holding(rank);
        let (segment, offset, shape) = self.locate(unit)?;
        let read = |range: Range<u64>| segment.bytes(offset + range.start..offset + range.end);
        Ok(shape.seek(rank - self.layout.ranks_of(unit).start, read)?.found)
    }

    /// A unit's whole list, read and checked.
    pub fn list(&self, unit: usize) -> Result<List<'_>> {
        let (segment, offset, shape) = self.locate(unit)?;
        let bytes = segment.bytes(offset..offset + shape.bytes())?;
        Ok(List::stored(self.layout.ranks_of(unit).start, shape, bytes))
    }

    #[inline]
    fn locate(&self, unit: usize) -> Result<(&Segment, u64, Shape)> {
        let number = self.layout.segment_of(unit);
        let segment = self.segments[number].get()?;
        let at = segment.len().wrapping_sub(16 * (self.layout.units_of(number).end - unit) as u64);
        let entry = segment.bytes(at..at.wrapping_add(16))?;
        let (offset, count) = (word_at(&entry, 0), word_at(&entry, 8));
        let ranks = self.layout.ranks_of(unit);
        if offset > segment.len() || count > segment.len() * 8 {
            return Err(segment.malformed("a list does not fit in it"));
        }
        Ok((segment, offset, Shape::new(ranks.end - ranks.start, count)))
    }
}

struct Answers {
    game: Arc<Chomp>,
    losing: Losing,
    /// Unless it is the whole bar.
    root: Option<Position>,
}

impl Answers {
    #[cold]
    fn outside(&self, position: &Position) -> Error {
        let ranks = self.losing.layout.ranks();
        let (rows, columns) = self.game.turn(ranks.rows(), ranks.columns());
        let position = self.game.format_position(position);
        let message =
            format!("{position} does not fit in this table, whose --from position needs only {rows}x{columns}");
        Error::new(ErrorKind::OutsideTable, message)
    }
}

impl Probe<Chomp> for Answers {
    fn probe(&self, position: &Position) -> Result<Verdict> {
        let (ranks, strips) = (self.losing.layout.ranks(), self.game.strips(position));
        if strips[0] as usize > ranks.columns() || strips.get(ranks.rows()).is_some_and(|&length| length > 0) {
            return Err(self.outside(position));
        }
        let losing = self.losing.contains(ranks.rank(ranks.rows(), strips.iter().copied()))?;
        Ok(Verdict::new(if losing { Value::Loss } else { Value::Win }, None))
    }

    fn segments_total(&self) -> Option<u64> {
        Some(self.losing.segments.len() as u64)
    }

    fn stores_only(&self) -> Option<Value> {
        Some(Value::Loss)
    }

    fn numbers(&self) -> Option<u64> {
        Some(self.losing.layout.ranks().total())
    }

    fn numbers_from(&self, from: u64, wanted: Option<Value>) -> Result<Vec<u64>> {
        let (layout, mut from) = (&self.losing.layout, from);
        if wanted != Some(Value::Loss) {
            return Ok((from..layout.ranks().total()).take(NUMBERS_AT_ONCE).collect());
        }
        let mut found = Vec::new();
        while found.is_empty() && from < layout.ranks().total() {
            let unit = layout.unit_holding(from);
            let ranks = from..layout.ranks_of(unit).end;
            found.extend(self.losing.list(unit)?.run(ranks.clone()).take(NUMBERS_AT_ONCE).map(|offset| from + offset));
            from = ranks.end;
        }
        Ok(found)
    }

    fn numbered(&self, number: u64) -> Result<Option<Position>> {
        let (ranks, whole) = (self.losing.layout.ranks(), self.game.ranks());
        let is_reached = |position: &Position| {
            let fits =
                |root| self.game.strips(position).iter().zip(self.game.strips(root)).all(|(it, most)| it <= most);
            self.root.as_ref().is_none_or(fits)
        };
        let position = (1..ranks.total()).contains(&number).then(|| {
            let mut strips = vec![0; ranks.rows()];
            ranks.unrank(number, &mut strips);
            self.game.position(Key(whole.rank(whole.rows(), strips).into()))
        });
        Ok(position.filter(is_reached))
    }
}
