//! What the program takes from the system that runs it: signals and instructions.

use std::io::Write;
use std::process::{Command, Stdio};

use hindsolve_tablebase::instructions::Instructions;

use crate::brake::Brake;
use crate::support::{BINARY, Desk};
use crate::{runs_until, send};

#[test]
fn a_hang_up_does_not_stop_a_solve_under_nohup() {
    let desk = Desk::new();
    let mut command = Command::new("nohup");
    command.args([BINARY, "solve", "connect:5x5", "-o", "table"]).current_dir(desk.path(""));
    let brake = Brake::on(&mut command, desk.path("brake"), 0);
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    assert!(runs_until(&mut child, || desk.path("table/plan").exists()));
    assert!(send("HUP", &child.id().to_string()));
    brake.release();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn every_cap_on_instructions_gives_the_same_bytes() {
    let desk = Desk::new();
    let run = |cap: &str, arguments: &str| desk.command(arguments).env("HINDSOLVE_INSTRUCTIONS", cap).output().unwrap();
    let had: Vec<&str> = Instructions::available().map(Instructions::name).collect();
    for lacking in ["avx2", "avx512"].into_iter().filter(|name| !had.contains(name)) {
        // Not `eprintln!`, whose output is hidden when a test passes.
        writeln!(std::io::stderr(), "SKIPPED: this processor lacks {lacking}, so no test has run that code").unwrap();
    }
    let games = [
        "connect:5x4 --distance",
        "chomp:7x30",
        "chomp:3x700",
        "mnk:3x3,k=3",
        "chess:KQvK",
        "hex:4x4 --method saturate",
    ];
    for (number, game) in games.iter().enumerate() {
        let mut tables = had.iter().map(|cap| {
            assert!(run(cap, &format!("solve {game} -o {cap}{number}")).status.success());
            desk.contents(&format!("{cap}{number}"))
        });
        let portable = tables.next().unwrap();
        assert!(tables.all(|table| table == portable), "{game}");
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
