use counterfoil_documents::Method;
use mail_builder::MessageBuilder;

use crate::{assert_sees, open, parser, pdf};

fn message() -> MessageBuilder<'static> {
    MessageBuilder::new().from(("Dana", "dana@broker.example")).subject("Renewal")
}

fn forwarded(inner: &[u8]) -> Vec<u8> {
    let head = "From: sam@supplier.example\nSubject: Fwd\nContent-Type: message/rfc822\n\n";
    [head.as_bytes(), inner].concat()
}

#[test]
fn the_html_alternative_is_shown_and_the_rest_is_hidden() {
    let html = r#"<style>.quiet { display: none }</style><p>Dear&nbsp;Sam <b>Lee</b><!-- commented --></p>
        <div style="DISPLAY: none"><p>undisplayed</p></div><p class="quiet">classed<p style="color:#fff">white</p>
        <p style="font-size:0px">tiny</p><p style="color:white;background:#003">reversed</p><img alt="described">
        <table><tr><td>Policy<td><p>GL-1</p></table>"#;
    let part = open(&message().text_body("alternative").html_body(html).write_to_vec().unwrap());
    let seen =
        ["From: Dana <dana@broker.example>\nSubject: Renewal\n", "Dear Sam Lee\n", "reversed", "| Policy | GL-1 |"];
    assert_sees(&part, &seen, &["alternative", "commented", "undisplayed", "classed", "white", "tiny", "described"]);
}

#[test]
fn each_attachment_is_a_part_even_when_forwarded_or_unreadable() {
    let certificate = pdf::page(&pdf::text(72, 700, "Certificate"), "");
    let inner = message()
        .text_body("See attached.")
        .inline("image/png", "logo", &b"\x89PNG\r\n\x1a\n"[..])
        .attachment("application/octet-stream", "../cover.dat", certificate.clone())
        .attachment("application/pdf", "cut.pdf", certificate[..100].to_vec())
        .attachment("application/zip", "blob", vec![0_u8; 64]);
    let parts = parser().open("in.eml", &forwarded(&inner.write_to_vec().unwrap())).unwrap();
    let found: Vec<_> = parts.iter().map(|part| (part.name.as_str(), part.unread.is_some())).collect();
    assert_eq!(
        found,
        [("in.eml", false), ("attachment 1", false), ("cover.dat", false), ("cut.pdf", true), ("blob", true)]
    );
    assert_sees(&parts[1], &["See attached."], &[]);
    assert_eq!(
        (&parts[2].bytes, parts[2].text.as_str(), parts[2].method),
        (&certificate, "Certificate\n", Method::Pdf)
    );
}

#[test]
fn forwarding_has_a_bound() {
    let deep = (0..8).fold(message().text_body("Deep").write_to_vec().unwrap(), |inner, _| forwarded(&inner));
    let parts = parser().open("in.eml", &deep).unwrap();
    assert!(parts.last().unwrap().unread.is_some(), "{parts:?}");
}

#[test]
fn a_memo_is_not_a_message() {
    assert_eq!(open(b"From: Dana\nTo: Sam\nInsured: Acme\n\nHello").method, Method::Text);
}
