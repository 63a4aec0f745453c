//! A game file's boards as arrays of numbers, and a column for each of its moves.
//!
//! The first side's kinds of piece count up from 1 and the second's down from -1, each in the order of their letters.

use std::collections::{BTreeMap, BTreeSet};

use super::grid::CellId;
use super::layout::{Class, Content, Event, Path, Rule};
use super::notation::{evident_side, format_path};
use super::position::{Planes, Progress};
use super::rules::{BLOCK, Side};
use super::{FileGame, Position};
use crate::guide::listed;
use crate::hooks::require_cells;
use crate::{Arrays, GameError};

const BLOCK_NUMBER: i8 = 99;

impl FileGame {
    /// Whether 2 stands for no piece of the first side's, and may stand for the second's only one.
    fn two_is_second(&self) -> bool {
        self.layout.pieces.map(|own| own.0.count_ones()) == [1, 1]
    }

    fn content_of(&self, number: i8) -> Option<Content> {
        let [first, second] = self.layout.pieces;
        match number {
            0 => Some(0),
            2 if self.two_is_second() => second.contents().next(),
            BLOCK_NUMBER => self.layout.symbols.iter().position(|&symbol| symbol == BLOCK).map(|at| at as Content),
            _ => if number > 0 { first } else { second }.contents().nth(usize::from(number.unsigned_abs()) - 1),
        }
    }

    /// Such as `0 for ., 1 for x or -1 for o`.
    fn legend(&self) -> String {
        let symbol = |number| Some(self.layout.symbols[usize::from(self.content_of(number)?)]);
        let numbers = (0..=i8::MAX).chain((i8::MIN..0).rev());
        listed(&Vec::from_iter(numbers.filter_map(|number| Some(format!("{number} for {}", symbol(number)?)))), "or")
    }

    fn read_cell(&self, cell: CellId, number: i8) -> Result<Content, String> {
        let (layout, name) = (&self.layout, || self.layout.grid.name(cell));
        let content = self.content_of(number);
        let content = content.ok_or_else(|| format!("has no piece at {}: a cell is {}", name(), self.legend()))?;
        match layout.free >> cell & 1 {
            1 if usize::from(content) < layout.contents => Ok(content),
            1 => Err(format!("has a block at {}, where the game has none", name())),
            _ if layout.grid.cells >> cell & 1 == 0 && number == 0 => Ok(0),
            _ if layout.grid.cells >> cell & 1 == 0 => Err(format!("is not 0 at {}, which is no cell", name())),
            // A block that never changes may be left out.
            _ if matches!(number, 0 | BLOCK_NUMBER) => Ok(layout.start[usize::from(cell)]),
            _ => Err(format!("has a piece on the block at {}", name())),
        }
    }

    fn read_array(&self, cells: &[i8], side: Option<usize>) -> Result<Position, String> {
        require_cells(cells, self.shape(), self.two_is_second())?;
        let read = |planes: Planes, (cell, &number)| Ok::<_, String>(planes.with(cell, self.read_cell(cell, number)?));
        let planes = (0..).zip(cells).try_fold(Planes::default(), read)?;
        let side = match side {
            Some(1) if self.layout.is_solo => return Err("is of a game with no second player to move".to_owned()),
            Some(side) => Side::BOTH[side % 2],
            // Where pieces move or a side may pass, even the first board may come again, with the other side to move.
            None => evident_side(self, &planes)
                .filter(|_| self.layout.is_solo || self.only_places())
                .ok_or("does not say who is to move; give to_move")?,
        };
        Ok(self.referee.position(planes, side, Progress::default()))
    }

    /// What a move may leave on the cell that it ends on.
    fn left_by(&self, rule: &Rule, Event { rewrite, .. }: &Event, to: CellId) -> Class {
        let written = rewrite.writes.iter().find(|write| write.0 == to).filter(|_| rule.riders.effects.is_empty());
        written.map_or(self.layout.any(), |write| Class::only(write.1))
    }

    /// What may follow the cells in the name of one of these events, which have one path: see `format_move`.
    fn suffixes(&self, events: &[(&Rule, &Event)], to: CellId) -> BTreeSet<String> {
        let mut suffixes = BTreeSet::from([String::new()]);
        for (at, &(rule, event)) in events.iter().enumerate() {
            let may_meet = |other: &Event| other.origin == event.origin || other.origin.and(event.origin).is_none();
            let others = events[..at].iter().chain(&events[at + 1..]);
            let rivals = Vec::from_iter(others.filter(|it| may_meet(it.1) && !it.1.rewrite.excludes(&event.rewrite)));
            let left = self.left_by(rule, event, to);
            if !rivals.is_empty() {
                suffixes.extend(left.contents().map(|it| format!("={}", self.layout.symbols[usize::from(it)])));
            }
            if rivals.iter().any(|(rule, rival)| self.left_by(rule, rival, to).0 & left.0 != 0) {
                suffixes.extend((1..=1 + rivals.len()).map(|number| format!(":{number}")));
            }
        }
        suffixes
    }
}

impl Arrays<Position> for FileGame {
    fn shape(&self) -> (usize, usize) {
        (self.layout.grid.height, self.layout.grid.width)
    }

    fn parse_array(&self, cells: &[i8], side: Option<usize>) -> Result<Position, GameError> {
        self.read_array(cells, side).map_err(|fault| GameError::new(format!("the board {fault}")))
    }

    fn move_columns(&self) -> Vec<String> {
        let (layout, mut moves) = (&self.layout, BTreeSet::new());
        for rules in layout.stages.iter().flat_map(|stage| &stage.rules) {
            let mut by_path = BTreeMap::<Path, Vec<_>>::new();
            for rule in rules {
                rule.events.iter().for_each(|(event, path)| by_path.entry(*path).or_default().push((rule, event)));
            }
            for (path, events) in by_path {
                moves.extend(
                    self.suffixes(&events, path.to).into_iter().map(|suffix| (!suffix.is_empty(), path, suffix)),
                );
            }
        }
        let named = moves.into_iter().map(|(_, path, suffix)| format_path(&layout.grid, path) + &suffix);
        let pass = (layout.stuck.is_none() || layout.stages[0].is_optional).then_some("pass");
        let stop = layout.stages[1..].iter().any(|stage| stage.is_optional).then_some("stop");
        named.chain(pass.into_iter().chain(stop).map(str::to_owned)).collect()
    }
}
