//! With no argument, makes every book again. With `--record`, first asks the real model again.

use counterfoil_golden::{BOOKS, RECORDED, folder, make, vectors};

fn main() -> anyhow::Result<()> {
    let is_recording = std::env::args().any(|argument| argument == "--record");
    for name in BOOKS {
        make(name, &folder(name), is_recording && name == RECORDED)?;
    }
    Ok(std::fs::write(folder("vectors.json"), vectors(&folder(BOOKS[0]))?)?)
}
