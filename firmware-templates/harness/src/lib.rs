//! The body of the host program that frisk generates for each combination of types.
//!
//! Usage: `PROGRAM prove|bench DIR NUMBERS...`, with the numbers in the order of [`Params`].
//! `prove` writes `proof.bin`, `corrupted.bin` and `context.bin` to `DIR`. `bench` writes
//! `prove-ns.txt` and criterion's `verify/` there.

use std::error::Error;
use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use criterion::Criterion;
use frisk_prover::{Group, Identity, Prover};
use frisk_verifier::statement::{Context, Instance};
use frisk_verifier::{Grinding, Params, Verifier};

type Outcome<T> = Result<T, Box<dyn Error>>;

// Every experiment proves the same vote with the same randomness, so that it repeats.
const MEMBERS: u8 = 5;
const SCOPE: &[u8] = b"frisk experiment";
const SIGNAL: &[u8] = b"yes";
const RANDOMNESS: [u8; 32] = [0; 32];

/// Runs the command on the program's command line.
pub fn main<I: Instance>(
    prover: &[frisk_prover::Leg<I>],
    verifier: &[frisk_verifier::Leg<I>],
) -> ExitCode {
    match run(prover, verifier) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run<I: Instance>(
    prover_legs: &[frisk_prover::Leg<I>],
    verifier_legs: &[frisk_verifier::Leg<I>],
) -> Outcome<()> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let [command, dir, numbers @ ..] = &args[..] else {
        return Err("expected a command, a folder and the parameters".into());
    };
    let numbers = numbers.iter().map(|number| number.to_string_lossy().parse());
    let params = params(&numbers.collect::<Result<Vec<_>, _>>()?)?;
    let dir = Path::new(dir);

    let prover = Prover::new(params, prover_legs)?;
    let statement = prover.statement();
    let members: Vec<_> = (0..MEMBERS)
        .take(1 << params.tree_depth.min(3))
        .map(|member| Identity::from_seed(&statement, &[member; 32]))
        .collect();
    let group =
        Group::new(&statement, members.iter().map(|id| id.commitment(&statement)).collect())?;
    let context = Context::new(group.root(), SCOPE, SIGNAL);
    let prove = || prover.prove(&members[1], &group, SCOPE, SIGNAL, &RANDOMNESS);
    let verify = |proof: &[u8]| -> Outcome<_> {
        Ok(Verifier::new(params, verifier_legs)?.verify(&context, proof))
    };

    let started = Instant::now();
    let proof = prove()?;
    let mut proving = vec![started.elapsed()];
    verify(&proof)?.map_err(|rejection| format!("the honest proof was rejected: {rejection}"))?;

    if command == "prove" {
        fs::write(dir.join("corrupted.bin"), corrupt(&proof, verify)?)?;
        fs::write(dir.join("context.bin"), context.to_bytes())?;
        return Ok(fs::write(dir.join("proof.bin"), proof)?);
    }

    // Criterion takes ten samples at least, which is too slow for a proof that takes seconds.
    while proving.len() < 5 && started.elapsed() < Duration::from_secs(3) {
        let start = Instant::now();
        black_box(prove()?);
        proving.push(start.elapsed());
    }
    let lines: Vec<_> = proving.iter().map(|time| time.as_nanos().to_string()).collect();
    fs::write(dir.join("prove-ns.txt"), lines.join("\n"))?;

    Criterion::default()
        .output_directory(dir)
        .without_plots()
        .sample_size(20)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .bench_function("verify", |bencher| bencher.iter(|| verify(black_box(&proof))));
    Ok(())
}

fn params(numbers: &[usize]) -> Outcome<Params> {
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
    ] = numbers.try_into()?;
    Ok(Params {
        digest_width,
        tree_depth,
        queries,
        log_blowup,
        log_folding_arity,
        log_final_poly_len,
        grinding: Grinding { query, commit, batch, ood },
    })
}

/// Flips the last bit that leaves the proof well-formed, so that rejecting it takes the whole
/// verifier and not only its parser.
fn corrupt<T>(
    proof: &[u8],
    verify: impl Fn(&[u8]) -> Outcome<Result<T, frisk_verifier::Rejection>>,
) -> Outcome<Vec<u8>> {
    for offset in (0..proof.len()).step_by(4).rev() {
        let mut corrupted = proof.to_vec();
        corrupted[offset] ^= 1;
        match verify(&corrupted)? {
            Ok(_) => return Err(format!("a proof with byte {offset} changed was accepted").into()),
            Err(rejection) if rejection.reason.is_malformed() => {}
            Err(_) => return Ok(corrupted),
        }
    }
    Err("no corruption of the proof is well-formed".into())
}
