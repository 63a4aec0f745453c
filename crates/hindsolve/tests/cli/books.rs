//! Books, packed tables, and boards that are only searched.

use std::fs;

use serde_json::json;

use crate::support::Desk;

#[test]
fn a_table_of_each_method_packs_into_a_file_that_answers_as_its_folder_does() {
    let desk = Desk::new();
    for (game, position) in
        [("connect:4x4", "123"), ("chomp:4x5", "start"), ("tictactoe", "start"), ("checkers:2", "B:W14:B9")]
    {
        desk.ok(&format!("solve {game} -o table.hs"));
        let packed = desk.json("pack table.hs -o one");
        assert_eq!(packed["digest"], desk.json("info table.hs")["digest"]);
        assert_eq!(packed["table_bytes"], fs::metadata(desk.path("one")).unwrap().len());
        for command in
            [format!("query TABLE {position} --line"), "stats TABLE".into(), "verify TABLE --deep --samples 50".into()]
        {
            assert_eq!(desk.json(&command.replace("TABLE", "one")), desk.json(&command.replace("TABLE", "table.hs")));
        }
        fs::remove_dir_all(desk.path("table.hs")).unwrap();
        fs::remove_file(desk.path("one")).unwrap();
    }
}

#[test]
fn a_book_is_found_by_its_game_and_answers_as_the_whole_table_does() {
    let desk = Desk::new();
    desk.ok("solve connect:5x4 --distance -o whole.hs");
    assert_eq!(desk.json("solve connect:5x4 --distance --keep-to 7")["table"], "connect-5x4-distance-to7.hs");
    assert!(desk.ok("pack whole.hs --keep-to 9 --keep-every 2 -o book.hspack").contains("connect:5x4 to ply 8 into"));
    let keep_to = |table| desk.json(&format!("info {table}"))["keep_to"].clone();
    assert_eq!(["connect:5x4", "book.hspack", "whole.hs"].map(keep_to), [json!(7), json!(8), json!(null)]);
    let sample = |table| desk.ok(&format!("sample {table} -n 300 --format json"));
    assert_eq!([sample("connect:5x4"), sample("book.hspack")], [(); 2].map(|()| sample("whole.hs")));

    let (stats, whole) = (desk.run("stats book.hspack --format json"), desk.json("stats whole.hs --to-ply 8"));
    assert!(stats.status == Some(0) && stats.err.contains("plies 9 to 20 cannot be counted"), "{stats:?}");
    let stats = &stats.objects()[0];
    assert_eq!((&stats["layers"], &stats["not_kept"]), (&whole["layers"], &json!({ "from": 9, "to": 20 })));
    assert!(desk.ok("verify book.hspack --deep --samples 100").contains("of them lie in the book's deepest ply"));
    desk.fails("verify book.hspack --deep --at 123451234", 2, "nothing past ply 8");

    // A pack under the whole table's name hides no deeper book.
    desk.ok("pack whole.hs --keep-to 3 -o connect-5x4-distance.hspack");
    assert_eq!(keep_to("connect:5x4"), 7);
}

#[test]
fn verify_counts_only_different_positions_that_take_a_search() {
    let desk = Desk::new();
    desk.ok("solve connect:5x5 -o whole.hs");
    for (ply, searched) in [(1, 5), (8, 200)] {
        desk.ok(&format!("pack whole.hs --keep-to {ply} -o {ply}"));
        let said = desk.ok(&format!("verify {ply} --deep"));
        assert!(said.contains(&format!("\n{searched} of them lie in the book's deepest ply")), "{said}");
    }
    // Whoever is to move here makes a line at once.
    desk.ok("solve connect:4x4 --from 121212 --keep-to 6 -o won.hs");
    assert!(!desk.ok("verify won.hs --deep").contains("deepest ply"));
}

