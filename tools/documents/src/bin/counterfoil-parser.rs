//! The child's side of `Parser`, for callers that have no program of their own to host it.

fn main() -> std::io::Result<()> {
    counterfoil_documents::serve_one(std::io::stdin().lock(), std::io::stdout().lock())
}
