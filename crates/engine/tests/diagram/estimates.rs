//! Estimates against real tables.

use std::time::Duration;

use hindsolve_engine::diagram::ByDiagram;
use hindsolve_engine::{Basis, Estimate, Method, Request, Resources};

use crate::{Table, game, request};

fn estimate(size: &str, from: &str, distance: bool, keep_every: u32) -> Estimate {
    let game = game(size);
    ByDiagram
        .estimate(&game, &request(&game, from, distance, keep_every), Resources::default(), Duration::ZERO)
        .unwrap()
}

fn assert_near(what: &str, estimated: Option<f64>, real: f64) {
    let ratio = estimated.unwrap() / real;
    assert!((1.0 / 1.5..1.5).contains(&ratio), "{what}: {ratio}");
}

#[test]
fn sizes_are_within_a_half() {
    for (size, from, distance, keep_every) in [
        ("5x4", "", true, 1),
        ("4x6", "", false, 2),
        ("5x5", "334", false, 1),
        ("5x4,k=3", "", false, 1),
        ("4x6,misere", "", true, 1),
        ("5x4,cylinder", "", false, 1),
    ] {
        let game = game(size);
        let real = Table::solve(&game, &request(&game, from, distance, keep_every)).store.table_bytes().unwrap();
        assert_near(size, estimate(size, from, distance, keep_every).table_bytes, real as f64);
    }
}

/// Processor seconds and peak disk, as they were measured on Zen 3 and Zen 4.
#[test]
fn the_long_solves_are_within_a_half_on_time_and_disk() {
    let (whole, book) = (Request::default(), Request::default().with_option("keep-to", 16));
    for (size, request, seconds, disk) in [
        ("6x6", &whole, 14.0, 250e6),
        ("7x6", &whole, 450.0, 7.13e9),
        ("7x7", &book, 4680.0, 11e9),
        ("8x6", &book, 13_620.0, 42e9),
    ] {
        let found = ByDiagram.estimate(&game(size), request, Resources::default(), Duration::ZERO).unwrap();
        assert_eq!(found.basis, Basis::Fitted);
        assert_near(&format!("the disk of {size}"), found.peak_disk_bytes, disk);
        assert_near(&format!("the time of {size}"), ByDiagram.work(&game(size), request).unwrap(), seconds);
    }
}

#[test]
fn boards_past_those_are_extrapolated_and_grow() {
    assert_eq!(estimate("7x6,misere", "", false, 1).basis, Basis::Extrapolated);
    let mut smaller = estimate("8x6", "", false, 1).table_bytes.unwrap();
    for size in ["8x7", "9x7", "13x7"] {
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
