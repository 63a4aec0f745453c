use std::time::Duration;

use hindsolve_engine::sieve::Sieve;
use hindsolve_engine::{Basis, Estimate, Method, Request, Resources, Settings};
use hindsolve_games::chomp::Chomp;
use hindsolve_storage::{Error, ErrorKind};

use crate::Solved;

fn estimate(rows: u64, columns: u64) -> Estimate {
    let game = Chomp::new(rows, columns).unwrap();
    Sieve.estimate(&game, &Request::default(), Resources::default(), Duration::ZERO).unwrap()
}

fn refusal(rows: u64, columns: u64, request: Request, memory: u64) -> Error {
    let (game, folder) = (Chomp::new(rows, columns).unwrap(), tempfile::tempdir().unwrap());
    let settings = Settings { resources: Resources::new(None, Some(memory)).unwrap(), ..Settings::default() };
    let error = hindsolve_engine::solve(&Sieve, &game, &request, folder.path(), &settings).err().unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 0, "{error}");
    error
}

#[test]
fn what_cannot_be_done_is_refused_before_anything_is_written() {
    let cases = [
        (refusal(22, 22, Request::default(), 32 << 20), ErrorKind::WillNotFit, "of memory"),
        (refusal(32, 32, Request::default(), 1 << 40), ErrorKind::WillNotFit, "positions"),
    ];
    for (error, kind, cause) in cases {
        assert!(error.kind() == kind && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn the_estimated_size_is_close() {
    for (rows, columns) in [(2, 20_000), (3, 400), (5, 50), (20, 8), (12, 12)] {
        let ratio = estimate(rows, columns).table_bytes.unwrap()
            / Solved::bar(rows, columns).store.table_bytes().unwrap() as f64;
        assert!((0.7..1.4).contains(&ratio), "{rows}x{columns}: {ratio}");
    }
}

#[test]
fn bars_beyond_those_measured_are_marked_as_extrapolated() {
    assert_eq!(estimate(22, 22).basis, Basis::Fitted);
    for (rows, columns) in [(24, 24), (32, 33), (3, 1_000_000), (7, 1000)] {
        let beyond = estimate(rows, columns);
        assert!(beyond.basis == Basis::Extrapolated && beyond.seconds > estimate(20, 20).seconds, "{beyond:?}");
    }
}
