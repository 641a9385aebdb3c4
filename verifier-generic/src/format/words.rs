//! Bytes, field elements and Merkle nodes on the wire.

use alloc::vec::Vec;

use p3_field::ExtensionField;

use crate::field::BaseField;
use crate::kernels::raw;
use crate::rejection::Reason;
use crate::shape::Shape;

/// The unread rest of a proof.
#[doc(hidden)]
pub struct Reader<'a> {
    pub(super) rest: &'a [u8],
    pub(super) version: u32,
}

impl<'a> Reader<'a> {
    /// Bytes not yet read.
    pub const fn remaining(&self) -> usize {
        self.rest.len()
    }

    pub(crate) fn finish(self) -> Result<(), Reason> {
        if self.rest.is_empty() { Ok(()) } else { Err(Reason::TrailingBytes) }
    }

    #[inline]
    pub(super) fn take(&mut self, len: usize) -> Result<&'a [u8], Reason> {
        self.rest.split_off(..len).ok_or(Reason::Truncated)
    }

    pub(super) fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Reason> {
        self.take(N)?.try_into().map_err(|_| Reason::Truncated)
    }

    pub(super) fn number(&mut self) -> Result<u32, Reason> {
        self.bytes().map(u32::from_le_bytes)
    }

    pub(super) fn positions(&mut self, shape: &Shape) -> Result<Vec<u32>, Reason> {
        self.repeat(shape.params.queries, |reader| {
            Some(reader.number()?).filter(|own| own >> shape.log_domain == 0).ok_or(Reason::Shape)
        })
    }

    pub(super) fn element<F: BaseField>(&mut self) -> Result<F, Reason> {
        let mut element = [F::ZERO];
        self.fill(&mut element)?;
        Ok(element[0])
    }

    /// Format 1 has each element's value, where later ones have the word that stores it.
    #[inline(never)]
    fn fill<F: BaseField>(&mut self, elements: &mut [F]) -> Result<(), Reason> {
        let bytes = self.take(size_of_val(elements))?;
        if self.version > 1 {
            raw::bytes_mut(elements).copy_from_slice(bytes);
            return F::are_reduced(raw::words(elements)).then_some(()).ok_or(Reason::NonCanonical);
        }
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
        out.extend_from_slice(&element.to_unique_u64().to_le_bytes()[..F::BYTES]);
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
