//! Writes commits to the newest segment.

use super::{
    Folder, SEGMENT_MAGIC,
    files::OpenFile,
    frame,
    packs::PackWriter,
    scan::join_offsets,
    tail::{self, CONTINUED, Tail},
};
use crate::{Appender, Blob, Cursor, Digest, Error, FaultKind, Lock, Result, Signature};

/// A sync into space that is already written needs no update of the file's size, and takes about half as long.
const MAX_RESERVE_BYTES: u64 = 1 << 20;

pub struct FolderAppender {
    folder: Folder,
    writing: Option<Writing>,
    frame: Vec<u8>,
    _lock: Lock,
}

struct Writing {
    segment: OpenFile,
    packs: PackWriter,
    end: Cursor,
    reserved_to: u64,
    /// The reserve grows with this, so that a program that writes once reserves nothing.
    written_bytes: u64,
}

impl FolderAppender {
    pub fn new(folder: Folder, lock: Lock) -> Self {
        Self { folder, writing: None, frame: vec![], _lock: lock }
    }

    fn set_aside(&self, torn: &[u8], position: u64) -> Result<()> {
        let (disk, folder) = (&self.folder.disk, self.folder.root.join("torn"));
        let path = folder.join(format!("{position:020}-{}.torn", Digest::of(torn).short()));
        disk.create_folder(&folder).and_then(|()| disk.create(&path, torn)).map_err(Error::at(&path))?;
        tracing::warn!("a torn last write, which was never acknowledged, is set aside as {}", path.display());
        Ok(())
    }
}

impl Writing {
    /// The new segment exists before the old one says so, so that a crash between the two loses nothing.
    fn start_segment(&mut self, folder: &Folder) -> Result<()> {
        let next = folder.segments.create(self.end.position, SEGMENT_MAGIC)?;
        self.segment.truncate(self.end.offset)?;
        self.segment.sync()?;
        self.segment.write(CONTINUED, self.end.offset)?;
        self.segment.sync()?;
        self.segment = next;
        self.end = Cursor { offset: SEGMENT_MAGIC.len() as u64, ..Cursor::span_start(self.end.position) };
        self.reserved_to = self.end.offset;
        Ok(())
    }
}

impl Appender for FolderAppender {
    fn resume(&mut self, end: Cursor) -> Result<()> {
        let segment = self.folder.segments.open(end.span, true)?;
        let rest = segment.read(end.offset, segment.size()?.saturating_sub(end.offset) as usize)?;
        match tail::classify(&rest, end.offset) {
            Tail::Empty => {}
            Tail::Torn(length) => self.set_aside(&rest[..length], end.position)?,
            Tail::Continued | Tail::Damaged => {
                return Err(FaultKind::DamagedLog.at(end.position, "the log changed while it was locked"));
            }
        }
        if !rest.is_empty() {
            segment.truncate(end.offset)?;
        }
        // A killed writer may have left a whole commit unsynced, and this one is about to act on it.
        segment.sync()?;
        let packs = PackWriter::new(self.folder.packs.clone(), self.folder.file_bytes);
        self.writing = Some(Writing { segment, packs, end, reserved_to: end.offset, written_bytes: 0 });
        Ok(())
    }

    fn append(&mut self, blobs: &[Blob], entries: &[Vec<u8>], signature: &Signature) -> Result<(Cursor, Vec<u64>)> {
        // Put back only on success: after a failed write or sync, what the file holds is unknown.
        let mut writing = self.writing.take().ok_or_else(|| Error::Stopped("the log is not open".into()))?;
        writing.packs.store(blobs)?;
        if writing.end.offset >= self.folder.file_bytes && writing.end.position > writing.end.span {
            writing.start_segment(&self.folder)?;
        }

        let start = writing.end;
        let mut offsets = frame::encode(&mut self.frame, entries, signature);
        join_offsets(start, offsets.iter_mut());
        let length = self.frame.len() as u64;
        let end = Cursor { position: start.position + entries.len() as u64, offset: start.offset + length, ..start };
        if end.offset > writing.reserved_to {
            let room = self.folder.file_bytes.saturating_sub(end.offset);
            let reserve = writing.written_bytes.min(MAX_RESERVE_BYTES).min(room);
            self.frame.resize((length + reserve) as usize, 0);
            writing.reserved_to = end.offset + reserve;
        }
        writing.segment.write(&self.frame, start.offset)?;
        writing.segment.sync()?;

        (writing.end, writing.written_bytes) = (end, writing.written_bytes + length);
        self.writing = Some(writing);
        Ok((start, offsets))
    }
}

impl Drop for FolderAppender {
    // A book at rest holds no reserve. If this fails the zeros stay, and readers pass over them.
    fn drop(&mut self) {
        if let Some(writing) = self.writing.as_ref().filter(|writing| writing.reserved_to > writing.end.offset) {
            let _ = writing.segment.truncate(writing.end.offset);
        }
    }
}
