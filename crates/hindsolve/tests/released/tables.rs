//! The tables and packs that releases wrote. How today's writers lay out their bytes is free to change.

use std::fs;

use crate::support::Desk;

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

const GOLDEN: [(&str, &str); 9] = [
    ("checkers-2.hs", "checkers:2"),
    ("checkers-2-slices.hs", "checkers:2"),
    ("chess-kpvk.hs", "chess:KPvK"),
    ("chomp-7x5.hs", "chomp:7x5"),
    ("connect-3x5-k3-distance.hs", "connect:3x5,k=3 --distance"),
    ("connect-4x4-distance-every2.hs", "connect:4x4 --distance --keep-every 2"),
    ("dots-2x2.hs", "dots:2x2"),
    ("kalah-3x2.hs", "kalah:3x2"),
    ("tictactoe.hs", "tictactoe"),
];

#[test]
fn a_released_solve_that_was_stopped_is_resumed_and_keeps_its_files() {
    for (name, order) in GOLDEN {
        let (desk, golden) = (Desk::new(), format!("{TESTS}/../../engine/tests/golden/{name}"));
        let mut kept = desk.contents(&golden);
        let segments = desk.segments(&golden);
        let last_written = segments.iter().find(|name| !name.starts_with("catalog")).unwrap();
        assert!(kept.remove(last_written).and(kept.remove("manifest")).is_some());
        fs::create_dir(desk.path(name)).unwrap();
        kept.iter().for_each(|(file, bytes)| fs::write(desk.path(name).join(file), bytes).unwrap());

        desk.ok(&format!("solve {order} -o {name} --no-lock"));
        let now = desk.contents(name);
        assert!(kept.iter().all(|(file, bytes)| now.get(file) == Some(bytes)), "{name}");
        assert_eq!(desk.ok(&format!("stats {name}")), desk.ok(&format!("stats {golden}")));
        assert!(desk.json(&format!("verify {name} --deep"))["checked"].as_u64() > Some(0), "{name}");
    }
}

/// Commit 19a3b11 made each pack from the solve that `info` shows, and the rows beside it with `sample -n 12`.
#[test]
fn a_released_pack_gives_the_answers_of_its_release() {
    let (desk, folder) = (Desk::new(), format!("{TESTS}/released/packs"));
    let files = desk.contents(&folder);
    let names: Vec<&str> = files.keys().filter_map(|file| file.strip_suffix(".hspack")).collect();
    assert_eq!(names.len(), 7);
    for name in names {
        let report = desk.json(&format!("verify {folder}/{name}.hspack --against {folder}/{name}.csv"));
        assert!(report["checked"] == 12 && report["skipped"] == 0, "{name}: {report}");
        assert!(desk.json(&format!("verify {folder}/{name}.hspack --deep"))["checked"].as_u64() > Some(0), "{name}");
    }
}
