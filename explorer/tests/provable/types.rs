//! The keys that are Rust types. Each combination costs compile time, so these only cover every
//! extension, permutation, hash, layout and hiding mode.

use std::ops::RangeInclusive;

use frisk_prover::Prover;
use frisk_verifier::field::*;
use frisk_verifier::leg::{Blake3, Hiding, Poseidon2, Revealing, Sha256};
use frisk_verifier::statement::*;
use frisk_verifier::{Grinding, Leg, Verifier, stock};
use frisk_workload::{Failure, Files, Workload};
use frisk_workload_semaphore::Legs;
use serde_json::Value;

use crate::Outcome;
use crate::point::Point;

/// Beyond these, a point's verifiers are made but nothing is proved.
const MOST_CELLS: usize = 1 << 19;
const MOST_BITS: usize = 8;

pub struct Types {
    pub field: &'static str,
    pub extension_degree: usize,
    /// Those for which frisk chooses this permutation.
    pub digest_widths: RangeInclusive<usize>,
    pub is_narrow: bool,
    pub hides: bool,
    pub hashes: Vec<&'static str>,
    /// Takes an accepted point, and what `check` printed of it.
    pub trial: fn(&Point, &Value) -> Result<Outcome, Failure>,
}

impl Types {
    /// The least digest width that no permutation of this field holds.
    pub fn too_wide(&self) -> usize {
        if self.field == "Goldilocks" { 7 } else { 13 }
    }

    /// An extension degree that only other fields have.
    pub fn foreign_degree(&self) -> usize {
        if self.field == "Goldilocks" { 4 } else { 3 }
    }
}

macro_rules! types {
    ($($field:ident $degree:literal: $instance:ty, $widths:expr, $scheme:ident<$extension:ty>, [$($hash:ident),*];)*) => {
        vec![$(Types {
            field: stringify!($field),
            extension_degree: $degree,
            digest_widths: $widths,
            is_narrow: <$instance>::LAYOUT == Layout::Narrow,
            hides: stringify!($scheme) == "Hiding",
            hashes: vec![$(stringify!($hash)),*],
            trial: |point, shape| {
                let (mut prover, mut tuned, mut stock) = (Vec::new(), Vec::new(), Vec::new());
                for &hash in &point.legs {
                    $(if hash == stringify!($hash) {
                        type Scheme = $scheme<$extension, $hash<$field>>;
                        prover.push(frisk_prover::Leg::new::<Scheme>());
                        tuned.push(Leg::new::<Scheme>());
                        stock.push(stock::Leg::new::<Scheme>());
                    })*
                }
                let legs = Legs { prover: prover.leak(), tuned: tuned.leak(), stock: stock.leak() };
                trial::<$instance>(&legs, point, shape)
            },
        }),*]
    };
}

pub fn all() -> Vec<Types> {
    types! {
        BabyBear 4: BabyBearW16, 1..=6, Revealing<BabyBear4>, [Poseidon2, Blake3, Sha256];
        BabyBear 5: Narrow<BabyBearW24>, 7..=9, Hiding<BabyBear5>, [Poseidon2, Blake3];
        BabyBear 8: Narrow<BabyBearW32>, 10..=12, Revealing<BabyBear8>, [Blake3];
        KoalaBear 4: KoalaBearW32, 10..=12, Hiding<KoalaBear4>, [Sha256];
        KoalaBear 5: KoalaBearW24, 7..=9, Revealing<KoalaBear5>, [Poseidon2];
        KoalaBear 8: Narrow<KoalaBearW16>, 1..=6, Hiding<KoalaBear8>, [Blake3];
        Goldilocks 2: GoldilocksW8, 1..=3, Hiding<Goldilocks2>, [Poseidon2];
        Goldilocks 3: Narrow<GoldilocksW12>, 4..=4, Revealing<Goldilocks3>, [Sha256];
        Goldilocks 5: GoldilocksW16, 5..=6, Revealing<Goldilocks5>, [Blake3];
    }
}

/// What `frisk run` has a host program do, with both verifiers.
fn trial<I: Instance>(legs: &Legs<I>, point: &Point, shape: &Value) -> Result<Outcome, Failure> {
    let params = point.params;
    // Firmware calls this while it compiles.
    Verifier::new(params, legs.tuned)?;
    let prover = Prover::new(params, legs.prover)?;
    let (rows, columns) = (prover.config().rows(), prover.statement().columns());
    assert_eq!([&shape["rows"], &shape["columns"]], [rows, columns]);

    let Grinding { query, commit, batch, ood } = params.grinding;
    let cells = (rows << params.log_blowup).max(params.queries) * columns;
    if cells > MOST_CELLS || query.max(commit).max(batch).max(ood) > MOST_BITS {
        return Ok(Outcome::TooLarge);
    }
    let files = Files::from([("params".to_owned(), point.numbers().into_bytes())]);
    let (inputs, tuned, stock) = (legs.prepare(&files)?, legs.tuned(&files)?, legs.stock(&files)?);
    assert!(inputs.cases[0].answer.is_some());
    for case in &inputs.cases {
        let (shared, proof) = (&inputs.shared, &case.input);
        for verdict in [tuned.answer(shared, proof), stock.answer(shared, proof)] {
            assert_eq!(verdict.ok().map(Vec::from), case.answer, "{verdict:?}");
        }
    }
    Ok(Outcome::Proved)
}
