use std::{sync::Arc, time::Duration};

use counterfoil_commands::{
    Date,
    supplier::{
        Profile,
        import::{Details, ImportRow},
    },
};
use counterfoil_ledger::Time;
use counterfoil_runtime::{Clock, Founding, Given, SystemClock, World, Writer};

use super::*;

#[test]
fn a_supplier_is_chased_held_and_released() {
    let office = Office::with("Acme Ltd,a@acme.example,2027-03-31");
    assert_eq!(office.json("advance --to 2027-02-23")["reminders"], 0);
    assert_eq!(office.json("advance --to 2027-02-24")["mail_written_not_sent"], 1);
    assert_eq!(office.json("outbox")[0]["state"], "written, not sent");
    office.json("advance --to 2027-03-31");
    office.json("sandbox order Acme");

    office.json("advance --to 2027-04-10");
    assert_eq!(office.holds("Acme"), ["insurance 2027-04-01"]);
    office.exits(4, "sandbox order Acme");

    office.certificate("ACME Limited", "2027-04-10", "2028-04-09");
    assert_eq!(office.json("submit certificate.txt --supplier Acme")["outcome"], "accepted");
    assert_eq!(office.json("submit certificate.txt --supplier Acme")["outcome"], "unchanged");
    office.json("sandbox order Acme");
    assert_eq!(office.json("outbox"), json!([]));
    assert_eq!(office.holds("Acme --as-of 2027-04-09"), ["insurance 2027-04-01"]);
    assert_eq!(office.holds("Acme --as-of 2028-04-10"), ["insurance 2028-04-10"]);
    office.replays();

    let log = files_in(&office.path("book/log")).iter().flat_map(|file| fs::read(file).unwrap()).collect::<Vec<_>>();
    let log = String::from_utf8_lossy(&log).to_lowercase();
    assert!(
        log.contains("hold.placed") && !["acme", "\"ada\"", "list.csv", "mutual"].iter().any(|name| log.contains(name))
    );
}

#[test]
fn a_lapsed_supplier_is_held_at_once_and_an_undated_one_after_thirty_days() {
    let office = Office::with("Lapsed,,2026-05-01\nUndated,,\nLast Day,,2027-01-04");
    assert_eq!(office.holds("Lapsed"), ["insurance 2027-01-04"]);
    assert_eq!(office.holds("'Last Day'"), NO_HOLDS);
    office.json("advance --to 2027-02-03");
    assert_eq!(office.holds("Undated"), NO_HOLDS);
    office.json("advance --to 2027-02-04");
    assert_eq!(office.holds("Undated"), ["insurance 2027-02-04"]);
    office.turns_away("advance --to 2027-02-01", "never goes back");
}

#[test]
fn only_a_valid_certificate_releases() {
    let office = Office::with("Acme Ltd,,2026-12-01");
    office.write("later.csv", "name,expiry\nAcme Ltd,2030-01-01\n");
    assert_eq!(office.json("import suppliers later.csv --yes")["updated"], 1);
    office.catalog("held && verified", "held");
    office.json("catalog activate catalog.toml --yes");
    assert_eq!(office.json_exits(4, "release Acme --reason please")["refusal"]["code"], "needs-evidence");
    for (insured, effective, expires, code) in
        [("Acme LLC", "2027-01-01", "2027-12-31", "wrong-insured"), ("Acme Ltd", "2026-01-04", "2027-01-03", "expired")]
    {
        office.certificate(insured, effective, expires);
        let receipt = office.json_exits(4, "submit certificate.txt --supplier Acme");
        assert_eq!((&receipt["outcome"], &receipt["refusal"]["code"]), (&json!("quarantined"), &json!(code)));
    }
    for expires in ["2026-06-30", "when cancelled", "2027-01-02\nExpiration Date: 2029-01-01"] {
        office.certificate("Acme Ltd", "2027-01-01", expires);
        assert_eq!(office.json("submit certificate.txt --supplier Acme")["outcome"], "parked", "{expires}");
    }
    office.certificate("Acme Ltd", "01/02/2027", "01/02/2028");
    office.turns_away("submit certificate.txt --supplier Acme", "--dates");
    office.json("submit certificate.txt --supplier Acme --dates dmy");
    office.json("advance --to 2027-01-31");
    assert_eq!(office.holds("Acme"), ["insurance 2027-01-04"], "the cover has not begun");
    office.json("advance --to 2027-02-01");
    assert_eq!(office.holds("Acme"), NO_HOLDS);
    office.replays();
}

