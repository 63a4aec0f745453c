//! A board in the terminal.

use std::collections::HashMap;

use anstyle::AnsiColor;
use hindsolve_query::{Board, Cell, RankedMove, Style, Value};

use crate::terminal::output::Palette;

/// Past these, runs of equal rows or columns are left out.
const WIDEST: usize = 76;
const TALLEST: usize = 30;
/// A board that is still larger than this is not drawn.
const MOST_LINES_OR_COLUMNS: usize = 120;
const WINNING_BITE: char = '*';
const GAP: &str = "…";
const SIDES: [AnsiColor; 2] = [AnsiColor::Red, AnsiColor::Yellow];

/// The board's lines. On a bar of chocolate, the winning ones among `moves` are marked.
pub(crate) fn draw(board: &Board, moves: &[RankedMove], palette: Palette) -> Vec<String> {
    let mut cells = board.rows.clone();
    let marked = board.style == Style::Chocolate && mark_winning_bites(&mut cells, moves);
    let columns = cells.iter().map(Vec::len).max().unwrap_or(0);
    let cell = |row: usize, column: usize| cells[row].get(column).copied().unwrap_or(' ');
    let numbers = written_numbers(board);
    let cell_width = widest(&board.column_labels).max(widest(numbers.values())).max(1);
    let label_width = widest(&board.row_labels);
    let number = |row: usize, column: usize| numbers.get(&(row, column));

    let shown_rows =
        shown(cells.len(), cells.len() > TALLEST && numbers.is_empty(), |row| cells[row] == cells[row - 1]);
    let repeats = |column: usize| (0..cells.len()).all(|row| cell(row, column) == cell(row, column - 1));
    let shown_columns =
        shown(columns, columns * (cell_width + 1) > WIDEST && cell_width > 1 && numbers.is_empty(), repeats);
    if shown_rows.len().max(shown_columns.len()) > MOST_LINES_OR_COLUMNS {
        return Vec::new();
    }

    // Hexagons lie half a cell further right in each row, so their columns are labelled where they begin.
    let is_sheared = board.style == Style::Hexagons;
    let on_edge = |outward, text: String| {
        let owner = board.edges.iter().find(|edge| edge.outward == outward).and_then(|edge| edge.owner);
        owner.map_or(text.clone(), |side| palette.paint(SIDES[side].on_default(), text))
    };
    let line = |label: &str, shift: usize, text_at: &dyn Fn(usize) -> String| {
        let texts = shown_columns.iter().map(|column| column.map_or_else(|| GAP.to_owned(), text_at));
        let gutter = if label_width == 0 { "" } else { " " };
        let (indent, label) =
            (" ".repeat(if is_sheared { shift } else { 2 }), on_edge((-1, 0), format!("{label:>label_width$}")));
        format!("{indent}{label}{gutter}{}", texts.collect::<Vec<_>>().join(" ")).trim_end().to_owned()
    };
    let padding = " ".repeat(cell_width - 1);
    let draw_row = |row: &Option<usize>| match *row {
        Some(row) => line(label(&board.row_labels, row), 2 + row, &|column| match number(row, column) {
            Some(number) => format!("{number:>cell_width$}"),
            None => format!("{padding}{}", paint(board, cell(row, column), palette)),
        }),
        None => format!("  {GAP:>label_width$}"),
    };
    let mut lines: Vec<String> = shown_rows.iter().map(draw_row).collect();
    if !board.column_labels.is_empty() {
        let labels = line("", 1, &|column| match label(&board.column_labels, column) {
            label if board.style == Style::Pits => format!("{label:>0$} ", cell_width - 1),
            label => on_edge((0, -1), format!("{label:>cell_width$}")),
        });
        lines.insert(if is_sheared { 0 } else { lines.len() }, labels);
    }
    lines.extend(marked.then(|| format!("  P is the poison, and {WINNING_BITE} a winning bite")));
    lines.extend(whose_edges(board, palette));
    lines
}

