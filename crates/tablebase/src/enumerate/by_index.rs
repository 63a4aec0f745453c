//! The layout of `enumerate` tables that are stored by index.
//!
//! No key is stored: a game's [`Index`] says where each position's verdict lies.

mod blocks;
mod layout;
mod palette;
mod tiers;

use std::sync::Arc;

use hindsolve_games::{Effect, Game, GameError, Index, Layer, Place, Verdict, place_of};
use hindsolve_storage::{Error, ErrorKind, LazySegment, Result, Store};

pub use self::blocks::{Packed, SegmentPacker};
pub use self::layout::{Layout, Span};
pub use self::palette::BLOCK;
use super::{Code, clock_limit};
use crate::Probe;

/// The choice whose presence in a plan marks a table stored by index.
pub const INDEXED: &str = "indexed";
/// The version of this layout. [`Layout::read`] knows the earlier one too.
pub const ENCODING_VERSION: u32 = 2;

/// Opens a table for probing. No segment is read yet.
pub fn open<G: Game>(game: Arc<G>, store: Store) -> Result<Box<dyn Probe<G>>> {
    let values = Values::open(&store, index_of(&*game)?.layers())?;
    Ok(Box::new(Table { game, values }))
}

/// The index of a game that must have one.
pub fn index_of<G: Game>(game: &G) -> Result<&dyn Index<G::Position>> {
    let missing = || Error::new(ErrorKind::Incompatible, format!("{} has no index to store a table by", game.spec()));
    game.index().ok_or_else(missing)
}

/// The error for a game whose index, moves and unmoves disagree.
#[cold]
pub fn broken_rule<G: Game>(game: &G, cause: &GameError) -> Error {
    Error::new(ErrorKind::BrokenRule, format!("{} breaks a rule: {cause}", game.spec()))
}

/// A table's verdicts by place. It knows no game.
pub struct Values {
    layout: Layout,
    segments: Vec<LazySegment>,
}

impl Values {
    /// Opens a table, unless it was made for other layers than these.
    pub fn open(store: &Store, layers: Vec<(Layer, u64)>) -> Result<Self> {
        let layout = Layout::read(store.plan(), layers)?;
        Ok(Self { segments: layout.spans().iter().map(|span| store.lazy(span.id)).collect(), layout })
    }

    /// Where the verdicts lie.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The verdict at a place in one of the layers. A place that no position has gives an arbitrary one.
    #[inline]
    pub fn get(&self, place: Place) -> Result<Code> {
        let (segment, slot) = self.layout.locate(place);
        blocks::read(self.segments[segment].get()?, self.layout.spans()[segment].ranks(), slot)
    }
}

/// The verdict of any position: stored, finished, or found by looking one ply ahead. The solver and the probe
/// both come here, so that they agree on the positions that the index declines.
pub fn evaluate<G: Game>(
    game: &G,
    layout: &Layout,
    position: &G::Position,
    stored: &dyn Fn(Place) -> Result<Code>,
) -> Result<Code> {
    let index = index_of(game)?;
    let at_once = |position: &G::Position| match place_of(game, index, layout.layers(), position) {
        Ok(Some(place)) => stored(place).map(Some),
        Ok(None) => game.outcome(position).map(|outcome| Code::finished(game, position, outcome)).transpose(),
        Err(cause) => Err(broken_rule(game, &cause)),
    };
    if let Some(code) = at_once(position)? {
        return Ok(code);
    }
    let outside = || {
        let message = format!("the index of {} leaves out {:?}", game.spec(), game.format_position(position));
        Error::new(ErrorKind::OutsideTable, message)
    };
    let mut moves = Vec::new();
    game.moves(position, &mut moves);
    let mut best = None;
    for chosen in moves {
        let after = game.play(position, chosen);
        let code = at_once(&after)?.ok_or_else(outside)?;
        best = best.max(Some(match clock_limit(game) {
            Some(_) if game.layer(&after) != game.layer(position) => code.before_zeroing(),
            Some(limit) if code.round() >= limit => Code::DRAW,
            _ => code.before(Effect::of(game, position, chosen, &after))?,
        }));
    }
    best.ok_or_else(outside)
}

struct Table<G> {
    game: Arc<G>,
    values: Values,
}

impl<G: Game> Probe<G> for Table<G> {
    fn probe(&self, position: &G::Position) -> Result<Verdict> {
        Ok(self.code(position)?.verdict_at(&*self.game, position))
    }

    fn code(&self, position: &G::Position) -> Result<Code> {
        evaluate(&*self.game, self.values.layout(), position, &|place| self.values.get(place))
    }

    fn segments_total(&self) -> Option<u64> {
        Some(self.values.segments.len() as u64)
    }

    fn numbers(&self) -> Option<u64> {
        Some(self.values.layout().numbers())
    }

    fn numbered(&self, number: u64) -> Result<Option<G::Position>> {
        let index = index_of(&*self.game)?;
        Ok(self.values.layout().place(number).and_then(|place| index.unrank(place)))
    }
}