#[test]
fn holds_stack_and_a_certificate_lifts_only_its_own() {
    let office = Office::with("Acme,,2026-12-01");
    office.json("hold Acme --reason dispute --blocks payments");
    assert_eq!(office.json("sandbox show Acme")[0]["blocks"], "everything");
    office.certificate("Acme", "2027-01-01", "2027-12-31");
    assert_eq!(office.json("submit certificate.txt --supplier Acme")["can_buy"], true);
    assert_eq!(office.json("sandbox show Acme")[0]["blocks"], "payments");

    office.json("retire Acme --reason ended");
    office.exits(4, "sandbox order Acme");
    assert_eq!(office.json("advance --to 2028-06-01")["held"], json!([]));
    office.json("reinstate Acme --reason back");
    assert_eq!(office.holds("Acme"), ["manual 2027-01-04", "insurance 2028-06-01"]);
}

#[test]
fn a_hold_outlasts_an_outage_of_the_erp() {
    let office = Office::with("Acme,,2027-01-04");
    office.json("sandbox outage on");
    office.exits(3, "advance --to 2027-01-05");
    assert_eq!(office.json("status Acme")["erp_agrees"], false);
    (2..=10).for_each(|_| drop(office.exits(3, "tick")));
    assert_eq!((&office.json("outbox")[0]["state"], office.count("effect.failure")), (&json!("dead"), 10));
    office.json("sandbox outage off");
    office.exits(3, "tick");
    office.json("advance --to 2027-01-06");
    office.exits(4, "sandbox order Acme");
}

#[test]
fn due_work_that_overflows_a_step_is_finished_before_anything_else() {
    let office = Office::with(&(0..1_100).map(|number| format!("Firm {number},,2027-01-31\n")).collect::<String>());
    assert_eq!(office.json("advance --to 2027-02-01")["held"].as_array().unwrap().len(), 1_100);
    office.json("advance --to 2027-02-02");
    office.catalog("reminders == 0", "reminders < 9");
    assert_eq!(office.json("catalog activate catalog.toml --yes")["reminders_without_address"], 1_100);
    let backlogs = office.json("log --type clock.backlog").to_string();
    assert!(
        backlogs.contains(r#""is_behind":true,"review":null"#) && backlogs.contains("next_case"),
        "both overflowed"
    );
    office.replays();
}

struct TenDaysAgo;

impl Clock for TenDaysAgo {
    fn now(&self) -> Time {
        Time(SystemClock.now().0 - 10 * 86_400_000)
    }

    fn sleep(&self, _: Duration) {}
}

#[test]
fn on_a_real_clock_an_expiry_counts_though_nothing_has_ticked() {
    let office = Office::empty();
    let world = World { clock: Arc::new(TenDaysAgo), ..World::real(KeyRing(office.path("keys"))) };
    let [founder, currency, time_zone, catalog] =
        ["Ada", "USD", "Pacific/Auckland", counterfoil_catalog::DEFAULT].map(String::from);
    let founding = Founding {
        start: None,
        founder,
        company: None,
        currency,
        time_zone,
        catalog,
        seeds: [[1; 32], [2; 32], [3; 32]],
    };
    let mut writer = Writer::create(&office.path("book"), world, founding).unwrap();
    let expiry: Date = writer.book().unwrap().today.plus(3);
    let profile = writer.private(&Profile { name: "Acme".into(), ..Profile::default() }).unwrap();
    let row = ImportRow {
        line: 2,
        details: Details { profile: profile.address(), has_email: false, tier: None },
        expiry: Some(expiry),
    };
    writer.give(Given::new("supplier-1", "person-1", &row).unwrap().with([profile])).unwrap();
    drop(writer);

    let held = [format!("insurance {}", expiry.plus(1))];
    assert_eq!((office.holds("Acme"), office.count("hold.placed")), (held.to_vec(), 0));
    assert_eq!(office.json("status")[0]["can_buy"], false);
    assert!(office.exits(0, "why Acme").contains("no tick has placed it"));
    office.turns_away("advance --to 2999-01-01", "real clock");
    office.json("tick");
    assert_eq!((office.holds("Acme"), office.count("hold.placed")), (held.to_vec(), 1));
    office.replays();
}
