//! The AIR: calls of the permutation, in a schedule that the verifier fixes.
//!
//! | Call of a block | Input lanes | Output |
//! |---|---|---|
//! | 0 | secret, scope, nullifier tag, zeros | the nullifier |
//! | 1 | secret, zeros, leaf tag, zeros | the leaf |
//! | 2 to depth + 1 | left, right, node tag, zeros | a node; the last is the root |
//!
//! After a call's columns comes the direction: 1 in a call's last row if its output is the next
//! call's right child. If a call takes several rows, the last columns carry the secret. A trace
//! taller than a block repeats it. `docs/security.md` argues that this enforces the statement.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::marker::PhantomData;

use p3_air::{Air, AirBuilder, BaseAir, WindowAccess};
use p3_field::{Algebra, Dup, PrimeCharacteristicRing};

use super::layout::{Layout, Selector, Weights};
use super::{Digest, Instance, Rounds, State};
use crate::config::{ConfigError, Params};

/// The call of a block that hashes the nullifier.
#[doc(hidden)]
pub const NULLIFIER_CALL: usize = 0;
/// The call of a block that hashes the leaf. The nodes follow it.
#[doc(hidden)]
pub const LEAF_CALL: usize = 1;

/// The first capacity lane tells the three uses of the hash apart.
const LEAF_TAG: u8 = 1;
const NODE_TAG: u8 = 2;
const NULLIFIER_TAG: u8 = 3;

/// For a builder whose rows or values are too short: a constraint that nothing satisfies, where
/// indexing would panic.
pub(super) fn refuse<I: Instance, AB: AirBuilder>(builder: &mut AB) -> State<I, AB::Expr> {
    builder.assert_zero(AB::Expr::ONE);
    I::Rounds::state(|_| AB::Expr::ZERO)
}

