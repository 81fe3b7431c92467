//! Words that are too far apart to pair by themselves, but could be one word when the rest of two names agrees.

use super::{
    likeness::{MAX_LETTERS, TYPO, distance, is_one_edit},
    name::Reading,
    word::{Role, Word},
};

/// The rest of the two names.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub reading: Reading,
    pub shared_words: usize,
    /// Only a word that comes first is taken for a familiar form of a given name.
    pub comes_first: bool,
}

pub(super) fn are_loosely_alike(first: &Word, second: &Word, setting: Setting) -> bool {
    let (short, long) = if first.text.len() < second.text.len() { (first, second) } else { (second, first) };
    let is_person = setting.reading == Reading::Person;
    let is_plain = |word: &Word| matches!(word.role, Role::Own | Role::Generic | Role::Place);
    if long.text.len() > MAX_LETTERS || !is_plain(first) || !is_plain(second) {
        return false;
    }
    let may_slip_twice = short.text.len() >= if is_person { 3 } else { 5 };
    let are_close = if may_slip_twice { are_two_slips_apart } else { is_one_edit };
    if setting.shared_words > 1 && are_close(&first.text, &second.text) {
        return true;
    }
    if first.loose_letters(setting.reading) & second.loose_letters(setting.reading) == 0 {
        return false;
    }
    if first.script != second.script {
        let allowed = 3 * long.text.len() as u32;
        return short.text.len() > 2 && distance::<true>(first, second, allowed) <= allowed;
    }
    let may_slip_twice =
        short.text.len() >= 4 && long.text.len() >= 5 && first.sketch.least_cost(second.sketch) <= 2 * TYPO;
    let slips_twice = may_slip_twice
        && (are_two_slips_apart(&first.text, &second.text)
            || (short.sound.len() >= 6 && are_two_slips_apart(&first.sound, &second.sound)));
    let is_cut_off = short.text.len() >= 4 && long.text.starts_with(&short.text);
    let either_way = |test: fn(&Word, &Word) -> bool| test(first, second) || test(second, first);
    slips_twice
        || is_cut_off
        || (is_person && (either_way(respells_x) || (setting.comes_first && either_way(is_familiar_form))))
}

fn are_two_slips_apart(first: &[u8], second: &[u8]) -> bool {
    let [first, second] = [first, second].map(|letters| str::from_utf8(letters).unwrap_or_default());
    first.len().abs_diff(second.len()) <= 2 && strsim::osa_distance(first, second) <= 2
}

/// An opening "x" is "sh" in Chinese and Albanian, and "kh" in Azeri and Uzbek.
fn respells_x(word: &Word, other: &Word) -> bool {
    let opening = word.text.strip_prefix(b"x").and_then(|rest| other.text.strip_suffix(rest));
    matches!(opening, Some(b"sh" | b"hs" | b"kh" | b"ch"))
}

/// A name is cut short, loses its middle, doubles a syllable, or is given a pet ending.
fn is_familiar_form(short: &Word, long: &Word) -> bool {
    let (short, long) = (&*short.text, &*long.text);
    if short.len() < 2 || short.len() >= long.len() || short[0] != long[0] {
        return false;
    }
    let stem = short.iter().zip(long).take_while(|(one, other)| one == other).count();
    let mut letters = long.iter();
    let is_contracted =
        (3..=4).contains(&short.len()) && short.iter().all(|letter| letters.any(|other| other == letter));
    let has_pet_ending = matches!(short, [.., b'i' | b'y'] | [.., b'i', b'e']);
    let repeats = matches!(short, [a, b, c, d] if (a, b) == (c, d));
    stem == short.len() || is_contracted || repeats || (has_pet_ending && stem >= 3 && stem + 3 >= short.len())
}
