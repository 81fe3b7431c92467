//! Against Dovecot and a real SMTP server. Each test has its own user.

use std::{
    env,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
};

use counterfoil_commands::{effects::Trouble, supplier::actions::Mailed};
use counterfoil_connectors::erp::Health;
use counterfoil_mail::{Inbox, Smtp, Sort, envelope, inbox};

use crate::{SENDER, effect_id, request_renewal};

fn given(name: &str) -> String {
    env::var(name).expect("run this under .ci/mail-servers")
}

fn password() -> Option<String> {
    Some(given("TEST_MAIL_PASSWORD"))
}

fn mailbox(user: &str, name: &str) -> Box<dyn Inbox> {
    inbox(&format!("imap://{user}@{}/{name}", given("TEST_IMAP_ADDRESS")), password()).unwrap()
}

/// Does what a person's mail program would, and returns all that the server said.
fn by_hand(user: &str, commands: &[&str]) -> String {
    let mut socket = TcpStream::connect(given("TEST_IMAP_ADDRESS")).unwrap();
    let (mut lines, mut said) = (BufReader::new(socket.try_clone().unwrap()).lines(), String::new());
    for command in [&[format!("LOGIN {user} {}", password().unwrap()).as_str()], commands].concat() {
        socket.write_all(format!("x {command}\r\n").as_bytes()).unwrap();
        let last = lines.by_ref().map(Result::unwrap).inspect(|line| said += line).find(|line| line.starts_with("x "));
        assert!(last.unwrap().starts_with("x OK"), "{said}");
    }
    said
}

fn append(name: &str, message: &str) -> String {
    format!("APPEND {name} {{{}+}}\r\n{message}", message.len())
}

#[test]
#[ignore = "needs .ci/mail-servers"]
fn a_letter_arrives_as_it_was_recorded() {
    let mut smtp = Smtp::new(&given("TEST_SMTP_URL"), SENDER, None).unwrap();
    let mut inbox = mailbox("tolvik", "INBOX");
    assert_eq!((smtp.check()[0].health, inbox.waiting().unwrap().len()), (Health::Ok, 0));
    let answer = request_renewal(&mut smtp, Some("tolvik@supplier.example")).unwrap();
    let mailed: Mailed = serde_json::from_str(answer.body.get()).unwrap();
    assert!(mailed.is_sent && mailed.message == answer.blobs[0].address());

    let [handle] = &inbox.waiting().unwrap()[..] else { panic!("one message should wait") };
    let arrived = inbox.fetch(handle).unwrap();
    assert!(arrived.trim_ascii_end().ends_with(answer.blobs[0].bytes().trim_ascii_end()));
    let envelope = envelope(&arrived);
    assert_eq!((envelope.from.as_deref(), envelope.sort), (Some(SENDER), Sort::Message));
    assert_eq!(envelope.threads, [effect_id().short()]);
}

#[test]
#[ignore = "needs .ci/mail-servers"]
fn done_is_apart_from_read_and_deletes_nothing() {
    let [first, second] = ["Subject: 1\r\n\r\nOne\r\n", "Subject: 2\r\n\r\nTwo\r\n"];
    by_hand("ida", &[&append("INBOX", first), &append("INBOX", second), "SELECT INBOX", "STORE 1 +FLAGS (\\Seen)"]);
    let mut inbox = mailbox("ida", "");
    let waiting = inbox.waiting().unwrap();
    let fetched: Vec<_> = waiting.iter().map(|handle| inbox.fetch(handle).unwrap()).collect();
    assert_eq!(fetched, [first.as_bytes(), second.as_bytes()]);
    inbox.mark_done(&waiting[1]).unwrap();
    assert_eq!(mailbox("ida", "INBOX").waiting().unwrap(), waiting[..1]);
    let said = by_hand("ida", &["EXAMINE INBOX", "FETCH 1:* FLAGS"]);
    assert!(said.contains("1 FETCH (FLAGS (\\Seen))") && said.contains("2 FETCH (FLAGS (CounterfoilDone))"), "{said}");
    assert_eq!(inbox.check().iter().map(|check| check.health).collect::<Vec<_>>(), [Health::Ok]);

    by_hand("ida", &["SELECT INBOX", "STORE 1 +FLAGS (\\Deleted)", "EXPUNGE"]);
    assert_eq!(inbox.fetch(&waiting[0]).unwrap_err().trouble, Trouble::Unavailable);
}

#[test]
#[ignore = "needs .ci/mail-servers"]
fn a_handle_does_not_outlive_its_mailbox() {
    let (create, add) = ("CREATE \"Q&-A replies\"", append("\"Q&-A replies\"", "Subject: 1\r\n\r\nOne\r\n"));
    by_hand("joss", &[create, &add]);
    let mut inbox = mailbox("joss", "Q&A%20replies");
    let old = inbox.waiting().unwrap().remove(0);
    by_hand("joss", &["RENAME \"Q&-A replies\" Old", create, &add]);
    assert!(inbox.mark_done(&old).unwrap_err().message.contains("renumbered"));
    assert_eq!(inbox.waiting().unwrap().len(), 1);
    assert_eq!(mailbox("joss", "Missing").check()[0].health, Health::Failed);
}

#[test]
#[ignore = "needs .ci/mail-servers"]
fn tls_needs_the_right_name_and_signing_in_the_right_password() {
    for (host, password, health, words) in [
        ("localhost", password(), Health::Ok, "over TLS, signed in as kit"),
        ("127.0.0.1", password(), Health::Failed, "certificate"),
        ("localhost", Some("wrong".into()), Health::Failed, "could not sign in"),
        ("localhost", None, Health::Failed, "no password"),
    ] {
        let [smtp, imap] = ["TEST_SMTPS_PORT", "TEST_IMAPS_PORT"].map(|port| format!("kit@{host}:{}", given(port)));
        let smtp = Smtp::new(&format!("smtps://{smtp}"), SENDER, password.clone()).unwrap().check();
        for check in smtp.into_iter().chain(inbox(&format!("imaps://{imap}"), password).unwrap().check()) {
            assert!(check.health == health && check.detail.contains(words), "{check:?}");
        }
    }
}
