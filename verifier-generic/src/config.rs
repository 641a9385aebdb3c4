//! What prover and verifier agree on before a proof exists, and the hash that names it.

use core::marker::PhantomData;

use p3_field::{PrimeField64, TwoAdicField};

use crate::format::VERSION;
use crate::statement::{Instance, Statement};

/// The numbers of a config. Field, extension, hashes and hiding are types: see [`crate::Leg`].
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
pub struct LegKind {
    pub(crate) hash: u8,
    pub(crate) extension_degree: usize,
    pub(crate) hiding: bool,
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

/// Rows of the trace, before hiding doubles them.
///
/// Each query and each opening point reveals a combination of a column's masks, so a hiding trace
/// needs twice as many rows as there are of those (Plonky3's hiding budget).
pub const fn trace_rows(
    tree_depth: usize,
    queries: usize,
    extension_degree: usize,
    hiding: bool,
) -> usize {
    let block = crate::statement::block_rows(tree_depth);
    let masks = (2 * (queries + 2 * extension_degree)).next_power_of_two();
    if hiding && masks > block { masks } else { block }
}

/// The most grinding bits at one site, in the field with this modulus.
///
/// A witness is one field element, and at this limit the chance that none exists is below 2^-43.
/// The target is sampled as a `usize`, which has 32 bits on a device.
pub fn max_grinding_bits(modulus: u64) -> usize {
    (modulus.ilog2() as usize).saturating_sub(4).min(31)
}

/// Checked parameters and legs, over the permutation `I`.
#[derive(Debug)]
pub struct Config<I> {
    params: Params,
    kind: LegKind,
    hash: [u8; 32],
    instance: PhantomData<I>,
}

impl<I: Instance> Config<I> {
    /// Checks that a proof with these parameters and legs can exist.
    pub fn new(
        params: Params,
        legs: impl Iterator<Item = LegKind> + Clone,
    ) -> Result<Self, ConfigError> {
        let kind = legs.clone().next().ok_or(ConfigError::Legs)?;
        if legs.clone().any(|leg| LegKind { hash: kind.hash, ..leg } != kind) {
            return Err(ConfigError::Legs);
        }
        let config =
            Self { params, kind, hash: Self::hash_of(params, legs), instance: PhantomData };
        config.check()?;
        Ok(config)
    }

    fn check(&self) -> Result<(), ConfigError> {
        let params = &self.params;
        Statement::<I>::new(params.digest_width, params.tree_depth)?;
        if !(1..=1 << 16).contains(&params.queries)
            || !(1..=16).contains(&params.log_blowup)
            || !(1..=16).contains(&params.log_folding_arity)
        {
            return Err(ConfigError::Fri);
        }
        let log_height = self.log_committed_rows();
        if params.log_final_poly_len >= log_height {
            return Err(ConfigError::FinalPolyLen { height: 1 << log_height });
        }
        // Query positions are `usize`, which has 32 bits on a device.
        let most = I::Field::TWO_ADICITY.min(31);
        if log_height + params.log_blowup > most {
            return Err(ConfigError::Domain { most });
        }
        let most = max_grinding_bits(I::Field::ORDER_U64);
        let Grinding { query, commit, batch, ood } = params.grinding;
        if query.max(commit).max(batch).max(ood) > most {
            return Err(ConfigError::Grinding { most });
        }
        Ok(())
    }

    /// Takes the parameters apart by name, so that a new one can't be left out of the hash.
    fn hash_of(params: Params, legs: impl Iterator<Item = LegKind>) -> [u8; 32] {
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
            VERSION as usize,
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
        let mut hasher = blake3::Hasher::new();
        hasher.update(b"frisk config").update(&I::Field::ORDER_U64.to_le_bytes());
        for number in numbers.into_iter().chain(legs) {
            hasher.update(&(number as u32).to_le_bytes());
        }
        hasher.finalize().into()
    }

    /// The numbers.
    pub const fn params(&self) -> &Params {
        &self.params
    }

    /// Names this config in a proof's header, and seeds every leg's transcript.
    pub const fn hash(&self) -> &[u8; 32] {
        &self.hash
    }

    /// The AIR.
    pub const fn statement(&self) -> Statement<I> {
        Statement::checked(self.params.digest_width, self.params.tree_depth)
    }

    /// Rows of the trace, before hiding doubles them.
    pub const fn rows(&self) -> usize {
        let Params { tree_depth, queries, .. } = self.params;
        trace_rows(tree_depth, queries, self.kind.extension_degree, self.kind.hiding)
    }

    pub(crate) const fn log_committed_rows(&self) -> usize {
        self.rows().ilog2() as usize + self.kind.hiding as usize
    }

    pub(crate) const fn hiding(&self) -> bool {
        self.kind.hiding
    }

    /// The start of a leg's transcript. It ties the leg to this config and to its place in it.
    pub(crate) fn transcript_seed(&self, leg: usize) -> [u8; 32] {
        blake3::keyed_hash(&self.hash, &(leg as u32).to_le_bytes()).into()
    }
}
