//! Reads the commits of one segment, and judges whatever follows them.

use super::{
    SEGMENT_MAGIC,
    files::{NumberedFiles, Window},
    frame,
    tail::{self, Tail},
};
use crate::{Commit, Cursor, Error, FaultKind, Result, Scan, SpanEnd};

/// Above any segment that a writer makes, so that a foreign file cannot fill the memory.
const MAX_TAIL_BYTES: u64 = 64 << 20;

/// Turns offsets in the frame at `start` into the store's, which also say how many entries of the segment precede.
pub fn join_offsets<'a>(start: Cursor, offsets: impl Iterator<Item = &'a mut u64>) {
    for (offset, preceding) in offsets.zip(start.position - start.span..) {
        *offset = preceding << 32 | (start.offset + *offset);
    }
}

/// The segment and the place in it.
pub fn split_offset(position: u64, offset: u64) -> (u64, u64) {
    (position.saturating_sub(offset >> 32), offset & u64::from(u32::MAX))
}

pub struct SegmentScan<'a> {
    segments: &'a NumberedFiles,
    window: Window,
    end: SpanEnd,
}

impl<'a> SegmentScan<'a> {
    pub fn new(segments: &'a NumberedFiles, mut cursor: Cursor) -> Result<Self> {
        let file = segments.open(cursor.span, false)?;
        if file.read(0, SEGMENT_MAGIC.len())? != SEGMENT_MAGIC {
            return Err(FaultKind::DamagedLog.at(cursor.span, format!("{} has a damaged header", file.path.display())));
        }
        cursor.offset = cursor.offset.max(SEGMENT_MAGIC.len() as u64);
        Ok(Self { segments, window: Window::new(file), end: SpanEnd { cursor, next: None, torn_bytes: 0 } })
    }

    fn intact_length(&mut self) -> Result<Option<usize>> {
        let offset = self.end.cursor.offset;
        let Some(length) = frame::length(self.window.get(offset, frame::HEADER_BYTES)?) else { return Ok(None) };
        let frame = self.window.get(offset, length)?;
        Ok((frame.len() == length && frame::is_intact(frame)).then_some(length))
    }

    fn successor(&self) -> Result<Option<u64>> {
        Ok(self.segments.list()?.into_iter().find(|&number| number > self.end.cursor.span))
    }

    fn read_tail(&self) -> Result<Vec<u8>> {
        let (file, offset) = (&self.window.file, self.end.cursor.offset);
        match file.size()?.checked_sub(offset) {
            Some(length @ ..=MAX_TAIL_BYTES) => file.read(offset, length as usize),
            _ => Err(self.damaged(&[])),
        }
    }

    fn damaged(&self, tail: &[u8]) -> Error {
        let (cursor, path) = (self.end.cursor, self.window.file.path.display());
        let detail = format!("the commit at byte {} of {path} does not match its checksum", cursor.offset);
        FaultKind::DamagedLog.at(frame::first_suspect(tail, cursor.position), detail)
    }

    /// Settles how the segment ends, or gives the length of a frame that a live writer has finished meanwhile.
    fn judge_tail(&mut self) -> Result<Option<usize>> {
        let Cursor { position, offset, .. } = self.end.cursor;
        loop {
            let (successor, bytes) = (self.successor()?, self.read_tail()?);
            self.window.forget();
            if let Some(length) = self.intact_length()? {
                return Ok(Some(length));
            }
            let missing = |what: String| FaultKind::MissingSegment.at(position, what);
            let fault = match (tail::classify(&bytes, offset), successor) {
                (Tail::Empty, None) => return Ok(None),
                (Tail::Torn(torn_bytes), None) => {
                    self.end.torn_bytes = torn_bytes as u64;
                    return Ok(None);
                }
                (Tail::Empty | Tail::Continued, Some(next)) if next == position => {
                    self.end.next = Some(Cursor::span_start(next));
                    return Ok(None);
                }
                (Tail::Empty | Tail::Continued, Some(next)) => {
                    missing(format!("the next segment begins at entry {next}"))
                }
                (Tail::Continued, None) => missing(format!("{} is gone", self.segments.path(position).display())),
                (Tail::Torn(_) | Tail::Damaged, _) => self.damaged(&bytes),
            };
            // A fault stands only if no writer was changing these bytes while they were read.
            if (successor, bytes) == (self.successor()?, self.read_tail()?) {
                return Err(fault);
            }
        }
    }
}

impl Scan for SegmentScan<'_> {
    fn next_commit(&mut self) -> Result<Option<Commit<'_>>> {
        let length = match self.intact_length()? {
            None => self.judge_tail()?,
            length => length,
        };
        let Some(length) = length else { return Ok(None) };
        let cursor = self.end.cursor;
        let mut commit = frame::decode(self.window.get(cursor.offset, length)?, cursor)
            .ok_or_else(|| FaultKind::DamagedLog.at(cursor.position, "a commit's entries do not fill its frame"))?;
        join_offsets(cursor, commit.entries.iter_mut().map(|(offset, _)| offset));
        self.end.cursor.position += commit.entries.len() as u64;
        self.end.cursor.offset += length as u64;
        Ok(Some(commit))
    }

    fn end(&self) -> SpanEnd {
        self.end
    }
}
