//! Our verifier of Plonky3's proofs. It reads a proof once, in order, and needs no heap.

mod compact;
mod constraints;
mod folding;
mod key;
mod leg;
mod openings;
mod scratch;
mod wire;

use p3_field::PrimeCharacteristicRing;

use self::key::LegKey;
use self::leg::{Progress, Task};
pub use self::wire::Source;
use self::wire::Wire;
use crate::config::{ConfigError, LegKind, Params};
use crate::field::BaseField;
use crate::format::{MAGIC, VERSION};
use crate::kernels::{Arithmetic, Hasher};
use crate::leg::{LegHash, Scheme};
use crate::rejection::{Reason, Rejection, Stage};
use crate::shape::Shape;
use crate::statement::{Context, Digest, Instance, WIDEST};

type Verdict<I> = Result<Digest<<I as Instance>::Field>, Rejection>;
type Check<F> = fn(Task<'_, F>, &mut Progress<'_>) -> Result<(), Reason>;

/// What a verifier does once a check has failed. A malformed proof is always rejected at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rejecting {
    /// It stops.
    Early,
    /// It goes on to the end, so that its time does not tell which check failed.
    AtCompletion,
}

/// One leg of a verifier over the permutation `I`.
pub struct Leg<I: Instance> {
    kind: LegKind,
    check: Check<I::Field>,
    is_exclusive: bool,
    #[cfg(not(target_os = "none"))]
    key: fn(&crate::Config<I>, usize) -> alloc::vec::Vec<u8>,
}

impl<I: Instance> Leg<I> {
    /// The leg that checks proofs of the scheme `S`.
    pub const fn new<S: Scheme<Field = I::Field>>() -> Self {
        Self {
            kind: S::KIND,
            check: leg::check::<I, S>,
            is_exclusive: <S::Hash as LegHash>::TunedHasher::IS_EXCLUSIVE,
            #[cfg(not(target_os = "none"))]
            key: key::leg::<I, S>,
        }
    }
}

/// Verifies proofs of one config.
pub struct Verifier<'a, I: Instance> {
    shape: Shape,
    legs: &'a [Leg<I>],
    rejecting: Rejecting,
}

/// A proof whose header was read.
struct Opened<'k, F> {
    nullifier: Digest<F>,
    public: [F; 4 * WIDEST],
    /// The legs' parts of the key.
    key: &'k [u8],
}

impl<'a, I: Instance> Verifier<'a, I> {
    /// A verifier that requires every one of `legs`, in this order, and rejects early.
    pub const fn new(params: Params, legs: &'a [Leg<I>]) -> Result<Self, ConfigError> {
        let [first, others @ ..] = legs else { return Err(ConfigError::Legs) };
        let mut others = others;
        while let [leg, rest @ ..] = others {
            if !leg.kind.goes_with(first.kind) {
                return Err(ConfigError::Legs);
            }
            others = rest;
        }
        match Shape::new::<I>(params, first.kind) {
            Ok(shape) => Ok(Self { shape, legs, rejecting: Rejecting::Early }),
            Err(error) => Err(error),
        }
    }

    /// The same verifier, with another way to reject.
    #[must_use]
    pub const fn rejecting(self, rejecting: Rejecting) -> Self {
        Self { rejecting, ..self }
    }

    /// The length of the scratch memory that verifying takes. Its contents don't matter.
    pub const fn scratch_words(&self) -> usize {
        scratch::words::<I>(&self.shape)
    }

    /// The verifying key: what depends on the config alone, for a device to hold as a constant.
    /// A verifier trusts its key as it trusts its own code. Make it with the same release.
    #[cfg(not(target_os = "none"))]
    pub fn key(&self) -> alloc::vec::Vec<u8> {
        let config = crate::Config::<I>::checked(self.shape, self.kinds());
        let heading = key::heading::<I>(self.shape.params, self.kinds());
        let mut key: alloc::vec::Vec<u8> = heading.flat_map(u32::to_le_bytes).collect();
        key.extend(config.hash());
        for (index, leg) in self.legs.iter().enumerate() {
            let own = (leg.key)(&config, index);
            key.extend((own.len() as u32).to_le_bytes().into_iter().chain(own));
        }
        key
    }

    /// Checks that a member of the group sent the signal in the scope, and returns that member's
    /// nullifier for the scope.
    pub fn verify(
        &self,
        key: &[u8],
        context: &Context<I::Field>,
        mut proof: &[u8],
        scratch: &mut [u64],
    ) -> Verdict<I> {
        let nullifier = self.verify_stream(key, context, &mut proof, scratch)?;
        if proof.is_empty() { Ok(nullifier) } else { Err(Reason::TrailingBytes.into()) }
    }

    /// As [`Self::verify`], from any source. It reads no byte past the proof's end.
    pub fn verify_stream(
        &self,
        key: &[u8],
        context: &Context<I::Field>,
        proof: &mut dyn Source,
        scratch: &mut [u64],
    ) -> Verdict<I> {
        let opened = self.open(key, context, proof)?;
        let mut first = Ok(opened.nullifier);
        for index in 0..self.legs.len() {
            let (verdict, goes_on) = self.leg(&opened, index, proof, scratch);
            first = first.and_then(|nullifier| verdict.map(|()| nullifier));
            if !goes_on {
                break;
            }
        }
        first
    }

