//! The proof format: one encoding per proof, and nothing but rejection for any other bytes.

use frisk_verifier::ConfigError;
use frisk_verifier::format::{Part, VERSION, parts, starts_as_proof};
use p3_field::PrimeField32;

use super::*;

/// Magic, version and config hash.
const NULLIFIER_AT: usize = 40;

fn reason(vote: &Vote<I>, proof: &[u8]) -> Reason {
    verify(&vote.context, proof).unwrap_err().reason
}

#[test]
fn a_stored_proof_of_version_1_verifies_and_upgrades_to_the_stored_one_of_version_2() {
    let (vote, judge) = (vote(), Judge::new(PARAMS, &BOTH));
    let [old, new]: [&[u8]; 2] =
        [include_bytes!("../fixtures/v1.proof"), include_bytes!("../fixtures/v2.proof")];
    assert_eq!(judge.stock.verify(&vote.context, old), Ok(vote.nullifier));
    assert_eq!(judge.tuned(&vote.context, old), Err(Reason::Outdated.into()));
    assert!(judge.stock.upgrade(&vote.context, old).unwrap() == new);
    assert_eq!(judge.verify(&vote.context, new), Ok(vote.nullifier));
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
    let config = Prover::new(PARAMS, PROVER).unwrap();
    // In the first leg, the nodes are elements too.
    let parts = parts(config.config(), &proof).unwrap();
    let elements = parts
        .iter()
        .filter(|own| own.leg == 0 && !matches!(own.part, Part::Length | Part::Positions));
    for at in elements.flat_map(|own| [own.bytes.start, own.bytes.end - 4]).chain([NULLIFIER_AT]) {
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
    assert_eq!(reason(&vote, &[&proof[..4], &[3], &proof[5..]].concat()), Reason::Version(3));
    assert_eq!(reason(&vote, &[&proof[..], &[0]].concat()), Reason::TrailingBytes);
    assert_eq!(reason(&vote, &proof[..proof.len() - 1]), Reason::Truncated);
    let narrow = Context::new(Digest::zero(4), b"", b"");
    assert_eq!(verify(&narrow, &proof).unwrap_err().reason, Reason::DigestWidth);
}

/// A newer format may lay out everything after its version in another way.
#[test]
fn both_verifiers_name_a_newer_version_whatever_follows_it() {
    let (vote, judge, newer) = (vote(), Judge::new(PARAMS, &BOTH), VERSION + 1);
    let proof = vote.prove(PARAMS, PROVER, 0);
    for rest in [&proof[8..], &[0xff; 100], &[]] {
        let proof = [&proof[..4], &newer.to_le_bytes(), rest].concat();
        assert!(starts_as_proof(&proof));
        for verdict in
            [judge.tuned(&vote.context, &proof), judge.stock.verify(&vote.context, &proof)]
        {
            assert_eq!(verdict, Err(Reason::Version(newer).into()));
            assert!(verdict.unwrap_err().to_string().contains(&format!("version {newer}")));
        }
    }
    assert!(!starts_as_proof(&proof[..3]) && !starts_as_proof(&proof[1..]));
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
            Judge::new(params, &BOTH).verify(&vote.context, &proof).unwrap_err().reason,
            Reason::OtherConfig
        );
    }
    let one_leg = Judge::<I>::new(PARAMS, &legs![First]).verify(&vote.context, &proof);
    assert_eq!(one_leg.unwrap_err().reason, Reason::OtherConfig);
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
        assert_eq!(Verifier::new(params, BOTH.tuned).err(), Some(expected));
    }
    assert_eq!(Verifier::<I>::new(PARAMS, &[]).err(), Some(ConfigError::Legs));
}
