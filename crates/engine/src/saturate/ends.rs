//! The ends of a game as diagrams. A set of boards has the last leaf for its members, and leaf 0 for the rest.

use hindsolve_games::Value;
use hindsolve_games::file::Side;
use hindsolve_games::file::grid::{CellId, members};
use hindsolve_games::file::layout::{Class, Condition, Content, Fact, Layout, Tests};

use super::chains;
use super::kernel::{Kernel, Pair};
use super::nodes::{Id, Made};

pub(super) struct Ends<'a, const K: usize> {
    pub kernel: &'a Kernel<'a, K>,
    pub layout: &'a Layout,
}

impl<const K: usize> Ends<'_, K> {
    /// What each side has before any move is looked up: the best that it gets by ending the game at once, or the
    /// result of having no move.
    ///
    /// A finished board is answered by the rules and not by the table, and a move onto one is counted here. So its own
    /// value only has to be no worse for its side than the truth, and is left as simple as it comes.
    pub fn news(&self) -> Made<Pair> {
        let kernel = self.kernel;
        let news = |side: Side| {
            let worst = self.leaf(side, Value::Loss);
            let mut options = match self.layout.stuck.filter(|&stuck| stuck != Value::Loss) {
                Some(stuck) => kernel.chosen(self.can_move(side)?, worst, self.leaf(side, stuck))?,
                None => worst,
            };
            if let Some(moves) = kernel.moves.roots[side as usize] {
                let results = self.by_end(side.other(), worst, |value| Some(self.leaf(side.other(), value)))?;
                options = kernel.offer(side, moves, options, results)?;
            }
            self.by_end(side, options, |value| (value != Value::Loss).then(|| self.leaf(side, Value::Win)))
        };
        Ok([news(Side::First)?, news(Side::Second)?])
    }

    /// The leaf of a finished board with this side to move.
    pub fn leaf(&self, side: Side, value: Value) -> Id {
        self.kernel.leaves.finished(if side == Side::First { value } else { value.opposite() })
    }

    /// With this side to move: `leaf` of the result where an end holds, and elsewhere, or where it gives none, `usual`.
    pub fn by_end(&self, side: Side, usual: Id, leaf: impl Fn(Value) -> Option<Id>) -> Made {
        self.layout.ends[side.other() as usize].iter().rev().try_fold(usual, |later, end| {
            match leaf(end.value.opposite()).unwrap_or(usual) {
                result if result == later => Ok(later),
                result => self.kernel.chosen(self.all(&end.conditions)?, result, later),
            }
        })
    }

    pub fn can_move(&self, side: Side) -> Made {
        let (kernel, all) = (self.kernel, self.kernel.leaves.last());
        let moved =
            kernel.moves.roots[side as usize].map_or(Ok(0), |moves| kernel.offer(Side::First, moves, 0, all))?;
        kernel.chosen(moved, all, 0)
    }

    fn all(&self, conditions: &[Condition]) -> Made {
        conditions.iter().try_fold(self.kernel.leaves.last(), |boards, condition| {
            let (inside, outside) = if condition.is_negated { (0, boards) } else { (boards, 0) };
            self.kernel.chosen(self.fact(&condition.fact)?, inside, outside)
        })
    }

    fn fact(&self, fact: &Fact) -> Made {
        let fixed = |class: Class, cells: u64| {
            members(cells & !self.layout.free).filter(move |&cell| class.has(self.layout.start[usize::from(cell)]))
        };
        match *fact {
            Fact::Matches(ref matches) => {
                matches.iter().try_fold(0, |any, tests| self.kernel.union(any, self.matching(tests)?))
            }
            Fact::Count { class, cells, least, most } => {
                self.counting(class, cells, fixed(class, cells).count() as u32, least..=most)
            }
            Fact::Joins { class, cells, ref links, ref edges } => {
                chains::joining(self.kernel, class, cells, &fixed(class, cells).collect::<Vec<CellId>>(), links, edges)
            }
        }
    }

    fn matching(&self, tests: &Tests) -> Made {
        self.kernel.moves.order.iter().rev().try_fold(self.kernel.leaves.last(), |below, &cell| {
            let fits = |content| tests.iter().all(|test| test.0 != cell || test.1.has(content as Content));
            self.kernel.node_of(|content| Ok(if fits(content) { below } else { 0 }))
        })
    }

    fn counting(&self, class: Class, cells: u64, fixed: u32, wanted: std::ops::RangeInclusive<u32>) -> Made {
        let order = &self.kernel.moves.order;
        let leaf = |count| if wanted.contains(&(fixed + count)) { self.kernel.leaves.last() } else { 0 };
        let mut by_count: Vec<Id> = (0..=order.len() as u32).map(leaf).collect();
        for cell in order.iter().rev() {
            let adds = |content| usize::from(cells >> cell & 1 == 1 && class.has(content as Content));
            let node = |below: &[Id]| self.kernel.node_of(|content| Ok(below[adds(content)]));
            by_count = by_count.windows(2).map(node).collect::<Made<_>>()?;
        }
        Ok(by_count[0])
    }
}
