use std::{
    fs::{self, File},
    io::Write,
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, SystemTime},
};

use counterfoil_commands::effects::Trouble;
use counterfoil_connectors::erp::Health;
use counterfoil_mail::{Inbox, inbox};

fn put(folder: &Path, name: &str, text: &str, age_seconds: u64) -> File {
    let mut file = File::create(folder.join(name)).unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(age_seconds)).unwrap();
    file
}

fn open(folder: &Path) -> Box<dyn Inbox> {
    inbox(folder.to_str().unwrap(), None).unwrap()
}

#[test]
fn files_are_taken_oldest_first_and_moved_without_overwriting() {
    let folder = tempfile::Builder::new().prefix("in box").tempdir().unwrap();
    let folder = folder.path();
    for (name, age) in [("a.eml", 60), ("b.EML", 90), ("notes.txt", 60), (".copying.eml", 60)] {
        put(folder, name, name, age);
    }
    put(folder, "empty.eml", "", 60);
    std::os::unix::fs::symlink(folder.join("notes.txt"), folder.join("link.eml")).unwrap();
    let mut inbox = inbox(&format!("file://{}", folder.display()).replace(' ', "%20"), None).unwrap();
    assert_eq!(inbox.waiting().unwrap(), ["b.EML", "a.eml"]);
    assert_eq!(inbox.fetch("a.eml").unwrap(), b"a.eml");
    assert_eq!(inbox.fetch("notes.txt").unwrap_err().trouble, Trouble::Rejected);
    inbox.mark_done("a.eml").unwrap();
    inbox.mark_done("a.eml").unwrap();
    assert_eq!(inbox.waiting().unwrap(), ["b.EML"]);

    put(folder, "a.eml", "another", 30);
    inbox.waiting().unwrap();
    inbox.mark_done("a.eml").unwrap();
    assert_eq!(
        ["done/a.eml", "done/a.2.eml"].map(|name| fs::read_to_string(folder.join(name)).unwrap()),
        ["a.eml", "another"]
    );
    assert_eq!(inbox.check()[0].health, Health::Ok);
}

#[test]
fn a_growing_file_is_left_for_later_but_a_new_one_is_not() {
    let (folder, is_listed) = (tempfile::tempdir().unwrap(), AtomicBool::new(false));
    let (mut growing, mut inbox) = (put(folder.path(), "growing.eml", "From", 0), open(folder.path()));
    let mut paused = put(folder.path(), "new.eml", "From", 0);
    let waiting = thread::scope(|scope| {
        scope.spawn(|| {
            while !is_listed.load(Ordering::Relaxed) {
                growing.write_all(b"x").unwrap();
                thread::sleep(Duration::from_millis(20));
            }
        });
        let waiting = inbox.waiting();
        is_listed.store(true, Ordering::Relaxed);
        waiting
    });
    assert_eq!(waiting.unwrap(), ["new.eml"]);
    paused.write_all(b"more").unwrap();
    assert_eq!(inbox.fetch("new.eml").unwrap_err().trouble, Trouble::Unavailable);
    assert!(inbox.mark_done("new.eml").is_err() && folder.path().join("new.eml").exists());
}

#[test]
fn a_huge_file_is_rejected_and_can_be_put_aside() {
    let folder = tempfile::tempdir().unwrap();
    let file = put(folder.path(), "huge.eml", "From", 0);
    file.set_len(50_000_001).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let mut inbox = open(folder.path());
    assert_eq!(inbox.waiting().unwrap(), ["huge.eml"]);
    assert_eq!(inbox.fetch("huge.eml").unwrap_err().trouble, Trouble::Rejected);
    inbox.mark_done("huge.eml").unwrap();
}

#[test]
fn a_missing_folder_is_not_an_empty_one() {
    let mut inbox = open(&tempfile::tempdir().unwrap().path().join("missing"));
    assert_eq!(inbox.waiting().unwrap_err().trouble, Trouble::Unavailable);
    assert_eq!(inbox.check()[0].health, Health::Failed);
}
