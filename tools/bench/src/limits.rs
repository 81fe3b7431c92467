//! What the hardware does with nothing else asked of it.

use std::{fs::File, hint::black_box, os::unix::fs::FileExt, path::Path};

use anyhow::Result;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::{BODY_BYTES, rate};

pub enum Space {
    Appended,
    /// Written with zeros and synced before the clock starts.
    Zeroed,
}

pub fn synced_writes(folder: &Path, entries_each: usize, writes: usize, space: Space) -> Result<f64> {
    let (file, bytes) = (File::create(folder.join("raw"))?, vec![7; entries_each * BODY_BYTES]);
    if let Space::Zeroed = space {
        file.write_all_at(&vec![0; bytes.len() * writes], 0)?;
        file.sync_all()?;
    }
    rate(entries_each * writes, || {
        for write in 0..writes {
            file.write_all_at(&bytes, (write * bytes.len()) as u64)?;
            file.sync_data()?;
        }
        Ok(())
    })
}

/// The input stays in the processor's cache, so that this is the hash's rate and not the memory's.
pub fn hashes(count: usize) -> Result<f64> {
    let body = [7; BODY_BYTES];
    rate(count, || {
        (0..count).into_par_iter().for_each(|_| _ = black_box(Sha256::digest(black_box(&body))));
        Ok(())
    })
}
