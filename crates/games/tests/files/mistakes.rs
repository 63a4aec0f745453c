//! What a file may be like, and what is said when it is wrong.

use hindsolve_games::Game;
use hindsolve_games::file::FileGame;

const NOUGHTS: &str =
    "pieces: [x, o]\nstart: |\n  ...\n  ...\n  ...\nmoves:\n  - do: . -> x\nends:\n  - win: xxx\nstuck: draw\n";

fn edited(old: &str, new: &str) -> Result<FileGame, String> {
    assert!(NOUGHTS.contains(old));
    FileGame::new(&NOUGHTS.replacen(old, new, 1)).map_err(|error| error.to_string())
}

#[test]
fn a_mistake_names_its_line_and_its_cure() {
    for (old, new, line, cure) in [
        ("moves:", "mvoes:", 6, "did you mean `moves`?"),
        (". -> x", ". -> xx", 7, "has 2 items and the left 1"),
        (". -> x", ". x", 7, "has no `->`"),
        (". -> x", ". -> y", 7, "not among `pieces`"),
        (". -> x", "% -> x", 7, "in quotes"),
        (". -> x", "[xo]. -> ..", 7, "in quotes"),
        (". -> x", "x.* -> .x", 7, "same places"),
        (". -> x", "x|. -> .|x", 7, "first or last"),
        (". -> x", ". -> x\n    along: up", 8, "no direction"),
        (". -> x", ". -> x\n  - along: n", 8, "has no `do`"),
        (". -> x", "x -> .\n    then: {do: x -> o}", 7, "names none"),
        ("win: xxx", "win: x joins top", 9, "neither an edge"),
        ("win: xxx", "win: xo < 3", 9, "in brackets"),
        ("win: xxx", "{win: xxx, along: n, e}", 9, "put the list in [ ]"),
        ("  ...\nmoves", "  ..\nmoves", 5, "has 2 cells, and the first has 3"),
        ("  ...\nmoves", "  .#.\nmoves", 5, "has '#'"),
        ("start: |", "start:", 3, "start: |"),
        ("stuck: draw", "stuck: tie", 10, "`loss`, `win`, `draw` or `pass`"),
        ("stuck: draw", "points: pieces", 9, "has no `ends`"),
        ("stuck: draw", "moves: []", 10, "is repeated"),
        ("[x, o]", "[x, x]", 1, "stands twice"),
    ] {
        let error = edited(old, new).unwrap_err();
        assert!(error.starts_with(&format!("line {line}: ")) && error.contains(cure), "{new}: {error}");
    }
}

#[test]
fn limits_are_stated() {
    let laughs: String = (1..30).map(|at| format!("a{at}: &a{at} [*a{0}, *a{0}, *a{0}]\n", at - 1)).collect();
    let rules = "  - do: '?*?*?*?*. -> ?*?*?*?*x'\n".repeat(100);
    for (text, limit) in [
        ("{size: 9x8, start: '.', moves: {do: . -> X}}".to_owned(), "64 cells"),
        ("{start: ABCDEFGH, moves: {do: ABCDEFGH -> ........}}".to_owned(), "16 kinds of piece"),
        (format!("size: 8x8\nstart: .\nmoves:\n{rules}"), "limit of 100000"),
        (format!("a0: &a0 x\n{laughs}"), "20000 items"),
        ("#".repeat(70_000), "64 KiB"),
    ] {
        let error = FileGame::new(&text).unwrap_err().to_string();
        assert!(error.contains(limit), "{error}");
    }
}

#[test]
fn only_a_change_of_the_rules_changes_the_name() {
    let name = FileGame::new(NOUGHTS).unwrap().spec();
    for (old, new) in [
        ("pieces", "\u{feff}# A comment\nabout: Three in a row.\npieces"),
        (". -> x", "'. -> x'  # anywhere"),
        ("|\n  ...\n  ...\n  ...", "[. . ., '...', ...]"),
        (NOUGHTS, &format!("```yaml\n{NOUGHTS}```\n")),
        (NOUGHTS, &NOUGHTS.replace('\n', "\r\n")),
    ] {
        assert_eq!(edited(old, new).unwrap().spec(), name, "{new}");
    }
    for (old, new) in
        [("xxx", "xx"), ("draw", "loss"), ("...", "..x"), ("pieces", "grid: hex\npieces"), ("x, o", "o, x")]
    {
        assert_ne!(edited(old, new).unwrap().spec(), name, "{new}");
    }
}

#[test]
fn entries_that_play_never_comes_to_are_reported() {
    let warnings = |game: FileGame| game.guide().unwrap().findings().warnings;
    assert_eq!(warnings(FileGame::new(NOUGHTS).unwrap()), [""; 0]);
    assert_eq!(warnings(edited("xxx", "xxxx").unwrap()), ["line 9: this end is never met"]);
    assert_eq!(warnings(edited("ends", "  - do: x% -> .x\nends").unwrap()), ["line 8: this move never applies"]);
}

#[test]
fn no_edit_of_a_file_panics() {
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    for seed in 0..1500 {
        let mut text: Vec<char> = crate::random::File::random(seed, false).text().chars().collect();
        for _ in 0..random.usize(1..3) {
            let (at, sign) =
                (random.usize(..text.len()), random.choice("xoK.%_?|*+$/()[]^é1 \n".chars().collect::<Vec<_>>()));
            text.splice(at..at + random.usize(..2), sign);
        }
        if let Ok(game) = FileGame::new(&String::from_iter(text)) {
            let start = game.start().unwrap();
            assert_eq!(game.parse_position(&game.format_position(&start)), Ok(start));
            assert!(!game.guide().unwrap().rules().is_empty());
            crate::moves(&game, &start)
                .into_iter()
                .for_each(|chosen| assert!(game.layer(&game.play(&start, chosen)) >= game.layer(&start)));
            accepted += 1;
        }
    }
    assert!(accepted > 20, "{accepted}");
}
