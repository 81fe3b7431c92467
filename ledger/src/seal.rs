//! A seal is a checkpoint (<https://c2sp.org/tlog-checkpoint>) in a signed note. Its three lines are the origin
//! `counterfoil/BOOK`, the number of entries, and the tree's root in base64. The key is named after the origin.

use std::fmt;

use base64::{Engine, prelude::BASE64_STANDARD as BASE64};

use crate::{Digest, Error, Identity, Result, SecretKey, VerifierKey, merkle::Tree, note::Note};

const ORIGIN_PREFIX: &str = "counterfoil/";

/// A signed statement of a book's size and Merkle root. `Display` writes the signed note.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seal {
    book: Digest,
    size: u64,
    digest: Digest,
    note: Note,
}

impl Seal {
    /// Seals `tree`, which holds the ids of the book's entries.
    pub fn sign(book: Digest, tree: &Tree, key: &SecretKey) -> Self {
        let (origin, size, digest) = (origin(book), tree.size(), tree.root());
        let text = format!("{origin}\n{size}\n{}\n", BASE64.encode(digest.0));
        Self { book, size, digest, note: Note::sign(text, origin, key) }
    }

    /// Reads a signed note, without checking who signed it.
    pub fn parse(note: &str) -> Result<Self> {
        // Mail, editors and git change line ends and the white space around a note; the signed text has neither.
        let note = note.trim_start_matches('\u{feff}').trim().replace("\r\n", "\n");
        let note = Note::parse(&note.split(['\r', '\n']).map(str::trim).collect::<Vec<_>>().join("\n"))?;
        let mut lines = note.text.lines();
        let book = lines.next().and_then(|origin| origin.strip_prefix(ORIGIN_PREFIX)?.parse().ok());
        let size = lines.next().and_then(|size| size.parse().ok()).filter(|&size| size > 0);
        let root = lines.next().and_then(|root| BASE64.decode(root).ok()?.try_into().ok());
        Ok(Self {
            book: book.ok_or(Error::InvalidNote("line 1 does not name a Counterfoil book"))?,
            size: size.ok_or(Error::InvalidNote("line 2 is not a number of entries"))?,
            digest: Digest(root.ok_or(Error::InvalidNote("line 3 is not a SHA-256 hash in base64"))?),
            note,
        })
    }

    /// The book that was sealed.
    pub fn book(&self) -> Digest {
        self.book
    }

    /// The number of entries under the seal.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Their Merkle root.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// Whether `key` signed this seal.
    pub fn is_signed_by(&self, key: &VerifierKey) -> bool {
        self.note.is_signed_by(key)
    }
}

impl fmt::Display for Seal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.note.fmt(f)
    }
}

impl Identity {
    /// The key that checks this book's seals.
    pub fn verifier_key(&self) -> VerifierKey {
        VerifierKey { name: origin(self.book), key: self.writer }
    }
}

fn origin(book: Digest) -> String {
    format!("{ORIGIN_PREFIX}{book}")
}
