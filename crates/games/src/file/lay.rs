//! Lays each rule on the board in every place, direction and length.

use std::collections::{BTreeSet, HashSet};

use super::grid::{CellId, MOST_CELLS, Offset, members, set_of};
use super::layout::{
    Class, Condition, Content, End, Event, Fact, Layout, MOST_CONTENTS, Path, Rewrite, Riders, Rule, Stage,
};
use super::rules::{BLOCK, Change, Claim, Clause, EMPTY, HOLE, MoveRule, Output, Rules, Side, Term};
use crate::GameError;

/// The most patterns that a game may come to, over all its rules, places, directions, lengths and sides.
const MOST_LAID: usize = 100_000;
/// Places that are tried and do not fit cost time too.
const MOST_TRIED: usize = 20 * MOST_LAID;

type Laid<T> = Result<T, GameError>;

pub(super) fn lay(rules: &Rules) -> Laid<Layout> {
    let (symbols, contents) = alphabet(rules)?;
    let content = |symbol: &char| symbols.iter().position(|known| known == symbol).unwrap_or(0) as Content;
    let start: Vec<Content> = rules.start.iter().map(content).collect();
    let owned = |side| (0..).zip(&symbols).filter(move |(_, symbol)| rules.owner(**symbol) == Some(side));
    let mut layout = Layout {
        grid: rules.grid,
        free: set_of(members(rules.grid.cells).filter(|&cell| usize::from(start[usize::from(cell)]) < contents)),
        pieces: Side::BOTH.map(|side| Class(set_of(owned(side).map(|(content, _)| content)) as u16)),
        stages: Vec::new(),
        ends: Default::default(),
        stuck: rules.stuck,
        has_points: rules.has_points,
        is_solo: rules.is_solo,
        symbols,
        contents,
        start,
    };
    let mut stages: Vec<Stage> =
        rules.parts.iter().map(|part| Stage { rules: Default::default(), is_optional: part.is_optional }).collect();
    let mut ends: [Vec<End>; 2] = Default::default();
    let mut layer =
        Layer { rules, layout: &layout, side: Side::First, is_exchanged: false, line: 0, laid: 0, tried: 0 };
    for &side in rules.players() {
        for (number, (stage, part)) in stages.iter_mut().zip(&rules.parts).enumerate() {
            for (entry, rule) in part.moves.iter().map(|&entry| (entry, &rules.moves[entry])) {
                if layer.takes(side, rule.side, rule.line) {
                    stage.rules[side as usize].push(layer.rule(entry, rule, number > 0 && !rule.is_anywhere)?);
                }
            }
        }
        for (entry, end) in rules.ends.iter().enumerate() {
            if layer.takes(side, end.side, end.line) {
                ends[side as usize].push(End {
                    entry,
                    value: end.value,
                    conditions: layer.conditions(&end.conditions)?,
                });
            }
        }
    }
    (layout.stages, layout.ends) = (stages, ends);
    Ok(layout)
}

/// The symbols that can stand on the board, and how many of them on a free cell. Their order is part of every key.
fn alphabet(rules: &Rules) -> Laid<(Vec<char>, usize)> {
    let mut letters: BTreeSet<char> = rules.start.iter().copied().filter(|&symbol| symbol != HOLE).collect();
    let (has_blocks, mut blocks_change) = (letters.contains(&BLOCK), false);
    for rule in &rules.moves {
        for change in rule.effects.iter().map(|effect| &effect.1).chain([&rule.change]) {
            let moves_runs = change.right.iter().any(|output| matches!(output, Output::Run(_)));
            for (term, output) in change.left.iter().zip(&change.right) {
                let stays = *output == Output::Keep
                    || *output == Output::Put(BLOCK) && term.symbols == [BLOCK] && !term.is_negated;
                blocks_change |= has_blocks && term.admits(BLOCK) && (moves_runs || !stays);
                blocks_change |= *output == Output::Put(BLOCK) && (moves_runs || !stays);
                let put = if let Output::Put(symbol) = output { Some(symbol) } else { None };
                for &symbol in term.symbols.iter().chain(put).filter(|&&symbol| symbol != BLOCK) {
                    letters.insert(symbol);
                    letters.extend((rule.side.is_none() && !rules.is_solo).then(|| rules.exchanged(symbol)));
                }
            }
        }
    }
    let mut symbols = vec![EMPTY];
    for side in Side::BOTH {
        symbols.extend(letters.iter().filter(|&&letter| rules.owner(letter) == Some(side)));
    }
    let contents = symbols.len() + usize::from(blocks_change);
    if symbols.len() >= MOST_CONTENTS {
        let (kinds, most) = (symbols.len() - 1, MOST_CONTENTS - 2);
        return Err(GameError::new(format!(
            "the game has {kinds} kinds of piece, both sides' together; the limit is {most}"
        )));
    }
    symbols.extend((has_blocks || blocks_change).then_some(BLOCK));
    Ok((symbols, contents))
}

