use hindsolve_tree::{Options, Report, Ties};
use serde_json::json;

use crate::{column, example, family, model, report, report_with, trembling, written};

#[test]
fn the_text_tells_the_whole_story() {
    let text = written(&example("entry.yaml"), |it| {
        it.with_steps().with_normal_form().unwrap().with_threats().unwrap().to_string()
    });
    let sentences = [
        "Entrant should open with \"Enter\".",
        "In the end, Entrant gets 1 and Incumbent gets 1.",
        "╘══▶ Accommodate: (1, 1)",
        "After Enter, Incumbent weighs \"Fight\" (0) and \"Accommodate\" (1), and picks \"Accommodate\".",
        "(0, 3) N ",
        "(1, 1) N S",
        "threat to play \"Fight\" after Enter. Carrying it out would cost Incumbent 1",
    ];
    sentences.iter().for_each(|sentence| assert!(text.contains(sentence), "{sentence}\n{text}"));
}

#[test]
fn long_text_is_summarised_unless_all_is_asked_for() {
    let model = example("efg/flags9.efg");
    let (short, long) = (written(&model, |it| it.to_string()), written(&model, |it| it.unabridged().to_string()));
    assert!(short.lines().count() < 100 && short.contains("--all"), "{short}");
    assert!(long.lines().count() > 500 && !long.contains("--all"));
}

#[test]
fn each_rule_for_ties_picks_its_action() {
    let model = model("players: [A, B]\ngame: {A: {w: [1, 1], x: [1, 3], y: [1, 0], z: [1, 2], worse: [0, 9]}}");
    for (ties, opening) in [(Ties::First, "w"), (Ties::Kind, "x"), (Ties::Spiteful, "y"), (Ties::Last, "z")] {
        let mut options = Options::default();
        options.ties = ties;
        assert_eq!(report_with(&model, &options, |report| report)["opening"], opening);
    }
}

#[test]
fn a_stage_lists_its_equilibria_and_the_one_taken() {
    let found = report(&model(
        "players: [A, B]\ngame: {simultaneous: [A, B], actions: {x: {x: [2, 1], y: [0, 0]}, y: {y: [1, 2], x: [0, 0]}}}",
    ));
    let equilibria = &found["stages"][0]["equilibria"];
    assert_eq!(column(equilibria, "payoffs"), json!([["2", "1"], ["1", "2"], ["2/3", "2/3"]]));
    assert_eq!(column(equilibria, "taken"), json!([true, false, false]));
    assert!(found["opening"].is_null());
}

#[test]
fn foreseen_errors_change_the_advice() {
    let model = model("players: [A, B]\ngame: {A: {trust: {B: {keep: [1, 1], slip: [-99, 0]}}, stay: [0, 0]}}");
    let [rare, common] = ["0.1%", "2%"].map(|p| report_with(&model, &trembling(p), |report| report));
    assert_eq!(
        [&rare["opening"], &common["opening"], &common["tremble"]["without"]["opening"]],
        ["trust", "stay", "trust"]
    );
    assert_eq!(common["payoffs"], json!(["-1/50", "49/2500"]));
    assert_eq!(column(&common["endings"], "probability"), json!(["49/50", "49/2500", "1/2500"]));
}

#[test]
fn labels_stay_text_in_every_format() {
    let model = model(r#"{players: [A], game: {A: {"<b>&\"\\N\e[1m": [1], "=1+1": {A: {"@x": [0]}}}}}"#);
    let [svg, dot, csv, text] = [
        |it: Report| it.svg().to_string(),
        |it: Report| it.dot().to_string(),
        |it: Report| it.csv().to_string(),
        |it: Report| it.to_string(),
    ]
    .map(|write: fn(Report) -> String| written(&model, write));
    assert!(svg.contains(r#">&lt;b&gt;&amp;"\N [1m</text>"#) && svg.contains("stroke-width=\"4.5\""), "{svg}");
    assert!(dot.contains(r#"[label="<b>&amp;\"\\N [1m", penwidth=4"#), "{dot}");
    assert!(csv.contains(",A,'@x,0,1,false") && !text.contains('\u{1b}'), "{csv}");
    assert_eq!(
        report(&crate::model(&model.game().unwrap().to_efg().unwrap().to_string()))["opening"],
        "<b>&\"\\N\\u{1b}[1m"
    );
    assert!(!csv.contains('\u{1b}') && csv.contains(r#""<b>&""\N\u{1b}[1m""#), "{csv}");
    let error = hindsolve_tree::Model::read("a\u{1b}[2J\r\u{9b}", &b"players: [A]\ngame: [\"\\e\"]"[..])
        .unwrap()
        .game()
        .unwrap_err();
    assert!(!error.to_string().contains(char::is_control), "{error:?}");
}

#[test]
fn a_picture_of_a_large_game_keeps_the_path_of_play() {
    let svg = written(&family("bargaining:rounds=20"), |it| it.svg().to_string());
    let opening = report(&family("bargaining:rounds=20"))["opening"].as_str().unwrap().to_owned();
    assert!(svg.len() < 100_000 && svg.contains(&format!("fill=\"#0b57d0\">{opening}<")) && svg.contains("left out"));
    assert!(svg.contains("B [round 2]"), "a shared subgame is drawn even where its first use is not");
}

#[test]
fn labels_stay_text_in_a_spreadsheet() {
    let guarded =
        ["=1+1", " =A1", "-1/3", "+1", "1/2", "007", "1e5", "3-4", "10%", "1.50", "May 3", "true", "12345678901234567"];
    let plain = ["5", "-3", "0.5", "offer 1", "e4", "May", "inf"];
    for (labels, mark) in [(&guarded[..], "'"), (&plain[..], "")] {
        for label in labels {
            let csv =
                written(&model(&format!("players: [A]\ngame: {{A: {{'{label}': 1}}}}")), |it| it.csv().to_string());
            assert!(csv.contains(&format!(",A,{mark}{label},")), "{csv}");
        }
    }
}
