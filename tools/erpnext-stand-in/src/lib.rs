//! A stand-in for ERPNext 15 on loopback, with the real one's traps. A test holds it to exchanges that
//! were recorded from a running site.
//!
//! It has one company, "Example Beverages", in the United States; the items `CAN-330` and `FREIGHT`; the warehouses
//! "Stores - EB" and "Finished Goods - EB"; and the supplier groups "Raw Material" and "Services".

#![expect(clippy::expect_used, reason = "only tests use this crate, and a test that cannot be set up should stop")]

mod lists;
mod methods;
mod rules;
mod schema;
mod server;
mod site;
mod thrown;
mod users;

use std::{net::TcpListener, sync::Arc, thread};

use counterfoil_erpnext::{ErpNext, Settings};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::oneshot;

use self::{
    server::{Planned, Shared},
    site::Site,
};

pub enum Fault {
    /// The request is carried out, and the connection is closed without an answer.
    DropAnswer,
    /// The request is carried out, and never answered.
    TimeOut,
    /// 429, with these seconds in `Retry-After`. Nothing is carried out.
    TooManyRequests(u32),
    /// 503. Nothing is carried out.
    Maintenance,
    /// Runs between the commit and the answer.
    AfterCommit(Box<dyn FnOnce() + Send>),
}

/// It stops when dropped.
pub struct StandIn {
    url: String,
    shared: Arc<Mutex<Shared>>,
    _stop: oneshot::Sender<()>,
}

impl StandIn {
    /// Has the role in `docs/erp.md`, for every workflow.
    pub const TOKEN: &str = "0a1b2c3d4e5f601:9f8e7d6c5b4a301";
    pub const ADMIN_TOKEN: &str = "0a1b2c3d4e5f602:9f8e7d6c5b4a302";
    /// Has only what the supplier workflow needs.
    pub const SUPPLIER_TOKEN: &str = "0a1b2c3d4e5f603:9f8e7d6c5b4a303";
    /// May place orders and enter invoices, but cancel nothing.
    pub const BUYER_TOKEN: &str = "0a1b2c3d4e5f604:9f8e7d6c5b4a304";

    /// A site on which the key fields have been created.
    pub fn start() -> Self {
        let site = Self::start_without_key_fields();
        site.connector(Self::ADMIN_TOKEN).create_key_fields().expect("the key fields are created");
        site.shared.lock().requests.clear();
        site
    }

    pub fn start_without_key_fields() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a loopback port is free");
        let url = format!("http://{}", listener.local_addr().expect("the port is known"));
        let shared = Arc::new(Mutex::new(Shared::new(Site::new())));
        let (served, (stop, stopped)) = (shared.clone(), oneshot::channel());
        thread::spawn(move || server::serve(listener, served, stopped).expect("the server runs"));
        Self { url, shared, _stop: stop }
    }

    pub fn url(&self) -> String {
        self.url.clone()
    }

    /// The real connector, pointed at this site.
    pub fn connector(&self, token: &str) -> ErpNext {
        ErpNext::new(Settings { url: self.url(), company: None, supplier_group: None }, Some(token.to_owned()))
    }

    /// In order of name. Mail that would be sent is in "Email Queue".
    pub fn records(&self, doctype: &str) -> Vec<Value> {
        self.shared.lock().site.all(doctype).cloned().collect()
    }

    /// Enters a record as a person would, under the site's rules, and gives its name. `creation` may be given.
    pub fn insert(&self, doctype: &str, fields: Value) -> Result<String, String> {
        let site = &mut self.shared.lock().site;
        let name = site::text(&site.insert(doctype, &fields).map_err(|thrown| thrown.message)?["name"]).to_owned();
        if fields["creation"].is_string() {
            site.set(doctype, &name, "creation", fields["creation"].clone());
        }
        Ok(name)
    }

    /// Changes a record as a person would, under the site's rules.
    pub fn update(&self, doctype: &str, name: &str, fields: Value) -> Result<(), String> {
        self.shared.lock().site.update(doctype, name, &fields).map(drop).map_err(|thrown| thrown.message)
    }

    /// Sets a field past all rules, as a payment sets an invoice's `outstanding_amount`.
    pub fn force(&self, doctype: &str, name: &str, field: &str, value: Value) {
        self.shared.lock().site.set(doctype, name, field, value);
    }

    /// Whether there was such a record.
    pub fn delete(&self, doctype: &str, name: &str) -> bool {
        self.shared.lock().site.remove(doctype, name).is_ok()
    }

    /// The site's date, as `2027-03-31`. It starts as today's in UTC, by which the connector judges a release date.
    pub fn set_today(&self, date: &str) {
        self.shared.lock().site.today = date.to_owned();
    }

    /// Names new suppliers `SUP-2027-00001`, so that a repeated name is no longer refused.
    pub fn name_suppliers_by_series(&self, is_on: bool) {
        self.shared.lock().site.names_by_series = is_on;
    }

    /// Answers everything with 503 while it is on.
    pub fn set_maintenance(&self, is_on: bool) {
        self.shared.lock().is_in_maintenance = is_on;
    }

    pub fn fail_next_write(&self, fault: Fault) {
        self.fail_write(0, fault);
    }

    /// Lets `skipped` writes pass first.
    pub fn fail_write(&self, skipped: usize, fault: Fault) {
        self.shared.lock().planned = Some(Planned { skipped, counts_reads: false, fault });
    }

    /// Lets `skipped` requests of any kind pass first.
    pub fn fail_request(&self, skipped: usize, fault: Fault) {
        self.shared.lock().planned = Some(Planned { skipped, counts_reads: true, fault });
    }

    /// Calls off a fault that has not struck, and says whether there was one.
    pub fn clear_fault(&self) -> bool {
        self.shared.lock().planned.take().is_some()
    }

    /// Each request so far, as `GET /api/resource/Supplier`.
    pub fn requests(&self) -> Vec<String> {
        self.shared.lock().requests.clone()
    }
}
