//! `--memory` holds, by the anonymous memory that Linux reports while the program runs.
#![cfg(target_os = "linux")]

use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;
use std::{fs, thread};

use crate::runs_until;
use crate::support::{Desk, Run};

const MIB: u64 = 1 << 20;
const REFUSAL: u64 = 100_000_000;

/// An output that is full, so that a program which writes to it waits, and the call that reads what it writes.
fn full_output() -> (OwnedFd, impl FnOnce() -> String + Send) {
    let (mut writer, mut reader) = UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    let filler: usize = std::iter::from_fn(|| writer.write(&[b' '; 4096]).ok()).sum();
    writer.set_nonblocking(false).unwrap();
    let read = move || {
        let mut text = String::new();
        reader.read_to_string(&mut text).unwrap();
        text.split_off(filler)
    };
    (writer.into(), read)
}

/// Runs a command, and gives the most anonymous memory that it was seen to have. It cannot end before it is seen.
fn watched(desk: &Desk, arguments: &str) -> (Run, u64) {
    let ((out, read_out), (err, read_err)) = (full_output(), full_output());
    let mut child =
        desk.command(&format!("{arguments} --quiet")).stdin(Stdio::null()).stdout(out).stderr(err).spawn().unwrap();
    let status = format!("/proc/{}/status", child.id());
    let memory = || {
        let text = fs::read_to_string(&status).ok()?;
        let figure = text.lines().find_map(|line| line.strip_prefix("RssAnon:")?.split_whitespace().next())?;
        Some(1024 * figure.parse::<u64>().unwrap())
    };
    let mut peak = 0;
    let seen = runs_until(&mut child, || {
        peak = memory().expect("Linux reports a waiting process's memory");
        peak > 0
    });
    assert!(seen, "{arguments} was never seen running");
    let (out, err) = (thread::spawn(read_out), thread::spawn(read_err));
    let stopped = runs_until(&mut child, || {
        peak = memory().unwrap_or(0).max(peak);
        peak > 5 * REFUSAL
    });
    if stopped {
        child.kill().unwrap();
    }
    (Run { status: child.wait().unwrap().code(), out: out.join().unwrap(), err: err.join().unwrap() }, peak)
}

fn works_within(desk: &Desk, arguments: &str, mebibytes: u64) -> String {
    let (run, peak) = watched(desk, &format!("{arguments} --memory {mebibytes}M"));
    assert_eq!(run.status, Some(0), "{arguments} in {mebibytes}M: {}", run.err);
    assert!(peak <= mebibytes * MIB, "{arguments} took {:.1} MiB of {mebibytes}", peak as f64 / MIB as f64);
    run.out
}

/// Solves each game in the least memory that `estimate` names, and counts it in that too.
fn hold_the_least(seed: u64, games: &[&str]) {
    let mut random = fastrand::Rng::with_seed(seed);
    for game in games {
        let (desk, threads) = (Desk::new(), random.choice([1, 2, 7, 64]).unwrap());
        let estimate = desk.json(&format!("estimate {game} --threads {threads} --memory 16M"));
        let least = estimate["least_memory_bytes"].as_u64().unwrap().div_ceil(MIB).max(16);
        assert!(least <= 48, "{estimate}");
        works_within(&desk, &format!("solve {game} -o table --threads {threads}"), least);
        let format = random.choice(["text", "json", "csv"]).unwrap();
        let (run, peak) =
            watched(&desk, &format!("stats table --threads {threads} --format {format} --memory {least}M"));
        // Counting a diagram can take more than solving it.
        assert!(run.status == Some(0) || run.err.contains("one diagram"), "stats {game}: {}", run.err);
        assert!(peak <= least * MIB, "stats {game} took {peak} bytes of {least}M");
    }
}

#[test]
fn diagrams_keep_to_the_least_memory() {
    hold_the_least(1, &["connect:5x5", "connect:5x4 --distance"]);
}

