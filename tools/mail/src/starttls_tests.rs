//! No URL asks for STARTTLS on loopback, so these tests ask from inside.

use std::{
    env,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

use counterfoil_connectors::erp::{Check, Health};

use crate::{Inbox, Smtp, imap::Imap, server::Security};

fn check(scheme: &str, host: &str, port: &str, password: &str) -> Check {
    let (url, password) = (format!("{scheme}://lark@{host}:{port}"), Some(password.to_owned()));
    if scheme == "smtp" {
        let mut smtp = Smtp::new(&url, "buying@orrel-works.example", password).unwrap();
        smtp.server.security = Security::StartTls;
        smtp.check().remove(0)
    } else {
        let mut imap = Imap::new(&url, password).unwrap();
        imap.server.security = Security::StartTls;
        imap.check().remove(0)
    }
}

#[test]
#[ignore = "needs .ci/mail-servers"]
fn starttls_checks_the_certificate() {
    for (scheme, address) in [("smtp", "TEST_SMTP_URL"), ("imap", "TEST_IMAP_ADDRESS")] {
        let [address, password] = [address, "TEST_MAIL_PASSWORD"].map(|name| env::var(name).unwrap());
        let port = address.rsplit(':').next().unwrap();
        let [named, misnamed] = ["localhost", "127.0.0.1"].map(|host| check(scheme, host, port, &password));
        assert_eq!(named.health, Health::Ok, "{named:?}");
        assert!(misnamed.health == Health::Failed && misnamed.detail.contains("certificate"), "{misnamed:?}");
    }
}

#[test]
fn a_server_without_starttls_is_told_no_password() {
    for (scheme, script) in
        [("smtp", "220 ready\r\n250-here\r\n250 AUTH PLAIN\r\n"), ("imap", "* OK ready\r\nA0001 BAD unknown\r\n")]
    {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port().to_string();
        let server = thread::spawn(move || {
            let (mut socket, _) = listener.accept().unwrap();
            socket.write_all(script.as_bytes()).unwrap();
            BufReader::new(socket).lines().map_while(Result::ok).count()
        });
        let check = check(scheme, "127.0.0.1", &port, "plum-anvil-77");
        assert!(check.health == Health::Failed && check.detail.contains("STARTTLS"), "{check:?}");
        assert_eq!(server.join().unwrap(), 1);
    }
}
