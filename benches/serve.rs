//! The server's queries a second on loopback, its memory under that load, and the speed of `query --batch`.
//!
//! The load comes from this process, so it shares the machine's cores with the server.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, ExitCode, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use hindsolve_benches::{Solved, Targets, best_of, hindsolve, run, seconds, selected};
use serde_json::Value;

const POSITIONS: usize = 100_000;
const CLIENT_THREADS: usize = 2;
const CONNECTIONS_PER_THREAD: usize = 32;
const ROUND: Duration = Duration::from_secs(5);
const ROUNDS: usize = 4;
const MIB: f64 = (1 << 20) as f64;

/// A position from random play, and the whole answer that the command line gives for it.
struct Case {
    played: String,
    answer: String,
}

fn main() -> ExitCode {
    let mut targets = Targets::default();
    let table = Solved::new("connect:6x5");
    let cases = cases(table.folder.path());
    if selected("http") {
        http(table.folder.path(), &cases, &mut targets);
    }
    if selected("batch") {
        batch(table.folder.path(), &cases, &mut targets);
    }
    targets.exit_code()
}

fn cases(table: &Path) -> Vec<Case> {
    let case = |line: &str| {
        let mut row: serde_json::Map<String, Value> = serde_json::from_str(line).unwrap();
        let (played, _) = (row.shift_remove("played").unwrap(), row.shift_remove("ply"));
        let played = played.as_str().filter(|played| !played.is_empty()).unwrap_or("start").replace(' ', "");
        Case { played, answer: format!("{}\n", Value::Object(row)) }
    };
    run(hindsolve(&format!("sample -n {POSITIONS} --unique --format json")).arg(table)).lines().map(case).collect()
}

/// Ends the server, even if the benchmark panics.
struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn http(table: &Path, cases: &[Case], targets: &mut Targets) {
    let mut command = hindsolve("serve --port 0 --format json");
    let mut server = Server(command.arg(table).stdout(Stdio::piped()).spawn().unwrap());
    let mut line = String::new();
    BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let announced: Value = serde_json::from_str(&line).unwrap();
    let address = announced["url"].as_str().unwrap().trim_start_matches("http://").trim_end_matches('/');

    let round = || {
        let cpu_before = cpu_seconds(&server.0);
        let (right, wrong) = thread::scope(|scope| {
            let shares = cases.chunks(cases.len() / CLIENT_THREADS);
            let clients: Vec<_> = shares.map(|share| scope.spawn(move || load(address, share))).collect();
            clients.into_iter().map(|client| client.join().unwrap()).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
        });
        let (rate, memory) = (right as f64 / ROUND.as_secs_f64(), anonymous_bytes(&server.0) / MIB);
        let micros = 1e6 * (cpu_seconds(&server.0) - cpu_before) / right as f64;
        println!("       {rate:.0} queries a second, {micros:.0} µs of the server's CPU each, {memory:.1} MiB");
        (rate, wrong, memory)
    };
    // The first round fills the cache.
    let (_, wrong_when_cold, memory_when_warm) = round();
    let rounds: Vec<_> = (0..ROUNDS).map(|_| round()).collect();
    let wrong = wrong_when_cold + rounds.iter().map(|round| round.1).sum::<u64>();
    let rate = rounds.iter().map(|round| round.0).sum::<f64>() / ROUNDS as f64;
    targets.at_least("queries a second, with every move's value", rate, 20_000.0);
    targets.at_most("errors and wrong answers", wrong as f64, 0.0);
    targets.at_most("growth of the server's memory, MiB", rounds[ROUNDS - 1].2 - memory_when_warm, 4.0);
}

/// Keeps one request under way on each connection for a round, and counts the right answers and the others.
fn load(address: &str, cases: &[Case]) -> (u64, u64) {
    let mut cases = cases.iter().cycle();
    let mut ask = |stream: &mut TcpStream| {
        let case = cases.next().unwrap();
        let request = format!("GET /tables/connect:6x5/query?position={} HTTP/1.1\r\nHost: h\r\n\r\n", case.played);
        stream.write_all(request.as_bytes()).unwrap();
        case
    };
    let connect = |_| {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(4 * ROUND)).unwrap();
        (ask(&mut stream), BufReader::new(stream))
    };
    let mut connections: Vec<_> = (0..CONNECTIONS_PER_THREAD).map(connect).collect();
    let (mut right, mut wrong, begun) = (0, 0, Instant::now());
    while begun.elapsed() < ROUND {
        for (case, reader) in &mut connections {
            *(if read_body(reader) == case.answer.as_bytes() { &mut right } else { &mut wrong }) += 1;
            *case = ask(reader.get_mut());
        }
    }
    (right, wrong)
}

fn read_body(reader: &mut BufReader<TcpStream>) -> Vec<u8> {
    let (mut line, mut length) = (String::new(), 0);
    while line != "\r\n" {
        line.clear();
        assert!(reader.read_line(&mut line).unwrap() > 0, "the server hung up");
        length = line.strip_prefix("content-length: ").map_or(length, |digits| digits.trim_end().parse().unwrap());
    }
    let mut body = vec![0; length];
    reader.read_exact(&mut body).unwrap();
    body
}

fn batch(table: &Path, cases: &[Case], targets: &mut Targets) {
    const REPEATS: usize = 30;
    let text: String = cases.iter().flat_map(|case| [&case.played, "\n"]).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text.repeat(REPEATS)).unwrap();
    for format in ["text", "csv", "json"] {
        let mut command = hindsolve(&format!("query --no-moves --format {format}"));
        command.arg(table).arg("--batch").arg(file.path()).stdout(Stdio::null());
        let time = best_of(3, || seconds(|| drop(run(&mut command))));
        targets.at_least(&format!("positions a second as {format}"), (REPEATS * POSITIONS) as f64 / time, 1e6);
    }

    let mut command = hindsolve("query --no-moves --batch -");
    let mut child = command.arg(table).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let mut memory_after = |repeats: usize| {
        (0..repeats).for_each(|_| child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap());
        anonymous_bytes(&child) / MIB
    };
    let (early, late) = (memory_after(2), memory_after(REPEATS));
    assert!(child.wait().unwrap().success());
    targets.at_most(&format!("growth of a batch's {early:.1} MiB of memory, MiB"), late - early, 1.0);
}

/// The process's resident memory, less mapped files. It needs Linux.
fn anonymous_bytes(process: &Child) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
    let kib = status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.strip_suffix("kB")).unwrap();
    1024.0 * kib.trim().parse::<f64>().unwrap()
}

/// The process's user and system time, which Linux counts in hundredths of a second.
fn cpu_seconds(process: &Child) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{}/stat", process.id())).unwrap();
    let after_name = stat.rsplit(')').next().unwrap().split_whitespace();
    after_name.skip(11).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}
