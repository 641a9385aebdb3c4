//! What prover and verifier agree on before a proof exists, and the hash that names it.

use core::marker::PhantomData;

use p3_field::PrimeField64;

use crate::shape::Shape;
use crate::statement::{Instance, Layout, Statement};

/// The version of the statement and of its transcripts. A proof's format has its own.
const PROTOCOL: usize = 1;

/// The numbers of a config. Field, layout, extension, hashes and hiding are types: see [`crate::Leg`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Params {
    /// Field elements in a digest of the statement.
    pub digest_width: usize,
    /// Levels between a leaf and the root of the group's tree.
    pub tree_depth: usize,
    /// FRI queries per leg.
    pub queries: usize,
    /// log2 of the blowup factor.
    pub log_blowup: usize,
    /// log2 of the largest FRI folding arity.
    pub log_folding_arity: usize,
    /// log2 of the number of coefficients in FRI's final polynomial.
    pub log_final_poly_len: usize,
    /// Proof-of-work bits.
    pub grinding: Grinding,
}

/// Proof-of-work bits before each challenge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

/// The types of one leg, as values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct LegKind {
    pub(crate) hash: u8,
    pub(crate) extension_degree: usize,
    pub(crate) hiding: bool,
}

impl LegKind {
    /// Whether two legs can be in one proof.
    pub(crate) const fn goes_with(self, other: Self) -> bool {
        self.extension_degree == other.extension_degree && self.hiding == other.hiding
    }
}

/// Why parameters and legs don't make a config. Each variant's message is its description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ConfigError {
    #[error("a config needs at least one leg, and all must share extension and hiding")]
    Legs,
    #[error("the digest width must be from 1 to {widest} with this permutation")]
    DigestWidth { widest: usize },
    #[error("the tree depth must be from 1 to 32")]
    TreeDepth,
    #[error("queries must be from 1 to 65536, and blowup and folding arity from 2 to 65536")]
    Fri,
    #[error("the final polynomial must be shorter than the {height} committed rows")]
    FinalPolyLen { height: usize },
    #[error("the evaluation domain is larger than the 2^{most} points that are supported")]
    Domain { most: usize },
    #[error("grinding is limited to {most} bits in this field")]
    Grinding { most: usize },
}

/// The most grinding bits at one site, in the field with this modulus.
///
/// A witness is one field element, and at this limit the chance that none exists is below 2^-43.
/// The target is sampled as a `usize`, which has 32 bits on a device.
#[doc(hidden)]
pub const fn max_grinding_bits(modulus: u64) -> usize {
    let bits = (modulus.ilog2() as usize).saturating_sub(4);
    if bits < 31 { bits } else { 31 }
}

/// Everything that names a config, but its field. It takes the parameters apart by name, so that a
/// new one can't be left out.
pub(crate) fn description<I: Instance>(
    params: Params,
    legs: impl Iterator<Item = LegKind>,
) -> impl Iterator<Item = u32> {
    let Params {
        digest_width,
        tree_depth,
        queries,
        log_blowup,
        log_folding_arity,
        log_final_poly_len,
        grinding: Grinding { query, commit, batch, ood },
    } = params;
    let numbers = [
        PROTOCOL,
        I::WIDTH,
        digest_width,
        tree_depth,
        queries,
        log_blowup,
        log_folding_arity,
        log_final_poly_len,
        query,
        commit,
        batch,
        ood,
    ];
    let legs = legs.flat_map(|LegKind { hash, extension_degree, hiding }| {
        [usize::from(hash), extension_degree, usize::from(hiding)]
    });
    // Each leg adds three numbers, so one more at the end can't be mistaken for a leg.
    let layout = (I::LAYOUT == Layout::Narrow).then_some(I::LAYOUT.rows());
    numbers.into_iter().chain(legs).chain(layout).map(|number| number as u32)
}

/// Checked parameters and legs, over the permutation `I`.
#[derive(Debug)]
pub struct Config<I> {
    pub(crate) shape: Shape,
    pub(crate) legs: usize,
    hash: [u8; 32],
    instance: PhantomData<I>,
}

impl<I: Instance> Config<I> {
    /// Checks that a proof with these parameters and legs can exist.
    #[doc(hidden)]
    pub fn new(
        params: Params,
        legs: impl Iterator<Item = LegKind> + Clone,
    ) -> Result<Self, ConfigError> {
        let kind = legs.clone().next().ok_or(ConfigError::Legs)?;
        if !legs.clone().all(|leg| leg.goes_with(kind)) {
            return Err(ConfigError::Legs);
        }
        Ok(Self::checked(Shape::new::<I>(params, kind)?, legs))
    }

    pub(crate) fn checked(shape: Shape, legs: impl Iterator<Item = LegKind> + Clone) -> Self {
        let mut hasher = blake3::Hasher::new();
        hasher.update(b"frisk config").update(&I::Field::ORDER_U64.to_le_bytes());
        for number in description::<I>(shape.params, legs.clone()) {
            hasher.update(&number.to_le_bytes());
        }
        Self { shape, legs: legs.count(), hash: hasher.finalize().into(), instance: PhantomData }
    }

    /// The numbers.
    pub const fn params(&self) -> &Params {
        &self.shape.params
    }

    /// Names this config in a proof's header, and seeds every leg's transcript.
    pub const fn hash(&self) -> &[u8; 32] {
        &self.hash
    }

    /// The AIR.
    pub const fn statement(&self) -> Statement<I> {
        Statement::of(self.params())
    }

    /// Rows of the trace, before hiding doubles them.
    pub const fn rows(&self) -> usize {
        1 << self.shape.log_rows
    }

    /// The start of a leg's transcript. It ties the leg to this config and to its place in it.
    pub(crate) fn transcript_seed(&self, leg: usize) -> [u8; 32] {
        blake3::keyed_hash(&self.hash, &(leg as u32).to_le_bytes()).into()
    }
}
