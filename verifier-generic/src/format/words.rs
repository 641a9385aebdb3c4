//! Bytes, field elements and Merkle nodes on the wire.

use alloc::vec::Vec;

use p3_field::ExtensionField;

use crate::field::BaseField;
use crate::rejection::Reason;

/// The unread rest of a proof.
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Starts at the first byte.
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// Bytes not yet read.
    pub const fn remaining(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn finish(self) -> Result<(), Reason> {
        if self.0.is_empty() { Ok(()) } else { Err(Reason::TrailingBytes) }
    }

    #[inline]
    fn take(&mut self, len: usize) -> Result<&'a [u8], Reason> {
        self.0.split_off(..len).ok_or(Reason::Truncated)
    }

    pub(crate) fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Reason> {
        self.take(N)?.try_into().map_err(|_| Reason::Truncated)
    }

    pub(crate) fn element<F: BaseField>(&mut self) -> Result<F, Reason> {
        F::from_canonical_bytes(self.take(F::BYTES)?).ok_or(Reason::NonCanonical)
    }

    #[inline(never)]
    fn fill<F: BaseField>(&mut self, elements: &mut [F]) -> Result<(), Reason> {
        let bytes = self.take(elements.len() * F::BYTES)?;
        for (element, bytes) in elements.iter_mut().zip(bytes.chunks_exact(F::BYTES)) {
            *element = F::from_canonical_bytes(bytes).ok_or(Reason::NonCanonical)?;
        }
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn elements<F: BaseField>(&mut self, count: usize) -> Result<Vec<F>, Reason> {
        let mut elements = F::zero_vec(count);
        self.fill(&mut elements)?;
        Ok(elements)
    }

    #[inline(never)]
    pub(crate) fn extensions<F: BaseField, E: ExtensionField<F>>(
        &mut self,
        count: usize,
    ) -> Result<Vec<E>, Reason> {
        Ok(E::reconstitute_from_base(self.elements(count * E::DIMENSION)?))
    }

    /// Reads `count` items into a vector of exactly that capacity.
    pub(crate) fn repeat<T>(
        &mut self,
        count: usize,
        mut item: impl FnMut(&mut Self) -> Result<T, Reason>,
    ) -> Result<Vec<T>, Reason> {
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }
}

pub(crate) fn write_elements<F: BaseField>(out: &mut Vec<u8>, elements: &[F]) {
    for element in elements {
        out.extend_from_slice(&element.as_canonical_u64().to_le_bytes()[..F::BYTES]);
    }
}

pub(crate) fn write_extensions<F: BaseField, E: ExtensionField<F>>(
    out: &mut Vec<u8>,
    values: &[E],
) {
    for value in values {
        write_elements(out, value.as_basis_coefficients_slice());
    }
}

/// A Merkle node with a fixed-width encoding.
pub trait Word: Sized {
    /// Reads one node.
    fn read(reader: &mut Reader<'_>) -> Result<Self, Reason>;
    /// Appends this node.
    fn write(&self, out: &mut Vec<u8>);
}

impl Word for [u8; 32] {
    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Reason> {
        reader.bytes()
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self);
    }
}

impl<F: BaseField, const N: usize> Word for [F; N] {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Reason> {
        let mut node = [F::ZERO; N];
        reader.fill(&mut node)?;
        Ok(node)
    }

    fn write(&self, out: &mut Vec<u8>) {
        write_elements(out, self);
    }
}
