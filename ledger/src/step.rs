//! What a writer hands in.

use std::borrow::Cow;

use serde::{Serialize, de::IgnoredAny};

use crate::{Blob, Digest, Entry, Error, Result, Time};

/// Sizes past which a step is refused, so that any reader can bound its memory.
pub mod limits {
    /// Bytes in a case, type or actor.
    pub const NAME_BYTES: usize = 200;
    /// Bytes in the bodies, names and blob addresses of one step.
    pub const STEP_BYTES: usize = 8 << 20;
    /// Entries in one step.
    pub const STEP_ENTRIES: usize = 10_000;
    /// Bytes in one blob.
    pub const BLOB_BYTES: usize = 256 << 20;
}

/// An entry that has no place in the log yet. The fields are those of [`Entry`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "documented on Entry")]
pub struct Draft {
    pub case: String,
    pub kind: Cow<'static, str>,
    pub schema: u16,
    pub actor: Cow<'static, str>,
    pub cause: Option<u64>,
    pub blobs: Vec<Digest>,
    pub body: String,
}

impl Draft {
    /// A draft at schema version 1, with no actor, cause or blobs.
    pub fn new(case: impl Into<String>, kind: impl Into<Cow<'static, str>>, body: &impl Serialize) -> Result<Self> {
        let body = serde_json::to_string(body).map_err(|error| Error::InvalidStep(error.to_string()))?;
        Ok(Self { case: case.into(), kind: kind.into(), schema: 1, actor: "".into(), cause: None, blobs: vec![], body })
    }

    /// Names who acted.
    pub fn by(self, actor: impl Into<Cow<'static, str>>) -> Self {
        Self { actor: actor.into(), ..self }
    }

    /// The draft as an input at `position`, for code that reads entries. It has no id, link or case version.
    pub fn unchained(&self, position: u64, time: Time) -> Entry<'_> {
        Entry {
            id: Digest::default(),
            position,
            previous: Digest::default(),
            time,
            case: Cow::Borrowed(&self.case),
            case_version: 0,
            cause: self.cause,
            actor: Cow::Borrowed(&self.actor),
            is_input: true,
            ends_step: false,
            claim: None,
            blobs: self.blobs.clone(),
            kind: Cow::Borrowed(&self.kind),
            schema: self.schema,
            body: Cow::Borrowed(&self.body),
        }
    }

    /// Whether `entry` says the same thing, whenever and by whomever it was stored.
    pub fn says_the_same_as(&self, entry: &Entry) -> bool {
        (self.case == entry.case && self.kind == entry.kind && self.schema == entry.schema)
            && (self.blobs == entry.blobs && self.body == entry.body)
    }
}

/// One input and its events, which are stored together or not at all.
#[derive(Clone, Debug)]
pub struct Step {
    /// When it happened. A time before the log's last is raised to that.
    pub time: Time,
    /// The first entry.
    pub input: Draft,
    /// The other entries, in any cases.
    pub events: Vec<Draft>,
    /// The content of named blobs that the book does not hold yet. A blob that no entry names is not stored.
    pub blobs: Vec<Blob>,
    /// The version that the input's case must be at; 0 for a new case.
    pub expected_version: Option<u64>,
    /// The hash of an idempotency key.
    pub claim: Option<Digest>,
}

impl Step {
    /// A step of one entry.
    pub fn new(time: Time, input: Draft) -> Self {
        Self { time, input, events: vec![], blobs: vec![], expected_version: None, claim: None }
    }

    /// Refuses the step unless the input's case is at `version`.
    pub fn expecting(self, version: u64) -> Self {
        Self { expected_version: Some(version), ..self }
    }

    /// Claims an idempotency key for the life of the book. Only its hash is stored.
    pub fn claiming(self, key: &str) -> Self {
        Self { claim: Some(Digest::of(key.as_bytes())), ..self }
    }

    /// Stores `blob`, and names it in the input.
    pub fn attaching(mut self, blob: Blob) -> Self {
        self.input.blobs.push(blob.address());
        self.blobs.push(blob);
        self
    }

    pub(crate) fn drafts(&self) -> impl Iterator<Item = &Draft> {
        std::iter::once(&self.input).chain(&self.events)
    }

    /// The checks that need no lock.
    pub(crate) fn check(&self) -> Result<()> {
        let invalid = |why: String| Err(Error::InvalidStep(why));
        if self.events.len() >= limits::STEP_ENTRIES {
            return invalid(format!("it has more than {} entries", limits::STEP_ENTRIES));
        }
        if self.blobs.iter().any(|blob| blob.bytes().len() > limits::BLOB_BYTES) {
            return invalid(format!("a blob is larger than {} bytes", limits::BLOB_BYTES));
        }
        let mut size_bytes = 0;
        for draft in self.drafts() {
            let names = [draft.case.as_str(), &draft.kind, &draft.actor];
            if names.iter().any(|name| name.len() > limits::NAME_BYTES || name.contains(char::is_control)) {
                return invalid(format!("a name has a control character or more than {} bytes", limits::NAME_BYTES));
            }
            size_bytes += names.map(str::len).iter().sum::<usize>() + 32 * draft.blobs.len() + draft.body.len();
            if size_bytes > limits::STEP_BYTES {
                return invalid(format!("it is larger than {} bytes; put bulk in a blob", limits::STEP_BYTES));
            }
            // JSON has no zero bytes, which is also how a lost sector is told from a written one.
            if serde_json::from_str::<IgnoredAny>(&draft.body).is_err() {
                return invalid(format!("the body of {} is not JSON", draft.kind));
            }
        }
        Ok(())
    }
}
