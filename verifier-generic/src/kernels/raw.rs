//! The machine words inside Plonky3's field elements. This is the crate's only `unsafe`.
//!
//! Plonky3's own ways into Montgomery form divide a 64-bit number, which a 32-bit core does in
//! software.

#![allow(unsafe_code)]

use core::mem::transmute;

use p3_field::PrimeField32;

use crate::field::{BabyBear, Goldilocks, KoalaBear};

/// A 31-bit field whose elements are stored times 2^32, reduced.
pub(crate) trait Monty31: PrimeField32 {
    /// The modulus.
    const P: u32 = Self::ORDER_U32;
    /// The element 2^32.
    const RADIX: Self;

    /// The element stored as `word`, which must be below the modulus.
    fn from_raw(word: u32) -> Self;

    /// The element with this value, if it is below the modulus.
    #[inline]
    fn from_canonical(value: u32) -> Option<Self> {
        (value < Self::P).then(|| Self::from_raw(value) * Self::RADIX)
    }
}

macro_rules! monty31 {
    ($($field:ty),*) => {$(
        impl Monty31 for $field {
            const RADIX: Self = Self::new(((1 << 32) % Self::P as u64) as u32);

            #[inline(always)]
            fn from_raw(word: u32) -> Self {
                debug_assert!(word < Self::P);
                // SAFETY: the element is a `repr(transparent)` wrapper of a `u32`.
                unsafe { transmute::<u32, Self>(word) }
            }
        }
    )*};
}
monty31!(BabyBear, KoalaBear);

/// The word that stores an element, which may be above the modulus.
#[inline(always)]
pub(super) const fn goldilocks_word(element: Goldilocks) -> u64 {
    // SAFETY: the element is a `repr(transparent)` wrapper of a `u64`.
    unsafe { transmute::<Goldilocks, u64>(element) }
}
