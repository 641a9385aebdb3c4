//! The Semaphore statement: its hashes, its public inputs and its AIR.
//!
//! The prover knows a secret whose commitment is a leaf at the configured depth under the root,
//! and the nullifier is the hash of that secret and the scope.

mod air;
mod digest;
mod instance;

pub use air::{Constraints, LEAF_ROW, NULLIFIER_ROW, Statement};
pub(crate) use air::{DEGREE, block_rows};
pub use digest::{Context, Digest};
pub use instance::*;
