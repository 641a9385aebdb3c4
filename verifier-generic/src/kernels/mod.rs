//! Hash kernels for 32-bit cores. Each computes exactly what Plonky3's own does.

mod blocks;
mod goldilocks;
mod monty;
mod raw;

pub use blocks::BlockHasher;
use p3_field::PackedValue;
use p3_symmetric::{CryptographicPermutation, Permutation};
pub(crate) use raw::Monty31;

/// A field with a Poseidon2 kernel of this width.
pub trait HasKernel<const WIDTH: usize>: Sized {
    /// Permutes in place.
    fn poseidon2(state: &mut [Self; WIDTH]);
}

/// Poseidon2 with Plonky3's default constants, at the width that a leg commits with.
#[derive(Clone, Copy, Debug)]
pub struct Poseidon2Kernel;

/// Plonky3's transcript asks for packed states too, which only a host with SIMD has.
impl<P, const WIDTH: usize> Permutation<[P; WIDTH]> for Poseidon2Kernel
where
    P: PackedValue<Value: HasKernel<WIDTH>>,
{
    #[inline]
    fn permute_mut(&self, state: &mut [P; WIDTH]) {
        for lane in 0..P::WIDTH {
            let mut scalars = state.map(|packed| packed.as_slice()[lane]);
            P::Value::poseidon2(&mut scalars);
            for (packed, scalar) in state.iter_mut().zip(scalars) {
                packed.as_slice_mut()[lane] = scalar;
            }
        }
    }
}

impl<P, const WIDTH: usize> CryptographicPermutation<[P; WIDTH]> for Poseidon2Kernel where
    P: PackedValue<Value: HasKernel<WIDTH>>
{
}

/// Poseidon2's external matrix: circ(2, 3, 1, 1) on each four lanes, then each lane gains the sum
/// of the lanes in its position.
#[inline(always)]
fn external_layer<T: Copy, const WIDTH: usize>(state: &mut [T; WIDTH], add: impl Fn(T, T) -> T) {
    let fours = state.as_chunks_mut::<4>().0;
    for four in fours.iter_mut() {
        let [a, b, c, d] = *four;
        let (ab, cd) = (add(a, b), add(c, d));
        let all = add(ab, cd);
        let (with_b, with_d) = (add(all, b), add(all, d));
        *four = [add(with_b, ab), add(with_b, add(c, c)), add(with_d, cd), add(with_d, add(a, a))];
    }
    for position in 0..4 {
        let sum = fours[1..].iter().fold(fours[0][position], |sum, four| add(sum, four[position]));
        for four in fours.iter_mut() {
            four[position] = add(four[position], sum);
        }
    }
}

#[cfg(test)]
mod tests {
    use p3_field::{Field, PrimeCharacteristicRing};
    use rand::distr::{Distribution, StandardUniform};
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::field::{BabyBear, Goldilocks, KoalaBear};

    /// Half of the states are uniform. The rest mix in the values where carries and signs turn.
    fn equals<F: Field + HasKernel<W>, const W: usize>(stock: impl Permutation<[F; W]>, edges: &[F])
    where
        StandardUniform: Distribution<F>,
    {
        let mut rng = StdRng::seed_from_u64(1);
        for case in 0..20_000 {
            let state: [F; W] = core::array::from_fn(|_| match case % 4 {
                0 => edges[rng.random_range(0..edges.len())],
                1 if rng.random_bool(0.5) => edges[rng.random_range(0..edges.len())],
                _ => rng.random(),
            });
            assert_eq!(Poseidon2Kernel.permute(state), stock.permute(state), "{state:?}");
        }
    }

    fn monty_edges<F: Monty31>() -> [F; 6] {
        [0, 1, F::P / 2, F::P / 2 + 1, F::P - 2, F::P - 1].map(F::from_raw)
    }

    #[test]
    fn babybear_kernel_equals_plonky3() {
        equals::<BabyBear, 16>(p3_baby_bear::default_babybear_poseidon2_16(), &monty_edges());
    }

    #[test]
    fn koalabear_kernel_equals_plonky3() {
        equals::<KoalaBear, 16>(p3_koala_bear::default_koalabear_poseidon2_16(), &monty_edges());
    }

    #[test]
    fn goldilocks_kernel_equals_plonky3() {
        // Plonky3 keeps Goldilocks elements unreduced, so words above the modulus occur.
        let edges =
            [0, 1, 0xffff_ffff, 1 << 32, 1 << 63, u64::MAX << 32, (u64::MAX << 32) + 1, u64::MAX];
        equals(p3_goldilocks::default_goldilocks_poseidon2_8(), &edges.map(Goldilocks::from_u64));
    }

    #[test]
    fn canonical_words_convert_as_in_plonky3() {
        for word in [0, 1, 12_345, BabyBear::P - 1] {
            assert_eq!(BabyBear::from_canonical(word), Some(BabyBear::from_u32(word)));
            assert_eq!(KoalaBear::from_canonical(word), Some(KoalaBear::from_u32(word)));
        }
        assert_eq!(BabyBear::from_canonical(BabyBear::P), None);
        assert_eq!(KoalaBear::from_canonical(KoalaBear::P), None);
    }
}
