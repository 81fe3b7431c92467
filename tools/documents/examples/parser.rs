//! The child side of `Parser`. The tests run it.

fn main() -> std::io::Result<()> {
    counterfoil_documents::serve_one(std::io::stdin().lock(), std::io::stdout().lock())
}
