//! The layout of `saturate` tables: one decision diagram that holds the value of every board of a game file.
//!
//! The plan has the cells from the diagram's top level down. Where exchanging the sides is a symmetry of the rules, it
//! also says how to read a board with the second side to move as one for the first, and only that side is stored.

mod leaves;
mod levels;

use std::sync::Arc;

use hindsolve_games::file::grid::{CellId, members};
use hindsolve_games::file::layout::Content;
use hindsolve_games::file::{FileGame, Position, Side};
use hindsolve_games::{Value, Verdict};
use hindsolve_storage::{LazySegment, Plan, Result, SegmentId, Store};

pub use self::leaves::Leaves;
pub use self::levels::{LevelWriter, Levels};
use crate::probe::{Probe, Reading};

/// The version of this layout.
pub const ENCODING_VERSION: u32 = 1;
/// The method's name.
pub const NAME: &str = "saturate";
/// The table's one segment.
pub const DIAGRAM: SegmentId = SegmentId { stem: "diagram", layer: 0, index: 0, kept: true };

const CELLS: &str = "cells";
const SECOND_CELLS: &str = "second-cells";
const SECOND_CONTENTS: &str = "second-contents";

/// How one side's boards are looked up.
#[derive(Clone, Debug)]
pub struct View {
    /// The side whose diagram is read.
    pub stored: Side,
    /// The cell that each level asks about.
    pub cells: Vec<CellId>,
    /// The child that each content takes.
    pub contents: Vec<Content>,
}

impl View {
    /// Records an order of the cells, and the game's exchange of sides if it has one.
    pub fn record(plan: Plan, game: &FileGame, order: &[CellId]) -> Plan {
        let plan = plan.with_choice(CELLS, order.iter().map(|&cell| cell.into()));
        let Some(exchange) = game.exchange() else { return plan };
        let source = |&cell: &CellId| exchange.cells.iter().position(|&image| image == cell).unwrap_or(0) as u64;
        let contents = exchange.contents[..game.layout().contents].iter().map(|&content| content.into());
        plan.with_choice(SECOND_CELLS, order.iter().map(source)).with_choice(SECOND_CONTENTS, contents)
    }

    /// Each side's.
    pub fn read(game: &FileGame, plan: &Plan) -> Result<[Self; 2]> {
        plan.require_encoding(ENCODING_VERSION)?;
        let (free, contents) =
            (Vec::from_iter(members(game.layout().free)), Vec::from_iter(0..game.layout().contents as u8));
        let shuffled = |name: &str, all: &[u8]| {
            let numbers = plan.choice(name)?;
            match numbers.len() == all.len() && all.iter().all(|&one| numbers.contains(&one.into())) {
                true => Ok(numbers.iter().map(|&number| number as u8).collect()),
                false => Err(plan.unusable(&format!("its {name} are not those of the game"))),
            }
        };
        let first = Self { stored: Side::First, cells: shuffled(CELLS, &free)?, contents: contents.clone() };
        let second = match plan.choice(SECOND_CELLS) {
            Ok(_) => {
                Self { cells: shuffled(SECOND_CELLS, &free)?, contents: shuffled(SECOND_CONTENTS, &contents)?, ..first }
            }
            Err(_) => Self { stored: Side::Second, ..first.clone() },
        };
        Ok([first, second])
    }
}

pub(crate) struct Tables;

impl Reading<FileGame> for Tables {
    fn name(&self) -> &'static str {
        NAME
    }

    fn open(&self, game: Arc<FileGame>, store: Store) -> Result<Box<dyn Probe<FileGame>>> {
        let (views, leaves) = (View::read(&game, store.plan())?, Leaves::new(store.plan().distance));
        Ok(Box::new(Answers { views, leaves, segment: store.lazy(DIAGRAM) }))
    }
}

struct Answers {
    views: [View; 2],
    leaves: Leaves,
    segment: LazySegment,
}

impl Probe<FileGame> for Answers {
    fn probe(&self, position: &Position) -> Result<Verdict> {
        let View { stored, cells, contents } = &self.views[position.side() as usize];
        let levels = Levels::open(self.segment.get()?, cells.len(), contents.len(), self.leaves)?;
        let leaf = levels.leaf(*stored, cells.iter().map(|&cell| contents[usize::from(position.content(cell))]))?;
        let verdict = self.leaves.verdict(leaf);
        let value: Value = if *stored == Side::First { verdict.value() } else { verdict.value().opposite() };
        Ok(Verdict::new(value, verdict.plies_to_end()))
    }

    fn unlisted(&self) -> Option<f64> {
        Some(2.0 * (self.views[0].contents.len() as f64).powi(self.views[0].cells.len() as i32))
    }

    fn segments_total(&self) -> Option<u64> {
        Some(1)
    }
}
