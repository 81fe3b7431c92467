//! Invented documents, each with what a reader should find in it. The answers are model-labelled.
#![cfg(test)]

use counterfoil_certificates::{Read, read};
use counterfoil_commands::quote::{Span, spells};
use counterfoil_readers::dates::Order;
use proptest::{prelude::*, test_runner::RngSeed};

const NOISE: &str = "[ \n\t|:.,£€é\u{c}\u{a0}–0-9X]{0,3}";
const FILES: [&str; 4] = [
    include_str!("cases/wordings.txt"),
    include_str!("cases/letters.txt"),
    include_str!("cases/tables.txt"),
    include_str!("cases/others.txt"),
];

/// Each case's title, text and answer.
fn cases() -> Vec<(&'static str, &'static str, &'static str)> {
    let parts = |case: &'static str| {
        let (title, rest) = case.split_once('\n').unwrap();
        let (text, answer) = rest.split_once("====\n").unwrap();
        (title, text, answer)
    };
    FILES.iter().flat_map(|file| file.split("#### ").skip(1)).map(parts).collect()
}

/// The reading as lines. It also checks that every span is one that a decider would accept.
fn describe(text: &str, Read { reading, ambiguous_dates }: &Read) -> String {
    let words = |span: Span| span.within(text).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    let labelled = |at: Span, label: Span| {
        assert!(label.0 < at.0 && label.within(text).is_some(), "{:?} has no label before it in {text}", words(at));
        words(at)
    };
    if !reading.is_certificate {
        assert_eq!(reading.coverages, []);
        return "no certificate\n".into();
    }
    let flags = [(reading.is_doubtful, "doubtful"), (ambiguous_dates.is_some(), "ambiguous")];
    let mut lines: Vec<String> = flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag.into()).collect();
    lines.extend(reading.insured.iter().map(|found| format!("insured {}", labelled(found.at, found.label))));
    lines.extend(reading.insurers.iter().map(|found| format!("insurer {}", labelled(found.at, found.label))));
    for coverage in &reading.coverages {
        assert!(coverage.kind_at.within(text).is_some());
        let mut cells = vec![coverage.kind.to_string(), labelled(coverage.policy.at, coverage.policy.label)];
        for date in [&coverage.effective, &coverage.expires] {
            assert!(
                date.at.within(text).is_some_and(|words| spells(words, date.value)),
                "{}",
                labelled(date.at, date.label)
            );
            labelled(date.at, date.label);
            cells.push(date.value.to_string());
        }
        if let Some(limit) = &coverage.limit {
            labelled(limit.at, limit.label);
            cells.push(format!("{} {}", limit.value.amount, limit.value.currency.as_deref().unwrap_or("?")));
        }
        cells.extend(coverage.additional_insured.map(words).map(|_| "additional".into()));
        lines.push(cells.join(" | "));
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn check_all(rewrite: impl Fn(&str) -> String) {
    let wrong = cases().into_iter().filter_map(|(title, text, answer)| {
        let text = rewrite(text);
        let found = describe(&text, &read(&text, None));
        (found != answer).then(|| format!("## {title}\n{found}-- but should be\n{answer}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{} of {} are wrong\n{}", wrong.len(), cases().len(), wrong.join("\n"));
}

#[test]
fn every_case_is_read_as_labelled() {
    check_all(str::to_owned);
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    check_all(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
}

#[test]
fn a_given_order_settles_dates_that_could_be_either() {
    let text = "Coverage: Cyber\nPolicy Number: C-100\nEffective Date: 03/04/2027\nExpiration Date: 03/04/2028";
    let expiry = |order| read(text, Some(order)).reading.coverages[0].expires.value.to_string();
    assert_eq!([expiry(Order::DayFirst), expiry(Order::MonthFirst)], ["2028-04-03", "2028-03-04"]);
}

#[test]
fn a_flood_of_values_is_doubtful_and_gives_nothing() {
    let text = format!(
        "Certificate of Insurance\n{}",
        "Coverage: Cyber\nPolicy: C-1 from 2027-01-01 to 2028-01-01\n".repeat(2_000)
    );
    let reading = read(&text, None).reading;
    assert!(reading.is_doubtful && reading.coverages.is_empty());
}

/// A mistake in a pattern would otherwise show only when some document first reached it.
#[test]
fn every_pattern_compiles() {
    let call = regex::Regex::new(r#"(?:plain|label)!\(((?:\s*r"[^"]*",?)+)"#).unwrap();
    let mut count = 0;
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        for found in call.captures_iter(&std::fs::read_to_string(file.unwrap().path()).unwrap()) {
            let source: String = found[1].split('"').skip(1).step_by(2).collect();
            regex::Regex::new(&format!("(?-u){source}")).unwrap();
            count += 1;
        }
    }
    assert!(count > 50);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_text_gives_only_sound_spans(
        case in prop::sample::select(cases()),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..40_usize, NOISE), 1..8),
    ) {
        let mut text = case.1.to_owned();
        for (place, length, insert) in edits {
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), &insert);
        }
        describe(&text, &read(&text, None));
    }
}
