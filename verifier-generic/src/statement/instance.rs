//! The Poseidon2 instances that the statement hashes with, all with Plonky3's constants.

use alloc::vec::Vec;

use p3_air::{Air, AirBuilder, WindowAccess};
use p3_baby_bear::{self as bb, GenericPoseidon2LinearLayersBabyBear as BabyBearLayers};
use p3_field::PrimeCharacteristicRing;
use p3_goldilocks::{self as gl, GenericPoseidon2LinearLayersGoldilocks as GoldilocksLayers};
use p3_koala_bear::{self as kb, GenericPoseidon2LinearLayersKoalaBear as KoalaBearLayers};
use p3_poseidon2::GenericPoseidon2LinearLayers;
use p3_poseidon2_air::{Poseidon2Air, RoundConstants, generate_trace_rows, num_cols};
use p3_symmetric::Permutation;
use p3_uni_stark::SubAirBuilder;

use super::Layout;
use crate::field::{BabyBear, BaseField, Goldilocks, KoalaBear};

const HALF_FULL_ROUNDS: usize = 4;

/// A Poseidon2 permutation, and the [`Layout`] in which a trace proves calls of it.
pub trait Instance: Sync + 'static {
    /// The field it permutes.
    type Field: BaseField;
    /// Lanes of the state.
    const WIDTH: usize;
    /// The widest digest that leaves a capacity of half a digest beside two of them. With less,
    /// inverting the hash would be cheaper than finding a collision.
    const WIDEST_DIGEST: usize = 2 * Self::WIDTH / 5;
    /// How a call lies in the trace.
    const LAYOUT: Layout;
    /// Columns of a call's rows. The first [`Self::WIDTH`] of its first row are its input.
    #[doc(hidden)]
    const COLUMNS: usize;
    #[doc(hidden)]
    type Rounds: Rounds<Self::Field>;

    /// The permutation, as a function on [`Self::WIDTH`] lanes.
    #[doc(hidden)]
    fn permutation() -> impl Fn(&mut [Self::Field]) + Sync;

    /// The cells of one call on [`Self::WIDTH`] lanes, row after row.
    #[doc(hidden)]
    fn cells(input: &[Self::Field]) -> Vec<Self::Field>;

    /// Constrains the first [`Self::COLUMNS`] cells of the rows to be calls. On a call's last row,
    /// what it returns is the output.
    #[doc(hidden)]
    fn constrain<AB: AirBuilder<F = Self::Field>>(builder: &mut AB) -> State<Self, AB::Expr>;
}

#[doc(hidden)]
pub type State<I, T> = <<I as Instance>::Rounds as Rounds<<I as Instance>::Field>>::State<T>;

/// The steps of a permutation, over any ring.
#[doc(hidden)]
pub trait Rounds<F: 'static> {
    /// An array with an entry per lane.
    type State<T>: AsRef<[T]> + AsMut<[T]>;
    /// Whether the S-box is x^7, whose x^3 takes a cell. Otherwise it is x^3.
    const IS_SEPTIC: bool;
    /// The constants of the eight full rounds.
    const FULL: [&'static [F]; 2 * HALF_FULL_ROUNDS];
    /// The constants of the partial rounds.
    const PARTIAL: &'static [F];

    fn state<T>(lane: impl FnMut(usize) -> T) -> Self::State<T>;
    fn external<T: PrimeCharacteristicRing>(state: &mut Self::State<T>);
    fn internal<T: PrimeCharacteristicRing>(state: &mut Self::State<T>);
}

macro_rules! instance {
    (
        $name:ident, $field:ty, $layers:ty, $width:literal,
        sbox = ($degree:literal, $registers:literal), $new:path,
        $initial:path, $internal:path, $final:path
    ) => {
        #[doc = concat!("Poseidon2 on ", stringify!($width), " ", stringify!($field), " lanes, a call to a row.")]
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        // `#[inline]` leaves code generation to the crate that uses an instance.
        const _: () = {
            const PARTIAL: usize = $internal.len();
            type Calls = Poseidon2Air<
                $field,
                $layers,
                $width,
                $degree,
                $registers,
                HALF_FULL_ROUNDS,
                PARTIAL,
            >;
            const CONSTANTS: RoundConstants<$field, $width, HALF_FULL_ROUNDS, PARTIAL> =
                RoundConstants::new($initial, $internal, $final);
            static CALLS: Calls = Calls::new(CONSTANTS);

            impl Rounds<$field> for $name {
                type State<T> = [T; $width];
                const IS_SEPTIC: bool = $degree == 7;
                const FULL: [&'static [$field]; 8] = {
                    let ([a, b, c, d], [e, f, g, h]) = (&$initial, &$final);
                    [a, b, c, d, e, f, g, h]
                };
                const PARTIAL: &'static [$field] = &$internal;

                fn state<T>(lane: impl FnMut(usize) -> T) -> [T; $width] {
                    core::array::from_fn(lane)
                }

                #[inline(never)]
                fn external<T: PrimeCharacteristicRing>(state: &mut [T; $width]) {
                    <$layers>::external_linear_layer(state);
                }

                fn internal<T: PrimeCharacteristicRing>(state: &mut [T; $width]) {
                    <$layers>::internal_linear_layer(state);
                }
            }

            impl Instance for $name {
                type Field = $field;
                type Rounds = Self;
                const LAYOUT: Layout = Layout::Wide;
                const WIDTH: usize = $width;
                const COLUMNS: usize =
                    num_cols::<$width, $degree, $registers, HALF_FULL_ROUNDS, PARTIAL>();

                #[inline]
                fn permutation() -> impl Fn(&mut [$field]) + Sync {
                    let permutation = $new();
                    move |state| {
                        let state: &mut [$field; $width] = state.try_into().expect("a whole state");
                        permutation.permute_mut(state);
                    }
                }

                #[inline]
                fn cells(input: &[$field]) -> Vec<$field> {
                    let inputs = alloc::vec![input.try_into().expect("a whole state")];
                    generate_trace_rows::<
                        $field,
                        $layers,
                        $width,
                        $degree,
                        $registers,
                        HALF_FULL_ROUNDS,
                        PARTIAL,
                    >(inputs, &CONSTANTS, 0)
                    .values
                }

                fn constrain<AB: AirBuilder<F = $field>>(builder: &mut AB) -> [AB::Expr; $width] {
                    let main = builder.main();
                    let output = main.current_slice().get(Self::COLUMNS - $width..Self::COLUMNS);
                    let Some(output) = output else { return super::air::refuse::<Self, AB>(builder) };
                    let output = Self::state(|lane| output[lane].into());
                    CALLS.eval(&mut SubAirBuilder::<AB, Calls, AB::Var>::new(
                        builder,
                        0..Self::COLUMNS,
                    ));
                    output
                }
            }
        };
    };
}

