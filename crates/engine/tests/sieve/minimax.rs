//! Plain minimax on lists of row lengths. It shares no code with the solver or the rules.

use std::collections::HashMap;

use hindsolve_games::Value;

/// The value of every position that play from the root reaches, the empty bar left out.
pub fn solve(root: &[u32]) -> HashMap<Vec<u32>, Value> {
    let mut known = HashMap::new();
    value(root.to_vec(), &mut known);
    known
}

/// What is left after eating a square, counted from 0.
pub fn bite(rows: &[u32], row: usize, column: u32) -> Vec<u32> {
    let lengths = rows.iter().enumerate().map(|(at, &length)| if at < row { length } else { length.min(column) });
    lengths.filter(|&length| length > 0).collect()
}

/// Every square, by row and then column.
pub fn squares(rows: &[u32]) -> impl Iterator<Item = (usize, u32)> {
    rows.iter().enumerate().flat_map(|(row, &length)| (0..length).map(move |column| (row, column)))
}

fn value(rows: Vec<u32>, known: &mut HashMap<Vec<u32>, Value>) -> Value {
    if rows.is_empty() {
        return Value::Win;
    }
    if let Some(&value) = known.get(&rows) {
        return value;
    }
    let best = squares(&rows).map(|(row, column)| value(bite(&rows, row, column), known).opposite()).max().unwrap();
    known.insert(rows, best);
    best
}
