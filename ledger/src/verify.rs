//! Checks that a book's bytes are intact, on every core, from the log and the blobs alone.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::{
    BlobCensus, Cursor, Entry, Error, FaultKind, Identity, Result, Seal, Signature, Store, VerifierKey,
    chain::{self, Tip},
    merkle::Tree,
};

/// What the checker brings from outside the book. A chain alone cannot show a cut tail or a complete rewrite.
#[derive(Clone, Debug, Default)]
pub struct Trust {
    /// A seal of the book as it is, or as it once was.
    pub seal: Option<Seal>,
    /// The key that the book and the seal must be signed with. Without one, the book's own is used.
    pub key: Option<VerifierKey>,
}

/// A book that passed.
#[derive(Clone, Debug)]
pub struct Verified {
    /// Which book it is.
    pub identity: Identity,
    /// The tree of all its entries, which gives their number and the digest.
    pub tree: Tree,
    /// The number of intact blobs.
    pub blobs: u64,
    /// The size of a last write to the log that never finished.
    pub torn_bytes: u64,
    /// Bytes among the blobs that no entry needs, as an interrupted write leaves.
    pub stray_blob_bytes: u64,
}

/// Checks every checksum, hash, link, case version and blob, the writer's signature, and what `trust` holds.
///
/// A book that fails gives [`Error::Fault`]. `progress` is told how many more bytes of the log are done.
pub fn verify(store: &dyn Store, trust: &Trust, progress: &(dyn Fn(u64) + Sync)) -> Result<Verified> {
    let identity = Identity::read(store)?;
    let spans = store.spans()?;
    let blobs = store.census()?;
    let sealed_size = trust.seal.as_ref().map_or(u64::MAX, Seal::size);

    let mut book = Joined { tip: Tip::EMPTY, tree: Tree::default(), versions: HashMap::default(), signature: None };
    let (mut sealed_digest, mut torn_bytes) = (None, 0);
    // Several spans for each core at a time keep the cores busy, and memory bounded.
    for wave in spans.chunks(8 * rayon::current_num_threads()) {
        let read = |&start: &Cursor| {
            let mut span = Span::starting_at(start.position, sealed_size);
            let outcome = span.read(store, start, sealed_size, &blobs).map(progress);
            (span, outcome)
        };
        for (span, outcome) in wave.par_iter().with_max_len(1).map(read).collect::<Vec<_>>() {
            // Linking sees only what was read before any fault within the span, so its faults come first.
            book.link(&span).and(outcome)?;
            for tree in &span.trees {
                book.tree.join(tree);
                if book.tree.size() == sealed_size {
                    sealed_digest = Some(book.tree.root());
                }
            }
            torn_bytes = span.torn_bytes;
        }
    }
    let signature = book.signature.ok_or_else(|| FaultKind::MalformedEntry.at(0, "the log is empty"))?;
    chain::check_signature(store, &identity, &book.tip, &signature)?;

    if let Some(seal) = &trust.seal {
        check_seal(seal, trust.key.as_ref(), &identity, book.tip.size, sealed_digest)?;
    }
    if trust.key.as_ref().is_some_and(|key| *key != identity.verifier_key()) {
        return Err(FaultKind::WrongKey.at(0, format!("the book's key is {}", identity.verifier_key())));
    }
    let (stray_blob_bytes, blobs) = (blobs.stray_bytes, blobs.intact.len() as u64);
    Ok(Verified { identity, tree: book.tree, blobs, torn_bytes, stray_blob_bytes })
}

fn check_seal(
    seal: &Seal,
    key: Option<&VerifierKey>,
    identity: &Identity,
    size: u64,
    digest_at_sealed_size: Option<crate::Digest>,
) -> Result<()> {
    if seal.book() != identity.book {
        let (sealed, found) = (seal.book().short(), identity.book.short());
        return Err(FaultKind::Rewritten.at(0, format!("the seal is of book {sealed}, and this is book {found}")));
    }
    if !seal.is_signed_by(key.unwrap_or(&identity.verifier_key())) {
        let whose = if key.is_some() { "the key given" } else { "the book's key" };
        return Err(FaultKind::BadSeal.at(0, format!("the seal was altered, or is not signed by {whose}")));
    }
    match digest_at_sealed_size {
        None => Err(FaultKind::CutTail.at(size, format!("{} entries were sealed, and {size} are left", seal.size()))),
        Some(digest) if digest != seal.digest() => {
            let detail =
                format!("the first {} entries hash to {digest}, not to the sealed {}", seal.size(), seal.digest());
            Err(FaultKind::Rewritten.at(0, detail))
        }
        Some(_) => Ok(()),
    }
}

