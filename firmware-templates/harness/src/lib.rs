//! The body of the host program that frisk generates for each workload.
//!
//! Usage: `PROGRAM prepare|bench|bench-run DIR`, with the workload's files in `DIR/files`.
//! `prepare` writes `inputs.bin` and `expected.json` to `DIR`. `bench` writes `prove-ns.txt` and
//! criterion's `all-cases/` there, and `bench-run` does the same without timing the parser.

use std::fs;
use std::hint::black_box;
use std::io::{Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use criterion::{BatchSize, Criterion};
pub use frisk_workload::Prepare;
use frisk_workload::{Failure, Files, Inputs, Workload};

/// Runs the command on the program's command line.
pub fn main<W: Workload>(
    workload: impl FnOnce(&Files) -> Result<W, Failure>,
    prepare: impl Fn(&W, &Files) -> Result<Inputs, Failure>,
) -> ExitCode {
    let run = || -> Result<(), Failure> {
        let args: Vec<_> = std::env::args_os().skip(1).collect();
        let [command, dir] = &args[..] else {
            return Err("expected a command and a folder".into());
        };
        let dir = Path::new(dir);
        let files = read_files(&dir.join("files"))?;
        let workload = workload(&files)?;
        let inputs = prepare(&workload, &files)?;
        check(&workload, &inputs)?;
        if command == "prepare" {
            return store(&inputs, dir);
        }
        time_proving(&inputs, || prepare(&workload, &files), dir)?;
        bench(&workload, &inputs, command == "bench", dir);
        Ok(())
    };
    exit(run())
}

/// Answers one request. Both are [packed](frisk_protocol::pack) records, on standard input and
/// output, so that a secret among them touches neither a file nor a command line.
pub fn pipe(answer: impl FnOnce(&[&[u8]]) -> Result<Vec<Vec<u8>>, Failure>) -> ExitCode {
    let run = || -> Result<(), Failure> {
        let mut request = Vec::new();
        std::io::stdin().read_to_end(&mut request)?;
        let reply = answer(&frisk_protocol::unpack(&request).collect::<Vec<_>>())?;
        let packed: Vec<u8> = reply.iter().flat_map(|own| frisk_protocol::pack(own)).collect();
        let mut stdout = std::io::stdout();
        stdout.write_all(&packed)?;
        Ok(stdout.flush()?)
    };
    exit(run())
}

fn exit(outcome: Result<(), Failure>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn read_files(folder: &Path) -> Result<Files, Failure> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry?;
        Ok((entry.file_name().to_string_lossy().into_owned(), fs::read(entry.path())?))
    };
    fs::read_dir(folder)?.map(read).collect()
}

fn check(workload: &impl Workload, inputs: &Inputs) -> Result<(), String> {
    if inputs.cases.iter().all(|case| case.answer.is_none()) {
        return Err("no case has an answer, so there is nothing to time; add one".into());
    }
    if inputs.cases.len() > usize::from(u16::MAX) {
        return Err(format!("there are {} cases; give at most {}", inputs.cases.len(), u16::MAX));
    }
    for (index, case) in inputs.cases.iter().enumerate() {
        let fault = match (workload.answer(&inputs.shared, &case.input), &case.answer) {
            (Ok(answer), Some(expected)) if answer.as_ref() == expected => continue,
            (Err(reason), None) => match &case.fault {
                Some((name, expected)) if !reason.to_string().starts_with(expected) => {
                    format!("({name}) was rejected with `{reason}`, not `{expected}`")
                }
                _ => continue,
            },
            (Ok(_), Some(_)) => "gave a wrong answer".to_owned(),
            (Ok(_), None) => "was accepted, and must be rejected".to_owned(),
            (Err(reason), Some(_)) => format!("was rejected: {reason}"),
        };
        return Err(format!("on the host, case {index} {fault}"));
    }
    Ok(())
}

fn store(inputs: &Inputs, dir: &Path) -> Result<(), Failure> {
    let records = [&inputs.shared].into_iter().chain(inputs.cases.iter().map(|case| &case.input));
    let packed: Vec<u8> = records.flat_map(|record| frisk_protocol::pack(record)).collect();
    fs::write(dir.join("inputs.bin"), packed)?;
    let answers =
        inputs.cases.iter().map(|case| case.answer.as_deref().map(frisk_protocol::checksum));
    let expected = serde_json::json!({
        "answers": answers.collect::<Vec<_>>(),
        "faults": inputs.cases.iter().map(|case| &case.fault).collect::<Vec<_>>(),
        "proof_bytes": inputs.proof_bytes,
    });
    Ok(fs::write(dir.join("expected.json"), expected.to_string())?)
}

/// Criterion takes ten samples at least, which is too slow for a proof that takes seconds.
fn time_proving(
    first: &Inputs,
    prepare: impl Fn() -> Result<Inputs, Failure>,
    dir: &Path,
) -> Result<(), Failure> {
    let mut times = Vec::from_iter(first.proving);
    let started = Instant::now();
    while (1..5).contains(&times.len()) && started.elapsed() + times[0] < Duration::from_secs(3) {
        times.extend(prepare()?.proving);
    }
    let lines: Vec<_> = times.iter().map(|time| time.as_nanos().to_string()).collect();
    Ok(fs::write(dir.join("prove-ns.txt"), lines.join("\n"))?)
}

/// One iteration runs every case that has an answer.
fn bench(workload: &impl Workload, inputs: &Inputs, time_parsing: bool, dir: &Path) {
    let cases = inputs.cases.iter().filter(|case| case.answer.is_some());
    let parse_all = || {
        let parse = |input| workload.parse(black_box(&inputs.shared), black_box(input));
        cases.clone().map(move |case| parse(&case.input))
    };
    let run = |parsed: Result<_, _>| drop(black_box(parsed.and_then(|own| workload.run(own))));
    Criterion::default()
        .output_directory(dir)
        .without_plots()
        .sample_size(20)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .bench_function("all-cases", |bencher| {
            if time_parsing {
                bencher.iter(|| parse_all().for_each(run));
            } else {
                bencher.iter_batched(
                    || parse_all().collect::<Vec<_>>(),
                    |parsed| parsed.into_iter().for_each(run),
                    BatchSize::PerIteration,
                );
            }
        });
}

#[cfg(test)]
mod tests {
    use frisk_workload::Case;

    use super::*;

    struct FirstByte;

    impl Workload for FirstByte {
        type Parsed<'a> = u8;
        type Answer = [u8; 1];
        type Error = &'static str;

        fn parse(&self, _: &[u8], input: &[u8]) -> Result<u8, Self::Error> {
            input.first().copied().ok_or("empty")
        }

        fn run(&self, byte: u8) -> Result<[u8; 1], Self::Error> {
            Ok([byte])
        }
    }

    #[test]
    fn every_case_must_come_out_as_it_says() {
        let good = || Case::answered([1, 2], [1]);
        let check = |cases: &[Case]| check(&FirstByte, &Inputs::new(Vec::new(), cases.to_vec()));
        assert_eq!(check(&[good(), Case::rejected([])]), Ok(()));
        for (cases, fault) in [
            (vec![good(), Case::answered([1], [2])], "case 1 gave a wrong answer"),
            (vec![good(), Case::rejected([1])], "case 1 was accepted"),
            (vec![Case::answered([], [])], "case 0 was rejected: empty"),
            (vec![good(), Case::rejected_for([], "none", "long")], "with `empty`, not `long`"),
            (vec![Case::rejected([])], "no case has an answer"),
        ] {
            assert!(check(&cases).unwrap_err().contains(fault), "{fault}");
        }
    }
}
