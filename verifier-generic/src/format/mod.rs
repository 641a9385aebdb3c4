//! The proof format, to and from Plonky3's types. `docs/formats.md` gives it byte by byte.
//!
//! Elements have a fixed width and one valid encoding. The config and the query positions fix
//! every length.

mod body;
mod openings;
mod parts;
mod words;

use alloc::vec::Vec;

pub(crate) use body::Body;
pub use parts::{Located, Part, parts};
pub use words::Reader;
pub(crate) use words::Word;
#[cfg(not(target_os = "none"))]
pub(crate) use words::write_elements;

use crate::config::Config;
use crate::field::BaseField;
use crate::rejection::Reason;
use crate::statement::{Digest, Instance};

pub(crate) const MAGIC: [u8; 4] = *b"FRSK";

/// The version of the format that this release writes.
pub const VERSION: u32 = 2;

/// Whether `bytes` start as a proof of any format version does. The first four decide.
#[inline]
pub fn starts_as_proof(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC)
}

/// Starts a proof. The legs follow, in the config's order.
#[doc(hidden)]
pub fn header<I: Instance>(config: &Config<I>, nullifier: &Digest<I::Field>) -> Vec<u8> {
    let mut out = [&MAGIC[..], &VERSION.to_le_bytes(), config.hash()].concat();
    nullifier.write(&mut out);
    out
}

/// Checks a proof's header against `config`. Gives the nullifier that it claims, and a reader at
/// its first leg.
#[doc(hidden)]
pub fn read_header<'a, I: Instance>(
    config: &Config<I>,
    proof: &'a [u8],
) -> Result<(Digest<I::Field>, Reader<'a>), Reason> {
    let mut reader = Reader { rest: proof, version: VERSION };
    if reader.bytes() != Ok(MAGIC) {
        return Err(Reason::NotAProof);
    }
    reader.version = reader.number()?;
    if !(1..=VERSION).contains(&reader.version) {
        return Err(Reason::Version(reader.version));
    }
    if reader.bytes()? != *config.hash() {
        return Err(Reason::OtherConfig);
    }
    let nullifier = reader.take(config.params().digest_width * I::Field::BYTES)?;
    Ok((Digest::from_bytes(nullifier).ok_or(Reason::NonCanonical)?, reader))
}
