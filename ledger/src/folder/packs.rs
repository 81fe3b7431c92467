//! Blobs share pack files. After the magic, each is its address, its length as a little-endian `u32`, and its bytes.
//!
//! The log says which blobs must exist and each address checks its own content, so packs need no checksums and are
//! never repaired: a writer that finds an unfinished record starts a new pack.

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::{
    files::{NumberedFiles, OpenFile, Window},
    frame::read_u32,
};
use crate::{Blob, BlobCensus, Digest, Error, Result, limits};

const MAGIC: &[u8; 16] = b"counterfoil blob";
const HEADER_BYTES: usize = 36;

#[derive(Clone, Copy)]
struct Place {
    pack: u64,
    offset: u64,
    length: usize,
}

#[derive(Default)]
struct Directory {
    places: HashMap<Digest, Place>,
    /// The last pack, and where its whole records end.
    read_to: (u64, u64),
}

pub struct Packs {
    files: NumberedFiles,
    directory: Mutex<Directory>,
}

impl Packs {
    pub fn new(files: NumberedFiles) -> Self {
        Self { files, directory: Mutex::default() }
    }

    pub fn files(&self) -> &NumberedFiles {
        &self.files
    }

    /// Shows `visit` each whole record from `offset` on. Returns where they end, and the file's size.
    fn walk(
        &self,
        pack: u64,
        mut offset: u64,
        mut visit: impl FnMut(Digest, Place, &mut Window) -> Result<()>,
    ) -> Result<(u64, u64)> {
        let file = self.files.open(pack, false)?;
        let size = file.size()?;
        if file.read(0, MAGIC.len())? != MAGIC {
            return Ok((0, size));
        }
        let mut window = Window::new(file);
        offset = offset.max(MAGIC.len() as u64);
        while let header = window.get(offset, HEADER_BYTES)?
            && let (Some(&address), Some(length)) = (header.first_chunk(), read_u32(header, 32))
            && address != [0; 32]
            && length <= limits::BLOB_BYTES
            && offset + (HEADER_BYTES + length) as u64 <= size
        {
            let place = Place { pack, offset: offset + HEADER_BYTES as u64, length };
            visit(Digest(address), place, &mut window)?;
            offset = place.offset + length as u64;
        }
        Ok((offset, size))
    }

    /// Lists the records written since the last look. A later copy of a blob replaces an earlier, damaged one.
    fn refresh(&self, directory: &mut Directory) -> Result<()> {
        let (last_pack, last_offset) = directory.read_to;
        for pack in self.files.list()?.into_iter().filter(|&pack| pack >= last_pack) {
            let (end, _) = self.walk(pack, if pack == last_pack { last_offset } else { 0 }, |address, place, _| {
                directory.places.insert(address, place);
                Ok(())
            })?;
            directory.read_to = (pack, end);
        }
        Ok(())
    }

    fn read(&self, address: Digest, place: Option<Place>) -> Result<Blob> {
        let place = place.ok_or(Error::MissingBlob(address))?;
        let blob = Blob::new(self.files.read(place.pack, place.offset, place.length)?);
        if blob.address() == address { Ok(blob) } else { Err(Error::DamagedBlob(address)) }
    }

    fn place(&self, address: Digest) -> Option<Place> {
        self.directory.lock().places.get(&address).copied()
    }

    pub fn get(&self, address: Digest) -> Result<Blob> {
        self.read(address, self.place(address)).or_else(|_| {
            self.refresh(&mut self.directory.lock())?;
            self.read(address, self.place(address))
        })
    }

    pub fn census(&self) -> Result<BlobCensus> {
        let hash_pack = |pack| {
            let (mut intact, mut intact_bytes) = (vec![], 0);
            let (end, size) = self.walk(pack, 0, |address, place, window| {
                if Digest::of(window.get(place.offset, place.length)?) == address {
                    intact.push(address);
                    intact_bytes += (HEADER_BYTES + place.length) as u64;
                }
                Ok(())
            })?;
            Ok((intact, size - intact_bytes - end.min(MAGIC.len() as u64)))
        };
        let mut census = BlobCensus::default();
        for (intact, stray_bytes) in self.files.list()?.into_par_iter().map(hash_pack).collect::<Result<Vec<_>>>()? {
            census.intact.extend(intact);
            census.stray_bytes += stray_bytes;
        }
        Ok(census)
    }
}

pub struct PackWriter {
    packs: Arc<Packs>,
    pack_bytes: u64,
    open: Option<OpenPack>,
}

struct OpenPack {
    number: u64,
    file: OpenFile,
    size: u64,
}

impl PackWriter {
    pub fn new(packs: Arc<Packs>, pack_bytes: u64) -> Self {
        Self { packs, pack_bytes, open: None }
    }

    fn start_pack(&self, number: u64) -> Result<OpenPack> {
        Ok(OpenPack { number, file: self.packs.files.create(number, MAGIC)?, size: MAGIC.len() as u64 })
    }

    fn open_last(&self) -> Result<OpenPack> {
        let mut directory = self.packs.directory.lock();
        self.packs.refresh(&mut directory)?;
        let Some(&number) = self.packs.files.list()?.last() else { return self.start_pack(0) };
        let file = self.packs.files.open(number, true)?;
        // A killed writer may have left blobs unsynced, which this one would take as stored.
        file.sync()?;
        let size = file.size()?;
        let is_whole = size > 0 && directory.read_to == (number, size);
        if is_whole { Ok(OpenPack { number, file, size }) } else { self.start_pack(number + 1) }
    }

    /// Makes `blobs` durable, each once.
    pub fn store(&mut self, blobs: &[Blob]) -> Result<()> {
        if blobs.is_empty() {
            return Ok(());
        }
        let mut pack = self.open.take().map_or_else(|| self.open_last(), Ok)?;
        if pack.size >= self.pack_bytes {
            pack = self.start_pack(pack.number + 1)?;
        }
        let (mut records, mut places) = (vec![], HashMap::default());
        for blob in blobs {
            let (address, length) = (blob.address(), blob.bytes().len());
            if !places.contains_key(&address) && self.packs.read(address, self.packs.place(address)).is_err() {
                records.extend(address.0);
                records.extend((length as u32).to_le_bytes());
                places.insert(address, Place { pack: pack.number, offset: pack.size + records.len() as u64, length });
                records.extend_from_slice(blob.bytes());
            }
        }
        if !records.is_empty() {
            pack.file.write(&records, pack.size)?;
            pack.file.sync()?;
            pack.size += records.len() as u64;
            self.packs.directory.lock().places.extend(places);
        }
        self.open = Some(pack);
        Ok(())
    }
}
