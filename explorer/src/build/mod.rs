//! Generates crates for a point, and compiles them.

mod cargo;
mod dependency;
mod generate;
mod toolchain;

pub use cargo::{output, run};
pub use dependency::fingerprint;
pub use generate::{Crate, Inputs, PROVING_SOURCES, numbers};
pub use toolchain::Toolchain;
