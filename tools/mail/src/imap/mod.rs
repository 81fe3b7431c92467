//! An IMAP mailbox as an inbox. A handle is `UIDVALIDITY:UID`.

mod connection;
mod mailbox;

use counterfoil_commands::effects::Trouble;
use counterfoil_connectors::{
    Failure,
    erp::{Check, Health},
    http,
};
use tokio::runtime::Runtime;

use self::{connection::Connection, mailbox::Mailbox};
use crate::{
    Inbox,
    server::{Protocol, STEP_LIMIT, Server, within},
};

const IMAP: Protocol = Protocol { scheme: "imap", port: 143, tls_port: 993 };

pub struct Imap {
    pub(crate) server: Server,
    /// Kept between calls, since providers limit how often one may sign in.
    connection: Option<Connection>,
    runtime: Runtime,
}

impl Imap {
    pub fn new(url: &str, password: Option<String>) -> Result<Self, String> {
        let mut server = Server::parse(url, &IMAP, password)?;
        if server.user.is_none() {
            return Err("it names no user, as imaps://user@host/INBOX does".into());
        }
        if !server.path.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            return Err("the mailbox's name must be printable ASCII".into());
        }
        if server.path.is_empty() {
            server.path = "INBOX".into();
        }
        Ok(Self { server, connection: None, runtime: http::runtime().map_err(|failure| failure.message)? })
    }

    /// Selects the mailbox afresh, so that a change of UIDVALIDITY is seen.
    fn in_mailbox<T>(&mut self, work: impl AsyncFnOnce(&mut Mailbox) -> Result<T, Failure>) -> Result<T, Failure> {
        let Self { server, connection: kept, runtime } = self;
        runtime.block_on(async {
            loop {
                let (mut connection, is_new) = match kept.take() {
                    Some(connection) => (connection, false),
                    None => (within(STEP_LIMIT, Connection::open(server)).await?, true),
                };
                let outcome = match Mailbox::select(&mut connection, &server.path).await {
                    Ok(mut mailbox) => work(&mut mailbox).await,
                    // Servers drop idle connections.
                    Err(_) if !is_new => continue,
                    Err(failure) => Err(failure),
                };
                let is_sound = outcome.as_ref().err().is_none_or(|failure| failure.trouble == Trouble::Rejected);
                *kept = is_sound.then_some(connection);
                return outcome;
            }
        })
    }
}

fn uid(handle: &str, mailbox: &Mailbox) -> Result<u32, Failure> {
    let numbers = handle.split_once(':').and_then(|(validity, uid)| validity.parse::<u32>().ok().zip(uid.parse().ok()));
    let (validity, uid) = numbers.ok_or_else(|| Failure::rejected("that is not a message of this mailbox"))?;
    if validity != mailbox.validity {
        return Err(Failure::unavailable("the mailbox was renumbered after the message was listed"));
    }
    Ok(uid)
}

impl Inbox for Imap {
    fn waiting(&mut self) -> Result<Vec<String>, Failure> {
        self.in_mailbox(async |mailbox| {
            Ok(mailbox.waiting("ALL").await?.iter().map(|uid| format!("{}:{uid}", mailbox.validity)).collect())
        })
    }

    fn fetch(&mut self, handle: &str) -> Result<Vec<u8>, Failure> {
        self.in_mailbox(async |mailbox| mailbox.fetch(uid(handle, mailbox)?).await)
    }

    fn mark_done(&mut self, handle: &str) -> Result<(), Failure> {
        self.in_mailbox(async |mailbox| mailbox.mark_done(uid(handle, mailbox)?).await)
    }

    fn check(&mut self) -> Vec<Check> {
        let found = self.in_mailbox(async |mailbox| Ok((mailbox.waiting("ALL").await?.len(), mailbox.keeps_keywords)));
        let (count, keeps_keywords) = match found {
            Ok(found) => found,
            Err(failure) => return vec![Check::new("IMAP mailbox", Health::Failed, failure.message)],
        };
        let detail = format!("{}; {count} waiting in {}", self.server.reached(), self.server.path);
        let mut checks = vec![Check::new("IMAP mailbox", Health::Ok, detail)];
        if !keeps_keywords {
            let detail = "the server keeps none, so a message that a person opens first is missed; \
                          use a mailbox that nobody reads";
            checks.push(Check::new("IMAP keywords", Health::Warning, detail));
        }
        checks
    }
}
