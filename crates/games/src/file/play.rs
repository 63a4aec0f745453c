//! Plays by the laid-out rules: the moves, the position after one, and the end.

mod build;

use std::ops::Range;

use super::grid::{CellId, members};
use super::layout::{Class, Path};
use super::matcher::{Check, Patch, Shape};
use super::position::{Planes, Position, Progress, Sets};
use super::rules::{Need, Side};
use super::weights::Weights;
use crate::Value;

/// A move of a game file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    action: u32,
    start: CellId,
}

impl Move {
    /// A pass, or the end of a turn that could go on.
    pub(super) const PASS: Self = Self { action: u32::MAX, start: 0 };
}

/// The events of one rule that lie alike. Its cells count from the event's lowest, the start.
#[derive(Clone, Debug)]
struct Action {
    shape: Shape,
    patch: Patch,
    origin: Option<CellId>,
    anchor: Option<CellId>,
    path: Path,
    entry: usize,
    /// An index into [`Referee::sequels`].
    sequel: Option<usize>,
    /// What it adds to the layer, if that is always the same and nothing follows it.
    gain: Option<u32>,
}

/// What an effect can do from one anchor.
type Matches = Vec<(Shape, Patch)>;

/// What follows a rule's own pattern.
#[derive(Clone, Debug)]
struct Sequel {
    /// Each effect's matches, by anchor.
    effects: Vec<(Need, Vec<Matches>)>,
    next: Option<u8>,
    /// Whether the next part begins at the anchor.
    is_focused: bool,
}

/// Rules of one rank: the forced ones, or the rest.
#[derive(Clone, Debug)]
struct Tier {
    rules: Vec<(Vec<Check>, Range<usize>)>,
    /// Whether a match may be illegal, change nothing or repeat another, so that each has to be played to tell.
    needs_trial: bool,
}

/// One side's choices in one part of a turn.
#[derive(Clone, Debug)]
struct Choices {
    tiers: Vec<Tier>,
    is_optional: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Ending {
    pub entry: usize,
    /// For the side to move.
    pub value: Value,
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug)]
pub(super) struct Referee {
    actions: Vec<Action>,
    sequels: Vec<Sequel>,
    /// By stage and side.
    choices: Vec<[Choices; 2]>,
    /// By the side to move.
    endings: [Vec<Ending>; 2],
    weights: Box<Weights>,
    pieces: [Class; 2],
    stuck: Option<Value>,
    has_points: bool,
    is_solo: bool,
}

impl Referee {
    pub fn position(&self, planes: Planes, side: Side, progress: Progress) -> Position {
        let layer = (0..).zip(&*self.weights).map(|(cell, weights)| weights[usize::from(planes.get(cell))]).sum();
        Position { planes, layer, side, progress }
    }

    #[inline(always)]
    pub fn outcome(&self, position: &Position) -> Option<Value> {
        let sets = position.planes.sets();
        if let Some(ending) = self.ending(position, &sets) {
            return Some(ending.value);
        }
        if self.can_move(position, &sets) { None } else { self.outcome_when_stuck(position, &sets) }
    }

    /// The first end that holds. None does in the middle of a turn.
    #[inline(always)]
    pub fn ending(&self, position: &Position, sets: &Sets) -> Option<&Ending> {
        let endings = if position.progress.stage == 0 { &self.endings[position.side as usize][..] } else { &[] };
        let mut at = 0;
        while at < endings.len() && !Check::all_hold(&endings[at].checks, sets) {
            at += 1;
        }
        endings.get(at)
    }

    #[inline(never)]
    fn outcome_when_stuck(&self, position: &Position, sets: &Sets) -> Option<Value> {
        if self.stuck.is_none() && self.can_move(&Position { side: position.side.other(), ..*position }, sets) {
            return None;
        }
        Some(if self.has_points { Value::of_margin(self.margin(position)) } else { self.stuck.unwrap_or(Value::Draw) })
    }

    /// The pieces of the side to move, less the other's.
    pub fn margin(&self, position: &Position) -> i32 {
        let count = |side: Side| position.planes.sets().holding(self.pieces[side as usize]).count_ones() as i32;
        count(position.side) - count(position.side.other())
    }

    #[inline(always)]
    fn choices(&self, position: &Position) -> &Choices {
        &self.choices[usize::from(position.progress.stage)][position.side as usize]
    }

    /// Visits a tier's matches until `visit` says that it has enough, and tells whether it did.
    #[inline(always)]
    fn any_match(&self, tier: &Tier, position: &Position, sets: &Sets, mut visit: impl FnMut(Move) -> bool) -> bool {
        for (checks, actions) in &tier.rules {
            if !Check::all_hold(checks, sets) {
                continue;
            }
            for (number, action) in (actions.start as u32..).zip(&self.actions[actions.clone()]) {
                let mut starts = action.shape.matches(sets);
                if let Some(origin) = action.origin {
                    starts &= position.progress.focus.map_or(0, |focus| 1 << focus >> origin);
                }
                for start in members(starts) {
                    if visit(Move { action: number, start }) {
                        return true;
                    }
                }
            }
        }
        false
    }

    #[inline(always)]
    pub fn can_move(&self, position: &Position, sets: &Sets) -> bool {
        for tier in &self.choices(position).tiers {
            if self.any_match(
                tier,
                position,
                sets,
                #[inline(always)]
                |it| !tier.needs_trial || self.is_legal(position, it),
            ) {
                return true;
            }
        }
        false
    }

