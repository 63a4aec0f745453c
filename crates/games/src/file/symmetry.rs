//! Finds a game's symmetries, so that none can be false: the motions of the board that map the start and the laid-out
//! rules onto themselves.

use std::collections::{BTreeMap, BTreeSet};

use super::grid::{CellId, MOST_CELLS, Permutation, members, permuted, set_of};
use super::layout::{Class, Condition, Content, Event, Fact, Layout, MOST_CONTENTS, Rewrite, Riders};
use super::rules::{Rules, Side};
use crate::Value;

/// The identity comes first. They are part of every key, so finding more or fewer needs a new version of the rules.
pub(super) fn symmetries(layout: &Layout) -> Vec<Permutation> {
    let mut motions = layout.grid.motions();
    let content = |cell: CellId| layout.start[usize::from(cell)];
    motions.retain(|motion| members(layout.grid.cells).all(|cell| content(cell) == content(motion[usize::from(cell)])));
    let image = |cells| Side::BOTH.map(|side| Exchange { cells, contents: UNCHANGED }.image(layout, side));
    let original = image(motions[0]);
    motions.iter().copied().filter(|&motion| motion == motions[0] || image(motion) == original).collect()
}

/// An exchange that maps each side's rules onto the other's.
pub(super) fn exchange(layout: &Layout, rules: &Rules) -> Option<Exchange> {
    let mut contents = UNCHANGED;
    for (content, &symbol) in contents.iter_mut().zip(&layout.symbols) {
        *content =
            layout.symbols.iter().position(|&it| it == rules.exchanged(symbol)).map_or(*content, |it| it as Content);
    }
    let motions = layout.grid.motions();
    let original = Side::BOTH.map(|side| Exchange { cells: motions[0], contents: UNCHANGED }.image(layout, side));
    motions.into_iter().map(|cells| Exchange { cells, contents }).find(|exchange| {
        permuted(layout.free, &exchange.cells) == layout.free
            && Side::BOTH.into_iter().all(|side| exchange.image(layout, side.other()) == original[side as usize])
    })
}

const UNCHANGED: [Content; MOST_CONTENTS] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// One side's moves in one part of a turn, whichever entries they came from.
type Moves = BTreeMap<Riders, BTreeSet<Event>>;
/// Neighbouring ends with one result, among which it does not matter which holds first.
type Ends = (Value, BTreeSet<Vec<Condition>>);

/// A motion of the board, together with a renaming of what is on it.
#[derive(Clone, Copy, Debug)]
pub struct Exchange {
    /// Where each cell goes.
    pub cells: Permutation,
    /// What each content becomes.
    pub contents: [Content; MOST_CONTENTS],
}

impl Exchange {
    /// What it makes of one side's rules, with whatever may come in any order put in order.
    fn image(&self, layout: &Layout, side: Side) -> (Vec<Moves>, Vec<Ends>) {
        let mut moves = vec![Moves::new(); layout.stages.len()];
        for (moves, stage) in moves.iter_mut().zip(&layout.stages) {
            for rule in &stage.rules[side as usize] {
                moves
                    .entry(self.riders(&rule.riders))
                    .or_default()
                    .extend(rule.events.iter().map(|it| self.event(&it.0)));
            }
        }
        let ends = layout.ends[side as usize].chunk_by(|one, other| one.value == other.value);
        (
            moves,
            ends.map(|run| (run[0].value, run.iter().map(|end| self.conditions(&end.conditions)).collect())).collect(),
        )
    }

    fn class(&self, class: Class) -> Class {
        Class(set_of(class.contents().map(|content| self.contents[usize::from(content)])) as u16)
    }

    fn tests(&self, tests: &[(CellId, Class)]) -> Vec<(CellId, Class)> {
        sorted(tests.iter().map(|&(cell, class)| (self.cell(cell), self.class(class))))
    }

    fn cell(&self, cell: CellId) -> CellId {
        self.cells[usize::from(cell)]
    }

    fn rewrite(&self, rewrite: &Rewrite) -> Rewrite {
        let copies = sorted(rewrite.copies.iter().map(|&(target, source)| (self.cell(target), self.cell(source))));
        let writes = sorted(rewrite.writes.iter().map(|&(cell, it)| (self.cell(cell), self.contents[usize::from(it)])));
        Rewrite { tests: self.tests(&rewrite.tests), writes, copies }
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
            Fact::Matches(ref matches) => Fact::Matches(sorted(matches.iter().map(|tests| self.tests(tests)))),
            Fact::Count { class, cells, least, most } => {
                Fact::Count { class: self.class(class), cells: permuted(cells, &self.cells), least, most }
            }
            Fact::Joins { class, cells, ref links, ref edges } => {
                let links = links.iter().map(|&(one, other)| (self.cell(one), self.cell(other)));
                let links = sorted(links.map(|(one, other)| (one.min(other), one.max(other))));
                let edges = sorted(edges.iter().map(|&edge| permuted(edge, &self.cells)));
                Fact::Joins { class: self.class(class), cells: permuted(cells, &self.cells), links, edges }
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