#[test]
fn pack_says_what_it_cannot_do_and_replaces_no_other_file() {
    let desk = Desk::new();
    fs::write(desk.path("notes.txt"), "mine").unwrap();
    desk.fails("pack tictactoe -o t.hspack --keep-to 3", 2, "--keep-to is for Connect");
    desk.fails("pack connect:4x3 -o notes.txt --keep-to 3", 2, "choose another file");
    desk.fails("pack connect:4x3 -o no/such.hspack", 1, "cannot write");
    desk.fails("query notes.txt", 2, "neither a table's folder nor a packed table");
    desk.fails("solve nim:3+4 --keep-to 2", 2, "--keep-to is for Connect");
    desk.fails("solve connect:4x4 --from 123 --keep-to 2", 2, "starts with 3");
    assert_eq!(fs::read(desk.path("notes.txt")).unwrap(), b"mine");

    desk.ok("pack connect:4x3 -o t.hspack --keep-to 0");
    let mut bytes = fs::read(desk.path("t.hspack")).unwrap();
    let in_the_payload = bytes.len() - 50;
    bytes[in_the_payload] ^= 1;
    fs::write(desk.path("t.hspack"), &bytes).unwrap();
    desk.fails("query t.hspack", 1, "t.hspack is damaged");
    desk.fails("verify t.hspack", 1, "t.hspack is damaged");
}

#[test]
fn a_board_with_no_table_is_searched_within_the_time_limit() {
    let desk = Desk::new();
    let late = "connect:8x8 1837417137835666818267221274361117388768678343";
    let searched = desk.json(&format!("query {late}"));
    let solved = desk.json(&format!("solve {} --distance -o late.hs", late.replace(' ', " --from ")));
    assert_eq!((&searched["moves"], &searched["score"]), (&solved["moves"], &solved["score"]));
    desk.fails("query connect:8x8 4 --time-limit 50ms", 3, "time limit");
    let win_in_one = desk.feed("query connect:9x9 --batch - --no-moves --format json", b"223344\n");
    assert_eq!(win_in_one.objects()[0]["plies_to_end"], 1);
    let batch = desk.feed("query connect:8x8 --batch - --time-limit 50ms --format json", b"45\n");
    assert_eq!((batch.status, &batch.objects()[0]["kind"]), (Some(3), &json!("time_limit")));
}

#[test]
fn a_solve_gives_the_start_value_where_the_first_moves_are_too_hard_to_search() {
    let (desk, solve) = (Desk::new(), "solve connect:4x11,k=6,misere --keep-to");
    let (bare, deeper) = (desk.json(&format!("{solve} 0")), desk.json(&format!("{solve} 1")));
    assert!(bare["moves"].is_null() && deeper["moves"].is_array(), "{bare}");
    assert!(bare.as_object().unwrap().keys().eq(deeper.as_object().unwrap().keys()), "{bare}");
    for field in ["position", "to_move", "finished", "value", "plies_to_end", "score"] {
        assert_eq!(bare[field], deeper[field], "{field}");
    }
    let text = desk.ok(&format!("{solve} 0"));
    assert!(text.contains(&format!(": {}\n", deeper["value"].as_str().unwrap())), "{text}");
}

#[test]
fn a_solve_that_cannot_fit_names_what_would() {
    let desk = Desk::new();
    let obstacle = desk.json("estimate connect:6x6 --distance --memory 16M")["obstacle"].to_string();
    let memory = obstacle.split("; --memory ").nth(1).and_then(|rest| rest.split(' ').next()).unwrap();
    let obstacle = desk.json(&format!("estimate connect:6x6 --distance --memory {memory}"))["obstacle"].to_string();
    assert!(!obstacle.contains("of memory"), "{obstacle}");
    let obstacle = desk.json("estimate chomp:6x1000 --memory 16M")["obstacle"].to_string();
    assert!(obstacle.contains("at most 2^24") && !obstacle.contains("--memory"), "{obstacle}");
}

#[test]
fn the_picture_of_a_variant_says_what_differs() {
    let picture = Desk::new().ok("query connect:4x3,cylinder,misere 12");
    assert!(picture.contains("Whoever makes a line loses. Rows and diagonals wrap round."), "{picture}");
}

