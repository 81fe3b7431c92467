//! Proofs list sibling hashes from the bottom of the tree up, as in RFC 6962, sections 2.1.1 and 2.1.2.

use super::{Tree, node_hash};
use crate::Digest;

/// The size of the left subtree in a tree of at least two leaves.
fn split(size: u64) -> u64 {
    1 << (size - 1).ilog2()
}

fn halves(leaves: &[Digest]) -> (&[Digest], &[Digest]) {
    leaves.split_at(split(leaves.len() as u64) as usize)
}

/// Proves that the leaf at `index` is in the tree of `leaves`. `None` if there is no such leaf.
pub fn prove_inclusion(leaves: &[Digest], index: usize) -> Option<Vec<Digest>> {
    if leaves.len() <= 1 {
        return leaves.get(index).map(|_| vec![]);
    }
    let (left, right) = halves(leaves);
    let (mut proof, sibling) = match index.checked_sub(left.len()) {
        None => (prove_inclusion(left, index)?, right),
        Some(index) => (prove_inclusion(right, index)?, left),
    };
    proof.push(Tree::of(sibling).root());
    Some(proof)
}

/// Whether `proof` shows `leaf` at `index` in the tree with this `size` and `root`.
pub fn check_inclusion(proof: &[Digest], leaf: Digest, index: u64, size: u64, root: Digest) -> bool {
    fn climb(proof: &[Digest], leaf: Digest, index: u64, size: u64) -> Option<Digest> {
        if size == 1 {
            return proof.is_empty().then_some(leaf);
        }
        let ((&sibling, below), left) = (proof.split_last()?, split(size));
        Some(match index.checked_sub(left) {
            None => node_hash(climb(below, leaf, index, left)?, sibling),
            Some(index) => node_hash(sibling, climb(below, leaf, index, size - left)?),
        })
    }
    index < size && climb(proof, leaf, index, size) == Some(root)
}

/// Proves that the tree of `leaves` only added to the tree of its first `old_size`. `None` if that is 0 or too large.
pub fn prove_consistency(leaves: &[Digest], old_size: usize) -> Option<Vec<Digest>> {
    fn descend(leaves: &[Digest], old_size: usize, is_old_root: bool) -> Vec<Digest> {
        if old_size == leaves.len() {
            return if is_old_root { vec![] } else { vec![Tree::of(leaves).root()] };
        }
        let (left, right) = halves(leaves);
        let (mut proof, sibling) = if old_size <= left.len() {
            (descend(left, old_size, is_old_root), right)
        } else {
            (descend(right, old_size - left.len(), false), left)
        };
        proof.push(Tree::of(sibling).root());
        proof
    }
    (1..=leaves.len()).contains(&old_size).then(|| descend(leaves, old_size, true))
}

/// Whether `proof` shows that the tree `new` only added to the tree `old`. Each is a size and a root.
pub fn check_consistency(proof: &[Digest], old: (u64, Digest), new: (u64, Digest)) -> bool {
    /// The old and the new root of one subtree. `old_root` is known while the descent has only gone left.
    fn climb(proof: &[Digest], old_size: u64, size: u64, old_root: Option<Digest>) -> Option<(Digest, Digest)> {
        if old_size == size {
            return match (old_root, proof) {
                (Some(root), []) | (None, &[root]) => Some((root, root)),
                _ => None,
            };
        }
        let ((&sibling, below), left) = (proof.split_last()?, split(size));
        if old_size <= left {
            let (old, new) = climb(below, old_size, left, old_root)?;
            Some((old, node_hash(new, sibling)))
        } else {
            let (old, new) = climb(below, old_size - left, size - left, None)?;
            Some((node_hash(sibling, old), node_hash(sibling, new)))
        }
    }
    (1..=new.0).contains(&old.0) && climb(proof, old.0, new.0, Some(old.1)) == Some((old.1, new.1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::merkle::leaf_hash;

    /// The proof with each hash wrong in turn, with one too many, and with one too few.
    fn spoilt(proof: &[Digest]) -> Vec<Vec<Digest>> {
        let mut all = vec![[proof, &[Digest::default()]].concat()];
        all.extend(proof.split_last().map(|(_, shorter)| shorter.to_vec()));
        for index in 0..proof.len() {
            let mut wrong = proof.to_vec();
            wrong[index].0[0] ^= 1;
            all.push(wrong);
        }
        all
    }

    #[test]
    fn every_proof_holds_and_no_spoilt_one_does() {
        let all: Vec<_> = (0..70_u8).map(|n| leaf_hash(&[n])).collect();
        for leaves in (1..=all.len()).map(|size| &all[..size]) {
            let (size, root) = (leaves.len() as u64, Tree::of(leaves).root());
            for (index, &leaf) in leaves.iter().enumerate() {
                let includes = |proof: &Vec<_>| check_inclusion(proof, leaf, index as u64, size, root);
                let proof = prove_inclusion(leaves, index).unwrap();
                assert!(includes(&proof) && !spoilt(&proof).iter().any(includes));

                let old = (index as u64 + 1, Tree::of(&leaves[..=index]).root());
                let extends = |proof: &Vec<_>| check_consistency(proof, old, (size, root));
                let proof = prove_consistency(leaves, index + 1).unwrap();
                assert!(extends(&proof) && !spoilt(&proof).iter().any(extends));
                assert!(!check_consistency(&proof, (old.0, Digest::default()), (size, root)));
            }
            assert_eq!(prove_inclusion(leaves, leaves.len()), None);
            assert_eq!(prove_consistency(leaves, 0), None);
        }
    }
}
