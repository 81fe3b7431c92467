//! Where a mail server is, how it is reached, and how long it may take.

use std::{net::IpAddr, time::Duration};

use counterfoil_connectors::Failure;
use percent_encoding::percent_decode_str;
use url::Url;

/// For each step that moves no message.
pub const STEP_LIMIT: Duration = Duration::from_secs(30);

pub struct Protocol {
    /// With an `s` after it, TLS starts at once.
    pub scheme: &'static str,
    pub port: u16,
    pub tls_port: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Security {
    Tls,
    StartTls,
    /// No encryption, since nothing leaves this machine.
    Loopback,
}

/// It has no `Debug`, which would show the password.
pub struct Server {
    pub host: String,
    pub port: u16,
    pub security: Security,
    pub user: Option<String>,
    password: Option<String>,
    /// Without its first slash.
    pub path: String,
}

impl Server {
    /// No error repeats the URL, which may hold a password.
    pub fn parse(typed: &str, protocol: &Protocol, password: Option<String>) -> Result<Self, String> {
        let scheme = protocol.scheme;
        let misshapen = || format!("it is not a URL like {scheme}s://user@host or {scheme}://user@host");
        let url = Url::parse(typed).map_err(|_| misshapen())?;
        if url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
            return Err("it has a password or query; secrets belong in the environment".into());
        }
        let host = url.host_str().ok_or_else(misshapen)?.trim_matches(['[', ']']).to_lowercase();
        let is_loopback = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
        let (security, usual_port) = match url.scheme().strip_prefix(scheme) {
            Some("s") => (Security::Tls, protocol.tls_port),
            Some("") if is_loopback => (Security::Loopback, protocol.port),
            Some("") => (Security::StartTls, protocol.port),
            _ => return Err(misshapen()),
        };
        let decoded = |text| percent_decode_str(text).decode_utf8().map(String::from).map_err(|_| misshapen());
        let user = Some(decoded(url.username())?).filter(|user| !user.is_empty());
        let path = decoded(url.path().trim_start_matches('/'))?;
        Ok(Self { host, port: url.port().unwrap_or(usual_port), security, user, password, path })
    }

    /// The user and password, if the URL names a user.
    pub fn credentials(&self) -> Result<Option<(&str, &str)>, Failure> {
        let Some(user) = &self.user else { return Ok(None) };
        let password = self.password.as_deref().filter(|password| !password.is_empty());
        Ok(Some((user, password.ok_or_else(|| Failure::unavailable(format!("no password was given for {user}")))?)))
    }

    /// What `doctor` says of a connection that worked.
    pub fn reached(&self) -> String {
        let how = match self.security {
            Security::Tls => "over TLS",
            Security::StartTls => "with STARTTLS",
            Security::Loopback => "unencrypted on this machine",
        };
        let who = self.user.as_ref().map_or("without signing in".to_owned(), |user| format!("signed in as {user}"));
        format!("reached {} port {}, {how}, {who}", self.host, self.port)
    }
}

pub fn trouble(error: impl std::fmt::Display) -> Failure {
    Failure::unavailable(words(error))
}

/// A server's words, on one short line.
pub fn words(said: impl std::fmt::Display) -> String {
    format!("{said:.300}", said = said.to_string()).split_whitespace().collect::<Vec<_>>().join(" ")
}

pub async fn within<T>(limit: Duration, step: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let late = |_| Failure::unavailable(format!("no answer came in {} seconds", limit.as_secs()));
    tokio::time::timeout(limit, step).await.map_err(late)?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_goes_without_tls() {
        let protocol = Protocol { scheme: "smtp", port: 587, tls_port: 465 };
        for (url, security, port) in [
            ("smtps://mail.example", Security::Tls, 465),
            ("smtps://localhost:2465", Security::Tls, 2465),
            ("smtp://mail.example", Security::StartTls, 587),
            ("smtp://localhost.example:25", Security::StartTls, 25),
            ("smtp://127.0.0.1.example", Security::StartTls, 587),
            ("smtp://localhost@mail.example", Security::StartTls, 587),
            ("smtp://LocalHost", Security::Loopback, 587),
            ("smtp://[::1]:25", Security::Loopback, 25),
        ] {
            let server = Server::parse(url, &protocol, None).unwrap();
            assert_eq!((server.security, server.port), (security, port), "{url}");
        }
        for url in ["smtp://buying@firm.example@mail.example", "smtp://buying%40firm.example@mail.example"] {
            assert_eq!(Server::parse(url, &protocol, None).unwrap().user.unwrap(), "buying@firm.example");
        }
    }
}
