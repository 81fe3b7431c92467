//! Dates in any spelling. `03/04/2027` is never guessed: the other dates of its file or column must settle it.

use std::{collections::BTreeMap, str::FromStr};

use counterfoil_commands::Date;

use crate::{Error, Result, pattern, text};

/// The beginnings of each month's name in English, German, French, Spanish, Italian, Dutch and Portuguese.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene", "gen"],
    &["feb", "fev"],
    &["mar", "maa", "mrt", "mrz", "maer"],
    &["apr", "avr", "abr"],
    &["may", "mai", "mag", "mei"],
    &["jun", "juin", "giu"],
    &["jul", "juil", "lug"],
    &["aug", "aou", "ago"],
    &["sep", "set"],
    &["oct", "okt", "ott", "out"],
    &["nov"],
    &["dec", "dez", "dic"],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
    YearFirst,
}

impl FromStr for Order {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            "ymd" => Ok(Self::YearFirst),
            _ => Err(Error::new("give dmy, mdy or ymd")),
        }
    }
}

impl Order {
    /// The order that a heading such as "Expiry (MM/DD/YYYY)" states.
    pub fn stated_in(text: &str) -> Option<Self> {
        let day_first = pattern!(r"(?i)\b(dd|tt|jj)[-/. ]?mm[-/. ]?(yy|jj|aa)").is_match(text);
        let month_first = pattern!(r"(?i)\bmm[-/. ]?dd[-/. ]?yy").is_match(text);
        (day_first != month_first).then_some(if day_first { Self::DayFirst } else { Self::MonthFirst })
    }
}

/// What one spelling could mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Certain(Date),
    /// Three numbers, and the date that each [`Order`] makes of them. Dates with other separators may have come from
    /// other hands, so they are no guide to each other.
    Numbers {
        separator: char,
        readings: [Option<Date>; 3],
    },
}

fn date(year: u32, month: u32, day: u32) -> Option<Date> {
    let year = match year {
        0..80 => year + 2000,
        80..100 => year + 1900,
        1900.. => year,
        _ => return None,
    };
    Date::new(year.try_into().ok()?, month, day)
}

/// The day that spreadsheets give this number, within years that make it unlikely to be anything else.
fn serial(number: u32) -> Option<Date> {
    (20_000..80_000).contains(&number).then(|| Date::default().plus(i64::from(number) - 25_569))
}

fn month_named(word: &str) -> Option<u32> {
    let word = text::squash(word);
    // "Mardi" and "martes" are days of the week.
    let is_month = |starts: &&[&str]| starts.iter().any(|start| word.starts_with(start));
    let index =
        MONTHS.iter().position(is_month).filter(|_| !["mardi", "martes", "martedi", "maandag"].contains(&&*word));
    index.map(|index| index as u32 + 1)
}

impl Spelling {
    pub fn of(written: &str) -> Option<Self> {
        let written = text::plain(written);
        if let Ok(iso) = written.parse::<Date>() {
            return (iso.parts()[0] >= 1900).then_some(Self::Certain(iso));
        }
        let time = pattern!(
            r"(?i)(T|\s|,|\bat\b)+[0-9]{1,2}:[0-9]{2}[0-9:.]*\s*([ap]\.?m\.?)?\s*(Z|[A-Z]{3,4})?\s*([-+][0-9]{2}:?([0-9]{2})?\b)?"
        );
        let written = time.replace(&written, " ");
        let written = written.trim();
        if let Some(whole) = pattern!(r"^([0-9]{5}|[0-9]{8})([.,][0-9]+)?$").captures(written) {
            return Self::of_one_number(&whole[1]);
        }
        let runs: Vec<_> = written.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
        let numbers = runs.iter().map(|run| run.parse().ok()).collect::<Option<Vec<u32>>>()?;
        let is_year = |index: usize| runs[index].len() == 4;
        match (written.split(|c: char| !c.is_alphabetic()).find_map(month_named), numbers.as_slice()) {
            (Some(month), &[year, day]) if is_year(0) => date(year, month, day).map(Self::Certain),
            (Some(month), &[day, year]) if runs[1].len() > 1 => date(year, month, day).map(Self::Certain),
            (None, &[year, month, day]) if is_year(0) => date(year, month, day).map(Self::Certain),
            (None, &[first, second, last]) if runs[2].len() > 1 => {
                let after_first = written.trim_start_matches(|c: char| !c.is_ascii_digit()).get(runs[0].len()..)?;
                let year_first = date(first, second, last).filter(|_| !is_year(2));
                Self::of_numbers(
                    after_first.chars().next()?,
                    [date(last, second, first), date(last, first, second), year_first],
                )
            }
            _ => None,
        }
    }

    fn of_one_number(digits: &str) -> Option<Self> {
        let number: u32 = digits.parse().ok()?;
        if digits.len() == 5 {
            return serial(number).map(Self::Certain);
        }
        let (first, second, year) = (number / 1_000_000, number / 10_000 % 100, number % 10_000);
        let year_first = date(number / 10_000, number / 100 % 100, number % 100).filter(|_| (19..=21).contains(&first));
        year_first
            .map(Self::Certain)
            .or_else(|| Self::of_numbers('0', [date(year, second, first), date(year, first, second), None]))
    }

    fn of_numbers(separator: char, readings: [Option<Date>; 3]) -> Option<Self> {
        (readings[0].or(readings[1]).is_some()).then_some(Self::Numbers { separator, readings })
    }
}

