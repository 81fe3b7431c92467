use std::{fs, path::Path};

use anyhow::{Context, Result};
use counterfoil_commands::{
    approvals::{self, Sign},
    effects::Requested,
    read,
};
use counterfoil_ledger::{
    Digest, Folder, Log, Store,
    merkle::{Tree, prove_consistency, prove_inclusion},
};
use serde_json::json;

/// Tree sizes on both sides of powers of two.
const SIZES: [usize; 6] = [1, 2, 3, 7, 8, 13];

/// Examples of all that `docs/format.md` specifies, from the golden book in `folder`.
pub fn vectors(folder: &Path) -> Result<String> {
    let store = Folder::at(folder.join("book"));
    let log = Log::open(store.clone(), None)?;
    let entries = (0..log.size()).map(|position| log.entry(position)).collect::<Result<Vec<_>, _>>()?;
    let (ids, identity): (Vec<Digest>, _) = (entries.iter().map(|entry| entry.id).collect(), log.identity());
    let sizes = || SIZES.into_iter().chain([ids.len()]);

    let first =
        |entry: &counterfoil_ledger::Entry| json!({ "bytes": hex::encode(entry.clone().encode()), "id": entry.id });
    let roots = sizes().map(|size| json!({ "size": size, "root": Tree::of(&ids[..size]).root() }));
    let inclusion = sizes().flat_map(|size| [(0, size), (size / 2, size), (size - 1, size)]).skip(2);
    let inclusion = inclusion
        .map(|(index, size)| json!({ "index": index, "size": size, "proof": prove_inclusion(&ids[..size], index) }));
    let consistency = sizes().flat_map(|old| [(old, 13), (old, ids.len())]).filter(|(old, new)| old < new);
    let consistency = consistency
        .map(|(old, new)| json!({ "old_size": old, "size": new, "proof": prove_consistency(&ids[..new], old) }));

    let signature = store.scan(store.spans()?[0])?.next_commit()?.context("the log is empty")?.signature;
    let sign: Sign = entries.iter().find_map(|entry| read(entry).transpose()).context("nobody signed")??;
    let approval = approvals::message(identity.book, ids[sign.proposal as usize], sign.verdict, sign.reason);
    let request = entries.iter().find_map(|entry| Some((entry, read::<Requested>(entry).ok()??)));
    let (entry, request) = request.context("no effect was requested")?;

    let vectors = json!({
        "book": identity.book,
        "writer": identity.writer,
        "first_entries": entries[..3].iter().map(first).collect::<Vec<_>>(),
        "first_commit": { "message": hex::encode(identity.commit_message(1, ids[0])), "signature": signature },
        "first_approval": { "message": hex::encode(approval), "signature": sign.signature },
        "first_effect": { "case": entry.case, "action": request.action, "ordinal": 1, "id": request.id },
        "ids": ids,
        "roots": roots.collect::<Vec<_>>(),
        "inclusion_proofs": inclusion.collect::<Vec<_>>(),
        "consistency_proofs": consistency.collect::<Vec<_>>(),
        "seal": fs::read_to_string(folder.join("seal.txt"))?,
        "verifier_key": identity.verifier_key().to_string(),
    });
    Ok(format!("{vectors:#}\n"))
}
