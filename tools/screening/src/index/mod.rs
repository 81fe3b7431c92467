//! Screens a party against many entries.

mod facts;
mod ownership;
mod postings;
mod shelf;

use std::{cmp::Reverse, collections::BTreeMap};

use self::{
    facts::Facts,
    ownership::Standing,
    postings::Postings,
    shelf::{Shelf, Shelved},
};
use crate::{
    Kind, Listed, Score,
    matcher::{Name, Reading, judge},
    score::{MATCH_POINTS, Tally},
};

/// A weak alias that is shorter needs a country or a birth date to back it.
const WEAK_ALIAS_LETTERS: u32 = 6;

#[derive(Clone, Copy, Debug, Default)]
pub struct Query<'a> {
    pub name: &'a str,
    pub kind: Kind,
    pub identifiers: &'a [&'a str],
    /// An ISO code or an English name.
    pub country: Option<&'a str>,
    /// `1970-01-31`, `31 Jan 1970` or `1970`.
    pub birth_date: Option<&'a str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit<'a> {
    pub entry: &'a Listed,
    /// The entry's name or alias that came closest.
    pub name: &'a str,
    pub score: Score,
}

pub struct Index {
    entries: Vec<Listed>,
    standings: Vec<Standing>,
    people: Shelf,
    organisations: Shelf,
    identifiers: Postings<String, usize>,
}

impl Index {
    pub fn new(entries: Vec<Listed>) -> Self {
        let standings = ownership::standings(&entries);
        let blocked: Vec<_> = entries.iter().enumerate().filter(|&(at, _)| standings[at] != Standing::Free).collect();
        let (people, organisations) =
            rayon::join(|| Shelf::new(&blocked, Reading::Person), || Shelf::new(&blocked, Reading::Organisation));
        let identifiers = Postings::new(blocked.iter().flat_map(|&(at, entry)| {
            entry.identifiers.iter().filter_map(move |identifier| Some((facts::identifier(identifier)?, at)))
        }));
        Self { entries, standings, people, organisations, identifiers }
    }

    pub fn entries(&self) -> &[Listed] {
        &self.entries
    }

    /// One hit for each entry that is near or better, the best first.
    pub fn screen(&self, query: &Query) -> Vec<Hit<'_>> {
        let facts = Facts::new(query);
        let mut best = BTreeMap::<usize, (&str, Tally)>::new();
        for (reading, shelf) in [(Reading::Organisation, &self.organisations), (Reading::Person, &self.people)] {
            let name = Name::new(query.name, reading);
            if name.is_misread && query.kind != Kind::Person {
                continue;
            }
            for shelved in shelf.candidates(&name) {
                let Some((listed_name, tally)) = self.weigh(query.kind, &name, &facts, shelved) else { continue };
                if best.get(&shelved.entry).is_none_or(|(_, known)| tally.points > known.points) {
                    best.insert(shelved.entry, (listed_name, tally));
                }
            }
        }
        for identifier in query.identifiers.iter().filter_map(|identifier| facts::identifier(identifier)) {
            for &at in self.identifiers.get(&identifier) {
                let entry = &self.entries[at];
                if let Some((_, tally)) = best.get_mut(&at) {
                    tally.set(100, facts::SAME_IDENTIFIER);
                } else {
                    let name = entry.names.first().unwrap_or(&entry.id);
                    best.insert(at, (name, facts.weigh_identifier_alone(&identifier, entry)));
                }
            }
        }
        let mut hits: Vec<_> = best.into_iter().map(|(at, (name, tally))| self.hit(at, name, tally)).collect();
        hits.sort_by_key(|hit| (Reverse(hit.score.points), &hit.entry.id));
        hits
    }

    fn weigh(&self, asked: Kind, name: &Name, facts: &Facts, shelved: &Shelved) -> Option<(&str, Tally)> {
        let entry = &self.entries[shelved.entry];
        let kind = if entry.kind == Kind::Unknown { asked } else { entry.kind };
        if !Reading::of(kind).contains(&name.reading) || (asked == Kind::Person && kind.is_craft()) {
            return None;
        }
        let mut tally = Some(judge(kind, name, &shelved.name)).filter(Tally::is_hit)?;
        let is_close = tally.points >= MATCH_POINTS;
        let is_backed = facts.weigh(entry, &mut tally);
        // A sole trader is often on file as a company, so another kind is a doubt and not a clearance.
        if asked != Kind::Unknown && asked != kind {
            tally.doubt("the entry is another kind of party");
        }
        if shelved.position >= entry.names.len() {
            if !is_close || !(is_backed || name.letters(name.required) >= WEAK_ALIAS_LETTERS) {
                return None;
            }
            tally.doubt("the list calls this alias weak");
        }
        let listed_name = entry.names.iter().chain(&entry.weak_aliases).nth(shelved.position)?;
        tally.is_hit().then_some((listed_name, tally))
    }

    fn hit<'a>(&'a self, at: usize, name: &'a str, tally: Tally) -> Hit<'a> {
        let mut score = Score::from(tally);
        if let Some(clause) = self.standings[at].clause(&self.entries) {
            score.reason = format!("{}, and {clause}", score.reason);
        }
        Hit { entry: &self.entries[at], name, score }
    }
}
