#![cfg(test)]

mod stand_in;

use counterfoil_catalog::Catalog;
use counterfoil_commands::{
    Blobs, State,
    book::Book,
    effects::{Action, Effect, Port, Precedence, Requested, Trouble},
    private,
    supplier::{
        Profile,
        screening::{Hit, Screen},
    },
};
use counterfoil_connectors::{Connector, Failure, Job, erp::Health};
use counterfoil_ledger::{Blob, Digest, Time};
use counterfoil_yente::{Settings, Yente};
use serde_json::json;

use self::stand_in::{APRIL, MARCH, TOKEN, serve};

const LISTED: &str = "Varnholt Maritime Trading LLC";

struct Held(Vec<Blob>);

impl Blobs for Held {
    fn get(&self, address: Digest) -> counterfoil_commands::Result<Blob> {
        Ok(self.0.iter().find(|blob| blob.address() == address).unwrap().clone())
    }
}

fn yente(url: String, dataset: &str) -> Yente {
    Yente::new(Settings { url, dataset: dataset.into() }, Some(TOKEN.into())).unwrap()
}

fn named(name: &str) -> Profile {
    Profile { name: name.into(), id: None, email: None, country: None, tax_id: None }
}

/// Each hit, with its reason.
fn screen(yente: &mut Yente, profile: &Profile) -> Result<Vec<(Hit, String)>, Failure> {
    let (salt, action) = (&[7; 32], Screen::NAME.into());
    let blobs = &Held(vec![private::wrap(salt, profile).unwrap()]);
    let detail = serde_json::value::to_raw_value(&Screen { profile: blobs.0[0].address(), list_version: 0 }).unwrap();
    let request =
        Requested { id: Digest::of(b"x"), action, port: Port::Screener, precedence: Precedence::InTurn, detail };
    let effect =
        &Effect { case: "supplier-1".into(), position: 1, request, failures: 0, due: None, last_failure: None };
    let catalog = &Catalog::parse(counterfoil_catalog::DEFAULT, &counterfoil_commands::registry().vocabulary).unwrap();
    let (state, book) = (&State::default(), &Book::default());
    let answer = yente.send(&Job { effect, state, book, catalog, blobs, time: Time(0), salt })?;
    let (hits, blobs) = (serde_json::from_str::<Vec<Hit>>(answer.body.get()).unwrap(), Held(answer.blobs));
    let told = |hit: Hit| (hit, blobs.get(hit.entry).and_then(|_| private::load(&blobs, hit.reason)).unwrap());
    Ok(hits.into_iter().map(told).collect())
}

#[test]
fn scores_fall_into_bands() {
    let mut yente = yente(serve(MARCH, |_| {}), "made_up");
    for (profile, expected) in [
        (named(LISTED), vec![(100, true)]),
        (Profile { country: Some("Germany".into()), ..named(LISTED) }, vec![(80, true)]),
        (named("Quillmere Metals GmbH"), vec![(63, false)]),
        (named("Pellandine, Osric"), vec![(100, true)]),
        (named("O. Pellandine"), vec![(50, false)]),
        (Profile { tax_id: Some("7719402286".into()), ..named("Brindlecote Paper Ltd") }, vec![(85, true)]),
        (Profile { country: Some("Atlantis".into()), ..named("Brindlecote Paper Ltd") }, vec![]),
    ] {
        let hits = screen(&mut yente, &profile).unwrap();
        assert_eq!(hits.iter().map(|(hit, _)| (hit.score, hit.is_match)).collect::<Vec<_>>(), expected, "{hits:?}");
    }
    assert_eq!(yente.check().iter().map(|check| check.health).collect::<Vec<_>>(), [Health::Ok; 2]);
}

#[test]
fn an_entry_changes_only_with_its_entity() {
    let [mut march, mut april] = [MARCH, APRIL].map(|recording| yente(serve(recording, |_| {}), "made_up"));
    assert_eq!([march.version().unwrap(), april.version().unwrap()], ["20260301", "20260401"]);
    let best = |yente: &mut Yente, profile: Profile| screen(yente, &profile).unwrap().remove(0);
    let (before, _) = best(&mut march, Profile { country: Some("Germany".into()), ..named(LISTED) });
    let (after, reason) = best(&mut april, named(LISTED));
    assert_eq!(before.entry, after.entry);
    assert!(reason.starts_with(&format!("\"{LISTED}\" (made-1) in made_up version 20260401, name match 1.00 (")));
    let [before, after] = [march, april].map(|mut yente| best(&mut yente, named("Quillmere Metals GmbH")).0.entry);
    assert_ne!(before, after);
}

#[test]
fn a_dataset_that_is_not_wholly_indexed_clears_nobody() {
    let (url, person) = (serve(MARCH, |_| {}), named("Pellandine, Osric"));
    assert_eq!(screen(&mut yente(url.clone(), "lists"), &person).unwrap().len(), 1);
    for (dataset, words) in
        [("unloaded", "not indexed unloaded"), ("partial", "not indexed unloaded"), ("x", "no dataset")]
    {
        let mut yente = yente(url.clone(), dataset);
        assert!(screen(&mut yente, &person).unwrap_err().message.contains(words), "{dataset}");
        assert_eq!(yente.check()[0].health, Health::Failed);
    }
}

#[test]
fn an_answer_that_is_not_understood_is_a_failure() {
    for (place, value) in [
        ("", json!("<html>")),
        ("/responses", json!({})),
        ("/responses/Person/status", json!(500)),
        ("/responses/Person/query/schema", json!("Vessel")),
        ("/responses/LegalEntity/query/properties", json!({})),
        ("/responses/LegalEntity/query/properties/name", json!([])),
        ("/responses/LegalEntity/results", json!(null)),
        ("/responses/LegalEntity/results", json!([])),
        ("/responses/LegalEntity/results/0/score", json!(null)),
        ("/responses/LegalEntity/results/0/score", json!(-1)),
    ] {
        let url = serve(APRIL, |exchange| *exchange.answer.pointer_mut(place).unwrap() = value.clone());
        let message = screen(&mut yente(url, "made_up"), &named(LISTED)).unwrap_err().message;
        assert!(message.contains("not understood") || message.contains("proves nothing"), "{place}: {message}");
    }
    for (status, trouble) in [(503, Trouble::Unavailable), (429, Trouble::Unavailable), (422, Trouble::Rejected)] {
        let url = serve(APRIL, |exchange| exchange.status = status);
        assert_eq!(screen(&mut yente(url, "made_up"), &named(LISTED)).unwrap_err().trouble, trouble);
    }
}

#[test]
fn a_token_stays_secret() {
    let new = |url: &str, dataset: &str| {
        Yente::new(Settings { url: url.into(), dataset: dataset.into() }, Some("moss-kettle-9".into()))
    };
    let message = new(&serve(MARCH, |_| {}), "made_up").unwrap().version().unwrap_err().message;
    assert!(message.contains("401") && !message.contains("moss-kettle-9"), "{message}");
    assert!(new("http://yente.example", "made_up").is_err());
    assert!(new("https://yente.example", "../updatez").is_err());
}
