use std::fs;

use crate::brake::Brake;
use crate::support::{Desk, Run};
use crate::{runs_until, send};

/// Every method, and a game with cycles.
const MIXED: &str =
    "[[solve]]\ngame = ['connect:4..5x4..5', 'chomp:10..12x12', 'mnk:4x3,k=3', 'chess:KRvK']\nsamples = 20";

fn with_plan(plan: &str) -> Desk {
    let desk = Desk::new();
    fs::write(desk.path("plan.toml"), plan).unwrap();
    desk
}

fn column(run: &Run, key: &str) -> Vec<String> {
    run.objects().iter().map(|row| row[key].as_str().unwrap_or("null").to_owned()).collect()
}

/// Runs the plan at one go, and gives its tables' folders.
fn tables_of(desk: &Desk) -> Vec<String> {
    let run = desk.run("batch plan.toml --format json");
    assert_eq!(run.status, Some(0), "{run:?}");
    column(&run, "table")
}

fn assert_same_tables(desk: &Desk, reference: &Desk, tables: &[String]) {
    tables.iter().for_each(|table| assert!(desk.contents(table) == reference.contents(table), "{table} differs"));
}

#[test]
fn a_plan_is_solved_with_its_overrides_then_skipped_and_repaired() {
    let desk = with_plan(
        "[defaults]\nfolder = 'out'\ndistance = true\n\n[[solve]]\ngame = 'takeaway:20..21,take=1-3'\n\n\
         [[solve]]\ngame = 'chomp:3x4'\ndistance = false\noutput = 'bar'",
    );
    assert!(desk.ok("batch plan.toml --dry-run").contains("3 of 3 to solve") && !desk.path("out").exists());
    let run = desk.run("batch plan.toml --format json");
    assert_eq!(column(&run, "status"), ["solved"; 3], "{run:?}");
    assert_eq!(column(&run, "value"), ["loss", "win", "win"]);
    assert!(run.objects().iter().all(|row| row["positions_per_second"].is_number()), "{run:?}");
    assert_eq!(fs::read_to_string(desk.path("out/plan-summary.json")).unwrap(), run.out);
    assert_eq!(desk.json("info out/bar")["distance"], false);

    let sound = desk.contents("out/bar");
    fs::write(desk.path("out/bar").join(&desk.segments("out/bar")[0]), "damaged").unwrap();
    let again = desk.ok("batch plan.toml --format csv");
    assert!(again.starts_with("game,value,plies_to_end,table_bytes,seconds,"), "{again}");
    assert_eq!((again.matches(",skipped,").count(), again.matches(",solved,").count()), (2, 1), "{again}");
    assert_eq!(desk.contents("out/bar"), sound);
    assert_eq!(fs::read_to_string(desk.path("out/plan.log")).unwrap().matches("the plan is done").count(), 2);
}

#[test]
fn a_mistake_is_named_by_its_line_and_nothing_starts() {
    let cases = [
        ("game = 'conect:4x4'", 4, "conect"),
        ("game = 'connect:5..4x4'", 4, "write 4..5"),
        ("game = 'connect:4-6x4'", 4, "a range is written"),
        ("game = 'chomp:1..9999x1..9999'", 4, "more than 10000"),
        ("game = [\n'nim:1+2',\n'nim:x']", 6, "whole number"),
        ("game = connect:4x4", 4, "not TOML"),
        ("game\u{a0}= 'nim:3'", 4, "no-break or other special space (U+00A0)"),
        ("game = “nim:3”", 4, "a curly quote"),
        ("game = 'nim:3'\n```", 5, "Markdown's fence"),
        ("distance = true", 3, "needs a line"),
        ("game = 'nim:3'\nthreds = 2", 5, "no key \"threds\""),
        ("game = 'nim:3'\nthreads = 0", 5, "from 1 to"),
        ("game = 'nim:3'\nmemory = 4", 5, "the least is"),
        ("game = 'nim:3'\ntime-limit = 'soon'", 5, "not a time"),
        ("game = 'nim:3'\nmethod = 'sieve'", 4, "does not solve nim"),
        ("game = 'connect:4x4'\nfrom = 11111", 4, "full"),
        ("game = 'nim:3..4'\noutput = 'one'", 4, "already the output"),
    ];
    for (lines, line, cause) in cases {
        let desk = with_plan(&format!("[[solve]]\ngame = 'tictactoe'\n[[solve]]\n{lines}\n"));
        let run = desk.run("batch plan.toml -o out");
        assert!(run.err.contains(&format!("plan.toml, line {line}: ")) && run.err.contains(cause), "{lines}: {run:?}");
        assert!(run.status == Some(2) && !desk.path("out").exists());
    }
    with_plan("# nothing").fails("batch plan.toml", 2, "the plan is empty");
    Desk::new().fails("batch plan.toml", 2, "cannot read plan.toml");
}

#[test]
fn a_plan_saved_on_windows_reads_the_same() {
    let (desk, plan) = (Desk::new(), "\u{feff}[[solve]]\r\ngame = \"Connect:4×4\"\r\n");
    for bytes in [plan.as_bytes().to_vec(), plan.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        fs::write(desk.path("plan.toml"), bytes).unwrap();
        assert_eq!(desk.json("batch plan.toml --dry-run")["game"], "connect:4x4");
    }
}

