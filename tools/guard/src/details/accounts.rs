//! Tells bank accounts from other accounts, joins each to its routing number, and puts old ones first.

use std::{collections::BTreeSet, ops::Range, sync::LazyLock};

use regex::Regex;

use super::{
    labels::{Field, Kind},
    layout::Layout,
    pattern, shapes,
};

const CONTEXT_LINES: usize = 5;

static BANKING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:bank\w*|routing|aba|sort[\ -]?code|swift|bic|iban|bsb|blz|wire|ach|bacs|eft|checking|savings|beneficiary|credit\ union)\b",
    )
});
static COMMERCIAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(?:customer|client|policy|billing|your|vendor|supplier|member|agency|ledger|gl|user)(?:'s)?\ $")
});
static AGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:(old|previous(?:ly)?|former(?:ly)?|prior|existing|closed|closing|no\ longer|instead\ of|replaces|replacing|stop)|new|updated|replacement)\b",
    )
});
static CLOSED_AFTERWARDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?u:[^.;\n])*?(?:\((?:old|now\ closed|closed)|\b(?:is|was|been|be|now|being)\ (?:closed|discontinued|no\ longer))",
    )
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    /// An IBAN without spaces, `ROUTING:NUMBER`, or the number alone. A British IBAN is given as its sort code and
    /// number, since suppliers write either.
    pub normalised: String,
    pub last_four: String,
}

/// Whether the label calls it an account with a business, like "customer account".
pub fn is_commercial(layout: &Layout, field: &Field) -> bool {
    COMMERCIAL.is_match(layout.before(field.label.start, 16))
}

pub fn find(layout: &Layout, fields: &[Field]) -> Vec<Account> {
    let compact = |range: &Range<usize>| {
        layout.text[range.clone()].replace(|letter: char| !letter.is_ascii_alphanumeric(), "").to_ascii_uppercase()
    };
    let of_kind = |kind| fields.iter().filter(move |field| field.kind == kind);
    let mut found: Vec<_> = shapes::ibans(layout.text).map(|range| (compact(&range), range)).collect();
    let checked: BTreeSet<_> = found.iter().map(|(_, range)| range.start).collect();
    let unchecked = of_kind(Kind::Iban).filter(|field| !checked.contains(&field.value.start));
    found.extend(unchecked.map(|field| (compact(&field.value), field.value.clone())));
    // A letter often gives the domestic number beside the IBAN that ends with it.
    let endings: BTreeSet<_> =
        found.iter().flat_map(|(iban, _)| (4..iban.len()).map(|start| iban[start..].to_owned())).collect();
    for (iban, _) in found.iter_mut().filter(|(iban, _)| iban.starts_with("GB") && iban.len() == 22) {
        *iban = format!("{}:{}", &iban[8..14], &iban[14..]);
    }

    let banking: Vec<_> = BANKING.find_iter(layout.text).map(|word| layout.line_at(word.start())).collect();
    let is_bank_account = |field: &&Field| {
        let line = layout.line_at(field.value.start);
        let nearest = banking.get(banking.partition_point(|other| other + CONTEXT_LINES < line));
        nearest.is_some_and(|other| *other <= line + CONTEXT_LINES)
            && !is_commercial(layout, field)
            && !layout.text[field.value.clone()].contains(['*', 'x', 'X'])
            && !checked.contains(&field.value.start)
    };
    let numbers: Vec<_> = of_kind(Kind::Account).filter(is_bank_account).map(|field| &field.value).collect();
    let mut routings: Vec<_> = of_kind(Kind::Routing).map(|field| &field.value).collect();
    routings.sort_by_key(|range| range.start);
    routings.dedup();
    for (index, number) in numbers.iter().enumerate() {
        let routing =
            if routings.len() == numbers.len() { Some(routings[index]) } else { nearest(layout, &routings, number) };
        let digits = compact(number);
        if !endings.contains(&digits) {
            let routing = routing.map(|routing| compact(routing) + ":").unwrap_or_default();
            found.push((routing + &digits, (*number).clone()));
        }
    }

    found.sort_by_cached_key(|(_, range)| (is_old(layout, range) != Some(true), range.start));
    let mut seen = BTreeSet::new();
    found.retain(|(normalised, _)| seen.insert(normalised.clone()));
    let account = |normalised: String| Account { last_four: normalised[normalised.len() - 4..].into(), normalised };
    found.into_iter().map(|(normalised, _)| account(normalised)).collect()
}

fn nearest<'a>(layout: &Layout, routings: &[&'a Range<usize>], number: &Range<usize>) -> Option<&'a Range<usize>> {
    let next = routings.partition_point(|routing| routing.start < number.start);
    let lines_away = |routing: &&Range<usize>| layout.line_at(routing.start).abs_diff(layout.line_at(number.start));
    let neighbours = routings.iter().copied().skip(next.saturating_sub(1)).take(2);
    neighbours.filter(|routing| lines_away(routing) <= CONTEXT_LINES).min_by_key(lines_away)
}

/// By the words after the number, else the last mark before it: in its cell, at the start of its row, or above it.
fn is_old(layout: &Layout, number: &Range<usize>) -> Option<bool> {
    if CLOSED_AFTERWARDS.is_match(layout.head(number.end..layout.text.len())) {
        return Some(true);
    }
    let last_mark = |text: &str| AGE.captures_iter(text).last().map(|groups| groups.get(1).is_some());
    let cell = layout.cell_at(number.start)?;
    let above = (1..=CONTEXT_LINES).filter_map(|up| layout.in_column(cell, cell.line.checked_sub(up)?));
    last_mark(layout.before(number.start, 200).rsplit('\n').next()?)
        .or_else(|| above.into_iter().find_map(|cell| last_mark(layout.head(cell.range.clone()))))
        .or_else(|| last_mark(layout.before(number.start, 300)))
}
