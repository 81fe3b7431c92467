//! The ledger as another program would use it.
#![cfg(test)]

mod appending;
mod caching;
mod crashing;
mod tampering;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use counterfoil_ledger::*;
use tempfile::TempDir;

fn key() -> SecretKey {
    SecretKey::from_seed([7; 32])
}

fn note(case: &str, text: &str) -> Step {
    Step::new(Time(1_000), Draft::new(case, "noted", &text).unwrap())
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let items = std::fs::read_dir(folder).unwrap().map(|item| item.unwrap().path());
    let mut files: Vec<_> = items.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

/// A book with small files, so that a few steps span several segments and packs.
struct Book(TempDir);

impl Book {
    fn new() -> Self {
        let book = Self(tempfile::tempdir().unwrap());
        EventStore::create(book.folder(), key(), [1; 32], Time(0)).unwrap();
        book
    }

    /// Steps of two entries, every other one with a blob.
    fn with_steps(count: usize, wording: &str) -> Self {
        let book = Self::new();
        let store = book.open();
        for n in 0..count {
            let mut step = note(&format!("case-{}", n % 3), &format!("{wording} {n}")).claiming(&n.to_string());
            step.events.push(Draft::new("tally", "counted", &n).unwrap());
            let step = if n % 2 == 0 { step.attaching(Blob::new(vec![n as u8 + 1; 400])) } else { step };
            store.append(step).unwrap();
        }
        book
    }

    fn path(&self, inside: &str) -> PathBuf {
        self.0.path().join(inside)
    }

    fn folder(&self) -> Arc<Folder> {
        Folder::on(Arc::new(OsDisk), self.0.path(), 1_200)
    }

    fn open(&self) -> EventStore {
        EventStore::open(self.folder(), None, key()).unwrap()
    }

    fn verify(&self, seal: Option<&Seal>) -> Result<Verified> {
        verify(&*self.folder(), &Trust { seal: seal.cloned(), key: None }, &|_| ())
    }

    fn fault(&self, seal: Option<&Seal>) -> (FaultKind, u64) {
        match self.verify(seal) {
            Err(Error::Fault(fault)) => (fault.kind, fault.position),
            other => panic!("expected a fault, and got {other:?}"),
        }
    }

    fn seal(&self) -> Seal {
        let verified = self.verify(None).unwrap();
        Seal::sign(verified.identity.book, &verified.tree, &key())
    }
}
