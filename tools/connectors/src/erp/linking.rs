//! Which of an ERP's suppliers one of ours is.

use std::collections::HashMap;

use counterfoil_commands::{names, supplier::Profile};

use super::ErpSupplier;

#[derive(Debug, PartialEq, Eq)]
pub enum Link<'a> {
    Missing,
    Found(&'a ErpSupplier),
    /// A person must choose.
    Doubtful(Vec<&'a ErpSupplier>),
}

/// An ERP's suppliers, by all that they could be recognised by.
pub struct Candidates {
    suppliers: Vec<ErpSupplier>,
    index: HashMap<String, Vec<usize>>,
}

fn tax_key(tax_id: &Option<String>) -> Option<String> {
    tax_id.as_deref().map(|id| names::key(id).replace(' ', "")).filter(|key| !key.is_empty())
}

impl Candidates {
    pub fn new(suppliers: Vec<ErpSupplier>) -> Self {
        let mut index = HashMap::<_, Vec<_>>::new();
        for (at, one) in suppliers.iter().enumerate() {
            let known =
                [("key", one.key.clone()), ("record", Some(one.record.to_lowercase())), ("tax", tax_key(&one.tax_id))];
            let name = ("name", Some(names::stem(&names::key(&one.name)).to_owned()));
            for key in known.into_iter().chain([name]).filter_map(|(by, value)| Some(format!("{by} {}", value?))) {
                index.entry(key).or_default().push(at);
            }
        }
        Self { suppliers, index }
    }

    fn by(&self, by: &str, value: Option<String>) -> impl Iterator<Item = &ErpSupplier> + use<'_> {
        value
            .and_then(|value| self.index.get(&format!("{by} {value}")))
            .into_iter()
            .flatten()
            .map(|&at| &self.suppliers[at])
    }

    /// The records that have this key. More than one is a fault of the ERP.
    pub fn keyed(&self, key: &str) -> Vec<&ErpSupplier> {
        self.by("key", Some(key.to_owned())).collect()
    }

    pub fn record(&self, record: &str) -> Option<&ErpSupplier> {
        self.by("record", Some(record.to_lowercase())).next()
    }

    /// The records without a key that have this name.
    pub fn unlinked_namesakes(&self, name: &str) -> Vec<&ErpSupplier> {
        let alike = self.by("name", Some(names::stem(&names::key(name)).to_owned()));
        alike.filter(|one| one.key.is_none() && names::are_same(&one.name, name)).collect()
    }

    /// Notes that a record now has a key, so that no second supplier is given it.
    pub fn claim(&mut self, record: &str, key: &str) {
        for &at in self.index.get(&format!("record {}", record.to_lowercase())).into_iter().flatten() {
            self.suppliers[at].key = Some(key.to_owned());
        }
    }

    /// A link needs the name to agree, and nothing else to disagree. Anything less that is still something is a doubt.
    pub fn link(&self, key: &str, ours: &Profile) -> Link<'_> {
        let tax = tax_key(&ours.tax_id);
        let agrees = |one: &&ErpSupplier| {
            let is_other_tax = tax.is_some() && tax_key(&one.tax_id).is_some_and(|theirs| Some(theirs) != tax);
            one.key.is_none() && names::are_same(&one.name, &ours.name) && !is_other_tax
        };
        let by_id: Vec<_> = self.by("record", ours.id.as_ref().map(|id| id.to_lowercase())).collect();
        if let Some(found) = self.keyed(key).first().copied().or(by_id.iter().copied().find(agrees)) {
            return Link::Found(found);
        }
        let by_name: Vec<_> = self.by("name", Some(names::stem(&names::key(&ours.name)).to_owned())).collect();
        let mut agreeing: Vec<_> = by_name.iter().copied().filter(agrees).collect();
        if agreeing.len() > 1 && tax.is_some() {
            agreeing.retain(|one| tax_key(&one.tax_id) == tax);
        }
        if let [only] = agreeing[..] {
            return Link::Found(only);
        }
        // What another book has linked may still be this supplier. What this book has linked is another of its own.
        let book = key.split('-').next().unwrap_or_default();
        let is_open = |one: &&ErpSupplier| one.key.as_ref().is_none_or(|theirs| !theirs.starts_with(book));
        let mut doubtful: Vec<_> =
            by_id.into_iter().chain(by_name).chain(self.by("tax", tax).take(10)).filter(is_open).collect();
        doubtful.sort_by_key(|one| &one.record);
        doubtful.dedup();
        if doubtful.is_empty() { Link::Missing } else { Link::Doubtful(doubtful) }
    }
}
