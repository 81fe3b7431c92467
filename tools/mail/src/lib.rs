//! Real mail: letters go out over SMTP, and replies come from an IMAP mailbox or a folder.

mod authentication;
mod envelope;
mod folder;
mod imap;
mod server;
mod smtp;
#[cfg(test)]
mod starttls_tests;

use counterfoil_connectors::{Failure, erp::Check};
use url::Url;

pub use self::{
    envelope::{Envelope, Sort, envelope},
    smtp::Smtp,
};

const MAX_MESSAGE_BYTES: u64 = 50_000_000;

/// Where replies arrive. Nothing in it is ever deleted.
pub trait Inbox: Send {
    /// Handles of the messages not yet marked done, oldest first.
    fn waiting(&mut self) -> Result<Vec<String>, Failure>;

    /// Changes nothing. A message of over 50 MB is rejected unread. One that has gone or changed since it was listed is
    /// unavailable.
    fn fetch(&mut self, handle: &str) -> Result<Vec<u8>, Failure>;

    fn mark_done(&mut self, handle: &str) -> Result<(), Failure>;

    fn check(&mut self) -> Vec<Check>;
}

/// `imaps://user@host/INBOX`, `imap://...`, or a folder of `.eml` files as a path or a `file://` URL.
pub fn inbox(url: &str, password: Option<String>) -> Result<Box<dyn Inbox>, String> {
    let path = match url.split_once("://") {
        None if !url.is_empty() => url.into(),
        Some(("file", _)) => {
            Url::parse(url).ok().and_then(|url| url.to_file_path().ok()).ok_or("it names no folder on this machine")?
        }
        _ => return Ok(Box::new(imap::Imap::new(url, password)?)),
    };
    Ok(Box::new(folder::Folder::new(path)))
}

fn check_size(size_bytes: u64) -> Result<(), Failure> {
    if size_bytes > MAX_MESSAGE_BYTES {
        return Err(Failure::rejected(format!("the message is over {} MB", MAX_MESSAGE_BYTES / 1_000_000)));
    }
    Ok(())
}
