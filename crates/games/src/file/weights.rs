//! Finds a game's layers: a weight for each cell and content, whose sum over the board no move lowers.
//!
//! Simple measures are tried in turn: how many cells hold some contents, and how far along the board those are. One is
//! taken if no move that is left lowers it, and the moves that raise it are then set aside. Each measure outweighs all
//! that are taken after it. Layers are part of every table, so finding other weights needs a new version of the rules.

use std::collections::BTreeSet;

use super::grid::{CellId, MOST_CELLS, Permutation, members};
use super::layout::{Class, Content, Layout, MOST_CONTENTS, Rewrite};

/// No sum of weights then passes 32 bits.
const HEAVIEST: i64 = 1 << 24;
const MOST_MEASURES: usize = 8;

pub(super) type Weights = [[u32; MOST_CONTENTS]; MOST_CELLS];
type Measure = Vec<[i64; MOST_CONTENTS]>;

pub(super) fn weights(layout: &Layout, symmetries: &[Permutation]) -> Box<Weights> {
    let (any, candidates) = (layout.any(), candidates(layout, symmetries));
    let (mut left, mut taken) = (Vec::from_iter(changes(layout)), Vec::new());
    while taken.len() < MOST_MEASURES {
        let raised = |measure: &Measure| {
            let mut gains = left.iter().map(|change| least_gain(measure, change, any));
            gains.try_fold(0, |raised, gain| (gain >= 0).then_some(raised + usize::from(gain > 0)))
        };
        let scored = candidates.iter().rev().filter_map(|measure| Some((raised(measure)?, measure)));
        let Some((1.., best)) = scored.max_by_key(|scored| scored.0) else { break };
        let (raising, level): (Vec<_>, _) = left.into_iter().partition(|change| least_gain(best, change, any) > 0);
        taken.push((best, raising));
        left = level;
    }
    let sum = (1..=taken.len()).rev().find_map(|count| combined(&taken[..count], any));
    let mut weights = Box::new([[0; MOST_CONTENTS]; MOST_CELLS]);
    for (cell, row) in sum.iter().flatten().enumerate() {
        let least = row[..layout.contents].iter().min().copied().unwrap_or(0);
        (0..layout.contents).for_each(|content| weights[cell][content] = (row[content] - least) as u32);
    }
    weights
}

/// Every move, and each single change that an effect makes: effects may overlap, so their cells count one by one.
fn changes(layout: &Layout) -> BTreeSet<Rewrite> {
    let (any, mut changes) = (layout.any(), BTreeSet::new());
    for (_, rule) in layout.rules() {
        changes.extend(rule.events.iter().map(|(event, _)| event.rewrite.clone()));
        for effect in rule.riders.effects.iter().flat_map(|effect| &effect.1).flatten() {
            let written = effect.writes.iter().map(|&(cell, content)| (cell, Class::only(content)));
            for (cell, after) in written.chain(effect.copies.iter().map(|copy| (copy.0, effect.class(copy.1, any)))) {
                for old in effect.class(cell, any).contents() {
                    let change = |new| Rewrite {
                        tests: vec![(cell, Class::only(old))],
                        writes: vec![(cell, new)],
                        copies: vec![],
                    };
                    changes.extend(after.contents().filter(|&new| new != old).map(change));
                }
            }
        }
    }
    changes
}

/// Each is the same on a board and on its symmetric images.
fn candidates(layout: &Layout, symmetries: &[Permutation]) -> Vec<Measure> {
    let [first, second] = layout.pieces;
    let singles = || layout.any().contents().map(Class::only);
    let pairs = singles().flat_map(|one| singles().filter(move |&it| it < one).map(move |it| Class(one.0 | it.0)));
    let classes: Vec<Class> = singles().chain([first, second, Class(first.0 | second.0)]).chain(pairs).collect();
    let mut candidates = Vec::new();
    for [flat, east, south] in [[1, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1], [0, 1, -1]] {
        let height = |cell: CellId| {
            let places = symmetries.iter().map(|symmetry| layout.grid.place(symmetry[usize::from(cell)]));
            places.map(|(column, row)| i64::from(flat + east * column + south * row)).sum::<i64>()
        };
        let unit = members(layout.free).map(height).fold(0, gcd).max(1);
        for (class, sign) in classes.iter().flat_map(|class| [(class, 1), (class, -1)]) {
            let mut measure = vec![[0; MOST_CONTENTS]; MOST_CELLS];
            for cell in members(layout.free) {
                class
                    .contents()
                    .for_each(|it| measure[usize::from(cell)][usize::from(it)] = sign * height(cell) / unit);
            }
            candidates.push(measure);
        }
    }
    candidates
}

fn gcd(one: i64, other: i64) -> i64 {
    if other == 0 { one.abs() } else { gcd(other, one % other) }
}

/// The least that a change can add to a measure.
fn least_gain(measure: &Measure, change: &Rewrite, any: Class) -> i64 {
    let weight = |cell: CellId, content: Content| measure[usize::from(cell)][usize::from(content)];
    let targets = || change.writes.iter().map(|write| write.0).chain(change.copies.iter().map(|copy| copy.0));
    let kept_sources = change.copies.iter().map(|copy| copy.1).filter(|&source| targets().all(|it| it != source));
    let carried = |(cell, is_lost): (CellId, bool)| {
        let copy = change.copies.iter().find(|copy| copy.1 == cell);
        let gain = |old| copy.map_or(0, |copy| weight(copy.0, old)) - if is_lost { weight(cell, old) } else { 0 };
        change.class(cell, any).contents().map(gain).min().unwrap_or(0)
    };
    let olds = targets().map(|cell| (cell, true)).chain(kept_sources.map(|cell| (cell, false)));
    change.writes.iter().map(|&(cell, content)| weight(cell, content)).sum::<i64>() + olds.map(carried).sum::<i64>()
}

/// The sum in which each measure weighs just enough for its moves to gain, or `None` if that is too heavy.
fn combined(taken: &[(&Measure, Vec<Rewrite>)], any: Class) -> Option<Measure> {
    let mut sum = vec![[0; MOST_CONTENTS]; MOST_CELLS];
    for (measure, raising) in taken.iter().rev() {
        let times = |change| (-least_gain(&sum, change, any)).div_euclid(least_gain(measure, change, any)) + 1;
        let times = raising.iter().map(times).fold(0, i64::max);
        for (total, weight) in sum.as_flattened_mut().iter_mut().zip(measure.as_flattened()) {
            *total = Some(*total + times * weight).filter(|total| total.abs() <= HEAVIEST)?;
        }
    }
    Some(sum)
}
