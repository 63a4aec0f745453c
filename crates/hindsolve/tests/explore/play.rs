//! `play`, with its input scripted.

use crate::support::Desk;

/// Types each of the words on a line, and checks that the output has these parts in this order.
#[track_caller]
fn play(arguments: &str, words: &str, parts: &[&str]) -> String {
    let run = Desk::new().feed(&format!("play {arguments}"), words.replace(' ', "\n").as_bytes());
    assert_eq!(run.status, Some(0), "{run:?}");
    parts.iter().fold(run.out.as_str(), |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in its place in:\n{}", run.out)).1
    });
    run.out
}

#[test]
fn the_end_names_the_move_that_lost_the_game() {
    let told = ["You lose", "Moves: 2 1 1 3", "lost the game was 2, your move 1", "win in 3 plies with 3"];
    play("takeaway:7,take=1-3", "2 1", &told);
    play("takeaway:8,take=1-3", "2 1", &["You lose", "lost from the start"]);
    play("takeaway:7,take=1-3", "3 best", &["You play 3", "You win"]);
}

#[test]
fn a_win_given_up_and_a_draw_lost_are_both_named() {
    let told = ["gave up the win was b3, your move 1", "lost the game was", "your move 2"];
    play("tictactoe b2,b1", "b3 c3", &told);
}

#[test]
fn either_side_can_be_taken_by_turn_or_by_name() {
    for side in ["--side second", "--as O"] {
        play(&format!("tictactoe {side}"), "best best best best", &["play o", "The table plays", "is a draw"]);
    }
    let run = Desk::new().run("play tictactoe --side white");
    assert!(run.status == Some(2) && run.err.contains("choose x, o, first or second"), "{run:?}");
}

#[test]
fn values_are_shown_only_when_asked_for_and_undo_forgets_a_slip() {
    assert!(!play("nim:1+2", "moves", &["1:1 2:1 2:2"]).contains("win in"));
    play("nim:1+2", "hint", &["2:1  win in 3"]);
    play("nim:1+2 --hints", "", &["2:1  win in 3"]);
    let out =
        play("takeaway:7,take=1-3", "undo 1 undo 3 3", &["no move to take", "Position: 4", "Position: 7", "You win"]);
    assert!(!out.contains("The move that"), "{out}");
}

#[test]
fn nonsense_is_explained_and_costs_no_turn() {
    let words = format!("9 {} \u{1b}[A help 2", "7".repeat(5000));
    play("takeaway:2,take=1-3", &words, &["the moves are 1 2", "not a legal move", "undo  ", "You win"]);
}

#[test]
fn an_ending_starts_from_a_win_and_endless_play_is_a_draw() {
    play("checkers:2 --seed 1", &"best ".repeat(30), &["You win", "From: "]);
    play("checkers:2 W:WK1:BK32", &"best ".repeat(300), &["draw by repetition"]);
}

#[cfg(unix)]
#[test]
fn a_signal_at_the_prompt_leaves_no_folder_behind() {
    use std::io::Read;

    let desk = Desk::new();
    std::fs::create_dir(desk.path("tmp")).unwrap();
    let folders = || std::fs::read_dir(desk.path("tmp")).unwrap().count();
    let mut child = desk.command("play tictactoe").env("TMPDIR", desk.path("tmp")).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(folders(), 1);
    assert_eq!((crate::client::terminate(&mut child), folders()), (Some(128 + 15), 0));
}

#[test]
fn bare_kings_are_a_draw_at_once() {
    let desk = Desk::new();
    let run = desk.command("play chess:KQvK --side second").arg("8/8/8/8/8/8/Q7/k6K b").output().unwrap();
    let out = String::from_utf8_lossy(&run.stdout);
    assert!(out.contains("neither side can win"), "{run:?}");
}
