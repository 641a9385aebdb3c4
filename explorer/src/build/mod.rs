//! Generates crates for a point, and compiles them.

mod cargo;
mod compile;
mod dependency;
mod fetch;
mod generate;
mod libraries;
mod settings;
mod toolchain;

pub use cargo::{output, run};
pub use dependency::fingerprint;
pub use fetch::has_dependencies;
pub use generate::{Crate, Inputs, PROVING_SOURCES, numbers};
pub use libraries::Libraries;
pub use settings::set_aside;
pub use toolchain::{Toolchain, rustc, triple};
