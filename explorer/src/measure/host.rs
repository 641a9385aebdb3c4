//! Proving and criterion benchmarks, through the generated host program.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Artifacts, Bench, Measurement, Sample, sha256};
use crate::build::{self, Crate, Inputs, PROVING_SOURCES};
use crate::cache::Key;
use crate::experiment::Settings;
use crate::{files, note};

/// A proof in the cache.
pub struct Proof(PathBuf);

impl Proof {
    pub fn inputs(&self) -> Result<Inputs> {
        let read = |name| files::read(&self.0.join(name));
        Ok(Inputs {
            context: read("context.bin")?,
            proof: read("proof.bin")?,
            corrupted: read("corrupted.bin")?,
        })
    }
}

/// Criterion's `sample.json`.
#[derive(Deserialize)]
struct CriterionSamples {
    iters: Vec<f64>,
    times: Vec<f64>,
}

/// The host's processor, as far as the system tells.
pub fn cpu_name() -> String {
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

fn median_ms(samples: &[Sample], operation: &str) -> Option<f64> {
    let mut times: Vec<_> = samples
        .iter()
        .filter(|sample| sample.operation == operation)
        .map(|sample| sample.ms)
        .collect();
    times.sort_by(f64::total_cmp);
    Some((times.get(times.len() / 2)? + times[(times.len() - 1) / 2]) / 2.0)
}

impl Bench {
    fn run_host(
        &self,
        settings: &Settings,
        command: &str,
        folder: &Path,
        label: &str,
    ) -> Result<()> {
        let program =
            Crate::host(settings, &self.toolchain)?.build(&self.cache, &self.toolchain, label)?;
        let doing = if command == "prove" { "proving" } else { "benchmarking" };
        note!("{label}: {doing}");
        let numbers = build::numbers(settings).map(|(_, number)| number.to_string());
        build::run(Command::new(program).arg(command).arg(folder).args(numbers), doing)
            .context(format!("{doing} failed"))
    }

    pub(super) fn proof(&self, settings: &Settings, label: &str) -> Result<Proof> {
        let Settings { protocol, digest_width, tree_depth, verifier: _, build: _, air: _ } =
            settings;
        let key =
            Key::default().sources(PROVING_SOURCES).value(&(protocol, digest_width, tree_depth));
        self.cache
            .folder("proof", &key, |folder| self.run_host(settings, "prove", folder, label))
            .map(Proof)
    }

    pub(super) fn benchmark(
        &self,
        settings: &Settings,
        proof: &Proof,
        label: &str,
    ) -> Result<Measurement> {
        let host = Crate::host(settings, &self.toolchain)?;
        let key = host.key(&self.toolchain).value(&build::numbers(settings)).bytes(cpu_name());
        let folder = self
            .cache
            .folder("benchmark", &key, |folder| self.run_host(settings, "bench", folder, label))?;

        let sample = |operation: &str, iterations: f64, nanoseconds: f64| Sample {
            operation: operation.to_owned(),
            iterations: iterations as u64,
            ms: nanoseconds / iterations / 1e6,
            ..Sample::default()
        };
        let CriterionSamples { iters, times } =
            files::read_json(&folder.join("verify/new/sample.json"))?;
        let mut samples: Vec<_> =
            iters.into_iter().zip(times).map(|(runs, time)| sample("verify", runs, time)).collect();
        for line in String::from_utf8(files::read(&folder.join("prove-ns.txt"))?)?.lines() {
            samples.push(sample("prove", 1.0, line.parse()?));
        }
        let proof = proof.inputs()?.proof;
        Ok(Measurement {
            ms: median_ms(&samples, "verify"),
            prove_ms: median_ms(&samples, "prove"),
            proof_bytes: Some(proof.len() as u64),
            samples,
            artifacts: Artifacts {
                flags: host.flags,
                proof_sha256: sha256(&proof),
                elf_sha256: None,
            },
            ..Measurement::default()
        })
    }
}
