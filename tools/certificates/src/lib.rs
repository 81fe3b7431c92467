//! A rule-based reader of certificates of insurance: the ACORD 25 by position, tables by their headings, and letters
//! by their labels and phrases. An expiry can release a hold, so a value in doubt is left out.

/// A pattern for the plain copy of a text, which is all ASCII.
macro_rules! plain {
    ($($source:literal),+) => {
        counterfoil_readers::pattern!(concat!("(?-u)", $($source),+))
    };
}

/// A pattern for a label, which is its first group, and whatever sets a label off from its value.
macro_rules! label {
    ($($source:literal),+) => {
        counterfoil_readers::pattern!(concat!(r"(?m-u)\b(", $($source),+, r") *(?::|=|\||\t|  | -+ |\.\.|$)"))
    };
}

mod acord;
mod additional;
mod boxes;
mod columns;
mod kinds;
mod letter;
mod limits;
mod mention;
mod numbers;
mod order;
mod parties;
mod periods;
mod run_on;
mod settle;
mod sharing;
mod sheet;
mod stance;
mod table;

use counterfoil_commands::{
    names,
    supplier::reading::{Found, Reading},
};
use counterfoil_readers::{Error, dates::Order};

use crate::{
    mention::{Named, Role},
    order::Calendar,
    settle::Settler,
    sheet::Sheet,
};

/// How the ledger names this reader. Raise the number when it would read a document otherwise.
pub const READER: &str = "rule-based reader v1";

/// A longer text, or one with more dates or values, is no certificate that rules can be trusted with.
const MAX_BYTES: usize = 2 << 20;
const MAX_MENTIONS: usize = 1_000;

#[derive(Debug)]
pub struct Read {
    pub reading: Reading,
    /// Why a coverage was left out, if one of its dates could be either of two.
    pub ambiguous_dates: Option<Error>,
}

/// What `text` says. `order` settles dates such as 03/04/2027.
pub fn read(text: &str, order: Option<Order>) -> Read {
    let whole_length = text.len();
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    let mut plain = sheet::plain_copy(text);
    let is_titled = stance::keep_evidence(&mut plain);
    let nothing = |is_certificate, is_doubtful| Read {
        reading: Reading { is_certificate, is_doubtful, ..Reading::default() },
        ambiguous_dates: None,
    };
    if !plain.contains("pol") && !plain.contains("insur") || (!is_titled && stance::is_contract_or_questions(&plain)) {
        return nothing(is_titled, false);
    }
    let claims_to_be = is_titled || stance::certifies(&plain);
    let sheet = Sheet::new(text, &plain);
    let dates = periods::dates(&sheet, &plain);
    if whole_length > MAX_BYTES || dates.len() > MAX_MENTIONS {
        return nothing(claims_to_be, claims_to_be);
    }

    let mut tables = acord::all(&sheet);
    let is_acord = !tables.is_empty();
    let (boxed, mut insurers): (Vec<_>, Vec<_>) = tables.iter().map(|form| boxes::parties(&sheet, form)).unzip();
    let insured = if is_acord { boxed.into_iter().flatten().collect() } else { parties::insured(&sheet) };
    tables.extend(table::all(&sheet, &tables));
    tables.extend(run_on::all(&sheet, &tables));
    insurers.extend(tables.iter().map(|table| table.insurers.clone()));
    let mut insurers = insurers.concat();
    if insurers.is_empty() && !is_acord {
        insurers = parties::insurers(&sheet);
    }
    let names = insured.iter().chain(&insurers).map(|named| named.name);
    let taken: Vec<_> = tables.iter().map(|table| table.words).chain(names).collect();
    let rows: Vec<_> = tables.into_iter().flat_map(|table| table.rows).filter(|row| !row.is_empty()).collect();
    let groups = (rows.len() + taken.len() <= MAX_MENTIONS).then(|| letter::groups(&sheet, &dates, &taken));
    let Some(mut groups) = groups.flatten() else { return nothing(claims_to_be, claims_to_be) };
    groups.extend(rows);
    groups.sort_by_key(|group| group.iter().map(|mention| sheet.start(mention.words)).max());
    if !is_acord {
        sharing::share(&sheet, &mut groups);
    }

    let calendar = Calendar::new(&sheet, &dates, order, is_acord);
    let mut settler = Settler { sheet: &sheet, is_doubtful: calendar.is_contradicted, calendar, ambiguous_dates: None };
    let is_cancelled = stance::is_cancellation(&sheet);
    let coverages = if is_cancelled { vec![] } else { settler.coverages(&groups) };
    let has_policy = groups.iter().flatten().any(|mention| mention.role == Role::Policy);
    let looks_like_one = !coverages.is_empty() || (has_policy && settler.is_doubtful);
    let is_certificate = is_titled || is_acord || (claims_to_be && !is_cancelled) || looks_like_one;
    let are_same = |a: &Named, b: &Named| names::are_same(sheet.original(a.name), sheet.original(b.name));
    let is_agreed = insured.iter().all(|other| are_same(&insured[0], other));
    let found = |named: &Named| Found { value: (), at: sheet.span(named.name), label: sheet.span(named.label) };
    let mut seen = std::collections::BTreeSet::new();
    let reading = Reading {
        is_certificate,
        insured: insured.first().filter(|_| is_agreed).map(found),
        insurers: insurers
            .iter()
            .filter(|named| seen.insert(names::key(sheet.original(named.name))))
            .map(found)
            .collect(),
        coverages,
        is_doubtful: settler.is_doubtful || !is_agreed || (is_cancelled && is_certificate),
    };
    Read { reading, ambiguous_dates: settler.ambiguous_dates }
}
