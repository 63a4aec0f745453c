//! One bad table leaves the others served.

use std::fs;

use crate::client::Served;
use crate::support::Desk;

fn two_tables() -> Desk {
    let desk = Desk::new();
    desk.ok("solve connect:4x4 --distance -o bad");
    desk.ok("solve tictactoe -o good");
    desk
}

#[test]
fn a_table_that_is_cut_while_served_is_a_500_until_it_is_repaired() {
    let desk = two_tables();
    let served = Served::new(&desk, &format!("{} good", desk.path("bad").display()));
    for segment in desk.segments("bad") {
        fs::File::options().write(true).open(desk.path("bad").join(segment)).unwrap().set_len(9).unwrap();
    }
    let responses =
        [served.get("/tables/bad/query"), served.get("/solve?pos=1"), served.post("/tables/bad/batch", "1\n2")];
    for response in responses {
        response.refused(500, ".seg");
        assert!(!response.body.contains(desk.path("").to_str().unwrap()), "{response:?}");
    }
    assert_eq!(served.get("/tables/good/query").json()["value"], "draw");

    desk.ok("solve connect:4x4 --distance -o bad");
    assert_eq!(served.get("/tables/bad/query").json()["value"], "draw");
}

#[test]
fn a_table_that_does_not_open_is_listed_with_its_error() {
    let desk = two_tables();
    fs::write(desk.path("bad/manifest"), "not a manifest").unwrap();
    let served = Served::new(&desk, "bad good");
    assert_eq!(served.get("/tables").json()["tables"][0]["kind"], "damaged");
    served.get("/tables/bad/query").refused(500, "manifest");
    assert_eq!(served.get("/tables/good/query").status, 200);
    desk.fails("serve bad --port 0", 1, "manifest");
}

#[test]
fn a_part_that_is_not_solved_yet_is_a_503() {
    let desk = two_tables();
    for file in desk.segments("bad").into_iter().chain(["manifest".to_owned()]) {
        fs::remove_file(desk.path("bad").join(file)).unwrap();
    }
    let served = Served::new(&desk, "bad");
    served.get("/tables/bad/query").refused(503, "unfinished");
    assert_eq!(served.post("/tables/bad/batch", "1").json()["answers"][0]["kind"], "unfinished");
}

#[test]
fn a_server_that_cannot_start_says_why() {
    let desk = Desk::new();
    let served = Served::new(&desk, "nim:2");
    let (_, port) = served.address.split_once(':').unwrap();
    desk.fails(&format!("serve nim:2 --port {port}"), 1, "--port");
    desk.fails("serve nim:2 missing.hs --port 0", 2, "missing.hs");
    desk.fails("serve nim:2 --client-timeout 0 --port 0", 2, "10ms");
}

/// Opening a named pipe that nobody writes waits for ever, as a read from a dead disk does.
#[cfg(unix)]
#[test]
fn probes_that_wait_for_the_disk_stall_nothing_else_and_not_the_stop() {
    let desk = two_tables();
    let mut served = Served::new(&desk, "bad good");
    for segment in desk.segments("bad").iter().map(|segment| desk.path("bad").join(segment)) {
        fs::remove_file(&segment).unwrap();
        assert!(std::process::Command::new("mkfifo").arg(segment).status().unwrap().success());
    }
    let stall = |count| (0..count).map(|_| served.begin("GET", "/tables/bad/query", "")).collect::<Vec<_>>();
    let few = stall(40);
    assert_eq!(served.get("/tables/bad/query?position=11111").status, 400);
    for stream in &few {
        stream.set_nonblocking(true).unwrap();
        assert_eq!(stream.peek(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    }
    let _more_than_its_threads = stall(150);
    assert_eq!([served.get("/tables/good/query").status, served.get("/tables").status], [200; 2]);
    assert_eq!(crate::client::terminate(&mut served.child), Some(128 + 15));
}
