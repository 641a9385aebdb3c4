//! A group's Merkle tree. Only the part above the members is stored, so depth 32 is cheap.

use frisk_verifier::field::BaseField;
use frisk_verifier::statement::{Digest, Instance, Statement};

use crate::Error;

/// One level of a path from a leaf to the root.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Step<F> {
    /// The other child of the next node.
    pub sibling: Digest<F>,
    /// Whether the path's own node is the right child.
    pub is_right: bool,
}

/// Members as the leftmost leaves of a tree whose other leaves are zero.
pub struct Group<F> {
    /// From the leaves up to the root's children, each padded to an even length.
    levels: Vec<Vec<Digest<F>>>,
    root: Digest<F>,
}

impl<F: BaseField> Group<F> {
    /// Builds the tree over the members' commitments.
    pub fn new<I: Instance<Field = F>>(
        statement: &Statement<I>,
        members: Vec<Digest<F>>,
    ) -> Result<Self, Error> {
        let depth = statement.tree_depth();
        if members.len() as u64 > 1 << depth {
            return Err(Error::GroupFull { members: members.len(), depth });
        }
        if members.iter().any(|member| member.len() != statement.digest_width()) {
            return Err(Error::OtherStatement);
        }
        if members.contains(&Digest::zero(statement.digest_width())) {
            return Err(Error::EmptyLeaf);
        }
        let permute = I::permutation();
        let node = |left: &Digest<F>, right: &Digest<F>| {
            let mut state = statement.node_input(left, right);
            permute(&mut state);
            statement.digest(&state)
        };

        let mut empty = Digest::zero(statement.digest_width());
        let mut level = members;
        let mut levels = Vec::with_capacity(depth);
        for _ in 0..depth {
            level.resize(level.len().max(1).next_multiple_of(2), empty);
            let parents = level.chunks(2).map(|pair| node(&pair[0], &pair[1])).collect();
            levels.push(std::mem::replace(&mut level, parents));
            empty = node(&empty, &empty);
        }
        Ok(Self { levels, root: level[0] })
    }

    /// The public root.
    pub fn root(&self) -> Digest<F> {
        self.root
    }

    /// The path from a member's commitment to the root.
    #[doc(hidden)]
    pub fn path(&self, commitment: &Digest<F>) -> Result<Vec<Step<F>>, Error> {
        let leaf = self.levels[0].iter().position(|leaf| leaf == commitment);
        let is_empty = *commitment == Digest::zero(commitment.len());
        let leaf = leaf.filter(|_| !is_empty).ok_or(Error::NotAMember)?;
        let step = |(height, level): (usize, &Vec<Digest<F>>)| {
            let index = leaf >> height;
            Step { sibling: level[index ^ 1], is_right: index & 1 == 1 }
        };
        Ok(self.levels.iter().enumerate().map(step).collect())
    }
}
