//! What the supplier workflow asks of the ERP and of mail.

use counterfoil_ledger::Digest;
use serde::{Deserialize, Serialize};

use super::{Blocks, HoldKind, Stage, Supplier};
use crate::{
    At, Date, Decision, Event, Registry, Result, State,
    effects::{self, Action, Port, Precedence},
};

/// The ERP's answer to a write.
#[derive(Debug, Serialize, Deserialize)]
pub struct ErpReceipt {
    /// A private blob with the name of the record that was written. Some ERPs name records after the supplier.
    pub record: Digest,
    /// The write was found in the ERP, from an attempt whose answer was lost, and was not sent again.
    pub was_found: bool,
    /// How a supplier stood that the ERP already had.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found: Option<Found>,
}

/// A supplier's standing in the ERP.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Found {
    pub blocks: Option<Blocks>,
    pub is_disabled: bool,
}

/// How a person settled which of the ERP's suppliers one of ours is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Choice {
    /// A private blob with the record's name.
    Record(Digest),
    New,
}

/// Every ERP action ends the same way.
macro_rules! erp_action {
    ($name:literal) => {
        const NAME: &'static str = $name;
        const PORT: Port = Port::Erp;
        type Answer = ErpReceipt;

        fn answered(self, receipt: ErpReceipt, cx: &mut Decision, _: u64) -> Result<()> {
            cx.require_blob(receipt.record)
        }
    };
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CreateSupplier {
    pub profile: Digest,
    pub choice: Option<Choice>,
}

impl Action for CreateSupplier {
    erp_action!("create-supplier");

    fn precedence(&self) -> Precedence {
        Precedence::Founds
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct AttachEvidence {
    pub file: Digest,
    /// A private blob.
    pub file_name: Digest,
}

impl Action for AttachEvidence {
    erp_action!("attach-evidence");
}

/// Sets the supplier in the ERP to what its holds add up to.
#[derive(Debug, Serialize, Deserialize)]
pub struct SetStanding {
    pub blocks: Option<Blocks>,
    pub holds: Vec<HoldKind>,
    pub is_retired: bool,
}

impl Action for SetStanding {
    erp_action!("set-standing");
    const REPLACES_EARLIER: bool = true;

    fn precedence(&self) -> Precedence {
        if self.blocks.is_some() || self.is_retired { Precedence::Restricts } else { Precedence::InTurn }
    }
}

pub(super) fn set_standing(cx: &mut Decision, case: &str, cause: u64) -> Result<()> {
    let supplier = cx.state().row::<Supplier>(case)?;
    if supplier.stage != Stage::Active {
        return Ok(());
    }
    let holds = supplier.holds.iter().map(|hold| hold.kind).collect();
    let standing = SetStanding { blocks: supplier.blocks(), holds, is_retired: supplier.retired.is_some() };
    effects::request(cx, case, cause, &standing).map(drop)
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RequestRenewal {
    pub profile: Digest,
    pub expiry: Option<Date>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Mailed {
    /// A blob with the whole message.
    pub message: Digest,
    /// False if it only reached a folder.
    pub is_sent: bool,
}

impl Action for RequestRenewal {
    const NAME: &'static str = "request-renewal";
    const PORT: Port = Port::Mail;
    const REPLACES_EARLIER: bool = true;
    type Answer = Mailed;

    fn answered(self, Mailed { message, is_sent }: Mailed, cx: &mut Decision, cause: u64) -> Result<()> {
        cx.require_blob(message)?;
        cx.emit(cx.case, cause, ReminderWritten { is_sent }).map(drop)
    }
}

/// How far the last reminder got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Delivery {
    NoAddress,
    /// By the catalog, for good or until a person confirms it.
    Withheld,
    Waiting,
    WrittenNotSent,
    Sent,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ReminderWritten {
    pub is_sent: bool,
}

impl Event for ReminderWritten {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.update(at.case, |supplier: &mut Supplier| {
            if let Some(chase) = &mut supplier.insurance.chase {
                chase.delivery = if self.is_sent { Delivery::Sent } else { Delivery::WrittenNotSent };
            }
        })
    }
}

kinds!(ReminderWritten = "insurance.reminder-written");

pub(super) fn register(registry: &mut Registry) {
    registry.action::<CreateSupplier>().action::<AttachEvidence>().action::<SetStanding>();
    registry.action::<RequestRenewal>().event::<ReminderWritten>();
}
