//! Replaces contact and bank details with a word for what stood there.

use std::ops::Range;

use super::{
    accounts,
    labels::{self, Kind},
    layout::Layout,
    shapes,
};

/// The text without its contact and bank details. Bytes in `keep` stay, every line stays a line, and a column keeps its
/// place where the spaces before it allow.
pub fn redact(text: &str, keep: &[Range<usize>]) -> String {
    let layout = Layout::new(text);
    let fields = labels::fields(&layout);
    // What stands in for each byte. A label says more than a shape, so labelled values are marked later.
    let mut marks: Vec<Option<Kind>> = vec![None; text.len()];
    for (kind, range) in shapes::find(text) {
        marks[range].fill(Some(kind));
    }
    for field in fields.iter().filter(|field| field.kind == Kind::Reference) {
        let shaped = &mut marks[field.value.clone()];
        if !shaped.iter().any(|mark| matches!(mark, Some(Kind::Address | Kind::Email))) {
            shaped.fill(None);
        }
    }
    for field in &fields {
        let is_named_otherwise = field.kind == Kind::Account && accounts::is_commercial(&layout, field);
        if placeholder(field.kind).is_some() && !is_named_otherwise {
            marks[field.value.clone()].fill(Some(field.kind));
        }
    }
    for range in shapes::ibans(text) {
        marks[range].fill(Some(Kind::Iban));
    }
    for range in keep {
        let end = text.ceil_char_boundary(range.end);
        marks[text.floor_char_boundary(range.start).min(end)..end].fill(None);
    }
    write(text, &marks)
}

fn placeholder(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Iban | Kind::Account | Kind::Routing | Kind::Swift => Some("[bank details]"),
        Kind::Card => Some("[card number]"),
        Kind::SocialSecurity => Some("[ssn]"),
        Kind::Phone => Some("[phone]"),
        Kind::Email => Some("[email]"),
        Kind::Name => Some("[name]"),
        Kind::Address => Some("[address]"),
        Kind::TaxId | Kind::Country | Kind::Reference => None,
    }
}

fn write(text: &str, marks: &[Option<Kind>]) -> String {
    let mut redacted = String::with_capacity(text.len());
    // `drift` is how many columns the output is ahead of the text.
    let (mut previous, mut drift) = (None, 0_isize);
    for (at, letter) in text.char_indices() {
        let ends_line = matches!(letter, '\n' | '\r' | '\x0c');
        let mark = marks[at].and_then(placeholder).filter(|_| !ends_line);
        if let Some(word) = mark {
            if mark != previous {
                redacted.push_str(word);
                drift += word.len().cast_signed();
            }
            drift -= 1;
        } else if drift > 0 && text[at..].starts_with("   ") {
            drift -= 1;
        } else {
            if drift < 0 && text[at..].starts_with("  ") {
                redacted.push_str(&" ".repeat(drift.unsigned_abs()));
                drift = 0;
            }
            redacted.push(letter);
        }
        if ends_line {
            drift = 0;
        }
        previous = mark;
    }
    redacted
}
