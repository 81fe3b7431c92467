use counterfoil_commands::approvals::{self, Sign, Verdict};
use counterfoil_runtime::{Given, World, Writer};

use super::*;

fn code(receipt: &Value) -> &str {
    receipt["refusal"]["code"].as_str().unwrap()
}

#[test]
fn the_only_person_may_approve_their_own_release_and_it_shows() {
    let office = Office::with("Acme,,2030-01-01");
    office.json("hold Acme --reason audit");
    assert_eq!(office.json("release Acme --reason passed")["outcome"], "approved");
    assert_eq!(office.holds("Acme"), NO_HOLDS);
    assert!(office.json("why Acme").to_string().contains("self-approved"));
    assert_eq!(office.json("release Acme --reason again")["outcome"], "unchanged");
}

#[test]
fn a_release_needs_another_persons_own_signature_on_an_open_proposal() {
    let office = Office::with("Acme,,2030-01-01");
    office.json("people add Ben");
    office.json("hold Acme --reason audit");
    assert_eq!(office.json("release Acme --reason passed")["outcome"], "parked");
    let waiting = office.json("queue")[0].clone();
    let proposal = waiting["position"].as_u64().unwrap();
    assert_eq!(code(&office.json_exits(4, "approve Acme --reason mine")), "self-approval");

    let world = World::real(KeyRing(office.path("keys")));
    let mut writer = Writer::open(&office.path("book"), world, &|_| ()).unwrap();
    let message = approvals::message(
        writer.book().unwrap().id,
        waiting["id"].as_str().unwrap().parse().unwrap(),
        Verdict::Approve,
        None,
    );
    let forged =
        Sign { proposal, verdict: Verdict::Approve, reason: None, signature: office.writer_key().sign(&message) };
    assert!(
        writer.give(Given::new("supplier-1", "person-2", &forged).unwrap()).unwrap()[1]
            .body
            .contains("forged-signature")
    );
    drop(writer);

    office.json("hold Acme --reason 'a second finding'");
    assert_eq!(code(&office.json_exits(4, &format!("approve {proposal} --as Ben"))), "proposal-closed");
    office.json("release Acme --reason 'both passed'");
    assert_eq!(office.json("reject Acme --as Ben")["outcome"], "rejected");
    assert_eq!(office.holds("Acme"), ["manual 2027-01-04"]);
    office.json("release Acme --reason 'really passed'");
    assert_eq!(office.json("approve Acme --as ben")["outcome"], "approved");
    office.json("sandbox order Acme");
    office.replays();
}