/// Of the boards that solve in seconds, the model expects too little of this one.
#[test]
fn the_least_memory_of_a_diagram_is_enough_and_its_margin_is_not_demanded() {
    let desk = Desk::new();
    let estimate = desk.json("estimate connect:6x5 --memory 16M");
    assert_eq!(estimate["fits"], false, "{estimate}");
    let tried = desk.run("solve connect:6x5 --memory 16M --quiet");
    assert!(tried.status == Some(0) || tried.err.contains("one diagram"), "{tried:?}");
    works_within(&desk, "solve connect:6x5", estimate["least_memory_bytes"].as_u64().unwrap().div_ceil(MIB));
}

#[test]
fn the_least_memory_of_a_saturation_is_enough() {
    let desk = Desk::new();
    let least = desk.json("estimate y:6 --threads 2")["least_memory_bytes"].as_u64().unwrap().div_ceil(MIB);
    assert!(least <= 64, "{least}");
    works_within(&desk, "solve y:6 --threads 2", least);
}

#[test]
fn the_sieve_keeps_to_the_least_memory() {
    hold_the_least(2, &["chomp:14x15", "chomp:7x36", "chomp:4x300", "chomp:3x4000"]);
}

#[test]
fn a_very_long_bar_keeps_to_the_least_memory() {
    let desk = Desk::new();
    works_within(&desk, "solve chomp:2x400000 --threads 64", 16);
    assert!(works_within(&desk, "solve chomp:2x400000 --format csv", 16).contains(",win,,2:400000,"));
    let json = works_within(&desk, "solve chomp:2x25000 --format json", 16);
    assert_eq!(json.matches("\"move\"").count(), 50_000);
    desk.fails("solve chomp:2x100000 --memory 16M", 1, "needs about 46.3 MB");
}

#[test]
fn enumeration_keeps_to_the_least_memory() {
    hold_the_least(3, &["kalah:3x3", "chess:KPvK", "checkers:3"]);
}

#[test]
fn more_threads_than_the_memory_can_feed_keep_to_it() {
    for mebibytes in [16, 32] {
        works_within(&Desk::new(), "solve connect:5x4 --method enumerate --threads 64", mebibytes);
    }
}

#[test]
fn games_with_very_many_moves_keep_to_the_least_memory() {
    hold_the_least(4, &["takeaway:6000,take=1-3000", "nim:2500+2", "chomp:1x3000 --distance"]);
}

#[test]
fn a_long_report_is_written_within_the_cap_or_refused_with_a_figure_that_works() {
    let desk = Desk::new();
    desk.ok("solve chomp:2x9000 -o short");
    for options in ["", "--format json", "--format csv", "--bars", "--bars --format json", "--bars --format csv"] {
        works_within(&desk, &format!("stats short {options}"), 16);
    }
    for (game, options) in [("chomp:2x40000", "--bars"), ("takeaway:120000,take=1-2", "")] {
        desk.ok(&format!("solve {game}"));
        let request = format!("stats {game} {options} --format csv");
        let (run, peak) = watched(&desk, &format!("{request} --memory 16M"));
        assert!(run.status == Some(1) && peak <= 16 * MIB, "{request}: {peak} bytes, {}", run.err);
        let figure = run.err.split_once("needs about ").and_then(|(_, rest)| rest.split_once(" MB")).unwrap().0;
        let rows = works_within(&desk, &request, (figure.parse::<f64>().unwrap() * 1e6) as u64 / MIB + 1);
        assert!(rows.lines().count() > 80_000);
    }
}

#[test]
fn a_refusal_takes_little_memory() {
    let desk = Desk::new();
    for request in [
        "query chomp:3x1000000",
        "solve chomp:27x27 --memory 16M",
        "solve chomp:5x3000",
        "solve chomp:6x1200 --force",
        "solve chomp:3x1000000",
        "solve chomp:3x1000000 --distance",
        "solve chomp:1x1000000 --distance --memory 16M",
    ] {
        let (run, peak) = watched(&desk, request);
        assert!(matches!(run.status, Some(1 | 3)) && peak < REFUSAL, "{request}: {peak} bytes, {run:?}");
    }
}

#[test]
fn a_query_of_a_very_long_bar_takes_little_memory() {
    let desk = Desk::new();
    let (run, peak) = watched(&desk, "query chomp:1x1000000");
    assert!(run.out.contains("win:\n    1:2\n") && run.out.contains("and 999399 more"), "{run:?}");
    assert!(peak < REFUSAL, "{peak} bytes");
}
