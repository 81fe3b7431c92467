use std::sync::Arc;

use crate::Digest;

/// Bulky or personal content, stored beside the log and named in entries by its SHA-256.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob {
    address: Digest,
    bytes: Arc<[u8]>,
}

impl Blob {
    /// Wraps `bytes` and computes their address.
    pub fn new(bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self { address: Digest::of(&bytes), bytes }
    }

    /// The SHA-256 of the content.
    pub fn address(&self) -> Digest {
        self.address
    }

    /// The content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}
