//! Feeds a byte hash whole words and nodes, where Plonky3 passes it one byte at a time.

use alloc::vec::Vec;

use p3_symmetric::{CryptographicHasher, PseudoCompressionFunction};

use crate::field::BaseField;

/// Hashes rows as Plonky3's `SerializingHasher` does, and nodes as its
/// `CompressionFunctionFromHasher` does.
#[derive(Clone, Copy, Debug)]
pub struct BlockHasher<H>(pub(crate) H);

impl<F: BaseField, H: CryptographicHasher<u8, [u8; 32]>> CryptographicHasher<F, [u8; 32]>
    for BlockHasher<H>
{
    fn hash_iter<I: IntoIterator<Item = F>>(&self, row: I) -> [u8; 32] {
        self.hash_slice(&row.into_iter().collect::<Vec<F>>())
    }

    #[inline(never)]
    fn hash_iter_slices<'a, I: IntoIterator<Item = &'a [F]>>(&self, rows: I) -> [u8; 32] {
        let mut bytes = Vec::new();
        for row in rows {
            let start = bytes.len();
            bytes.resize(start + row.len() * F::BYTES, 0);
            for (word, element) in bytes[start..].chunks_exact_mut(F::BYTES).zip(row) {
                word.copy_from_slice(&element.to_unique_u64().to_le_bytes()[..F::BYTES]);
            }
        }
        self.0.hash_slice(&bytes)
    }
}

impl<H: CryptographicHasher<u8, [u8; 32]>> PseudoCompressionFunction<[u8; 32], 2>
    for BlockHasher<H>
{
    fn compress(&self, children: [[u8; 32]; 2]) -> [u8; 32] {
        self.0.hash_slice(children.as_flattened())
    }
}
