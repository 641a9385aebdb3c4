//! Soundness accounting for DEEP-ALI STARKs over batched FRI, term by term.
//!
//! A [`Protocol`] and the shape of an [`Air`] make a checked [`System`], which gives a [`Report`].
//! `docs/security.md` states each model's assumptions.
//!
//! Results may gain fields. [`Protocol`], [`Grinding`], [`Air`] and [`Field`] are exhaustive on
//! purpose: a new parameter or field must break the build of any code that has not accounted for it.

mod cost;
mod derivation;
mod hashes;
mod params;
mod plonky3;
mod report;
mod soundcalc;
mod system;

pub use cost::Cost;
pub use derivation::Derivation;
pub use hashes::StatementHash;
pub use params::{Air, Field, Grinding, Hash, PowerOfTwo, Protocol};
pub use report::{Bits, Bound, LegReport, Model, Remainder, Report, Term, Terms};
pub use system::{Impossible, System};
