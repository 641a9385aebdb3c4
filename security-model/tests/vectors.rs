//! Every term against figures that p3-security and soundcalc themselves produced.

use std::path::Path;

use frisk_security::{Air, Bits, Field, Grinding, Hash, Model, PowerOfTwo, Protocol, System, Term};
use toml::Value;

const ROUNDS: [Term; 5] = [Term::Ali, Term::Deep, Term::Batching, Term::Commit, Term::Query];

fn system(input: &Value) -> System {
    let number = |key: &str| input[key].as_integer().unwrap() as usize;
    let power = |key| PowerOfTwo::from_log(number(key));
    let fields = [Field::BabyBear, Field::KoalaBear, Field::Goldilocks];
    let protocol = Protocol {
        field: fields
            .into_iter()
            .find(|field| input["field"].as_str() == Some(&field.to_string()))
            .unwrap(),
        extension_degree: number("ext_degree"),
        queries: number("num_queries"),
        blowup: power("log_blowup"),
        folding_arity: power("max_log_arity"),
        final_poly_len: power("log_final_poly_len"),
        grinding: Grinding {
            query: number("pow_query"),
            commit: number("pow_commit"),
            batch: number("pow_batch"),
            ood: number("pow_ood"),
        },
        legs: vec![Hash::Blake3],
        zero_knowledge: input["zk"].as_bool().unwrap(),
    };
    let air = Air {
        rows: power("log_trace_height"),
        columns: number("trace_width"),
        constraints: number("num_constraints"),
        degree: number("max_constraint_degree"),
        opening_points: number("max_combo"),
        hash_bits: Some(Bits::new(number("collision_bits") as f64)),
        statement_hash: None,
    };
    let system = System::new(protocol, air).unwrap();
    assert_eq!(
        [system.quotient_chunks(), system.batched_openings()],
        ["num_quotient_chunks", "batch_size"].map(number)
    );
    system
}

#[test]
#[ignore = "reads FRISK_SHARED"]
fn all_24_cases_agree_with_both_tools() {
    let shared =
        std::env::var_os("FRISK_SHARED").expect("FRISK_SHARED names the folder of shared data");
    let text = std::fs::read_to_string(Path::new(&shared).join("vectors/soundness.toml")).unwrap();
    let file: toml::Table = text.parse().unwrap();
    let cases = file["case"].as_array().unwrap();
    assert_eq!(cases.len(), 24);

    for case in cases {
        let system = system(&case["input"]);
        let terms = |model| system.terms(Hash::Blake3, model);
        let agree = |what: &str, ours: Bits, theirs: &Value| {
            let theirs = theirs.as_float().or(theirs.as_integer().map(|bits| bits as f64)).unwrap();
            assert!(
                (ours.get() - theirs).abs() < 1e-4,
                "{} {what}: {ours:?}, not {theirs}",
                case["name"]
            );
        };

        let p3 = &case["p3"];
        agree("legacy query", terms(Model::Legacy)[&Term::Query], &p3["ethstark_query"]);
        agree("legacy", system.bound(Model::Legacy).bits, &p3["legacy_total"]);
        agree("proven", system.bound(Model::Proven).bits, &p3["proven_total"]);
        for (model, key) in [
            (Model::Conjectured, "conjectured"),
            (Model::UniqueDecoding, "udr"),
            (Model::Johnson, "johnson"),
        ] {
            agree(key, system.bound(model).bits, &p3[key]["total"]);
            for term in ROUNDS {
                agree(&format!("{key} {term}"), terms(model)[&term], &p3[key][term.name()]);
            }
        }

        for (model, key) in [(Model::SoundcalcUdr, "udr"), (Model::SoundcalcJbr, "jbr")] {
            let theirs = &case["soundcalc"][key];
            let ours = ROUNDS.map(|term| terms(model)[&term]);
            agree(model.name(), ours.into_iter().min().unwrap(), &theirs["total_exact"]);
            for (term, bits) in
                ROUNDS.into_iter().zip(ours).filter(|(term, _)| *term != Term::Commit)
            {
                agree(&format!("{model} {term}"), bits, &theirs[&format!("{term}_exact")]);
            }
            let (folds, rounds) = (
                system.fold_terms(model).unwrap(),
                theirs["commit_rounds_exact"].as_array().unwrap(),
            );
            assert_eq!(
                (folds.len(), folds.iter().min()),
                (rounds.len(), Some(&terms(model)[&Term::Commit]))
            );
            for (ours, theirs) in folds.into_iter().zip(rounds) {
                agree(&format!("{model} fold"), ours, theirs);
            }
        }
    }
}
