//! What is particular to ERPNext.

use counterfoil_commands::{
    Date,
    effects::Trouble,
    supplier::{Blocks, Profile},
};
use counterfoil_connectors::erp::{Change, Erp, InvoiceField};
use counterfoil_erpnext_stand_in::{Fault, StandIn};
use serde_json::json;

use crate::world::*;

const INVOICE: &str = "Purchase Invoice";

#[test]
fn a_hold_ends_after_its_release_date_and_ours_has_none() {
    let mut world = OverHttp::new();
    let (record, today) = (world.with_supplier(), Date::try_from(chrono::Utc::now().date_naive()).unwrap());
    for (days, blocks) in [(1, Some(Blocks::Everything)), (-1, None)] {
        world.site.update("Supplier", &record, json!({ "on_hold": 1, "release_date": today.plus(days) })).unwrap();
        assert_eq!(world.reader().supplier(KEY).unwrap().unwrap().blocks, blocks);
    }
    world.apply("hold", standing(Some(Blocks::Purchases), false)).unwrap();
    assert!(world.apply("order", order()).unwrap_err().message.contains("is blocked"));
}

#[test]
fn nothing_is_written_to_a_site_without_key_fields() {
    let mut world = OverHttp::of(StandIn::start_without_key_fields(), StandIn::ADMIN_TOKEN);
    let record = world.add_supplier("Kestrel", false);
    world.receive_cans(5);
    world.add_invoice(&record, 12_050);
    let correction = world.correction(InvoiceField::OnHold(true));
    for change in [create(KEY, "Tern"), link(KEY, &record), standing(None, true), attach("a"), transfer(1), correction]
    {
        assert!(world.erp.write(&write("effect", change)).unwrap_err().message.contains("key fields"));
    }
    assert!(world.site.requests().iter().all(|request| request.starts_with("GET")));
}

#[test]
fn a_second_write_without_a_look_up_is_stopped_by_the_key() {
    let mut world = OverHttp::new();
    world.with_supplier();
    world.receive_cans(100);
    let letter = mail("ap@example.com", "s", "b");
    let changes = [(create(KEY, "Other"), "Supplier", 1), (attach("a"), "File", 1), (letter, "Email Queue", 1)];
    for (change, doctype, count) in
        changes.into_iter().chain([(order(), "Purchase Order", 1), (transfer(1), "Stock Entry", 2)])
    {
        let write = write(doctype, change);
        let _ = (world.erp.write(&write), world.erp.write(&write));
        assert_eq!(world.site.records(doctype).len(), count, "{doctype}");
    }
}

#[test]
fn a_doubtful_country_or_address_is_left_out() {
    let mut world = OverHttp::new();
    let table = [
        ("DE", "Germany"),
        ("USA", "United States"),
        ("united kingdom", "United Kingdom"),
        ("Atlantis", ""),
        ("FR", ""),
    ];
    for (typed, known) in table {
        let (country, email) = (Some(typed.into()), Some("no address".into()));
        let profile = Profile { name: typed.into(), country, email, ..Profile::default() };
        world.apply(typed, Change::Create { supplier: typed.into(), profile }).unwrap();
        let stored = world.site.records("Supplier").into_iter().find(|one| one["name"] == typed).unwrap();
        assert_eq!((&stored["country"], &stored["email_id"]), (&json!(known), &json!(null)));
    }
}

#[test]
fn another_books_supplier_is_not_doubled() {
    let mut world = OverHttp::new();
    world.with_supplier();
    assert!(
        world.apply("other", create("other-S-1", "Kestrel Closures")).unwrap_err().message.contains("another book")
    );
}

#[test]
fn a_letter_stays_text_and_has_one_recipient() {
    let mut world = OverHttp::new();
    world.with_supplier();
    for to in ["", "a@example.com, b@example.com"] {
        assert_eq!(world.apply("refused", mail(to, "s", "b")).unwrap_err().trouble, Trouble::Rejected);
    }
    world.apply("mail", mail("ap@example.com", "A & <b>\r\nB", "<i>A & B</i>\n{{ 7 * 7 }}")).unwrap();
    let [queued] = world.site.records("Email Queue").try_into().unwrap();
    assert_eq!(queued["subject"], "A & ‹b›  B");
    assert_eq!(queued["message"], "<p>&lt;i&gt;A &amp; B&lt;/i&gt;<br>\n&#123;&#123; 7 * 7 &#125;&#125;</p>");
}

#[test]
fn a_long_file_name_keeps_its_extension() {
    let mut world = OverHttp::new();
    world.with_supplier();
    world.apply("file", attach(&format!("{}/a#1.pdf", "é".repeat(200)))).unwrap();
    assert!(world.site.records("File")[0]["file_name"].as_str().unwrap().ends_with("é_a_1.pdf"));
}

