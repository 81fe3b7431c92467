//! An entry is a bincode envelope around a JSON body: the fields of [`Entry`] in order, integers little-endian and
//! of fixed width, lengths as `u64`, and no trailing bytes. Equal fields always give equal bytes.

use std::borrow::Cow;

use bincode::Options;
use serde::{Deserialize, Serialize};

use crate::{Digest, merkle};

/// Milliseconds since 1970-01-01T00:00:00Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(pub i64);

/// One immutable record. It borrows from the bytes that it was read from, until [`Entry::into_owned`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry<'a> {
    /// SHA-256 of a zero byte and the stored bytes. It is not itself stored.
    #[serde(skip)]
    pub id: Digest,
    /// Counts from 0, without gaps.
    pub position: u64,
    /// The id of the entry before; all zeros in entry 0.
    pub previous: Digest,
    /// Never decreases, and is the same throughout a step.
    pub time: Time,
    /// The stream that the entry belongs to.
    #[serde(borrow)]
    pub case: Cow<'a, str>,
    /// Counts the case's entries from 1.
    pub case_version: u64,
    /// The position of the earlier entry that led to this one.
    pub cause: Option<u64>,
    /// Who or what acted.
    #[serde(borrow)]
    pub actor: Cow<'a, str>,
    /// An input begins a step; the other entries of the step are its events.
    pub is_input: bool,
    /// Whether this is the last entry of its step.
    pub ends_step: bool,
    /// The hash of the idempotency key that an input claimed.
    pub claim: Option<Digest>,
    /// The blobs that must be stored for the book to be whole.
    pub blobs: Vec<Digest>,
    /// The body's type.
    #[serde(borrow)]
    pub kind: Cow<'a, str>,
    /// The version of that type's shape.
    pub schema: u16,
    /// Compact JSON.
    #[serde(borrow)]
    pub body: Cow<'a, str>,
}

fn layout() -> impl Options {
    bincode::options().with_fixint_encoding().with_little_endian().reject_trailing_bytes()
}

impl<'a> Entry<'a> {
    /// Reads stored bytes and hashes them. `None` if they are not an envelope.
    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        Self::decode_hashed(bytes, merkle::leaf_hash(bytes))
    }

    #[inline]
    pub(crate) fn decode_hashed(bytes: &'a [u8], id: Digest) -> Option<Self> {
        Some(Self { id, ..layout().deserialize(bytes).ok()? })
    }

    /// Gives the bytes to store, and sets `id` from them.
    pub fn encode(&mut self) -> Vec<u8> {
        #[expect(clippy::expect_used, reason = "every field has a known length, and no size limit is set")]
        let bytes = layout().serialize(self).expect("an envelope always encodes");
        self.id = merkle::leaf_hash(&bytes);
        bytes
    }

    /// The length of the stored bytes.
    pub fn size_bytes(&self) -> u64 {
        layout().serialized_size(self).unwrap_or_default()
    }

    /// Copies whatever is borrowed.
    pub fn into_owned(self) -> Entry<'static> {
        let Self { id, position, previous, time, case_version, cause, is_input, ends_step, claim, schema, .. } = self;
        let [case, actor, kind, body] =
            [self.case, self.actor, self.kind, self.body].map(|text| text.into_owned().into());
        let blobs = self.blobs;
        Entry {
            id,
            position,
            previous,
            time,
            case,
            case_version,
            cause,
            actor,
            is_input,
            ends_step,
            claim,
            blobs,
            kind,
            schema,
            body,
        }
    }
}
