use hindsolve_engine::sieve::Sieve;
use hindsolve_engine::{Counts, Settings, StatsOptions};
use hindsolve_games::Value;

use crate::{Solved, minimax};

/// The counts for 1, 2, 3 and more squares.
fn by_minimax(root: &[u32], up_to_symmetry: bool) -> Vec<Counts> {
    let known = minimax::solve(root);
    let mut layers = vec![Counts::default(); root.iter().sum::<u32>() as usize];
    for (rows, &value) in &known {
        let image: Vec<u32> =
            (0..rows[0]).map(|column| rows.iter().filter(|&&row| row > column).count() as u32).collect();
        if !(up_to_symmetry && image > *rows && known.contains_key(&image)) {
            let (wins, losses) = (u64::from(value == Value::Win), u64::from(value == Value::Loss));
            layers[rows.iter().sum::<u32>() as usize - 1] += Counts { wins, draws: 0, losses };
        }
    }
    layers
}

#[test]
fn layers_agree_with_minimax_from_any_root() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..18 {
        let (rows, columns) = [(7, 7), (4, 9), (9, 4)][round % 3];
        let mut root: Vec<u32> = (0..random.usize(1..=rows)).map(|_| random.u32(1..=columns)).collect();
        root.sort_by(|first, second| second.cmp(first));
        let root = if round < 3 { vec![columns; rows] } else { root };
        let text = root.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        let table = Solved::from(rows as u64, columns.into(), Some(&text));
        for up_to_symmetry in [false, true] {
            let stats = table.stats(StatsOptions { up_to_symmetry, ..StatsOptions::default() });
            assert!(stats.complete && stats.layers.iter().map(|row| row.layer).eq(1..=stats.layers.len() as u64));
            let counts: Vec<Counts> = stats.layers.iter().map(|row| row.counts).collect();
            assert_eq!(counts, by_minimax(&root, up_to_symmetry && rows == 7), "{text} in {rows}x{columns}");
        }
    }
}

#[test]
fn the_first_layers_of_a_large_bar_can_be_counted_alone() {
    let (table, corner) = (Solved::bar(12, 13), Solved::from(12, 13, Some("13,13,13,13,13,13,13,13,13,13,13,12")));
    let (whole, first) =
        (table.stats(Default::default()), table.stats(StatsOptions { to_ply: Some(9), ..Default::default() }));
    assert!(!first.complete && first.layers == whole.layers[..9]);
    // A root that is no bar is counted position by position, which checks the shortcut that a bar takes.
    assert_eq!(corner.stats(Default::default()).layers, whole.layers[..155]);
}

#[test]
fn every_bar_has_the_bites_that_minimax_finds() {
    for (rows, columns) in [(5, 8), (8, 5), (1, 3)] {
        let known = minimax::solve(&vec![columns as u32; rows as usize]);
        let bars = Solved::bar(rows, columns).stats_with_bars().bars.unwrap();
        let sizes = (1..=rows).flat_map(|rows| (1..=columns).map(move |columns| (rows, columns)));
        assert!(bars.iter().map(|bar| (bar.rows, bar.columns)).eq(sizes));
        for bar in bars {
            let whole = vec![bar.columns as u32; bar.rows as usize];
            let wins =
                |&(row, column): &(usize, u32)| known.get(&minimax::bite(&whole, row, column)) == Some(&Value::Loss);
            let bites =
                minimax::squares(&whole).filter(wins).map(|(row, column)| format!("{}:{}", row + 1, column + 1));
            assert_eq!(bar.bites, bites.collect::<Vec<_>>(), "{whole:?}");
        }
    }
}

#[test]
fn a_count_reports_its_progress() {
    let (table, settings) = (Solved::bar(3, 40), Settings::default());
    let (options, work) = (StatsOptions { bars: true, ..StatsOptions::default() }, table.folder.path().join("work"));
    hindsolve_engine::count(&Sieve, &table.game, &table.store, &options, &work, &settings).unwrap();
    let progress = settings.control.progress();
    assert!(progress.fraction > 0.999 && progress.activity.contains("row 3 of 3"), "{progress:?}");
}
