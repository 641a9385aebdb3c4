//! The types of a leg: a commitment hash, with or without hiding, over an extension field.

mod hash;
mod scheme;
mod tree;

pub use hash::{Blake3, LegHash, Poseidon2, Sha256, Stock, Tuned};
pub use scheme::{Hiding, Revealing, Scheme};
pub(crate) use tree::Tree;
