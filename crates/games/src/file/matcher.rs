//! Tests a pattern in all its places at once, by shifts of sets of cells.

use std::collections::BTreeMap;

use super::grid::CellId;
use super::layout::{Class, Condition, Content, Fact, Rewrite, Tests};
use super::position::{Planes, Sets};

/// Tests that lie alike from each of several cells.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub starts: u64,
    tests: Vec<Test>,
}

/// What must stand how far above the start. Most classes have one content or two, which need no loop.
#[derive(Clone, Copy, Debug)]
struct Test {
    shift: CellId,
    contents: [Content; 2],
    others: Class,
}

impl Shape {
    pub fn new(starts: u64, tests: &Tests) -> Self {
        let test = |&(shift, class): &(CellId, Class)| {
            let contents = [class.contents().next(), class.contents().last()].map(Option::unwrap_or_default);
            Test { shift, contents, others: Class(class.0 & !(1 << contents[0] | 1 << contents[1])) }
        };
        Self { starts, tests: tests.iter().map(test).collect() }
    }

    /// The starts from which it matches.
    #[inline(always)]
    pub fn matches(&self, sets: &Sets) -> u64 {
        let mut starts = self.starts;
        for &Test { shift, contents: [one, other], others } in &self.tests {
            starts &= (sets.of(one) | sets.of(other) | sets.holding(others)) >> shift;
        }
        starts
    }
}

/// What a rewrite writes, from cell 0 on.
#[derive(Clone, Debug)]
pub(super) struct Patch {
    cells: u64,
    contents: Planes,
    copies: Vec<(CellId, CellId)>,
}

impl Patch {
    pub fn new(rewrite: &Rewrite) -> Self {
        let cells = super::grid::set_of(rewrite.writes.iter().map(|write| write.0));
        Self { cells, contents: Planes::of(rewrite.writes.iter().copied()), copies: rewrite.copies.clone() }
    }

    /// Writes onto `planes` from `start` on, but for any copies.
    #[inline(always)]
    pub fn written(&self, planes: Planes, start: CellId) -> Planes {
        planes.overlaid(self.cells, &self.contents, start)
    }

    /// The same with the copies, which come from `matched`.
    #[inline(always)]
    pub fn applied(&self, planes: Planes, matched: &Planes, start: CellId) -> Planes {
        let mut planes = self.written(planes, start);
        for &(target, source) in &self.copies {
            planes = planes.with(start + target, matched.get(start + source));
        }
        planes
    }
}

/// A [`Condition`], ready to be tested.
#[derive(Clone, Debug)]
pub(super) struct Check {
    is_negated: bool,
    question: Question,
}

#[derive(Clone, Debug)]
enum Question {
    Matches(Vec<Shape>),
    Count {
        class: Class,
        cells: u64,
        least: u32,
        most: u32,
    },
    /// The links are the lower cells of those of each length.
    Joins {
        class: Class,
        cells: u64,
        links: Vec<(CellId, u64)>,
        edges: Vec<u64>,
    },
}

impl Check {
    pub fn all(conditions: &[Condition]) -> Vec<Self> {
        conditions.iter().map(|it| Self { is_negated: it.is_negated, question: Question::new(&it.fact) }).collect()
    }

    #[inline(always)]
    pub fn all_hold(checks: &[Self], sets: &Sets) -> bool {
        for check in checks {
            if (check.witnesses(sets) == 0) != check.is_negated {
                return false;
            }
        }
        true
    }

    /// 0 unless the fact holds.
    #[inline(always)]
    fn witnesses(&self, sets: &Sets) -> u64 {
        match self.question {
            Question::Matches(ref shapes) => {
                let mut starts = 0;
                for shape in shapes {
                    starts |= shape.matches(sets);
                }
                starts
            }
            Question::Count { class, cells, least, most } => {
                (least..=most).contains(&(sets.holding(class) & cells).count_ones()).into()
            }
            Question::Joins { class, cells, ref links, ref edges } => chain(sets.holding(class) & cells, links, edges),
        }
    }

    /// The cells that make it hold, where there are any to point at.
    pub fn cells(&self, sets: &Sets) -> u64 {
        match &self.question {
            _ if self.is_negated => 0,
            Question::Matches(shapes) => {
                let cells =
                    |shape: &Shape| shape.tests.iter().fold(0, |all, test| all | shape.matches(sets) << test.shift);
                shapes.iter().fold(0, |all, shape| all | cells(shape))
            }
            Question::Count { .. } => 0,
            Question::Joins { .. } => self.witnesses(sets),
        }
    }
}

impl Question {
    fn new(fact: &Fact) -> Self {
        match *fact {
            Fact::Matches(ref matches) => {
                let mut shapes = BTreeMap::new();
                for tests in matches {
                    let start = tests.first().map_or(0, |test| test.0);
                    let tests: Vec<_> = tests.iter().map(|&(cell, class)| (cell - start, class)).collect();
                    *shapes.entry(tests).or_insert(0) |= 1 << start;
                }
                Self::Matches(shapes.into_iter().map(|(tests, starts)| Shape::new(starts, &tests)).collect())
            }
            Fact::Count { class, cells, least, most } => Self::Count { class, cells, least, most },
            Fact::Joins { class, cells, ref links, ref edges } => {
                let mut by_length = BTreeMap::new();
                links.iter().for_each(|&(lower, upper)| *by_length.entry(upper - lower).or_insert(0) |= 1 << lower);
                Self::Joins { class, cells, links: by_length.into_iter().collect(), edges: edges.clone() }
            }
        }
    }
}

/// A chain of these pieces that touches every edge, or 0.
fn chain(mut pieces: u64, links: &[(CellId, u64)], edges: &[u64]) -> u64 {
    while edges.iter().all(|edge| edge & pieces != 0) {
        let seeds = pieces & edges[0];
        let (mut chain, mut before) = (seeds & seeds.wrapping_neg(), 0);
        while chain != before {
            before = chain;
            for &(length, lower) in links {
                chain |= ((chain & lower) << length | chain >> length & lower) & pieces;
            }
        }
        if edges.iter().all(|edge| edge & chain != 0) {
            return chain;
        }
        pieces &= !chain;
    }
    0
}
