//! Whatever `frisk check` accepts can be proved, and both verifiers accept the proof.
//!
//! `FRISK_PROVABLE_CASES` sets the number of random points, and `FRISK_PROVABLE_SEED` takes others.

mod point;
mod types;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

use frisk_verifier::{Grinding, Params};
use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rayon::prelude::*;
use serde_json::Value;

use self::point::Point;
use self::types::Types;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Outcome {
    Refused,
    /// Its prover and verifier were made, but proving would take too long for a test.
    TooLarge,
    Proved,
}

/// What `frisk check` prints of the one point of a config, or why it refuses it.
fn check(config: &str) -> Result<Value, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("e.toml"), config).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_frisk"))
        .args(["check", "e.toml", "--format", "json"])
        .current_dir(folder.path())
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    match output.status.code() {
        Some(0) => Ok(serde_json::from_slice::<Value>(&output.stdout).unwrap()[0].take()),
        Some(2) if message.contains("e.toml:") => Err(message),
        _ => panic!("{} without a line to blame: {message}\n{config}", output.status),
    }
}

/// Asks `check`, and tries the point if it is accepted.
fn outcome(types: &Types, point: &Point) -> Outcome {
    let config = point.config(types);
    let Ok(shape) = check(&config) else { return Outcome::Refused };
    assert_eq!(point.mistake, None, "accepted:\n{config}");
    match catch_unwind(AssertUnwindSafe(|| (types.trial)(point, &shape))) {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(failure)) => panic!("{failure}:\n{config}"),
        Err(_) => panic!("that panic came from:\n{config}"),
    }
}

#[test]
fn every_accepted_point_is_proved_and_both_verifiers_accept_it() {
    let setting =
        |name, default| std::env::var(name).map_or(default, |own| own.parse().expect("a number"));
    let (cases, seed) = (setting("FRISK_PROVABLE_CASES", 180), setting("FRISK_PROVABLE_SEED", 0));
    let (all, mut rng) = (types::all(), StdRng::seed_from_u64(seed as u64));
    let points: Vec<_> = all
        .iter()
        .cycle()
        .take(cases)
        .map(|types| (types, Point::random(types, &mut rng)))
        .collect();
    let outcomes: Vec<_> =
        points.par_iter().with_max_len(1).map(|(types, point)| outcome(types, point)).collect();

    let counts = outcomes.iter().counts();
    let proved = outcomes.iter().positions(|&own| own == Outcome::Proved);
    let per_type = proved.counts_by(|case| case % all.len());
    println!("{counts:?}");
    assert!(per_type.len() == all.len(), "some types were never proved: {per_type:?}");
    for (outcome, share) in [(Outcome::Proved, 3), (Outcome::Refused, 4), (Outcome::TooLarge, 50)] {
        assert!(share * counts.get(&outcome).unwrap_or(&0) >= cases, "too few: {outcome:?}");
    }
}

/// Here one changed query witness in 16 is as good as the prover's.
#[test]
fn each_part_can_be_corrupted_with_one_query_on_eight_points() {
    let types = &types::all()[0];
    for (digest_width, log_folding_arity) in [3, 6].into_iter().cartesian_product(1..=3) {
        let params = Params {
            digest_width,
            tree_depth: 1,
            queries: 1,
            log_blowup: 1,
            log_folding_arity,
            log_final_poly_len: 0,
            grinding: Grinding { query: 1, ..Grinding::default() },
        };
        let point = Point {
            params,
            legs: vec!["Blake3"],
            is_stock: false,
            runs_to_completion: false,
            corrupts_each_part: true,
            mistake: None,
        };
        assert_eq!(outcome(types, &point), Outcome::Proved);
    }
}

#[track_caller]
fn refuses(keys: &str, reason: &str) {
    let message = check(&format!("[base]\nextends = \"pq128\"\n{keys}\n")).unwrap_err();
    assert!(message.contains(reason), "{message}");
}

#[track_caller]
fn accepts(keys: &str) {
    check(&format!("[base]\nextends = \"pq128\"\n{keys}\n")).unwrap();
}

#[test]
fn grinding_is_limited_by_its_time_over_all_rounds_and_legs() {
    let most = "field = \"goldilocks\"\ndigest_width = 4\nqueries = 4096\nblowup = 2\n\
                folding_arity = 2\nfinal_poly_len = 1\ngrinding = { query = 31, batch = 31, ood = 31";
    refuses(
        &format!("{most}, commit = 31 }}"),
        "18 hours, and the limit is 6; lower `grinding.commit`",
    );
    accepts(&format!("{most}, commit = 28 }}"));
    accepts(&format!("{most}, commit = 31 }}\nlegs = [\"blake3\", \"sha256\"]"));
}

#[test]
fn memory_is_limited_with_the_quotient_and_every_leg_counted() {
    refuses("queries = 100\nblowup = 16384", "2^23 rows of 106 columns");
    // This trace is 0.6 GB, and a ninth of what its leg takes.
    let slim = "field = \"koalabear\"\nextension_degree = 8\ndigest_width = 1\nblowup = 32768";
    refuses(slim, "12 GB of memory, and the limit is 8; lower `blowup`");
    accepts(&format!("{slim}\nlegs = [\"blake3\"]"));
}
