use std::time::{Duration, Instant};

use counterfoil_documents::{Method, Parser};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{docx, open, parser, pdf, refusal};

fn shell(script: &str, seconds: u64) -> Parser {
    Parser {
        program: "sh".into(),
        arguments: vec!["-c".into(), script.into()],
        time_limit: Duration::from_secs(seconds),
    }
}

fn scratch(name: &str) -> String {
    format!("{}/{name}-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id())
}

#[test]
fn text_needs_no_child_and_blank_text_is_unread() {
    let parts = shell("exit 1", 5).open("scan.pdf", b"Caf\xe9 cr\xe8me br\xfbl\xe9e").unwrap();
    assert_eq!((parts[0].text.as_str(), parts[0].method), ("Café crème brûlée", Method::Text));
    assert!(open("\u{200b}\n".as_bytes()).unread.is_some());
}

#[test]
fn files_that_cannot_be_read_say_why() {
    for (bytes, cause) in [
        (&b" \n"[..], "empty"),
        (&[0x7f, b'E', b'L', b'F', 2, 1, 1, 0, 0, 0], "not a kind"),
        (b"%PDF-1.7 and nothing else", "broken PDF"),
        (b"PK\x03\x04 and nothing else", "broken docx"),
        (b"\x89PNG\r\n\x1a\n and nothing else", "broken image"),
        (&vec![b'a'; (50 << 20) + 1], "larger than 50 MB"),
    ] {
        assert!(refusal(bytes).contains(cause), "{cause}: {}", refusal(bytes));
    }
}

#[test]
fn a_crash_is_an_error() {
    let error = shell("kill -SEGV $$", 5).open("a", b"%PDF-1.7").unwrap_err();
    assert!(error.message.contains("crashed"), "{error}");
}

#[test]
fn a_hang_ends_with_all_its_children() {
    let (file, started) = (scratch("pid"), Instant::now());
    let error = shell(&format!("sleep 60 & echo $! > {file}; wait"), 1).open("a", b"%PDF-1.7").unwrap_err();
    assert!(error.message.contains("not read within"), "{error}");
    let status = format!("/proc/{}/stat", std::fs::read_to_string(file).unwrap().trim());
    while std::fs::read_to_string(&status).is_ok_and(|status| !status.contains(") Z")) {
        assert!(started.elapsed() < Duration::from_secs(20));
    }
}

#[test]
fn the_child_has_no_environment_and_bounded_memory() {
    let file = scratch("env");
    shell(&format!("cat > /dev/null; (env; ulimit -d) > {file}"), 5).open("a", b"%PDF-1.7").unwrap_err();
    let seen = std::fs::read_to_string(file).unwrap();
    assert!(std::env::var("CARGO_PKG_NAME").is_ok() && !seen.contains("CARGO_PKG_NAME"), "{seen}");
    assert!(seen.contains("OMP_THREAD_LIMIT=1") && seen.ends_with("\n2097152\n"), "{seen}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_is_refused_or_has_text_or_is_unread(
        is_pdf: bool,
        edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6),
    ) {
        let mut bytes = if is_pdf { pdf::page(&pdf::text(72, 700, "Hello"), "") } else { docx::body("<w:t>Hello</w:t>") };
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        match parser().open("a", &bytes) {
            Ok(parts) => prop_assert!(parts[0].unread.is_some() || !parts[0].text.trim().is_empty()),
            Err(error) => prop_assert!(!error.message.contains("crashed")),
        }
    }
}
