//! What every HTTP connector needs.

use std::time::Duration;

pub use reqwest::Url;
use reqwest::{Client, StatusCode, header::HeaderMap, redirect::Policy};

use crate::Failure;

/// An address as it may be stored in a book: with no credential in it.
pub fn checked_url(typed: &str) -> Result<Url, String> {
    let url = Url::parse(typed)
        .ok()
        .filter(|url| ["http", "https"].contains(&url.scheme()))
        .ok_or("it is not an http or https URL")?;
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
        return Err("it has a user, password or query; secrets belong in the environment".into());
    }
    Ok(url)
}

/// A client for one address. It follows no redirect, which could carry a credential elsewhere.
pub fn client(url: &Url, has_secret: bool, time_limit: Duration) -> Result<Client, Failure> {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_loopback =
        host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback());
    if has_secret && url.scheme() != "https" && !is_loopback {
        return Err(Failure::rejected("a secret is sent to another machine only over https"));
    }
    let builder =
        Client::builder().redirect(Policy::none()).connect_timeout(Duration::from_secs(10)).timeout(time_limit);
    if is_loopback { builder.no_proxy() } else { builder }.build().map_err(|error| Failure::rejected(error.to_string()))
}

pub fn runtime() -> Result<tokio::runtime::Runtime, Failure> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?)
}

/// Whether an answer that was not a success is worth another try, and when.
pub fn failure(status: StatusCode, headers: &HeaderMap, words: &str) -> Failure {
    let message = format!("it answered {status}: {:.300}", words.split_whitespace().collect::<Vec<_>>().join(" "));
    if !status.is_server_error() && ![StatusCode::TOO_MANY_REQUESTS, StatusCode::REQUEST_TIMEOUT].contains(&status) {
        return Failure::rejected(message);
    }
    let asked = headers.get("retry-after").and_then(|seconds| seconds.to_str().ok()?.trim().parse::<u32>().ok());
    Failure { wait_seconds: asked.unwrap_or(0).min(86_400), ..Failure::unavailable(message) }
}

/// No answer came. reqwest's own message leaves out the cause.
pub fn no_answer(error: &reqwest::Error) -> Failure {
    let cause = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source()).last();
    Failure::unavailable(format!("no answer came: {}", cause.map(ToString::to_string).unwrap_or_default()))
}
