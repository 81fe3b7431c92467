//! A folder of numbered files, whose errors name their paths.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;

use crate::{Disk, DiskFile, Error, Result};

const DIGITS: usize = 20;

pub struct NumberedFiles {
    disk: Arc<dyn Disk>,
    folder: PathBuf,
    extension: &'static str,
    /// Reads come in runs on one file.
    last_read: Mutex<Option<(u64, Arc<OpenFile>)>>,
}

impl NumberedFiles {
    pub fn new(disk: Arc<dyn Disk>, folder: PathBuf, extension: &'static str) -> Self {
        Self { disk, folder, extension, last_read: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number:0DIGITS$}.{}", self.extension))
    }

    /// The numbers in order. Other files, such as a desktop leaves behind, are passed over.
    pub fn list(&self) -> Result<Vec<u64>> {
        let names = match self.disk.list(&self.folder) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => vec![],
            names => names.map_err(Error::at(&self.folder))?,
        };
        let number = |name: &String| {
            let digits = name.strip_suffix(self.extension)?.strip_suffix('.')?;
            let number: i64 = digits.parse().ok()?;
            (digits.len() == DIGITS && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(number as u64)
        };
        let mut numbers: Vec<_> = names.iter().filter_map(number).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }

    pub fn open(&self, number: u64, writable: bool) -> Result<OpenFile> {
        let path = self.path(number);
        Ok(OpenFile { file: self.disk.open(&path, writable).map_err(Error::at(&path))?, path })
    }

    pub fn create(&self, number: u64, content: &[u8]) -> Result<OpenFile> {
        let path = self.path(number);
        self.disk
            .create_folder(&self.folder)
            .and_then(|()| self.disk.create(&path, content))
            .map_err(Error::at(&path))?;
        self.open(number, true)
    }

    /// Up to `length` bytes of one file.
    pub fn read(&self, number: u64, offset: u64, length: usize) -> Result<Vec<u8>> {
        let mut last_read = self.last_read.lock();
        let file = match &*last_read {
            Some((open, file)) if *open == number => file.clone(),
            _ => last_read.insert((number, Arc::new(self.open(number, false)?))).1.clone(),
        };
        drop(last_read);
        file.read(offset, length)
    }
}

pub struct OpenFile {
    file: Box<dyn DiskFile>,
    pub path: PathBuf,
}

impl OpenFile {
    pub fn size(&self) -> Result<u64> {
        self.file.size().map_err(Error::at(&self.path))
    }

    pub fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        let filled = self.file.read_at(&mut bytes, offset).map_err(Error::at(&self.path))?;
        bytes.truncate(filled);
        Ok(bytes)
    }

    pub fn write(&self, bytes: &[u8], offset: u64) -> Result<()> {
        self.file.write_at(bytes, offset).map_err(Error::at(&self.path))
    }

    pub fn truncate(&self, size: u64) -> Result<()> {
        self.file.truncate(size).map_err(Error::at(&self.path))
    }

    pub fn sync(&self) -> Result<()> {
        self.file.sync().map_err(Error::at(&self.path))
    }
}

/// Reads a file forwards through a buffer that is small enough to stay in the processor's cache.
pub struct Window {
    pub file: OpenFile,
    buffer: Vec<u8>,
    start: u64,
    filled: usize,
}

impl Window {
    const BYTES: usize = 128 << 10;

    pub fn new(file: OpenFile) -> Self {
        Self { file, buffer: vec![], start: 0, filled: 0 }
    }

    /// The `length` bytes at `offset`, or fewer at the end of the file.
    pub fn get(&mut self, offset: u64, length: usize) -> Result<&[u8]> {
        let end = self.start + self.filled as u64;
        if offset < self.start || offset + length as u64 > end {
            // Large records are read exactly, with the next one's header, so that no byte is copied twice.
            let wanted = if length > Self::BYTES / 8 { length + 64 } else { Self::BYTES };
            self.buffer.resize(self.buffer.len().max(wanted), 0);
            self.filled =
                self.file.file.read_at(&mut self.buffer[..wanted], offset).map_err(Error::at(&self.file.path))?;
            self.start = offset;
        }
        let from = (offset - self.start) as usize;
        Ok(&self.buffer[from..self.filled.min(from + length)])
    }

    /// Drops what was read, for when the file may have changed.
    pub fn forget(&mut self) {
        self.filled = 0;
    }
}
