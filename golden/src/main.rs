use counterfoil_golden::{BOOKS, folder, make, vectors};

fn main() -> anyhow::Result<()> {
    for name in BOOKS {
        make(name, &folder(name))?;
    }
    Ok(std::fs::write(folder("vectors.json"), vectors(&folder(BOOKS[0]))?)?)
}
