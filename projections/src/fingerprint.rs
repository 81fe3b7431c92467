use counterfoil_commands::{Machine, Result, State, Table, book::Fingerprint};
use counterfoil_ledger::Digest;
use sha2::{Digest as _, Sha256};

/// Hashes a table's keys and rows in key order, each after its length.
pub fn fingerprint(state: &State, table: &Table) -> Result<Fingerprint> {
    let mut hasher = Sha256::new();
    for row in state.json_rows(table.name) {
        let (key, json) = row?;
        for part in [key.as_bytes(), &json] {
            hasher.update((part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
    }
    Ok(Fingerprint { name: table.name.to_owned(), version: table.version, digest: Digest(hasher.finalize().into()) })
}

/// The fingerprints that a sealing entry states.
pub fn fingerprints(machine: &Machine) -> Result<Vec<Fingerprint>> {
    let sealed = machine.registry.tables.iter().filter(|table| table.is_sealed);
    sealed.map(|table| fingerprint(&machine.state, table)).collect()
}
