//! Tables that no decider reads.

use counterfoil_commands::{
    Blobs, Date, Registry, Result, Row, State,
    book::{self, Book},
    clock::DayBegan,
    effects::{Port, Requested},
    names,
    policy::Decided,
    private,
    supplier::{
        Profile,
        actions::ReminderWritten,
        bank::AccountsRecorded,
        import::{Registered, Updated},
        reminder::ChaseEnded,
    },
};
use counterfoil_ledger::Digest;
use serde::{Deserialize, Serialize};

/// A day on which the clock ticked, by its date.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Day {
    pub date: Date,
    pub first_position: u64,
}

impl Row for Day {
    const TABLE: &'static str = "days";
}

/// How often a rule has fired, by its id.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RuleCount {
    pub fired: u64,
    pub failed: u64,
}

impl Row for RuleCount {
    const TABLE: &'static str = "rule-counts";
}

/// A reminder that still matters and only reached a folder, by case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnsentMail {
    pub position: u64,
    pub on: Date,
}

impl Row for UnsentMail {
    const TABLE: &'static str = "unsent-mail";
}

/// The case that a reminder was sent for, by the first digits of its effect's id.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thread {
    pub case: String,
}

impl Row for Thread {
    const TABLE: &'static str = "threads";
}

/// A supplier, by its name, id, tax id, email address or a bank account that it has had, and then by its case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listing {
    pub case: String,
    pub name: String,
}

impl Row for Listing {
    const TABLE: &'static str = "directory";
    const IS_SEALED: bool = false;
}

impl Listing {
    pub const BY_NAME: &str = "name ";

    pub fn id_prefix(id: &str) -> String {
        format!("id {}\0", id.trim().to_lowercase())
    }

    pub fn tax_prefix(tax_id: &str) -> String {
        format!("tax {}\0", names::key(tax_id).replace(' ', ""))
    }

    pub fn email_prefix(address: &str) -> String {
        format!("mail {address}\0")
    }

    pub fn account_prefix(account: Digest) -> String {
        format!("bank {account}\0")
    }

    fn keys(case: &str, profile: &Profile) -> impl Iterator<Item = String> {
        let by_name = format!("{}{}\0{case}", Self::BY_NAME, names::key(&profile.name));
        let prefixes = [
            profile.id.as_deref().map(Self::id_prefix),
            profile.tax_id.as_deref().map(Self::tax_prefix),
            profile.email.as_deref().map(Self::email_prefix),
        ];
        prefixes.into_iter().flatten().map(move |prefix| prefix + case).chain([by_name])
    }
}

fn list(state: &mut State, case: &str, profile: Digest, blobs: &dyn Blobs) -> Result<()> {
    let profile: Profile = private::load(blobs, profile)?;
    for key in Listing::keys(case, &profile) {
        state.put(key, Listing { case: case.to_owned(), name: profile.name.clone() });
    }
    Ok(())
}

pub(crate) fn register(registry: &mut Registry) {
    registry.table::<Day>().listen(|state, DayBegan { date, .. }, entry, _| {
        if state.get::<Day>(&date.to_string())?.is_none() {
            state.put(date.to_string(), Day { date, first_position: entry.cause.unwrap_or(entry.position) });
        }
        Ok(())
    });

    registry.table::<RuleCount>().listen(|state, Decided { fired, failed, .. }, _, _| {
        fired.iter().try_for_each(|rule| state.upsert(rule, |count: &mut RuleCount| count.fired += 1))?;
        failed.iter().try_for_each(|rule| state.upsert(rule, |count: &mut RuleCount| count.failed += 1))
    });

    registry.table::<UnsentMail>().listen(|state, ReminderWritten { is_sent }, entry, _| {
        let on = state.row::<Book>(book::CASE)?.today;
        match is_sent {
            true => state.remove::<UnsentMail>(&entry.case),
            false => state.put(&*entry.case, UnsentMail { position: entry.position, on }),
        }
        Ok(())
    });
    registry.listen(|state, ChaseEnded {}, entry, _| {
        state.remove::<UnsentMail>(&entry.case);
        Ok(())
    });

    registry.table::<Thread>().listen(|state, Requested { id, port, .. }, entry, _| {
        if port == Port::Mail {
            state.put(id.short(), Thread { case: entry.case.to_string() });
        }
        Ok(())
    });

    registry.table::<Listing>().listen(|state, AccountsRecorded { accounts }, entry, _| {
        let listing = Listing { case: entry.case.to_string(), name: String::new() };
        accounts
            .into_iter()
            .for_each(|account| state.put(Listing::account_prefix(account) + &entry.case, listing.clone()));
        Ok(())
    });
    registry.listen(|state, Registered { details, .. }, entry, blobs| list(state, &entry.case, details.profile, blobs));
    registry.listen(|state, Updated { details, earlier_profile }, entry, blobs| {
        Listing::keys(&entry.case, &private::load(blobs, earlier_profile)?)
            .for_each(|key| state.remove::<Listing>(&key));
        list(state, &entry.case, details.profile, blobs)
    });
}
