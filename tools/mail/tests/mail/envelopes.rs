use counterfoil_mail::{Envelope, Sort, envelope};

fn of(headers: &str) -> Envelope {
    envelope(format!("{headers}\n\nHello.\n").replace('\n', "\r\n").as_bytes())
}

fn id(digit: &str) -> String {
    format!("<{}@counterfoil.invalid>", digit.repeat(64))
}

#[test]
fn a_sender_counts_only_when_alone() {
    for (headers, from) in [
        ("From: \"Vane, Ida\" <Ida@Tolvik.Example>", Some("ida@tolvik.example")),
        ("From: \"ida@tolvik.example\" <other@else.example>", Some("other@else.example")),
        ("From: ida@tolvi\u{212a}.example", Some("ida@tolvi\u{212a}.example")),
        ("From: ida@tolvik.example, other@else.example", None),
        ("From: ida@tolvik.example\nFROM: other@else.example", None),
        ("From: Ida", None),
        ("Sender: ida@tolvik.example", None),
    ] {
        assert_eq!(of(headers).from.as_deref(), from, "{headers}");
    }
}

#[test]
fn threads_come_from_references_and_the_subject_nearest_first() {
    let (a, b, c) = (id("a"), id("b"), id("C"));
    let subject = "=?utf-8?Q?SV:_F=C3=B6rs=C3=A4kring_=5BCF-012345?=\n =?utf-8?Q?6789ab=5D?=";
    let found = of(&format!("Subject: {subject}\nReferences: {a}\n <x@else.example> {b} {c}\nIn-Reply-To: {c}"));
    assert_eq!(found.threads, ["c".repeat(12), "b".repeat(12), "a".repeat(12), "0123456789ab".into()]);
    for headers in [
        format!("In-Reply-To: {}", a.replace(".invalid", ".invalid.example")),
        format!("In-Reply-To: {}", a.replace('<', "<a")),
        format!("Message-ID: {a}"),
        "Subject: [CF-0123456789a] [CF-0123456789abc]".into(),
        format!("Subject: Hello\n\nMessage-ID: {a}"),
    ] {
        assert_eq!(of(&headers).threads, [""; 0], "{headers}");
    }
}

#[test]
fn machines_are_told_from_people() {
    for (headers, sort) in [
        ("Subject: Re: Your certificate\nReturn-Path: <ida@tolvik.example>", Sort::Message),
        ("Subject: Re: Certificate for Out of Office Chairs Ltd", Sort::Message),
        ("Auto-Submitted: No (a person)", Sort::Message),
        ("Precedence: list", Sort::Message),
        ("From: postmaster@tolvik.example", Sort::Message),
        ("auto-submitted: auto-replied; owner-email=\"a@b.example\"", Sort::AutoReply),
        ("Return-Path: <>\nAuto-Submitted: auto-replied", Sort::AutoReply),
        ("X-Autoreply: yes", Sort::AutoReply),
        ("Precedence: Bulk", Sort::AutoReply),
        ("Subject: Automatic reply: Your certificate", Sort::AutoReply),
        ("Subject: =?iso-8859-1?Q?R=E9ponse_automatique?= : Certificat", Sort::AutoReply),
        ("Content-Type: multipart/report; report-type=disposition-notification; boundary=b", Sort::AutoReply),
        ("Content-Type: Multipart/Report; report-type=delivery-status; boundary=b", Sort::Bounce),
        ("From: MAILER-DAEMON (Mail Delivery System)\nAuto-Submitted: auto-replied", Sort::Bounce),
        ("From: postmaster@tolvik.example\nReturn-Path: <>\nAuto-Submitted: auto-replied", Sort::Bounce),
        ("Return-Path: <>", Sort::Bounce),
    ] {
        assert_eq!(of(headers).sort, sort, "{headers}");
    }
}

#[test]
fn a_bounce_names_the_letter_that_it_returns() {
    let letter = format!("Message-ID: {}\nSubject: Your certificate\n\nPlease send it.", id("d"));
    let folded = format!("{}=\n{}", &letter[..20], &letter[20..]);
    for returned in [
        format!("Content-Type: message/rfc822\n\n{letter}"),
        "Content-Type: message/rfc822\n\nSubject: =?utf-8?Q?=5BCF-dddddddddddd=5D?=\n\nPlease send it.".into(),
        format!("Content-Type: text/rfc822-headers\nContent-Transfer-Encoding: quoted-printable\n\n{folded}"),
    ] {
        let bounce = of(&format!("Content-Type: multipart/report; boundary=b\n\n--b\n\nNo.\n--b\n{returned}\n--b--"));
        assert_eq!(bounce.threads, ["d".repeat(12)], "{returned}");
    }
    assert_eq!(of(&format!("From: MAILER-DAEMON@x.example\n\nA copy follows.\n\n{letter}")).threads, ["d".repeat(12)]);
}

#[test]
fn only_the_topmost_authentication_results_count() {
    for (results, has_failed) in [
        ("mx.example; spf=pass; dkim=pass;\n DMARC = Fail (p=none)", true),
        ("mx.example; spf=fail smtp.mailfrom=a.example; dkim=none", true),
        ("spf=fail (sender IP is 192.0.2.1); dkim=none", true),
        ("mx.example; spf=fail (a (b); dkim=pass ) smtp.mailfrom=\"\\\"; dkim=pass \"@a.example", true),
        ("mx.example; dmarc=fail\nAuthentication-Results: mx.example; dmarc=pass", true),
        ("mx.example; dmarc=pass\nAuthentication-Results: mx.example; dmarc=fail", false),
        ("mx.example; spf=fail; dkim=fail; dkim/1=pass(good)header.d=a.example", false),
        ("mx.example; arc=pass (i=1; dmarc=fail ); spf=softfail", false),
        ("mx.example; none", false),
    ] {
        assert_eq!(
            of(&format!("Authentication-Results: {results}")).has_failed_authentication,
            has_failed,
            "{results}"
        );
    }
}

#[test]
fn damaged_messages_cause_no_panic() {
    assert_eq!(envelope(b""), Envelope::default());
    let nested = format!("Return-Path: <>\n{}", "Content-Type:message/rfc822\n\n".repeat(100_000));
    assert_eq!(envelope(nested.as_bytes()).sort, Sort::Bounce);
    let whole = format!(
        "From: Ida <ida@tolvik.example>\nReferences: {}\nAuthentication-Results: x; spf=fail (\"é\")\n\
         Content-Type: multipart/report; boundary=b\n\n--b\nContent-Type: message/rfc822\n\nSubject: x\n\ny\n--b--\n",
        id("a")
    );
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..whole.len() {
        let mut bytes = whole.clone().into_bytes();
        envelope(&bytes[..length]);
        bytes[length] = random.u8(..);
        envelope(&bytes);
    }
}
