//! The words that the matcher knows. In the files, white space parts groups, and "/" joins words of one meaning.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::{
    name::Reading,
    tokens,
    word::{Role, Word},
};

/// A number's sense is its value, so other senses start above any number that is written as a word.
pub(super) const FIRST_GROUP: u32 = 1 << 30;
/// Legal forms of this length are found by their consonants, however they are transliterated.
pub(super) const LONG_FORM_LETTERS: usize = 14;

type Words = HashMap<Vec<u8>, (Role, u32)>;

#[derive(Default)]
pub(super) struct Lexicon {
    people: Words,
    organisations: Words,
    /// Each legal form without its spaces, and the set of families that it could belong to.
    pub forms: HashMap<Vec<u8>, u32>,
    pub long_forms: HashMap<u64, u32>,
    pub fund_words: HashSet<&'static [u8]>,
}

pub(super) static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let fund_words = include_str!("words/funds.txt").split_whitespace().map(str::as_bytes).collect();
    let mut lexicon = Lexicon { fund_words, ..Lexicon::default() };
    let mut next_sense = FIRST_GROUP;
    for (words, file) in [
        (&mut lexicon.people, include_str!("words/people.txt")),
        (&mut lexicon.organisations, include_str!("words/organisations.txt")),
    ] {
        for (heading, groups) in sections(file) {
            for group in groups.split_whitespace() {
                next_sense += 1;
                let value = group.split('/').next().and_then(|first| first.parse().ok());
                let meaning = (role(heading), value.unwrap_or(next_sense));
                words.extend(group.split('/').map(|word| (spelling(word).text.to_vec(), meaning)));
            }
        }
    }
    for (family, (heading, forms)) in sections(include_str!("words/legal-forms.txt")).enumerate() {
        let families = if heading == "any" { u32::MAX } else { 1 << family };
        for form in forms.split([',', '\n']).map(spelling).filter(|form| !form.text.is_empty()) {
            if form.text.len() >= LONG_FORM_LETTERS && heading != "any" {
                *lexicon.long_forms.entry(form.skeleton.key).or_default() |= families;
            }
            *lexicon.forms.entry(form.text.to_vec()).or_default() |= families;
        }
    }
    lexicon
});

impl Lexicon {
    pub fn meaning(&self, text: &[u8], reading: Reading) -> Option<(Role, u32)> {
        match reading {
            Reading::Person => self.people.get(text).copied(),
            Reading::Organisation => self.organisations.get(text).copied(),
        }
    }
}

fn spelling(text: &str) -> Word {
    let words: Vec<_> = tokens::split(text, true).into_iter().map(|(text, script)| Word::new(text, script)).collect();
    let skeleton =
        words.iter().fold(Default::default(), |so_far: super::word::Skeleton, word| so_far.then(&word.sound));
    Word { skeleton, ..Word::joined(&words) }
}

fn sections(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.split('[').filter_map(|section| section.split_once(']'))
}

fn role(heading: &str) -> Role {
    match heading {
        "numbers" => Role::Number,
        "markers" => Role::Marker,
        "tiers" => Role::Tier,
        "places" => Role::Place,
        "generic" => Role::Generic,
        "titles" => Role::Title,
        "lineage" => Role::Lineage,
        "fillers" => Role::Filler,
        _ => Role::Own,
    }
}
