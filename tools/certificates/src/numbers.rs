//! Policy numbers.

use counterfoil_readers::dates::Spelling;

use crate::{
    mention::{Mention, Role},
    periods,
    sheet::Sheet,
};

const NOT_CODES: [&str; 20] = [
    "for", "from", "to", "and", "with", "is", "was", "eff", "exp", "the", "of", "on", "in", "has", "term", "valid",
    "limit", "type", "date", "form",
];

/// The policy number with which `words` begin. It may have spaces, as "73 TRS 1040" does.
pub fn at_start<'a>(sheet: &Sheet<'a>, words: &'a str) -> Option<&'a str> {
    let words = &words[..words.len().min(80)];
    let words = periods::dates(sheet, words)
        .into_iter()
        .find(|date| Spelling::of(sheet.original(date)).is_some())
        .map_or(words, |date| &words[..sheet.start(date) - sheet.start(words)]);
    let has_digit = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    let mut parts = vec![];
    for word in words.split(' ').take(6) {
        let bare = word.trim_end_matches(['.', ',', ';', ':', ')']);
        let is_code = bare.starts_with(|c: char| c.is_ascii_alphanumeric())
            && bare.chars().all(|c| c.is_ascii_alphanumeric() || "-/.#()".contains(c));
        let is_prefix =
            bare.len() <= 5 && !NOT_CODES.contains(&bare) && !sheet.original(bare).contains(char::is_lowercase);
        // A scan's mark for an illegible word: what came before it may be only half of the number.
        if sheet.original(word).contains(char::REPLACEMENT_CHARACTER) {
            return None;
        }
        if !is_code || !(has_digit(bare) || is_prefix) {
            break;
        }
        parts.push(bare);
        if bare != word {
            break;
        }
    }
    let number = sheet.join(parts.first()?, parts.last()?);
    (has_digit(number) && number.len() >= 3).then_some(number)
}

/// Beside an explicit label, a number may be very short or have no digit, unless it says that there is none yet.
fn is_lone_code(value: &str) -> bool {
    plain!(r"^[A-Z0-9][A-Z0-9/.-]{0,30}$").is_match(value)
        && !plain!(r"^(TB[ACD]|N[/.]?A\.?|NIL|NONE|PENDING|UNKNOWN|VARIOUS|BINDER|X{2,}|0+)$").is_match(value)
        && Spelling::of(value).is_none()
}

/// Numbers by a label. `is_side_by_side` says whether a label has a value for each of several columns.
pub fn mentions<'a>(sheet: &Sheet<'a>, is_side_by_side: impl Fn(&str) -> bool) -> Vec<Mention<'a>> {
    let labels = plain!(
        r"\b(policy|pol\.|cover note)(,?\s*\(?(/\s*certificate\s+)?",
        r"(numbers?\b|number\(s\)|num\b|nos?\b\.?|nr\b\.?|#|ref(erence)?\b\.?|id\b))?( *\([a-z ]+\))?",
        r"(\s+is\b)?"
    );
    let mut found = vec![];
    for label in labels.find_iter(sheet.plain).map(|label| label.as_str()).take(crate::MAX_MENTIONS * 4) {
        if plain!(r"\b(previous|prior|former|expiring|expired|replaces|replacing|renewal of|underlying|old)\s+$")
            .is_match(sheet.before(label, 24))
        {
            continue;
        }
        let is_labelled = sheet.begins_cell(label) || sheet.has_colon(label);
        let mention = |words| Mention { is_labelled, ..Mention::labelled(Role::Policy, words, label) };
        let values = sheet.values_of(label);
        // After the bare word, a short number is a year or a street's.
        let is_likely = |number: &&str| label != "policy" || is_labelled || number.len() > 4;
        match values.iter().find_map(|value| at_start(sheet, value)).filter(is_likely) {
            Some(first) if is_side_by_side(label) && sheet.begins_cell(first) => {
                found
                    .extend(sheet.cells_from(first).iter().filter_map(|cell| at_start(sheet, cell.words)).map(mention));
            }
            Some(number) => found.push(mention(number)),
            None if label != "policy" && sheet.has_colon(label) => {
                let code = values.first().copied().filter(|value| is_lone_code(sheet.original(value)));
                found.push(code.map_or_else(|| Mention::blank(Role::Policy, label), mention));
            }
            None => {}
        }
    }
    found
}
