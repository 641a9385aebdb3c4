//! Plonky3's round constants are the ones that the Poseidon2 paper's generator gives.

use std::collections::VecDeque;

use p3_baby_bear as bb;
use p3_field::PrimeField64;
use p3_goldilocks as gl;
use p3_koala_bear as kb;

/// The Grain shift register in self-shrinking mode, seeded with an instance's parameters.
struct Grain(VecDeque<bool>);

impl Grain {
    fn new(field_bits: usize, width: usize, full_rounds: usize, partial_rounds: usize) -> Self {
        // A prime field, a power map as the S-box, the four sizes, and thirty ones.
        let seed = [
            (1, 2),
            (0, 4),
            (field_bits, 12),
            (width, 12),
            (full_rounds, 10),
            (partial_rounds, 10),
            (!0, 30),
        ];
        let bits = seed
            .into_iter()
            .flat_map(|(value, len)| (0..len).rev().map(move |bit| value >> bit & 1 == 1));
        let mut grain = Self(bits.collect());
        for _ in 0..160 {
            grain.shift();
        }
        grain
    }

    fn shift(&mut self) -> bool {
        let new = [0, 13, 23, 38, 51, 62].iter().fold(false, |sum, &tap| sum ^ self.0[tap]);
        self.0.pop_front();
        self.0.push_back(new);
        new
    }

    /// The second bit of the next pair whose first is set.
    fn bit(&mut self) -> bool {
        loop {
            if let [true, bit] = [self.shift(), self.shift()] {
                return bit;
            }
        }
    }
}

fn check<F: PrimeField64, const WIDTH: usize>(
    initial: &[[F; WIDTH]],
    internal: &[F],
    last: &[[F; WIDTH]],
) {
    let field_bits = F::ORDER_U64.ilog2() as usize + 1;
    let mut grain = Grain::new(field_bits, WIDTH, initial.len() + last.len(), internal.len());
    let word = || (0..field_bits).fold(0, |word, _| word << 1 | u64::from(grain.bit()));
    let generated = std::iter::repeat_with(word).filter(|&word| word < F::ORDER_U64);

    let constants = [initial.as_flattened(), internal, last.as_flattened()].concat();
    let plonky3: Vec<_> = constants.iter().map(F::as_canonical_u64).collect();
    assert_eq!(generated.take(plonky3.len()).collect::<Vec<_>>(), plonky3, "width {WIDTH}");
}

#[test]
fn babybear_constants_come_from_the_generator() {
    check(
        &bb::BABYBEAR_POSEIDON2_RC_16_EXTERNAL_INITIAL,
        &bb::BABYBEAR_POSEIDON2_RC_16_INTERNAL,
        &bb::BABYBEAR_POSEIDON2_RC_16_EXTERNAL_FINAL,
    );
    check(
        &bb::BABYBEAR_POSEIDON2_RC_24_EXTERNAL_INITIAL,
        &bb::BABYBEAR_POSEIDON2_RC_24_INTERNAL,
        &bb::BABYBEAR_POSEIDON2_RC_24_EXTERNAL_FINAL,
    );
    check(
        &bb::BABYBEAR_POSEIDON2_RC_32_EXTERNAL_INITIAL,
        &bb::BABYBEAR_POSEIDON2_RC_32_INTERNAL,
        &bb::BABYBEAR_POSEIDON2_RC_32_EXTERNAL_FINAL,
    );
}

#[test]
fn koalabear_constants_come_from_the_generator() {
    check(
        &kb::KOALABEAR_POSEIDON2_RC_16_EXTERNAL_INITIAL,
        &kb::KOALABEAR_POSEIDON2_RC_16_INTERNAL,
        &kb::KOALABEAR_POSEIDON2_RC_16_EXTERNAL_FINAL,
    );
    check(
        &kb::KOALABEAR_POSEIDON2_RC_24_EXTERNAL_INITIAL,
        &kb::KOALABEAR_POSEIDON2_RC_24_INTERNAL,
        &kb::KOALABEAR_POSEIDON2_RC_24_EXTERNAL_FINAL,
    );
    check(
        &kb::KOALABEAR_POSEIDON2_RC_32_EXTERNAL_INITIAL,
        &kb::KOALABEAR_POSEIDON2_RC_32_INTERNAL,
        &kb::KOALABEAR_POSEIDON2_RC_32_EXTERNAL_FINAL,
    );
}

#[test]
fn goldilocks_constants_come_from_the_generator() {
    check(
        &gl::GOLDILOCKS_POSEIDON2_RC_8_EXTERNAL_INITIAL,
        &gl::GOLDILOCKS_POSEIDON2_RC_8_INTERNAL,
        &gl::GOLDILOCKS_POSEIDON2_RC_8_EXTERNAL_FINAL,
    );
    check(
        &gl::GOLDILOCKS_POSEIDON2_RC_12_EXTERNAL_INITIAL,
        &gl::GOLDILOCKS_POSEIDON2_RC_12_INTERNAL,
        &gl::GOLDILOCKS_POSEIDON2_RC_12_EXTERNAL_FINAL,
    );
    check(
        &gl::GOLDILOCKS_POSEIDON2_RC_16_EXTERNAL_INITIAL,
        &gl::GOLDILOCKS_POSEIDON2_RC_16_INTERNAL,
        &gl::GOLDILOCKS_POSEIDON2_RC_16_EXTERNAL_FINAL,
    );
}
