//! Setting a site up, and checking it.

use counterfoil_connectors::erp::{Erp, Health};
use counterfoil_erpnext::{ErpNext, KEY_FIELD, MAIL_DOCTYPE, Settings};
use counterfoil_erpnext_stand_in::{Fault, StandIn};
use serde_json::json;

fn found(site: &StandIn, token: &str, health: Health) -> Vec<String> {
    site.connector(token).check().into_iter().filter(|check| check.health == health).map(|check| check.what).collect()
}

#[test]
fn key_fields_are_made_once_wherever_a_run_stops() {
    let made = StandIn::start_without_key_fields().connector(StandIn::ADMIN_TOKEN).create_key_fields().unwrap();
    assert_eq!(made.len(), 8, "{made:?}");
    for at in 0..made.len() {
        let site = StandIn::start_without_key_fields();
        let mut admin = site.connector(StandIn::ADMIN_TOKEN);
        site.fail_write(at, Fault::DropAnswer);
        admin.create_key_fields().unwrap_err();
        assert_eq!(admin.create_key_fields().unwrap(), made[at + 1..]);
        assert!(admin.create_key_fields().unwrap().is_empty());
    }
}

#[test]
fn a_site_without_key_fields_fails_and_only_an_administrator_mends_it() {
    let site = StandIn::start_without_key_fields();
    assert_eq!(found(&site, StandIn::TOKEN, Health::Failed), ["Supplier key field", "File key field"]);
    assert!(site.connector(StandIn::TOKEN).create_key_fields().unwrap_err().message.contains("System Manager"));
}

#[test]
fn what_was_undone_by_hand_is_noticed_and_mended() {
    let site = StandIn::start();
    site.update("Custom Field", &format!("File-{KEY_FIELD}"), json!({ "unique": 0 })).unwrap();
    site.update("Notification", MAIL_DOCTYPE, json!({ "enabled": 0 })).unwrap();
    site.update("DocType", MAIL_DOCTYPE, json!({ "permissions": [] })).unwrap();
    assert_eq!(found(&site, StandIn::TOKEN, Health::Failed), ["File key field"]);
    assert_eq!(site.connector(StandIn::ADMIN_TOKEN).create_key_fields().unwrap().len(), 3);
    assert!(found(&site, StandIn::TOKEN, Health::Failed).is_empty());
}

#[test]
fn too_few_and_too_many_rights_are_found_without_a_write() {
    let site = StandIn::start();
    assert_eq!(found(&site, StandIn::TOKEN, Health::Warning), ["Counterfoil Mail notification"]);
    assert_eq!(found(&site, StandIn::ADMIN_TOKEN, Health::Warning), ["deleting", "changing permissions", "paying"]);
    assert_eq!(found(&site, StandIn::BUYER_TOKEN, Health::Failed), ["Supplier rights"]);
    assert!(found(&site, StandIn::SUPPLIER_TOKEN, Health::Failed).is_empty());
    assert!(found(&site, StandIn::SUPPLIER_TOKEN, Health::Warning).contains(&"Purchase Order rights".to_owned()));
    assert!(site.requests().iter().all(|request| request.starts_with("GET")));
}

#[test]
fn a_question_without_an_answer_is_never_ok() {
    let site = StandIn::start();
    let all_well = found(&site, StandIn::TOKEN, Health::Ok).len();
    let requests = site.requests();
    for (at, request) in requests.iter().enumerate().filter(|(_, request)| !request.contains("Notification")) {
        site.fail_request(at, Fault::Maintenance);
        assert!(found(&site, StandIn::TOKEN, Health::Ok).len() < all_well, "{request}");
    }
}

#[test]
fn a_token_is_taken_as_typed_and_never_shown() {
    let site = StandIn::start();
    assert_eq!(
        site.connector(&format!(" token {}\n", StandIn::TOKEN)).check()[0].detail,
        "it is counterfoil@example.com"
    );
    for token in ["hunter2", "hunter2:hunter3", "hunter2:hun\nter3", ""] {
        let [check] = site.connector(token).check().try_into().unwrap();
        assert!(check.health == Health::Failed && !check.detail.contains("hunter"), "{check:?}");
    }
}

#[test]
fn a_supplier_group_that_the_site_lacks_fails() {
    let site = StandIn::start();
    let settings = Settings { url: site.url() + "/", company: None, supplier_group: Some("Nope".into()) };
    let checks = ErpNext::new(settings, Some(StandIn::TOKEN.into())).check();
    assert!(checks.iter().any(|check| check.what == "Supplier Group" && check.health == Health::Failed));
}
