//! A game file for the people who play it.

use super::grid::{CellId, Grid, members};
use super::rules::{Cells, Claim, HOLE, Side};
use super::{FileGame, Move, Position, findings, notation, words};
use crate::{Board, Cell, Edge, Findings, Game, GameError, Guide, Remark, Style};

pub(super) fn cell(game: &FileGame, cell: CellId) -> Cell {
    let (column, row) = game.layout.grid.place(cell);
    Cell { row: row as usize, column: column as usize }
}

fn cells(game: &FileGame, set: u64) -> Vec<Cell> {
    members(set).map(|member| cell(game, member)).collect()
}

pub(super) fn board(game: &FileGame, position: &Position) -> Board {
    let grid = &game.layout.grid;
    let style = if grid.is_hex { Style::Hexagons } else { Style::Squares };
    let mut board = Board::new(style, notation::rows(game, position, ' '))
        .with_row_labels((0..grid.height).map(|row| grid.row_number(row)))
        .with_column_labels((0..grid.width).map(Grid::column_letter));
    board.sides = game.sides[..game.rules.players().len()].to_vec();
    board.pieces =
        game.layout.pieces.map(|own| own.contents().map(|it| game.layout.symbols[usize::from(it)]).collect());
    board.marked = cells(game, game.rules.regions.iter().fold(0, |all, region| all | region.1));
    board.edges = edges(game);
    board
}

/// The edges that a side is to join.
fn edges(game: &FileGame) -> Vec<Edge> {
    let mut edges: Vec<Edge> = Vec::new();
    for (end, &side) in game.rules.ends.iter().flat_map(|end| game.rules.players().iter().map(move |side| (end, side)))
    {
        let regions = end
            .conditions
            .iter()
            .filter_map(|it| if let Claim::Joins(_, regions, _) = &it.claim { Some(regions) } else { None });
        for region in regions.flatten().filter(|_| end.side.is_none_or(|only| only == side)) {
            let Cells::Edge(direction) = region.cells else { continue };
            let outward = direction.step(side);
            match edges.iter_mut().find(|edge| edge.outward == outward) {
                Some(edge) => edge.owner = edge.owner.filter(|&owner| owner == side as usize),
                None => edges.push(Edge {
                    cells: cells(game, game.layout.grid.edge(outward)),
                    outward,
                    owner: Some(side as usize),
                }),
            }
        }
    }
    edges
}

impl Guide<Position, Move> for FileGame {
    fn rules(&self) -> String {
        self.rules
            .about
            .iter()
            .cloned()
            .chain(words::sentences(&self.rules, &self.layout))
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn remark(&self, position: &Position) -> Option<Remark> {
        let (sets, side) = (position.planes.sets(), self.sides[position.side as usize]);
        let count = |side: Side| sets.holding(self.layout.pieces[side as usize]).count_ones();
        if let Some(ending) = self.referee.ending(position, &sets) {
            let mover = if self.layout.is_solo { position.side } else { position.side.other() };
            let shown = ending.checks.iter().fold(0, |all, check| all | check.cells(&sets));
            return Some(
                Remark::new(words::reason(&self.rules, &self.rules.ends[ending.entry], mover)).at(cells(self, shown)),
            );
        }
        Some(match self.legal_moves(position)[..] {
            _ if position.progress.stage > 0 => {
                Remark::new(format!("{side}'s turn goes on")).at(position.progress.focus.map(|focus| cell(self, focus)))
            }
            [Move::PASS] => Remark::new(format!("{side} has no move, and passes")),
            _ if self.layout.has_points && !self.layout.is_solo => Remark::new(
                Side::BOTH.map(|side| format!("{} has {}", self.sides[side as usize], count(side))).join(", "),
            ),
            [] if self.layout.stuck.is_none() || self.layout.is_solo => Remark::new("no move is left"),
            [] => Remark::new(format!("{side} has no move")),
            _ => return None,
        })
    }

    fn pieces(&self) -> &'static str {
        self.letters
    }

    fn arrange(&self, board: &Board, to_move: &str) -> Result<Position, GameError> {
        let rows = board.rows.iter().map(|row| String::from_iter(row).replace(' ', &HOLE.to_string()));
        self.parse_position(&format!("{} {to_move}", rows.collect::<Vec<_>>().join("/")))
    }

    fn file(&self) -> Option<&str> {
        Some(&self.text)
    }

    fn findings(&self) -> Findings {
        findings::findings(self)
    }
}
