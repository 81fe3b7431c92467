//! The selected mailbox.

use std::{collections::BTreeSet, time::Duration};

use async_imap::imap_proto::{AttributeValue, MailboxDatum, Response, ResponseCode};
use counterfoil_connectors::Failure;

use super::connection::Connection;
use crate::{
    check_size,
    server::{STEP_LIMIT, within},
};

const KEYWORD: &str = "CounterfoilDone";
const SEEN: &str = "\\Seen";
const DOWNLOAD_LIMIT: Duration = Duration::from_secs(300);

pub struct Mailbox<'a> {
    connection: &'a mut Connection,
    /// UIDs name the same messages only while this stays the same.
    pub validity: u32,
    /// Otherwise, done means read.
    pub keeps_keywords: bool,
}

impl<'a> Mailbox<'a> {
    pub async fn select(connection: &'a mut Connection, name: &str) -> Result<Self, Failure> {
        let (mut validity, mut kept, mut is_read_only) = (None, None, false);
        let command = format!("SELECT \"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&-"));
        let answer = connection.ask(&command, |line| {
            let (Response::Data { outcome, .. } | Response::Done { outcome, .. }) = line else { return };
            match &outcome.code {
                Some(ResponseCode::UidValidity(number)) => validity = Some(*number),
                Some(ResponseCode::PermanentFlags(flags)) => {
                    kept = Some(flags.iter().map(|flag| flag.to_string()).collect::<Vec<_>>());
                }
                Some(ResponseCode::ReadOnly) => is_read_only = true,
                _ => {}
            }
        });
        within(STEP_LIMIT, answer).await?;
        // A server that lists no permanent flags keeps all of them.
        let keeps = |flag: &str| kept.as_ref().is_none_or(|kept| kept.iter().any(|one| one.eq_ignore_ascii_case(flag)));
        let keeps_keywords = keeps("\\*") || keeps(KEYWORD);
        if is_read_only || !(keeps_keywords || keeps(SEEN)) {
            return Err(Failure::unavailable("the mailbox is read-only, so no message could be marked done"));
        }
        let validity = validity.ok_or_else(|| Failure::unavailable("the server gave no UIDVALIDITY"))?;
        Ok(Self { connection, validity, keeps_keywords })
    }

    /// The UIDs that meet `criteria` and are not done. They rise in the order of arrival.
    pub async fn waiting(&mut self, criteria: &str) -> Result<BTreeSet<u32>, Failure> {
        let not_done = if self.keeps_keywords { format!("UNKEYWORD {KEYWORD}") } else { "UNSEEN".into() };
        let (command, mut uids) = (format!("UID SEARCH {criteria} {not_done}"), BTreeSet::new());
        let answer = self.connection.ask(&command, |line| {
            if let Response::MailboxData(MailboxDatum::Search(found)) = line {
                uids.extend(found);
            }
        });
        within(STEP_LIMIT, answer).await?;
        Ok(uids)
    }

    pub async fn fetch(&mut self, uid: u32) -> Result<Vec<u8>, Failure> {
        let size = self.item(uid, "RFC822.SIZE", |item| match item {
            AttributeValue::Rfc822Size(size_bytes) => Some(u64::from(*size_bytes)),
            _ => None,
        });
        check_size(within(STEP_LIMIT, size).await?)?;
        let body = self.item(uid, "BODY.PEEK[]", |item| match item {
            AttributeValue::BodySection { data, .. } => data.as_deref().map(<[u8]>::to_vec),
            _ => None,
        });
        let message = within(DOWNLOAD_LIMIT, body).await?;
        // Some servers only estimate the size.
        check_size(message.len() as u64).map(|()| message)
    }

    pub async fn mark_done(&mut self, uid: u32) -> Result<(), Failure> {
        let command = format!("UID STORE {uid} +FLAGS.SILENT ({})", if self.keeps_keywords { KEYWORD } else { SEEN });
        within(STEP_LIMIT, self.connection.ask(&command, |_| {})).await?;
        // A server may answer OK and ignore the flag.
        if self.waiting(&format!("UID {uid}")).await?.contains(&uid) {
            return Err(Failure::unavailable("the server did not keep the mark that a message is done"));
        }
        Ok(())
    }

    async fn item<T>(&mut self, uid: u32, name: &str, pick: fn(&AttributeValue) -> Option<T>) -> Result<T, Failure> {
        let (command, mut found) = (format!("UID FETCH {uid} ({name})"), None);
        let answer = self.connection.ask(&command, |line| {
            // The server may tell of other messages at any time.
            if let Response::Fetch(_, items) = line
                && items.contains(&AttributeValue::Uid(uid))
                && let Some(value) = items.iter().find_map(pick)
            {
                found = Some(value);
            }
        });
        answer.await?;
        found.ok_or_else(|| Failure::unavailable("the message is no longer in the mailbox"))
    }
}
