//! A book as a folder.
//!
//! ```text
//! log/00000000000000000000.segment    commits; each file is named after its first position
//! blobs/00000000000000000000.pack     blobs; files are numbered
//! torn/                               last writes that never finished, set aside
//! ```

mod appender;
mod files;
mod frame;
mod packs;
mod scan;
mod tail;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use self::{appender::FolderAppender, files::NumberedFiles, packs::Packs, scan::SegmentScan};
use crate::{
    Appender, Blob, BlobCensus, Cursor, Digest, Disk, Error, FaultKind, Lock, OsDisk, Result, Scan, Signature, Store,
};

const SEGMENT_MAGIC: &[u8; 16] = b"counterfoil log\n";

/// The [`Store`] that keeps a book in a folder.
#[derive(Clone)]
pub struct Folder {
    root: PathBuf,
    disk: Arc<dyn Disk>,
    segments: Arc<NumberedFiles>,
    packs: Arc<Packs>,
    file_bytes: u64,
}

impl Folder {
    /// The book at `path`, which need not exist yet. Nothing is read or written until it is used.
    pub fn at(path: impl AsRef<Path>) -> Arc<Self> {
        // Small enough for git hosts, and to spread `verify` over the cores.
        Self::on(Arc::new(OsDisk), path, 16 << 20)
    }

    /// A book on any disk, which starts a new segment or pack once the last holds `file_bytes` (at most 16 MiB).
    pub fn on(disk: Arc<dyn Disk>, path: impl AsRef<Path>, file_bytes: u64) -> Arc<Self> {
        let root = path.as_ref().to_owned();
        let files = |folder, extension| NumberedFiles::new(disk.clone(), root.join(folder), extension);
        let (segments, packs) = (Arc::new(files("log", "segment")), Arc::new(Packs::new(files("blobs", "pack"))));
        Arc::new(Self { root, disk, segments, packs, file_bytes: file_bytes.min(16 << 20) })
    }

    fn take_lock(&self) -> Result<Lock> {
        let folder = self.segments.folder();
        self.disk.try_lock(folder).map_err(Error::at(folder))?.ok_or(Error::Locked)
    }
}

impl Store for Folder {
    fn spans(&self) -> Result<Vec<Cursor>> {
        let numbers = self.segments.list()?;
        match numbers.first() {
            Some(0) => Ok(numbers.into_iter().map(Cursor::span_start).collect()),
            None if self.packs.files().list()?.is_empty() => Err(Error::NoBook(self.root.display().to_string())),
            _ => Err(FaultKind::MissingSegment.at(0, format!("{} is gone", self.segments.path(0).display()))),
        }
    }

    fn scan(&self, from: Cursor) -> Result<Box<dyn Scan + '_>> {
        Ok(Box::new(SegmentScan::new(&self.segments, from)?))
    }

    fn entry(&self, position: u64, offset: u64) -> Result<Vec<u8>> {
        let (number, offset) = scan::split_offset(position, offset);
        let length = frame::read_u32(&self.segments.read(number, offset, 4)?, 0).unwrap_or(0);
        self.segments.read(number, offset + 4, length.min(frame::MAX_BYTES))
    }

    fn blob(&self, address: Digest) -> Result<Blob> {
        self.packs.get(address)
    }

    fn census(&self) -> Result<BlobCensus> {
        self.packs.census()
    }

    fn size_bytes(&self) -> Result<u64> {
        self.segments.list()?.into_iter().map(|number| self.segments.open(number, false)?.size()).sum()
    }

    fn create(&self, first_entry: &[u8], signature: &Signature) -> Result<()> {
        for folder in [self.segments.folder(), self.packs.files().folder()] {
            self.disk.create_folder(folder).map_err(Error::at(folder))?;
        }
        let _lock = self.take_lock()?;
        if !matches!(self.spans(), Err(Error::NoBook(_))) {
            return Err(Error::BookExists(self.root.display().to_string()));
        }
        let mut frame = vec![];
        frame::encode(&mut frame, &[first_entry], signature);
        self.segments.create(0, &[SEGMENT_MAGIC, frame.as_slice()].concat()).map(drop)
    }

    fn lock(&self) -> Result<Box<dyn Appender>> {
        self.spans()?;
        Ok(Box::new(FolderAppender::new(self.clone(), self.take_lock()?)))
    }
}
