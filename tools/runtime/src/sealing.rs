use counterfoil_commands::{
    Message,
    book::{SEALS, Sealed},
};
use counterfoil_ledger::{self as ledger, Seal, Trust};
use counterfoil_projections::fingerprints;
use counterfoil_replay::replay;

use crate::{Error, Given, Result, Writer};

impl Writer {
    /// Seals the book as it is. It is replayed first, so a seal never vouches for what an auditor would reject, and
    /// the projections that it states owe nothing to the cache.
    pub fn seal(&mut self, actor: &str, progress: &(dyn Fn(u64) + Sync)) -> Result<Seal> {
        let now = self.tick()?;
        let (store, last) =
            self.read(|book| Ok::<_, ledger::Error>((book.log.store().clone(), book.log.entry(book.log.size() - 1)?)))?;
        let replayed = replay(store, self.world.registry.clone(), &Trust::default(), progress)?;
        let trouble = replayed.divergence.as_ref().map(ToString::to_string).or(replayed.obstacle);
        let trouble = trouble.or(replayed
            .projections
            .differing
            .first()
            .map(|one| format!("the projection {} differs", one.name)));
        if let Some(trouble) = trouble {
            return Err(Error::DoesNotReplay(trouble));
        }
        let mut tree = replayed.verified.tree;
        if last.kind != Sealed::KIND {
            let sealed = Sealed { position: tree.size(), projections: fingerprints(&replayed.machine)? };
            tree.push(self.step(Given::new(SEALS, actor, &sealed)?, now)?[0].id);
            self.sync()?;
        }
        Ok(Seal::sign(replayed.verified.identity.book, &tree, &self.key))
    }
}
