use std::fs;

use crate::*;

fn entries_of(book: &Book) -> Vec<Entry<'static>> {
    let log = Log::open(book.folder(), None).unwrap();
    (0..log.size()).map(|position| log.entry(position).unwrap()).collect()
}

/// A copy of `book` with right checksums around edited entries, as a forger who knows the format would make it.
fn forge(book: &Book, signer: &SecretKey, edit: impl FnOnce(&mut Vec<Entry<'static>>)) -> Book {
    let (copy, log, mut entries) = (Book::new(), Log::open(book.folder(), None).unwrap(), entries_of(book));
    edit(&mut entries);
    let mut appender = copy.folder().lock().unwrap();
    let folder = copy.folder();
    let mut scan = folder.scan(Cursor::default()).unwrap();
    while scan.next_commit().unwrap().is_some() {}
    appender.resume(scan.end().cursor).unwrap();
    for step in entries[1..].chunks_mut(2) {
        let blobs: Vec<_> =
            step.iter().flat_map(|entry| &entry.blobs).map(|&address| log.blob(address).unwrap()).collect();
        let bytes: Vec<_> = step.iter_mut().map(Entry::encode).collect();
        let signature = signer.sign(&log.identity().commit_message(step[1].position + 1, step[1].id));
        appender.append(&blobs, &bytes, &signature).unwrap();
    }
    copy
}

fn chain_again(entries: &mut [Entry]) {
    for index in 1..entries.len() {
        entries[index].previous = entries[index - 1].id;
        entries[index].encode();
    }
}

#[test]
fn every_flipped_byte_is_caught() {
    let book = Book::with_steps(7, "step");
    let files = [files_in(&book.path("log")), files_in(&book.path("blobs"))];
    assert!(files.iter().all(|files| files.len() > 1));
    for file in files.concat() {
        let original = fs::read(&file).unwrap();
        let writable = OsDisk.open(&file, true).unwrap();
        for (at, byte) in original.into_iter().enumerate() {
            writable.write_at(&[byte ^ (1 << (at % 8))], at as u64).unwrap();
            assert!(matches!(book.verify(None), Err(Error::Fault(_))), "byte {at} of {file:?}");
            writable.write_at(&[byte], at as u64).unwrap();
        }
    }
    book.verify(None).unwrap();
}

#[test]
fn a_flipped_body_or_blob_is_traced_to_its_entry() {
    let cases: [(&str, &[u8], _); 3] = [
        ("log", b"step 3", (FaultKind::DamagedLog, 7)),
        ("log", b"counted\x01\0\x01\0\0\0\0\0\0\x004", (FaultKind::DamagedLog, 10)),
        ("blobs", &[3; 40], (FaultKind::DamagedBlob, 5)),
    ];
    for (folder, needle, expected) in cases {
        let book = Book::with_steps(7, "step");
        for file in files_in(&book.path(folder)) {
            let mut bytes = fs::read(&file).unwrap();
            if let Some(at) = bytes.windows(needle.len()).position(|window| window == needle) {
                bytes[at + needle.len() - 1] ^= 1;
                fs::write(file, bytes).unwrap();
            }
        }
        assert_eq!(book.fault(None), expected);
    }
}

#[test]
fn any_removed_file_is_caught_without_a_seal() {
    let book = Book::with_steps(9, "step");
    let starts = book.folder().spans().unwrap();
    let without = |file: &Path| {
        fs::rename(file, book.path("aside")).unwrap();
        let fault = book.fault(None);
        fs::rename(book.path("aside"), file).unwrap();
        fault
    };
    for (segment, start) in files_in(&book.path("log")).iter().zip(starts) {
        assert_eq!(without(segment), (FaultKind::MissingSegment, start.position));
    }
    let packs: Vec<_> = files_in(&book.path("blobs")).iter().map(|pack| without(pack)).collect();
    assert_eq!(packs, [(FaultKind::MissingBlob, 1), (FaultKind::MissingBlob, 13)]);
}

#[test]
fn forgeries_with_right_checksums_are_named() {
    let book = Book::with_steps(7, "step");
    forge(&book, &key(), |_| ()).verify(Some(&book.seal())).unwrap();
    // Every position is tried, so that some fall on the border of two segments.
    for at in 1..13 {
        let position = at as u64;
        let fault = |edit: &dyn Fn(&mut Vec<Entry<'static>>)| forge(&book, &key(), edit).fault(None);
        assert_eq!(fault(&|entries| entries.swap(at, at + 2)), (FaultKind::OutOfOrder, position));
        assert_eq!(fault(&|entries| entries[at].body = "0.5".into()), (FaultKind::BrokenChain, position));
        let envelope_edits: [fn(&mut Entry); 4] = [
            |entry| entry.case_version += 1,
            |entry| entry.time = Time(-1),
            |entry| entry.is_input ^= true,
            |entry| entry.cause = Some(entry.position),
        ];
        for edit in envelope_edits {
            let found = fault(&|entries| {
                edit(&mut entries[at]);
                chain_again(entries);
            });
            assert_eq!(found, (FaultKind::MalformedEntry, position));
        }
    }
}

#[test]
fn entries_signed_by_another_key_are_neither_verified_nor_built_upon() {
    let forged = forge(&Book::with_steps(3, "step"), &SecretKey::from_seed([9; 32]), |_| ());
    assert_eq!(forged.fault(None), (FaultKind::BadSignature, 1));
    assert!(matches!(EventStore::open(forged.folder(), None, key()), Err(Error::Fault(_))));
}

#[test]
fn a_seal_shows_a_cut_tail_and_a_rewrite_but_allows_growth() {
    let book = Book::with_steps(5, "step");
    let seal = Seal::parse(&book.seal().to_string().replace('\n', "\r\n")).unwrap();
    for count in 5..12 {
        Book::with_steps(count, "step").verify(Some(&seal)).unwrap();
    }
    assert_eq!(Book::with_steps(4, "step").fault(Some(&seal)), (FaultKind::CutTail, 9));
    assert_eq!(Book::with_steps(5, "else").fault(Some(&seal)).0, FaultKind::Rewritten);

    let altered = Seal::parse(&seal.to_string().replace("\n11\n", "\n9\n")).unwrap();
    assert_eq!(book.fault(Some(&altered)).0, FaultKind::BadSeal);
}

#[test]
fn a_trusted_key_must_be_the_books() {
    let book = Book::with_steps(1, "step");
    let ours: VerifierKey = book.open().identity().verifier_key().to_string().parse().unwrap();
    let theirs = VerifierKey { key: SecretKey::from_seed([9; 32]).public(), ..ours.clone() };
    let check = |key, seal| verify(&*book.folder(), &Trust { seal, key: Some(key) }, &|_| ());
    check(ours, Some(book.seal())).unwrap();
    assert!(matches!(check(theirs.clone(), None), Err(Error::Fault(Fault { kind: FaultKind::WrongKey, .. }))));
    assert!(matches!(check(theirs, Some(book.seal())), Err(Error::Fault(Fault { kind: FaultKind::BadSeal, .. }))));
}
