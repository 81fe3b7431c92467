//! Cuts folded text into words, and mends those that were spaced out, hyphenated or run together.

use std::ops::Range;

use super::lexicon::{Lexicon, NUMBER, UNKNOWN, WordId};

// What can stand between two words, as bits.
pub const STOP: u8 = 1;
pub const PAUSE: u8 = 2;
pub const COLON: u8 = 4;
pub const LINE: u8 = 8;
pub const QUOTE: u8 = 16;
pub const UNDERSCORE: u8 = 32;
const HYPHEN: u8 = 64;

const FEWEST_SPACED_LETTERS: usize = 4;
const FEWEST_GLUED_BYTES: usize = 18;
/// Anything longer is data, which would be slow to search for words.
const MOST_GLUED_BYTES: usize = 2000;
const MOST_SYLLABLES: usize = 4;

pub struct Word {
    pub id: WordId,
    pub range: Range<usize>,
    /// What stands between the previous word and this one.
    pub before: u8,
}

pub fn split(text: &str, lexicon: &Lexicon) -> Vec<Word> {
    let mut splitter = Splitter { text, lexicon, words: vec![] };
    let pieces = pieces(text);
    let mut rest = &pieces[..];
    while let Some(first) = rest.first() {
        let spaced = rest.iter().take_while(|piece| piece.len() == 1).count();
        let taken = if spaced >= FEWEST_SPACED_LETTERS {
            splitter.push_spaced(&rest[..spaced]);
            spaced
        } else if let Some(syllables) = splitter.push_hyphenated(rest) {
            syllables
        } else {
            splitter.push_whole(first.clone());
            1
        };
        rest = &rest[taken..];
    }
    splitter.words
}

/// Runs of letters, digits and the signs that stand for letters.
fn pieces(text: &str) -> Vec<Range<usize>> {
    let (mut pieces, mut start) = (vec![], None);
    for (at, letter) in text.char_indices() {
        let is_letter = match letter {
            '@' | '$' => true,
            '\'' | '!' | '|' => start.is_some() && text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_alphanumeric),
            _ => letter.is_alphanumeric(),
        };
        if is_letter {
            start.get_or_insert(at);
        } else if let Some(start) = start.take() {
            pieces.push(start..at);
        }
    }
    pieces.extend(start.map(|start| start..text.len()));
    pieces
}

fn punctuation(gap: &str) -> u8 {
    gap.bytes().fold(0, |seen, byte| {
        seen | match byte {
            b' ' | b'\r' => 0,
            b'.' | b'!' | b'?' if gap.len() > 1 => STOP | PAUSE,
            b'\n' => LINE,
            b':' | b']' | b'>' => COLON | PAUSE,
            b'"' | b'\'' | b'`' => QUOTE | PAUSE,
            b'_' => UNDERSCORE,
            b'-' if gap.starts_with('-') => HYPHEN,
            _ => PAUSE,
        }
    })
}

struct Splitter<'a> {
    text: &'a str,
    lexicon: &'a Lexicon,
    words: Vec<Word>,
}

impl Splitter<'_> {
    fn push(&mut self, id: WordId, range: Range<usize>) {
        let before = match self.words.last() {
            Some(last) => self.text.get(last.range.end..range.start).map_or(0, punctuation),
            None => STOP | PAUSE | LINE | punctuation(&self.text[..range.start]),
        };
        self.words.push(Word { id, range, before });
    }

    fn push_whole(&mut self, range: Range<usize>) {
        let word = &self.text[range.clone()];
        let id = self.lexicon.find(word.as_bytes());
        let is_glued = (FEWEST_GLUED_BYTES..MOST_GLUED_BYTES).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_alphabetic());
        let is_chinese = || word.chars().any(|letter| matches!(letter, '\u{4e00}'..='\u{9fff}'));
        if id != UNKNOWN || !(is_glued || is_chinese()) {
            return self.push(id, range);
        }
        for (id, piece) in self.lexicon.segment(word.as_bytes()) {
            self.push(id, range.start + piece.start..range.start + piece.end);
        }
    }

    /// The narrowest gap is the one between letters, and wider ones part words. If all are alike, the lexicon decides.
    fn push_spaced(&mut self, letters: &[Range<usize>]) {
        let narrowest = letters.windows(2).map(|pair| pair[1].start - pair[0].end).min().unwrap_or(0);
        for group in letters.chunk_by(|left, right| right.start - left.end == narrowest) {
            let word: Vec<u8> = group.iter().map(|letter| self.text.as_bytes()[letter.start]).collect();
            let pieces = match self.lexicon.find(&word) {
                UNKNOWN if group.len() == letters.len() || group.len() > 12 => self.lexicon.segment(&word),
                id => vec![(id, 0..word.len())],
            };
            for (id, piece) in pieces {
                self.push(id, group[piece.start].start..group[piece.end - 1].end);
            }
        }
    }

    /// Joins the first pieces if they make a known word, and says how many it took.
    fn push_hyphenated(&mut self, pieces: &[Range<usize>]) -> Option<usize> {
        let is_break = |pair: &&[Range<usize>]| {
            let gap = &self.text[pair[0].end..pair[1].start];
            let is_short_pair = pair[0].len() == 1 && pair[1].len() == 1;
            (gap != " " || is_short_pair) && matches!(gap.trim(), "" | "-" | "." | "*" | "**" | "=") && gap != ". "
        };
        let most = 1 + pieces.windows(2).take(MOST_SYLLABLES - 1).take_while(is_break).count();
        let (count, id) = (2..=most).rev().find_map(|count| {
            let word: Vec<u8> = pieces[..count].iter().flat_map(|piece| self.text[piece.clone()].bytes()).collect();
            Some((count, self.lexicon.find(&word))).filter(|(_, id)| *id > NUMBER)
        })?;
        self.push(id, pieces[0].start..pieces[count - 1].end);
        Some(count)
    }
}