    /// As [`Self::verify`], with every second leg on another core. `join` must call both of its
    /// arguments, each of which has a scratch of its own, and return when both have. Legs on an
    /// accelerator all go to one core.
    pub fn verify_on_two_cores(
        &self,
        key: &[u8],
        context: &Context<I::Field>,
        mut proof: &[u8],
        [own_scratch, other_scratch]: [&mut [u64]; 2],
        join: impl FnOnce(&mut dyn FnMut(), &mut (dyn FnMut() + Send)),
    ) -> Verdict<I> {
        let opened = self.open(key, context, &mut proof)?;
        let first_exclusive = self.legs.iter().position(|leg| leg.is_exclusive);
        let share = |core: usize, scratch: &mut [u64]| {
            let (mut rest, mut first) = (proof, Ok(()));
            for (index, Leg { is_exclusive, .. }) in self.legs.iter().enumerate() {
                let Some(mut leg) = next_part(&mut rest) else {
                    return first.and(Err(Rejection {
                        leg: Some(index),
                        stage: None,
                        reason: Reason::Truncated,
                    }));
                };
                if first_exclusive.filter(|_| *is_exclusive).unwrap_or(index) % 2 == core {
                    let (verdict, goes_on) = self.leg(&opened, index, &mut leg, scratch);
                    first = first.and(verdict);
                    if !goes_on {
                        break;
                    }
                }
            }
            first.and(if rest.is_empty() { Ok(()) } else { Err(Reason::TrailingBytes.into()) })
        };
        // If `join` calls neither, the proof is rejected.
        let [mut own, mut other] = [Err(Rejection::from(Reason::Truncated)); 2];
        join(&mut || own = share(0, own_scratch), &mut || other = share(1, other_scratch));
        let failures = [own, other].into_iter().filter_map(Result::err);
        failures
            .min_by_key(|rejection| rejection.leg.unwrap_or(usize::MAX))
            .map_or(Ok(opened.nullifier), Err)
    }

    fn kinds(&self) -> impl Iterator<Item = LegKind> + Clone {
        self.legs.iter().map(|leg| leg.kind)
    }

    #[inline(never)]
    fn open<'k>(
        &self,
        mut key: &'k [u8],
        context: &Context<I::Field>,
        proof: &mut dyn Source,
    ) -> Result<Opened<'k, I::Field>, Reason> {
        let width = self.shape.params.digest_width;
        if !context.has_width(width) {
            return Err(Reason::DigestWidth);
        }
        let mut stored = Wire::new(&mut key, usize::MAX);
        if !key::heading::<I>(self.shape.params, self.kinds()).all(|own| stored.number() == Ok(own))
        {
            return Err(Reason::Key);
        }
        let config_hash = stored.words::<8>().or(Err(Reason::Key))?;

        let mut wire = Wire::new(proof, usize::MAX);
        if wire.number() != Ok(u32::from_le_bytes(MAGIC)) {
            return Err(Reason::NotAProof);
        }
        match wire.number()? {
            VERSION => {}
            1 => return Err(Reason::Outdated),
            version => return Err(Reason::Version(version)),
        }
        if wire.words()? != config_hash {
            return Err(Reason::OtherConfig);
        }
        let mut bytes = [0; 8 * WIDEST];
        let bytes = bytes.get_mut(..width * I::Field::BYTES).ok_or(Reason::DigestWidth)?;
        wire.bytes(bytes)?;
        let nullifier = Digest::from_bytes(bytes).ok_or(Reason::NonCanonical)?;
        let mut public = [I::Field::ZERO; 4 * WIDEST];
        public
            .iter_mut()
            .zip(context.public(&nullifier))
            .for_each(|(slot, own)| *slot = own.reduced());
        Ok(Opened { nullifier, public, key })
    }

    /// The verdict on one leg, and whether to go on to the next.
    #[inline(never)]
    fn leg(
        &self,
        opened: &Opened<'_, I::Field>,
        index: usize,
        proof: &mut dyn Source,
        memory: &mut [u64],
    ) -> (Result<(), Rejection>, bool) {
        let wire = Wire::new(proof, 4);
        let mut progress =
            Progress { wire, stage: Stage::OutOfDomain, rejecting: self.rejecting, failure: None };
        let mut run = || {
            let mut keys = opened.key;
            let key = core::iter::from_fn(|| next_part(&mut keys))
                .nth(index)
                .and_then(|own| own.get(4..));
            let public = opened.public.get(..4 * self.shape.params.digest_width);
            let ((mut key, public), leg) =
                key.zip(public).zip(self.legs.get(index)).ok_or(Reason::Key)?;
            let key = LegKey(Wire::new(&mut key, usize::MAX));
            progress.wire.left = progress.wire.number()? as usize;
            (leg.check)(Task { shape: &self.shape, key, public, memory }, &mut progress)?;
            if progress.wire.left == 0 { Ok(()) } else { Err(Reason::TrailingBytes) }
        };
        let stopped = run().err();
        let failure = progress.failure.or(stopped.map(|reason| (progress.stage, reason)));
        let rejection = failure.map(|(stage, reason)| Rejection {
            leg: Some(index),
            stage: Some(stage),
            reason,
        });
        (rejection.map_or(Ok(()), Err), stopped.is_none())
    }
}

/// Splits off a length and as many bytes.
fn next_part<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = u32::from_le_bytes(*bytes.first_chunk()?) as usize;
    bytes.split_off(..len.checked_add(4)?)
}
