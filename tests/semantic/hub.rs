//! A model hub on loopback.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::mpsc::{Receiver, channel},
    thread,
};

use crate::{
    model,
    sandbox::{Outcome, Sandbox},
};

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
                let mut stream = stream.unwrap();
                let head: Vec<String> =
                    BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
                let path = head[0].split(' ').nth(1).unwrap();
                let file = path.strip_prefix(FOLDER).unwrap();
                let range = head.iter().find_map(|line| line.strip_prefix("range: bytes=")?.strip_suffix('-'));
                let token = head.iter().find_map(|line| line.strip_prefix("authorization: Bearer "));
                let with = token.map(|token| format!(" with {token}")).unwrap_or_default();
                log.send(format!("{file} from {}{with}", range.unwrap_or("0"))).unwrap();
                let mut content = fs::read(model().join(file)).unwrap();
                content[0] ^= u8::from(reply == Reply::Altered);
                let (status, body) = match (reply, range) {
                    (Reply::NotFound, _) => (404, &[][..]),
                    (Reply::IgnoringRange, _) | (_, None) => (200, &content[..]),
                    (_, Some(start)) => (206, &content[start.parse().unwrap()..]),
                };
                write!(stream, "HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len())
                    .unwrap();
                stream.write_all(if reply == Reply::Cut { &body[..CUT_AT] } else { body }).unwrap();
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

    /// With these variables, and none of those of whoever runs the tests.
    pub fn embed_with(&self, project: &Sandbox, variables: &[(&str, &str)]) -> Outcome {
        let mut command = project.command("embed");
        command.env_clear().env("HOME", &project.home).env("HF_ENDPOINT", &self.address);
        command.envs(variables.iter().copied()).output().unwrap().into()
    }

    /// Those since the last call.
    pub fn requests(&self) -> Vec<String> {
        self.requests.try_iter().collect()
    }
}

/// A proxy that says what it was first sent, and hangs up. Gives its host and port.
pub fn refusing_proxy() -> (String, Receiver<Vec<u8>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (log, greetings)) = (listener.local_addr().unwrap().to_string(), channel());
    thread::spawn(move || {
        for stream in listener.incoming() {
            let stream = stream.unwrap();
            log.send(BufReader::new(&stream).fill_buf().unwrap().to_vec()).ok();
        }
    });
    (address, greetings)
}
