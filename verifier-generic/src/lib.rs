//! A `no_std` verifier of post-quantum Semaphore proofs, built on Plonky3.
//!
//! A proof has one or more *legs*: complete STARKs of the same statement, each with its own
//! commitment hash and transcript. A [`Verifier`] accepts only if every leg does.
//!
//! ```
//! use frisk_verifier::field::{BabyBear, BabyBear5};
//! use frisk_verifier::leg::{Blake3, Hiding, Poseidon2, Tuned};
//! use frisk_verifier::statement::{BabyBearW24, Context, Digest};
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
//! const LEGS: &[Leg<BabyBearW24>] = &[
//!     Leg::new::<Hiding<BabyBear5, Poseidon2<BabyBear, Tuned>>>(),
//!     Leg::new::<Hiding<BabyBear5, Blake3<BabyBear, Tuned>>>(),
//! ];
//!
//! let verifier = Verifier::new(PARAMS, LEGS)?;
//! let zero = Digest::zero(PARAMS.digest_width);
//! let context = Context { root: zero, scope: zero, signal: zero };
//! let rejection = verifier.verify(&context, b"not a proof").unwrap_err();
//! assert_eq!(rejection.reason, Reason::NotAProof);
//! # Ok::<(), frisk_verifier::ConfigError>(())
//! ```

#![no_std]

extern crate alloc;

mod config;
pub mod field;
pub mod format;
mod kernels;
pub mod leg;
mod rejection;
pub mod statement;
mod verifier;

pub use config::{Config, ConfigError, Grinding, LegKind, Params, max_grinding_bits, trace_rows};
pub use rejection::{Reason, Rejection};
pub use verifier::{Leg, Verifier};
