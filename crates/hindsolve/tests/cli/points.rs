//! Games with kept turns and points, and positions that no play reaches.

use serde_json::json;

use crate::support::Desk;

#[test]
fn answers_give_margins_and_kept_turns_in_every_format() {
    let desk = Desk::new();
    let root = desk.json("solve kalah:3x2");
    assert_eq!((&root["value"], &root["margin"]), (&json!("win"), &json!(4)));
    let moves: Vec<_> =
        root["moves"].as_array().unwrap().iter().map(|m| json!([m["margin"], m["keeps_turn"]])).collect();
    assert_eq!(json!(moves), json!([[4, true], [0, null], [-8, null]]));
    assert!(desk.ok("query kalah:3x2").contains("2  win by 4, moves again"));
    let csv = desk.ok("query kalah:3x2 --format csv");
    assert!(csv.lines().next().unwrap().contains(",score,margin,keeps_turn,") && csv.contains(",4,true,"), "{csv}");

    // The same holes, with the one stored seed on either side.
    let batch = desk.feed("query kalah:3x2 --batch - --format json", b"2,0,3,1/2,2,2,0\n2,0,3,0/2,2,2,1\n");
    assert_eq!(batch.objects().iter().map(|row| row["margin"].as_i64().unwrap()).collect::<Vec<_>>(), [4, 2]);
    let samples = desk.ok("sample kalah:3x2 -n 20");
    let again = desk.feed("query kalah:3x2 --batch - --format csv", samples.as_bytes()).out;
    // A position has six commas.
    let cells = |csv: &str, column: usize| {
        Vec::from_iter(csv.lines().skip(1).map(|row| row.split(',').nth(column + 6).unwrap().parse::<i32>()))
    };
    assert!(samples.contains(",played,margin,") && cells(&samples, 7).iter().all(Result::is_ok), "{samples}");
    assert_eq!(cells(&samples, 7), cells(&again, 8));

    let stats = desk.json("stats kalah:3x2");
    assert_eq!(stats["layers"][12]["margins"], json!([{ "margin": 0, "positions": 1 }]));
    let counted = stats["margins"].as_array().unwrap().iter().map(|row| row["positions"].as_u64().unwrap());
    assert_eq!(desk.json("verify kalah:3x2 --deep")["checked"], counted.sum::<u64>());
}

#[test]
fn a_position_that_no_play_reaches_is_answered_beside_the_table_as_it_is_without() {
    let (desk, asked) = (Desk::new(), "1,0,0,0/0,0,11,0");
    let alone = desk.json(&format!("query kalah:3x2 {asked}"));
    desk.ok("solve kalah:3x2");
    assert_eq!(desk.json(&format!("query kalah:3x2 {asked}")), alone);
    assert_eq!(desk.feed("query kalah:3x2 --batch - --format json", asked.as_bytes()).objects()[0]["margin"], -6);
    assert!(desk.run(&format!("query kalah-3x2.hs {asked}")).err.contains("no play from the start reaches it"));
}

#[test]
fn play_follows_the_turn_and_counts_what_a_move_cost() {
    let desk = Desk::new();
    let kalah = desk.feed("play kalah:3x2", format!("1\n{}", "best\n".repeat(9)).as_bytes()).out;
    for words in ["The table plays 2.\nThe table plays 1.", "You lose by 8", "You had a win by 4 with 2"] {
        assert!(kalah.contains(words), "{kalah}");
    }
    let dots = desk.feed("play dots:2x2 --side b", "best\n".repeat(12).as_bytes()).out;
    assert!(dots.contains("you play B and move second") && dots.contains("You lose by 2"), "{dots}");
}

#[test]
fn a_drawing_as_it_is_printed_can_be_pasted_back() {
    let (desk, edges) = (Desk::new(), "a3-b3,a2-a3,b2-b3,a2-b2,b1-c1");
    desk.ok("solve dots:2x2");
    let printed = desk.ok(&format!("query dots:2x2 {edges}"));
    let drawing = printed.lines().skip(2).take(8).collect::<Vec<_>>().join("\n");
    let pasted = desk.command("query dots:2x2").arg(drawing).output().unwrap();
    assert_eq!(String::from_utf8(pasted.stdout).unwrap(), printed);
}
