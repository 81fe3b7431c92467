//! All the names of one reading, filed so that few of them need to be compared with a query.

use foldhash::HashMap;
use rayon::prelude::*;

use super::postings::Postings;
use crate::{
    Listed,
    matcher::{Letters, Name, Reading, Script, Word, difference},
};

pub(super) struct Shelved {
    pub entry: usize,
    /// Among the entry's names, followed by its weak aliases.
    pub position: usize,
    pub name: Name,
}

/// Some words of a name on the shelf. It repeats what the filter needs, since the names are scattered in memory.
#[derive(Clone, Copy, Default)]
struct Place {
    name: u32,
    /// How many required words are here, and in the whole name; and how many initials that has.
    words: u8,
    required: u8,
    initials: u8,
}

pub(super) struct Shelf {
    names: Vec<Shelved>,
    /// Each distinct word, and where it occurs.
    vocabulary: Vec<Word>,
    occurrences: Postings<u32, Place>,
    by_key: Postings<u64, u32>,
    runs: Postings<u64, Place>,
    acronyms: Postings<Letters, u32>,
}

impl Shelf {
    pub fn new(entries: &[(usize, &Listed)], reading: Reading) -> Self {
        let fitting = entries.par_iter().filter(|(_, listed)| Reading::of(listed.kind).contains(&reading));
        let names: Vec<_> = fitting
            .flat_map_iter(|&(entry, listed)| {
                let texts = listed.names.iter().chain(&listed.weak_aliases).enumerate();
                texts.map(move |(position, text)| Shelved { entry, position, name: Name::new(text, reading) })
            })
            .collect();
        let numbered = || (0..).zip(names.iter().map(|shelved| &shelved.name));
        let place = |at: u32, name: &Name| {
            let (required, initials) = (name.required.count_ones() as u8, name.initials() as u8);
            Place { name: at, words: 1, required, initials }
        };

        let file_words = || {
            let mut vocabulary = vec![];
            let mut known = HashMap::<(&[u8], Script, _, _), u32>::default();
            let words = numbered().flat_map(|(at, name)| {
                let place = place(at, name);
                name.each(name.required).map(move |(_, word)| (word, place))
            });
            let occurrences = Postings::new(words.map(|(word, place)| {
                let number = *known.entry((&word.text, word.script, word.role, word.sense)).or_insert_with(|| {
                    vocabulary.push(word.clone());
                    vocabulary.len() as u32 - 1
                });
                (number, place)
            }));
            let by_key =
                Postings::new((0..).zip(&vocabulary).flat_map(|(at, word)| word.keys().map(move |key| (key, at))));
            (vocabulary, occurrences, by_key)
        };
        let file_runs = || {
            let runs = numbered().flat_map(|(at, name)| {
                let place = place(at, name);
                let joins = name.runs().filter(|run| !run.words.is_power_of_two());
                joins
                    .map(move |run| (run.key, Place { words: (run.words & name.required).count_ones() as u8, ..place }))
            });
            let acronyms = numbered().flat_map(|(at, name)| name.acronyms().map(move |acronym| (acronym, at)));
            (Postings::new(runs), Postings::new(acronyms))
        };
        let ((vocabulary, occurrences, by_key), (runs, acronyms)) = rayon::join(file_words, file_runs);
        Self { names, vocabulary, occurrences, by_key, runs, acronyms }
    }

    /// In the order of the list, every name that could be a hit: all the words of one of the two could find a partner.
    pub fn candidates(&self, query: &Name) -> impl Iterator<Item = &Shelved> {
        let mut reach = HashMap::<u32, (u64, u32)>::default();
        let (mut found, initials) = (vec![], query.initials());
        self.partners(query, |place, query_words| {
            let (reached, listed_words) = reach.entry(place.name).or_default();
            (*reached, *listed_words) = (*reached | query_words, *listed_words + u32::from(place.words));
            // An initial can stand for any word.
            if (query.required & !*reached).count_ones() <= u32::from(place.initials) + initials
                || *listed_words + initials + u32::from(place.initials) >= place.required.into()
            {
                found.push(place.name);
            }
        });
        if let Some(word) = query.only_word() {
            found.extend(self.acronyms.get(&word.text));
        }
        for acronym in query.acronyms() {
            let key = Word::new(acronym.clone(), Script::Alphabet).letter_key();
            let places = self.places(key, |word| word.text == acronym);
            found.extend(places.filter(|place| place.required == 1).map(|place| place.name));
        }
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|at| &self.names[at as usize])
    }

    /// Visits each place that could pair with some words of the query.
    fn partners(&self, query: &Name, mut visit: impl FnMut(&Place, u64)) {
        for (index, word) in query.each(query.required) {
            let mut alike: Vec<u32> = word.probes().iter().flat_map(|key| self.by_key.get(key)).copied().collect();
            alike.sort_unstable();
            alike.dedup();
            alike.retain(|&at| difference(word, &self.vocabulary[at as usize]).is_some());
            alike.iter().flat_map(|at| self.occurrences.get(at)).for_each(|place| visit(place, 1 << index));
        }
        for run in query.runs() {
            let is_one_word = run.words.is_power_of_two();
            let is_whole = |place: &Place| run.words == query.required && place.words == place.required;
            let joins = self.runs.get(&run.key).iter().filter(|place| is_one_word || is_whole(place));
            joins.for_each(|place| visit(place, run.words));
            if !is_one_word {
                let joined = query.joined(run);
                let is_alike = |word: &Word| difference(&joined, word).is_some();
                self.places(run.key, is_alike).for_each(|place| visit(place, run.words));
            }
        }
    }

    fn places(&self, key: u64, wanted: impl Fn(&Word) -> bool) -> impl Iterator<Item = &Place> {
        let words = self.by_key.get(&key).iter().filter(move |&&at| wanted(&self.vocabulary[at as usize]));
        words.flat_map(|at| self.occurrences.get(at))
    }
}
