//! Tells a write that never finished from damage to one that did.
//!
//! The first was never acknowledged, and may be set aside. The second must never be cut off. An interrupted write
//! leaves the file short, or leaves whole sectors as the zeros that they were. A frame has no sector's worth of
//! zeros, and its first and last eight bytes hold a marker, so no single changed byte can look like either.

use super::frame::{self, ALIGNMENT, END, HEADER_BYTES};

/// Ends a segment that has a successor, so that removing the newest segment shows.
pub const CONTINUED: &[u8; 8] = b"CONTINUE";
const SECTOR_BYTES: usize = 512;

#[derive(Debug, PartialEq, Eq)]
pub enum Tail {
    /// Nothing, or space reserved with zeros.
    Empty,
    Continued,
    /// This many bytes, reserved space aside.
    Torn(usize),
    Damaged,
}

/// Classifies `bytes`: all of a segment from `offset`, where its intact frames end.
pub fn classify(bytes: &[u8], offset: u64) -> Tail {
    let Some(written) = bytes.iter().rposition(|&byte| byte != 0).map(|last| last + 1) else { return Tail::Empty };
    if bytes == CONTINUED {
        return Tail::Continued;
    }
    // Only the last write can be torn, since each waits for the sync of the one before.
    let mut later = (ALIGNMENT..written).step_by(ALIGNMENT);
    if later.any(|at| frame::length(&bytes[at..]).is_some()) || bytes.ends_with(CONTINUED) {
        return Tail::Damaged;
    }
    let is_torn = match frame::length(bytes) {
        Some(length) => written + END.len() <= length || (written <= length && is_cut_or_holed(bytes, length, offset)),
        None => !bytes[..written].ends_with(END) || is_cut_or_holed(bytes, HEADER_BYTES, offset),
    };
    if is_torn { Tail::Torn(written) } else { Tail::Damaged }
}

/// Whether the first `length` bytes are not all there, or lie partly in a sector that was never written.
fn is_cut_or_holed(bytes: &[u8], length: usize, offset: u64) -> bool {
    let first_sector = SECTOR_BYTES - offset as usize % SECTOR_BYTES;
    let starts = std::iter::once(0).chain((first_sector..length).step_by(SECTOR_BYTES));
    let mut sectors = starts.map(|start| start..if start == 0 { first_sector } else { start + SECTOR_BYTES });
    bytes.len() < length
        || sectors.any(|sector| bytes[sector.start..sector.end.min(bytes.len())].iter().all(|&byte| byte == 0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Signature;

    fn frame() -> Vec<u8> {
        let mut frame = vec![];
        frame::encode(&mut frame, &[[b'x'; 700], [b'y'; 700]], &Signature([9; 64]));
        frame
    }

    #[test]
    fn no_single_changed_byte_passes_for_a_torn_write() {
        for offset in [16, 504, 512, 560] {
            for at in 0..frame().len() {
                for (byte, reserved) in [(0, 0), (0, 2048), (0xff, 0)] {
                    let mut bytes = frame();
                    if std::mem::replace(&mut bytes[at], byte) != byte {
                        bytes.resize(bytes.len() + reserved, 0);
                        assert_eq!(classify(&bytes, offset), Tail::Damaged, "byte {at} at offset {offset}");
                    }
                }
            }
        }
    }

    #[test]
    fn a_short_write_or_a_lost_sector_is_torn() {
        for length in 1..frame().len() {
            assert!(matches!(classify(&frame()[..length], 16), Tail::Torn(_)), "cut to {length}");
        }
        for lost in [0..8, 8..520, 520..1032, 1032..frame().len()] {
            let mut bytes = frame();
            bytes[lost.clone()].fill(0);
            assert!(matches!(classify(&bytes, 504), Tail::Torn(_)), "{lost:?}");
            assert_eq!(classify(&[bytes, frame()].concat(), 504), Tail::Damaged, "a later frame was acknowledged");
        }
    }
}