instance! {
    BabyBearW16, BabyBear, BabyBearLayers, 16, sbox = (7, 1),
    bb::default_babybear_poseidon2_16, bb::BABYBEAR_POSEIDON2_RC_16_EXTERNAL_INITIAL,
    bb::BABYBEAR_POSEIDON2_RC_16_INTERNAL, bb::BABYBEAR_POSEIDON2_RC_16_EXTERNAL_FINAL
}
instance! {
    BabyBearW24, BabyBear, BabyBearLayers, 24, sbox = (7, 1),
    bb::default_babybear_poseidon2_24, bb::BABYBEAR_POSEIDON2_RC_24_EXTERNAL_INITIAL,
    bb::BABYBEAR_POSEIDON2_RC_24_INTERNAL, bb::BABYBEAR_POSEIDON2_RC_24_EXTERNAL_FINAL
}
instance! {
    BabyBearW32, BabyBear, BabyBearLayers, 32, sbox = (7, 1),
    bb::default_babybear_poseidon2_32, bb::BABYBEAR_POSEIDON2_RC_32_EXTERNAL_INITIAL,
    bb::BABYBEAR_POSEIDON2_RC_32_INTERNAL, bb::BABYBEAR_POSEIDON2_RC_32_EXTERNAL_FINAL
}
instance! {
    KoalaBearW16, KoalaBear, KoalaBearLayers, 16, sbox = (3, 0),
    kb::default_koalabear_poseidon2_16, kb::KOALABEAR_POSEIDON2_RC_16_EXTERNAL_INITIAL,
    kb::KOALABEAR_POSEIDON2_RC_16_INTERNAL, kb::KOALABEAR_POSEIDON2_RC_16_EXTERNAL_FINAL
}
instance! {
    KoalaBearW24, KoalaBear, KoalaBearLayers, 24, sbox = (3, 0),
    kb::default_koalabear_poseidon2_24, kb::KOALABEAR_POSEIDON2_RC_24_EXTERNAL_INITIAL,
    kb::KOALABEAR_POSEIDON2_RC_24_INTERNAL, kb::KOALABEAR_POSEIDON2_RC_24_EXTERNAL_FINAL
}
instance! {
    KoalaBearW32, KoalaBear, KoalaBearLayers, 32, sbox = (3, 0),
    kb::default_koalabear_poseidon2_32, kb::KOALABEAR_POSEIDON2_RC_32_EXTERNAL_INITIAL,
    kb::KOALABEAR_POSEIDON2_RC_32_INTERNAL, kb::KOALABEAR_POSEIDON2_RC_32_EXTERNAL_FINAL
}
instance! {
    GoldilocksW8, Goldilocks, GoldilocksLayers, 8, sbox = (7, 1),
    gl::default_goldilocks_poseidon2_8, gl::GOLDILOCKS_POSEIDON2_RC_8_EXTERNAL_INITIAL,
    gl::GOLDILOCKS_POSEIDON2_RC_8_INTERNAL, gl::GOLDILOCKS_POSEIDON2_RC_8_EXTERNAL_FINAL
}
instance! {
    GoldilocksW12, Goldilocks, GoldilocksLayers, 12, sbox = (7, 1),
    gl::default_goldilocks_poseidon2_12, gl::GOLDILOCKS_POSEIDON2_RC_12_EXTERNAL_INITIAL,
    gl::GOLDILOCKS_POSEIDON2_RC_12_INTERNAL, gl::GOLDILOCKS_POSEIDON2_RC_12_EXTERNAL_FINAL
}
instance! {
    GoldilocksW16, Goldilocks, GoldilocksLayers, 16, sbox = (7, 1),
    gl::default_goldilocks_poseidon2_16, gl::GOLDILOCKS_POSEIDON2_RC_16_EXTERNAL_INITIAL,
    gl::GOLDILOCKS_POSEIDON2_RC_16_INTERNAL, gl::GOLDILOCKS_POSEIDON2_RC_16_EXTERNAL_FINAL
}
