use std::{
    collections::BTreeSet,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Stdio,
    time::{Duration, Instant},
};

use counterfoil_ledger::WriteLock;

use super::*;

fn assert_each_write_is_there_once(office: &Office, writes: usize) {
    let journal = office.erp_journal();
    let keys: BTreeSet<_> = journal.iter().map(|line| line["key"].to_string()).collect();
    assert_eq!((journal.len(), keys.len()), (writes, writes));
}

#[test]
fn a_killed_import_loses_nothing_and_doubles_nothing() {
    let list: String = (0..300).map(|number| format!("Firm {number},f{number}@firm.example,2026-01-01\n")).collect();
    let started = Instant::now();
    Office::with(&list);
    let whole = started.elapsed();
    for eighths in 1..8 {
        let office = Office::with("Acknowledged,,2030-01-01");
        office.json("seal --out seal.txt");
        office.write("list.csv", format!("name,email,expiry\n{list}"));
        let mut child = office.command("import suppliers list.csv --yes").stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole * eighths / 8);
        child.kill().and_then(|()| child.wait()).unwrap();

        office.json("verify --seal seal.txt");
        office.json("import suppliers list.csv --yes");
        assert_each_write_is_there_once(&office, 1 + 2 * 300);
        assert_eq!(files_in(&office.path("book/mail")).len(), 300);
    }
}

#[test]
fn a_write_whose_answer_was_lost_is_found_and_not_sent_again() {
    let office = Office::with("Acme,,2030-01-01");
    office.json("sandbox outage on");
    office.exits(3, "hold Acme --reason audit");
    office.json("sandbox outage off");
    let segment = files_in(&office.path("book/log")).remove(0);
    let unanswered = fs::read(&segment).unwrap();
    office.json("tick");
    fs::write(segment, unanswered).unwrap();

    office.json("tick");
    assert_each_write_is_there_once(&office, 2);
    assert!(office.exits(0, "why Acme").contains("had already carried out"));
}

#[test]
fn writers_take_turns_and_a_second_is_never_let_in() {
    let office = Office::with("Acme,,2030-01-01");
    let hold = |number| office.command(&format!("hold Acme --reason {number}")).stdout(Stdio::null()).spawn().unwrap();
    let children: Vec<_> = (0..6).map(hold).collect();
    children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    assert_eq!(office.count("hold.placed"), 6);
    office.replays();

    let _lock = WriteLock::take(&*Folder::at(office.path("book"))).unwrap();
    office.turns_away("hold Acme --reason late", "another program is writing");
    assert_eq!(office.holds("Acme"), ["manual 2027-01-04"]);
}

#[test]
fn serve_delivers_unattended() {
    let office = Office::with("Acme,,2030-01-01");
    let mut server =
        office.command("serve --listen 127.0.0.1:0 --every 1 --json").stdout(Stdio::piped()).spawn().unwrap();
    let watch = std::panic::AssertUnwindSafe(|| {
        let mut line = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut line).unwrap();
        office.json("sandbox outage on");
        office.exits(3, "hold Acme --reason audit");
        office.json("sandbox outage off");
        let pause = |_: &_| {
            std::thread::sleep(Duration::from_millis(100));
            true
        };
        assert!((0..300).filter(pause).any(|_| office.json("outbox") == json!([])));

        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().replace("http://", "");
        let (mut stream, mut reply) = (TcpStream::connect(url).unwrap(), String::new());
        stream.write_all(b"GET /health HTTP/1.0\r\n\r\n").and_then(|()| stream.read_to_string(&mut reply)).unwrap();
        assert!(reply.starts_with("HTTP/1.0 200"), "{reply}");
    });
    let outcome = std::panic::catch_unwind(watch);
    server.kill().and_then(|()| server.wait()).unwrap();
    outcome.unwrap();
}
