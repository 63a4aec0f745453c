//! Whatever happens to a solve or its files, the same command ends with the same bytes.
#![cfg(unix)]

use std::fs;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use crate::brake::Brake;
use crate::support::{BINARY, Desk};

/// One solve for each way of storing a table.
const SOLVES: [&str; 4] = ["connect:5x5", "chomp:14x15", "connect:5x4 --method enumerate", "chess:KPvK"];

fn signal(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

/// Waits until a folder has so many files of a kind, and gives `false` if the process ends first.
fn runs_until(child: &mut Child, files: usize, count: impl Fn() -> usize) -> bool {
    while count() < files {
        if child.try_wait().unwrap().is_some() {
            return false;
        }
        sleep(Duration::from_millis(1));
    }
    true
}

#[test]
fn kills_at_random_moments_and_any_thread_count_give_the_same_bytes() {
    let mut random = fastrand::Rng::with_seed(2);
    for solve in SOLVES {
        let desk = Desk::new();
        desk.ok(&format!("solve {solve} -o calm --threads 1"));
        let files = |folder| fs::read_dir(desk.path(folder)).map_or(0, Iterator::count);
        for _ in 0..6 {
            // Moments go by progress and not by the clock, so that they spread over the solve on any machine.
            let moment = files("rough") + random.usize(1..=1 + files("calm") / 4);
            let mut child =
                desk.command(&format!("solve {solve} -o rough --threads {}", random.u8(1..5))).spawn().unwrap();
            runs_until(&mut child, moment, || files("rough"));
            child.kill().unwrap();
            child.wait().unwrap();
        }
        desk.ok(&format!("solve {solve} -o rough --threads 3 --memory 200M"));
        assert!(desk.contents("calm") == desk.contents("rough"), "{solve}");
    }
}

#[test]
fn damage_of_every_kind_is_named_by_verify_and_mended_by_solve() {
    for solve in SOLVES {
        let desk = Desk::new();
        let command = format!("solve {solve} -o t");
        desk.ok(&command);
        let (sound, segments) = (desk.contents("t"), desk.segments("t"));
        let (first, middle, last) = (&segments[0], &segments[segments.len() / 2], &segments[segments.len() - 1]);
        let flipped = |name: &str| {
            let mut bytes = sound[name].clone();
            bytes[sound[name].len() / 3] ^= 4;
            Some(bytes)
        };
        desk.ok("solve tictactoe -o other");
        let foreign = fs::read(desk.path("other").join(&desk.segments("other")[0])).unwrap();
        let harms = [
            (middle.as_str(), flipped(middle)),
            (first, Some(sound[first][..sound[first].len() - 1].to_vec())),
            (last, None),
            (last, Some(foreign)),
            ("plan", flipped("plan")),
            ("manifest", flipped("manifest")),
        ];
        for (name, bytes) in harms {
            let path = desk.path("t").join(name);
            bytes.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
            desk.fails("verify t", 1, &format!("t/{name}"));
            desk.ok(&command);
            assert!(desk.contents("t") == sound, "{solve}: {name}");
        }
    }
}

#[test]
fn a_damaged_table_gives_errors_and_never_values() {
    let desk = Desk::new();
    desk.ok("solve connect:4x4 -o t");
    for name in desk.segments("t") {
        let mut bytes = fs::read(desk.path("t").join(&name)).unwrap();
        bytes.iter_mut().step_by(1000).for_each(|byte| *byte ^= 1);
        fs::write(desk.path("t").join(name), bytes).unwrap();
    }
    desk.fails("query t 12", 1, ".seg fails its checksum");
    let run = desk.feed("query t --batch - --format json", b"12\n13\n");
    assert_eq!((run.status, run.objects().len(), &run.objects()[0]["kind"]), (Some(1), 1, &"damaged".into()));
}

#[test]
fn signals_stop_cleanly_and_the_unfinished_table_answers_what_it_has() {
    let desk = Desk::new();
    for (name, status) in [("INT", 130), ("TERM", 143)] {
        let (mut command, before) = (desk.command("solve connect:6x6 --threads 1 -o t"), desk.segments("t").len());
        let brake = Brake::on(&mut command, desk.path("brake"), 1);
        let mut child = command.spawn().unwrap();
        assert!(runs_until(&mut child, before + 10, || desk.segments("t").len()));
        desk.fails("solve connect:6x6 -o t", 1, "another solve");
        signal(&child, name);
        brake.release();
        assert_eq!(child.wait().unwrap().code(), Some(status));
    }
    assert!(desk.contents("t").keys().all(|name| !name.contains("partial")));
    desk.fails("solve connect:6x6 -o t --time-limit 0s", 3, "time limit");
    assert_eq!(desk.json("info t")["complete"], false);
    assert_eq!(desk.json("query t ooxxo./xxooxx/ooxxoo/xxooxx/ooxxoo/xxooxx")["value"], "draw");
    desk.fails("query t 33", 3, "unfinished");
    desk.fails("verify t", 3, "not complete");
}

#[test]
fn a_write_that_fails_loses_nothing() {
    let desk = Desk::new();
    desk.ok("solve connect:5x5 -o calm");
    // A limit on the size of files fails a write as a full disk does.
    let script = "ulimit -f 8; exec \"$0\" solve connect:5x5 -o cramped";
    let output = Command::new("sh").args(["-c", script, BINARY]).current_dir(desk.path("")).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("the same command resumes"), "{output:?}");
    desk.ok("solve connect:5x5 -o cramped");
    assert!(desk.contents("calm") == desk.contents("cramped"));
}

#[test]
fn other_tables_and_other_files_are_left_alone() {
    let desk = Desk::new();
    desk.ok("solve connect:4x4 -o t");
    fs::create_dir(desk.path("mine")).unwrap();
    fs::write(desk.path("mine/plan"), "my plan for the summer").unwrap();
    fs::write(desk.path("t/notes.seg"), "a stray file").unwrap();
    let before = (desk.contents("t"), desk.contents("mine"));
    desk.fails("solve connect:4x4 --distance -o t", 2, "holds another table");
    desk.fails("solve connect:4x4 -o mine", 2, "is not empty");
    desk.fails("solve connect:4x4 -o mine/plan", 2, "is a file");
    fs::remove_file(desk.path("t/manifest")).unwrap();
    desk.ok("solve connect:4x4 -o t");
    assert!((desk.contents("t"), desk.contents("mine")) == before);
    fs::rename(desk.path("t"), desk.path("moved")).unwrap();
    assert_eq!(desk.json("verify moved")["ok"], true);
}
