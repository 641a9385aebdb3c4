//! A config's prover and verifier, in its host program or in firmware.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use frisk_device::{Core, Image};

use super::{Bench, host};
use crate::build::{Crate, Inputs};
use crate::experiment::{Allocator, Build, Kernel, Settings, Target};
use crate::files;

const LABEL: &str = "this config's first use";

pub struct Member {
    settings: Settings,
    bench: Bench,
    program: PathBuf,
}

impl Member {
    /// Only the tuned verifier can stream, and on one core.
    pub fn new(config: &Settings, target: Target) -> Result<Self> {
        let build = Build { cores: 1, allocator: Allocator::NoHeap, ..config.build };
        let settings = Settings { verifier: Kernel::Tuned, build, ..config.clone() };
        let bench = Bench::new(&[target])?;
        let program = bench.host_program(&settings, LABEL)?;
        Ok(Self { settings, bench, program })
    }

    /// The request goes through a pipe, as it may hold a secret.
    fn ask(&self, request: &[&[u8]]) -> Result<Vec<Vec<u8>>> {
        let numbers = host::params(&self.settings);
        let records = [numbers.as_bytes()].into_iter().chain(request.iter().copied());
        let packed: Vec<u8> = records.flat_map(frisk_protocol::pack).collect();
        let mut command = Command::new(&self.program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child =
            command.spawn().with_context(|| format!("can't run {}", self.program.display()))?;
        let sent = child.stdin.take().context("there is no pipe")?.write_all(&packed);
        let output = child.wait_with_output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "the config's program ended with {}: {}",
            output.status,
            complaint.trim()
        );
        sent?;
        Ok(frisk_protocol::unpack(&output.stdout).map(Vec::from).collect())
    }

    fn ask_for_one(&self, request: &[&[u8]]) -> Result<Vec<u8>> {
        self.ask(request)?.pop().context("the config's program gave no answer")
    }

    pub fn prove(
        &self,
        identity: &frisk_members::Identity,
        members: &frisk_members::Members,
        (scope, signal): (&str, &str),
    ) -> Result<Vec<u8>> {
        let mut randomness = [0; 32];
        getrandom::fill(&mut randomness)
            .or_else(|error| bail!("the system gives no randomness: {error}"))?;
        let commitments = members.iter().collect::<Vec<_>>().concat();
        self.ask_for_one(&[
            b"prove",
            identity.seed(),
            &randomness,
            &commitments,
            scope.as_bytes(),
            signal.as_bytes(),
        ])
    }

    /// The nullifier, or why the proof is rejected.
    pub fn verify(&self, context: &[u8], proof: &[u8]) -> Result<Result<Vec<u8>, String>> {
        match &self.ask(&[b"verify", context, proof])?[..] {
            [nullifier] => Ok(Ok(nullifier.clone())),
            [_, rejection] => Ok(Err(String::from_utf8_lossy(rejection).into_owned())),
            _ => bail!("the config's program gave no verdict"),
        }
    }

    /// Firmware that holds the key, and verifies what is streamed to it.
    pub fn firmware(&self, core: Core) -> Result<Image> {
        let Bench { cache, toolchain, .. } = &self.bench;
        let key = self.ask_for_one(&[b"key"])?;
        let source = Crate::firmware(&self.settings, core, Inputs::Key(&key), toolchain)?;
        Ok(Image::from_elf(&files::read(&source.build(cache, toolchain, LABEL)?)?)?)
    }
}
