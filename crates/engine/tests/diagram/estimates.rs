//! Estimates against real tables.

use std::time::Duration;

use hindsolve_engine::diagram::ByDiagram;
use hindsolve_engine::{Basis, Estimate, Method, Resources};

use crate::{Table, game, request};

fn estimate(size: &str, from: &str, distance: bool, keep_every: u32) -> Estimate {
    let game = game(size);
    ByDiagram
        .estimate(&game, &request(&game, from, distance, keep_every), Resources::default(), Duration::ZERO)
        .unwrap()
}

#[test]
fn sizes_are_within_a_factor_of_two() {
    let cases = [("5x4", "", true, 1), ("4x6", "", false, 2), ("5x5", "334", false, 1), ("5x4,k=3", "", false, 1)];
    for (size, from, distance, keep_every) in cases {
        let game = game(size);
        let real = Table::solve(&game, &request(&game, from, distance, keep_every)).store.table_bytes().unwrap();
        let ratio = estimate(size, from, distance, keep_every).table_bytes.unwrap() / real as f64;
        assert!((0.5..2.0).contains(&ratio), "{size}: {ratio}");
    }
}

#[test]
fn boards_past_the_full_size_are_extrapolated_and_grow() {
    assert_eq!(estimate("7x6", "", false, 1).basis, Basis::Fitted);
    let mut smaller = estimate("7x6", "", false, 1).table_bytes.unwrap();
    for size in ["7x7", "8x7", "9x7", "13x7"] {
        let Estimate { basis, note, table_bytes, .. } = estimate(size, "", false, 1);
        assert!(basis == Basis::Extrapolated && note.is_some() && table_bytes.unwrap() > 5.0 * smaller, "{size}");
        smaller = table_bytes.unwrap();
    }
}

#[test]
fn every_board_has_finite_figures() {
    let sides = [1, 2, 7, 10, 13];
    for (width, height) in sides.iter().flat_map(|width| sides.map(|height| (width, height))) {
        for line in [2, 4, 13].into_iter().filter(|_| width * height <= 100) {
            let found = estimate(&format!("{width}x{height},k={line}"), "", true, 4);
            let figures = [found.seconds, found.memory_bytes, found.peak_disk_bytes, found.table_bytes];
            assert!(figures.iter().all(|figure| figure.is_some_and(f64::is_normal)), "{width}x{height}: {found:?}");
        }
    }
}
