//! The inputs of the accounting.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Bits, StatementHash};

/// The field that a trace is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    /// 2^31 - 2^27 + 1.
    BabyBear,
    /// 2^31 - 2^24 + 1.
    KoalaBear,
    /// 2^64 - 2^32 + 1.
    Goldilocks,
}

impl Field {
    /// The modulus.
    pub const fn modulus(self) -> u64 {
        match self {
            Self::BabyBear => 0x7800_0001,
            Self::KoalaBear => 0x7f00_0001,
            Self::Goldilocks => 0xffff_ffff_0000_0001,
        }
    }

    /// The degrees of the extensions that Plonky3 offers.
    pub const fn extension_degrees(self) -> [usize; 3] {
        match self {
            Self::BabyBear | Self::KoalaBear => [4, 5, 8],
            Self::Goldilocks => [2, 3, 5],
        }
    }

    /// log2 of the number of values that `elements` elements can take.
    pub fn bits(self, elements: usize) -> f64 {
        (self.modulus() as f64).log2() * elements as f64
    }

    /// log2 of the largest evaluation domain.
    pub(crate) const fn two_adicity(self) -> usize {
        (self.modulus() - 1).trailing_zeros() as usize
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The hash behind one leg's commitments and transcript.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Hash {
    /// Poseidon2, with nodes of eight 31-bit or four 64-bit elements.
    Poseidon2,
    /// Blake3, with 256-bit nodes.
    Blake3,
    /// SHA-256.
    Sha256,
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Poseidon2 => "poseidon2",
            Self::Blake3 => "blake3",
            Self::Sha256 => "sha256",
        })
    }
}

/// A power of two, so that a factor and its logarithm can't be mistaken for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "u64", try_from = "u64")]
pub struct PowerOfTwo(u8);

impl PowerOfTwo {
    /// 2^`log`.
    ///
    /// # Panics
    /// If that does not fit 64 bits.
    pub const fn from_log(log: usize) -> Self {
        assert!(log < 64);
        Self(log as u8)
    }

    /// The factor.
    pub const fn get(self) -> u64 {
        1 << self.0
    }

    /// Its logarithm.
    pub const fn log(self) -> usize {
        self.0 as usize
    }
}

impl TryFrom<u64> for PowerOfTwo {
    type Error = &'static str;

    fn try_from(factor: u64) -> Result<Self, Self::Error> {
        if factor.is_power_of_two() {
            Ok(Self(factor.ilog2() as u8))
        } else {
            Err("not a power of two")
        }
    }
}

impl From<PowerOfTwo> for u64 {
    fn from(power: PowerOfTwo) -> Self {
        power.get()
    }
}

impl fmt::Display for PowerOfTwo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// Proof-of-work bits before each challenge. Each lifts its own round only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Grinding {
    /// Before the query positions.
    pub query: usize,
    /// Before each folding challenge.
    pub commit: usize,
    /// Before the challenge that batches the openings.
    pub batch: usize,
    /// Before the out-of-domain point.
    pub ood: usize,
}

/// The proof system's parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Protocol {
    /// The field of the trace.
    pub field: Field,
    /// The degree of the extension that challenges come from.
    pub extension_degree: usize,
    /// FRI queries per leg.
    pub queries: usize,
    /// The inverse of the code's rate.
    pub blowup: PowerOfTwo,
    /// The largest FRI folding arity.
    pub folding_arity: PowerOfTwo,
    /// Coefficients of FRI's final polynomial.
    pub final_poly_len: PowerOfTwo,
    /// Proof-of-work bits.
    pub grinding: Grinding,
    /// One complete proof per hash, all of which must verify.
    pub legs: Vec<Hash>,
    /// Whether commitments hide.
    pub zero_knowledge: bool,
}

/// What the accounting needs to know of an AIR.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Air {
    /// Rows of the trace, before hiding doubles them.
    pub rows: PowerOfTwo,
    /// Columns of the trace.
    pub columns: usize,
    /// The number of constraints.
    pub constraints: usize,
    /// Their highest degree.
    pub degree: usize,
    /// Points at which each column is opened: 2 for this row and the next.
    pub opening_points: usize,
    /// The commitment hash's collision bound, in place of each leg's own.
    pub hash_bits: Option<Bits>,
    /// The hash that the statement is about, if it has one.
    pub statement_hash: Option<StatementHash>,
}
