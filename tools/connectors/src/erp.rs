//! What any ERP must do, apart from how it is reached.

use counterfoil_commands::{
    private,
    supplier::{
        Profile,
        actions::{AttachEvidence, CreateSupplier, ErpReceipt, SetStanding},
    },
};
use counterfoil_ledger::{Blob, Digest};

use crate::{Answer, Connector, Failure, Job};

pub struct Write<'a> {
    /// The effect's id, which the ERP keeps with the record.
    pub key: Digest,
    /// The supplier's case.
    pub case: &'a str,
    pub change: Change,
}

pub enum Change {
    Create(Profile),
    Attach { name: String, file: Blob },
    SetStanding(SetStanding),
}

/// Each method gives the name of the record concerned.
pub trait Erp: Send {
    fn name(&self) -> String;
    fn find(&mut self, write: &Write) -> Result<Option<String>, Failure>;
    fn write(&mut self, write: &Write) -> Result<String, Failure>;
    fn settle(&mut self) -> Result<(), Failure>;
}

/// Makes a [`Connector`] of an [`Erp`].
pub struct ErpPort<E>(pub E);

fn write_for<'a>(job: &Job<'a>) -> Result<Write<'a>, Failure> {
    let change = if let Some(CreateSupplier { profile }) = job.action()? {
        Change::Create(private::load(job.blobs, profile)?)
    } else if let Some(AttachEvidence { file, file_name }) = job.action()? {
        Change::Attach { name: private::load(job.blobs, file_name)?, file: job.blobs.get(file)? }
    } else {
        Change::SetStanding(job.action()?.ok_or_else(|| job.unsupported())?)
    };
    Ok(Write { key: job.effect.request.id, case: &job.effect.case, change })
}

fn receipt(job: &Job, record: &str, was_found: bool) -> Result<Answer, Failure> {
    let record = job.private(&record)?;
    Answer::new(&ErpReceipt { record: record.address(), was_found }, vec![record])
}

impl<E: Erp> Connector for ErpPort<E> {
    fn name(&self) -> String {
        self.0.name()
    }

    fn find(&mut self, job: &Job) -> Result<Option<Answer>, Failure> {
        self.0.find(&write_for(job)?)?.map(|record| receipt(job, &record, true)).transpose()
    }

    fn send(&mut self, job: &Job) -> Result<Answer, Failure> {
        receipt(job, &self.0.write(&write_for(job)?)?, false)
    }

    fn settle(&mut self) -> Result<(), Failure> {
        self.0.settle()
    }
}
