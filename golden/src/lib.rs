//! Makes each golden book from its story, with test keys, and the format vectors from the first.

mod vectors;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use counterfoil::{Host, script};
use counterfoil_ledger::{Digest, Folder, Identity};

pub use vectors::vectors;

/// Each is a folder with a `story.txt` and the files that it names.
pub const BOOKS: [&str; 1] = ["suppliers"];

pub fn folder(inside: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(inside)
}

/// Runs a story, and leaves `book/`, `seal.txt` and `key.txt` in `out`.
pub fn make(name: &'static str, out: &Path) -> Result<()> {
    let (scratch, mut count) = (tempfile::tempdir()?, 0);
    // Anyone can derive these keys. They protect nothing.
    let random = Box::new(move || {
        count += 1;
        Ok(Digest::of(format!("test seed {count} of {name}").as_bytes()).0)
    });
    let mut host = Host { directory: folder(name).join("inputs"), keys: Some(scratch.path().join("keys")), random };
    let (story, book) = (fs::read_to_string(folder(name).join("story.txt"))?, out.join("book"));
    if book.exists() {
        fs::remove_dir_all(&book)?;
    }
    script::run(&story, &book, &out.join("seal.txt"), &mut host, &mut std::io::sink())?;
    for unneeded in ["cache", "mail", "sandbox"].map(|name| book.join(name)).iter().filter(|folder| folder.exists()) {
        fs::remove_dir_all(unneeded)?;
    }
    Ok(fs::write(out.join("key.txt"), format!("{}\n", Identity::read(&*Folder::at(&book))?.verifier_key()))?)
}
