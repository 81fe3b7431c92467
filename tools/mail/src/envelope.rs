//! What a message's headers say: who sent it, what it answers, and whether a person wrote it.

use std::{collections::BTreeSet, sync::LazyLock, thread};

use counterfoil_connectors::mail::ID_DOMAIN;
use mail_parser::{HeaderName, Message, MessageParser, MimeHeaders, PartType};
use regex::Regex;

use crate::authentication;

/// A bounce returns our headers well within this.
const BOUNCE_BYTES: usize = 512 * 1024;
/// The parser recurses once for each message within a message, and `BOUNCE_BYTES` can hold twenty thousand.
const BOUNCE_STACK_BYTES: usize = 256 * 1024 * 1024;

/// How the subject of an automatic reply begins, in lower case.
const AWAY_SUBJECTS: &[&str] = &[
    "abwesenheitsnotiz",
    "auto reply",
    "auto response",
    "auto-reply",
    "auto-response",
    "auto:",
    "automated reply",
    "automated response",
    "automatic reply",
    "automatic response",
    "automatisch antwoord",
    "automatische antwort",
    "automatisk svar",
    "automatiskt svar",
    "autoreply",
    "autoresponse",
    "autosvar",
    "fuera de la oficina",
    "odpowiedź automatyczna",
    "ooo:",
    "out of office",
    "out of the office",
    "out-of-office",
    "réponse automatique",
    "resposta automática",
    "respuesta automática",
    "risposta automatica",
    "автоматический ответ",
    "自动回复",
    "自动答复",
    "自動応答",
];

#[expect(clippy::expect_used, reason = "the pattern is fixed, and tests compile it")]
static THREAD: LazyLock<Regex> = LazyLock::new(|| {
    let domain = regex::escape(ID_DOMAIN);
    Regex::new(&format!(r"(?i-u)\b([0-9a-f]{{12}})[0-9a-f]{{52}}@{domain}(?:[>\s]|$)|\[CF-([0-9a-f]{{12}})\]"))
        .expect("a valid pattern")
});

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Envelope {
    /// In lower case. `None` unless there is exactly one.
    pub from: Option<String>,
    /// The first 12 hex digits of each effect id that it refers to, the one that it answers first.
    pub threads: Vec<String>,
    pub sort: Sort,
    /// By the topmost Authentication-Results. False does not mean that anything passed.
    pub has_failed_authentication: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    #[default]
    Message,
    AutoReply,
    Bounce,
}

/// What is no message at all has no sender and no thread.
pub fn envelope(raw: &[u8]) -> Envelope {
    let Some(message) = MessageParser::default().parse_headers(raw) else { return Envelope::default() };
    let sort = sort(&message);
    let mut threads = threads_in(&header(&message, "In-Reply-To").unwrap_or_default());
    threads.extend(threads_in(&header(&message, "References").unwrap_or_default()).into_iter().rev());
    threads.extend(threads_in(message.subject().unwrap_or_default()));
    if sort == Sort::Bounce {
        threads.extend(returned_threads(&raw[..raw.len().min(BOUNCE_BYTES)]));
    }
    let mut seen = BTreeSet::new();
    threads.retain(|thread| seen.insert(thread.clone()));
    let results = header(&message, "Authentication-Results");
    let has_failed_authentication = results.is_some_and(|results| authentication::has_failed(&results));
    Envelope { from: sender(&message), threads, sort, has_failed_authentication }
}

/// The topmost header of this name, in lower case. The library's own look-up gives the last.
fn header(message: &Message, name: &str) -> Option<String> {
    let header = message.headers().iter().find(|header| header.name().eq_ignore_ascii_case(name))?;
    let bytes = message.raw_message.get(header.offset_start as usize..header.offset_end as usize)?;
    Some(String::from_utf8_lossy(bytes).trim().to_lowercase())
}

fn sender(message: &Message) -> Option<String> {
    let [from] = message.header_values(HeaderName::From).collect::<Vec<_>>()[..] else { return None };
    let [sender] = from.as_address()?.iter().collect::<Vec<_>>()[..] else { return None };
    // Unicode's lower case would turn some foreign letters into a known sender's ASCII ones.
    sender.address().filter(|address| address.contains('@')).map(str::to_ascii_lowercase)
}

fn sort(message: &Message) -> Sort {
    let has = |name| header(message, name).is_some();
    let word = |name| header(message, name)?.split([' ', '\t', '\r', '\n', ';', '(']).next().map(str::to_owned);
    let report = message.content_type().filter(|_| message.is_content_type("multipart", "report"));
    let is_receipt = report
        .and_then(|report| report.attribute("report-type"))
        .is_some_and(|kind| kind.eq_ignore_ascii_case("disposition-notification"));
    let is_from_daemon = header(message, "From").is_some_and(|from| from.contains("mailer-daemon"));
    if (report.is_some() && !is_receipt) || is_from_daemon || has("X-Failed-Recipients") {
        return Sort::Bounce;
    }
    let subject = message.subject().unwrap_or_default().to_lowercase();
    // A precedence of "list" is not among these: a shared address puts it on what people write.
    let is_automatic = is_receipt
        || word("Auto-Submitted").is_some_and(|how| how != "no")
        || word("X-Autoreply").is_some_and(|is| is != "no")
        || has("X-Autorespond")
        || word("Precedence").is_some_and(|rank| ["auto_reply", "bulk", "junk"].contains(&rank.as_str()))
        || AWAY_SUBJECTS.iter().any(|start| subject.trim_start_matches([' ', '[', '*']).starts_with(start));
    let has_null_path =
        header(message, "Return-Path").is_some_and(|path| path.trim_matches(['<', ' ', '>']).is_empty());
    let is_from_postmaster = sender(message).is_some_and(|from| from.starts_with("postmaster@"));
    // Out-of-office replies have a null return path too.
    if has_null_path && (is_from_postmaster || !is_automatic) {
        Sort::Bounce
    } else if is_automatic {
        Sort::AutoReply
    } else {
        Sort::Message
    }
}

fn threads_in(text: &str) -> Vec<String> {
    let digits = THREAD.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
    digits.map(|digits| digits.as_str().to_lowercase()).collect()
}

/// Servers return our letter as a message, as its headers alone, or quoted in their text.
fn returned_threads(bounce: &[u8]) -> Vec<String> {
    let read = || {
        let mut threads = vec![];
        for part in MessageParser::default().parse(bounce).iter().flat_map(|bounce| &bounce.parts) {
            if let PartType::Message(letter) = &part.body {
                threads.extend([letter.message_id(), letter.subject()].into_iter().flatten().flat_map(threads_in));
            } else {
                threads.extend(threads_in(&String::from_utf8_lossy(part.contents())));
            }
        }
        threads
    };
    thread::scope(|scope| {
        thread::Builder::new().stack_size(BOUNCE_STACK_BYTES).spawn_scoped(scope, read).ok()?.join().ok()
    })
    .unwrap_or_default()
}
