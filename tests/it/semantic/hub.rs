//! A model hub on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::{fs, thread};

use crate::semantic::project::model;
use crate::support::outcome::Outcome;
use crate::support::sandbox::Sandbox;

const FOLDER: &str = "/sentence-transformers/all-MiniLM-L6-v2/resolve/1110a243fdf4706b3f48f1d95db1a4f5529b4d41/";
pub const CUT_AT: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Reply {
    Sound,
    /// Hangs up after `CUT_AT` bytes.
    Cut,
    IgnoringRange,
    Altered,
    NotFound,
}

pub struct Hub {
    address: String,
    requests: Receiver<String>,
}

impl Hub {
    /// Answers one request with each reply, then stops listening.
    pub fn start(replies: &'static [Reply]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}/", listener.local_addr().unwrap());
        let (log, requests) = channel();
        thread::spawn(move || {
            for (&reply, stream) in replies.iter().zip(listener.incoming()) {
                answer(stream.unwrap(), reply, &log);
            }
        });
        Self { address, requests }
    }

    pub fn address(&self) -> &str {
        &self.address
    }

    pub fn embed(&self, project: &Sandbox) -> Outcome {
        self.embed_with(project, &[])
    }

    /// With these environment variables too.
    pub fn embed_with(&self, project: &Sandbox, variables: &[(&str, &str)]) -> Outcome {
        let mut command = project.command("embed");
        command.env("HF_ENDPOINT", &self.address).envs(variables.iter().copied());
        Outcome::of(&mut command)
    }

    /// Those since the last call.
    pub fn requests(&self) -> Vec<String> {
        self.requests.try_iter().collect()
    }
}

fn answer(mut stream: TcpStream, reply: Reply, log: &Sender<String>) {
    let lines = BufReader::new(&stream).lines().map(Result::unwrap);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head[0].split(' ').nth(1).unwrap();
    let file = path.strip_prefix(FOLDER).unwrap();
    let header = |start: &str| head.iter().find_map(|line| line.strip_prefix(start));
    let start: Option<usize> = header("range: bytes=").map(|range| range.strip_suffix('-').unwrap().parse().unwrap());

    let mut request = format!("{file} from {}", start.unwrap_or(0));
    if let Some(token) = header("authorization: Bearer ") {
        request.push_str(&format!(" with {token}"));
    }
    log.send(request).unwrap();

    let mut content = fs::read(model().join(file)).unwrap();
    if reply == Reply::Altered {
        content[0] = !content[0];
    }
    let (status, body) = match (reply, start) {
        (Reply::NotFound, _) => (404, &[][..]),
        (Reply::IgnoringRange, _) | (_, None) => (200, &content[..]),
        (_, Some(start)) => (206, &content[start..]),
    };
    write!(stream, "HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len()).unwrap();
    let sent = if reply == Reply::Cut { &body[..CUT_AT] } else { body };
    stream.write_all(sent).unwrap();
}

/// A proxy that keeps what it is first sent, and hangs up.
pub struct RefusingProxy {
    /// Its host and port.
    pub address: String,
    greetings: Receiver<Vec<u8>>,
}

impl RefusingProxy {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let (log, greetings) = channel();
        thread::spawn(move || {
            for stream in listener.incoming() {
                let stream = stream.unwrap();
                log.send(BufReader::new(&stream).fill_buf().unwrap().to_vec()).ok();
            }
        });
        Self { address, greetings }
    }

    /// What the next of its clients so far sent.
    pub fn greeting(&self) -> Vec<u8> {
        self.greetings.try_recv().unwrap()
    }
}