#[test]
fn a_stray_byte_matters_only_in_a_value() {
    let desk = Desk::new();
    fs::write(desk.path("plan.toml"), b"# caf\xe9\n[[solve]]\ngame = 'nim:3'\n").unwrap();
    assert_eq!(desk.json("batch plan.toml --dry-run")["game"], "nim:3");
    fs::write(desk.path("plan.toml"), b"[[solve]]\ngame = 'nim:3'\noutput = 'caf\xe9'\n").unwrap();
    desk.fails("batch plan.toml --dry-run", 2, "line 3: output has a byte that is not UTF-8");
}

#[test]
fn a_text_that_every_solve_would_copy_is_limited() {
    let (spaces, many) = (" ".repeat(100_000), "game = 'nim:1..9999'");
    for lines in [
        format!("game = 'nim:1..9999{spaces}+1'"),
        format!("game = 'nim:1{}'", "+1..1".repeat(100_000)),
        format!("{many}\noutput = 'a{spaces}b'"),
        format!("{many}\nfrom = '1{spaces},1'"),
    ] {
        with_plan(&format!("[[solve]]\n{lines}\n")).fails("batch plan.toml --dry-run", 2, "more than 4096 bytes");
    }
}

#[test]
fn failures_are_foretold_at_the_start_and_the_rest_is_still_solved() {
    let desk = with_plan(
        "[[solve]]\ngame = 'chomp:32x32'\n[[solve]]\ngame = 'nim:3'\noutput = 'taken'\n[[solve]]\ngame = 'tictactoe'",
    );
    desk.ok("solve nim:4 -o taken");
    assert_eq!(desk.run("batch plan.toml --dry-run").status, Some(1));
    let run = desk.run("batch plan.toml --format json");
    assert_eq!((run.status, column(&run, "status").join(" ")), (Some(1), "failed failed solved".to_owned()));
    let before_any_solve = run.err.split("[1/3]").next().unwrap();
    assert!(
        before_any_solve.contains("line 2: chomp:32x32") && before_any_solve.contains("holds another table: nim:4"),
        "{run:?}"
    );
    assert_eq!(desk.json("info taken")["game"], "nim:4");
}

#[test]
fn nights_that_are_far_too_short_add_up_to_the_same_tables() {
    let plan = "[[solve]]\ngame = ['connect:4x4', 'chomp:5x5', 'tictactoe']";
    let (desk, reference) = (with_plan(plan), with_plan(plan));
    let night = || Some(desk.run("batch plan.toml --time-limit 0s --format json")).filter(|run| run.status != Some(0));
    let cut_short: Vec<Run> = std::iter::from_fn(night).take(100).collect();
    assert!((2..100).contains(&cut_short.len()) && cut_short.iter().all(|run| run.status == Some(3)), "{cut_short:?}");
    assert_eq!(column(&cut_short[0], "status")[1..], ["waiting"; 2]);
    assert_same_tables(&desk, &reference, &tables_of(&reference));
}

#[test]
fn each_signal_stops_cleanly_with_a_summary() {
    for (signal, status) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let desk = with_plan("[[solve]]\ngame = ['nim:3', 'connect:6x6', 'nim:4']");
        // GNU env undoes a `nohup` above the tests, under which SIGHUP is rightly ignored.
        let mut command = std::process::Command::new("env");
        command.args(cfg!(target_os = "linux").then_some("--default-signal")).arg(crate::support::BINARY);
        command.args(["batch", "plan.toml", "--quiet", "--format", "csv"]).current_dir(desk.path(""));
        let brake = Brake::on(&mut command, desk.path("brake"), 1);
        let mut child =
            command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::null()).spawn().unwrap();
        assert!(runs_until(&mut child, || !desk.segments("connect-6x6.hs").is_empty()));
        assert!(send(signal, &child.id().to_string()));
        brake.release();
        let output = child.wait_with_output().unwrap();
        let summary = fs::read_to_string(desk.path("plan-summary.csv")).unwrap();
        assert_eq!((output.status.code(), summary.as_bytes()), (Some(status), &output.stdout[..]));
        assert!([",solved,", ",unfinished,", ",waiting,"].iter().all(|state| summary.contains(state)), "{summary}");
        assert!(!desk.contents("connect-6x6.hs").keys().any(|name| name.contains("partial")));
    }
}

#[test]
fn twenty_kills_at_random_moments_change_no_byte() {
    let reference = with_plan(MIXED);
    let tables = tables_of(&reference);
    let segments = |desk: &Desk| tables.iter().map(|table| desk.segments(table).len()).sum::<usize>();
    let (mut random, mut desk, mut kills) = (fastrand::Rng::with_seed(6), with_plan(MIXED), 0);
    while kills < 20 {
        // Moments go by progress and not by the clock, so that they spread over the plan on any machine.
        let moment = segments(&desk) + random.usize(0..=segments(&reference) / 12);
        let mut child = desk.command("batch plan.toml").spawn().unwrap();
        if runs_until(&mut child, || segments(&desk) >= moment) {
            child.kill().unwrap();
        }
        if child.wait().unwrap().code().is_none() {
            kills += 1;
        } else {
            assert_same_tables(&desk, &reference, &tables);
            desk = with_plan(MIXED);
        }
    }
    assert_eq!(tables_of(&desk), tables);
    assert_same_tables(&desk, &reference, &tables);
}

#[test]
fn the_shipped_plans_have_no_mistake() {
    for plan in
        [include_str!("../../../../datasets/five-minutes.toml"), include_str!("../../../../datasets/overnight.toml")]
    {
        let run = with_plan(plan).run("batch plan.toml --dry-run --force --format json");
        assert!(run.status == Some(0) && run.objects().len() > 10, "{run:?}");
    }
}
