//! Proofs with one word changed. All are well-formed, so that rejecting them takes the verifier's
//! checks and not only its parser.

use std::format;
use std::string::String;
use std::vec::Vec;

use frisk_verifier::format::{self, Located, Part};
use frisk_verifier::statement::Instance;
use frisk_verifier::{Config, Rejection, Stage};
use frisk_workload::{Case, Failure};

pub struct Corruptions<'a, V> {
    proof: &'a [u8],
    parts: Vec<Located>,
    nullifier_bytes: usize,
    verdict: V,
}

impl<'a, V: Fn(&[u8]) -> Option<Rejection>> Corruptions<'a, V> {
    pub fn new<I: Instance>(
        config: &Config<I>,
        proof: &'a [u8],
        verdict: V,
    ) -> Result<Self, Failure> {
        let nullifier_bytes = config.params().digest_width * size_of::<I::Field>();
        Ok(Self { proof, parts: format::parts(config, proof)?, nullifier_bytes, verdict })
    }

    /// Changes the word at `offset`, so that the rejection comes from `stage` of `leg`. Several
    /// changes are tried, as one may leave the field, or pass a few bits of grinding by luck.
    fn change(
        &self,
        name: &str,
        offset: usize,
        leg: usize,
        stage: Stage,
    ) -> Result<Vec<u8>, String> {
        // Another query witness that passes, and draws the same positions, makes a valid proof.
        // With one query on a few points, that happens.
        let may_be_valid = self.parts.iter().any(|own| {
            (own.bytes.start, own.stage, own.part) == (offset, Stage::Queries, Part::Witness)
        });
        let mut last = None;
        for bits in 1..=32 {
            let mut proof = self.proof.to_vec();
            proof[offset] ^= bits;
            let rejection = match (self.verdict)(&proof) {
                Some(rejection) => rejection,
                None if may_be_valid => continue,
                None => return Err(format!("a proof with its {name} changed was accepted")),
            };
            if (rejection.leg, rejection.stage) == (Some(leg), Some(stage))
                && !rejection.reason.is_malformed()
            {
                return Ok(proof);
            }
            last = Some(rejection);
        }
        Err(format!(
            "a changed {name} must fail at the {stage} of leg {}, and gave {last:?}",
            leg + 1
        ))
    }

    /// The end of the last leg, which is found out last.
    pub fn last(&self) -> Result<Case, Failure> {
        let Located { leg, stage, bytes, .. } =
            self.parts.last().ok_or("the proof has no parts")?;
        Ok(Case::rejected(self.change("last part", bytes.start, *leg, *stage)?))
    }

    /// A part that the config doesn't have is left out.
    pub fn each_part(&self) -> Result<Vec<Case>, Failure> {
        use Stage::*;
        let of = |leg, stage, part| {
            self.parts
                .iter()
                .filter(move |own| (own.leg, own.stage, own.part) == (leg, stage, part))
        };
        let first = |stage, part| of(0, stage, part).next();
        let first_leaf = self.parts.iter().find(|own| own.part == Part::Leaf);
        let last_leaf = self.parts.iter().rfind(|own| (own.leg, own.part) == (0, Part::Leaf));
        let chosen = [
            ("trace commitment", first(OutOfDomain, Part::Commitment)),
            ("quotient commitment", of(0, OutOfDomain, Part::Commitment).nth(1)),
            ("out-of-domain witness", first(OutOfDomain, Part::Witness)),
            ("out-of-domain value", of(0, OutOfDomain, Part::Claims).next_back()),
            ("batching witness", first(Batching, Part::Witness)),
            ("fold witness", first(FoldCommitments, Part::Witness)),
            ("final polynomial", first(Queries, Part::FinalPolynomial)),
            ("query witness", first(Queries, Part::Witness)),
            ("first query", first_leaf),
            ("trace sibling", first(TraceOpening, Part::Siblings)),
            ("last query", last_leaf),
            ("second leg's commitment", of(1, OutOfDomain, Part::Commitment).next()),
            ("end of the last leg", self.parts.last()),
        ];
        let located = chosen
            .into_iter()
            .filter_map(|(name, own)| own.map(|own| (name, own.bytes.start, own.leg, own.stage)));
        // The header ends with the nullifier.
        let public =
            ("public input", self.parts[0].bytes.start - self.nullifier_bytes, 0, OutOfDomain);
        let case = |(name, offset, leg, stage)| {
            let proof = self.change(name, offset, leg, stage)?;
            Ok(Case::rejected_for(proof, name, format!("leg {}, {stage}:", leg + 1)))
        };
        [public].into_iter().chain(located).map(case).collect()
    }
}
