//! The Merkle tree of RFC 6962 over entry ids.
//!
//! A leaf is `SHA-256(0x00 || entry bytes)`, which is the entry's id, and a node is `SHA-256(0x01 || left || right)`.
//! A tree of `n` leaves splits after the largest power of two below `n`.

mod lanes;
mod proof;

pub use proof::{check_consistency, check_inclusion, prove_consistency, prove_inclusion};

use crate::Digest;

/// The hash of a leaf with this content.
#[inline]
pub fn leaf_hash(bytes: &[u8]) -> Digest {
    Digest::of_parts(&[&[0], bytes])
}

pub(crate) fn leaf_hashes<'a>(leaves: impl Iterator<Item = &'a [u8]>) -> Vec<Digest> {
    lanes::hash_each(0, leaves)
}

/// The hash of the node above two others.
#[inline]
pub fn node_hash(left: Digest, right: Digest) -> Digest {
    let mut node = [1; 65];
    node[1..33].copy_from_slice(&left.0);
    node[33..].copy_from_slice(&right.0);
    Digest::of(&node)
}

/// A run of leaves, kept as the roots of its largest whole subtrees, in logarithmic space.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    end: u64,
    /// Height and root, from left to right.
    subtrees: Vec<(u32, Digest)>,
}

impl Tree {
    /// A run that begins at leaf `start`, to be joined to the run before it. Runs can be hashed in parallel.
    pub(crate) fn starting_at(start: u64) -> Self {
        Self { end: start, subtrees: vec![] }
    }

    /// The number of leaves.
    pub fn size(&self) -> u64 {
        self.end
    }

    /// Adds a leaf.
    #[inline]
    pub fn push(&mut self, leaf: Digest) {
        self.push_subtree(0, leaf);
    }

    /// Adds many leaves, faster than one by one: each whole subtree is hashed a level at a time.
    pub(crate) fn extend(&mut self, mut leaves: &[Digest]) {
        while !leaves.is_empty() {
            let height = self.end.trailing_zeros().min(leaves.len().ilog2());
            let (subtree, rest) = leaves.split_at(1 << height);
            let mut level = subtree.to_vec();
            while level.len() > 1 {
                let children: Vec<_> = level.iter().map(|node| node.0).collect();
                level = lanes::hash_each(1, children.as_flattened().chunks(64));
            }
            self.push_subtree(height, level[0]);
            leaves = rest;
        }
    }

    pub(crate) fn join(&mut self, next: &Self) {
        for &(height, root) in &next.subtrees {
            self.push_subtree(height, root);
        }
    }

    fn push_subtree(&mut self, mut height: u32, mut root: Digest) {
        let start = self.end;
        self.end += 1 << height;
        // A right child joins its left sibling, if that lies in this run.
        while let Some(&(left_height, left)) = self.subtrees.last()
            && left_height == height
            && (start >> height) & 1 == 1
        {
            self.subtrees.pop();
            root = node_hash(left, root);
            height += 1;
        }
        self.subtrees.push((height, root));
    }

    /// The tree's root: the seal digest.
    pub fn root(&self) -> Digest {
        let roots = self.subtrees.iter().rev().map(|&(_, root)| root);
        roots.reduce(|right, left| node_hash(left, right)).unwrap_or_else(|| Digest::of(&[]))
    }

    /// The tree of these leaves.
    pub fn of(leaves: &[Digest]) -> Self {
        let mut tree = Self::default();
        leaves.iter().for_each(|&leaf| tree.push(leaf));
        tree
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_hashed_apart_join_into_the_same_tree() {
        let leaves: Vec<_> = (0..40_u8).map(|n| leaf_hash(&[n])).collect();
        for first_cut in 0..=leaves.len() {
            for second_cut in first_cut..=leaves.len() {
                let mut joined = Tree::of(&leaves[..first_cut]);
                for run in [first_cut..second_cut, second_cut..leaves.len()] {
                    let mut tree = Tree::starting_at(run.start as u64);
                    tree.extend(&leaves[run]);
                    joined.join(&tree);
                }
                assert_eq!(joined, Tree::of(&leaves));
            }
        }
    }
}
