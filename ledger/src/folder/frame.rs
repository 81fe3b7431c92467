//! One commit as bytes in a segment. Integers are little-endian `u32`.
//!
//! ```text
//! "CMIT"  frame length  entry count  CRC-32 of those 12 bytes
//! entry length  entry bytes           (once for each entry)
//! signature (64 bytes)  zeros up to a multiple of 8
//! CRC-32 of all the above  "DONE"
//! ```

use crate::{Commit, Cursor, Entry, Signature};

pub const HEADER_BYTES: usize = 16;
pub const ALIGNMENT: usize = 8;
pub const START: &[u8; 4] = b"CMIT";
pub const END: &[u8; 4] = b"DONE";
pub const MAX_BYTES: usize = 32 << 20;
const SIGNATURE_BYTES: usize = 64;
const TRAILER_BYTES: usize = 8;

pub fn read_u32(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

fn push_u32(out: &mut Vec<u8>, value: usize) {
    out.extend((value as u32).to_le_bytes());
}

fn checksum(bytes: &[u8]) -> usize {
    crc32fast::hash(bytes) as usize
}

/// Replaces the content of `out` with a frame, and gives each entry's offset in it.
pub fn encode(out: &mut Vec<u8>, entries: &[impl AsRef<[u8]>], signature: &Signature) -> Vec<u64> {
    let entry_bytes: usize = entries.iter().map(|entry| 4 + entry.as_ref().len()).sum();
    let padded = (HEADER_BYTES + entry_bytes + SIGNATURE_BYTES).next_multiple_of(ALIGNMENT);
    out.clear();
    out.extend(START);
    push_u32(out, padded + TRAILER_BYTES);
    push_u32(out, entries.len());
    push_u32(out, checksum(out));
    let mut offsets = Vec::with_capacity(entries.len());
    for entry in entries {
        offsets.push(out.len() as u64);
        push_u32(out, entry.as_ref().len());
        out.extend_from_slice(entry.as_ref());
    }
    out.extend(signature.0);
    out.resize(padded, 0);
    push_u32(out, checksum(out));
    out.extend(END);
    offsets
}

/// The length of the frame that `bytes` begin with, if its header is whole.
pub fn length(bytes: &[u8]) -> Option<usize> {
    let length = read_u32(bytes, 4)?;
    let is_whole = bytes.starts_with(START) && read_u32(bytes, 12)? == checksum(&bytes[..12]);
    let is_possible = (HEADER_BYTES + SIGNATURE_BYTES + TRAILER_BYTES..=MAX_BYTES).contains(&length);
    (is_whole && is_possible && length.is_multiple_of(ALIGNMENT)).then_some(length)
}

/// Whether a frame of the length that its header gives matches its checksum.
pub fn is_intact(frame: &[u8]) -> bool {
    let covered = frame.len() - TRAILER_BYTES;
    frame.ends_with(END) && read_u32(frame, covered) == Some(checksum(&frame[..covered]))
}

/// Each entry's offset in `frame` and its bytes, for as long as the lengths fit.
fn entries(frame: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut at = HEADER_BYTES;
    (0..read_u32(frame, 8).unwrap_or(0)).map_while(move |_| {
        let (offset, length) = (at, read_u32(frame, at)?);
        at += 4 + length;
        Some((offset, frame.get(offset + 4..at)?))
    })
}

/// Takes apart an intact frame that stands at `start`. Offsets count from the start of the frame.
pub fn decode(frame: &[u8], start: Cursor) -> Option<Commit<'_>> {
    let entries: Vec<_> = entries(frame).map(|(at, bytes)| (at as u64, bytes)).collect();
    let &(last_offset, last) = entries.last()?;
    let rest = frame.get(last_offset as usize + 4 + last.len()..frame.len() - TRAILER_BYTES)?;
    let (&signature, padding) = rest.split_first_chunk()?;
    let is_exact = Some(entries.len()) == read_u32(frame, 8) && padding.len() < ALIGNMENT;
    (is_exact && padding.iter().all(|&byte| byte == 0)).then_some(Commit {
        start,
        entries,
        signature: Signature(signature),
    })
}

/// The entry in a damaged frame that is most likely the one that changed, going by the chain.
pub fn first_suspect(frame: &[u8], first_position: u64) -> u64 {
    let mut suspect = first_position;
    let mut decoded = entries(frame).map(|(_, bytes)| Entry::decode(bytes)).peekable();
    while let Some(Some(entry)) = decoded.next()
        && entry.position == suspect
    {
        let is_vouched_for = match decoded.peek() {
            Some(Some(next)) => next.previous == entry.id || next.position != suspect + 1,
            Some(None) => true,
            None => false,
        };
        if !is_vouched_for {
            break;
        }
        suspect += 1;
    }
    suspect
}
