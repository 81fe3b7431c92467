//! Details that need no label, because their shape or checksum gives them away.

use std::{ops::Range, sync::LazyLock};

use iban::Iban;
use regex::Regex;

use super::{labels::Kind, pattern};

pub const EMAIL: &str = r"\w(?:[\w.%+'-]|\L)*@(?:[\w-]|\L)+(?:\.[\w-]+)*\.[A-Za-z]{2,}";
const PHONE: &str = r"(?:\+\d(?:[\ ().-]{0,2}\d){7,14}
    |(?:\b1[\ .-])?(?:\(\d{3}\)\ ?|\b\d{3}[\ .-])\d{3}[\ .-]\d{4}
    |(?:\(0\d{2,4}\)|\b0\d{2,4})\ \d{3,4}\ ?\d{3,4})(?:\ ?(?:x|ext\.?)\ ?\d{1,5})?\b";
const STREET: &str = r"\b\d{1,6}[A-Za-z]?(?:-\d{1,4})?,?\ (?:(?:[A-Z](?:[A-Za-z'.-]|\L)*|\d+(?i:st|nd|rd|th))\ ){1,4}
    (?i:street|st|avenue|ave|road|rd|boulevard|blvd|drive|dr|lane|ln|way|court|ct|place|pl|parkway|pkwy|highway|hwy
        |circle|plaza|square|terrace|trail|loop|crescent|broadway|row|pike)\b
    (?:\ [NS]?[EW]?\b)?(?:\.?,?\ (?i:suite|ste|unit|floor|apt|\#)\.?\ ?[A-Z]?\d+[A-Z]?\b)?
    (?:\.?,\ (?:[A-Z][A-Za-z.]+,?\ ){1,3}[A-Z]{2}\ \d{5}(?:-\d{4})?\b)?";
const OTHER_ADDRESS: &str = r"\b(?i:p\.?\ ?o\.?\ ?box|post\ office\ box|postfach|lockbox)\ \#?\d+|\b\d{1,5}\ Broadway\b
    |\b[A-Z](?:[a-z-]|\L)*(?:\ ?[Ss]tra(?:ss|\L)e|str\.|weg|platz|gasse|allee|straat|laan|gracht)\ \d{1,4}(?:[a-z]|-\d{1,4})?\b
    |\b\d{1,4},?\ (?:[Rr]ue|avenue|boulevard|chemin)(?:\ (?:de|la|du|des))*(?:\ [A-Z](?:[A-Za-z-]|\L)+){1,3}
    |\b(?:Calle|Avenida|Rua|Via|Viale|Piazza)(?:\ (?:de|la|del|da))*(?:\ [A-Z](?:[a-z]|\L)+){1,3},?\ \d{1,4}\b";
const TOWN: &str = r"\b(?:[A-Z][A-Za-z.]+\ ){0,2}[A-Z][A-Za-z]+,\ [A-Z][A-Za-np-z]\ {1,2}\d{5}(?:-\d{4})?\b";

static SHAPES: LazyLock<[(Kind, Regex); 7]> = LazyLock::new(|| {
    [
        (Kind::Email, EMAIL),
        (Kind::Card, r"\b[2-6]\d{3}(?:[\ -]?\d{4}[\ -]?\d{4}[\ -]?\d{4}|[\ -]?\d{6}[\ -]?\d{5})\b"),
        (Kind::SocialSecurity, r"\b\d{3}-\d\d-\d{4}\b"),
        (Kind::Phone, PHONE),
        (Kind::Address, STREET),
        (Kind::Address, OTHER_ADDRESS),
        (Kind::Address, TOWN),
    ]
    .map(|(kind, shape)| (kind, pattern(shape)))
});
static IBAN_START: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b[A-Za-z]{2}\ ?\d\d"));
const IBAN_LENGTHS: Range<usize> = 15..35;
const LONGEST_SPACED_IBAN_CHARS: usize = 80;

/// Everything but IBANs.
pub fn find(text: &str) -> impl Iterator<Item = (Kind, Range<usize>)> {
    SHAPES.iter().flat_map(move |(kind, shape)| {
        let is_real = move |found: &regex::Match| match kind {
            Kind::Card => passes_luhn(found.as_str()) && stands_alone(text, found.range()),
            Kind::Phone | Kind::SocialSecurity => stands_alone(text, found.range()),
            _ => true,
        };
        shape.find_iter(text).filter(is_real).map(|found| (*kind, found.range()))
    })
}

/// Not part of a longer code, or of an amount.
fn stands_alone(text: &str, range: Range<usize>) -> bool {
    let (before, after) = (&text.as_bytes()[..range.start], &text.as_bytes()[range.end..]);
    !matches!(before, [.., b'0'..=b'9' | b'A'..=b'Z', b'-'] | [.., b'$'])
        && !matches!(after, [b'-' | b'.' | b',', b'0'..=b'9', ..])
}

fn passes_luhn(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|digit| digit.to_digit(10)).enumerate();
    digits.map(|(place, digit)| if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit }).sum::<u32>() % 10 == 0
}

/// IBANs with their country's format and a right checksum, however they are spaced or wrapped.
pub fn ibans(text: &str) -> impl Iterator<Item = Range<usize>> {
    IBAN_START.find_iter(text).filter_map(|found| {
        let (start, mut compact) = (found.start(), String::new());
        for (at, letter) in text[start..].char_indices().take(LONGEST_SPACED_IBAN_CHARS) {
            if letter.is_ascii_alphanumeric() {
                compact.push(letter.to_ascii_uppercase());
                let end = start + at + 1;
                let ends_word = !text.as_bytes().get(end).is_some_and(u8::is_ascii_alphanumeric);
                if ends_word && IBAN_LENGTHS.contains(&compact.len()) && compact.parse::<Iban>().is_ok() {
                    return Some(start..end);
                }
            } else if !letter.is_whitespace() && letter != '-' {
                break;
            }
        }
        None
    })
}
