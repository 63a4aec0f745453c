//! Reads `along`.

use crate::file::grid::Offset;
use crate::file::rules::{Along, Direction, Side};
use crate::text::quoted;

const ORTHOGONAL: [Offset; 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];
const DIAGONAL: [Offset; 4] = [(1, -1), (1, 1), (-1, 1), (-1, -1)];
const KNIGHT: [Offset; 8] = [(1, -2), (2, -1), (2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2)];
const SQUARE: [Offset; 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
const HEX: [Offset; 6] = [(0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0)];
const MOST_DIRECTIONS: usize = 64;

pub(super) fn along(names: &[&str], is_hex: bool) -> Result<Along, String> {
    let names: Vec<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let mut directions = Vec::new();
    for name in &names {
        let group: &[Offset] = match name.as_str() {
            "all" if is_hex => &HEX,
            "all" => &SQUARE,
            "orthogonal" | "diagonal" | "knight" if is_hex => {
                return Err(format!("`{name}` is for square grids; on a hex grid use `all`, or n, ne, e, s, sw and w"));
            }
            "orthogonal" => &ORTHOGONAL,
            "diagonal" => &DIAGONAL,
            "knight" => &KNIGHT,
            _ => {
                directions.push(direction(name).ok_or_else(|| unknown(name))?);
                &[]
            }
        };
        directions.extend(group.iter().map(|&fixed| Direction { fixed, ..Direction::default() }));
        if directions.len() > MOST_DIRECTIONS {
            return Err(format!("`along` passes the limit of {MOST_DIRECTIONS} directions"));
        }
    }
    Ok(Along { names, directions })
}

/// The sum of a name's letters, unless that goes nowhere.
pub(super) fn direction(name: &str) -> Option<Direction> {
    let mut sum = Direction::default();
    for letter in name.to_lowercase().chars() {
        let (part, (east, south)) = match "nesw".find(letter) {
            Some(at) => (&mut sum.fixed, ORTHOGONAL[at]),
            None => (&mut sum.facing, ORTHOGONAL["frbl".find(letter)?]),
        };
        *part = (part.0 + east, part.1 + south);
    }
    Side::BOTH.iter().all(|&side| sum.step(side) != (0, 0)).then_some(sum)
}

fn unknown(name: &str) -> String {
    format!(
        "{} is no direction; use n, e, s, w or f, r, b, l, sums of them such as ne and ffl, or orthogonal, diagonal, \
         knight or all",
        quoted(name)
    )
}
