//! Fetching one file, from where the last attempt stopped.

use std::{
    fmt::Display,
    fs::File,
    io::{Read, Write},
    path::Path,
    time::Duration,
};

use ureq::{
    Agent,
    http::StatusCode,
    tls::{RootCerts, TlsConfig},
};

use super::disk;
use crate::error::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// ureq cannot time out on silence alone. A line too slow for this gets there in several attempts.
const TOTAL_TIMEOUT: Duration = Duration::from_secs(20 * 60);
const CHUNK_BYTES: usize = 64 << 10;

fn agent() -> Agent {
    // The bundled roots would not know a company's own certificate authority.
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    let config = Agent::config_builder().tls_config(tls).timeout_connect(Some(CONNECT_TIMEOUT));
    config.timeout_global(Some(TOTAL_TIMEOUT)).build().into()
}

/// Fills `path` up to `size` bytes, and reports how many it has.
pub fn download(url: &str, path: &Path, size: u64, mut report: impl FnMut(u64)) -> Result<()> {
    let failure = |cause: &dyn Display| {
        Error::new(format!("cannot download {url}: {cause}"))
            .hint("run the command again to resume, or give a copy of the model with --model DIR")
    };
    let unwritable = |error| Error::io("write", path, &error);
    let mut done = disk::size(path)?.unwrap_or(0);
    if done >= size {
        return Ok(());
    }
    // A range counts the bytes as they are sent, so they must not be compressed.
    let mut request = agent().get(url).header("Accept-Encoding", "identity");
    if done > 0 {
        request = request.header("Range", format!("bytes={done}-"));
    }
    let response = request.call().map_err(|error| failure(&error))?;
    if response.status() != StatusCode::PARTIAL_CONTENT {
        done = 0;
        disk::remove(path)?;
    }
    let mut file = File::options().create(true).append(true).open(path).map_err(unwritable)?;
    let (mut body, mut chunk) = (response.into_body().into_reader().take(size - done), vec![0; CHUNK_BYTES]);
    while done < size {
        let length = match body.read(&mut chunk).map_err(|error| failure(&error))? {
            0 => return Err(failure(&"it ended early")),
            length => length,
        };
        file.write_all(&chunk[..length]).map_err(unwritable)?;
        done += length as u64;
        report(done);
    }
    file.sync_all().map_err(unwritable)
}