/// A group of constraints. The statement is all of them; tests leave one out at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Constraints {
    /// Every call is the permutation.
    Permutation,
    /// The nullifier call absorbs the public scope.
    Scope,
    /// The nullifier call's capacity is its tag and zeros.
    NullifierDomain,
    /// The nullifier call's output is the public nullifier.
    Nullifier,
    /// The nullifier call and the leaf call absorb the same secret.
    SameSecret,
    /// Beside the secret, the leaf call absorbs only its tag and zeros.
    LeafDomain,
    /// The direction is 0 or 1.
    Direction,
    /// Each output on the path is the child of the next call that the direction names.
    Path,
    /// A node call's capacity is its tag and zeros.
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
            Ok(Self { digest_width, tree_depth, instance: PhantomData })
        }
    }

    /// Of parameters that were checked.
    pub(crate) const fn of(params: &Params) -> Self {
        Self {
            digest_width: params.digest_width,
            tree_depth: params.tree_depth,
            instance: PhantomData,
        }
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
    #[doc(hidden)]
    pub const fn block_rows(&self) -> usize {
        I::LAYOUT.block_rows(self.tree_depth)
    }

    /// The columns after the direction, which hold the secret in every row.
    #[doc(hidden)]
    pub const fn carried(&self) -> usize {
        match I::LAYOUT {
            Layout::Wide => 0,
            Layout::Narrow => self.digest_width,
        }
    }

    /// Columns of the trace.
    pub const fn columns(&self) -> usize {
        I::COLUMNS + 1 + self.carried()
    }

    /// The class of a row of the block, or `None` after the last call.
    pub(crate) fn class(&self, row: usize) -> Option<usize> {
        I::LAYOUT.class(row, LEAF_CALL + self.tree_depth)
    }

    /// Gives `put` the value of each periodic column, from the weight of each class of rows.
    pub(crate) fn schedule<T: Algebra<I::Field> + Copy>(
        &self,
        weights: &Weights<T>,
        put: impl FnMut(T),
    ) {
        I::LAYOUT.schedule(weights, I::Rounds::FULL, put);
    }

    /// The permutation's input for a leaf.
    #[doc(hidden)]
    pub fn leaf_input(&self, secret: &Digest<I::Field>) -> Vec<I::Field> {
        self.input(secret, &Digest::zero(self.digest_width), LEAF_TAG)
    }

    /// The permutation's input for a node.
    #[doc(hidden)]
    pub fn node_input(&self, left: &Digest<I::Field>, right: &Digest<I::Field>) -> Vec<I::Field> {
        self.input(left, right, NODE_TAG)
    }

    /// The permutation's input for a nullifier.
    #[doc(hidden)]
    pub fn nullifier_input(
        &self,
        secret: &Digest<I::Field>,
        scope: &Digest<I::Field>,
    ) -> Vec<I::Field> {
        self.input(secret, scope, NULLIFIER_TAG)
    }

    /// The digest in a permutation's output: its first lanes.
    #[doc(hidden)]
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

    /// Evaluates every constraint, and calls `enter` at the start of each group.
    #[doc(hidden)]
    pub fn constrain<AB: AirBuilder<F = I::Field>>(
        &self,
        builder: &mut AB,
        mut enter: impl FnMut(&mut AB, Constraints),
    ) {
        let width = self.digest_width;
        let main = builder.main();
        let selector =
            |own: Selector| builder.periodic_values().get(own.column(I::LAYOUT)).copied();
        let parts = || {
            let (row, carried) = main.current_slice().split_at_checked(I::COLUMNS + 1)?;
            let (next, next_carried) = main.next_slice().split_at_checked(I::COLUMNS + 1)?;
            let is_whole = [carried.len(), next_carried.len()] == [self.carried(); 2]
                && builder.public_values().len() == 4 * width;
            let selectors = [
                selector(Selector::Start)?,
                selector(Selector::Nullifier)?,
                selector(Selector::Path)?,
                selector(Selector::Root)?,
            ];
            let lanes = [row.get(..I::WIDTH)?, next.get(..I::WIDTH)?];
            is_whole.then_some((lanes, *row.last()?, [carried, next_carried], selectors))
        };
        let Some(([row, next], direction, [carried, next_carried], selectors)) = parts() else {
            return drop(refuse::<I, AB>(builder));
        };
        // On the first row of call 0, then on the last rows of call 0, of the calls whose output
        // is a child, and of the root's call. After a last row, `next` is the next call's input.
        let [on_start, on_nullifier, on_path, on_root] = selectors;

        // The public values are root, nullifier, scope and signal.
        let equal_public =
            |builder: &mut AB, on: AB::PeriodicVar, lanes: &State<I, AB::Expr>, first, digest| {
                for (lane, at) in
                    lanes.as_ref().iter().skip(first).zip(digest * width..(digest + 1) * width)
                {
                    if let Some(&value) = builder.public_values().get(at) {
                        builder.when(on).assert_eq(lane.dup(), value);
                    }
                }
            };
        // From lane `first` on, `cells` holds the tag in the first capacity lane and zeros.
        let domain = |builder: &mut AB, on: AB::PeriodicVar, cells: &[AB::Var], first, tag| {
            for (lane, &cell) in cells.iter().enumerate().skip(first) {
                let value = if lane == 2 * width { I::Field::from_u8(tag) } else { I::Field::ZERO };
                builder.when(on).assert_eq(cell, value);
            }
        };
        let equal = |builder: &mut AB, on: AB::Expr, left: &[AB::Var], right: &[AB::Var]| {
            for (&left, &right) in left.iter().zip(right).take(width) {
                builder.when(on.dup()).assert_eq(left, right);
            }
        };

        enter(builder, Constraints::Permutation);
        let output = I::constrain(builder);
        enter(builder, Constraints::Scope);
        let input =
            I::Rounds::state(|lane| row.get(lane).map_or(AB::Expr::ZERO, |&cell| cell.into()));
        equal_public(builder, on_start, &input, width, 2);
        enter(builder, Constraints::NullifierDomain);
        domain(builder, on_start, row, 2 * width, NULLIFIER_TAG);
        enter(builder, Constraints::Nullifier);
        equal_public(builder, on_nullifier, &output, 0, 1);
        enter(builder, Constraints::SameSecret);
        match I::LAYOUT {
            Layout::Wide => equal(builder, on_start.into(), row, next),
            Layout::Narrow => {
                equal(builder, on_start.into(), row, carried);
                equal(builder, AB::Expr::ONE, carried, next_carried);
                equal(builder, on_nullifier.into(), carried, next);
            }
        }
        enter(builder, Constraints::LeafDomain);
        domain(builder, on_nullifier, next, width, LEAF_TAG);
        enter(builder, Constraints::Direction);
        builder.assert_bool(direction);
        enter(builder, Constraints::Path);
        let children = next.iter().zip(next.iter().skip(width)).take(width);
        for (digest, (&left, &right)) in output.as_ref().iter().zip(children) {
            builder.when(on_path).assert_eq(digest.dup(), left + direction * (right - left));
        }
        enter(builder, Constraints::NodeDomain);
        domain(builder, on_path, next, 2 * width, NODE_TAG);
        enter(builder, Constraints::Root);
        equal_public(builder, on_root, &output, 0, 0);
    }
}

impl<I: Instance> BaseAir<I::Field> for Statement<I> {
    fn width(&self) -> usize {
        self.columns()
    }

    fn num_public_values(&self) -> usize {
        4 * self.digest_width
    }

    fn num_periodic_columns(&self) -> usize {
        I::LAYOUT.periodic_columns(I::WIDTH)
    }

    fn periodic_columns(&self) -> Cow<'_, [Vec<I::Field>]> {
        let mut columns = alloc::vec![Vec::new(); self.num_periodic_columns()];
        for row in 0..self.block_rows() {
            let weights =
                core::array::from_fn(|class| I::Field::from_bool(self.class(row) == Some(class)));
            let mut cells = columns.iter_mut();
            self.schedule(&weights, |value| cells.next().expect("a column each").push(value));
        }
        columns.into()
    }

    fn max_constraint_degree(&self) -> Option<usize> {
        Some(I::LAYOUT.degree())
    }
}

impl<I: Instance, AB: AirBuilder<F = I::Field>> Air<AB> for Statement<I> {
    fn eval(&self, builder: &mut AB) {
        self.constrain(builder, |_, _| ());
    }
}
