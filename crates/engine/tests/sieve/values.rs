use std::collections::HashSet;
use std::path::Path;

use hindsolve_games::chomp::Chomp;
use hindsolve_games::{Game, Value};
use hindsolve_storage::{Access, ErrorKind, Store};

use crate::{Solved, minimax};

fn assert_agrees_with_minimax(table: &Solved, root: &[u32]) {
    for (rows, value) in minimax::solve(root) {
        assert_eq!(table.value(&rows).unwrap(), value, "{rows:?} in {}", table.game.spec());
    }
}

#[test]
fn square_thin_and_upright_bars_agree_with_minimax_everywhere() {
    for (rows, columns) in [(1, 1), (1, 9), (9, 1), (2, 70), (70, 2), (3, 46), (4, 14), (14, 4), (8, 6), (7, 7)] {
        assert_agrees_with_minimax(&Solved::bar(rows, columns), &vec![columns as u32; rows as usize]);
    }
}

#[test]
fn two_long_rows_lose_when_they_differ_by_one() {
    let table = Solved::bar(2, 100_000);
    assert!(table.probe.segments_total() > Some(1));
    assert!((1..=100_000).all(|length| table.value(&[length, length - 1]).unwrap() == Value::Loss));
    assert_eq!(table.stats(Default::default()).total().losses, 100_000);
}

#[test]
fn a_root_is_solved_in_the_smallest_bar_that_holds_it() {
    for (rows, columns) in [(20, 30), (30, 20)] {
        let table = Solved::from(rows, columns, Some("6,5,5,2"));
        assert_agrees_with_minimax(&table, &[6; 4]);
        for outside in [&[7][..], &[1; 5]] {
            let error = table.value(outside).unwrap_err();
            assert!(error.kind() == ErrorKind::OutsideTable && error.to_string().contains("4x6"), "{error}");
        }
        let numbered = (0..=table.probe.numbers().unwrap()).filter_map(|number| table.probe.numbered(number).unwrap());
        let numbered: HashSet<Vec<u32>> = numbered.map(|position| table.game.row_lengths(&position)).collect();
        assert_eq!(numbered, minimax::solve(&[6, 5, 5, 2]).into_keys().collect::<HashSet<_>>());
    }
}

#[test]
fn the_golden_table_still_opens() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/chomp-7x5.hs");
    for access in [Access::Mapped, Access::Positioned { cache_bytes: 1 << 20 }] {
        let store = Store::open(&path, access).unwrap();
        assert_agrees_with_minimax(
            &Solved::open(Chomp::new(7, 5).unwrap(), store, tempfile::tempdir().unwrap()),
            &[5; 7],
        );
    }
}
