use std::fs;

use crate::*;

/// Opens through the cache and saves it. Gives the number of entries that had to be read, and one stream.
fn open_cached(book: &Book, cache_folder: &Path, layout: &str) -> (u64, Vec<Entry<'static>>) {
    let (cache, mut folded) = (SledCache::open(cache_folder, layout).unwrap(), 0);
    let count = |_: &Entry| {
        folded += 1;
        Ok::<_, Error>(())
    };
    let mut log = Log::open_folding(book.folder(), Some(cache), count).unwrap();
    log.save(&mut std::iter::empty()).unwrap();
    (folded, log.read_stream("tally").unwrap())
}

#[test]
fn a_whole_cache_is_used_and_catches_up() {
    let book = Book::with_steps(6, "step");
    let open = |layout| open_cached(&book, &book.path("cache"), layout).0;
    assert_eq!([open("one"), open("one"), open("one")], [13, 0, 0]);
    book.open().append(note("tally", "written past the cache")).unwrap();
    assert_eq!([open("one"), open("one"), open("two")], [1, 0, 14]);
}

#[test]
fn a_flipped_bit_or_a_lost_file_empties_the_cache() {
    let book = Book::with_steps(6, "step");
    let folder = book.path("cache");
    let whole = open_cached(&book, &folder, "test");
    for round in 0..40 {
        let mut files = files_in(&folder);
        files.retain(|file| file.metadata().unwrap().len() > 0);
        let file = &files[round % files.len()];
        let mut bytes = fs::read(file).unwrap();
        let at = round * 7_919 % bytes.len();
        bytes[at] ^= 1 << (round % 8);
        if round % 5 == 4 { fs::remove_file(file) } else { fs::write(file, bytes) }.unwrap();
        assert_eq!(open_cached(&book, &folder, "test"), whole, "{file:?}");
    }
}

#[test]
fn a_cache_of_another_history_is_not_believed() {
    let (book, fork, shorter) = (Book::with_steps(6, "step"), Book::with_steps(6, "fork"), Book::with_steps(2, "fork"));
    let folder = book.path("cache");
    open_cached(&book, &folder, "test");
    for other in [fork, shorter] {
        assert_eq!(open_cached(&other, &folder, "test").1, other.open().read_stream("tally").unwrap());
    }
}

#[test]
fn a_cache_opens_again_at_once_and_whole() {
    let folder = tempfile::tempdir().unwrap();
    for round in 0..150_u8 {
        let cache = SledCache::open(folder.path(), "rows").unwrap();
        assert_eq!(cache.get("round").unwrap(), round.checked_sub(1).map(|last| vec![last; 20_000]));
        cache.write(&mut [("round".to_owned(), Some(vec![round; 20_000]))].into_iter()).unwrap();
    }
}
