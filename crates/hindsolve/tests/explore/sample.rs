//! `sample`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Desk;

fn rows(desk: &Desk, arguments: &str) -> Vec<Value> {
    let run = desk.run(&format!("sample {arguments} --format json"));
    assert_eq!(run.status, Some(0), "{run:?}");
    run.objects()
}

fn column(rows: &[Value], field: &str) -> Vec<String> {
    rows.iter().map(|row| row[field].as_str().map_or_else(|| row[field].to_string(), str::to_owned)).collect()
}

#[test]
fn samples_are_unfinished_positions_with_the_values_that_query_gives() {
    let desk = Desk::new();
    for (game, spelling) in [("connect:4x4,k=3", "played"), ("chomp:4x5", "position"), ("checkers:2", "position")] {
        desk.ok(&format!("solve {game} --distance"));
        let samples = rows(&desk, &format!("{game} -n 200"));
        let spelt =
            column(&samples, spelling).into_iter().map(|text| if text.is_empty() { "start".into() } else { text });
        let input = spelt.collect::<Vec<_>>().join("\n");
        let answers = desk.feed(&format!("query {game} --batch - --format json"), input.as_bytes()).objects();
        for field in ["value", "plies_to_end", "score", "moves"] {
            assert_eq!(column(&samples, field), column(&answers, field), "{game}: {field}");
        }
        assert_eq!(column(&answers, "finished"), ["false"; 200]);
        assert!(BTreeSet::from_iter(column(&samples, "position")).len() > 30, "{game}");
    }
}

#[test]
fn a_seed_fixes_the_positions_in_every_format() {
    let desk = Desk::new();
    desk.ok("solve connect:4x4 -o t");
    let samples = rows(&desk, "t -n 50 --ply 9 --seed 5");
    assert_ne!(samples, rows(&desk, "t -n 50 --ply 9 --seed 6"));
    assert!(column(&samples, "position").iter().all(|grid| grid.matches(['x', 'o']).count() == 9));

    let csv = desk.ok("sample t -n 50 --ply 9 --seed 5");
    let mut lines = csv.lines();
    assert_eq!(
        lines.next(),
        Some("position,ply,value,plies_to_end,score,best_moves,played,best_move,ends_game,notes,good_moves")
    );
    assert_eq!(lines.map(|line| line.split(',').next().unwrap()).collect::<Vec<_>>(), column(&samples, "position"));
}

#[test]
fn unique_samples_run_out_and_so_do_plies() {
    let desk = Desk::new();
    let piles = BTreeSet::from_iter(column(&rows(&desk, "takeaway:9,take=1-3 -n 5 --ply 2 --unique"), "position"));
    assert_eq!(Vec::from_iter(piles), ["3", "4", "5", "6", "7"]);
    desk.fails("sample takeaway:9,take=1-3 -n 6 --ply 2 --unique", 2, "only 5 of the 6");
    desk.fails("sample takeaway:9,take=1-3 -n 1 --ply 9", 2, "no unfinished position at ply 9");
}

#[test]
fn filters_keep_just_those_samples_of_the_same_seed() {
    let desk = Desk::new();
    desk.ok("solve connect:4x4,k=3 --distance -o t");
    let is_long = |row: &Value| row["plies_to_end"].as_u64().is_none_or(|plies| plies >= 4);
    let all = rows(&desk, "t -n 600");
    let long: Vec<_> = all.iter().filter(|row| is_long(row)).cloned().collect();
    let lost: Vec<_> = long.iter().filter(|row| row["value"] == "loss").cloned().collect();
    assert!(lost.len() > 10 && long.len() < all.len());
    assert_eq!(rows(&desk, &format!("t -n {} --min-distance 4", long.len())), long);
    assert_eq!(rows(&desk, &format!("t -n {} --min-distance 4 --value LOSS", lost.len())), lost);

    desk.ok("solve connect:4x3 -o plain");
    desk.fails("sample plain -n 1 --min-distance 3", 2, "--distance");
    desk.fails("sample plain -n 1 --skill 1.5", 2, "from 0 to 1");
    desk.fails("sample plain -n 1 --skill nan", 2, "from 0 to 1");
}

#[test]
fn skill_is_the_chance_of_a_best_move() {
    // Taking one of the nine is the only win, and any of the three moves finds it a third of the time.
    let desk = Desk::new();
    for (skill, expected) in [(0.0, 1.0 / 3.0), (0.5, 2.0 / 3.0), (1.0, 1.0)] {
        let piles = column(&rows(&desk, &format!("takeaway:9,take=1-3 -n 1500 --ply 1 --skill {skill}")), "position");
        let share = piles.iter().filter(|pile| *pile == "8").count() as f64 / 1500.0;
        assert!((share - expected).abs() < 0.04, "{skill}: {share}");
    }
    let perfect = rows(&desk, "connect:4x4 -n 40 --ply 11 --skill 1");
    assert_eq!(column(&perfect, "value"), ["draw"; 40]);
    let reviews = desk.feed("review connect:4x4 - --format json", column(&perfect, "played").join("\n").as_bytes());
    assert_eq!(column(&reviews.objects(), "mistakes"), ["[]"; 40]);
}

/// A book chooses its moves by other questions than a whole table, and on several threads.
#[test]
fn a_book_gives_the_rows_of_its_whole_table_on_any_number_of_threads() {
    let desk = Desk::new();
    for (game, puzzles) in [
        ("connect:5x4 --distance", "--distance 5 --only-move"),
        ("connect:4x4,k=3,misere --distance", "--distance 4"),
        ("connect:4x5", "--only-move"),
    ] {
        desk.ok(&format!("solve {game} -o whole"));
        desk.ok("pack whole --keep-to 3 -o book");
        for options in ["--skill 0.8", "--skill 1 --ply 9 --unique", "--skill 0.5 --value win", puzzles] {
            let expected = desk.ok(&format!("sample whole -n 25 {options}"));
            for threads in ["1", "3"] {
                let run =
                    desk.command(&format!("sample book -n 25 {options}")).env("RAYON_NUM_THREADS", threads).output();
                assert_eq!(String::from_utf8(run.unwrap().stdout).unwrap(), expected, "{game} {options}");
            }
        }
        std::fs::remove_dir_all(desk.path("whole")).and_then(|()| std::fs::remove_file(desk.path("book"))).unwrap();
    }
}
