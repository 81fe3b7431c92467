//! Holds the stand-in to exchanges recorded from Frappe 15.72.4 with ERPNext 15.71.1.
//!
//! The fixture keeps each request whole. Of an answer it keeps the status, `exc_type`, and the fields that carry
//! meaning; times, hashes and random names are left out.

use counterfoil_connectors::http;
use counterfoil_erpnext_stand_in::{Fault, StandIn};
use serde_json::{Value, json};

const SUPPLIERS: [&str; 3] = ["Northwind Packaging Ltd", "Contoso Glass", "Tailspin Caps"];

/// What was done to the site, unrecorded, before an exchange.
fn prepare(site: &StandIn, id: &str) {
    let northwind = |fields| site.update("Supplier", SUPPLIERS[0], fields).unwrap();
    let insert = |doctype, fields| drop(site.insert(doctype, fields).unwrap());
    match id {
        "09a" => site.name_suppliers_by_series(true),
        "10" => site.name_suppliers_by_series(false),
        "16" => {
            for doctype in ["Purchase Order", "Stock Entry", "File"] {
                insert("Custom Field", json!({ "dt": doctype, "fieldname": "custom_outbox_key", "unique": 1 }));
            }
            let items = json!([{ "item_code": "CAN-330", "qty": 1000, "t_warehouse": "Stores - EB" }]);
            insert("Stock Entry", json!({ "docstatus": 1, "items": items }));
        }
        "19" => {
            insert(
                "Purchase Order",
                json!({ "supplier": SUPPLIERS[0], "items": [{ "item_code": "CAN-330", "qty": 1 }] }),
            );
            northwind(json!({ "on_hold": 1, "hold_type": "All" }));
        }
        "19d" => northwind(json!({ "on_hold": 0, "disabled": 1 })),
        "19e" => northwind(json!({ "disabled": 0, "is_frozen": 1 })),
        "19f" => northwind(json!({ "is_frozen": 0, "on_hold": 1, "release_date": "2027-01-01" })),
        "22" => {
            for n in 1..23_usize {
                let freight = json!({ "item_code": "FREIGHT", "qty": n % 4 + 1, "rate": 120.5 + n as f64 });
                let cans = json!({ "item_code": "CAN-330", "qty": 10, "rate": 2.5 });
                let invoice = json!({
                    "supplier": SUPPLIERS[n % 3], "bill_no": format!("INV-{}", 1000 + n), "bill_date": "2027-01-01",
                    "docstatus": u8::from(n < 22),
                    "items": if n % 2 == 1 { vec![freight, cans] } else { vec![freight] },
                });
                insert("Purchase Invoice", invoice);
            }
        }
        "48" => site.fail_request(0, Fault::Maintenance),
        "49" => site.fail_request(0, Fault::TooManyRequests(1449)),
        _ => {}
    }
}

/// Whether `ours` has all that was recorded. Frappe writes an empty field as null or as "".
fn agrees(recorded: &Value, ours: &Value) -> bool {
    match (recorded, ours) {
        (Value::Object(fields), Value::Object(_)) => fields.iter().all(|(name, value)| agrees(value, &ours[name])),
        (Value::Array(theirs), Value::Array(ours)) => {
            theirs.len() == ours.len() && theirs.iter().zip(ours).all(|(one, other)| agrees(one, other))
        }
        _ => recorded == ours || [recorded, ours].iter().all(|value| value.is_null() || **value == ""),
    }
}

#[test]
fn the_stand_in_answers_as_the_real_site_did() {
    let site = StandIn::start_without_key_fields();
    site.set_today("2027-01-02");
    let client = http::client(&site.url().parse().unwrap(), true, std::time::Duration::from_secs(30)).unwrap();
    let (runtime, mut held, mut passed_over, mut wrong) = (http::runtime().unwrap(), 0, vec![], vec![]);
    let mut first_version = Value::Null;
    for line in include_str!("../fixtures/exchanges.jsonl").lines() {
        let mut exchange: Value = serde_json::from_str(line).unwrap();
        let text = |field: &str| exchange[field].as_str().unwrap_or_default().to_owned();
        let (name, user, method, path) = (text("id"), text("user"), text("method"), text("path"));
        let id = name.split('_').next().unwrap();
        // The connector speaks version 1 of the API, so the stand-in serves no other.
        if path.starts_with("/api/v2/") {
            passed_over.push(id.to_owned());
            continue;
        }
        prepare(&site, id);
        if let Some(modified) = exchange["body"].get_mut("modified") {
            *modified = first_version.clone();
        }
        let mut request = client.request(method.parse().unwrap(), site.url() + &path);
        let token = match user.as_str() {
            "admin" => StandIn::ADMIN_TOKEN,
            "supplier" => StandIn::SUPPLIER_TOKEN,
            "buyer" => StandIn::BUYER_TOKEN,
            _ => "not:known",
        };
        if !user.is_empty() {
            request = request.header("authorization", format!("token {token}"));
        }
        request = match &exchange["body"] {
            Value::Null => request,
            Value::String(form) => request.body(form.clone()),
            body => request.json(body),
        };
        let mut ours = runtime.block_on(async {
            let response = request.send().await.unwrap();
            let retry_after = response.headers().get("retry-after").map(|seconds| seconds.to_str().unwrap().to_owned());
            let (status, body) = (response.status().as_u16(), response.text().await.unwrap());
            let answer = serde_json::from_str(&body).unwrap_or(Value::String(body));
            json!({ "status": status, "retry_after": retry_after, "answer": answer })
        });
        if ["status", "retry_after", "answer"].iter().all(|part| agrees(&exchange[part], &ours[part])) {
            held += 1;
        } else {
            wrong.push(format!("{name}\n  recorded {} {}\n  ours {ours}", exchange["status"], exchange["answer"]));
        }
        if id == "01" {
            first_version = ours["answer"]["data"]["modified"].take();
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!((held, passed_over.join(" ").as_str()), (86, "09d 12d 47"));
}
