//! From what a person typed to a supplier's case.

use std::sync::Arc;

use counterfoil_commands::{names, supplier::Supplier};

use crate::{Error, Result, Snapshot, views::Listing};

const SUGGESTIONS: usize = 5;

impl Snapshot<'_> {
    /// Finds a supplier by its case, its name or its id. It never guesses: a near miss only gets suggestions.
    pub fn find_supplier(&self, typed: &str) -> Result<String> {
        let (typed, key) = (typed.trim(), names::key(typed));
        if self.state().get::<Supplier>(typed)?.is_some() {
            return Ok(typed.to_owned());
        }
        let listed = |prefix: &str| Ok::<_, Error>(self.state().rows(prefix)?.into_iter().map(|(_, listing)| listing));
        let by_id: Vec<Arc<Listing>> = listed(&Listing::id_prefix(typed))?.collect();
        let alike = listed(&format!("{}{}", Listing::BY_NAME, names::stem(&key)))?;
        let alike: Vec<_> = alike.filter(|listing| names::are_same(&listing.name, typed)).collect();

        let closeness: [&dyn Fn(&str) -> bool; 3] = [&|name| name == typed, &|name| names::key(name) == key, &|_| true];
        let by_name =
            closeness.iter().map(|is_close| alike.iter().filter(|one| is_close(&one.name)).collect::<Vec<_>>());
        let by_name = by_name.into_iter().find(|found| !found.is_empty()).unwrap_or_default();
        // Some ERPs use the first supplier's name as its id, and so tell it from later namesakes.
        let is_among_namesakes = |one: &Arc<Listing>| by_name.iter().any(|named| named.case == one.case);
        let found = if by_id.iter().any(is_among_namesakes) {
            by_id.iter().collect()
        } else {
            [by_name, by_id.iter().collect()].concat()
        };
        match found.as_slice() {
            [only] => Ok(only.case.clone()),
            [] => Err(Error::NoSuchSupplier { name: typed.to_owned(), suggestions: self.suggest(&key)? }),
            several => {
                let candidates = several.iter().map(|one| format!("{} ({})", one.case, one.name)).collect();
                Err(Error::Ambiguous { name: typed.to_owned(), candidates })
            }
        }
    }

    fn suggest(&self, typed_key: &str) -> Result<Vec<String>> {
        let typed = names::stem(typed_key);
        let mut near = vec![];
        for (key, listing) in self.state().rows::<Listing>(Listing::BY_NAME)? {
            let known = names::stem(key[Listing::BY_NAME.len()..].split('\0').next().unwrap_or_default());
            // People type part of a name, so any run of as many words may be the one that was meant.
            let words: Vec<_> = known.split(' ').collect();
            let runs =
                words.windows(typed.split(' ').count()).map(|run| 1 + strsim::osa_distance(typed, &run.join(" ")));
            let begun = (typed.len() > 2 && known.starts_with(typed)).then_some(1);
            let edits = runs.chain(begun).fold(strsim::osa_distance(typed, known), usize::min);
            if edits <= 1 + typed.chars().count() / 4 {
                near.push((edits, listing.name.clone()));
            }
        }
        near.sort();
        near.dedup();
        Ok(near.into_iter().take(SUGGESTIONS).map(|(_, name)| name).collect())
    }

    /// What a case is called on screen.
    pub fn title(&self, case: &str) -> Result<String> {
        match self.state().get::<Supplier>(case)? {
            Some(supplier) => Ok(self.profile(supplier.profile)?.name),
            None => Ok(case.to_owned()),
        }
    }
}
