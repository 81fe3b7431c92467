//! What a sound server seldom does, played by scripted ones.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::mpsc::{Receiver, channel},
    thread,
};

use counterfoil_commands::effects::Trouble::{Rejected, Unavailable};
use counterfoil_connectors::erp::Health;
use counterfoil_mail::{Inbox, Smtp, inbox};

use crate::{SENDER, request_renewal};

const PASSWORD: &str = "plum-anvil-77";

/// Answers each line by the first rule whose words it has, and hangs up if none does. `TAG` is the line's first word.
fn scripted(greeting: &'static str, rules: Vec<(&'static str, &'static str)>) -> (String, Receiver<String>) {
    let (listener, (tell, heard)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for mut socket in listener.incoming().map(Result::unwrap) {
            write!(socket, "{greeting}\r\n").unwrap();
            for line in BufReader::new(socket.try_clone().unwrap()).lines().map_while(Result::ok) {
                let _ = tell.send(line.clone());
                let Some((_, answer)) = rules.iter().find(|(words, _)| line.contains(words)) else { break };
                let answer = answer.replace("TAG", line.split(' ').next().unwrap()) + "\n";
                let _ = socket.write_all(answer.replace('\n', "\r\n").as_bytes());
            }
        }
    });
    (address, heard)
}

fn imap(rules: &[(&'static str, &'static str)]) -> (Box<dyn Inbox>, Receiver<String>) {
    let usual = [("LOGIN", "TAG OK in"), ("SELECT", "* OK [UIDVALIDITY 7] ok\nTAG OK selected")];
    let (address, heard) = scripted("* OK ready", [rules, &usual].concat());
    (inbox(&format!("imap://ida@{address}"), Some(PASSWORD.into())).unwrap(), heard)
}

#[test]
fn bad_settings_are_refused_without_being_repeated() {
    for url in
        ["{s}s://ida:{p}@mail.example", "{s}://ida@mail.example?key={p}", "pop3://{p}@mail.example", "{s}://", ""]
    {
        let [smtp, imap] = ["smtp", "imap"].map(|scheme| url.replace("{s}", scheme).replace("{p}", PASSWORD));
        for refusal in [Smtp::new(&smtp, SENDER, None).err(), inbox(&imap, None).err()] {
            assert!(!refusal.expect(url).contains(PASSWORD));
        }
    }
    assert!(Smtp::new("smtps://mail.example", "nobody", None).is_err());
    assert!(inbox("imaps://mail.example/INBOX", None).is_err());
    assert!(inbox("imaps://ida@mail.example/INBOX%0D%0Ax", None).is_err());
}

#[test]
fn only_a_refusal_of_the_letter_itself_is_final() {
    let usual = [
        ("EHLO", "250-here\n250 AUTH PLAIN"),
        ("AUTH", "235 in"),
        ("MAIL", "250 ok"),
        ("RCPT", "250 ok"),
        ("QUIT", "221 bye"),
    ];
    for (rule, trouble, words) in [
        (("AUTH", "535 plum-anvil-77 is wrong"), Unavailable, "could not sign in as ida"),
        (("MAIL", "530 sign in first"), Unavailable, "sign in first"),
        (("RCPT", "451 try later"), Unavailable, "try later"),
        (("RCPT", "550 no such person"), Rejected, "no such person"),
        (("DATA", "554 not wanted"), Rejected, "not wanted"),
        (("DATA", "354 go on, and I will hang up"), Unavailable, "error"),
    ] {
        let (address, _heard) = scripted("220 ready", [&[rule], &usual[..]].concat());
        let mut smtp = Smtp::new(&format!("smtp://ida@{address}"), SENDER, Some(PASSWORD.into())).unwrap();
        let failure = request_renewal(&mut smtp, Some("post@tolvik.example")).err().unwrap();
        assert_eq!(failure.trouble, trouble, "{failure:?}");
        assert!(failure.message.contains(words) && !failure.message.contains(PASSWORD), "{failure:?}");
    }
}

#[test]
fn a_letter_without_a_usable_address_is_not_attempted() {
    let (address, heard) = scripted("220 ready", vec![]);
    let mut smtp = Smtp::new(&format!("smtp://{address}"), SENDER, None).unwrap();
    for to in [None, Some("none"), Some("a@tolvik.example\r\nBcc: b@else.example")] {
        assert_eq!(request_renewal(&mut smtp, to).err().unwrap().trouble, Rejected);
    }
    assert!(heard.try_recv().is_err());
}

#[test]
fn a_failed_search_is_not_an_empty_mailbox() {
    for rules in [
        &[("SEARCH", "TAG NO busy")][..],
        &[],
        &[("LOGIN", "TAG NO plum-anvil-77 is wrong")],
        &[("SELECT", "* OK [UIDVALIDITY 7] ok\nTAG OK [READ-ONLY] ok"), ("SEARCH", "TAG OK none")],
    ] {
        let failure = imap(rules).0.waiting().unwrap_err();
        assert!(failure.trouble == Unavailable && !failure.message.contains(PASSWORD), "{failure:?}");
    }
}

#[test]
fn without_keywords_done_means_read() {
    let select = ("SELECT", "* OK [UIDVALIDITY 7] ok\n* OK [PERMANENTFLAGS (\\Seen \\Deleted)] ok\nTAG OK selected");
    let (mut inbox, _heard) = imap(&[
        select,
        ("SEARCH ALL UNSEEN", "* SEARCH 10 9\nTAG OK found"),
        ("+FLAGS.SILENT (\\Seen)", "TAG OK stored"),
        ("SEARCH UID 9 UNSEEN", "* SEARCH\nTAG OK found"),
        ("SEARCH UID 10 UNSEEN", "* SEARCH 10\nTAG OK found"),
    ]);
    assert_eq!(inbox.waiting().unwrap(), ["7:9", "7:10"]);
    inbox.mark_done("7:9").unwrap();
    assert!(inbox.mark_done("7:10").unwrap_err().message.contains("did not keep"));
    assert_eq!(inbox.check()[1].health, Health::Warning);
}

#[test]
fn a_huge_message_is_not_downloaded_and_a_stale_handle_touches_nothing() {
    let (mut inbox, heard) = imap(&[("RFC822.SIZE", "* 1 FETCH (UID 9 RFC822.SIZE 50000001)\nTAG OK fetched")]);
    assert_eq!(inbox.fetch("7:9").unwrap_err().trouble, Rejected);
    assert!(inbox.mark_done("6:9").unwrap_err().message.contains("renumbered"));
    assert_eq!(inbox.mark_done("7:1:*").unwrap_err().trouble, Rejected);
    assert!(heard.try_iter().all(|line| !line.contains("BODY") && !line.contains("STORE")));
}

#[test]
fn a_connection_that_was_dropped_while_idle_is_opened_again() {
    let (mut inbox, heard) = imap(&[("A0004 SELECT", "TAG NO idle too long"), ("SEARCH", "* SEARCH 9\nTAG OK found")]);
    assert_eq!([inbox.waiting().unwrap(), inbox.waiting().unwrap()], [["7:9"], ["7:9"]]);
    assert_eq!(heard.try_iter().filter(|line| line.contains("LOGIN")).count(), 2);
}
