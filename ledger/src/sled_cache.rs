//! The [`Cache`] on sled.
//!
//! sled does not sync, and on damaged files it may panic or quietly serve old values. So it is never shown files
//! that it did not leave exactly so: closing writes a checksum of the whole folder, and opening removes that checksum
//! or, if it is missing or wrong, empties the folder.

use std::{
    fs::{self, File},
    io::{self, Read},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use crate::{Cache, CacheRows, Disk, Error, Lock, OsDisk, Result};

const CHECKSUM_FILE: &str = "checksum";

/// A cache in a folder of its own, which one process uses at a time.
pub struct SledCache {
    // Fields drop in order: sled has closed by the time that `closer` takes the checksum.
    rows: sled::Db,
    flat: File,
    closer: Closer,
}

struct Closer {
    folder: PathBuf,
    layout: String,
    is_spoilt: AtomicBool,
    _lock: Lock,
}

impl SledCache {
    /// Opens or makes the cache. It starts empty unless it was closed whole, with the same `layout`: a text that the
    /// caller changes whenever the meaning of its own rows does. [`Error::Locked`] if another process has it.
    pub fn open(folder: impl AsRef<Path>, layout: &str) -> Result<Arc<Self>> {
        let folder = folder.as_ref();
        let lock = fs::create_dir_all(folder).and_then(|()| OsDisk.try_lock(folder));
        let lock = lock.map_err(Error::at(folder))?.ok_or(Error::Locked)?;
        let flat = keep_only_checked(folder, layout)
            .and_then(|()| {
                File::options().read(true).write(true).create(true).truncate(false).open(folder.join("entries"))
            })
            .map_err(Error::at(folder))?;
        let config = sled::Config::new().path(folder.join("sled")).flush_every_ms(None).cache_capacity(128 << 20);
        let rows = config.open().map_err(|error| Error::Cache(error.to_string()))?;
        let closer = Closer { folder: folder.into(), layout: layout.into(), is_spoilt: false.into(), _lock: lock };
        Ok(Arc::new(Self { rows, flat, closer }))
    }

    fn checked<T>(&self, result: Result<T, impl ToString>) -> Result<T> {
        result.map_err(|error| {
            self.spoil();
            Error::Cache(error.to_string())
        })
    }
}

fn keep_only_checked(folder: &Path, layout: &str) -> io::Result<()> {
    if let Ok(stated) = fs::read(folder.join(CHECKSUM_FILE)) {
        fs::remove_file(folder.join(CHECKSUM_FILE))?;
        if checksum(folder, layout).is_ok_and(|actual| actual.as_bytes() == stated) {
            return Ok(());
        }
    }
    tracing::debug!("the cache is missing, damaged or of another layout, and starts empty");
    fs::read_dir(folder)?.try_for_each(|item| {
        let item = item?;
        if item.file_type()?.is_dir() { fs::remove_dir_all(item.path()) } else { fs::remove_file(item.path()) }
    })
}

/// The layout, then one line for each file: its name, size and CRC-32.
fn checksum(folder: &Path, layout: &str) -> io::Result<String> {
    let (mut lines, mut folders, mut buffer) = (vec![], vec![folder.to_owned()], vec![0; 128 << 10]);
    while let Some(next) = folders.pop() {
        for item in fs::read_dir(next)? {
            let (item, mut hasher) = (item?, crc32fast::Hasher::new());
            if item.file_type()?.is_dir() {
                folders.push(item.path());
                continue;
            }
            let mut file = File::open(item.path())?;
            while let count @ 1.. = file.read(&mut buffer)? {
                hasher.update(&buffer[..count]);
            }
            lines.push(format!(
                "{} {} {:08x}\n",
                item.file_name().display(),
                file.metadata()?.len(),
                hasher.finalize()
            ));
        }
    }
    lines.sort();
    Ok(format!("{layout}\n{}", lines.concat()))
}

impl Drop for SledCache {
    fn drop(&mut self) {
        let _ = self.checked(self.rows.flush());
    }
}

impl Closer {
    /// sled's worker threads can keep its file open and locked for a moment after the database is dropped.
    fn has_sled_let_go(&self) -> bool {
        let is_free = || {
            File::open(self.folder.join("sled/db"))
                .is_ok_and(|file| file.try_lock().and_then(|()| file.unlock().map_err(fs::TryLockError::Error)).is_ok())
        };
        (0..1_000).any(|attempt| {
            std::thread::sleep(Duration::from_millis(attempt.min(1)));
            is_free()
        })
    }
}

impl Drop for Closer {
    // Without a checksum the next run starts empty, so a failure here costs only time.
    fn drop(&mut self) {
        if !self.is_spoilt.load(Ordering::Relaxed) && !std::thread::panicking() && self.has_sled_let_go() {
            let _ =
                checksum(&self.folder, &self.layout).and_then(|text| fs::write(self.folder.join(CHECKSUM_FILE), text));
        }
    }
}

impl Cache for SledCache {
    fn get(&self, key: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.checked(self.rows.get(key))?.map(|value| value.to_vec()))
    }

    fn scan(&self, first: &str) -> CacheRows<'_> {
        Box::new(self.rows.range(first..).map(|row| {
            let (key, value) = self.checked(row)?;
            Ok((self.checked(String::from_utf8(key.to_vec()))?, value.to_vec()))
        }))
    }

    // One key at a time: the checksum makes a save atomic, and sled's batches take memory without bound.
    fn write(&self, changes: &mut dyn Iterator<Item = (String, Option<Vec<u8>>)>) -> Result<()> {
        for (key, value) in changes {
            self.checked(match value {
                Some(value) => self.rows.insert(key, value),
                None => self.rows.remove(key),
            })?;
        }
        Ok(())
    }

    fn read_flat(&self, buffer: &mut [u8], offset: u64) -> Result<()> {
        self.checked(self.flat.read_exact_at(buffer, offset))
    }

    fn write_flat(&self, bytes: &[u8], offset: u64) -> Result<()> {
        self.checked(self.flat.write_all_at(bytes, offset))
    }

    fn clear(&self) -> Result<()> {
        self.checked(self.rows.clear())?;
        self.checked(self.flat.set_len(0))
    }

    fn spoil(&self) {
        self.closer.is_spoilt.store(true, Ordering::Relaxed);
    }
}
