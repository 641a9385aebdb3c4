//! A leg's Plonky3 configuration, hiding or not.

use alloc::vec::Vec;
use core::marker::PhantomData;

use p3_challenger::{CanSample, GrindingChallenger};
use p3_commit::{ExtensionMmcs, Pcs, UnivariateStarkPcs};
use p3_dft::Radix2DitParallel;
use p3_field::coset::TwoAdicMultiplicativeCoset;
use p3_fri::{FriParameters, HidingFriPcs, TwoAdicFriPcs};
use p3_uni_stark::{Proof, StarkConfig, StarkGenericConfig};
use rand::SeedableRng;
use rand::distr::{Distribution, StandardUniform};
use rand::rngs::StdRng;

use super::LegHash;
use super::noting::{Noting, Positions};
use crate::config::{Config, LegKind, Params};
use crate::field::{BaseField, Extension};
use crate::format::{Body, Reader};
use crate::rejection::{PcsError, Reason};
use crate::statement::Instance;

/// A zero-knowledge leg with challenges from `E` and the hash `H`: masked polynomials under
/// salted commitments.
pub struct Hiding<E, H>(PhantomData<(E, H)>);

/// A leg without masks. Its openings give away the witness, secret included.
pub struct Revealing<E, H>(PhantomData<(E, H)>);

/// A leg's proof, and its query positions if it states them.
type Stated<Stark> = (Proof<Stark>, Option<Vec<u32>>);

/// How one leg is proved, written and checked: [`Hiding`] or [`Revealing`].
pub trait Scheme {
    /// The field of the trace.
    type Field: BaseField;
    #[doc(hidden)]
    type Extension: Extension<Self::Field>;
    #[doc(hidden)]
    type Hash: LegHash<Field = Self::Field>;
    #[doc(hidden)]
    type Transcript: GrindingChallenger<Witness = Self::Field>;
    #[doc(hidden)]
    type Pcs: UnivariateStarkPcs<Self::Extension, Self::Transcript>
        + Pcs<
            Self::Extension,
            Self::Transcript,
            Domain = TwoAdicMultiplicativeCoset<Self::Field>,
            Error = PcsError,
        >;
    /// Plonky3's configuration.
    #[doc(hidden)]
    type Stark: StarkGenericConfig<
            Pcs = Self::Pcs,
            Challenge = Self::Extension,
            Challenger = Self::Transcript,
        >;
    /// What the config's hash records of this leg.
    #[doc(hidden)]
    const KIND: LegKind;

    /// Plonky3's configuration for leg number `leg`. Masks and salts are expanded from `masks`,
    /// which a prover must keep secret and use for one leg of one proof.
    /// Once Plonky3 has proved or verified with it, the second value has the query positions.
    #[doc(hidden)]
    fn stark<I: Instance>(
        config: &Config<I>,
        leg: usize,
        masks: [u8; 32],
    ) -> (Self::Stark, Positions);

    /// Reads one leg, and the query positions that it states. Format 1 states none.
    #[doc(hidden)]
    fn read<I: Instance>(
        config: &Config<I>,
        reader: &mut Reader<'_>,
    ) -> Result<Stated<Self::Stark>, Reason>;

    /// Appends one leg that was proved for `config`, with its queries at `positions`.
    #[doc(hidden)]
    fn write<I: Instance>(
        config: &Config<I>,
        proof: Proof<Self::Stark>,
        positions: &[u32],
        out: &mut Vec<u8>,
    );
}

fn finish<I: Instance, H: LegHash, Pcs: Clone, E: Clone>(
    pcs: Pcs,
    config: &Config<I>,
    leg: usize,
) -> (StarkConfig<Pcs, E, Noting<H::Transcript>>, Positions) {
    let Params { queries, grinding, .. } = *config.params();
    let (transcript, positions) = Noting::new(H::transcript(config.transcript_seed(leg)), queries);
    (StarkConfig::new(pcs, transcript).with_ood_proof_of_work_bits(grinding.ood), positions)
}

