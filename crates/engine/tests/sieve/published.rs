//! Published figures, as far as they take only seconds.

use std::path::Path;

use hindsolve_games::chomp::Chomp;

use crate::Solved;

const MOST_POSITIONS: u64 = 200_000_000;

/// The rows, columns and figure of each line whose bar is small enough.
fn figures(name: &str) -> Vec<(u64, u64, String)> {
    let data = std::env::var_os("HINDSOLVE_DATA").expect("HINDSOLVE_DATA is set");
    let text = std::fs::read_to_string(Path::new(&data).join("figures").join(name)).unwrap();
    let lines = text.lines().filter(|line| line.starts_with(|first: char| first.is_ascii_digit()));
    let fields = lines.map(|line| line.split(',').collect::<Vec<_>>());
    let figures = fields.map(|fields| (fields[0].parse().unwrap(), fields[1].parse().unwrap(), fields[2].to_owned()));
    figures.filter(|&(rows, columns, _)| Chomp::new(rows, columns).unwrap().ranks().total() <= MOST_POSITIONS).collect()
}

#[test]
#[ignore = "needs HINDSOLVE_DATA"]
fn losing_positions_number_as_published() {
    let figures = figures("chomp-losing.csv");
    assert!(figures.len() > 20);
    for (rows, columns, losing) in figures {
        let total = Solved::bar(rows, columns).stats(Default::default()).total();
        assert_eq!(total.losses.to_string(), losing, "{rows}x{columns}");
    }
}

#[test]
#[ignore = "needs HINDSOLVE_DATA"]
fn winning_first_bites_are_as_published() {
    let tables = [(14, 16), (8, 30)].map(|(rows, columns)| Solved::bar(rows, columns).stats_with_bars().bars.unwrap());
    let figures = figures("chomp-bites.csv");
    assert!(figures.len() > 70);
    for (rows, columns, bites) in figures {
        let bar = tables.iter().flatten().find(|bar| (bar.rows, bar.columns) == (rows, columns));
        assert_eq!(bar.map(|bar| bar.bites.join(" ")), Some(bites), "{rows}x{columns}");
    }
}

#[test]
fn eight_by_ten_has_two_winning_bites() {
    let bars = Solved::bar(8, 10).stats_with_bars().bars.unwrap();
    let several: Vec<_> = bars.iter().filter(|bar| bar.bites.len() > 1).collect();
    assert_eq!((several.len(), several[0].bites.join(" ")), (1, "4:9 5:6".to_owned()));
}
