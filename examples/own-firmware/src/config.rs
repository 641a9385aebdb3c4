//! The config `pq128`. `frisk firmware CONFIG` writes these lines for any other.

use frisk_verifier::field::{BabyBear, BabyBear5};
use frisk_verifier::leg::{Blake3, Hiding, Poseidon2};
use frisk_verifier::statement::{BabyBearW24, Narrow};
use frisk_verifier::{Grinding, Leg, Params, Verifier};

const PARAMS: Params = Params {
    digest_width: 9,
    tree_depth: 10,
    queries: 14,
    log_blowup: 8,
    log_folding_arity: 3,
    log_final_poly_len: 4,
    grinding: Grinding { query: 18, commit: 0, batch: 0, ood: 0 },
};

const LEGS: &[Leg<Narrow<BabyBearW24>>] = &[
    Leg::new::<Hiding<BabyBear5, Poseidon2<BabyBear>>>(),
    Leg::new::<Hiding<BabyBear5, Blake3<BabyBear>>>(),
];

pub const VERIFIER: Verifier<Narrow<BabyBearW24>> = match Verifier::new(PARAMS, LEGS) {
    Ok(verifier) => verifier,
    Err(_) => panic!("an impossible config stops the build"),
};
