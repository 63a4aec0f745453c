//! A server on a free loopback port, and a client plain enough to misbehave.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::time::Duration;

use serde_json::Value;

use crate::support::Desk;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Served {
    pub child: Child,
    pub address: String,
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Served {
    pub fn new(desk: &Desk, arguments: &str) -> Self {
        // A test that is put to sleep must not be taken for a slow client.
        let patience = if arguments.contains("--client-timeout") { "" } else { "--client-timeout 24h" };
        let mut child =
            desk.command(&format!("serve {arguments} {patience} --port 0 --format json -q")).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let announced: Value = serde_json::from_str(&line).unwrap();
        let url = announced["url"].as_str().unwrap_or_else(|| panic!("{line}"));
        Self { child, address: url.trim_start_matches("http://").trim_end_matches('/').to_owned() }
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).and(stream.set_write_timeout(Some(PATIENCE))).unwrap();
        stream
    }

    pub fn begin(&self, method: &str, path: &str, body: &str) -> TcpStream {
        self.begin_with(method, path, "Accept: */*", body)
    }

    pub fn begin_with(&self, method: &str, path: &str, header: &str, body: &str) -> TcpStream {
        let headers = format!("Host: localhost\r\nConnection: close\r\nContent-Length: {}\r\n{header}", body.len());
        let mut stream = self.connect();
        stream.write_all(format!("{method} {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}").as_bytes()).unwrap();
        stream
    }

    pub fn get(&self, path: &str) -> Response {
        Response::read(self.begin("GET", path, ""))
    }

    pub fn post(&self, path: &str, body: &(impl ToString + ?Sized)) -> Response {
        Response::read(self.begin("POST", path, &body.to_string()))
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        #[cfg(unix)]
        terminate(&mut self.child);
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Stops a child as a service manager would, which lets it delete its temporary folders. Gives its exit status.
#[cfg(unix)]
pub fn terminate(child: &mut Child) -> Option<i32> {
    if child.try_wait().unwrap().is_none() {
        std::process::Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap();
    }
    // `wait` closes the input first, which would end a game before the signal does.
    let _input = child.stdin.take();
    child.wait().unwrap().code()
}

impl Response {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Self { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{self:?}");
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    pub fn refused(&self, status: u16, cause: &str) {
        let error: Value = serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("{self:?}"));
        let explained = error["error"].as_str().is_some_and(|text| text.contains(cause)) && error["kind"].is_string();
        assert!(self.status == status && explained, "{self:?}");
    }
}
