//! Reads files as people really save them. Where a file could mean two things, the error says so and names the option
//! that settles it.

pub mod dates;
mod error;
pub mod table;
pub mod text;

use std::{fs::File, io::Read, path::Path};

pub use error::{Error, Result};

/// A file's bytes, unless it has more than `limit_megabytes`.
pub fn read_file(path: &Path, limit_megabytes: u64) -> Result<Vec<u8>> {
    let (limit, mut bytes) = (limit_megabytes << 20, vec![]);
    let file = File::open(path)?;
    // A pipe has no size to ask for.
    if file.metadata()?.len() > limit || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(Error::new(format!("it is larger than {limit_megabytes} MB")).hint("split it, or make it smaller"));
    }
    Ok(bytes)
}
