#![cfg(test)]

mod envelopes;
mod folders;
mod refusals;
mod servers;

use counterfoil_catalog::Catalog;
use counterfoil_commands::{
    Blobs, State,
    book::Book,
    effects::{Action, Effect, Port, Precedence, Requested},
    private,
    supplier::{Profile, actions::RequestRenewal},
};
use counterfoil_connectors::{Answer, Connector, Failure, Job};
use counterfoil_ledger::{Blob, Digest, Time};
use counterfoil_mail::Smtp;

const SENDER: &str = "buying@orrel-works.example";

struct OneBlob(Blob);

impl Blobs for OneBlob {
    fn get(&self, _: Digest) -> counterfoil_commands::Result<Blob> {
        Ok(self.0.clone())
    }
}

fn effect_id() -> Digest {
    Digest::of(b"a renewal request")
}

fn request_renewal(smtp: &mut Smtp, to: Option<&str>) -> Result<Answer, Failure> {
    let profile =
        Profile { name: "Tölvik Rör AB".into(), id: None, email: to.map(Into::into), country: None, tax_id: None };
    let (salt, action) = (&[7; 32], RequestRenewal::NAME.into());
    let blobs = &OneBlob(private::wrap(salt, &profile).unwrap());
    let detail = serde_json::value::to_raw_value(&RequestRenewal { profile: blobs.0.address(), expiry: None }).unwrap();
    let request = Requested { id: effect_id(), action, port: Port::Mail, precedence: Precedence::InTurn, detail };
    let effect =
        &Effect { case: "supplier-1".into(), position: 1, request, failures: 0, due: None, last_failure: None };
    let catalog = &Catalog::parse(counterfoil_catalog::DEFAULT, &counterfoil_commands::registry().vocabulary).unwrap();
    let (state, book) = (&State::default(), &Book::default());
    let job = Job { effect, state, book, catalog, blobs, time: Time(1_800_000_000_000), salt };
    assert!(smtp.find(&job).unwrap().is_none());
    smtp.send(&job)
}
