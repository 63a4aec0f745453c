//! What the program takes from the system that runs it: signals and instructions.

use std::process::{Command, Stdio};

use crate::support::{BINARY, Desk};
use crate::{runs_until, send};

#[test]
fn a_hang_up_does_not_stop_a_solve_under_nohup() {
    let desk = Desk::new();
    let mut command = Command::new("nohup");
    command.args([BINARY, "solve", "connect:5x5", "-o", "table"]).current_dir(desk.path(""));
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    assert!(runs_until(&mut child, || desk.path("table/plan").exists()));
    send("HUP", &child.id().to_string());
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn every_cap_on_instructions_gives_the_same_bytes() {
    let desk = Desk::new();
    let run = |cap: &str, arguments: &str| desk.command(arguments).env("HINDSOLVE_INSTRUCTIONS", cap).output().unwrap();
    let games = ["connect:5x4 --distance", "chomp:7x30", "chomp:3x700", "mnk:3x3,k=3", "chess:KQvK"];
    for (number, game) in games.iter().enumerate() {
        let [portable, others @ ..] = ["portable", "avx2", "avx512"].map(|cap| {
            assert!(run(cap, &format!("solve {game} -o {cap}{number}")).status.success());
            desk.contents(&format!("{cap}{number}"))
        });
        assert!(others.iter().all(|table| *table == portable), "{game}");
    }
    for request in ["solve chomp:3x3", "query portable0"] {
        let refused = run("sse9", request);
        let message = String::from_utf8(refused.stderr).unwrap();
        assert!(
            refused.status.code() == Some(2) && message.contains("HINDSOLVE_INSTRUCTIONS is \"sse9\""),
            "{message}"
        );
    }
}
