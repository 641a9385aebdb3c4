//! A `no_std` verifier of post-quantum Semaphore proofs that Plonky3 made.
//!
//! A proof has one or more *legs*: complete STARKs of the same statement, each with its own
//! commitment hash and transcript. A [`Verifier`] accepts only if every leg does. It reads the
//! proof once, in order, and works in memory that the caller lends it. [`stock::Verifier`] gives
//! the same verdicts with Plonky3's own code, on the heap, and also reads older proof formats.
//!
//! ```
//! use frisk_verifier::field::{BabyBear, BabyBear5};
//! use frisk_verifier::leg::{Blake3, Hiding, Poseidon2};
//! use frisk_verifier::statement::{BabyBearW24, Context, Digest, Narrow};
//! use frisk_verifier::{Grinding, Leg, Params, Reason, Verifier};
//!
//! const PARAMS: Params = Params {
//!     digest_width: 9,
//!     tree_depth: 10,
//!     queries: 19,
//!     log_blowup: 6,
//!     log_folding_arity: 2,
//!     log_final_poly_len: 5,
//!     grinding: Grinding { query: 16, commit: 0, batch: 0, ood: 0 },
//! };
//! const LEGS: &[Leg<Narrow<BabyBearW24>>] = &[
//!     Leg::new::<Hiding<BabyBear5, Poseidon2<BabyBear>>>(),
//!     Leg::new::<Hiding<BabyBear5, Blake3<BabyBear>>>(),
//! ];
//! const VERIFIER: Verifier<Narrow<BabyBearW24>> = match Verifier::new(PARAMS, LEGS) {
//!     Ok(verifier) => verifier,
//!     Err(_) => panic!("an impossible config stops the build"),
//! };
//!
//! // On the host, for instance in a build script:
//! let key = VERIFIER.key();
//!
//! let zero = Digest::zero(PARAMS.digest_width);
//! let context = Context { root: zero, scope: zero, signal: zero };
//! let mut scratch = [0; VERIFIER.scratch_words()];
//! let rejection = VERIFIER.verify(&key, &context, b"not a proof", &mut scratch).unwrap_err();
//! assert_eq!(rejection.reason, Reason::NotAProof);
//! ```
//!
//! Items that this documentation hides serve frisk's own crates and tests. They are not part of the
//! interface, and any release may change them. Of the traits, only [`Source`] and
//! [`leg::Sha256Engine`] are there to be implemented elsewhere.

#![no_std]

#[cfg(target_endian = "big")]
compile_error!("proofs are read straight into little-endian words");

extern crate alloc;

mod config;
pub mod field;
pub mod format;
mod kernels;
pub mod leg;
mod rejection;
mod shape;
pub mod statement;
pub mod stock;
mod tuned;

pub use config::{Config, ConfigError, Grinding, LegKind, Params, max_grinding_bits};
pub use rejection::{Reason, Rejection, Stage};
pub use shape::trace_rows;
pub use tuned::{Leg, Rejecting, Source, Verifier};
