//! Which supplier a row is: by id, then by tax id, then by name.

use std::collections::HashMap;

use counterfoil_commands::{Date, names, supplier::Profile};
use counterfoil_readers::text;

use crate::{Candidate, Remark};

/// A supplier of the book, or one that an earlier row brought.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Known {
    pub case: String,
    pub profile: Profile,
    pub tier: Option<u8>,
    pub expiry: Option<Date>,
}

/// What a list makes of one supplier.
#[derive(Debug)]
pub struct Matched {
    /// The first line about it.
    pub line: u64,
    pub supplier: Known,
    /// `None` for a new supplier.
    pub before: Option<Known>,
}

impl Matched {
    pub fn has_news(&self) -> bool {
        self.before.as_ref() != Some(&self.supplier)
    }
}

/// A spreadsheet drops the zeros that begin a number.
fn id_key(profile: &Profile) -> Option<String> {
    let id = profile.id.as_ref()?.to_lowercase();
    Some(if id.bytes().all(|byte| byte.is_ascii_digit()) { format!("0{}", id.trim_start_matches('0')) } else { id })
}

/// Fillers such as 00-0000000 identify nobody.
fn tax_key(profile: &Profile) -> Option<String> {
    let key = text::squash(profile.tax_id.as_ref()?);
    let is_filler = !key.contains(|c: char| c.is_ascii_digit()) || key.chars().all(|c| key.starts_with(c));
    (!is_filler).then(|| key.trim_start_matches('0').to_owned())
}

fn name_key(profile: &Profile) -> Option<String> {
    Some(names::stem(&names::key(&profile.name)).to_owned())
}

/// A supplier's id, tax id and name, in the form in which they are compared.
type Keys = [Option<String>; 3];

fn keys(profile: &Profile) -> Keys {
    [id_key(profile), tax_key(profile), name_key(profile)]
}

/// The suppliers that rows are matched with.
pub struct Register {
    next_case: Box<dyn FnMut() -> String>,
    suppliers: Vec<(Known, Keys)>,
    /// Who has, or once had, each key: all of them, and those without an id.
    indexes: [HashMap<String, [Vec<usize>; 2]>; 3],
}

impl Register {
    pub fn new(next_case: impl FnMut() -> String + 'static) -> Self {
        Self { next_case: Box::new(next_case), suppliers: vec![], indexes: Default::default() }
    }

    pub fn add(&mut self, supplier: Known) {
        self.suppliers.push((supplier, Keys::default()));
        self.index(self.suppliers.len() - 1);
    }

    fn index(&mut self, at: usize) {
        let (supplier, old) = &mut self.suppliers[at];
        let new = keys(&supplier.profile);
        for ((index, key), old) in self.indexes.iter_mut().zip(&new).zip(&*old) {
            if let Some(key) = key.as_ref().filter(|_| key != old) {
                let lists = index.entry(key.clone()).or_default();
                lists.iter_mut().take(if new[0].is_some() { 1 } else { 2 }).for_each(|list| list.push(at));
            }
        }
        *old = new;
    }

    fn find(&self, row: &Profile) -> Result<Option<usize>, String> {
        let ours = keys(row);
        let differ = |theirs: &Keys, level: usize| {
            ours[level].is_some() && theirs[level].is_some() && ours[level] != theirs[level]
        };
        for (level, by) in ["id", "tax id", "name"].into_iter().enumerate() {
            let lists = ours[level].as_ref().and_then(|key| self.indexes[level].get(key));
            let listed =
                lists.into_iter().flat_map(|lists| &lists[usize::from(level > 0 && ours[0].is_some())]).copied();
            // Whoever has another id is another supplier, however much else they share.
            let is_possible = |&at: &usize| {
                let theirs = &self.suppliers[at].1;
                theirs[level] == ours[level] && !(0..level).any(|surer| differ(theirs, surer))
            };
            let mut found: Vec<_> = listed.filter(is_possible).collect();
            found.dedup();
            let name_at = |at: usize| self.suppliers[at].0.profile.name.as_str();
            if level == 2 {
                found.retain(|&at| names::are_same(name_at(at), &row.name));
            }
            if found.len() > 1 && found.iter().any(|&at| names::key(name_at(at)) == names::key(&row.name)) {
                found.retain(|&at| names::key(name_at(at)) == names::key(&row.name));
            }
            match *found {
                [] => {}
                [at] if differ(&self.suppliers[at].1, 1) && differ(&self.suppliers[at].1, 2) => {
                    return Err(format!("its id belongs to {}, which has another tax id", name_at(at)));
                }
                [at] => return Ok(Some(at)),
                _ => return Err(format!("its {by} fits {} suppliers; give it an id", found.len())),
            }
        }
        Ok(None)
    }

    /// Matches the rows of one list, and remembers them for the next. Rows about one supplier become one.
    pub fn take(&mut self, rows: Vec<Candidate>, skipped: &mut Vec<Remark>) -> Vec<Matched> {
        let (mut first_lines, mut touched, first_new) = (HashMap::new(), vec![], self.suppliers.len());
        for Candidate { line, profile, tier, expiry } in rows {
            let at = match self.find(&profile) {
                Ok(found) => found.unwrap_or_else(|| {
                    let case = (self.next_case)();
                    self.add(Known { case, profile: profile.clone(), tier, expiry });
                    self.suppliers.len() - 1
                }),
                Err(reason) => {
                    skipped.push(Remark { line, reason });
                    continue;
                }
            };
            let known = &mut self.suppliers[at].0;
            let (first_line, listed_expiry) = first_lines.entry(at).or_insert((line, None));
            if *first_line == line {
                touched.push((at, line, (at < first_new).then(|| known.clone())));
                known.profile = filled(profile, &known.profile);
                known.tier = tier.or(known.tier);
            } else if names::are_same(&known.profile.name, &profile.name) || id_key(&profile).is_none() {
                let choice = if expiry.is_some() && listed_expiry.is_some() && expiry != *listed_expiry {
                    "; the earlier expiry is taken"
                } else {
                    ""
                };
                skipped.push(Remark { line, reason: format!("it is the same supplier as line {first_line}{choice}") });
                known.profile = filled(known.profile.clone(), &profile);
                known.tier = known.tier.or(tier);
            } else {
                skipped.push(Remark {
                    line,
                    reason: format!("line {first_line} has the same id or tax id, and another name"),
                });
                continue;
            }
            *listed_expiry = listed_expiry.iter().copied().chain(expiry).min();
            known.expiry = listed_expiry.or(known.expiry);
            self.index(at);
        }
        skipped.sort_by_key(|remark| remark.line);
        touched
            .into_iter()
            .map(|(at, line, before)| Matched { line, supplier: self.suppliers[at].0.clone(), before })
            .collect()
    }
}

/// `first`, with its blanks filled from `second`.
fn filled(first: Profile, second: &Profile) -> Profile {
    let Profile { id, email, country, tax_id, .. } = second.clone();
    Profile {
        name: first.name,
        id: first.id.or(id),
        email: first.email.or(email),
        country: first.country.or(country),
        tax_id: first.tax_id.or(tax_id),
    }
}
