//! The stated limits on requests and on slow clients.

use std::io::{ErrorKind, Read, Write};
use std::thread;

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

/// The searches are very long, and as many as the table has room for.
#[test]
fn work_ends_when_its_client_leaves() {
    let desk = Desk::new();
    desk.ok("pack connect:7x6 --keep-to 0 -o root.hspack");
    let served = Served::new(&desk, "root.hspack --time-limit 24h");
    let won = "121212";
    for (method, path, body) in [
        ("GET", "/tables/root/query?position=1&line=true", String::new()),
        ("POST", "/tables/root/batch", "1\n2\n3\n".repeat(100)),
        ("POST", "/tables/root/view", json!({ "from": "1" }).to_string()),
    ] {
        let leaving = Vec::from_iter((0..8).map(|_| served.begin(method, path, &body)));
        assert_eq!(served.get("/tables/root/query?position=1212121").json()["finished"], true);
        drop(leaving);
        let answers = served.post("/tables/root/batch?moves=false", won).json();
        assert_eq!(answers["answers"][0]["plies_to_end"], 1, "{path}");
    }
}

#[test]
fn a_client_that_is_slow_to_send_is_dropped() {
    let desk = Desk::new();
    let served = Served::new(&desk, "nim:3 --client-timeout 200ms");
    let answer_to = |bytes: &str| {
        let (mut stream, mut answer) = (served.connect(), String::new());
        let ended = stream.write_all(bytes.as_bytes()).and_then(|()| stream.read_to_string(&mut answer));
        assert!(ended.err().is_none_or(|cause| is_hang_up(&cause)));
        answer
    };
    assert_eq!([answer_to(""), answer_to("GET /tables HTTP/1.1\r\nHost: l")], ["", ""]);
    // If this thread is held up before it has sent its headers, it is dropped for that, and tries again.
    let slow_body = format!("POST {BATCH} HTTP/1.1\r\nContent-Length: 10\r\n\r\n2\n");
    let answer = (0..100).map(|_| answer_to(&slow_body)).find(|answer| !answer.is_empty()).unwrap();
    assert!(answer.starts_with("HTTP/1.1 408") && answer.contains("200ms"), "{answer}");
}

#[test]
fn a_client_that_does_not_read_is_dropped() {
    let desk = Desk::new();
    let served = Served::new(&desk, "nim:3 --client-timeout 200ms");
    // The answers fill the sockets' buffers, and then so do the requests, until the server hangs up.
    let (mut stream, requests) = (served.connect(), "GET /openapi.json HTTP/1.1\r\n\r\n".repeat(2000));
    let cause = std::iter::repeat_with(|| stream.write_all(requests.as_bytes())).find_map(Result::err).unwrap();
    assert!(is_hang_up(&cause), "{cause}");
}

fn is_hang_up(cause: &std::io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted)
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
