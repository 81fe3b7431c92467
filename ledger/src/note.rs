//! Signed notes (<https://c2sp.org/signed-note>): text, an empty line, and one line for each signature.
//!
//! A signature line is an em dash, the key's name, and base64 of the key's four-byte id followed by the signature.

use std::{fmt, str::FromStr};

use base64::{Engine, prelude::BASE64_STANDARD as BASE64};

use crate::{Digest, Error, PublicKey, Result, SecretKey, Signature};

const ED25519: u8 = 1;
const SIGNATURE_PREFIX: &str = "\u{2014} ";

/// A named public key, written `NAME+HASH+KEY` as transparency-log tools expect it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifierKey {
    /// The name on its signature lines.
    pub name: String,
    /// The key.
    pub key: PublicKey,
}

impl VerifierKey {
    fn id(&self) -> [u8; 4] {
        let [a, b, c, d, ..] = Digest::of_parts(&[self.name.as_bytes(), &[b'\n', ED25519], &self.key.0]).0;
        [a, b, c, d]
    }
}

impl fmt::Display for VerifierKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = BASE64.encode([&[ED25519], self.key.0.as_slice()].concat());
        write!(f, "{}+{}+{key}", self.name, hex::encode(self.id()))
    }
}

impl FromStr for VerifierKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (name, rest) = text.trim().split_once('+')?;
            let (id, key) = rest.split_once('+')?;
            let key = BASE64.decode(key).ok()?.strip_prefix(&[ED25519])?.try_into().ok()?;
            let parsed = Self { name: name.to_owned(), key: PublicKey(key) };
            (hex::encode(parsed.id()) == id).then_some(parsed)
        };
        parse().ok_or(Error::InvalidVerifierKey)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Note {
    /// Ends with a line feed, which is signed with it.
    pub text: String,
    /// Each key's name, and its id and signature. Other parties' signatures are kept and not checked.
    signatures: Vec<(String, Vec<u8>)>,
}

impl Note {
    pub fn sign(text: String, name: String, key: &SecretKey) -> Self {
        let verifier = VerifierKey { name, key: key.public() };
        let signed = [verifier.id().as_slice(), &key.sign(text.as_bytes()).0].concat();
        Self { text, signatures: vec![(verifier.name, signed)] }
    }

    pub fn parse(note: &str) -> Result<Self> {
        let (text, lines) = note.rsplit_once("\n\n").ok_or(Error::InvalidNote("it has no signature lines"))?;
        let signature = |line: &str| {
            let (name, encoded) = line.strip_prefix(SIGNATURE_PREFIX)?.split_once(' ')?;
            Some((name.to_owned(), BASE64.decode(encoded).ok()?))
        };
        let signatures = lines.lines().map(signature).collect::<Option<_>>();
        let signatures = signatures.ok_or(Error::InvalidNote("a signature line is malformed"))?;
        Ok(Self { text: format!("{text}\n"), signatures })
    }

    pub fn is_signed_by(&self, verifier: &VerifierKey) -> bool {
        let id = verifier.id();
        let named = self.signatures.iter().filter(|(name, _)| *name == verifier.name);
        let signature = named.filter_map(|(_, signed)| signed.strip_prefix(&id)?.try_into().ok()).next();
        signature.is_some_and(|signature| verifier.key.signed(self.text.as_bytes(), &Signature(signature)))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.text)?;
        self.signatures
            .iter()
            .try_for_each(|(name, signed)| writeln!(f, "{SIGNATURE_PREFIX}{name} {}", BASE64.encode(signed)))
    }
}
