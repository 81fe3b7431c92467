//! What identifiers, countries and birth dates add to a name.

use counterfoil_readers::{pattern, text};

use super::Query;
use crate::{
    Listed,
    score::{NEAR_POINTS, Tally},
};

pub(super) const SAME_IDENTIFIER: &str = "an identifier is the same";
const LEAST_IDENTIFIER_LENGTH: usize = 5;
/// Different registers issue the same short numbers.
const UNIQUE_IDENTIFIER_LENGTH: usize = 9;

pub(super) struct Facts {
    country: Option<&'static str>,
    birth: Option<Birth>,
}

impl Facts {
    pub fn new(query: &Query) -> Self {
        Self { country: query.country.and_then(country), birth: query.birth_date.and_then(Birth::read) }
    }

    /// Adjusts the score of a name, and says whether a fact backs it.
    pub fn weigh(&self, entry: &Listed, tally: &mut Tally) -> bool {
        let is_same_country = self.is_same_country(entry);
        match is_same_country {
            Some(true) => tally.set(tally.points + 3, "the country is the same"),
            // Listed parties trade from abroad, so a country alone clears nobody.
            Some(false) => tally.set(tally.points.saturating_sub(11).max(NEAR_POINTS), "the country differs"),
            None => {}
        }
        let listed = entry.birth_dates.iter().filter_map(|date| Some(self.birth?.against(Birth::read(date)?)));
        let birth = listed.max();
        match birth {
            Some(Agreement::Day) => tally.set(tally.points + 15, "the birth date is the same"),
            Some(Agreement::Year) => tally.set(tally.points + 3, "the birth year fits"),
            Some(Agreement::Close) => tally.doubt("the birth date differs a little"),
            Some(Agreement::None) => tally.lose(25, "the birth date differs"),
            None => {}
        }
        is_same_country == Some(true) || birth >= Some(Agreement::Year)
    }

    pub fn weigh_identifier_alone(&self, identifier: &str, entry: &Listed) -> Tally {
        let is_sure = self
            .is_same_country(entry)
            .unwrap_or(identifier.len() >= UNIQUE_IDENTIFIER_LENGTH || entry.kind.is_craft());
        Tally::of(if is_sure { 95 } else { 80 }, "an identifier is the same, though the name is not")
    }

    fn is_same_country(&self, entry: &Listed) -> Option<bool> {
        let asked = self.country?;
        let agreements: Vec<_> = entry.countries.iter().map(|name| country(name).map(|code| code == asked)).collect();
        // A name that is not understood could be the same country.
        if agreements.contains(&Some(true)) { Some(true) } else { agreements.into_iter().min().flatten() }
    }
}

/// Without punctuation, or a prefix such as "IMO" or a VAT number's country. None for a placeholder.
pub(super) fn identifier(text: &str) -> Option<String> {
    let code = text::squash(text);
    let digits = code.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let is_prefixed = (code.len() - digits.len() == 2 || code.strip_prefix("imo") == Some(digits)) && digits.len() >= 7;
    let code = if is_prefixed && digits.bytes().all(|byte| byte.is_ascii_digit()) { digits } else { &code };
    let is_varied = code.bytes().any(|byte| Some(byte) != code.bytes().next());
    let is_word = matches!(code, "unknown" | "pending" | "notavailable" | "notapplicable");
    (code.len() >= LEAST_IDENTIFIER_LENGTH && is_varied && !is_word).then(|| code.to_owned())
}

/// The ISO code. Lists write "Korea, North" and "Iran (Islamic Republic of)".
fn country(name: &str) -> Option<&'static str> {
    let (head, tail) = name.split_once([',', '(']).unwrap_or((name, ""));
    let forms = [name, &format!("{tail}{head}"), &format!("the{tail}{head}")].map(text::squash);
    forms.iter().find_map(|form| form.parse::<celes::Country>().ok()).map(|country| country.alpha2)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Agreement {
    None,
    Close,
    Year,
    Day,
}

#[derive(Clone, Copy)]
struct Birth {
    years: (u32, u32),
    month_and_day: Option<(u32, u32)>,
}

impl Birth {
    fn read(text: &str) -> Option<Self> {
        const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
        let years =
            pattern!(r"(?-u)\b(?:18|19|20)\d\d\b").find_iter(text).filter_map(|year| year.as_str().parse().ok());
        let years: Vec<u32> = years.collect();
        let iso = || {
            let [month, day] = pattern!(r"^[0-9]{4}-([0-9]{2})-([0-9]{2})").captures(text)?.extract().1;
            Some((month.parse().ok()?, day.parse().ok()?))
        };
        let written = || {
            let [day, month] = pattern!(r"^([0-9]{1,2}) ([A-Za-z]{3})").captures(text)?.extract().1;
            Some(((1..).zip(MONTHS).find(|(_, name)| name.eq_ignore_ascii_case(month))?.0, day.parse().ok()?))
        };
        let month_and_day = iso().or_else(written).filter(|_| years.len() == 1);
        Some(Self { years: (*years.iter().min()?, *years.iter().max()?), month_and_day })
    }

    fn against(self, other: Self) -> Agreement {
        let gap_years = self.years.0.saturating_sub(other.years.1).max(other.years.0.saturating_sub(self.years.1));
        match (gap_years, self.month_and_day.zip(other.month_and_day)) {
            (0, Some((first, second))) if first == second => Agreement::Day,
            (0, None) => Agreement::Year,
            (0 | 1, _) => Agreement::Close,
            _ => Agreement::None,
        }
    }
}
