//! Exactly one record for every change, after every fault, at every request that the change takes.

use std::{sync::mpsc, time::Duration};

use counterfoil_commands::{effects::Trouble, supplier::Blocks};
use counterfoil_connectors::erp::{Change, Erp, InvoiceField, Write};
use counterfoil_erpnext::{KEY_FIELD, MAIL_DOCTYPE, STANDING_FIELD};
use counterfoil_erpnext_stand_in::{Fault, StandIn};
use serde_json::{Value, json};

use crate::world::*;

const TIME_LIMIT: Duration = Duration::from_millis(250);

/// What the site holds, without the times of saving.
fn contents(site: &StandIn) -> Vec<Value> {
    let types =
        ["Supplier", "File", MAIL_DOCTYPE, "Email Queue", "Purchase Order", "Stock Entry", "Bin", "Purchase Invoice"];
    let mut records: Vec<_> = types.into_iter().flat_map(|doctype| site.records(doctype)).collect();
    for record in &mut records {
        (record["modified"], record["creation"]) = (Value::Null, Value::Null);
    }
    records
}

fn prepared(prepare: fn(&mut OverHttp) -> Change) -> (OverHttp, Write) {
    let mut world = OverHttp::new();
    let write = write("the effect", prepare(&mut world));
    world.erp = world.site.connector(StandIn::TOKEN);
    (world, write)
}

/// Without a fault there must be one record with the fields `expected`. With one, the site must end up the same.
fn survives(prepare: fn(&mut OverHttp) -> Change, doctype: &str, expected: Value) {
    let (mut clean, write) = prepared(prepare);
    let before = clean.site.requests().len();
    let record = clean.attempt(&write).unwrap();
    let is_expected = |one: &Value| expected.as_object().unwrap().iter().all(|(field, value)| one[field] == *value);
    assert_eq!(clean.site.records(doctype).into_iter().filter(is_expected).count(), 1);

    let faults: [(fn() -> Fault, u32); 4] = [
        (|| Fault::DropAnswer, 0),
        (|| Fault::TimeOut, 0),
        (|| Fault::TooManyRequests(7), 7),
        (|| Fault::Maintenance, 0),
    ];
    for (at, request) in clean.site.requests()[before..].iter().enumerate() {
        for (fault, wait_seconds) in faults {
            let (mut world, write) = prepared(prepare);
            if matches!(fault(), Fault::TimeOut) {
                world.erp = world.site.connector(StandIn::TOKEN).with_time_limit(TIME_LIMIT);
            }
            world.site.fail_request(at, fault());
            // The program dies at the fault, so it makes no look-up after it.
            let failure = world.erp.find(&write).and_then(|_| world.erp.write(&write)).unwrap_err();
            assert_eq!((failure.trouble, failure.wait_seconds), (Trouble::Unavailable, wait_seconds), "{request}");
            // On a busy machine an earlier request can reach the time limit first.
            assert!(!world.site.clear_fault() || matches!(fault(), Fault::TimeOut), "{request}");
            world.erp = world.site.connector(StandIn::TOKEN);
            for _ in 0..2 {
                assert_eq!(world.attempt(&write).unwrap(), record, "{request}");
                assert_eq!(contents(&world.site), contents(&clean.site), "{request}");
            }
        }
    }
}

fn id() -> String {
    write("the effect", order()).key.to_string()
}

fn after_supplier(world: &mut OverHttp, change: Change) -> Change {
    world.with_supplier();
    change
}

fn correcting(world: &mut OverHttp, docstatus: u8, field: InvoiceField) -> Change {
    let supplier = world.with_supplier();
    world.enter_invoice(&supplier, docstatus);
    world.correction(field)
}

#[test]
fn creating() {
    let on_a_site_that_takes_repeats = |world: &mut OverHttp| {
        world.site.name_suppliers_by_series(true);
        create(KEY, "Kestrel")
    };
    survives(on_a_site_that_takes_repeats, "Supplier", json!({ "supplier_name": "Kestrel" }));
}

#[test]
fn creating_a_namesake() {
    let beside_another = |world: &mut OverHttp| {
        world.add_supplier("Kestrel", false);
        create(KEY, "Kestrel")
    };
    survives(beside_another, "Supplier", json!({ KEY_FIELD: KEY }));
}

#[test]
fn linking() {
    survives(|world| link(KEY, &world.add_supplier("Kestrel", true)), "Supplier", json!({ KEY_FIELD: KEY }));
}

#[test]
fn holding() {
    let expected = json!({ STANDING_FIELD: id(), "on_hold": 1, "hold_type": "Invoices" });
    survives(|world| after_supplier(world, standing(Some(Blocks::Purchases), false)), "Supplier", expected);
}

#[test]
fn attaching() {
    let expected = json!({ "content": "AJ+Slg==", "attached_to_name": "Kestrel Closures", "is_private": 1 });
    survives(|world| after_supplier(world, attach("coi.pdf")), "File", expected);
}

#[test]
fn mailing() {
    let expected = json!({ "recipients": "ap@example.com", "subject": "Renew" });
    survives(|world| after_supplier(world, mail("ap@example.com", "Renew", "Please.")), "Email Queue", expected);
}

#[test]
fn ordering() {
    let expected = json!({ "docstatus": 1, "status": "To Receive and Bill" });
    survives(|world| after_supplier(world, order()), "Purchase Order", expected);
}

#[test]
fn transferring() {
    let from_stock = |world: &mut OverHttp| {
        world.receive_cans(100);
        transfer(30)
    };
    survives(from_stock, "Stock Entry", json!({ "docstatus": 1, "posting_date": "2024-05-02" }));
}

#[test]
fn amending_an_invoice() {
    let expected = json!({ "docstatus": 1, "bill_no": "A-2", "posting_date": "2024-03-04", "grand_total": 120.5 });
    survives(|world| correcting(world, 1, InvoiceField::Number("A-2".into())), "Purchase Invoice", expected);
}

#[test]
fn correcting_a_draft_invoice() {
    let expected = json!({ "docstatus": 0, "bill_date": "2024-02-01", "posting_date": "2024-03-04" });
    survives(|world| correcting(world, 0, InvoiceField::Date(date("2024-02-01"))), "Purchase Invoice", expected);
}

#[test]
fn holding_an_invoice() {
    let expected = json!({ "docstatus": 1, "on_hold": 1 });
    survives(|world| correcting(world, 1, InvoiceField::OnHold(true)), "Purchase Invoice", expected);
}

#[test]
fn a_hook_runs_after_the_commit_and_before_the_answer() {
    let site = StandIn::start();
    let ((reached, is_reached), (resume, is_resumed)) = (mpsc::channel(), mpsc::channel::<()>());
    let hook = move || reached.send(()).map(|()| is_resumed.recv().unwrap()).unwrap();
    site.fail_next_write(Fault::AfterCommit(Box::new(hook)));
    let mut erp = site.connector(StandIn::TOKEN);
    let writer = std::thread::spawn(move || erp.write(&write("create", create(KEY, "Kestrel"))));
    is_reached.recv().unwrap();
    assert_eq!((site.records("Supplier").len(), writer.is_finished()), (1, false));
    resume.send(()).unwrap();
    assert_eq!(writer.join().unwrap().unwrap(), "Kestrel");
}
