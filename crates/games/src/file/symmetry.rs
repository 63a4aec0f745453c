//! Finds a game's symmetries, so that none can be false: the motions of the board that map the start and the laid-out
//! rules onto themselves.

use std::collections::{BTreeMap, BTreeSet};

use super::grid::{CellId, MOST_CELLS, Permutation, members, permuted};
use super::layout::{Condition, Event, Fact, Layout, Rewrite, Riders};

/// The identity comes first. They are part of every key, so finding more or fewer needs a new version of the rules.
pub(super) fn symmetries(layout: &Layout) -> Vec<Permutation> {
    let mut motions = layout.grid.motions();
    let content = |cell: CellId| layout.start[usize::from(cell)];
    motions.retain(|motion| members(layout.grid.cells).all(|cell| content(cell) == content(motion[usize::from(cell)])));
    let original = Image(&motions[0]).of(layout);
    motions.iter().filter(|&motion| *motion == motions[0] || Image(motion).of(layout) == original).copied().collect()
}

/// One side's moves in one part of a turn, whichever entries they came from.
type Moves = BTreeMap<Riders, BTreeSet<Event>>;

/// Moves rules by a motion, and puts in order whatever may come in any order.
struct Image<'a>(&'a Permutation);

impl Image<'_> {
    fn of(&self, layout: &Layout) -> (Vec<Moves>, Vec<BTreeSet<Vec<Condition>>>) {
        let mut moves = Vec::new();
        for rules in layout.stages.iter().flat_map(|stage| &stage.rules) {
            let mut events = Moves::new();
            for rule in rules {
                events
                    .entry(self.riders(&rule.riders))
                    .or_default()
                    .extend(rule.events.iter().map(|it| self.event(&it.0)));
            }
            moves.push(events);
        }
        // Among neighbours with one result, it does not matter which end holds first.
        let ends = layout.ends.iter().flat_map(|ends| ends.chunk_by(|one, other| one.value == other.value));
        let ends = ends.map(|run| run.iter().map(|end| self.conditions(&end.conditions)).collect::<BTreeSet<_>>());
        (moves, ends.collect::<Vec<_>>())
    }

    fn cell(&self, cell: CellId) -> CellId {
        self.0[usize::from(cell)]
    }

    fn cells<T: Ord + Copy>(&self, pairs: &[(CellId, T)]) -> Vec<(CellId, T)> {
        sorted(pairs.iter().map(|&(cell, other)| (self.cell(cell), other)))
    }

    fn rewrite(&self, rewrite: &Rewrite) -> Rewrite {
        let copies = sorted(rewrite.copies.iter().map(|&(target, source)| (self.cell(target), self.cell(source))));
        Rewrite { tests: self.cells(&rewrite.tests), writes: self.cells(&rewrite.writes), copies }
    }

    fn event(&self, event: &Event) -> Event {
        let [origin, anchor] = [event.origin, event.anchor].map(|cell| cell.map(|cell| self.cell(cell)));
        Event { rewrite: self.rewrite(&event.rewrite), origin, anchor }
    }

    fn riders(&self, riders: &Riders) -> Riders {
        let mut effects = Vec::new();
        for (need, by_anchor) in &riders.effects {
            let mut images = vec![Vec::new(); MOST_CELLS];
            for (anchor, matches) in (0..).zip(by_anchor) {
                let moved = matches.iter().map(|rewrite| self.rewrite(rewrite));
                images[usize::from(self.cell(anchor))] =
                    if order_matters(matches) { moved.collect() } else { sorted(moved) };
            }
            effects.push((*need, images));
        }
        Riders { conditions: self.conditions(&riders.conditions), effects, ..*riders }
    }

    fn conditions(&self, conditions: &[Condition]) -> Vec<Condition> {
        sorted(conditions.iter().map(|condition| Condition { fact: self.fact(&condition.fact), ..*condition }))
    }

    fn fact(&self, fact: &Fact) -> Fact {
        match *fact {
            Fact::Matches(ref matches) => Fact::Matches(sorted(matches.iter().map(|tests| self.cells(tests)))),
            Fact::Count { class, cells, least, most } => {
                Fact::Count { class, cells: permuted(cells, self.0), least, most }
            }
            Fact::Joins { class, cells, ref links, ref edges } => {
                let links = links.iter().map(|&(one, other)| (self.cell(one), self.cell(other)));
                let links = sorted(links.map(|(one, other)| (one.min(other), one.max(other))));
                let edges = sorted(edges.iter().map(|&edge| permuted(edge, self.0)));
                Fact::Joins { class, cells: permuted(cells, self.0), links, edges }
            }
        }
    }
}

/// Whether two matches on one board can put different things into one cell.
fn order_matters(matches: &[Rewrite]) -> bool {
    const MOST_COMPARED: usize = 200;
    let clash = |one: &Rewrite, other: &Rewrite| {
        let differs = |&(cell, content)| other.writes.iter().any(|write| write.0 == cell && write.1 != content);
        one != other && !one.excludes(other) && (!one.copies.is_empty() || one.writes.iter().any(differs))
    };
    matches.len() > MOST_COMPARED || matches.iter().any(|one| matches.iter().any(|other| clash(one, other)))
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<BTreeSet<T>>().into_iter().collect()
}
