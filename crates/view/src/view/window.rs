//! The part of a board that is sent to the page. A bar of chocolate may have millions of squares.

use std::ops::Range;

use hindsolve_query::{Board, Cell, Style};
use serde_json::json;

/// A side of up to this many cells is sent whole, and a longer one in part.
const WHOLE_SIDE: usize = 64;
const PART_OF_A_SIDE: usize = 16;

pub struct Window {
    rows: Range<usize>,
    columns: Range<usize>,
    board_size: [usize; 2],
}

impl Window {
    /// The window with this corner, or else the one around `focus`, or else the one at the bottom left.
    pub fn new(board: &Board, corner: Option<[usize; 2]>, focus: Option<Cell>) -> Self {
        let (height, width) = (board.rows.len(), board.rows.iter().map(Vec::len).max().unwrap_or(0));
        let around = |cell: Cell| [cell.row, cell.column].map(|middle| middle.saturating_sub(PART_OF_A_SIDE / 2));
        let [top, left] = corner.or(focus.map(around)).unwrap_or([height, 0]);
        Self { rows: span(height, top), columns: span(width, left), board_size: [height, width] }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.rows.contains(&cell.row) && self.columns.contains(&cell.column)
    }

    /// `previous` is the board before the last move, whose heaps may have been longer.
    pub fn cut(&self, board: &Board, previous: Option<&Board>) -> serde_json::Value {
        let rows = |board: &Board| -> Option<Vec<String>> {
            let whole = 0..board.rows.iter().map(Vec::len).max().unwrap_or(0).min(WHOLE_SIDE);
            let columns = if self.board_size[1] <= WHOLE_SIDE { &whole } else { &self.columns };
            let cells = |row: &Vec<char>| columns.clone().map(|at| row.get(at).unwrap_or(&' ')).collect();
            Some(board.rows.get(self.rows.clone())?.iter().map(cells).collect())
        };
        let numbers = board.numbers.iter().filter(|(cell, _)| self.contains(*cell));
        let edges = board
            .edges
            .iter()
            .map(|edge| json!({ "cells": pairs(&edge.cells), "outward": edge.outward, "owner": edge.owner }));
        json!({
            "style": style_name(board.style),
            "rows": rows(board),
            "previous": previous.and_then(rows),
            "numbers": numbers.map(|(cell, number)| ([cell.row, cell.column], number)).collect::<Vec<_>>(),
            "row_labels": board.row_labels.get(self.rows.clone()).unwrap_or_default(),
            "column_labels": board.column_labels.get(self.columns.clone()).unwrap_or_default(),
            "corner": [self.rows.start, self.columns.start],
            "size": self.board_size,
            "sides": board.sides,
            "pieces": board.pieces,
            "edges": Vec::from_iter(edges),
            "marked": pairs(&board.marked),
        })
    }
}

fn span(side: usize, wanted_start: usize) -> Range<usize> {
    if side <= WHOLE_SIDE {
        return 0..side;
    }
    let start = wanted_start.min(side - PART_OF_A_SIDE);
    start..start + PART_OF_A_SIDE
}

fn style_name(style: Style) -> &'static str {
    match style {
        Style::Discs => "discs",
        Style::Marks => "marks",
        Style::Chocolate => "chocolate",
        Style::Heaps => "heaps",
        Style::Chess => "chess",
        Style::Checkers => "checkers",
        Style::Pits => "pits",
        Style::Dots => "dots",
        Style::Squares => "squares",
        Style::Hexagons => "hexagons",
        _ => "letters",
    }
}

pub fn pair(cell: Cell) -> [usize; 2] {
    [cell.row, cell.column]
}

pub fn pairs(cells: &[Cell]) -> Vec<[usize; 2]> {
    cells.iter().copied().map(pair).collect()
}