#[test]
fn the_built_in_book_answers_in_an_empty_folder_and_while_a_solve_is_unfinished() {
    let desk = Desk::new();
    assert_eq!(desk.json("info connect:7x6")["digest"], "38bdd75aa95cbdd21efcfae1ce950723");
    // As the whole table gives them.
    let scores = || {
        let mut moves = desk.json("query connect:7x6")["moves"].as_array().unwrap().clone();
        moves.sort_by_key(|ranked| ranked["move"].to_string());
        json!(Vec::from_iter(moves.iter().map(|ranked| &ranked["score"])))
    };
    assert_eq!(scores(), json!([-2, -1, 0, 1, 0, -1, -2]));
    assert_eq!(desk.ok("sample connect:7x6 -n 5 --ply 20").lines().count(), 6);
    assert!(desk.contents(".").is_empty());

    assert_eq!(desk.run("solve connect:7x6 --time-limit 1ms --force").status, Some(3));
    assert_eq!(desk.json("info connect:7x6")["complete"], false);
    assert_eq!(scores(), json!([-2, -1, 0, 1, 0, -1, -2]));
}

#[test]
#[ignore = "needs HINDSOLVE_DATA"]
fn the_built_in_book_and_the_search_give_the_published_scores() {
    let public = std::path::Path::new(&std::env::var_os("HINDSOLVE_DATA").unwrap()).join("public/connect");
    for (name, step) in [("Test_L1_R3", 1), ("Test_L2_R1", 4), ("Test_L3_R1", 1), ("connect-4.data", 1)] {
        let text = fs::read_to_string(public.join(name)).unwrap();
        let lines: Vec<&str> = text.lines().step_by(step).collect();
        let run = Desk::new().feed("verify connect:7x6 --against - --format json", lines.join("\n").as_bytes());
        assert_eq!((run.status, &run.objects()[0]["checked"]), (Some(0), &json!(lines.len())), "{name}: {run:?}");
    }
}

/// The start values of Connect are John Tromp's.
#[test]
fn the_books_of_values_answer_by_name_and_by_their_paths_in_datasets() {
    let desk = Desk::new();
    for (game, digest, value) in [
        ("connect:7x7", "a6a36aa0ff5759166daa1215a0d220a4", "draw"),
        ("connect:8x6", "2339299e0f3a2214d8cca3f1c0c08503", "loss"),
        ("hex:6x6", "d4e72fada1dc1dbebf9868bcc159f30a", "win"),
    ] {
        let shipped = format!("{}/../../datasets/books/{}.hspack", env!("CARGO_MANIFEST_DIR"), game.replace(':', "-"));
        assert!(fs::copy(shipped, desk.path("copy.hspack")).unwrap() <= 8_000_000);
        for table in [game, "copy.hspack"] {
            assert_eq!(desk.json(&format!("info {table}"))["digest"], digest);
            assert_eq!(desk.json(&format!("query {table}"))["value"], value);
        }
        let said = desk.ok(&format!("verify {game} --deep --samples 100"));
        assert_eq!(said.contains("lie in the book's deepest ply"), game != "hex:6x6", "{said}");
    }
}

#[test]
fn a_book_of_values_gives_way_to_a_brief_search_and_to_a_demand_for_distances() {
    let (desk, late) = (Desk::new(), "2233442222233333444447777777");
    assert_eq!(desk.json("query connect:7x7 4453")["score"], json!(null));
    assert_eq!(desk.json(&format!("query connect:7x7 {late}"))["score"], 11);
    let batch = desk.feed("query connect:7x7 --batch - --format json", format!("4453\n{late}\n").as_bytes());
    assert_eq!(json!(Vec::from_iter(batch.objects().iter().map(|it| &it["score"]))), json!([null, 11]));

    desk.fails("query connect:7x7 4453 --distance", 3, "hindsolve solve connect:7x7 --distance");
    assert_eq!(desk.json("query connect:7x6 --distance")["score"], 1);
    desk.ok("solve connect:4x4");
    desk.fails("query connect-4x4.hs --distance", 2, "hindsolve solve connect:4x4 --distance");
    let score = |flag| desk.json(&format!("query connect:4x4 {flag}"))["score"].clone();
    assert_eq!(["", "--distance"].map(score), [json!(null), json!(0)]);
}

#[test]
fn a_book_that_loses_nothing_is_packed_by_copying() {
    let desk = Desk::new();
    desk.ok("pack connect:7x6 -o copy.hspack");
    let book = concat!(env!("CARGO_MANIFEST_DIR"), "/../book-connect-7x6/connect-7x6.hspack");
    assert!(fs::read(desk.path("copy.hspack")).unwrap() == fs::read(book).unwrap());
}
