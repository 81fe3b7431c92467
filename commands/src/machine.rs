//! The loop: decide an input, or fold an entry. Writing and replaying both run it.

use std::{collections::BTreeMap, sync::Arc};

use counterfoil_catalog::Catalog;
use counterfoil_ledger::{Blob, Digest, Draft, Entry, EventStore, Identity, Log, Store, Time};
use parking_lot::Mutex;

use crate::{
    Decision, Error, Message, Registry, Result, State,
    book::{self, Book},
    clock,
    error::require,
    registry::{Role, known},
};

/// Where blobs are read from.
pub trait Blobs {
    fn get(&self, address: Digest) -> Result<Blob>;
}

impl Blobs for Log {
    fn get(&self, address: Digest) -> Result<Blob> {
        Ok(self.blob(address)?)
    }
}

impl Blobs for EventStore {
    fn get(&self, address: Digest) -> Result<Blob> {
        Ok(self.blob(address)?)
    }
}

impl Blobs for Arc<dyn Store> {
    fn get(&self, address: Digest) -> Result<Blob> {
        Ok(self.blob(address)?)
    }
}

/// Blobs that are not stored yet, in front of those that are.
impl Blobs for (&[Blob], &dyn Blobs) {
    fn get(&self, address: Digest) -> Result<Blob> {
        self.0
            .iter()
            .find(|blob| blob.address() == address)
            .map_or_else(|| self.1.get(address), |blob| Ok(blob.clone()))
    }
}

/// A book's state after some number of entries. A clone can run ahead without touching the original.
#[derive(Clone)]
pub struct Machine {
    pub registry: Arc<Registry>,
    pub state: State,
    /// The position that the next entry will have.
    size: u64,
    catalogs: Arc<Mutex<BTreeMap<Digest, Arc<Catalog>>>>,
}

impl Machine {
    pub fn new(registry: Arc<Registry>, state: State) -> Self {
        Self { registry, state, size: 0, catalogs: Arc::default() }
    }

    /// The same deciders on empty tables.
    pub fn blank(&self) -> Self {
        Self { state: State::default(), size: 0, ..self.clone() }
    }

    /// Says how many entries the state has folded, when some came from a cache.
    pub fn resume_at(&mut self, size: u64) {
        self.size = size;
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn book(&self) -> Result<Arc<Book>> {
        book::of(&self.state)
    }

    /// The catalog that is stored at `address`. Catalogs are the one sort of blob that is never erased, and that a
    /// decider may read without its input naming it.
    pub fn catalog_at(&self, address: Digest, blobs: &dyn Blobs) -> Result<Arc<Catalog>> {
        let mut catalogs = self.catalogs.lock();
        if let Some(catalog) = catalogs.get(&address) {
            return Ok(catalog.clone());
        }
        let blob = blobs.get(address)?;
        let text = str::from_utf8(blob.bytes()).map_err(|_| Error::Invalid("the catalog is not UTF-8".into()))?;
        let catalog = Catalog::parse(text, &self.registry.vocabulary);
        let catalog = Arc::new(catalog.map_err(|error| Error::Invalid(format!("the catalog does not load: {error}")))?);
        catalogs.insert(address, catalog.clone());
        Ok(catalog)
    }

    /// The catalog in force.
    pub fn catalog(&self, blobs: &dyn Blobs) -> Result<Arc<Catalog>> {
        self.catalog_at(self.book()?.catalog(), blobs)
    }

    /// Decides a new input. See [`decide`](Self::decide).
    pub fn decide_draft(&mut self, input: &Draft, time: Time, blobs: &dyn Blobs) -> Result<Vec<Draft>> {
        self.decide(&input.unchained(self.size, time), blobs)
    }

    /// Derives the events of `input`, and folds them. Once they are chained, pass the step to [`Self::chained`].
    ///
    /// After [`Error::Invalid`] the state is as it was. After any other error it must be thrown away.
    pub fn decide(&mut self, input: &Entry, blobs: &dyn Blobs) -> Result<Vec<Draft>> {
        let registry = self.registry.clone();
        let (_, Role::Input(decide)) = known(&registry.roles, "type of entry", &input.kind)? else {
            return Err(Error::Invalid(format!("{} is an event, and cannot be given as an input", input.kind)));
        };
        let book = self.book()?;
        require(book.is_open() != (input.kind == book::Open::KIND), "a book is opened once, before anything else")?;
        if book.is_open() && input.kind != clock::Tick::KIND {
            require(input.time < book.day_ends && !book.is_behind, "the clock must tick before anything else")?;
        }
        // While this is held, a change to the book would copy it.
        drop(book);

        let mut cx = Decision::new(self, input, blobs);
        let outcome = decide(&mut cx, input);
        let events = cx.into_events();
        match outcome {
            Ok(()) => self.size = input.position + 1 + events.len() as u64,
            Err(Error::Invalid(why)) if !events.is_empty() => return Err(Error::Inconsistent(why)),
            Err(error) => return Err(error),
        }
        Ok(events)
    }

    /// Shows listeners an entry that has been decided and now has its id.
    pub fn chained(&mut self, entry: &Entry, blobs: &dyn Blobs) -> Result<()> {
        let listeners = self.registry.listeners.get(&*entry.kind).into_iter().flatten();
        listeners.into_iter().try_for_each(|listen| listen(&mut self.state, entry, blobs))
    }

    /// Folds a stored entry without deciding anything.
    pub fn fold(&mut self, entry: &Entry, blobs: &dyn Blobs) -> Result<()> {
        self.size = entry.position + 1;
        if entry.position == 0 && entry.kind == Identity::KIND {
            self.state.put(book::CASE, Book::new(entry.id));
            return Ok(());
        }
        match known(&self.registry.roles, "type of entry", &entry.kind)? {
            (newest, _) if entry.schema > *newest => {
                return Err(Error::Unknown(format!("shape {} of {}", entry.schema, entry.kind)));
            }
            (_, Role::Event(fold)) if !entry.is_input => fold(&mut self.state, entry)?,
            (_, Role::Input(_)) if entry.is_input => {}
            _ => return Err(Error::Inconsistent(format!("entry {} has the wrong place in its step", entry.position))),
        }
        self.chained(entry, blobs)
    }
}
