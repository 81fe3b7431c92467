//! A supplier's lifecycle. Each supplier is one case, such as `supplier-12`, and every hold on it lives in that stream.
//!
//! ```text
//! on file --- the catalog says "remind" ----> on file, and asked for a certificate
//!         --- the catalog says "hold" ------> held for insurance --- a valid certificate ---> on file
//!         --- a person holds it ------------> held by hand ------- a signed release --------> on file
//!         --- a person retires it ----------> retired ------------ a signed reinstatement --> on file
//! ```
//!
//! Holds of different kinds stack, and the ERP is set to what they add up to.

pub mod actions;
pub mod certificate;
mod cover;
pub mod holds;
pub mod import;
pub mod insurance;
pub mod reading;
pub mod retirement;

use std::sync::Arc;

use counterfoil_ledger::Digest;
use serde::{Deserialize, Serialize};

pub use self::{
    cover::{Chase, Coverage, Insurance, Period, Position},
    holds::{Blocks, Hold, HoldKind},
};
use crate::{Date, Decision, Error, Registry, Result, Row};

pub const SORT: &str = "supplier";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Supplier {
    /// A private blob with the [`Profile`].
    pub profile: Digest,
    pub has_email: bool,
    /// 1 is the highest risk.
    pub tier: Option<u8>,
    pub on_file_since: Date,
    pub retired: Option<retirement::Retirement>,
    /// At most one of each kind.
    pub holds: Vec<Hold>,
    pub insurance: Insurance,
    /// The files that were accepted as evidence.
    pub documents: Vec<Digest>,
}

impl Row for Supplier {
    const TABLE: &'static str = "suppliers";
}

impl Supplier {
    pub fn hold(&self, kind: HoldKind) -> Option<&Hold> {
        self.holds.iter().find(|hold| hold.kind == kind)
    }

    /// What the holds add up to.
    pub fn blocks(&self) -> Option<Blocks> {
        self.holds.iter().map(|hold| hold.blocks).reduce(Blocks::and)
    }

    pub fn can_buy(&self) -> bool {
        self.retired.is_none() && matches!(self.blocks(), None | Some(Blocks::Payments))
    }
}

/// Who a supplier is. None of it enters the log.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub name: String,
    /// What the company's own systems call the supplier.
    pub id: Option<String>,
    pub email: Option<String>,
    pub country: Option<String>,
    pub tax_id: Option<String>,
}

/// The supplier that the input is about.
fn concerned(cx: &Decision) -> Result<Arc<Supplier>> {
    cx.state().get(cx.case)?.ok_or_else(|| Error::Invalid(format!("{} is not a supplier", cx.case)))
}

pub(crate) fn register(registry: &mut Registry) {
    registry.table::<Supplier>();
    actions::register(registry);
    certificate::register(registry);
    holds::register(registry);
    import::register(registry);
    insurance::register(registry);
    retirement::register(registry);
}
