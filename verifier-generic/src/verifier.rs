//! The verifier: reads a proof leg by leg and hands each to Plonky3.

use core::marker::PhantomData;

use p3_air::symbolic::SymbolicAirBuilder;
use p3_air::{Air, BaseAir};
use p3_uni_stark::VerifierConstraintFolder;

use crate::config::{Config, ConfigError, LegKind, Params};
use crate::format::{self, Reader};
use crate::leg::Scheme;
use crate::rejection::{Reason, Rejection};
use crate::statement::{Context, Digest, Instance, Statement};

type Check<I> =
    fn(&Config<I>, usize, &[<I as Instance>::Field], &mut Reader<'_>) -> Result<(), Reason>;

/// One leg of a verifier over the permutation `I`.
pub struct Leg<I: Instance> {
    kind: LegKind,
    check: Check<I>,
}

impl<I: Instance> Leg<I> {
    /// The leg that checks proofs of the scheme `S`.
    pub const fn new<S: Scheme<Field = I::Field>>() -> Self {
        Self { kind: S::KIND, check: check::<I, S> }
    }
}

/// Verifies proofs of one config.
pub struct Verifier<'a, I: Instance> {
    config: Config<I>,
    legs: &'a [Leg<I>],
}

impl<'a, I: Instance> Verifier<'a, I> {
    /// A verifier that requires every one of `legs`, in this order.
    pub fn new(params: Params, legs: &'a [Leg<I>]) -> Result<Self, ConfigError> {
        Ok(Self { config: Config::new(params, legs.iter().map(|leg| leg.kind))?, legs })
    }

    /// Checks that a member of the group sent the signal in the scope, and returns that member's
    /// nullifier for the scope.
    pub fn verify(
        &self,
        context: &Context<I::Field>,
        proof: &[u8],
    ) -> Result<Digest<I::Field>, Rejection> {
        if !context.has_width(self.config.params().digest_width) {
            return Err(Reason::DigestWidth.into());
        }
        let mut reader = Reader::new(proof);
        let nullifier = format::read_header(&self.config, &mut reader)?;
        let public = context.public_values(&nullifier);
        for (index, leg) in self.legs.iter().enumerate() {
            (leg.check)(&self.config, index, &public, &mut reader)
                .map_err(|reason| Rejection { leg: Some(index), reason })?;
        }
        reader.finish()?;
        Ok(nullifier)
    }
}

fn check<I: Instance, S: Scheme<Field = I::Field>>(
    config: &Config<I>,
    index: usize,
    public: &[I::Field],
    reader: &mut Reader<'_>,
) -> Result<(), Reason> {
    let proof = S::read(config, reader)?;
    // A verifier draws no masks, so their seed is never used.
    let stark = S::stark(config, index, [0; 32]);
    let air = DeclaredDegree::<I, S>(config.statement(), PhantomData);
    p3_uni_stark::verify(&stark, &air, &proof, public).map_err(|error| Reason::of(&error))
}

/// The statement as a leg's verifier sees it.
///
/// Plonky3 builds every constraint as a tree on the heap only to learn the highest degree. A tuned
/// leg skips that, and Plonky3 then goes by the degree that the statement declares.
struct DeclaredDegree<I, S>(Statement<I>, PhantomData<fn() -> S>);

impl<I: Instance, S> BaseAir<I::Field> for DeclaredDegree<I, S> {
    fn width(&self) -> usize {
        self.0.width()
    }

    fn num_public_values(&self) -> usize {
        self.0.num_public_values()
    }

    fn num_periodic_columns(&self) -> usize {
        self.0.num_periodic_columns()
    }

    fn periodic_columns(&self) -> alloc::borrow::Cow<'_, [alloc::vec::Vec<I::Field>]> {
        self.0.periodic_columns()
    }

    fn max_constraint_degree(&self) -> Option<usize> {
        self.0.max_constraint_degree()
    }
}

impl<I: Instance, S: Scheme> Air<SymbolicAirBuilder<I::Field>> for DeclaredDegree<I, S> {
    fn eval(&self, builder: &mut SymbolicAirBuilder<I::Field>) {
        if !S::TUNED {
            self.0.eval(builder);
        }
    }
}

impl<I: Instance, S: Scheme<Field = I::Field>> Air<VerifierConstraintFolder<'_, S::Stark>>
    for DeclaredDegree<I, S>
{
    fn eval(&self, builder: &mut VerifierConstraintFolder<'_, S::Stark>) {
        self.0.eval(builder);
    }
}
