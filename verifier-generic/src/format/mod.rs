//! The proof format. `docs/formats.md` gives it byte by byte.
//!
//! Elements have a fixed width and one valid encoding. The config fixes every length except the
//! number of Merkle siblings in an opening, which depends on where the queries fall.

mod body;
mod shape;
mod words;

use alloc::vec::Vec;

pub(crate) use body::Body;
pub(crate) use shape::Shape;
pub use words::Reader;
pub(crate) use words::{Word, write_elements};

use crate::config::Config;
use crate::rejection::Reason;
use crate::statement::{Digest, Instance};

const MAGIC: [u8; 4] = *b"FRSK";

/// The version of the format that this release writes.
pub const VERSION: u32 = 1;

/// Starts a proof. The legs follow, in the config's order.
pub fn header<I: Instance>(config: &Config<I>, nullifier: &Digest<I::Field>) -> Vec<u8> {
    let mut out = [&MAGIC[..], &VERSION.to_le_bytes(), config.hash()].concat();
    write_elements(&mut out, nullifier);
    out
}

/// Checks a proof's header against `config`, and returns the nullifier that it claims.
pub fn read_header<I: Instance>(
    config: &Config<I>,
    reader: &mut Reader<'_>,
) -> Result<Digest<I::Field>, Reason> {
    if reader.bytes() != Ok(MAGIC) {
        return Err(Reason::NotAProof);
    }
    let version = u32::from_le_bytes(reader.bytes()?);
    if version != VERSION {
        return Err(Reason::Version(version));
    }
    if reader.bytes()? != *config.hash() {
        return Err(Reason::OtherConfig);
    }
    let nullifier = reader.elements(config.params().digest_width)?;
    Ok(Digest::from_fn(nullifier.len(), |lane| nullifier[lane]))
}