#[test]
fn a_draft_is_not_done_and_is_not_submitted_once_changed() {
    let mut world = OverHttp::new();
    world.with_supplier();
    world.site.fail_next_write(Fault::DropAnswer);
    world.apply("order", order()).unwrap_err();
    assert_eq!(world.reader().orders(Date::FIRST).unwrap(), []);
    let draft = world.site.records("Purchase Order").remove(0);
    let mut items = draft["items"].clone();
    items[0]["qty"] = 9.into();
    world.site.update("Purchase Order", draft["name"].as_str().unwrap(), json!({ "items": items })).unwrap();
    assert!(world.apply("order", order()).unwrap_err().message.contains("differs from the order"));
}

#[test]
fn an_invoice_is_not_cancelled_if_its_amendment_would_be_refused() {
    let mut world = OverHttp::new();
    let supplier = world.with_supplier();
    world.add_invoice(&supplier, 12_050);
    let (before, late) = (world.invoice(), world.correction(InvoiceField::Date(date("2024-03-05"))));
    assert!(world.apply("date", late).unwrap_err().message.contains("posting date"));
    world.apply("hold", standing(Some(Blocks::Purchases), false)).unwrap();
    let number = world.correction(InvoiceField::Number("A-2".into()));
    assert!(world.apply("number", number).unwrap_err().message.contains("supplier is held"));
    assert_eq!(world.invoice(), before);
}

#[test]
fn an_invoice_that_a_person_cancelled_is_not_brought_back() {
    let mut world = OverHttp::new();
    let supplier = world.with_supplier();
    let name = world.enter_invoice(&supplier, 1);
    let number = world.correction(InvoiceField::Number("A-2".into()));
    world.site.update(INVOICE, &name, json!({ "docstatus": 2 })).unwrap();
    assert_eq!(world.apply("number", number).unwrap_err().trouble, Trouble::Rejected);
    assert_eq!(world.site.records(INVOICE).len(), 1);
}

#[test]
fn what_is_outstanding_is_given_in_the_invoices_currency() {
    let mut world = OverHttp::new();
    let items = json!([{ "item_code": "FREIGHT", "qty": 3, "rate": 19.99 }]);
    let invoice =
        json!({ "supplier": world.with_supplier(), "currency": "EUR", "conversion_rate": 1.17, "items": items });
    world.site.insert(INVOICE, invoice).unwrap();
    assert_eq!((world.invoice().total_hundredths, world.invoice().outstanding_hundredths), (5_997, 5_997));
}

#[test]
fn lists_are_read_to_the_end() {
    let mut world = OverHttp::new();
    for n in 0..1_000 {
        world.site.insert("Supplier", json!({ "supplier_name": format!("Örtel/{n}"), "disabled": n % 2 })).unwrap();
    }
    for n in 0..501 {
        let items = json!([{ "item_code": "CAN-330", "qty": n + 1 }, { "item_code": "FREIGHT", "qty": 1 }]);
        world.site.insert("Purchase Order", json!({ "supplier": "Örtel/0", "docstatus": 1, "items": items })).unwrap();
    }
    assert_eq!(world.reader().suppliers().unwrap().len(), 1_000);
    let orders = world.reader().orders(Date::FIRST).unwrap();
    assert!(orders.iter().map(|order| (order.lines.len(), order.lines[0].quantity)).eq((1..=501).map(|n| (2, n))));
}

#[test]
fn a_backdated_order_is_seen_by_the_day_it_was_entered() {
    let mut world = OverHttp::new();
    let order = json!({
        "supplier": world.with_supplier(), "transaction_date": "2024-01-01", "creation": "2024-06-01 09:00:00",
        "docstatus": 1, "items": [{ "item_code": "CAN-330", "qty": 1 }],
    });
    world.site.insert("Purchase Order", order).unwrap();
    assert_eq!(world.reader().orders(date("2024-06-01")).unwrap()[0].entered, date("2024-06-01"));
    assert_eq!(world.reader().orders(date("2024-06-02")).unwrap(), []);
}

#[test]
fn a_refusal_is_a_plain_sentence_without_the_token() {
    let mut world = OverHttp::new();
    let message = world.apply("transfer", transfer(5)).unwrap_err().message;
    assert_eq!(message, "it answered 417 Expectation Failed: 5.0 units of Item CAN-330 needed in Stores - EB");
    let message = world.apply("echo", link(KEY, StandIn::TOKEN)).unwrap_err().message;
    assert!(message.ends_with("Supplier [token]:[token] not found"), "{message}");
}
