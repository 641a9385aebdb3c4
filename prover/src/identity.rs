//! A member's secret, and the digests derived from it.

use frisk_verifier::field::BaseField;
use frisk_verifier::statement::{Digest, Instance, Statement};

/// A member's secret. It has no `Debug`, so that it can't reach a log by accident.
#[derive(Clone)]
pub struct Identity<F>(Digest<F>);

impl<F: BaseField> Identity<F> {
    /// Expands a seed into a secret of the statement's digest width.
    pub fn from_seed<I: Instance<Field = F>>(statement: &Statement<I>, seed: &[u8; 32]) -> Self {
        Self(Digest::derive(statement.digest_width(), "frisk identity", seed))
    }

    /// The secret itself.
    #[doc(hidden)]
    pub fn secret(&self) -> &Digest<F> {
        &self.0
    }

    /// The leaf that stands for this member in a group.
    pub fn commitment<I: Instance<Field = F>>(&self, statement: &Statement<I>) -> Digest<F> {
        hash(statement, statement.leaf_input(&self.0))
    }

    /// This member's nullifier for a scope.
    pub fn nullifier<I: Instance<Field = F>>(
        &self,
        statement: &Statement<I>,
        scope: &Digest<F>,
    ) -> Digest<F> {
        hash(statement, statement.nullifier_input(&self.0, scope))
    }
}

fn hash<I: Instance>(statement: &Statement<I>, mut state: Vec<I::Field>) -> Digest<I::Field> {
    I::permutation()(&mut state);
    statement.digest(&state)
}
