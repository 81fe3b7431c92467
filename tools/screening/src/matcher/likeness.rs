//! How far apart two words are, in tenths of a typing mistake.

use smallvec::{SmallVec, smallvec};

use super::word::{Role, Script, Word, is_vowel};

pub(super) const TYPO: u32 = 10;
const SWAP: u32 = 7;
/// Longer words must be equal, since the distance takes quadratic time.
const MAX_LETTERS: usize = 80;

/// None if they are different words.
pub(crate) fn difference(first: &Word, second: &Word) -> Option<u32> {
    if first.text == second.text {
        return Some(0);
    }
    if first.sense.is_some() && first.sense == second.sense {
        return Some(if first.role == Role::Own { 8 } else { 0 });
    }
    let is_known = |word: &Word| word.role != Role::Own;
    let is_exact = |word: &Word| word.text.len() == 1 || word.text.len() > MAX_LETTERS || word.text[0].is_ascii_digit();
    if (is_known(first) && is_known(second)) || is_exact(first) || is_exact(second) || !first.shares_key(second) {
        return None;
    }
    let allowed = match first.text.len().max(second.text.len()) {
        ..=2 => 3,
        3 => 5,
        4 => TYPO,
        5..=7 => 12,
        8..=9 => 15,
        _ => 2 * TYPO,
    };
    let mut cost = if first.script == second.script {
        let is_far = first.sound.len().abs_diff(second.sound.len()) > 3
            || (first.letter_sets[1] ^ second.letter_sets[1]).count_ones() > 4;
        if is_far { u32::MAX } else { distance::<false>(first, second, allowed).max(1) }
    } else {
        distance::<true>(first, second, allowed).max(2)
    };
    if cost > TYPO && is_one_edit(&first.text, &second.text) {
        cost = TYPO;
    }
    (cost <= allowed).then_some(cost)
}

pub(super) fn is_one_edit(first: &[u8], second: &[u8]) -> bool {
    let shared = first.iter().zip(second).take_while(|(first, second)| first == second).count();
    let (first, second) = (&first[shared..], &second[shared..]);
    let agree_after = |one: usize, other: usize| first.get(one..).is_some_and(|rest| Some(rest) == second.get(other..));
    let is_swap = matches!((first, second), ([a, b, ..], [c, d, ..]) if a == d && b == c);
    agree_after(1, 1) || agree_after(1, 0) || agree_after(0, 1) || (is_swap && agree_after(2, 2))
}

/// An edit distance between the sounds, in which likely changes cost less. It gives up above `allowed`.
fn distance<const ACROSS_SCRIPTS: bool>(first: &Word, second: &Word, allowed: u32) -> u32 {
    let omit = |letter: u8, word: &Word| match (letter, ACROSS_SCRIPTS) {
        (b'a' | b'e' | b'i' | b'o' | b'u', true) if word.script == Script::Abjad => 3,
        (b'a' | b'e' | b'i' | b'o' | b'u', true) => 1,
        (b'h', _) => 4,
        _ if is_vowel(letter) => 5,
        _ => TYPO,
    };
    let (across, down) = (&*second.sound, &*first.sound);
    let mut above: SmallVec<[u32; 24]> = smallvec![0; across.len() + 1];
    for (column, &letter) in across.iter().enumerate() {
        above[column + 1] = above[column] + omit(letter, second);
    }
    let (mut row_cells, mut older_cells) = (above.clone(), above.clone());
    let (mut older, mut above, mut row) = (&mut *older_cells, &mut *above, &mut *row_cells);
    for (line, &letter) in down.iter().enumerate() {
        let omitted = omit(letter, first);
        row[0] = above[0] + omitted;
        for (column, &other) in across.iter().enumerate() {
            let changed =
                above[column] + change(letter, other) / if ACROSS_SCRIPTS && are_kin(letter, other) { 2 } else { 1 };
            let mut best = changed.min(above[column + 1] + omitted).min(row[column] + omit(other, second));
            if line > 0 && column > 0 && letter == across[column - 1] && other == down[line - 1] {
                best = best.min(older[column - 1] + SWAP);
            }
            row[column + 1] = best;
        }
        if row.iter().all(|&cost| cost > allowed) && above.iter().all(|&cost| cost + SWAP > allowed) {
            return u32::MAX;
        }
        (older, above, row) = (above, row, older);
    }
    above[across.len()]
}

fn are_kin(first: u8, second: u8) -> bool {
    change(first, second) < TYPO
}

fn change(first: u8, second: u8) -> u32 {
    match &[first.min(second), first.max(second)] {
        _ if first == second => 0,
        b"ae" | b"ei" | b"ou" | b"ij" | b"uv" => 3,
        b"ai" | b"ao" | b"au" | b"eo" | b"eu" | b"io" | b"iu" | b"sz" | b"cs" | b"fv" | b"gk" => 5,
        b"bp" | b"dt" | b"gj" | b"gh" | b"hk" | b"ch" | b"ck" | b"cj" | b"cz" | b"dz" | b"jz" | b"bv" | b"ov" => 6,
        b"lr" | b"mn" | b"fp" => 8,
        _ => TYPO,
    }
}
