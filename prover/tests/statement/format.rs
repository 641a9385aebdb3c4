//! The proof format: one encoding per proof, and nothing but rejection for any other bytes.

use frisk_verifier::{ConfigError, Reason};
use p3_field::PrimeField32;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;

/// Magic, version and config hash.
const NULLIFIER_AT: usize = 40;

fn reason(vote: &Vote<I>, proof: &[u8]) -> Reason {
    verify(&vote.context, proof).unwrap_err().reason
}

#[test]
fn a_stored_proof_of_version_1_verifies() {
    let vote = vote();
    assert_eq!(verify(&vote.context, include_bytes!("../fixtures/v1.proof")), Ok(vote.nullifier));
}

#[test]
fn the_same_randomness_gives_the_same_proof_and_other_randomness_another() {
    let vote = vote();
    assert_eq!(vote.prove(PARAMS, PROVER, 0), vote.prove(PARAMS, PROVER, 0));
    assert_ne!(vote.prove(PARAMS, PROVER, 0), vote.prove(PARAMS, PROVER, 1));
}

/// Adding the modulus keeps an element's value, so only the parser can object.
#[test]
fn a_non_canonical_element_is_rejected() {
    let vote = vote();
    let proof = vote.prove(PARAMS, PROVER, 0);
    for at in (NULLIFIER_AT..2000).step_by(52) {
        let mut changed = proof.clone();
        let word = changed[at..].first_chunk_mut().unwrap();
        *word = (u32::from_le_bytes(*word) + F::ORDER_U32).to_le_bytes();
        assert_eq!(reason(&vote, &changed), Reason::NonCanonical, "byte {at}");
    }
}

#[test]
fn the_header_names_what_is_wrong() {
    let vote = vote();
    let proof = vote.prove(PARAMS, PROVER, 0);
    assert_eq!(reason(&vote, &[]), Reason::NotAProof);
    assert_eq!(reason(&vote, &[&proof[..4], &[2], &proof[5..]].concat()), Reason::Version(2));
    assert_eq!(reason(&vote, &[&proof[..], &[0]].concat()), Reason::TrailingBytes);
    assert_eq!(reason(&vote, &proof[..proof.len() - 1]), Reason::Truncated);
    let narrow = Context::new(Digest::zero(4), b"", b"");
    assert_eq!(verify(&narrow, &proof).unwrap_err().reason, Reason::DigestWidth);
}

#[test]
fn every_parameter_is_part_of_the_config_s_hash() {
    let vote = vote();
    let proof = vote.prove(PARAMS, PROVER, 0);
    let changes: [fn(&mut Params) -> &mut usize; 9] = [
        |params| &mut params.tree_depth,
        |params| &mut params.queries,
        |params| &mut params.log_blowup,
        |params| &mut params.log_folding_arity,
        |params| &mut params.log_final_poly_len,
        |params| &mut params.grinding.query,
        |params| &mut params.grinding.commit,
        |params| &mut params.grinding.batch,
        |params| &mut params.grinding.ood,
    ];
    for change in changes {
        let mut params = PARAMS;
        *change(&mut params) += 1;
        assert_eq!(
            verify_with(params, &vote.context, &proof).unwrap_err().reason,
            Reason::OtherConfig
        );
    }
    let one_leg = Verifier::new(PARAMS, &TUNED[..1]).unwrap().verify(&vote.context, &proof);
    assert_eq!(one_leg.unwrap_err().reason, Reason::OtherConfig);
}

#[test]
fn a_changed_bit_anywhere_is_rejected_without_a_panic() {
    let vote = vote();
    let proof = vote.prove(PARAMS, PROVER, 0);
    let mut rng = StdRng::seed_from_u64(2);
    let mut reasons = Vec::new();
    for _ in 0..600 {
        let mut changed = proof.clone();
        changed[rng.random_range(0..proof.len())] ^= 1 << rng.random_range(0..8);
        reasons.push(reason(&vote, &changed));
    }
    for expected in [Reason::NonCanonical, Reason::Grinding, Reason::Opening] {
        assert!(reasons.contains(&expected), "no mutation reached {expected:?}");
    }
}

#[test]
fn impossible_configs_are_refused() {
    let grinding = Grinding { query: 27, ..PARAMS.grinding };
    for (params, expected) in [
        (Params { digest_width: 7, ..PARAMS }, ConfigError::DigestWidth { widest: 6 }),
        (Params { tree_depth: 33, ..PARAMS }, ConfigError::TreeDepth),
        (Params { queries: 0, ..PARAMS }, ConfigError::Fri),
        (Params { log_final_poly_len: 6, ..PARAMS }, ConfigError::FinalPolyLen { height: 64 }),
        (Params { log_blowup: 16, queries: 2000, ..PARAMS }, ConfigError::Domain { most: 27 }),
        (Params { grinding, ..PARAMS }, ConfigError::Grinding { most: 26 }),
    ] {
        assert_eq!(Verifier::new(params, TUNED).err(), Some(expected));
    }
    assert_eq!(Verifier::<I>::new(PARAMS, &[]).err(), Some(ConfigError::Legs));
}
