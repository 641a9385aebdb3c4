//! The witness laid out in the rows that the AIR expects.

use frisk_verifier::field::BaseField;
use frisk_verifier::statement::{Digest, Instance, Statement};
use p3_matrix::dense::RowMajorMatrix;

use crate::{Identity, Step};

/// One block of a trace. The rows are open to change, so that tests can prove false ones.
#[derive(Clone)]
#[doc(hidden)]
pub struct Trace<F> {
    /// Per row, the cells of a call of the permutation, the direction, and what the layout carries.
    pub rows: Vec<Vec<F>>,
}

impl<F: BaseField> Trace<F> {
    /// The block that hashes the nullifier and the leaf of `identity`, then follows `path`.
    pub fn new<I: Instance<Field = F>>(
        statement: &Statement<I>,
        identity: &Identity<F>,
        path: &[Step<F>],
        scope: &Digest<F>,
    ) -> Self {
        let (secret, permute) = (identity.secret(), I::permutation());
        let mut calls = vec![(statement.nullifier_input(secret, scope), false)];
        let mut input = statement.leaf_input(secret);
        for Step { sibling, is_right } in path {
            calls.push((input.clone(), *is_right));
            permute(&mut input);
            let own = statement.digest(&input);
            let (left, right) = if *is_right { (sibling, &own) } else { (&own, sibling) };
            input = statement.node_input(left, right);
        }
        calls.push((input, false));

        let padding = std::iter::repeat((F::zero_vec(I::WIDTH), false));
        let rows = calls.into_iter().chain(padding).flat_map(|(input, is_right)| {
            let row = |cells: &[F]| {
                [cells, &[F::from_bool(is_right)], &secret[..statement.carried()]].concat()
            };
            I::cells(&input).chunks(I::COLUMNS).map(row).collect::<Vec<_>>()
        });
        Self { rows: rows.take(statement.block_rows()).collect() }
    }

    /// The block repeated to `height` rows.
    pub fn matrix(&self, height: usize) -> RowMajorMatrix<F> {
        let cells = self.rows.iter().cycle().take(height).flatten().copied().collect();
        RowMajorMatrix::new(cells, self.rows.first().map_or(0, Vec::len))
    }
}
