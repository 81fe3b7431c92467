use std::{path::Path, sync::Arc, time::Duration};

use counterfoil_commands::Registry;
use counterfoil_ledger::{Cache, Error, Result, SledCache};

/// The cache, if the book has one that is free to use. A reader can always do without.
pub fn cache_for_reading(book: &Path, registry: &Registry) -> Option<Arc<dyn Cache>> {
    let folder = book.join("cache");
    folder.is_dir().then(|| SledCache::open(folder, &registry.layout()).ok().map(|cache| cache as _))?
}

/// The cache, which is made if it is missing.
pub fn cache_for_writing(book: &Path, registry: &Registry) -> Result<Arc<dyn Cache>> {
    Ok(patiently(|| SledCache::open(book.join("cache"), &registry.layout()))?)
}

/// Most commands hold a lock for milliseconds, so a few seconds' wait lets them take turns.
pub(crate) fn patiently<T>(mut take: impl FnMut() -> Result<T>) -> Result<T> {
    for _ in 0..500 {
        match take() {
            Err(Error::Locked) => std::thread::sleep(Duration::from_millis(10)),
            outcome => return outcome,
        }
    }
    Err(Error::Locked)
}
