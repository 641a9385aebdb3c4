//! The vote that every experiment proves, with the same randomness so that it repeats.

use std::time::Instant;
use std::vec::Vec;

use frisk_prover::{Group, Identity, Prover};
use frisk_verifier::statement::{Context, Instance};
use frisk_verifier::{Grinding, Leg, Params, Rejecting, Verifier, stock};
use frisk_workload::{Case, Failure, Files, Inputs, Workload};

use crate::corruptions::Corruptions;
use crate::{Scratch, Stock, Tuned};

const MEMBERS: u8 = 5;
const SCOPE: &[u8] = b"frisk experiment";
const SIGNAL: &[u8] = b"yes";
const RANDOMNESS: [u8; 32] = [0; 32];

impl Scratch for Vec<u64> {
    fn lend<T>(words: usize, work: impl FnOnce(&mut [u64]) -> T) -> T {
        work(&mut std::vec![0; words])
    }
}

/// The types of a host program. Its numbers come at run time, in the file `params`.
pub struct Legs<I: Instance> {
    /// What proves.
    pub prover: &'static [frisk_prover::Leg<I>],
    /// What makes the key and finds corruptions, whichever verifier is measured.
    pub tuned: &'static [Leg<I>],
    /// Empty unless that verifier is measured.
    pub stock: &'static [stock::Leg<I>],
}

pub(crate) struct Numbers {
    pub params: Params,
    pub rejecting: Rejecting,
    corrupts_each_part: bool,
}

impl Numbers {
    fn read(files: &Files) -> Result<Self, Failure> {
        Self::parse(files.get("params").ok_or("the file `params` is missing")?)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Failure> {
        let text = str::from_utf8(bytes)?;
        let numbers = text.split(' ').map(str::parse).collect::<Result<Vec<usize>, _>>()?;
        let [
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
            runs_to_completion,
            corrupts_each_part,
        ] = numbers[..].try_into()?;
        Ok(Self {
            params: Params {
                digest_width,
                tree_depth,
                queries,
                log_blowup,
                log_folding_arity,
                log_final_poly_len,
                grinding: Grinding { query, commit, batch, ood },
            },
            rejecting: if runs_to_completion == 0 {
                Rejecting::Early
            } else {
                Rejecting::AtCompletion
            },
            corrupts_each_part: corrupts_each_part != 0,
        })
    }
}

impl<I: Instance> Legs<I> {
    /// Plonky3's verifier.
    pub fn stock(&self, files: &Files) -> Result<Stock<I>, Failure> {
        Ok(Stock { params: Numbers::read(files)?.params, legs: self.stock })
    }

    /// Ours, on one core.
    pub fn tuned(&self, files: &Files) -> Result<Tuned<I, Vec<u64>>, Failure> {
        let Numbers { params, rejecting, .. } = Numbers::read(files)?;
        Ok(Tuned::new(Verifier::new(params, self.tuned)?.rejecting(rejecting), None))
    }

    /// An honest proof, and corrupted ones.
    pub fn prepare(&self, files: &Files) -> Result<Inputs, Failure> {
        let Numbers { params, corrupts_each_part, .. } = Numbers::read(files)?;
        let prover = Prover::new(params, self.prover)?;
        let statement = prover.statement();
        let members: Vec<_> = (0..MEMBERS)
            .take(1 << params.tree_depth.min(3))
            .map(|member| Identity::from_seed(&statement, &[member; 32]))
            .collect();
        let group =
            Group::new(&statement, members.iter().map(|id| id.commitment(&statement)).collect())?;
        let context = Context::new(group.root(), SCOPE, SIGNAL);

        let started = Instant::now();
        let proof = prover.prove(&members[1], &group, SCOPE, SIGNAL, &RANDOMNESS)?;
        let proving = started.elapsed();

        let (tuned, context_bytes) = (self.tuned(files)?, context.to_bytes());
        let shared = [
            &(context_bytes.len() as u64).to_le_bytes()[..],
            &context_bytes,
            &tuned.verifier.key(),
        ]
        .concat();
        let nullifier = crate::to_bytes(&members[1].nullifier(&statement, &context.scope));
        let corruptions =
            Corruptions::new(prover.config(), &proof, |proof| tuned.answer(&shared, proof).err())?;
        let mut cases = std::vec![Case::answered(proof.clone(), nullifier)];
        cases.extend(if corrupts_each_part {
            corruptions.each_part()?
        } else {
            std::vec![corruptions.last()?]
        });
        let mut inputs = Inputs::new(shared, cases);
        (inputs.proof_bytes, inputs.proving) = (Some(proof.len()), Some(proving));
        Ok(inputs)
    }
}
