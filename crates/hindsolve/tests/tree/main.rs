//! `hindsolve tree` as a process: its options, statuses and streams. The solver's tests are in its own crate.

use std::io::Write;
use std::process::{Child, Command, Output, Stdio};

use serde_json::{Value, json};

fn start(arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hindsolve"));
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../datasets/trees"));
    command.arg("tree").args(arguments.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run(arguments: &str, input: &[u8]) -> Output {
    let mut child = start(arguments);
    // A command that refuses its arguments may end before its input is written.
    let written = child.stdin.take().unwrap().write_all(input);
    assert!(written.err().is_none_or(|error| error.kind() == std::io::ErrorKind::BrokenPipe));
    child.wait_with_output().unwrap()
}

fn text(arguments: &str) -> String {
    let output = run(arguments, b"");
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn parsed(arguments: &str) -> Value {
    serde_json::from_str(&text(&format!("{arguments} --format json"))).unwrap()
}

#[test]
fn an_export_is_read_back_from_standard_input() {
    let output = run("- --format json", text("two-point.yaml --format efg").as_bytes());
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["payoffs"], json!(["49/80"]));
}

#[test]
fn each_option_reaches_the_report() {
    assert_eq!(parsed("investment.yaml --set penalty=300")["opening"], "Invest");
    assert_eq!(parsed("investment.yaml --set penalty=250 --ties kind")["opening"], "Invest");
    assert_eq!(parsed("investment.yaml --tremble 1/2")["payoffs"], json!(["25/2", "375/2"]));
    assert_eq!(parsed("centipede:moves=6 --no-count")["truncated"], true);
    let taught = parsed("entry.yaml --steps --normal-form --threats");
    assert!(["steps", "normal_form", "threats"].iter().all(|section| !taught[section].is_null()));
    assert!(
        text("investment.yaml --sweep penalty=0..500").contains("If penalty is above 250, Charlie plays \"Invest\"")
    );
    assert!(text("efg/fredo.efg --compare investment.yaml --set penalty=300").contains("Charlie gains 150"));
    assert!(text("efg/flags9.efg --all").len() > 5 * text("efg/flags9.efg").len());
    for (format, start) in [("svg", "<svg"), ("dot", "digraph"), ("csv", "node,player"), ("EFG", "EFG 2 R")] {
        assert!(text(&format!("truel --format {format}")).starts_with(start));
    }
}

#[test]
fn each_option_on_beliefs_reaches_the_report() {
    assert_eq!(parsed("stackelberg.yaml --ties cautious")["payoffs"], json!(["18", "9"]));
    assert_eq!(parsed("centipede:6 --level 3")["payoffs"], json!(["7", "10"]));
    assert_eq!(parsed("outside-option.yaml --forward")["opening"], "In");
    assert!(text("centipede:6 --doubt 0.2").contains("from \"take\" to \"pass\" above 1/9"));
    assert!(text("centipede:6 --doubt 0.2 --format svg").contains("pass (if doubt &gt; 1/9)"));
    for clash in
        ["--level 1 --forward", "--level 1 --steps", "--forward --doubt 0.1", "--doubt 0.1 --format csv", "--doubt 2"]
    {
        assert_eq!(run(&format!("centipede {clash}"), b"").status.code(), Some(2), "{clash}");
    }
}

#[test]
fn refusals_exit_with_2_and_a_json_error() {
    let cases = [
        ("missing.yaml", "", "bad_request", "cannot read missing.yaml"),
        ("centipeed", "", "bad_request", "did you mean \"centipede\""),
        ("-", "players: [A]\ngame: [1, 2]", "bad_request", "<stdin>:2:7: found 2 payoffs"),
        ("investment.yaml --set penality=1", "", "bad_request", "did you mean \"penalty\""),
        ("investment.yaml --sweep penalty=5", "", "bad_request", "NAME=A..B"),
        ("entry.yaml --tremble -1", "", "bad_request", "from 0 to 1"),
        ("veto.yaml --tremble 0.1", "", "unsupported_game", "ranks cannot be averaged"),
        ("centipede:99 --normal-form", "", "limit", "4,096 cells"),
    ];
    for (arguments, input, kind, message) in cases {
        let output = run(&format!("{arguments} --format json"), input.as_bytes());
        let error: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), error["kind"].as_str()), (Some(2), Some(kind)), "{arguments}");
        assert!(error["error"].as_str().unwrap().contains(message), "{error}");
    }
    assert_eq!(run("entry.yaml --threats --format svg", b"").status.code(), Some(2));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for format in ["text", "json", "efg"] {
        let mut child = start(&format!("centipede:20000 --all --format {format}"));
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn examples_are_listed_printed_and_solved_by_name() {
    assert!(text("--examples").lines().any(|line| line.starts_with("entry ") && line.ends_with("Entry deterrence")));
    let printed = text("--examples investment");
    assert_eq!(run("-", printed.as_bytes()).stdout, text("investment").as_bytes());
    assert_eq!(parsed("investment:penalty=300")["opening"], "Invest");
    assert_eq!(run("--examples nothing", b"").status.code(), Some(2));
}

#[test]
fn hidden_moves_are_refused_only_where_an_equilibrium_is_asked_for() {
    for arguments in ["hidden-entry", "hidden-entry --format csv", "hidden-entry --normal-form --threats"] {
        let output = run(arguments, b"");
        assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("--backward"));
    }
    assert_eq!(parsed("hidden-entry --backward")["possible_payoffs"], json!([["3", "0"]]));
    assert_eq!(parsed("hidden-entry --normal-form")["claim"], Value::Null);
    assert!(text("hidden-entry --format svg").contains("stroke-dasharray"));
}

#[test]
fn populations_take_their_shares_and_mutation() {
    for shares in ["Proposer=99,1", "0.99,0.01;1/2,1/2"] {
        let found = parsed(&format!("ultimatum-minigame --evolve --mutation 0.01,0.1 --shares {shares}"));
        assert!(found["evolution"]["shares"][0][0].as_f64().unwrap() > 0.9);
    }
}

#[test]
fn steps_are_drawn_into_a_folder_and_replace_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let draw = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hindsolve"));
        command.args(["tree", "entry", "--steps", "--format", "svg", "--output"]).arg(folder.path()).output().unwrap()
    };
    assert_eq!(String::from_utf8(draw().stdout).unwrap().lines().count(), 3);
    assert_eq!(std::fs::read_to_string(folder.path().join("step-2.svg")).unwrap(), text("entry --format svg"));
    assert_eq!(draw().status.code(), Some(2));
    assert_eq!(run("entry --steps --format svg", b"").status.code(), Some(2));
}
