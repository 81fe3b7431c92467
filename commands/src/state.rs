//! Tables of rows: those changed in this run in memory, over those that a cache has saved.

use std::{any::Any, collections::BTreeMap, ops::Bound, sync::Arc};

use counterfoil_ledger::Cache;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result};

/// One row of a table. Each table is a projection of the log, with a name, a version and a digest.
pub trait Row: Serialize + DeserializeOwned + Clone + Send + Sync + 'static {
    const TABLE: &'static str;
    /// Raised whenever the same log would give other rows.
    const VERSION: u16 = 1;
    /// False for an index that reads blobs. Blobs can be erased, so no seal can state its digest.
    const IS_SEALED: bool = true;
}

trait AnyRow: Any + Send + Sync {
    fn to_json(&self) -> serde_json::Result<Vec<u8>>;
}

impl<R: Row> AnyRow for R {
    fn to_json(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(self)
    }
}

/// `None` hides a saved row.
type Changes = BTreeMap<String, Option<Arc<dyn AnyRow>>>;

enum Found {
    Changed(Arc<dyn AnyRow>),
    Saved(Vec<u8>),
}

impl Found {
    fn typed<R: Row>(self) -> Result<Arc<R>> {
        match self {
            Self::Changed(row) => (row as Arc<dyn Any + Send + Sync>).downcast().map_err(|_| two_types::<R>()),
            Self::Saved(json) => Ok(Arc::new(serde_json::from_slice(&json)?)),
        }
    }

    fn json(self) -> Result<Vec<u8>> {
        match self {
            Self::Changed(row) => Ok(row.to_json()?),
            Self::Saved(json) => Ok(json),
        }
    }
}

fn two_types<R: Row>() -> Error {
    Error::Inconsistent(format!("two types of row share the table {}", R::TABLE))
}

/// Every table. A clone shares the rows, and is how something is tried without being done.
#[derive(Clone, Default)]
pub struct State {
    saved: Option<Arc<dyn Cache>>,
    changed: BTreeMap<&'static str, Changes>,
}

impl State {
    pub fn over(saved: Option<Arc<dyn Cache>>) -> Self {
        Self { saved, changed: BTreeMap::new() }
    }

    pub fn get<R: Row>(&self, key: &str) -> Result<Option<Arc<R>>> {
        let found = match (self.changed.get(R::TABLE).and_then(|rows| rows.get(key)), &self.saved) {
            (Some(changed), _) => changed.clone().map(Found::Changed),
            (None, Some(saved)) => saved.get(&format!("{}/{key}", R::TABLE))?.map(Found::Saved),
            (None, None) => None,
        };
        found.map(Found::typed).transpose()
    }

    /// A row that earlier events must have made.
    pub fn row<R: Row>(&self, key: &str) -> Result<Arc<R>> {
        self.get(key)?.ok_or_else(|| Error::Inconsistent(format!("{} has no row {key:?}", R::TABLE)))
    }

    pub fn put<R: Row>(&mut self, key: impl Into<String>, row: R) {
        self.changed.entry(R::TABLE).or_default().insert(key.into(), Some(Arc::new(row)));
    }

    pub fn remove<R: Row>(&mut self, key: &str) {
        let rows = self.changed.entry(R::TABLE).or_default();
        if self.saved.is_some() {
            rows.insert(key.to_owned(), None);
        } else {
            rows.remove(key);
        }
    }

    /// Changes a row that earlier events must have made.
    pub fn update<R: Row>(&mut self, key: &str, change: impl FnOnce(&mut R)) -> Result<()> {
        self.change(key, change, |state| state.row(key))
    }

    /// Changes a row, which starts as the default.
    pub fn upsert<R: Row + Default>(&mut self, key: &str, change: impl FnOnce(&mut R)) -> Result<()> {
        self.change(key, change, |state| Ok(state.get(key)?.unwrap_or_default()))
    }

    fn change<R: Row>(
        &mut self,
        key: &str,
        change: impl FnOnce(&mut R),
        load: impl FnOnce(&Self) -> Result<Arc<R>>,
    ) -> Result<()> {
        let unshared = self.changed.get_mut(R::TABLE).and_then(|rows| Arc::get_mut(rows.get_mut(key)?.as_mut()?));
        if let Some(row) = unshared {
            change((row as &mut dyn Any).downcast_mut().ok_or_else(two_types::<R>)?);
        } else {
            let mut row = Arc::unwrap_or_clone(load(self)?);
            change(&mut row);
            self.put(key, row);
        }
        Ok(())
    }

    /// The rows whose keys begin with `prefix`, from the key `first` on, in key order.
    pub fn scan<'a, R: Row>(
        &'a self,
        prefix: &'a str,
        first: &str,
    ) -> impl Iterator<Item = Result<(String, Arc<R>)>> + use<'a, R> {
        self.merged(R::TABLE, prefix, first.max(prefix))
            .map(|item| item.and_then(|(key, found)| Ok((key, found.typed()?))))
    }

    /// All the rows whose keys begin with `prefix`.
    pub fn rows<R: Row>(&self, prefix: &str) -> Result<Vec<(String, Arc<R>)>> {
        self.scan(prefix, "").collect()
    }

    /// A whole table as JSON, in key order.
    pub fn json_rows(&self, table: &'static str) -> impl Iterator<Item = Result<(String, Vec<u8>)>> + use<'_> {
        self.merged(table, "", "").map(|item| item.and_then(|(key, found)| Ok((key, found.json()?))))
    }

    fn merged<'a>(
        &'a self,
        table: &'static str,
        prefix: &'a str,
        first: &str,
    ) -> impl Iterator<Item = Result<(String, Found)>> + use<'a> {
        let range = (Bound::Included(first), Bound::Unbounded);
        let changed = self.changed.get(table).map(|rows| rows.range::<str, _>(range)).unwrap_or_default();
        let mut changed = changed.take_while(move |(key, _)| key.starts_with(prefix)).peekable();
        let saved = self.saved.as_ref().map(|saved| saved.scan(&format!("{table}/{first}"))).into_iter().flatten();
        let own = move |(key, json): (String, _)| {
            let key = key.strip_prefix(table)?.strip_prefix('/')?;
            key.starts_with(prefix).then(|| (key.to_owned(), json))
        };
        let mut saved = saved.map_while(move |item| item.map(own).transpose()).fuse().peekable();
        std::iter::from_fn(move || {
            loop {
                let next_changed = changed.peek().map(|(key, _)| key.as_str());
                let comes_first = |key: &str| next_changed.is_none_or(|changed| key < changed);
                if let Some(item) = saved.next_if(|item| item.as_ref().map_or(true, |(key, _)| comes_first(key))) {
                    return Some(item.map(|(key, json)| (key, Found::Saved(json))).map_err(Error::from));
                }
                let (key, row) = changed.next()?;
                saved.next_if(|item| item.as_ref().is_ok_and(|(saved, _)| saved == key));
                if let Some(row) = row {
                    return Some(Ok((key.clone(), Found::Changed(row.clone()))));
                }
            }
        })
    }

    /// Takes what has changed, for the caller to write to the cache at once. Without a cache it takes nothing.
    pub fn take_changes(&mut self) -> Result<Vec<(String, Option<Vec<u8>>)>> {
        let tables = if self.saved.is_some() { std::mem::take(&mut self.changed) } else { BTreeMap::new() };
        let rows = tables.into_iter().flat_map(|(table, rows)| rows.into_iter().map(move |row| (table, row)));
        rows.map(|(table, (key, row))| Ok((format!("{table}/{key}"), row.map(|row| row.to_json()).transpose()?)))
            .collect()
    }
}
