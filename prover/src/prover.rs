//! Proves a trace once per leg, each on a thread of its own, and writes the proof format.

use std::panic::resume_unwind;

use frisk_verifier::leg::Scheme;
use frisk_verifier::statement::{Context, Digest, Instance, Statement};
use frisk_verifier::{Config, ConfigError, LegKind, Params, format};
use p3_field::PrimeField64;

use crate::{Error, Group, Identity, Trace};

/// What one leg proves.
struct Task<'a, I: Instance> {
    config: &'a Config<I>,
    leg: usize,
    trace: &'a Trace<I::Field>,
    public: &'a [I::Field],
    masks: [u8; 32],
}

/// One leg of a prover over the permutation `I`.
pub struct Leg<I: Instance> {
    kind: LegKind,
    prove: fn(Task<'_, I>) -> Result<Vec<u8>, Error>,
}

impl<I: Instance> Leg<I> {
    /// The leg that makes proofs of the scheme `S`.
    pub const fn new<S: Scheme<Field = I::Field>>() -> Self {
        Self { kind: S::KIND, prove: prove_leg::<I, S> }
    }
}

fn prove_leg<I: Instance, S: Scheme<Field = I::Field>>(
    Task { config, leg, trace, public, masks }: Task<'_, I>,
) -> Result<Vec<u8>, Error> {
    let (stark, positions) = S::stark(config, leg, masks);
    let proof =
        p3_uni_stark::prove(&stark, &config.statement(), trace.matrix(config.rows()), public)
            .map_err(|error| Error::Proving { leg: leg + 1, message: format!("{error:?}") })?;
    let mut bytes = Vec::new();
    S::write(config, proof, &positions.get(), &mut bytes);
    Ok(bytes)
}

/// Makes proofs of one config.
pub struct Prover<'a, I: Instance> {
    config: Config<I>,
    legs: &'a [Leg<I>],
}

impl<'a, I: Instance> Prover<'a, I> {
    /// A prover of every one of `legs`, in this order.
    pub fn new(params: Params, legs: &'a [Leg<I>]) -> Result<Self, ConfigError> {
        Ok(Self { config: Config::new(params, legs.iter().map(|leg| leg.kind))?, legs })
    }

    /// The checked config.
    pub fn config(&self) -> &Config<I> {
        &self.config
    }

    /// The statement, which identities and groups are made for.
    pub fn statement(&self) -> Statement<I> {
        self.config.statement()
    }

    /// Proves that `identity` is in `group` and sends `signal` in `scope`.
    ///
    /// The proof hides the witness only if `randomness` is secret and uniform.
    pub fn prove(
        &self,
        identity: &Identity<I::Field>,
        group: &Group<I::Field>,
        scope: &[u8],
        signal: &[u8],
        randomness: &[u8; 32],
    ) -> Result<Vec<u8>, Error> {
        let statement = self.statement();
        let context = Context::new(group.root(), scope, signal);
        let width = statement.digest_width();
        if identity.secret().len() != width || !context.has_width(width) {
            return Err(Error::OtherStatement);
        }
        let path = group.path(&identity.commitment(&statement))?;
        if path.len() != statement.tree_depth() {
            return Err(Error::OtherStatement);
        }
        let trace = Trace::new(&statement, identity, &path, &context.scope);
        let nullifier = identity.nullifier(&statement, &context.scope);
        self.prove_trace(&trace, &context, &nullifier, randomness)
    }

    /// Proves any trace of the right size, true or false. A verifier rejects the false ones.
    #[doc(hidden)]
    pub fn prove_trace(
        &self,
        trace: &Trace<I::Field>,
        context: &Context<I::Field>,
        nullifier: &Digest<I::Field>,
        randomness: &[u8; 32],
    ) -> Result<Vec<u8>, Error> {
        let config = &self.config;
        let width = config.params().digest_width;
        if trace.rows.is_empty()
            || trace.rows.iter().any(|row| row.len() != config.statement().columns())
            || !context.has_width(width)
            || nullifier.len() != width
        {
            return Err(Error::OtherStatement);
        }
        let public = &context.public_values(nullifier);
        let mut proof = format::header(config, nullifier);
        // Two sets of openings under the same masks could give away the witness, so the masks
        // depend on everything that the transcript does.
        let mut seed = blake3::Hasher::new_keyed(randomness);
        seed.update(&proof).update(&context.to_bytes());
        for cell in trace.rows.iter().flatten() {
            seed.update(&cell.as_canonical_u64().to_le_bytes());
        }
        let legs: Vec<_> = std::thread::scope(|scope| {
            let start = |(leg, &Leg { prove, .. })| {
                let masks = seed.clone().update(&(leg as u64).to_le_bytes()).finalize().into();
                scope.spawn(move || prove(Task { config, leg, trace, public, masks }))
            };
            let threads: Vec<_> = self.legs.iter().enumerate().map(start).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
                .collect()
        });
        for leg in legs {
            proof.append(&mut leg?);
        }
        Ok(proof)
    }
}
