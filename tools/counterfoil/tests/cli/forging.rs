//! Books that were changed by someone who has the writer's key.

use counterfoil_ledger::{Digest, Draft, Entry, Error, EventStore, Log, Step, read_all};

use super::*;

/// A sealed book in which a hold was placed, and something happened afterwards.
fn sealed() -> Office {
    let office = Office::with("Acme,a@acme.example,2027-01-10");
    office.json("advance --to 2027-01-11");
    office.json("config set currency EUR");
    office.json("seal --out seal.txt");
    office
}

/// Writes `forged/`: the book's steps as `alter` leaves them, chained and signed afresh.
fn forge(office: &Office, alter: impl FnOnce(&mut Vec<Vec<Entry<'static>>>)) {
    let (original, mut steps) = (Folder::at(office.path("book")), Vec::<Vec<_>>::new());
    let collect = |entry: &Entry| {
        steps.extend(entry.is_input.then(Vec::new));
        steps.last_mut().unwrap().push(entry.clone().into_owned());
        Ok::<_, Error>(())
    };
    read_all(&*original, collect).unwrap();
    alter(&mut steps);

    let (log, first) = (Log::open(original, None).unwrap(), steps.remove(0).remove(0));
    let nonce: Digest = serde_json::from_str::<Value>(&first.body).unwrap()["nonce"].as_str().unwrap().parse().unwrap();
    let store =
        EventStore::create(Folder::at(office.path("forged")), office.writer_key(), nonce.0, first.time).unwrap();
    for step in steps {
        let (time, blobs) = (step[0].time, step[0].blobs.iter().map(|&address| log.blob(address).unwrap()).collect());
        let mut drafts = step.into_iter().map(|Entry { case, kind, schema, actor, cause, blobs, body, .. }| Draft {
            case: case.into(),
            body: body.into(),
            kind,
            schema,
            actor,
            cause,
            blobs,
        });
        let input = drafts.next().unwrap();
        store.append(Step { events: drafts.collect(), blobs, ..Step::new(time, input) }).unwrap();
    }
}

fn step_with(steps: &[Vec<Entry>], kind: &str) -> usize {
    steps.iter().position(|step| step.iter().any(|entry| entry.kind == kind)).unwrap()
}

fn edit(steps: &mut [Vec<Entry<'static>>], kind: &str, from: &str, to: &str) {
    let entry = steps.iter_mut().flatten().find(|entry| entry.kind == kind && entry.body.contains(from)).unwrap();
    entry.body = entry.body.replacen(from, to, 1).into();
}

/// The forgery passes `verify`, and this is what `replay` says.
fn replay_of_forged(office: &Office, status: i32) -> Value {
    assert_eq!(office.json("verify --book forged")["intact"], true);
    let replay = office.json_exits(status, "replay --book forged");
    assert_eq!((&replay["intact"], &replay["rebuilt"]), (&json!(true), &json!(false)));
    replay
}

#[test]
fn a_faithful_copy_is_the_same_book() {
    let office = sealed();
    forge(&office, |_| ());
    assert_eq!(office.json("replay --book forged --seal seal.txt"), office.json("replay --seal seal.txt"));
}

#[test]
fn an_altered_decision_is_named_by_its_field() {
    let office = sealed();
    forge(&office, |steps| edit(steps, "policy.decided", "\"days_to_expiry\":-1", "\"days_to_expiry\":1"));
    let replay = replay_of_forged(&office, 1);
    assert_eq!((&replay["reproduced"], &replay["field"]), (&json!(false), &json!("body.facts.days_to_expiry")));
    assert_eq!(replay["position"], office.json("log --type hold.placed")[0]["cause"]);
    assert_eq!(office.json_exits(1, "verify --book forged --seal seal.txt")["fault"], "rewritten");
    assert!(office.exits(1, "seal --book forged").contains("does not replay"));
}

#[test]
fn a_hold_that_was_left_out_is_missed() {
    let office = sealed();
    forge(&office, |steps| {
        let at = step_with(steps, "hold.placed");
        steps.truncate(at + 1);
        steps[at].retain(|entry| !["hold.placed", "effect.requested", "timer.set"].contains(&&*entry.kind));
    });
    let replay = replay_of_forged(&office, 1);
    assert_eq!((&replay["recorded"], &replay["derived"]), (&Value::Null, &json!("hold.placed")));
}

#[test]
fn a_hold_cannot_be_avoided_by_leaving_out_its_tick() {
    let office = sealed();
    forge(&office, |steps| {
        let (tick, later) = (step_with(steps, "hold.placed"), step_with(steps, "book.configure"));
        steps[tick] = vec![steps[later][0].clone()];
        steps.truncate(tick + 1);
    });
    assert!(replay_of_forged(&office, 1)["derived"].as_str().unwrap().contains("the clock must tick"));
}

#[test]
fn a_misstated_projection_fails_only_the_third_verdict() {
    let office = sealed();
    let digest = office.json("rebuild suppliers")["projections"][0]["digest"].as_str().unwrap().to_owned();
    forge(&office, |steps| edit(steps, "book.sealed", &digest, &"0".repeat(64)));
    let replay = replay_of_forged(&office, 1);
    assert_eq!(
        (&replay["reproduced"], &replay["projections"]["differing"][0]["name"]),
        (&json!(true), &json!("suppliers"))
    );
    office.exits(1, "rebuild --book forged");
}

#[test]
fn what_a_later_release_wrote_is_never_a_pass() {
    for (kind, schema, body) in
        [("comet.sight", 1, "{}"), ("book.configure", 2, "{}"), ("revision.activate", 1, r#"{"name":"new"}"#)]
    {
        let office = sealed();
        forge(&office, |steps| {
            let mut input = steps[step_with(steps, "book.configure")][0].clone();
            (input.kind, input.schema, input.body) = (kind.into(), schema, body.into());
            let event = Entry { kind: "revision.activated".into(), ..input.clone() };
            steps.push(vec![input, event]);
        });
        assert_eq!(replay_of_forged(&office, 3)["reproduced"], false);
        assert!(office.exits(3, "status --book forged").contains("does not know"));
    }
}

#[test]
fn a_cut_tail_shows_only_against_the_seal() {
    let office = sealed();
    forge(&office, |steps| steps.truncate(step_with(steps, "hold.placed")));
    assert_eq!(office.json("replay --book forged")["seal_checked"], false);
    assert_eq!(office.json_exits(1, "replay --book forged --seal seal.txt")["fault"], "cut-tail");
}
