//! `review`.

use hindsolve::Solve;
use serde_json::json;

use crate::support::Desk;

#[test]
fn mistakes_are_the_moves_that_miss_a_multiple_of_four() {
    let games = "1 1 3 1 2 1\n# the pile is 9\n2,3,1,3\n6 moves 1 2 3\n1 5\n";
    let run = Desk::new().feed("review takeaway:9,take=1-3 - --format json", games.as_bytes());
    let rows = run.objects();
    let mistake = |ply, side, played, best| json!({ "ply": ply, "side": side, "move": played, "before": "win", "after": "loss", "best": [best] });
    assert_eq!(rows[0]["mistakes"], json!([mistake(5, "first", "2", "3")]));
    assert_eq!(json!([rows[0]["accuracy_first"], rows[0]["accuracy_second"]]), json!([2.0 / 3.0, 1.0]));
    assert_eq!(json!([rows[1]["line"], rows[1]["mistakes"]]), json!([3, [mistake(1, "first", "2", "1")]]));
    assert_eq!(rows[2]["mistakes"], json!([mistake(1, "first", "1", "2"), mistake(2, "second", "2", "1")]));
    assert!(rows[3]["error"].as_str().unwrap().starts_with("move 2: \"5\" is not a legal move"), "{run:?}");
    assert_eq!(run.status, Some(2));
}

#[test]
fn a_game_is_graded_alike_however_it_is_written() {
    let desk = Desk::new();
    desk.ok("solve connect:4x4,k=3 -o t");
    let graded = |options: &str, text: &str| {
        let run = desk.feed(&format!("review t - --format csv {options}"), text.as_bytes());
        assert_eq!(run.status, Some(0), "{run:?}");
        run.out.lines().nth(1).unwrap().rsplitn(10, ',').skip(4).take(5).map(str::to_owned).collect::<Vec<_>>()
    };
    let plain = graded("", "23114\n");
    assert!(plain[1].starts_with("ply ") && plain[4] == "5", "{plain:?}");
    for text in
        ["2,3,1,1,4", "[2, 3, 1, 1, 4]\r\n", "\u{feff}1. 2 3 2. 1 1 3. 4 *", "id;position\n7;23114\n", "23114 1"]
    {
        assert_eq!(graded("", text), plain, "{text}");
    }
    assert_eq!(graded("--first-column 0", "12003")[2..], plain[2..]);
    assert!(desk.feed("review t -", b"1.12E+15").out.contains("spreadsheet"));
    desk.ok("solve connect:4x4,k=3 --from 23 -o rooted");
    assert_eq!(
        ["23114", "start moves 114"].map(|game| desk.feed("review rooted -", game.as_bytes()).status),
        [Some(2), Some(0)]
    );
    assert!(desk.feed("review chess:KQvK -", b"e2e4").out.contains("has no start"));
}

/// The review probes positions along the game; the check asks for the worth of each move where it was played.
#[test]
fn a_review_agrees_with_the_values_of_the_moves_played() {
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(1));
    for game in ["connect:4x4,k=3", "tictactoe", "chomp:4x5", "kalah:3x2", "dots:2x2"] {
        let table = Solve::new(game).run(desk.path(game)).unwrap();
        let mut mistakes = 0;
        for _ in 0..40 {
            let (mut position, mut played, mut expected, mut side) =
                (table.start().unwrap(), Vec::new(), Vec::new(), 0);
            while let Some(chosen) = random.choice(table.moves(&position).unwrap()) {
                let worth = |verdict: hindsolve::Verdict| (verdict.value(), verdict.margin());
                expected.push((side, worth(chosen.verdict()) < worth(table.probe(&position).unwrap())));
                side ^= usize::from(!chosen.keeps_turn());
                position = table.play(&position, chosen.notation()).unwrap();
                played.push(chosen.notation().to_owned());
            }
            let review = table.review(&table.start().unwrap(), &played).unwrap();
            assert_eq!(review.moves.iter().map(|it| (it.side, it.is_mistake())).collect::<Vec<_>>(), expected);
            assert!(review.mistakes().all(|it| !it.best.is_empty() && !it.best.contains(&it.notation)));
            mistakes += review.mistakes().count();
        }
        assert!(mistakes > 10, "{game}");
    }
}

#[test]
fn a_decision_is_a_position_in_which_some_move_is_a_mistake() {
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(2));
    desk.ok("solve connect:4x4,k=3 --distance --keep-to 1 -o book");
    let solved = ["tictactoe", "kalah:3x2", "hex:3x3"].map(|game| Solve::new(game).run(desk.path(game)).unwrap());
    for table in solved.into_iter().chain(hindsolve::Table::open(desk.path("book"))) {
        let mut seen = [0, 0];
        for _ in 0..30 {
            let (mut position, mut played, mut expected) = (table.start().unwrap(), Vec::new(), Vec::new());
            while let Some(chosen) = random.choice(table.moves(&position).unwrap()) {
                let moves = table.moves(&position).unwrap();
                let worth = |at: usize| (moves[at].verdict().value(), moves[at].verdict().margin());
                expected.push(worth(0) != worth(moves.len() - 1));
                position = table.play(&position, chosen.notation()).unwrap();
                played.push(chosen.notation().to_owned());
            }
            let review = table.review(&table.start().unwrap(), &played).unwrap();
            assert_eq!(Vec::from_iter(review.moves.iter().map(|it| it.is_decision)), expected, "{played:?}");
            expected.into_iter().for_each(|is_decision| seen[usize::from(is_decision)] += 1);
        }
        assert!(seen.iter().all(|&count| count > 10), "{}", table.game());
    }
}

#[test]
fn a_file_has_a_total_in_which_each_move_counts_alike() {
    // From 8 and from 4 nothing can go wrong, and from 1 there is no choice.
    let (desk, games) = (Desk::new(), b"1 1 3 1 2 1\n2 3 1 3\n7\n");
    let review = |options: &str| desk.feed(&format!("review takeaway:9,take=1-3 - {options}"), games);
    let rows = review("--format json").objects();
    let decisions = |row: &serde_json::Value| {
        json!(
            ["decisions_first", "decision_accuracy_first", "decisions_second", "decision_accuracy_second"]
                .map(|it| &row[it])
        )
    };
    assert_eq!((rows.len(), decisions(&rows[0])), (3, json!([3, 2.0 / 3.0, 0, null])));
    assert_eq!(decisions(&rows[1]), json!([1, 0.0, 2, 1.0]));
    let [total] = &review("--total --format json").objects()[..] else { panic!() };
    assert_eq!(decisions(total), json!([4, 0.5, 2, 1.0]));
    assert_eq!(json!([total["games"], total["refused"], total["accuracy"]]), json!([2, 1, 0.8]));
    assert!(review("").out.contains("Total of 2 games: accuracy 80%, in decisions 66%"));
    assert!(review("--format csv").out.contains(",,1,2,0.0000,1.0000\n"));
}
