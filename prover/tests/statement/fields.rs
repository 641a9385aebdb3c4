//! Every extension, hash and permutation width proves and verifies.

use frisk_security::Hash;
use frisk_verifier::field::*;
use frisk_verifier::leg::{Revealing, Scheme, Sha256};
use frisk_verifier::statement::*;
use p3_field::BasedVectorSpace;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;

/// Proves with Plonky3's hashes and verifies with ours. The size must be as predicted.
fn round_trip<I: Instance, Proved: Scheme<Field = I::Field>, Checked: Scheme<Field = I::Field>>(
    depth: usize,
    (extension_degree, hash, hiding): (usize, Hash, bool),
) {
    let params = Params { digest_width: I::WIDEST_DIGEST, tree_depth: depth, ..PARAMS };
    let vote = Vote::<I>::new(params.digest_width, depth);
    let proof = vote.prove(params, &[frisk_prover::Leg::new::<Proved>()], 0);
    let predicted = cost::predict::<I>(params, extension_degree, &[hash], hiding).proof_bytes;
    assert!((predicted / proof.len() as f64 - 1.0).abs() < 0.03, "{predicted} for {}", proof.len());
    let legs = [Leg::<I>::new::<Checked>()];
    let verifier = Verifier::new(params, &legs).unwrap();
    assert_eq!(verifier.verify(&vote.context, &proof), Ok(vote.nullifier));
    let other_signal = Context::new(vote.context.root, b"scope", b"other");
    assert!(verifier.verify(&other_signal, &proof).is_err());
}

macro_rules! round_trips {
    ($($name:ident: $instance:ty, $scheme:ident<$extension:ty, $hash:ident<$field:ty>>, depth $depth:literal;)*) => {$(
        #[test]
        fn $name() {
            round_trip::<$instance, $scheme<$extension, $hash<$field, Stock>>, $scheme<$extension, $hash<$field, Tuned>>>($depth, (
                <$extension as BasedVectorSpace<$field>>::DIMENSION,
                Hash::$hash,
                stringify!($scheme) == "Hiding",
            ));
        }
    )*};
}

round_trips! {
    babybear_5_verifies: BabyBearW24, Hiding<BabyBear5, Sha256<BabyBear>>, depth 32;
    babybear_8_verifies: BabyBearW32, Revealing<BabyBear8, Blake3<BabyBear>>, depth 1;
    koalabear_4_verifies: KoalaBearW16, Revealing<KoalaBear4, Poseidon2<KoalaBear>>, depth 2;
    koalabear_5_verifies: KoalaBearW24, Hiding<KoalaBear5, Blake3<KoalaBear>>, depth 14;
    koalabear_8_verifies: KoalaBearW32, Revealing<KoalaBear8, Blake3<KoalaBear>>, depth 15;
    goldilocks_2_verifies: GoldilocksW12, Hiding<Goldilocks2, Poseidon2<Goldilocks>>, depth 10;
    goldilocks_3_verifies: GoldilocksW8, Hiding<Goldilocks3, Blake3<Goldilocks>>, depth 6;
    goldilocks_5_verifies: GoldilocksW16, Revealing<Goldilocks5, Sha256<Goldilocks>>, depth 30;
}

#[test]
fn any_accepted_numbers_prove_and_verify() {
    let mut rng = StdRng::seed_from_u64(3);
    let mut proved = 0;
    while proved < 40 {
        let mut pick = |range| rng.random_range::<usize, _>(range);
        let params = Params {
            digest_width: pick(1..7),
            tree_depth: pick(1..33),
            queries: pick(1..30),
            log_blowup: pick(1..4),
            log_folding_arity: pick(1..8),
            log_final_poly_len: pick(0..7),
            grinding: Grinding {
                query: pick(0..3),
                commit: pick(0..3),
                batch: pick(0..3),
                ood: pick(0..3),
            },
        };
        let vote = Vote::<I>::new(params.digest_width, params.tree_depth);
        if Prover::new(params, PROVER).is_ok() {
            let proof = vote.prove(params, PROVER, 0);
            assert_eq!(
                verify_with(params, &vote.context, &proof),
                Ok(vote.nullifier),
                "{params:?}"
            );
            proved += 1;
        }
        let revealing = [Leg::<I>::new::<privacy::Open>()];
        if let Ok(verifier) = Verifier::new(params, &revealing) {
            let proof = vote.prove(params, &[frisk_prover::Leg::new::<privacy::Open>()], 0);
            assert_eq!(verifier.verify(&vote.context, &proof), Ok(vote.nullifier), "{params:?}");
        }
    }
}
