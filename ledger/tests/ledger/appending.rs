use std::{sync::Barrier, thread, time::Duration};

use proptest::{prelude::*, test_runner::RngSeed};

use crate::*;

#[test]
fn a_repeated_claim_gets_the_first_receipt_and_other_content_is_refused() {
    let book = Book::new();
    let step = note("a", "first").claiming("request").expecting(0);
    let receipt = book.open().append(step.clone()).unwrap();

    let store = book.open();
    store.append(note("a", "something else")).unwrap();
    assert_eq!(store.append(Step { time: Time(9_000), ..step.clone() }).unwrap(), receipt);
    let mut with_event = step.clone();
    with_event.events.push(step.input.clone());
    for other in [note("a", "second").claiming("request"), note("b", "first").claiming("request"), with_event] {
        assert!(matches!(store.append(other), Err(Error::ClaimTaken { first: 1 })));
    }
    assert_eq!(store.read_stream("a").unwrap().len(), 2);
}

#[test]
fn of_racing_writers_that_expect_one_version_exactly_one_wins() {
    let book = Book::new();
    let (store, start) = (book.open(), Barrier::new(16));
    for version in 0..20 {
        let race = || {
            start.wait();
            store.append(note("contested", "mine").expecting(version))
        };
        let results = thread::scope(|scope| [(); 16].map(|()| scope.spawn(race)).map(|racer| racer.join().unwrap()));
        let stale = results.iter().filter(|result| matches!(result, Err(Error::StaleVersion { .. }))).count();
        assert_eq!((stale, results.iter().flatten().count()), (15, 1));
    }
}

#[test]
fn threads_tasks_a_subscriber_and_an_outside_reader_agree() {
    let book = Book::new();
    let store = Arc::new(book.open());
    let runtime = tokio::runtime::Builder::new_multi_thread().build().unwrap();
    let tasks = [(); 8].map(|()| {
        let store = store.clone();
        runtime.spawn(async move {
            for _ in 0..25 {
                store.stage(note("tasks", "async")).unwrap().await.unwrap();
            }
        })
    });
    let mut seen = vec![];
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..25).for_each(|_| assert!(store.append(note("threads", "blocking")).is_ok())));
        }
        scope.spawn(|| while book.verify(None).unwrap().tree.size() < 401 {});
        let mut subscription = store.subscribe(0);
        while subscription.position() < 401 {
            seen.extend(subscription.next_batch(Duration::from_secs(60)).unwrap().iter().map(|entry| entry.id));
        }
        assert_eq!(subscription.next_batch(Duration::ZERO).unwrap(), []);
    });
    tasks.into_iter().for_each(|task| runtime.block_on(task).unwrap());
    assert_eq!(merkle::Tree::of(&seen), book.verify(None).unwrap().tree);
    assert_eq!(store.read_stream("tasks").unwrap().len(), 200);
}

#[test]
fn only_one_writer_with_the_right_key_is_let_in() {
    let book = Book::new();
    let first = book.open();
    let unwaited = first.stage(note("a", "staged")).unwrap();
    assert!(matches!(EventStore::open(book.folder(), None, key()), Err(Error::Locked)));
    drop(first);
    assert!(matches!(EventStore::open(book.folder(), None, SecretKey::from_seed([8; 32])), Err(Error::NotTheWriter)));
    assert!(matches!(EventStore::create(book.folder(), key(), [2; 32], Time(0)), Err(Error::BookExists(_))));
    assert_eq!(unwaited.wait().unwrap().position, 1);
}

#[test]
fn a_step_that_could_not_be_verified_later_is_refused_whole() {
    let book = Book::new();
    let store = book.open();
    let spoilers: [fn(&mut Draft); 5] = [
        |event| event.body = "{not json".into(),
        |event| event.body = format!("\"{}\"", "x".repeat(limits::STEP_BYTES)),
        |event| event.case = "line\nbreak".into(),
        |event| event.cause = Some(2),
        |event| event.blobs.push(Digest::of(b"never stored")),
    ];
    for spoil in spoilers {
        let mut step = note("a", "fine");
        step.events.push(step.input.clone());
        spoil(&mut step.events[0]);
        assert!(matches!(store.append(step), Err(Error::InvalidStep(_) | Error::MissingBlob(_))));
    }
    assert_eq!(store.append(note("a", "fine").expecting(0)).unwrap().position, 1);
}

#[test]
fn a_blob_is_stored_once_and_time_never_goes_back() {
    let book = Book::new();
    let blob = Blob::new(vec![5; 500]);
    for time in [Time(50), Time(20)] {
        book.open().append(Step { time, ..note("a", "with a blob") }.attaching(blob.clone())).unwrap();
    }
    let store = book.open();
    assert_eq!(store.blob(blob.address()).unwrap(), blob);
    assert_eq!(store.read_stream("a").unwrap()[1].time, Time(50));
    assert_eq!(files_in(&book.path("blobs"))[0].metadata().unwrap().len(), 16 + 36 + 500);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn streams_read_back_as_appended_across_openings(
        runs in prop::collection::vec((prop::collection::vec((0..4_usize, ".{0,300}"), 0..8), any::<bool>()), 1..5),
    ) {
        let (book, mut expected) = (Book::new(), [const { vec![] }; 4]);
        for (steps, saves_cache) in runs {
            let cache = SledCache::open(book.path("cache"), "test").unwrap();
            let store = EventStore::open(book.folder(), Some(cache), key()).unwrap();
            for (case, text) in steps {
                drop(store.stage(note(&case.to_string(), &text).expecting(expected[case].len() as u64)).unwrap());
                expected[case].push(text);
            }
            for (case, expected) in expected.iter().enumerate() {
                let stream = store.read_stream(&case.to_string()).unwrap();
                let texts: Vec<String> = stream.iter().map(|entry| serde_json::from_str(&entry.body).unwrap()).collect();
                prop_assert_eq!(&texts, expected);
            }
            if saves_cache {
                store.close().unwrap();
            }
        }
        book.verify(None).unwrap();
    }
}
