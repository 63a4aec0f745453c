//! The stated limits on requests and on slow clients.

use std::io::{Read, Write};
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::client::{Response, Served};
use crate::support::Desk;

const BATCH: &str = "/tables/nim-3/batch?moves=false";

#[test]
fn a_batch_is_answered_up_to_each_limit_and_refused_past_it() {
    let desk = Desk::new();
    let served = Served::new(&desk, "nim:3");
    assert_eq!(served.post(BATCH, &"2\n".repeat(10_000)).json()["answers"][9_999]["line"], 10_000);
    served.post(BATCH, &"2\n".repeat(10_001)).refused(413, "10000 positions");
    served.post(BATCH, &json!(vec!["2"; 10_001])).refused(413, "10000 positions");
    assert_eq!(served.post(BATCH, &" ".repeat(1 << 20)).status, 200);
    for bytes in [(1 << 20) + 1, 20 << 20] {
        served.post(BATCH, &" ".repeat(bytes)).refused(413, "1 MiB");
    }
}

#[test]
fn a_small_batch_with_enormous_answers_is_refused() {
    let desk = Desk::new();
    let served = Served::new(&desk, "nim:1000000000+1000000000");
    let response = served.post("/tables/nim:1000000000+1000000000/batch", &"40000,40000\n".repeat(1000));
    response.refused(413, "send fewer");
}

#[test]
fn a_search_past_the_time_limit_is_a_503_on_every_route() {
    let desk = Desk::new();
    desk.ok("solve connect:5x4 --distance --keep-to 0 -o book");
    let hurried = Served::new(&desk, "book nim:3 --time-limit 0s");
    for response in [
        hurried.get("/tables/book/query?position=11"),
        hurried.get("/solve?pos=11"),
        hurried.post("/tables/book/view", &json!({ "from": "11" })),
    ] {
        response.refused(503, "time limit");
    }
    assert_eq!(hurried.post("/tables/book/batch", r#"["11"]"#).json()["answers"][0]["kind"], "time_limit");
    assert_eq!(hurried.get("/tables/nim-3/query").status, 200);
    assert_eq!(Served::new(&desk, "book").get("/tables/book/query?position=11").json(), desk.json("query book 11"));
}

#[test]
fn a_client_that_is_slow_to_send_is_dropped() {
    let desk = Desk::new();
    let served = Served::new(&desk, "nim:3 --client-timeout 500ms");
    let slow_body = served.send(&format!("POST {BATCH} HTTP/1.1\r\nContent-Length: 10\r\n\r\n2\n"));
    for mut stream in [served.send(""), served.send("GET /tables HTTP/1.1\r\nHost: l")] {
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    }
    Response::read(slow_body).refused(408, "500ms");
}

#[test]
fn a_client_that_does_not_read_is_dropped() {
    let desk = Desk::new();
    let served = Served::new(&desk, "nim:3 --client-timeout 500ms");
    let request = "GET /openapi.json HTTP/1.1\r\n\r\n";
    // The answers are far more than the sockets' buffers hold. A write fails once the server has hung up.
    let mut stream = served.send(&request.repeat(2000));
    let hung_up = (0..600).any(|_| {
        thread::sleep(Duration::from_millis(50));
        stream.write_all(request.as_bytes()).is_err()
    });
    assert!(hung_up);
}

/// Each of these answers takes over 10 MB to make, and 4 MB to send.
#[cfg(target_os = "linux")]
#[test]
fn many_queries_with_enormous_answers_take_little_more_memory_than_one() {
    let desk = Desk::new();
    desk.ok("solve chomp:2x40000 -o bar");
    let served = Served::new(&desk, "bar");
    let peak_kib = || -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", served.child.id())).unwrap();
        status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    };
    let idle = peak_kib();
    let alone = served.get("/tables/bar/query").body;
    let for_one = peak_kib() - idle;
    let streams: Vec<_> = (0..24).map(|_| served.begin("GET", "/tables/bar/query", "")).collect();
    // Answers that nobody reads yet hold up no small one.
    assert_eq!(served.get("/tables/bar/query?position=5,3").status, 200);
    thread::scope(|scope| {
        for stream in streams {
            scope.spawn(|| assert!(Response::read(stream).body == alone));
        }
    });
    let for_all = peak_kib() - idle;
    assert!(for_all < 5 * for_one, "{for_all} KiB for all, and {for_one} KiB for one");
}