/// Such as `(x's edges: top, bottom)`. A pasted position may keep lines that are in brackets.
fn whose_edges(board: &Board, palette: Palette) -> impl Iterator<Item = String> {
    [Some(0), Some(1), None].into_iter().filter_map(move |owner| {
        let edges = board.edges.iter().filter(|edge| edge.owner == owner);
        let names = Vec::from_iter(edges.map(|edge| edge_name(edge.outward)));
        let whose = match owner {
            Some(side) => palette.paint(SIDES[side].on_default(), format!("{}'s", board.sides.get(side)?)),
            None => "both sides'".to_owned(),
        };
        (!names.is_empty()).then(|| format!("  ({whose} edges: {})", names.join(", ")))
    })
}

fn edge_name((across, down): (i32, i32)) -> String {
    let word = |step: i32, words: [&'static str; 3]| words[(step.signum() + 1) as usize];
    format!("{} {}", word(down, ["top", "", "bottom"]), word(across, ["left", "", "right"])).trim().to_owned()
}

/// The text of each cell that holds a number, by row and column. Holes and stores are told apart by their brackets.
fn written_numbers(board: &Board) -> HashMap<(usize, usize), String> {
    let width = board.numbers.iter().map(|(_, number)| number.to_string().len()).max().unwrap_or(0);
    let write = |&(Cell { row, column }, number): &(Cell, u64)| {
        let text = match (board.style, board.rows.get(row).and_then(|row| row.get(column))) {
            (Style::Pits, Some('S')) => format!("[{number:>width$}]"),
            (Style::Pits, _) => format!("({number:>width$})"),
            _ => number.to_string(),
        };
        ((row, column), text)
    };
    board.numbers.iter().map(write).collect()
}

fn mark_winning_bites(cells: &mut [Vec<char>], moves: &[RankedMove]) -> bool {
    let winning = moves.iter().filter(|ranked| ranked.verdict().value() == Value::Win);
    let mut marked = false;
    for route in winning.filter_map(RankedMove::route) {
        if let Some(cell) = cells.get_mut(route.to.row).and_then(|row| row.get_mut(route.to.column)) {
            (*cell, marked) = (WINNING_BITE, true);
        }
    }
    marked
}

/// The rows or columns to draw, with `None` for a gap. Shortening keeps both ends of each run of equal ones.
fn shown(count: usize, shorten: bool, repeats_previous: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
    let inside_a_run = |at: usize| at > 0 && at + 1 < count && repeats_previous(at) && repeats_previous(at + 1);
    let mut shown: Vec<_> = (0..count).map(|at| Some(at).filter(|&at| !(shorten && inside_a_run(at)))).collect();
    shown.dedup();
    shown
}

fn paint(board: &Board, cell: char, palette: Palette) -> String {
    if let Some(side) = board.pieces.iter().position(|letters| letters.contains(cell)) {
        return palette.paint(SIDES[side].on_default(), cell);
    }
    let colour = match (board.style, cell) {
        (_, ' ') | (Style::Dots, '.') => return " ".to_owned(),
        (_, '.') => AnsiColor::BrightBlack,
        (Style::Discs | Style::Marks, 'x') | (Style::Chocolate, 'P') | (Style::Checkers, 'b' | 'B') => AnsiColor::Red,
        (Style::Discs | Style::Marks, 'o') => AnsiColor::Yellow,
        (Style::Dots, 'A') => AnsiColor::Red,
        (Style::Dots, 'B') => AnsiColor::Yellow,
        (Style::Chocolate, WINNING_BITE) => AnsiColor::Green,
        (Style::Chess, 'a'..='z') => AnsiColor::Cyan,
        _ => return cell.to_string(),
    };
    palette.paint(colour.on_default(), cell)
}

fn label(labels: &[String], at: usize) -> &str {
    labels.get(at).map_or("", String::as_str)
}

fn widest<'a>(labels: impl IntoIterator<Item = &'a String>) -> usize {
    labels.into_iter().map(|label| label.chars().count()).max().unwrap_or(0)
}
