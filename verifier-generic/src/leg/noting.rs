//! Plonky3's transcript, with a note of where the queries fall. Plonky3 keeps that to itself.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use p3_challenger::{CanObserve, CanSample, CanSampleBits, FieldChallenger, GrindingChallenger};
use p3_field::Field;

/// The query positions that a transcript drew.
#[derive(Clone)]
#[doc(hidden)]
pub struct Positions(Arc<[AtomicU32]>);

impl Positions {
    /// In the order of drawing.
    pub fn get(&self) -> Vec<u32> {
        self.0.iter().map(|position| position.load(Relaxed)).collect()
    }
}

/// Passes everything on to `T`.
#[derive(Clone)]
pub struct Noting<T> {
    inner: T,
    positions: Positions,
    drawn: usize,
}

impl<T> Noting<T> {
    pub(super) fn new(inner: T, queries: usize) -> (Self, Positions) {
        let positions = Positions((0..queries).map(|_| AtomicU32::new(0)).collect());
        (Self { inner, positions: positions.clone(), drawn: 0 }, positions)
    }
}

impl<V, T: CanObserve<V>> CanObserve<V> for Noting<T> {
    fn observe(&mut self, value: V) {
        self.inner.observe(value);
    }
}

impl<V, T: CanSample<V>> CanSample<V> for Noting<T> {
    fn sample(&mut self) -> V {
        self.inner.sample()
    }
}

/// Grinding draws its bits from the inner transcript, so only positions come through here.
impl<T: CanSampleBits<usize>> CanSampleBits<usize> for Noting<T> {
    fn sample_bits(&mut self, bits: usize) -> usize {
        let position = self.inner.sample_bits(bits);
        self.positions.0[self.drawn].store(position as u32, Relaxed);
        self.drawn += 1;
        position
    }
}

impl<T: GrindingChallenger> GrindingChallenger for Noting<T> {
    type Witness = T::Witness;

    fn grind(&mut self, bits: usize) -> T::Witness {
        self.inner.grind(bits)
    }

    fn check_witness(&mut self, bits: usize, witness: T::Witness) -> bool {
        self.inner.check_witness(bits, witness)
    }
}

impl<F: Field, T: FieldChallenger<F>> FieldChallenger<F> for Noting<T> {}
