//! Generates crates for a point, and compiles them.

mod cargo;
mod generate;
mod toolchain;

pub use cargo::{output, run};
pub use generate::{Crate, Inputs, PROVING_SOURCES, numbers};
pub use toolchain::Toolchain;
