//! Finds the cheapest parameters that reach a level of security, from the shape alone.

mod ceiling;
mod search;

use frisk_security::{Bits, Cost, Model, System};

use crate::experiment::Settings;

/// The keys that the search moves, unless they are held. `grinding` stands for its four sites.
pub const SEARCHED: [&str; 11] = [
    "queries",
    "blowup",
    "folding_arity",
    "final_poly_len",
    "extension_degree",
    "digest_width",
    "grinding",
    "grinding.query",
    "grinding.commit",
    "grinding.batch",
    "grinding.ood",
];

/// What makes one solution better than another.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Objective {
    /// The verifier's hash calls
    Verifier,
    /// The proof's bytes
    Proof,
    /// The prover's hash calls
    Prover,
}

/// The most that a solution may cost.
#[derive(Clone, Copy)]
pub struct Limits {
    pub proof_bytes: f64,
    pub ram_bytes: f64,
    pub prover_calls: f64,
}

impl Limits {
    fn admit(&self, cost: &Cost) -> bool {
        cost.proof_bytes <= self.proof_bytes
            && cost.ram_bytes <= self.ram_bytes
            && cost.prover_calls <= self.prover_calls
    }
}

#[derive(Clone)]
pub struct Problem {
    /// Gives the keys that are held or not searched, such as field and legs.
    pub start: Settings,
    pub held: Vec<String>,
    pub model: Model,
    pub bits: Bits,
    pub limits: Limits,
}

pub struct Solution {
    pub settings: Settings,
    pub system: System,
    pub cost: Cost,
}

impl Solution {
    pub fn verifier_calls(&self) -> f64 {
        self.cost.verifier_calls.iter().sum()
    }

    /// The three costs, with `first` first. Prover work counts by its power of two, since
    /// grinding varies by more than that from proof to proof.
    pub fn costs(&self, first: Objective) -> [f64; 4] {
        let (verifier, proof, prover) =
            (self.verifier_calls(), self.cost.proof_bytes, self.cost.prover_calls);
        let coarse = prover.log2().ceil();
        match first {
            Objective::Verifier => [verifier, proof, coarse, prover],
            Objective::Proof => [proof, verifier, coarse, prover],
            Objective::Prover => [coarse, verifier, proof, prover],
        }
    }
}

impl Problem {
    /// The solutions that no other beats on every cost, best first.
    pub fn front(&self, objective: Objective) -> Vec<Solution> {
        use rayon::prelude::*;
        let mut candidates: Vec<_> =
            self.candidates().map(|own| (own.costs(objective), own)).collect();
        candidates.sort_by(|(a, _), (b, _)| a.partial_cmp(b).expect("costs are numbers"));
        let mut front: Vec<([f64; 4], Solution)> = Vec::new();
        for (costs, candidate) in candidates {
            let beaten = front
                .iter()
                .any(|(better, _)| better[..3].iter().zip(costs).all(|(&own, other)| own <= other));
            if !beaten && self.is_met_by(&candidate.system) {
                front.push((costs, candidate));
            }
        }
        front.into_iter().map(|(_, solution)| solution).collect()
    }

    fn holds(&self, key: &str) -> bool {
        self.held
            .iter()
            .any(|held| held == key || key.split_once('.').is_some_and(|(group, _)| group == held))
    }

    fn is_met_by(&self, system: &System) -> bool {
        system.bound(self.model).bits >= self.bits
    }
}