fn fri<M>(params: &Params, mmcs: M) -> FriParameters<M> {
    FriParameters {
        log_blowup: params.log_blowup,
        log_final_poly_len: params.log_final_poly_len,
        max_log_arity: params.log_folding_arity,
        num_queries: params.queries,
        batch_proof_of_work_bits: params.grinding.batch,
        commit_proof_of_work_bits: params.grinding.commit,
        query_proof_of_work_bits: params.grinding.query,
        mmcs,
    }
}

/// What the two schemes share. `$split` and `$join` convert between Plonky3's opening proof and
/// the pair of the random codewords' claimed values and the FRI proof.
macro_rules! shared_items {
    ($tree:ident, hiding = $hiding:literal, $split:expr, $join:expr) => {
        type Field = H::Field;
        type Extension = E;
        type Hash = H;
        type Transcript = Noting<H::Transcript>;
        type Stark = StarkConfig<Self::Pcs, E, Self::Transcript>;
        const KIND: LegKind =
            LegKind { hash: H::ID, extension_degree: E::DIMENSION, hiding: $hiding };

        fn read<I: Instance>(
            config: &Config<I>,
            reader: &mut Reader<'_>,
        ) -> Result<Stated<Self::Stark>, Reason> {
            let (body, positions) = Body::<H::Field, E, H::$tree>::read(&config.shape, reader)?;
            let proof = Proof {
                commitments: body.commitments,
                opened_values: body.claims,
                opening_proof: $join(body.codeword_claims, body.fri),
                degree_bits: config.shape.log_committed_rows(),
                ood_pow_witness: body.ood_witness,
            };
            Ok((proof, positions))
        }

        fn write<I: Instance>(
            config: &Config<I>,
            proof: Proof<Self::Stark>,
            positions: &[u32],
            out: &mut Vec<u8>,
        ) {
            let (codeword_claims, fri) = $split(proof.opening_proof);
            let body = Body::<H::Field, E, H::$tree> {
                commitments: proof.commitments,
                ood_witness: proof.ood_pow_witness,
                claims: proof.opened_values,
                codeword_claims,
                fri,
            };
            body.write(&config.shape, positions, out);
        }
    };
}

type Dft<H> = Radix2DitParallel<<H as LegHash>::Field>;

impl<E: Extension<H::Field>, H: LegHash> Scheme for Revealing<E, H>
where
    H::Transcript: CanSample<E>,
{
    type Pcs = TwoAdicFriPcs<H::Field, Dft<H>, H::Plain, ExtensionMmcs<H::Field, E, H::Plain>>;
    shared_items!(Plain, hiding = false, |fri| (Vec::new(), fri), |_, fri| fri);

    fn stark<I: Instance>(config: &Config<I>, leg: usize, _: [u8; 32]) -> (Self::Stark, Positions) {
        let fri = fri(config.params(), ExtensionMmcs::new(H::plain()));
        let pcs = TwoAdicFriPcs::new(Dft::<H>::default(), H::plain(), fri);
        finish::<I, H, _, E>(pcs, config, leg)
    }
}

impl<E: Extension<H::Field>, H: LegHash> Scheme for Hiding<E, H>
where
    H::Transcript: CanSample<E>,
    StandardUniform: Distribution<H::Field>,
{
    type Pcs =
        HidingFriPcs<H::Field, Dft<H>, H::Salted, ExtensionMmcs<H::Field, E, H::Salted>, StdRng>;
    shared_items!(Salted, hiding = true, |pair| pair, |claims, fri| (claims, fri));

    fn stark<I: Instance>(
        config: &Config<I>,
        leg: usize,
        masks: [u8; 32],
    ) -> (Self::Stark, Positions) {
        // Salts are published with their rows, so no two users of randomness share a stream.
        let stream = |name: &[u8]| StdRng::from_seed(blake3::keyed_hash(&masks, name).into());
        let fri = fri(config.params(), ExtensionMmcs::new(H::salted(stream(b"fri salts"))));
        let tree = H::salted(stream(b"row salts"));
        let pcs = HidingFriPcs::new(Dft::<H>::default(), tree, fri, E::DIMENSION, stream(b"masks"));
        finish::<I, H, _, E>(pcs, config, leg)
    }
}
