//! What must hold of the accounting for any parameters.

use frisk_security::*;
use p3_security::fri::FriRegime;
use p3_security::{GrindingSites, InstanceShape, Regime, StarkAirParams};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

type Site = fn(&mut Grinding) -> &mut usize;
const SITES: [(Site, Term); 4] = [
    (|grinding| &mut grinding.query, Term::Query),
    (|grinding| &mut grinding.commit, Term::Commit),
    (|grinding| &mut grinding.batch, Term::Batching),
    (|grinding| &mut grinding.ood, Term::Deep),
];

/// Two-legged systems of every size, from a fixed seed.
fn systems() -> impl Iterator<Item = System> {
    let mut rng = StdRng::seed_from_u64(4);
    let random = move || {
        let mut pick = |range| rng.random_range::<usize, _>(range);
        let field = [Field::BabyBear, Field::KoalaBear, Field::Goldilocks][pick(0..3)];
        let protocol = Protocol {
            field,
            extension_degree: field.extension_degrees()[pick(0..3)],
            queries: pick(1..200),
            blowup: PowerOfTwo::from_log(pick(1..9)),
            folding_arity: PowerOfTwo::from_log(pick(1..9)),
            final_poly_len: PowerOfTwo::from_log(pick(0..8)),
            grinding: Grinding {
                query: pick(0..25),
                commit: pick(0..25),
                batch: pick(0..25),
                ood: pick(0..25),
            },
            legs: vec![Hash::Poseidon2, [Hash::Blake3, Hash::Sha256][pick(0..2)]],
            zero_knowledge: pick(0..2) == 0,
        };
        let air = Air {
            rows: PowerOfTwo::from_log(pick(1..20)),
            columns: pick(1..1000),
            constraints: pick(1..2000),
            degree: pick(1..8),
            opening_points: pick(1..4),
            hash_bits: None,
            statement_hash: (pick(0..2) == 0)
                .then(|| StatementHash { digest: pick(2..13), capacity: pick(1..9) }),
        };
        System::new(protocol, air)
    };
    std::iter::repeat_with(random).flatten().take(600)
}

fn changed(system: &System, change: impl FnOnce(&mut Protocol)) -> System {
    let mut protocol = system.protocol().clone();
    change(&mut protocol);
    System::new(protocol, *system.air()).unwrap()
}

#[test]
fn no_model_falls_when_queries_or_grinding_rise() {
    for system in systems() {
        let ground =
            SITES.map(|(site, _)| changed(&system, |protocol| *site(&mut protocol.grinding) += 3));
        for raised in ground.into_iter().chain([changed(&system, |protocol| protocol.queries += 1)])
        {
            for &model in Model::ALL {
                assert!(raised.bound(model).bits >= system.bound(model).bits, "{model} {raised:?}");
            }
        }
    }
}

#[test]
fn a_grinding_site_moves_only_its_own_round() {
    for system in systems() {
        for (site, own) in SITES {
            let raised = changed(&system, |protocol| *site(&mut protocol.grinding) += 3);
            let [before, after] =
                [&system, &raised].map(|system| system.terms(Hash::Poseidon2, Model::Conjectured));
            assert!(before.contains_key(&own), "{own} {system:?}");
            for (term, bits) in before {
                let expected = if term == own { 3.0 } else { 0.0 };
                assert!(
                    (after[&term].get() - bits.get() - expected).abs() < 1e-9,
                    "{own} moved {term}"
                );
            }
        }
    }
}

#[test]
fn no_total_exceeds_a_hash_bound() {
    for system in systems() {
        let (report, element) =
            (system.report(), (system.protocol().field.modulus() as f64).log2());
        let statement = system.air().statement_hash.map_or(f64::MAX, |hash| {
            element * f64::min(hash.digest as f64 / 2.0, hash.capacity as f64)
        });
        for &model in Model::ALL {
            let quantum = if model == Model::Quantum { 2.0 / 3.0 } else { 1.0 };
            assert!(report.bound(model).bits.get() <= statement.min(128.0) * quantum + 1e-9);
            let poseidon2 = if element < 32.0 { 4.0 * element } else { 2.0 * element };
            assert!(report.legs[0].bound(model).bits.get() <= poseidon2 * quantum + 1e-9);
        }
    }
}

#[test]
fn two_legs_never_add() {
    for system in systems() {
        let report = system.report();
        let alone =
            [0, 1].map(|leg| changed(&system, |protocol| protocol.legs = vec![protocol.legs[leg]]));
        for &model in Model::ALL {
            let [first, second] = alone.each_ref().map(|leg| leg.bound(model).bits);
            assert_eq!(
                [report.bound(model).bits, system.bound(model).bits],
                [first.max(second); 2],
                "{model} {system:?}"
            );
        }
    }
}

#[test]
fn when_a_hash_falls_the_other_leg_remains_but_the_tree_falls_with_poseidon2() {
    for system in systems() {
        let (report, model) = (system.report(), Model::Conjectured);
        let [poseidon2, bytes] =
            [0, 1].map(|leg| report.without(system.protocol().legs[leg], model));
        assert_eq!(bytes.system, report.legs[0].bound(model).bits);
        assert!(
            poseidon2.proof >= report.legs[1].bound(model).bits && poseidon2.proof.get() <= 128.0
        );
        let expected =
            if system.air().statement_hash.is_some() { Bits::ZERO } else { poseidon2.proof };
        assert_eq!(poseidon2.system, expected);

        let single = changed(&system, |protocol| protocol.legs.truncate(1)).report();
        assert_eq!(single.without(Hash::Poseidon2, model).proof, Bits::ZERO);
    }
}

#[test]
fn bisection_finds_the_johnson_radius_that_plonky3_s_full_search_does() {
    let mut compared = 0;
    for system in systems().filter(|system| system.protocol().folding_arity.log() <= 2) {
        let (protocol, air) = (system.protocol(), system.air());
        let fri = FriRegime {
            log_blowup: protocol.blowup.log(),
            num_queries: protocol.queries,
            log_final_poly_len: protocol.final_poly_len.log(),
            max_log_arity: protocol.folding_arity.log(),
            commit_pow_bits: protocol.grinding.commit,
            query_pow_bits: protocol.grinding.query,
        };
        let air = StarkAirParams {
            num_constraints: air.constraints,
            max_constraint_degree: air.degree,
            num_quotient_chunks: system.quotient_chunks(),
            max_combo: air.opening_points,
        };
        let shape = InstanceShape {
            log_trace_length: system.committed_rows().log(),
            modulus_bits: protocol.field.bits(protocol.extension_degree) as usize,
            collision_resistance: 128,
            num_batched_functions: system.batched_openings(),
        };
        let Grinding { batch, ood, .. } = protocol.grinding;
        let sites =
            GrindingSites { out_of_domain: ood, batch_combination: batch, lookup_challenge: 0 };
        let full = p3_security::stark::proven_security_report(&fri, &air, &shape, &[], &sites).ldr;
        if let Some(Regime::ListDecoding { m }) = full.map(|report| report.regime) {
            let inputs = system.derivation(Hash::Blake3, Model::Johnson, Term::Query).inputs;
            assert!(inputs.ends_with(&format!(", m {m}")), "{inputs}, not {m}: {system:?}");
            compared += 1;
        }
    }
    assert!(compared > 100);
}

#[test]
fn displayed_bits_round_down() {
    assert_eq!(
        [127.999_999, 79.189, 128.0].map(|bits| Bits::new(bits).to_string()),
        ["127.99", "79.18", "128.00"]
    );
}
