//! Other people's figures.

use std::path::Path;

use hindsolve_engine::{Counts, StatsOptions};
use hindsolve_games::connect::Position;
use hindsolve_games::{Value, Verdict};
use hindsolve_tablebase::Probe;
use hindsolve_tablebase::search::Search;

use crate::{Table, game, request};

/// The lines of a data file that start with a digit, cut into fields.
fn records(file: &str) -> Vec<Vec<String>> {
    let folder = std::env::var_os("HINDSOLVE_DATA").expect("HINDSOLVE_DATA names the folder of reference data");
    let text = std::fs::read_to_string(Path::new(&folder).join(file)).unwrap();
    let lines = text.lines().filter(|line| line.starts_with(|first: char| first.is_ascii_digit()));
    lines.map(|line| line.split([',', ' ']).map(str::to_owned).collect()).collect()
}

/// Steininger's c4 gives this value, and Böck's solver these counts.
#[test]
fn five_by_four_is_drawn_and_has_the_known_number_of_positions() {
    let game = game("5x4");
    let table = Table::solve(&game, &request(&game, "", false, 1));
    assert_eq!(table.probe.probe(&Position::default()).unwrap(), Verdict::new(Value::Draw, None));
    assert_eq!(table.stats(&StatsOptions::default()).unwrap().total().positions(), 3_945_711);
}

#[test]
#[ignore = "needs HINDSOLVE_DATA"]
fn scores_from_late_positions_are_those_of_pons() {
    let game = game("7x6");
    let endgames = records("public/connect/Test_L3_R1").into_iter().step_by(5);
    let middle_games = records("public/connect/Test_L2_R1").into_iter().filter(|record| record[0].len() >= 24);
    let records: Vec<_> = endgames.chain(middle_games.take(20)).collect();
    assert_eq!(records.len(), 220);
    for record in records {
        let request = request(&game, &record[0], true, 1);
        let root = request.root(&game).unwrap().unwrap();
        let verdict = Table::solve(&game, &request).probe.probe(&root).unwrap();
        assert_eq!(game.score(&root, verdict), record[1].parse().ok(), "{}", record[0]);
    }
}

#[test]
#[ignore = "needs HINDSOLVE_DATA"]
fn boards_of_up_to_24_cells_have_the_published_values_and_counts() {
    let counts = records("figures/connect-counts.csv");
    let (mut valued, mut counted) = (0, 0);
    for record in records("figures/connect-values.csv") {
        let game = game(&format!("{}x{}", record[0], record[1]));
        if game.cells() > 24 {
            continue;
        }
        let table = Table::solve(&game, &request(&game, "", true, 1));
        let verdict = table.probe.probe(&Position::default()).unwrap();
        assert_eq!(verdict.value().as_str(), record[2]);
        assert_eq!(verdict.plies_to_end().unwrap_or(game.cells() as u32).to_string(), record[3]);
        valued += 1;

        let row = |row: &Vec<String>| [3, 4, 5].map(|field| row[field].parse().unwrap());
        let rows = counts.iter().filter(|row| row[..2] == record[..2]).map(row);
        let expected: Vec<_> = rows.map(|[wins, draws, losses]| Counts { wins, draws, losses }).collect();
        if !expected.is_empty() {
            let stats = table.stats(&StatsOptions::default()).unwrap();
            assert_eq!(stats.layers.iter().map(|row| row.counts).collect::<Vec<_>>(), expected);
            counted += 1;
        }
    }
    assert!(valued == 5 && counted > 0, "{valued} values and {counted} tables of counts were compared");
}

/// Computed by an independent program: the start's verdict, and the wins, draws and losses.
#[test]
fn misere_and_cylinder_have_the_known_values_and_counts() {
    let cases = [
        ("4x4,misere", Verdict::new(Value::Loss, Some(13)), [49_017, 90_674, 21_338]),
        ("5x4,misere", Verdict::new(Value::Loss, Some(17)), [1_782_377, 1_391_027, 772_307]),
        ("4x4,cylinder", Verdict::new(Value::Draw, None), [53_858, 51_569, 44_974]),
        ("5x4,cylinder", Verdict::new(Value::Draw, None), [1_338_560, 267_826, 1_307_360]),
    ];
    for (size, verdict, [wins, draws, losses]) in cases {
        let table = Table::solve(&game(size), &request(&game(size), "", true, 1));
        assert_eq!(table.probe.probe(&Position::default()).unwrap(), verdict, "{size}");
        assert_eq!(table.stats(&StatsOptions::default()).unwrap().total(), Counts { wins, draws, losses }, "{size}");
    }
    for (size, value) in [("5x5,misere", Value::Win), ("6x4,cylinder", Value::Draw)] {
        let table = Table::solve(&game(size), &request(&game(size), "", false, 1));
        assert_eq!(table.probe.probe(&Position::default()).unwrap().value(), value, "{size}");
    }
}

/// Steele and Larremore, arXiv:2410.05551.
#[test]
fn the_search_finds_misere_seven_by_six_lost() {
    let search = Search::new(&game("7x6,misere"), false);
    assert_eq!(search.probe(&Position::default()).unwrap(), Verdict::new(Value::Loss, None));
}
