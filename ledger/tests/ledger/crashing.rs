use std::{
    collections::HashMap,
    fs, io,
    sync::{
        Mutex,
        atomic::{AtomicI64, Ordering},
    },
};

use crate::*;

/// Real files, with a power supply that fails after some number of changes and takes the unsynced ones with it.
#[derive(Clone, Default)]
struct FailingDisk(Arc<Power>);

#[derive(Default)]
struct Power {
    changes_left: AtomicI64,
    last_synced: Mutex<HashMap<PathBuf, Vec<u8>>>,
}

struct FailingFile(Arc<Power>, PathBuf, Box<dyn DiskFile>);

impl Power {
    fn spend(&self) -> io::Result<()> {
        if self.changes_left.fetch_sub(1, Ordering::SeqCst) > 0 { Ok(()) } else { Err(io::Error::other("no power")) }
    }

    fn change(&self, path: &Path) -> io::Result<()> {
        self.last_synced.lock().unwrap().entry(path.into()).or_insert_with(|| fs::read(path).unwrap());
        self.spend()
    }

    /// Of the sectors that changed since their file's last sync, keeps those that `survives` picks.
    fn lose_unsynced(&self, survives: fn(usize) -> bool) {
        for (path, mut old) in self.last_synced.lock().unwrap().drain() {
            let new = fs::read(&path).unwrap();
            old.resize(old.len().max(new.len()), 0);
            for (index, sector) in new.chunks(512).enumerate().filter(|(index, _)| survives(*index)) {
                old[index * 512..][..sector.len()].copy_from_slice(sector);
            }
            fs::write(path, old).unwrap();
        }
    }
}

impl Disk for FailingDisk {
    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        OsDisk.list(folder)
    }
    fn open(&self, path: &Path, writable: bool) -> io::Result<Box<dyn DiskFile>> {
        Ok(Box::new(FailingFile(self.0.clone(), path.into(), OsDisk.open(path, writable)?)))
    }
    fn create_folder(&self, folder: &Path) -> io::Result<()> {
        OsDisk.create_folder(folder)
    }
    fn create(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        self.0.spend().and_then(|()| OsDisk.create(path, content))
    }
    fn try_lock(&self, folder: &Path) -> io::Result<Option<Lock>> {
        OsDisk.try_lock(folder)
    }
}

impl DiskFile for FailingFile {
    fn size(&self) -> io::Result<u64> {
        self.2.size()
    }
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.2.read_at(buffer, offset)
    }
    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        self.0.change(&self.1).and_then(|()| self.2.write_at(bytes, offset))
    }
    fn truncate(&self, size: u64) -> io::Result<()> {
        self.0.change(&self.1).and_then(|()| self.2.truncate(size))
    }
    fn sync(&self) -> io::Result<()> {
        self.0.spend().map(|()| drop(self.0.last_synced.lock().unwrap().remove(&self.1)))
    }
}

#[test]
fn power_lost_at_any_write_keeps_every_acknowledged_step() {
    let step = |n: u8| note("a", &"x".repeat(600)).attaching(Blob::new(vec![n + 1; 900]));
    let survivors: [fn(usize) -> bool; 4] = [|_| false, |_| true, |index| index % 2 == 0, |index| index % 2 == 1];
    let mut torn_writes = 0;
    for (changes, survives) in (1..36).flat_map(|changes| survivors.map(|survives| (changes, survives))) {
        let (book, disk) = (Book::new(), FailingDisk::default());
        disk.0.changes_left.store(changes, Ordering::SeqCst);
        let store = EventStore::open(Folder::on(Arc::new(disk.clone()), book.0.path(), 3_000), None, key()).unwrap();
        let receipts: Vec<_> = (0..).map_while(|n| store.append(step(n)).ok()).collect();

        disk.0.changes_left.store(i64::MAX, Ordering::SeqCst);
        assert!(matches!(store.append(step(0)), Err(Error::Stopped(_))), "a failed write stops the writer for good");
        drop(store);
        disk.0.lose_unsynced(survives);

        let is_torn = book.verify(None).unwrap().torn_bytes > 0;
        let store = book.open();
        assert_eq!(book.path("torn").exists(), is_torn);
        torn_writes += usize::from(is_torn);
        let stored: Vec<_> = store.read_stream("a").unwrap().iter().map(|entry| entry.id).collect();
        assert!(stored.starts_with(&receipts.iter().map(|receipt| receipt.id).collect::<Vec<_>>()));
        store.append(step(receipts.len() as u8)).unwrap();
        assert_eq!(book.verify(None).unwrap().torn_bytes, 0);
    }
    assert!(torn_writes > 0, "the disk never tore a write");
}

#[test]
fn damage_to_the_last_commit_is_never_cut_off() {
    let book = Book::with_steps(2, "step");
    let open = || EventStore::open(book.folder(), Some(SledCache::open(book.path("cache"), "test")?), key());
    open().unwrap().close().unwrap();
    let segment = files_in(&book.path("log")).pop().unwrap();
    let mut bytes = fs::read(&segment).unwrap();
    *bytes.iter_mut().nth_back(20).unwrap() ^= 1;
    fs::write(&segment, &bytes).unwrap();
    assert!(matches!(open(), Err(Error::Fault(Fault { kind: FaultKind::DamagedLog, .. }))));
    assert_eq!(fs::read(&segment).unwrap(), bytes);
}