    #[inline(never)]
    fn is_legal(&self, position: &Position, chosen: Move) -> bool {
        self.board_after(position, chosen).is_some_and(|planes| planes != position.planes)
    }

    #[inline(always)]
    pub fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        let (choices, sets, before) = (self.choices(position), position.planes.sets(), moves.len());
        for tier in &choices.tiers {
            if tier.needs_trial {
                self.tried_moves(tier, position, &sets, moves);
            } else {
                self.any_match(
                    tier,
                    position,
                    &sets,
                    #[inline(always)]
                    |chosen| {
                        moves.push(chosen);
                        false
                    },
                );
            }
            if moves.len() > before {
                break;
            }
        }
        if moves.len() == before || choices.is_optional {
            moves.push(Move::PASS);
        }
    }

    #[inline(never)]
    fn tried_moves(&self, tier: &Tier, position: &Position, sets: &Sets, moves: &mut Vec<Move>) {
        let mut reached = Vec::with_capacity(32);
        self.any_match(tier, position, sets, |chosen| {
            if let Some(planes) = self.board_after(position, chosen).filter(|planes| *planes != position.planes) {
                let result = (planes, self.progress_after(position, chosen, planes));
                if !reached.contains(&result) {
                    reached.push(result);
                    moves.push(chosen);
                }
            }
            false
        });
    }

    /// Every legal match, even those that only repeat another, and whether or not a forced move comes first.
    pub fn matches(&self, position: &Position) -> Vec<Move> {
        let mut matches = Vec::new();
        for tier in &self.choices(position).tiers {
            self.any_match(tier, position, &position.planes.sets(), |chosen| {
                matches.extend(self.is_legal(position, chosen).then_some(chosen));
                false
            });
        }
        matches
    }

    /// The board after a match and its effects, unless they forbid it.
    #[inline(always)]
    fn board_after(&self, position: &Position, chosen: Move) -> Option<Planes> {
        let action = &self.actions[chosen.action as usize];
        let planes = action.patch.applied(position.planes, &position.planes, chosen.start);
        match action.sequel {
            None => Some(planes),
            Some(sequel) => self.sequels[sequel].applied(planes, action.anchor.map(|anchor| chosen.start + anchor)),
        }
    }

    /// A turn goes on only if its next part has a move.
    #[inline(never)]
    fn progress_after(&self, position: &Position, chosen: Move, planes: Planes) -> Progress {
        let action = &self.actions[chosen.action as usize];
        let progress = action.sequel.map(|sequel| &self.sequels[sequel]).and_then(|sequel| {
            let focus = action.anchor.filter(|_| sequel.is_focused).map(|anchor| chosen.start + anchor);
            Some(Progress { stage: sequel.next?, focus })
        });
        progress
            .filter(|&progress| self.can_move(&Position { planes, progress, ..*position }, &planes.sets()))
            .unwrap_or_default()
    }

    #[inline(always)]
    pub fn play(&self, position: &Position, chosen: Move) -> Position {
        let side = if self.is_solo { position.side } else { position.side.other() };
        match self.actions.get(chosen.action as usize) {
            Some(Action { patch, gain: Some(gain), .. }) => {
                let planes = patch.written(position.planes, chosen.start);
                Position { planes, layer: position.layer + gain, side, progress: Progress::default() }
            }
            Some(_) => self.play_in_full(position, chosen, side),
            None => Position { side, progress: Progress::default(), ..*position },
        }
    }

    /// `side` is to move once the turn is over.
    #[inline(never)]
    fn play_in_full(&self, position: &Position, chosen: Move, side: Side) -> Position {
        let planes = self.board_after(position, chosen).unwrap_or(position.planes);
        let mut layer = position.layer;
        for cell in planes.differences(&position.planes) {
            let weights = &self.weights[usize::from(cell)];
            layer = layer + weights[usize::from(planes.get(cell))] - weights[usize::from(position.planes.get(cell))];
        }
        let progress = self.progress_after(position, chosen, planes);
        Position { planes, layer, side: if progress.stage == 0 { side } else { position.side }, progress }
    }

    #[inline(always)]
    pub fn keeps_turn(&self, position: &Position, chosen: Move) -> bool {
        self.is_solo || self.choices.len() > 1 && self.turn_goes_on(position, chosen)
    }

    #[inline(never)]
    fn turn_goes_on(&self, position: &Position, chosen: Move) -> bool {
        self.play(position, chosen).progress.stage > 0
    }

    /// The cells that name a move, and the entry of its rule. A pass has neither.
    pub fn origin(&self, chosen: Move) -> Option<(Path, usize)> {
        let Action { path, entry, .. } = self.actions.get(chosen.action as usize)?;
        Some((Path { from: path.from.map(|from| chosen.start + from), to: chosen.start + path.to }, *entry))
    }
}

impl Sequel {
    #[inline(never)]
    fn applied(&self, matched: Planes, anchor: Option<CellId>) -> Option<Planes> {
        let (sets, mut planes) = (matched.sets(), matched);
        for (need, by_anchor) in &self.effects {
            let mut has_matched = false;
            for (shape, patch) in anchor.map_or(&[][..], |anchor| &by_anchor[usize::from(anchor)]) {
                if shape.matches(&sets) != 0 {
                    (planes, has_matched) = (patch.applied(planes, &matched, 0), true);
                }
            }
            if *need == if has_matched { Need::Never } else { Need::Must } {
                return None;
            }
        }
        Some(planes)
    }
}
