//! The tables of 0.1.0, left unfinished.

use std::fs;

use crate::support::Desk;

const GOLDEN: [(&str, &str); 5] = [
    ("checkers-2.hs", "checkers:2"),
    ("chess-kpvk.hs", "chess:KPvK"),
    ("chomp-7x5.hs", "chomp:7x5"),
    ("connect-4x4-distance-every2.hs", "connect:4x4 --distance --keep-every 2"),
    ("tictactoe.hs", "tictactoe"),
];

#[test]
fn a_released_solve_that_was_stopped_resumes_to_the_released_bytes() {
    for (name, order) in GOLDEN {
        let (desk, golden) = (Desk::new(), format!("{}/../engine/tests/golden/{name}", env!("CARGO_MANIFEST_DIR")));
        let (released, last_written) = (desk.contents(&golden), desk.segments(&golden).remove(0));
        fs::create_dir(desk.path(name)).unwrap();
        for (file, bytes) in
            released.iter().filter(|(file, _)| ![last_written.as_str(), "manifest"].contains(&file.as_str()))
        {
            fs::write(desk.path(name).join(file), bytes).unwrap();
        }
        desk.ok(&format!("solve {order} -o {name} --no-lock"));
        assert!(desk.contents(name) == released, "{name}");
    }
}
