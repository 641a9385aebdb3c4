//! The witness laid out in the rows that the AIR expects.

use frisk_verifier::field::BaseField;
use frisk_verifier::statement::{Digest, Instance, Statement};
use p3_matrix::dense::RowMajorMatrix;

use crate::{Identity, Step};

/// One block of a trace. The rows are open to change, so that tests can prove false ones.
#[derive(Clone)]
pub struct Trace<F> {
    /// Per row, the cells of one permutation and then the direction.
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
        let mut rows = vec![Self::row::<I>(&statement.nullifier_input(identity.secret(), scope))];
        let mut row = Self::row::<I>(&statement.leaf_input(identity.secret()));
        for Step { sibling, is_right } in path {
            let own = statement.digest(&row[I::COLUMNS - I::WIDTH..]);
            let (left, right) = if *is_right { (sibling, &own) } else { (&own, sibling) };
            let parent = Self::row::<I>(&statement.node_input(left, right));
            row[I::COLUMNS] = F::from_bool(*is_right);
            rows.push(std::mem::replace(&mut row, parent));
        }
        rows.push(row);
        rows.resize(statement.block_rows(), Self::row::<I>(&F::zero_vec(I::WIDTH)));
        Self { rows }
    }

    /// The row that permutes `input`, with direction 0.
    pub fn row<I: Instance<Field = F>>(input: &[F]) -> Vec<F> {
        let mut row = I::cells(input);
        row.push(F::ZERO);
        row
    }

    /// The block repeated to `height` rows.
    pub fn matrix(&self, height: usize) -> RowMajorMatrix<F> {
        let cells = self.rows.iter().cycle().take(height).flatten().copied().collect();
        RowMajorMatrix::new(cells, self.rows.first().map_or(0, Vec::len))
    }
}
