//! Entry 0, whose id names the book, and the message that each commit signs.

use serde::{Deserialize, Serialize};

use crate::{Digest, Draft, Entry, Error, FaultKind, PublicKey, Result, Signature, Store};

/// The version of the stored format that this crate reads and writes.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Genesis {
    format: u32,
    nonce: Digest,
    writer: PublicKey,
}

/// Which book this is, and who may write to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    /// The id of entry 0.
    pub book: Digest,
    /// The key that signs commits and seals.
    pub writer: PublicKey,
}

impl Identity {
    /// The type of entry 0.
    pub const KIND: &'static str = "ledger.created";

    pub(crate) fn draft(nonce: [u8; 32], writer: PublicKey) -> Result<Draft> {
        let genesis = Genesis { format: FORMAT_VERSION, nonce: Digest(nonce), writer };
        Ok(Draft::new("ledger", Self::KIND, &genesis)?.by("ledger"))
    }

    /// Reads a book's identity from its first entry.
    pub fn read(store: &dyn Store) -> Result<Self> {
        let mut scan = store.scan(store.spans()?[0])?;
        let commit = scan.next_commit()?;
        let first = commit.and_then(|commit| Entry::decode(commit.entries.first()?.1));
        Self::of(&first.ok_or_else(|| FaultKind::MalformedEntry.at(0, "the log has no first entry"))?)
    }

    pub(crate) fn of(first: &Entry) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let malformed = || FaultKind::MalformedEntry.at(0, "the first entry does not create a book");
        if first.position != 0 {
            return Err(FaultKind::OutOfOrder.at(0, format!("entry {} stands here", first.position)));
        }
        if first.kind != Self::KIND {
            return Err(malformed());
        }
        // The version is read alone, since a later format may change the other fields.
        let Versioned { format } = serde_json::from_str(&first.body).map_err(|_| malformed())?;
        if format != FORMAT_VERSION {
            return Err(Error::UnknownFormat(format));
        }
        let genesis: Genesis = serde_json::from_str(&first.body).map_err(|_| malformed())?;
        Ok(Self { book: first.id, writer: genesis.writer })
    }

    /// What the writer signs to commit the first `size` entries. It leaves out the framing, so that a commit can
    /// move between stores as it is, and through the chain it covers every earlier entry.
    pub fn commit_message(&self, size: u64, last_id: Digest) -> Vec<u8> {
        [b"counterfoil/commit/1\n".as_slice(), &self.book.0, &size.to_le_bytes(), &last_id.0].concat()
    }

    pub(crate) fn signed(&self, size: u64, last_id: Digest, signature: &Signature) -> bool {
        self.writer.signed(&self.commit_message(size, last_id), signature)
    }
}
