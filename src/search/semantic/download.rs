//! Fetching one file, from where the last attempt stopped.

use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use ureq::http::StatusCode;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use crate::error::{Error, Result};
use crate::store::fs::disk;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// ureq cannot time out on silence alone. A line too slow for this gets there in several attempts.
const TOTAL_TIMEOUT: Duration = Duration::from_secs(20 * 60);
const CHUNK_BYTES: usize = 64 << 10;

/// The first of these environment variables that has a value, with its name.
pub fn setting<'a>(names: &[&'a str]) -> Option<(&'a str, String)> {
    for name in names {
        let value = std::env::var(name).unwrap_or_default();
        if !value.trim().is_empty() {
            return Some((name, value.trim().to_owned()));
        }
    }
    None
}

/// Chosen as curl and Python do. ureq by itself prefers `ALL_PROXY`, and goes without a proxy that it cannot read.
fn proxy_for(url: &str) -> Result<Option<Proxy>> {
    let of_scheme =
        if url.starts_with("http:") { ["http_proxy", "HTTP_PROXY"] } else { ["https_proxy", "HTTPS_PROXY"] };
    let Some((name, address)) = setting(&of_scheme).or_else(|| setting(&["all_proxy", "ALL_PROXY"])) else {
        return Ok(None);
    };
    // The value is not shown, since it may hold a password.
    let unusable = |_| {
        Error::new(format!("{name} does not name a proxy that can be used"))
            .hint("write it as http://host:port or socks5://host:port, or unset it")
    };
    let named = Proxy::new(&address).map_err(unusable)?;
    let mut proxy = Proxy::builder(named.protocol()).host(named.host()).port(named.port());
    if let Some(user) = named.username() {
        proxy = proxy.username(user);
    }
    if let Some(password) = named.password() {
        proxy = proxy.password(password);
    }
    if let Some((_, exceptions)) = setting(&["no_proxy", "NO_PROXY"]) {
        for host in exceptions.split(',') {
            proxy = proxy.no_proxy(host.trim());
        }
    }
    proxy.build().map(Some).map_err(unusable)
}

fn agent(proxy: Option<Proxy>) -> Agent {
    // The bundled roots would not know a company's own certificate authority.
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    let config = Agent::config_builder().proxy(proxy).tls_config(tls).timeout_connect(Some(CONNECT_TIMEOUT));
    config.timeout_global(Some(TOTAL_TIMEOUT)).build().into()
}

/// Fills `path` up to `size` bytes, and reports how many it has. The token is not sent on after a redirect.
pub fn download(url: &str, token: Option<&str>, path: &Path, size: u64, mut report: impl FnMut(u64)) -> Result<()> {
    let proxy = proxy_for(url)?;
    let route = match (&proxy, url.parse()) {
        (Some(proxy), Ok(uri)) if !proxy.is_no_proxy(&uri) => {
            format!(" through the proxy {}:{}", proxy.host(), proxy.port())
        }
        _ => String::new(),
    };
    let failure = |cause: &dyn Display| {
        Error::new(format!("cannot download {url}{route}: {cause}"))
            .hint("run the command again to resume, or give a copy of the model with --model DIR")
    };
    let unwritable = |error| Error::io("write", path, &error);
    let mut done = disk::size(path)?.unwrap_or(0);
    if done >= size {
        return Ok(());
    }
    // A range counts the bytes as they are sent, so they must not be compressed.
    let mut request = agent(proxy).get(url).header("Accept-Encoding", "identity");
    if done > 0 {
        request = request.header("Range", format!("bytes={done}-"));
    }
    if let Some(token) = token {
        request = request.header("Authorization", format!("Bearer {token}"));
    }
    let response = request.call().map_err(|error| match error {
        ureq::Error::StatusCode(401 | 403) => failure(&error)
            .hint("check HF_TOKEN or the token that Hugging Face's tools saved, or give a copy with --model DIR"),
        _ => failure(&error),
    })?;
    if response.status() != StatusCode::PARTIAL_CONTENT {
        done = 0;
        disk::remove(path)?;
    }
    let mut file = File::options().create(true).append(true).open(path).map_err(unwritable)?;
    let mut body = response.into_body().into_reader().take(size - done);
    let mut chunk = vec![0; CHUNK_BYTES];
    while done < size {
        let length = body.read(&mut chunk).map_err(|error| failure(&error))?;
        if length == 0 {
            return Err(failure(&"it ended early"));
        }
        file.write_all(&chunk[..length]).map_err(unwritable)?;
        done += length as u64;
        report(done);
    }
    file.sync_all().map_err(unwritable)
}
