//! The AIR: one permutation per row, in a schedule that the verifier fixes.
//!
//! | Row of a block | Input lanes | Output |
//! |---|---|---|
//! | 0 | secret, scope, nullifier tag, zeros | the nullifier |
//! | 1 | secret, zeros, leaf tag, zeros | the leaf |
//! | 2 to depth + 1 | left, right, node tag, zeros | a node; the last is the root |
//! | the rest | anything | unused |
//!
//! The last column is the direction: 1 if this row's output is the next row's right child. A
//! trace taller than a block repeats it. `docs/security.md` argues that this enforces the statement.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::marker::PhantomData;

use p3_air::{Air, AirBuilder, BaseAir, WindowAccess};
use p3_field::PrimeCharacteristicRing;

use super::{Digest, Instance};
use crate::config::ConfigError;

/// The row of a block that hashes the nullifier.
pub const NULLIFIER_ROW: usize = 0;
/// The row of a block that hashes the leaf. The nodes follow it.
pub const LEAF_ROW: usize = 1;
/// The highest degree of a constraint.
pub(crate) const DEGREE: usize = 3;

/// The first capacity lane tells the three uses of the hash apart.
const LEAF_TAG: u8 = 1;
const NODE_TAG: u8 = 2;
const NULLIFIER_TAG: u8 = 3;

pub(crate) const fn block_rows(tree_depth: usize) -> usize {
    (tree_depth + 2).next_power_of_two()
}

/// A group of constraints. The statement is all of them; tests leave one out at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constraints {
    /// Every row is one call of the permutation.
    Permutation,
    /// The nullifier row absorbs the public scope.
    Scope,
    /// The nullifier row's capacity is its tag and zeros.
    NullifierDomain,
    /// The nullifier row's output is the public nullifier.
    Nullifier,
    /// The nullifier row and the leaf row absorb the same secret.
    SameSecret,
    /// Beside the secret, the leaf row absorbs only its tag and zeros.
    LeafDomain,
    /// The direction is 0 or 1.
    Direction,
    /// Each output on the path is the child of the next row that the direction names.
    Path,
    /// A node row's capacity is its tag and zeros.
    NodeDomain,
    /// The last node is the public root.
    Root,
}

impl Constraints {
    /// Every group, in the order of evaluation.
    pub const ALL: &[Self] = &[
        Self::Permutation,
        Self::Scope,
        Self::NullifierDomain,
        Self::Nullifier,
        Self::SameSecret,
        Self::LeafDomain,
        Self::Direction,
        Self::Path,
        Self::NodeDomain,
        Self::Root,
    ];
}

/// The statement for one digest width and tree depth, hashed with the permutation `I`.
#[derive(Debug)]
pub struct Statement<I> {
    digest_width: usize,
    tree_depth: usize,
    instance: PhantomData<I>,
}

impl<I: Instance> Statement<I> {
    /// Checks that the digest fits the permutation and that the depth is from 1 to 32.
    pub const fn new(digest_width: usize, tree_depth: usize) -> Result<Self, ConfigError> {
        if digest_width == 0 || digest_width > I::WIDEST_DIGEST {
            Err(ConfigError::DigestWidth { widest: I::WIDEST_DIGEST })
        } else if tree_depth == 0 || tree_depth > 32 {
            Err(ConfigError::TreeDepth)
        } else {
            Ok(Self::checked(digest_width, tree_depth))
        }
    }

    pub(crate) const fn checked(digest_width: usize, tree_depth: usize) -> Self {
        Self { digest_width, tree_depth, instance: PhantomData }
    }

    /// Field elements in a digest.
    pub const fn digest_width(&self) -> usize {
        self.digest_width
    }

    /// Levels between a leaf and the root.
    pub const fn tree_depth(&self) -> usize {
        self.tree_depth
    }

    /// Rows of one block.
    pub const fn block_rows(&self) -> usize {
        block_rows(self.tree_depth)
    }

    /// The permutation's input for a leaf.
    pub fn leaf_input(&self, secret: &Digest<I::Field>) -> Vec<I::Field> {
        self.input(secret, &Digest::zero(self.digest_width), LEAF_TAG)
    }

    /// The permutation's input for a node.
    pub fn node_input(&self, left: &Digest<I::Field>, right: &Digest<I::Field>) -> Vec<I::Field> {
        self.input(left, right, NODE_TAG)
    }