/// One cell of a pattern whose repeats have been given lengths.
struct Slot {
    /// From the pattern's first cell.
    offset: Offset,
    class: Class,
    cells: u64,
    may_be_off: bool,
    fill: Fill,
}

#[derive(Clone, Copy)]
enum Fill {
    Keep,
    Put(Content),
    /// What the slot with this index held.
    Copy(usize),
}

/// A pattern that fits somewhere.
struct Placed {
    rewrite: Rewrite,
    first: Option<CellId>,
    /// The last cell on the right that names a piece of the mover's.
    anchor: Option<CellId>,
    /// The cells that may change, in the pattern's order.
    changed: Vec<CellId>,
}

/// Lays one entry of the file at a time, as one side reads it.
struct Layer<'a> {
    rules: &'a Rules,
    layout: &'a Layout,
    side: Side,
    is_exchanged: bool,
    line: usize,
    laid: usize,
    tried: usize,
}

impl Layer<'_> {
    /// Turns to an entry, if it binds this side.
    fn takes(&mut self, side: Side, only: Option<Side>, line: usize) -> bool {
        (self.side, self.is_exchanged, self.line) = (side, only.is_none() && side == Side::Second, line);
        only.is_none_or(|only| only == side)
    }

    fn rule(&mut self, entry: usize, rule: &MoveRule, is_tied: bool) -> Laid<Rule> {
        let mut effects = Vec::new();
        for (need, change) in &rule.effects {
            let mut by_anchor = vec![Vec::new(); MOST_CELLS];
            for Placed { rewrite, first, .. } in self.placements(change)? {
                first.into_iter().for_each(|first| by_anchor[usize::from(first)].push(rewrite.clone()));
            }
            effects.push((*need, by_anchor));
        }
        let is_anchored = !effects.is_empty()
            || rule
                .next
                .is_some_and(|next| self.rules.parts[next].moves.iter().any(|&it| !self.rules.moves[it].is_anywhere));
        let (mut events, mut seen) = (Vec::new(), HashSet::new());
        for mut placed in self.placements(&rule.change)? {
            let Some(path) = self.path(&placed).filter(|_| !placed.changed.is_empty() || !effects.is_empty()) else {
                continue;
            };
            placed.rewrite.writes.retain(|write| placed.changed.contains(&write.0));
            let (origin, anchor) = (placed.first.filter(|_| is_tied), placed.anchor.filter(|_| is_anchored));
            let event = Event { rewrite: placed.rewrite, origin, anchor };
            if origin.is_some() == is_tied && seen.insert(event.clone()) {
                events.push((event, path));
            }
        }
        let conditions = self.conditions(&rule.conditions)?;
        Ok(Rule {
            entry,
            line: rule.line,
            events,
            riders: Riders { conditions, effects, is_forced: rule.is_forced, next: rule.next },
        })
    }

    /// From the mover's piece that leaves to the one that arrives, or else from the first change to the last.
    fn path(&self, placed: &Placed) -> Option<Path> {
        let Placed { rewrite, changed, .. } = placed;
        let own = self.layout.pieces[self.side as usize];
        let arrives = |cell: &&CellId| rewrite.writes.iter().any(|write| write.0 == **cell && own.has(write.1));
        let leaves = |cell: &&CellId| rewrite.class(**cell, self.layout.any()).0 & !own.0 == 0;
        let to = *changed.iter().rfind(arrives).or(changed.last()).or(placed.anchor.as_ref())?;
        let others = || changed.iter().filter(|&&cell| cell != to);
        Some(Path { from: others().find(leaves).or_else(|| others().next()).copied(), to })
    }

    fn conditions(&mut self, clauses: &[Clause]) -> Laid<Vec<Condition>> {
        clauses.iter().map(|it| Ok(Condition { is_negated: it.is_negated, fact: self.fact(&it.claim)? })).collect()
    }

    fn fact(&mut self, claim: &Claim) -> Laid<Fact> {
        let grid = self.layout.grid;
        Ok(match claim {
            Claim::Matches(pattern) => {
                let distinct: BTreeSet<_> = self.placements(pattern)?.into_iter().map(|it| it.rewrite.tests).collect();
                Fact::Matches(distinct.into_iter().collect())
            }
            &Claim::Count(ref term, least, most) => {
                self.spend(1, 1)?;
                Fact::Count { class: self.class(term), cells: self.cells(term), least, most }
            }
            Claim::Joins(term, edges, along) => {
                let mut links = BTreeSet::new();
                for step in along.directions.iter().map(|direction| direction.step(self.side)) {
                    let pairs = members(grid.cells).filter_map(|cell| Some((cell, grid.neighbour(cell, step)?)));
                    links.extend(pairs.map(|(one, other)| (one.min(other), one.max(other))));
                }
                self.spend(links.len(), links.len())?;
                let edges: BTreeSet<u64> = edges.iter().map(|edge| edge.cells(self.rules, self.side)).collect();
                let (links, edges) = (links.into_iter().collect(), edges.into_iter().collect());
                Fact::Joins { class: self.class(term), cells: self.cells(term), links, edges }
            }
        })
    }

    fn as_read(&self, symbol: char) -> char {
        if self.is_exchanged { self.rules.exchanged(symbol) } else { symbol }
    }

    fn class(&self, term: &Term) -> Class {
        let admitted = (0..).zip(&self.layout.symbols).filter(|(_, symbol)| term.admits(self.as_read(**symbol)));
        Class(set_of(admitted.map(|(content, _)| content)) as u16)
    }

    fn cells(&self, term: &Term) -> u64 {
        term.region.as_ref().map_or(self.layout.grid.cells, |region| region.cells(self.rules, self.side))
    }

    fn spend(&mut self, tried: usize, laid: usize) -> Laid<()> {
        (self.tried, self.laid) = (self.tried + tried, self.laid + laid);
        if self.laid <= MOST_LAID && self.tried <= MOST_TRIED {
            return Ok(());
        }
        let message = format!(
            "laid in every place, direction and length, the rules pass the limit of {MOST_LAID}; use fewer * and +, \
             fewer directions or a smaller board"
        );
        Err(GameError::at_line(self.line, message))
    }

    /// Every place where the pattern fits, by direction and then by length.
    fn placements(&mut self, change: &Change) -> Laid<Vec<Placed>> {
        let (grid, mut placements) = (self.layout.grid, Vec::new());
        for step in change.along.directions.iter().map(|direction| direction.step(self.side)).collect::<Vec<_>>() {
            let reach =
                |side: usize, step: i32| (side - 1).checked_div(step.unsigned_abs() as usize).unwrap_or(MOST_CELLS);
            // A run has its cells on the board, and may have a place off it at each end.
            let longest = reach(grid.width, step.0).min(reach(grid.height, step.1)) + 3;
            for lengths in lengths(&change.left, change.row_length.map_or(longest, |_| change.left.len())) {
                let slots = self.slots(change, &lengths, step);
                let on_board = slots.iter().position(|slot| !slot.may_be_off).map_or(&slots[..], |at| &slots[at..=at]);
                let origins = members(grid.cells).map(|cell| grid.place(cell)).flat_map(|(column, row)| {
                    on_board.iter().map(move |slot| (row - slot.offset.1, column - slot.offset.0))
                });
                let (origins, before) = (origins.collect::<BTreeSet<_>>(), placements.len());
                placements.extend(origins.iter().filter_map(|&(row, column)| self.place(&slots, (column, row))));
                self.spend(origins.len(), placements.len() - before)?;
            }
        }
        Ok(placements)
    }

    fn slots(&self, change: &Change, lengths: &[usize], step: Offset) -> Vec<Slot> {
        let moves_runs = change.right.iter().any(|output| matches!(output, Output::Run(_)));
        let mut fills = Vec::new();
        for (output, &length) in change.right.iter().zip(lengths) {
            let fill = match *output {
                Output::Keep => Fill::Keep,
                Output::Put(symbol) => {
                    let content = self.layout.symbols.iter().position(|&known| known == self.as_read(symbol));
                    content.map_or(Fill::Keep, |content| Fill::Put(content as Content))
                }
                Output::Run(term) => {
                    let first: usize = lengths[..term].iter().sum();
                    fills.extend((first..first + lengths[term]).map(Fill::Copy));
                    continue;
                }
            };
            fills.extend(std::iter::repeat_n(fill, if moves_runs { 1 } else { length }));
        }
        let (across, row_length) = (self.layout.grid.turned(step), change.row_length.unwrap_or(usize::MAX));
        let terms = change.left.iter().zip(lengths).flat_map(|(term, &length)| std::iter::repeat_n(term, length));
        let slot = |(at, (term, fill)): (usize, (&Term, Fill))| {
            let (along, row) = ((at % row_length) as i32, (at / row_length) as i32);
            let offset = (along * step.0 + row * across.0, along * step.1 + row * across.1);
            Slot { offset, class: self.class(term), cells: self.cells(term), may_be_off: term.may_be_off, fill }
        };
        terms.zip(fills).enumerate().map(slot).collect()
    }

    fn place(&self, slots: &[Slot], origin: Offset) -> Option<Placed> {
        let Layout { grid, free, start, pieces, .. } = self.layout;
        let (any, own) = (self.layout.any(), pieces[self.side as usize]);
        let at = |slot: &Slot| grid.at((origin.0 + slot.offset.0, origin.1 + slot.offset.1));
        let mut placed =
            Placed { rewrite: Rewrite::default(), first: at(&slots[0]), anchor: None, changed: Vec::new() };
        for slot in slots {
            let cell = match at(slot) {
                None if slot.may_be_off => continue,
                cell => cell.filter(|cell| slot.cells >> cell & 1 == 1)?,
            };
            if free >> cell & 1 == 0 {
                slot.class.has(start[usize::from(cell)]).then_some(())?;
                continue;
            }
            let class = Some(Class(slot.class.0 & any.0)).filter(|class| class.0 != 0)?;
            placed.rewrite.tests.extend((class != any).then_some((cell, class)));
            match slot.fill {
                Fill::Keep => {}
                Fill::Put(content) => {
                    placed.rewrite.writes.push((cell, content));
                    placed.changed.extend((class != Class::only(content)).then_some(cell));
                    placed.anchor = own.has(content).then_some(cell).or(placed.anchor);
                }
                Fill::Copy(source) => {
                    placed.rewrite.copies.push((cell, at(&slots[source])?));
                    placed.changed.push(cell);
                }
            }
        }
        placed.rewrite.tests.sort_unstable();
        placed.rewrite.writes.sort_unstable();
        placed.rewrite.copies.sort_unstable();
        Some(placed)
    }
}

/// Every way to give the terms lengths that add up to between 1 and `most`, the shortest first.
fn lengths(terms: &[Term], most: usize) -> Vec<Vec<usize>> {
    let mut ways = vec![Vec::new()];
    for term in terms {
        let (least, longest) = term.repeat.map_or((1, 1), |least| (least, most));
        let longer = |way: Vec<usize>| {
            let room = most - way.iter().sum::<usize>();
            (least..=longest.min(room)).map(move |length| [&way[..], &[length]].concat())
        };
        ways = ways.into_iter().flat_map(longer).collect();
    }
    ways.retain(|way| way.iter().any(|&length| length > 0));
    ways
}
