//! The words that the rules know, found however they are spelled.

use std::ops::Range;

use foldhash::HashMap;

use super::fold;

pub type WordId = usize;
pub const UNKNOWN: WordId = 0;
pub const NUMBER: WordId = 1;
const LONGEST_WORD_BYTES: usize = 32;

#[derive(Default)]
pub struct Lexicon {
    ids: HashMap<Vec<u8>, WordId>,
    /// Folding is the slow part of reading the rules.
    plain_letters: HashMap<char, String>,
}

impl Lexicon {
    pub fn add(&mut self, word: &str) -> WordId {
        let mut plain = String::new();
        for letter in word.chars() {
            plain.push_str(self.plain_letters.entry(letter).or_insert_with(|| fold::plain(letter)));
        }
        let next = self.id_count();
        *self.ids.entry(key(plain.as_bytes(), &mut [0; LONGEST_WORD_BYTES]).to_vec()).or_insert(next)
    }

    pub fn id_count(&self) -> usize {
        self.ids.len() + NUMBER + 1
    }

    pub fn find(&self, word: &[u8]) -> WordId {
        if word.strip_prefix(b"$").unwrap_or(word).iter().all(u8::is_ascii_digit) {
            NUMBER
        } else if word.len() > LONGEST_WORD_BYTES {
            UNKNOWN
        } else {
            self.ids.get(key(word, &mut [0; LONGEST_WORD_BYTES])).copied().unwrap_or(UNKNOWN)
        }
    }

    /// Cuts letters that have no spaces into words, preferring long ones. What is left between them is one word.
    pub fn segment(&self, letters: &[u8]) -> Vec<(WordId, Range<usize>)> {
        const LONGEST_PIECE_BYTES: usize = 16;
        // For each start: the best score from there on, and its first piece.
        let mut best = vec![(0, UNKNOWN, 0); letters.len() + 1];
        for start in (0..letters.len()).rev() {
            best[start] = (best[start + 1].0, UNKNOWN, start + 1);
            for end in start + 2..=letters.len().min(start + LONGEST_PIECE_BYTES) {
                let (id, score) = (self.find(&letters[start..end]), best[end].0 + (end - start).pow(2));
                if id > NUMBER && score > best[start].0 {
                    best[start] = (score, id, end);
                }
            }
        }
        let (mut pieces, mut start) = (Vec::<(WordId, Range<usize>)>::new(), 0);
        while start < letters.len() {
            let (_, id, end) = best[start];
            match pieces.last_mut() {
                Some((UNKNOWN, range)) if id == UNKNOWN => range.end = end,
                _ => pieces.push((id, start..end)),
            }
            start = end;
        }
        pieces
    }
}

/// Lower case without leetspeak. "l", "1" and "I" are one letter, except in short words: "Al" and "A1" are not "AI".
fn key<'a>(word: &[u8], buffer: &'a mut [u8; LONGEST_WORD_BYTES]) -> &'a [u8] {
    let mut length = 0;
    for (slot, byte) in buffer.iter_mut().zip(word.iter().filter(|byte| **byte != b'\'')) {
        *slot = match byte.to_ascii_lowercase() {
            b'l' | b'1' | b'!' | b'|' if word.len() > 2 => b'i',
            b'0' => b'o',
            b'3' => b'e',
            b'4' | b'@' => b'a',
            b'5' | b'$' => b's',
            b'7' => b't',
            b'8' => b'b',
            b'6' | b'9' => b'g',
            other => other,
        };
        length += 1;
    }
    &buffer[..length]
}
