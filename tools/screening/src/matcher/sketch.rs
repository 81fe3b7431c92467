//! A few bits for each word, which rule out most pairs of words before their letters are read.

use super::{likeness::TYPO, word::Script};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sketch {
    /// The letters that the sound has, and in the upper half those that it has twice.
    sound_counts: u64,
    pub(super) text_letters: u32,
    length: u8,
    script: Script,
}

/// A letter's place in a set of letters.
pub(super) fn bit(letter: u8) -> u32 {
    if letter.is_ascii_lowercase() { 1 << (letter - b'a') } else { 0 }
}

/// Whether neither set has two letters that the other lacks.
pub(super) fn are_close(first: u32, second: u32) -> bool {
    let at_most_one = |set: u32| set & set.wrapping_sub(1) == 0;
    at_most_one(first & !second) && at_most_one(second & !first)
}

impl Sketch {
    pub(super) fn new(text: &[u8], sound: &[u8], script: Script) -> Self {
        let letters = sound.iter().map(|&letter| u64::from(bit(letter)));
        Self {
            sound_counts: letters.fold(0, |counts, letter| counts | letter | (counts & letter) << 32),
            text_letters: text.iter().fold(0, |set, &letter| set | bit(letter)),
            length: text.len().try_into().unwrap_or(u8::MAX),
            script,
        }
    }

    /// The most that two spellings of one word may differ by.
    pub(super) fn allowance(self, other: Self) -> u32 {
        match self.length.max(other.length) {
            ..=2 => 3,
            3..=4 => TYPO,
            5..=7 => 12,
            8..=9 => 15,
            _ => 2 * TYPO,
        }
    }

    /// An estimate, on the low side, of how far apart the sounds are, from the letters that only one of them has.
    pub(super) fn least_cost(self, other: Self) -> u32 {
        // a, e, h, i, j, o, u and v, in both halves.
        const LIGHT: u64 = 0x0030_4391_0030_4391;
        let cost = |surplus: u64| 4 * surplus.count_ones() + 2 * (surplus & !LIGHT).count_ones();
        cost(self.sound_counts & !other.sound_counts).max(cost(other.sound_counts & !self.sound_counts))
    }

    pub fn could_be_alike(self, other: Self) -> bool {
        let gap = self.length.abs_diff(other.length);
        self.script != other.script
            || (gap <= 1 && are_close(self.text_letters, other.text_letters))
            || (gap <= 5 && self.least_cost(other) <= self.allowance(other))
    }
}
