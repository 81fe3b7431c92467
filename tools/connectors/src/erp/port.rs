//! Makes a [`Connector`] of an [`Erp`].

use counterfoil_commands::{
    private,
    supplier::{
        Profile,
        actions::{AttachEvidence, Choice, CreateSupplier, ErpReceipt, Found, Mailed},
    },
};
use counterfoil_ledger::{Blob, Digest};

use super::{Candidates, Change, Erp, ErpSupplier, Link, Write};
use crate::{Answer, Connector, Failure, Job, mail::Letter};

/// What the ERP keeps with a supplier. Several books can share one ERP.
pub fn supplier_key(book: Digest, case: &str) -> String {
    format!("{}-{case}", book.short())
}

pub struct ErpPort {
    erp: Box<dyn Erp>,
    /// Read once for all the suppliers that are created together.
    candidates: Option<Candidates>,
}

impl ErpPort {
    pub fn new(erp: Box<dyn Erp>) -> Self {
        Self { erp, candidates: None }
    }

    /// Links the supplier that the ERP already has, or else creates one.
    fn found(
        &mut self,
        job: &Job,
        CreateSupplier { profile, choice }: CreateSupplier,
        supplier: String,
    ) -> Result<Change, Failure> {
        let profile: Profile = private::load(job.blobs, profile)?;
        let Some(reader) = self.erp.reader().filter(|_| choice != Some(Choice::New)) else {
            return Ok(Change::Create { supplier, profile });
        };
        let candidates = self.candidates.take().map_or_else(|| reader.suppliers().map(Candidates::new), Ok)?;
        let candidates = self.candidates.insert(candidates);
        let record = match (choice, candidates.link(&supplier, &profile)) {
            (Some(Choice::Record(record)), _) => private::load(job.blobs, record)?,
            (_, Link::Found(found)) => found.record.clone(),
            (_, Link::Missing) => return Ok(Change::Create { supplier, profile }),
            (_, Link::Doubtful(doubtful)) => {
                let each: Vec<_> =
                    doubtful.iter().take(5).map(|one| format!("{} ({})", one.record, one.name)).collect();
                return Err(Failure::rejected(format!(
                    "it may be {}; settle that with `counterfoil link`",
                    each.join(" or ")
                )));
            }
        };
        candidates.claim(&record, &supplier);
        Ok(Change::Link { supplier, record })
    }

    fn answer(&mut self, job: &Job, record: &str, was_found: bool, is_new: bool) -> Result<Answer, Failure> {
        if let Some(letter) = Letter::of(job)? {
            let message = Blob::new(letter.to_message(job, None)?);
            return Answer::new(&Mailed { message: message.address(), is_sent: true }, vec![message]);
        }
        let mut found = None;
        if !is_new
            && job.action::<CreateSupplier>()?.is_some()
            && let Some(reader) = self.erp.reader()
        {
            let theirs =
                reader.supplier(&supplier_key(job.book.id, &job.effect.case))?.filter(|one| !one.has_our_standing);
            found = theirs.map(|ErpSupplier { blocks, is_disabled, .. }| Found { blocks, is_disabled });
        }
        let record = job.private(&record)?;
        Answer::new(&ErpReceipt { record: record.address(), was_found, found }, vec![record])
    }
}

fn write_for(job: &Job) -> Result<Write, Failure> {
    let supplier = supplier_key(job.book.id, &job.effect.case);
    let change = if let Some(CreateSupplier { profile, .. }) = job.action()? {
        Change::Create { supplier, profile: private::load(job.blobs, profile)? }
    } else if let Some(AttachEvidence { file, file_name }) = job.action()? {
        Change::Attach { supplier, name: private::load(job.blobs, file_name)?, file: job.blobs.get(file)? }
    } else if let Some(Letter { to, subject, body, .. }) = Letter::of(job)? {
        Change::Mail { supplier, to, subject, body }
    } else {
        Change::SetStanding { supplier, standing: job.action()?.ok_or_else(|| job.unsupported())? }
    };
    Ok(Write { key: job.effect.request.id, change })
}

impl Connector for ErpPort {
    fn name(&self) -> String {
        self.erp.name()
    }

    fn find(&mut self, job: &Job) -> Result<Option<Answer>, Failure> {
        self.erp.find(&write_for(job)?)?.map(|record| self.answer(job, &record, true, false)).transpose()
    }

    fn send(&mut self, job: &Job) -> Result<Answer, Failure> {
        let mut write = write_for(job)?;
        if let (Some(create), Change::Create { supplier, .. }) = (job.action()?, &write.change) {
            write.change = self.found(job, create, supplier.clone())?;
        }
        match self.erp.write(&write) {
            Ok(record) => self.answer(job, &record, false, matches!(write.change, Change::Create { .. })),
            // An ERP validates before it looks for a duplicate, so even a refusal can mean that it is done.
            Err(failure) => {
                self.candidates = None;
                self.find(job).ok().flatten().ok_or(failure)
            }
        }
    }

    fn settle(&mut self) -> Result<(), Failure> {
        self.erp.settle()
    }
}
