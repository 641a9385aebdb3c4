//! Wall-clock time of the commands that compile nothing, from start to exit.

#![allow(missing_docs)]

use std::process::{Command, Stdio};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};

const SWEEP: &str = "[sweep]\nqueries = { from = 11, to = 110 }\nblowup = [2, 4, 8, 16, 32]\ngrinding.query = { from = 1, to = 20 }\n";
/// A tall trace has the most Johnson radii to choose from.
const TALL: &str = "[base.air]\nrows = 1048576\ncolumns = 400\nconstraints = 900\ndegree = 3\nopening_points = 2\n";

fn commands(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    for (name, rest) in [
        ("sweep", SWEEP.to_owned()),
        ("tall", TALL.to_owned()),
        ("tall-sweep", format!("{TALL}{SWEEP}")),
    ] {
        std::fs::write(
            folder.path().join(name),
            format!("[base]\nextends = \"pq128\"\nblowup = 4\n{rest}"),
        )
        .unwrap();
    }
    let mut group = criterion.benchmark_group("frisk");
    group
        .sample_size(10)
        .sampling_mode(SamplingMode::Flat)
        .warm_up_time(std::time::Duration::from_millis(1));
    for (args, status) in [
        ("security sweep", 0),
        ("security tall-sweep --format json", 0),
        ("solve pq128 --bits 128", 0),
        ("solve tall --bits 128 --model proven", 0),
        ("solve pq128 --bits 128 --model proven --max-proof-bytes 100000", 1),
    ] {
        let mut frisk = Command::new(env!("CARGO_BIN_EXE_frisk"));
        frisk
            .args(args.split(' '))
            .current_dir(&folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        group.bench_function(args, |bencher| {
            bencher.iter(|| assert_eq!(frisk.status().unwrap().code(), Some(status)))
        });
    }
    group.finish();
}

criterion_group!(benches, commands);
criterion_main!(benches);