/// The spans checked so far, as one chain.
struct Joined {
    tip: Tip,
    tree: Tree,
    versions: HashMap<Box<str>, u64>,
    signature: Option<Signature>,
}

impl Joined {
    /// Checks what a span had to assume about those before it.
    fn link(&mut self, span: &Span) -> Result<()> {
        let Some(first) = &span.first else { return Ok(()) };
        self.tip.admit(first)?;
        let expected = |case: &str| self.versions.get(case).map_or(1, |version| version + 1);
        let wrong = span.cases.iter().filter(|(case, run)| run.first_version != expected(case));
        if let Some((case, run)) = wrong.min_by_key(|(_, run)| run.first_position) {
            return Err(chain::wrong_version(run.first_position, case, run.first_version, expected(case)));
        }
        for (case, run) in &span.cases {
            match self.versions.get_mut(case) {
                Some(version) => *version = run.last_version,
                None => drop(self.versions.insert(case.clone(), run.last_version)),
            }
        }
        (self.tip, self.signature) = (span.tip, span.signature);
        Ok(())
    }
}

/// One span, checked apart from the others.
struct Span {
    first: Option<Entry<'static>>,
    tip: Tip,
    /// Its leaves under the seal, and those after it.
    trees: [Tree; 2],
    cases: HashMap<Box<str>, VersionRun>,
    signature: Option<Signature>,
    torn_bytes: u64,
}

struct VersionRun {
    first_position: u64,
    first_version: u64,
    last_version: u64,
}

impl Span {
    fn starting_at(position: u64, sealed_size: u64) -> Self {
        let trees = [position, position.max(sealed_size)].map(Tree::starting_at);
        Self { first: None, tip: Tip::EMPTY, trees, cases: HashMap::default(), signature: None, torn_bytes: 0 }
    }

    /// Returns the number of bytes read.
    fn read(&mut self, store: &dyn Store, start: Cursor, sealed_size: u64, blobs: &BlobCensus) -> Result<u64> {
        let (mut scan, mut tip, mut ids) = (store.scan(start)?, Tip::EMPTY, vec![]);
        while let Some(commit) = scan.next_commit()? {
            if let (None, Some(&(_, bytes))) = (&self.first, commit.entries.first()) {
                let first = Entry::decode(bytes).ok_or_else(|| chain::not_an_envelope(start.position))?;
                tip = Tip { size: start.position, last_id: first.previous, ..Tip::EMPTY };
                self.first = Some(first.into_owned());
            }
            tip.extend(&commit, |entry, _| {
                ids.push(entry.id);
                self.count_version(entry)?;
                check_blobs(store, blobs, entry)
            })?;
            self.signature = Some(commit.signature);
        }
        let (sealed, later) = ids.split_at(sealed_size.saturating_sub(start.position).min(ids.len() as u64) as usize);
        self.trees[0].extend(sealed);
        self.trees[1].extend(later);
        (self.tip, self.torn_bytes) = (tip, scan.end().torn_bytes);
        Ok(scan.end().cursor.offset)
    }

    #[inline]
    fn count_version(&mut self, entry: &Entry) -> Result<()> {
        let (position, version) = (entry.position, entry.case_version);
        if let Some(run) = self.cases.get_mut(&*entry.case) {
            let expected = run.last_version.saturating_add(1);
            if version != expected {
                return Err(chain::wrong_version(position, &entry.case, version, expected));
            }
            run.last_version = version;
        } else {
            let run = VersionRun { first_position: position, first_version: version, last_version: version };
            self.cases.insert(entry.case.as_ref().into(), run);
        }
        Ok(())
    }
}

#[inline]
fn check_blobs(store: &dyn Store, census: &BlobCensus, entry: &Entry) -> Result<()> {
    // A blob outside the census may have been written since, so the store is asked again.
    for &address in entry.blobs.iter().filter(|address| !census.intact.contains(address)) {
        store.blob(address).map_err(|error| match error {
            Error::MissingBlob(_) => FaultKind::MissingBlob.at(entry.position, error.to_string()),
            Error::DamagedBlob(_) => FaultKind::DamagedBlob.at(entry.position, error.to_string()),
            other => other,
        })?;
    }
    Ok(())
}