/// How the dates of one column or document are read.
#[derive(Debug)]
pub struct Convention {
    given: Option<Order>,
    /// For each separator: whether some date can only be day-first, and whether some can only be month-first.
    evidence: BTreeMap<char, [bool; 2]>,
}

impl Convention {
    /// Learns from the dates that can be read only one way. `given` settles the rest.
    pub fn of(spellings: impl IntoIterator<Item = Spelling>, given: Option<Order>) -> Self {
        let mut evidence = BTreeMap::<char, [bool; 2]>::new();
        for spelling in spellings {
            if let Spelling::Numbers { separator, readings: [day_first, month_first, _] } = spelling {
                let seen = evidence.entry(separator).or_default();
                *seen = [seen[0] || month_first.is_none(), seen[1] || day_first.is_none()];
            }
        }
        Self { given, evidence }
    }

    /// `written` and `place` are for the error, which says why the date could be either.
    pub fn read(&self, spelling: Spelling, written: &str, place: &str) -> Result<Date> {
        let (separator, readings) = match spelling {
            Spelling::Certain(date) => return Ok(date),
            Spelling::Numbers { separator, readings } => (separator, readings),
        };
        let either = |first: Date, second: Date, cause: &str, options: &str| {
            Err(Error::new(format!("{place}: \"{written}\" could be {first} or {second}, {cause}")).hint(options))
        };
        let is_recent = |date: Date| (2015..=2045).contains(&date.parts()[0]);
        let options = "say which with --dates dmy (day first) or --dates mdy (month first)";
        match (readings, self.given, self.evidence.get(&separator).copied().unwrap_or_default()) {
            ([.., Some(year_first)], Some(Order::YearFirst), _) => Ok(year_first),
            ([Some(old), None, Some(recent)], None, _) if !is_recent(old) && is_recent(recent) => {
                either(old, recent, "since its year has two digits", "say which with --dates dmy or --dates ymd")
            }
            ([Some(first), Some(second), _], given, evidence) if first != second => match (given, evidence) {
                (Some(Order::DayFirst), [false, true]) | (Some(Order::MonthFirst), [true, false]) => {
                    either(first, second, "and the other dates contradict the order that was stated", options)
                }
                (Some(Order::DayFirst), _) | (None, [true, false]) => Ok(first),
                (Some(Order::MonthFirst), _) | (None, [false, true]) => Ok(second),
                (_, [true, true]) => {
                    either(first, second, "and the other dates are both day-first and month-first", options)
                }
                _ => {
                    either(first, second, "and no other date shows whether they are day-first or month-first", options)
                }
            },
            ([Some(only), ..] | [_, Some(only), _], ..) => Ok(only),
            _ => Err(Error::new(format!("{place}: \"{written}\" is not a date"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_first(column: &[&str], given: Option<Order>) -> Result<String, String> {
        let spellings: Vec<_> =
            column.iter().map(|text| Spelling::of(text).ok_or("no date")).collect::<Result<_, _>>()?;
        let date = Convention::of(spellings.clone(), given).read(spellings[0], column[0], "here");
        date.map(|date| date.to_string()).map_err(|error| error.message)
    }

    #[test]
    fn every_spelling_of_one_day_is_that_day() {
        for written in [
            "2027-03-24",
            "2027/3/24",
            "24.03.2027",
            "24. 3. 2027",
            "3/24/27",
            "24-Mar-27",
            "24MAR2027",
            "March 24th, 2027",
            "Wednesday, 24 March 2027",
            "mardi 24 mars 2027",
            "24 de marzo de 2027",
            "24. März 2027",
            "20270324",
            "46470",
            "46470.5",
            "2027-03-24T23:59:00-05:00",
            "3/24/2027 12:00:00 AM",
            "2027年3月24日",
            "２０２７－０３－２４",
            "Wed Mar 24 00:00:00 UTC 2027",
            "24032027",
            "2027\u{2011}03\u{2011}24",
        ] {
            assert_eq!(read_first(&[written], None).as_deref(), Ok("2027-03-24"), "{written}");
        }
        for written in ["31/02/2027", "March 2027", "2027", "soon", "1/2", "12345678901234567890", "1.2.3"] {
            assert_eq!(Spelling::of(written), None, "{written}");
        }
    }

    #[test]
    fn order_comes_from_evidence_or_is_asked_for() {
        for (column, given, expected) in [
            (&["03/04/2027", "13/04/2027"][..], None, Ok("2027-04-03")),
            (&["03/04/2027", "04/13/2027"], None, Ok("2027-03-04")),
            (&["04/04/2027"], None, Ok("2027-04-04")),
            (&["03/04/2027"], Some(Order::MonthFirst), Ok("2027-03-04")),
            (&["27-03-04"], Some(Order::YearFirst), Ok("2027-03-04")),
            (&["03/04/2027"], None, Err("no other date shows")),
            (&["03/04/2027", "13.04.2027"], None, Err("no other date shows")),
            (&["03/04/2027", "13/04/2027", "04/13/2027"], None, Err("both day-first and month-first")),
            (&["03/04/2027", "04/13/2027"], Some(Order::DayFirst), Err("contradict")),
            (&["27-03-04"], None, Err("two digits")),
        ] {
            match (read_first(column, given), expected) {
                (Err(message), Err(cause)) => assert!(message.contains(cause), "{column:?}: {message}"),
                (found, expected) => assert_eq!(found.as_deref().ok(), expected.ok(), "{column:?}"),
            }
        }
    }
}
