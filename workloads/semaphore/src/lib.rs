//! frisk's Semaphore verifiers as workloads. The cases share the context and the verifying key,
//! each is a proof, and the answer is its nullifier.

#![no_std]

#[cfg(not(target_os = "none"))]
extern crate std;

#[cfg(not(target_os = "none"))]
mod corruptions;
#[cfg(not(target_os = "none"))]
mod member;
#[cfg(not(target_os = "none"))]
mod prepare;

use core::marker::PhantomData;

use frisk_verifier::field::BaseField;
use frisk_verifier::statement::{Context, Digest, Instance};
use frisk_verifier::{Params, Reason, Rejection, Source, Verifier, stock};
use frisk_workload::Workload;
#[cfg(not(target_os = "none"))]
pub use prepare::Legs;

/// The widest digest, in bytes.
const NULLIFIER: usize = 48;

fn to_bytes<F: BaseField>(nullifier: &Digest<F>) -> [u8; NULLIFIER] {
    let mut bytes = [0; NULLIFIER];
    for (word, element) in bytes.chunks_exact_mut(F::BYTES).zip(nullifier.iter()) {
        word.copy_from_slice(&element.as_canonical_u64().to_le_bytes()[..F::BYTES]);
    }
    bytes
}

/// The context, the key and the proof.
type Parsed<'a, F> = (Context<F>, &'a [u8], &'a [u8]);

/// `shared` is the context's length in 8 bytes, the context, and the key.
fn parse<'a, F: BaseField>(shared: &'a [u8], proof: &'a [u8]) -> Result<Parsed<'a, F>, Rejection> {
    let split = || {
        let (len, rest) = shared.split_first_chunk()?;
        let (context, key) = rest.split_at_checked(u64::from_le_bytes(*len) as usize)?;
        Some((Context::from_bytes(context)?, key, proof))
    };
    Ok(split().ok_or(Reason::DigestWidth)?)
}

/// Plonky3's verifier for one config, which must be a possible one.
pub struct Stock<I: Instance> {
    /// Its numbers.
    pub params: Params,
    /// Its legs.
    pub legs: &'static [stock::Leg<I>],
}

impl<I: Instance> Workload for Stock<I> {
    type Parsed<'a> = Parsed<'a, I::Field>;
    type Answer = [u8; NULLIFIER];
    type Error = Rejection;

    fn parse<'a>(&self, shared: &'a [u8], proof: &'a [u8]) -> Result<Self::Parsed<'a>, Rejection> {
        parse(shared, proof)
    }

    fn run(&self, (context, _, proof): Self::Parsed<'_>) -> Result<Self::Answer, Rejection> {
        let verifier = stock::Verifier::new(self.params, self.legs).expect("a possible config");
        Ok(to_bytes(&verifier.verify(&context, proof)?))
    }
}

/// Where a verifier's scratch memory is: in an array on the stack, or on the host in a vector.
pub trait Scratch {
    /// Calls `work` with `words` of memory, or with as many as there are.
    fn lend<T>(words: usize, work: impl FnOnce(&mut [u64]) -> T) -> T;
}

impl<const N: usize> Scratch for [u64; N] {
    fn lend<T>(_: usize, work: impl FnOnce(&mut [u64]) -> T) -> T {
        work(&mut [0; N])
    }
}

/// Runs two jobs, each on a core of its own.
type Join = fn(&mut dyn FnMut(), &mut (dyn FnMut() + Send));

/// frisk's verifier, with scratch memory `S` for all of its cores together.
pub struct Tuned<I: Instance, S> {
    verifier: Verifier<'static, I>,
    join: Option<Join>,
    scratch: PhantomData<S>,
}

impl<I: Instance, S> Tuned<I, S> {
    /// On two cores if `join` is given.
    pub const fn new(verifier: Verifier<'static, I>, join: Option<Join>) -> Self {
        Self { verifier, join, scratch: PhantomData }
    }
}

impl<I: Instance, S: Scratch> Tuned<I, S> {
    /// Verifies on one core what `input` gives: a context's length in a byte, the context, a proof.
    pub fn stream<T: Source>(
        &self,
        key: &[u8],
        input: &mut T,
        is_empty: impl FnOnce(&T) -> bool,
    ) -> Result<[u8; NULLIFIER], Rejection> {
        let mut read_context = || {
            let (mut len, mut bytes) = ([0], [0; 3 * NULLIFIER]);
            input.fill(&mut len).then_some(())?;
            let bytes = bytes.get_mut(..len[0].into())?;
            input.fill(bytes).then(|| Context::from_bytes(bytes))?
        };
        let context = read_context().ok_or(Reason::DigestWidth)?;
        let nullifier = S::lend(self.verifier.scratch_words(), |scratch| {
            self.verifier.verify_stream(key, &context, input, scratch)
        })?;
        if is_empty(input) { Ok(to_bytes(&nullifier)) } else { Err(Reason::TrailingBytes.into()) }
    }
}

impl<I: Instance, S: Scratch> Workload for Tuned<I, S> {
    type Parsed<'a> = Parsed<'a, I::Field>;
    type Answer = [u8; NULLIFIER];
    type Error = Rejection;

    fn parse<'a>(&self, shared: &'a [u8], proof: &'a [u8]) -> Result<Self::Parsed<'a>, Rejection> {
        parse(shared, proof)
    }

    fn run(&self, (context, key, proof): Self::Parsed<'_>) -> Result<Self::Answer, Rejection> {
        let Self { verifier, join, .. } = self;
        let cores = 1 + usize::from(join.is_some());
        let nullifier = S::lend(cores * verifier.scratch_words(), |scratch| match join {
            None => verifier.verify(key, &context, proof, scratch),
            Some(join) => {
                let halves = scratch.split_at_mut(scratch.len() / 2).into();
                verifier.verify_on_two_cores(key, &context, proof, halves, join)
            }
        });
        Ok(to_bytes(&nullifier?))
    }
}
