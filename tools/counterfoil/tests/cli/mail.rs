use super::*;

/// A reply to `reminder`, with `certificate.txt` attached.
fn reply(office: &Office, reminder: &str, from: &str, headers: &str) -> String {
    let id = reminder.split("@counterfoil.invalid>").next().unwrap().rsplit('<').next().unwrap();
    let certificate = fs::read_to_string(office.path("certificate.txt")).unwrap();
    let message = format!(
        "From: {from}\nTo: procurement@buyer.example\nSubject: Re: your note\nIn-Reply-To: <{id}@counterfoil.invalid>\n{headers}\
         MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\nHere it is.\n--B\nContent-Type: text/plain\n\
         Content-Disposition: attachment; filename=coi.txt\n\n{certificate}\n--B--\n"
    );
    message.replace('\n', "\r\n")
}

/// Acme is held and has been reminded, and the book reads the folder `inbox`.
fn chased() -> (Office, String) {
    let office = Office::with("Acme,risk@acme.example,2026-12-01");
    fs::create_dir(office.path("inbox")).unwrap();
    office.json("connect mail inbox");
    office.certificate("Acme", "2027-01-01", "2027-12-31");
    let reminder = fs::read_to_string(&files_in(&office.path("book/mail"))[0]).unwrap();
    (office, reminder)
}

fn deliver(office: &Office, message: &str) -> Value {
    office.write("inbox/message.eml", message);
    office.json("tick")
}

#[test]
fn the_suppliers_own_reply_releases_and_is_taken_once() {
    let (office, reminder) = chased();
    let message = reply(&office, &reminder, "Pat <Risk@Acme.example>", "");
    assert_eq!(deliver(&office, &message)["released"], json!(["supplier-1"]));
    assert_eq!((&deliver(&office, &message)["mail_received"], office.count("submission.submit")), (&json!(0), 1));
    office.replays();
}

#[test]
fn a_strangers_certificate_waits_and_automatic_mail_releases_nothing() {
    let (office, reminder) = chased();
    deliver(&office, &reply(&office, &reminder, "risk@acme.example", "Auto-Submitted: auto-replied\n"));
    deliver(&office, &reply(&office, &reminder, "MAILER-DAEMON@acme.example", "Return-Path: <>\n"));
    assert_eq!(
        (&office.json("status Acme")["insurance"]["reminder"], office.count("submission.submit")),
        (&json!("bounced"), 0)
    );

    deliver(
        &office,
        &reply(&office, &reminder, "risk@acme.example", "Authentication-Results: mx.buyer.example; dmarc=fail\n"),
    );
    office.json("reject Acme");
    office.certificate("Acme", "2027-01-02", "2027-12-31");
    deliver(&office, &reply(&office, "", "broker@lowe.example", ""));
    assert!(office.exits(0, "queue").contains("not the supplier's"));
    assert_eq!(office.holds("Acme").len(), 1);
    office.json("approve Acme");
    assert_eq!(office.holds("Acme"), NO_HOLDS);

    office.certificate("Nobody We Know", "2027-01-02", "2027-12-31");
    deliver(&office, &reply(&office, "", "broker@lowe.example", ""));
    assert!(office.exits(0, "queue").contains("fits no supplier"));
    office.replays();
}

#[test]
#[ignore = "needs .ci/mail-servers"]
fn a_whole_renewal_goes_by_smtp_and_imap() {
    let [smtp, imap, password] =
        ["TEST_SMTP_URL", "TEST_IMAP_ADDRESS", "TEST_MAIL_PASSWORD"].map(|name| std::env::var(name).unwrap());
    let mut office = Office::with("Acme,renewing@acme.example,2026-12-01\nBolt,paced@bolt.example,2026-12-01");
    office.secrets.push(("COUNTERFOIL_IMAP_PASSWORD", password.clone()));
    let connect = format!("connect mail {smtp} --from procurement@buyer.example --per-hour 1");
    office.turns_away(&connect, "Backlog to send: 2 reminders");
    assert_eq!(office.json_exits(3, &format!("{connect} --yes"))["mail_sent"], 1);
    assert_eq!(office.json("advance --to 2027-01-05")["mail_sent"], 1);
    office.json(&format!("connect mail imap://procurement@{imap}/INBOX"));

    let mut theirs = counterfoil_mail::inbox(&format!("imap://renewing@{imap}/INBOX"), Some(password)).unwrap();
    let [handle] = &theirs.waiting().unwrap()[..] else { panic!("one reminder should have come") };
    let reminder = String::from_utf8(theirs.fetch(handle).unwrap()).unwrap();
    office.certificate("Acme", "2027-01-01", "2027-12-31");
    let mut server = std::net::TcpStream::connect(smtp.trim_start_matches("smtp://")).unwrap();
    let mut answers = std::io::BufRead::lines(std::io::BufReader::new(server.try_clone().unwrap()));
    let message = reply(&office, &reminder, "renewing@acme.example", "") + ".";
    answers.next();
    for line in [
        "HELO acme.example",
        "MAIL FROM:<renewing@acme.example>",
        "RCPT TO:<procurement@buyer.example>",
        "DATA",
        &message,
    ] {
        std::io::Write::write_all(&mut server, format!("{line}\r\n").as_bytes()).unwrap();
        assert!(answers.next().unwrap().unwrap().starts_with(['2', '3']));
    }

    assert_eq!(office.json("tick")["released"], json!(["supplier-1"]));
    assert_eq!((&office.json("tick")["mail_received"], &office.json("doctor")["healthy"]), (&json!(0), &json!(true)));
    office.replays();
}