    /// The permutation's input for a nullifier.
    pub fn nullifier_input(
        &self,
        secret: &Digest<I::Field>,
        scope: &Digest<I::Field>,
    ) -> Vec<I::Field> {
        self.input(secret, scope, NULLIFIER_TAG)
    }

    /// The digest in a permutation's output: its first lanes.
    pub fn digest(&self, output: &[I::Field]) -> Digest<I::Field> {
        Digest::from_fn(self.digest_width, |lane| output[lane])
    }

    fn input(&self, left: &[I::Field], right: &[I::Field], tag: u8) -> Vec<I::Field> {
        let mut lanes = Vec::with_capacity(I::WIDTH);
        lanes.extend(left.iter().chain(right));
        lanes.push(I::Field::from_u8(tag));
        lanes.resize(I::WIDTH, I::Field::ZERO);
        lanes
    }

    /// Evaluates one group of constraints.
    pub fn constrain<AB: AirBuilder<F = I::Field>>(&self, group: Constraints, builder: &mut AB) {
        let width = self.digest_width;
        let main = builder.main();
        let (row, next) = (main.current_slice(), main.next_slice());
        let output = &row[I::COLUMNS - I::WIDTH..][..width];
        let direction = row[I::COLUMNS];
        let [on_nullifier, on_path, on_root] = [0, 1, 2].map(|i| builder.periodic_values()[i]);

        // The public values are root, nullifier, scope and signal.
        let equal_public = |builder: &mut AB, on: AB::PeriodicVar, cells: &[AB::Var], digest| {
            for (lane, &cell) in cells.iter().enumerate() {
                let value = builder.public_values()[digest * width + lane];
                builder.when(on).assert_eq(cell, value);
            }
        };
        // From lane `first` on, `cells` holds the tag in the first capacity lane and zeros.
        let domain = |builder: &mut AB, on: AB::PeriodicVar, cells: &[AB::Var], first, tag| {
            for (lane, &cell) in cells.iter().enumerate().take(I::WIDTH).skip(first) {
                let value = if lane == 2 * width { I::Field::from_u8(tag) } else { I::Field::ZERO };
                builder.when(on).assert_eq(cell, value);
            }
        };

        match group {
            Constraints::Permutation => I::constrain(builder),
            Constraints::Scope => equal_public(builder, on_nullifier, &row[width..2 * width], 2),
            Constraints::NullifierDomain => {
                domain(builder, on_nullifier, row, 2 * width, NULLIFIER_TAG);
            }
            Constraints::Nullifier => equal_public(builder, on_nullifier, output, 1),
            Constraints::SameSecret => {
                for lane in 0..width {
                    builder.when(on_nullifier).assert_eq(row[lane], next[lane]);
                }
            }
            Constraints::LeafDomain => domain(builder, on_nullifier, next, width, LEAF_TAG),
            Constraints::Direction => builder.assert_bool(direction),
            Constraints::Path => {
                for (lane, &digest) in output.iter().enumerate() {
                    let (left, right) = (next[lane], next[width + lane]);
                    builder.when(on_path).assert_eq(digest, left + direction * (right - left));
                }
            }
            Constraints::NodeDomain => domain(builder, on_path, next, 2 * width, NODE_TAG),
            Constraints::Root => equal_public(builder, on_root, output, 0),
        }
    }
}

impl<I: Instance> BaseAir<I::Field> for Statement<I> {
    fn width(&self) -> usize {
        I::COLUMNS + 1
    }

    fn num_public_values(&self) -> usize {
        4 * self.digest_width
    }

    fn num_periodic_columns(&self) -> usize {
        3
    }

    /// The schedule: the nullifier row, the rows whose output is a child, and the root's row.
    /// No transition starts on a block's last row, so none wraps around the trace.
    fn periodic_columns(&self) -> Cow<'_, [Vec<I::Field>]> {
        let root_row = LEAF_ROW + self.tree_depth;
        [NULLIFIER_ROW..LEAF_ROW, LEAF_ROW..root_row, root_row..root_row + 1]
            .iter()
            .map(|on| {
                (0..self.block_rows()).map(|row| I::Field::from_bool(on.contains(&row))).collect()
            })
            .collect()
    }

    fn max_constraint_degree(&self) -> Option<usize> {
        Some(DEGREE)
    }
}

impl<I: Instance, AB: AirBuilder<F = I::Field>> Air<AB> for Statement<I> {
    fn eval(&self, builder: &mut AB) {
        for &group in Constraints::ALL {
            self.constrain(group, builder);
        }
    }
}
