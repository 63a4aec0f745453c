//! What is counted and listed, what that may take, and what a killed command leaves.

use std::collections::BTreeSet;
use std::fs;

use hindsolve::{ErrorKind, Export, Solve, Table};

use crate::support::Desk;

fn reached(table: &Table) -> BTreeSet<String> {
    let (mut seen, mut waiting) = (BTreeSet::new(), Vec::from_iter(table.start()));
    while let Some(position) = waiting.pop() {
        if seen.insert(table.format(&position).unwrap()) {
            waiting.extend(table.rules().successors(&position).unwrap());
        }
    }
    seen
}

#[test]
fn stats_and_export_give_exactly_what_play_from_the_root_reaches() {
    let desk = Desk::new();
    let cases = [
        ("tictactoe --from xxo/oox/x..", Some(5)),
        ("tictactoe --from a1", None),
        ("connect:4x4 --from 112 --method enumerate", Some(17_403)),
        ("connect:4x4 --from 112", Some(17_403)),
        ("nim:3+4 --from 1,4", Some(10)),
        ("nim:2+3+4", Some(60)),
        ("chomp:4x4 --from 4,2,1", None),
        ("chomp:4x4 --from 4,2,1 --distance", None),
    ];
    for (number, (request, size)) in cases.into_iter().enumerate() {
        desk.ok(&format!("solve {request} -o {number}.hs"));
        let table = Table::open(desk.path(&format!("{number}.hs"))).unwrap();
        let mut expected = reached(&table);
        assert!(size.is_none_or(|size| size == expected.len()), "{request}: {}", expected.len());
        // Chomp's counts leave out the empty bar.
        let mut listed: Vec<_> =
            Export::new().run(&table).unwrap().map(|it| table.format(&it.unwrap()).unwrap()).collect();
        listed.retain(|position| position != "0");
        expected.remove("0");
        listed.sort();
        assert_eq!(listed, Vec::from_iter(expected), "{request}");
        let total = &desk.json(&format!("stats {number}.hs"))["total"];
        let counted: u64 = ["wins", "draws", "losses"].iter().map(|value| total[value].as_u64().unwrap()).sum();
        assert_eq!(counted, listed.len() as u64, "{request}");
    }
}

#[test]
fn a_ply_that_is_found_by_play_starts_at_once_and_keeps_to_its_memory() {
    let desk = Desk::new();
    let table = Solve::new("connect:5x5").from_position("3").run(desk.path("table")).unwrap();
    let mut positions = Export::new().ply(15).memory(16 << 20).run(&table).unwrap();
    assert!(positions.next().unwrap().is_ok());
    assert_eq!(positions.find_map(Result::err).unwrap().kind(), ErrorKind::WillNotFit);
    assert_eq!(desk.ok("export table --ply 15 --limit 1 --memory 16M").lines().count(), 2);
}

#[test]
fn more_threads_than_cores_give_a_projected_time() {
    let desk = Desk::new();
    for game in ["connect:9x6", "chess:KBBvKN", "chomp:20x20"] {
        let [few, many] =
            [1, 1024].map(|threads| desk.json(&format!("estimate {game} --threads {threads} --memory 1T")));
        assert!(few["projected"] == false && many["projected"] == true, "{many}");
        assert!(many["note"].as_str().unwrap().contains("projected for 1024 cores"), "{many}");
    }
    // Within one process the machine's speed is measured once, so only the threads differ.
    let problem = hindsolve::Registry::builtin().pose(&hindsolve_engine::Request::new("connect:9x6"), false).unwrap();
    let seconds = |threads| {
        let resources = hindsolve_engine::Resources { threads, memory: 1 << 40 };
        problem.estimate(resources, Default::default()).unwrap().seconds.unwrap()
    };
    assert!(seconds(1024) < seconds(512) * 0.6);
}

#[test]
fn the_next_pack_clears_what_a_killed_one_left() {
    let desk = Desk::new();
    desk.ok("solve connect:5x5 --distance -o table");
    let pack = "pack table -o book.hspack --keep-to 12";
    let mut child = desk.command(pack).spawn().unwrap();
    while !desk.path("book.hspack.hs-partial/thinned/plan").exists() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    // Whether or not the kill came in time, this is what one leaves.
    fs::create_dir_all(desk.path("book.hspack.hs-partial/thinned")).unwrap();
    fs::write(desk.path("book.hspack.hs-partial/packed"), "cut short").unwrap();
    desk.ok(pack);
    let names = fs::read_dir(desk.path("")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert_eq!(names.collect::<BTreeSet<_>>(), ["book.hspack", "table"].map(str::to_owned).into());
    assert_eq!(desk.json("verify book.hspack")["ok"], true);
}
