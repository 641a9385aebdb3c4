//! Identities, groups and proving for the statement that `frisk-verifier` checks.
//!
//! Items that this documentation hides serve frisk's own tests. They are not part of the interface,
//! and any release may change them.

mod group;
mod identity;
mod prover;
mod trace;

pub use group::{Group, Step};
pub use identity::Identity;
pub use prover::{Leg, Prover};
pub use trace::Trace;

/// Why no group or proof was made. Each variant's message is its description.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("{members} members don't fit a tree of depth {depth}; raise the tree depth")]
    GroupFull { members: usize, depth: usize },
    #[error("the identity is not a member of the group")]
    NotAMember,
    #[error("a commitment is zero, which stands for an empty leaf; remove it")]
    EmptyLeaf,
    #[error("an input was made for another digest width or tree depth")]
    OtherStatement,
    #[error("Plonky3 could not prove leg {leg}: {message}")]
    Proving { leg: usize, message: String },
}
