//! Preparing inputs, and criterion benchmarks, through the generated host program.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Artifacts, Bench, Measurement, Sample, operation, sha256};
use crate::build::{self, Crate, PROVING_SOURCES};
use crate::cache::{Key, Kind};
use crate::experiment::Settings;
use crate::files::{self, Tree};
use crate::progress;
use crate::statistics::median;

/// Of each of a workload's `files`. The chip's flash has 4.
const MAX_FILE_MIB: u64 = 64;

/// A workload's inputs in the cache, and what the host program expects of them.
#[derive(Deserialize)]
pub struct Prepared {
    #[serde(skip)]
    folder: PathBuf,
    /// Per case, the checksum of its answer, or `None` if it must be rejected.
    pub(super) answers: Vec<Option<u32>>,
    /// Per case, what its fault is called and how its rejection must start.
    pub(super) faults: Vec<Option<(String, String)>>,
    pub(super) proof_bytes: Option<u64>,
}

impl Prepared {
    /// The inputs as firmware holds them.
    pub(super) fn packed(&self) -> Result<Vec<u8>> {
        files::read(&self.folder.join("inputs.bin"))
    }

    /// The hash of the first case, which for a verifier is the honest proof.
    pub(super) fn first_sha256(&self) -> Result<String> {
        Ok(sha256(frisk_protocol::unpack(&self.packed()?).nth(1).context("there is no case")?))
    }
}

/// Criterion's `sample.json`.
#[derive(Deserialize)]
struct CriterionSamples {
    iters: Vec<f64>,
    times: Vec<f64>,
}

/// The host's processor, as far as the system tells.
pub(super) fn cpu_name() -> String {
    let linux = std::fs::read_to_string("/proc/cpuinfo").ok().and_then(|info| {
        info.lines()
            .find_map(|line| Some(line.strip_prefix("model name")?.split_once(": ")?.1.to_owned()))
    });
    let macos =
        || build::output(Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"])).ok();
    linux
        .or_else(macos)
        .or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok())
        .unwrap_or(std::env::consts::ARCH.into())
}

/// What tells this host from others: `FRISK_MACHINE`, or its processor and a hash of its name.
pub(super) fn machine() -> String {
    std::env::var("FRISK_MACHINE").ok().filter(|name| !name.is_empty()).unwrap_or_else(|| {
        let name = Key::default().bytes(gethostname::gethostname().as_encoded_bytes());
        format!("{} ({:.6})", cpu_name(), name.hex())
    })
}

/// Stands for all that the user gave for a point, and for nothing of frisk's.
pub(super) fn point_hash(settings: &Settings) -> Result<String> {
    let key = Key::default().value(&settings.params()).tree(&workload_files(settings)?);
    Ok(key.bytes(build::fingerprint(&settings.workload.code)?).hex()[..32].to_owned())
}

/// The files that the host program hands to the workload.
fn workload_files(settings: &Settings) -> Result<Tree> {
    if settings.workload.is_semaphore() {
        return Ok(Tree::from([("params".into(), params(settings).into())]));
    }
    settings
        .workload
        .files
        .iter()
        .map(|(key, path)| Ok((key.clone(), files::read_at_most(path, MAX_FILE_MIB)?)))
        .collect()
}

/// Semaphore's numbers, as its host program reads them.
pub(super) fn params(settings: &Settings) -> String {
    build::numbers(settings).map(|(_, number)| number.to_string()).join(" ")
}

impl Bench {
    /// The folder of the cache in which the host program has run `command`.
    fn run_host(
        &self,
        settings: &Settings,
        (kind, key): (Kind, Key),
        command: &str,
        label: &str,
    ) -> Result<PathBuf> {
        let doing = match kind {
            Kind::Inputs if settings.workload.is_semaphore() => "proving",
            Kind::Inputs => "preparing inputs",
            _ => "benchmarking",
        };
        self.cache.folder(kind, &key, |folder| {
            let program = self.host_program(settings, label)?;
            let _quiet = (kind == Kind::Benchmark).then(|| self.cache.quiet(label)).transpose()?;
            progress!("{label}: {doing}");
            files::create_dir(&folder.join("files"))?;
            files::write_tree(&folder.join("files"), &workload_files(settings)?)?;
            build::run(Command::new(program).arg(command).arg(folder).stdin(Stdio::null()), doing)
                .context(format!("{doing} failed"))
        })
    }

    pub(super) fn host_program(&self, settings: &Settings, label: &str) -> Result<PathBuf> {
        Crate::host(settings, &self.toolchain)?.build(&self.cache, &self.toolchain, label)
    }

    pub(super) fn inputs_key(&self, settings: &Settings) -> Result<Key> {
        // The numbers are among the workload's files, which are added below.
        let Settings {
            workload,
            protocol,
            layout,
            digest_width: _,
            tree_depth: _,
            rejection: _,
            corrupt: _,
            verifier: _,
            build: _,
            air: _,
            time_parsing: _,
        } = settings;
        // Both verifiers check the same proof, so their programs need not both make it.
        let key = if workload.is_semaphore() {
            Key::default().sources(PROVING_SOURCES).value(&(protocol, layout))
        } else {
            Crate::host(settings, &self.toolchain)?.key(&self.toolchain)
        };
        Ok(key.tree(&workload_files(settings)?))
    }

    pub(super) fn prepare(&self, settings: &Settings, label: &str) -> Result<Prepared> {
        let folder =
            self.run_host(settings, (Kind::Inputs, self.inputs_key(settings)?), "prepare", label)?;
        let expected = files::read_json(&folder.join("expected.json"))?;
        Ok(Prepared { folder, ..expected })
    }

    pub(super) fn benchmark_key(&self, settings: &Settings) -> Result<Key> {
        let key = Crate::host(settings, &self.toolchain)?.key(&self.toolchain).bytes(machine());
        Ok(key.value(&settings.time_parsing).tree(&workload_files(settings)?))
    }

    pub(super) fn benchmark(
        &self,
        settings: &Settings,
        inputs: &Prepared,
        label: &str,
    ) -> Result<Measurement> {
        let command = if settings.time_parsing { "bench" } else { "bench-run" };
        let folder = self.run_host(
            settings,
            (Kind::Benchmark, self.benchmark_key(settings)?),
            command,
            label,
        )?;

        let sample = |operation: &str, iterations: f64, nanoseconds: f64| Sample {
            operation: operation.to_owned(),
            iterations: iterations as u64,
            ms: nanoseconds / iterations / 1e6,
            ..Sample::default()
        };
        let CriterionSamples { iters, times } =
            files::read_json(&folder.join("all-cases/new/sample.json"))?;
        let (running, cases) =
            (operation(settings), inputs.answers.iter().flatten().count() as f64);
        let mut samples: Vec<_> = iters
            .into_iter()
            .zip(times)
            .map(|(runs, time)| sample(running, runs * cases, time))
            .collect();
        for line in String::from_utf8(files::read(&folder.join("prove-ns.txt"))?)?.lines() {
            samples.push(sample("prove", 1.0, line.parse()?));
        }
        let median_ms = |operation: &str| {
            median(samples.iter().filter(|own| own.operation == operation).map(|own| own.ms))
        };
        Ok(Measurement {
            ms: median_ms(running),
            prove_ms: median_ms("prove"),
            proof_bytes: inputs.proof_bytes,
            machine: machine(),
            samples,
            artifacts: Artifacts {
                flags: Crate::HOST_FLAGS.to_owned(),
                proof_sha256: inputs.first_sha256()?,
                elf_sha256: None,
                built_by: self.provenance.builder(),
            },
            ..Measurement::default()
        })
    }
}
