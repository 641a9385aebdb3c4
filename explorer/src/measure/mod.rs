//! Takes points through preparing, building and measuring. Every step is cached by content.

mod board;
mod device;
mod host;
mod member;
mod progress;
mod sweep;

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use self::board::{Sampling, with_board_fix};
pub use self::device::Firmware;
pub use self::host::Prepared;
pub use self::member::Member;
pub use self::sweep::Sweep;
use crate::build::Toolchain;
use crate::cache::{Cache, Key};
use crate::calibration::ErrorBar;
use crate::experiment::{Experiment, Point, Settings, Target};
use crate::note;
use crate::results::{Assessed, Provenance, Results};

/// One point on one target. What was not measured is `None`.
#[derive(Clone, Default)]
pub struct Measurement {
    /// The mean, if several cases have an answer. Then the next two say how they vary.
    pub cycles: Option<u64>,
    pub cycles_cv: Option<f64>,
    pub cycles_p99: Option<u64>,
    /// How often a board repeated the run. Then `cycles` is the median, between the next two.
    pub repeats: Option<u64>,
    pub cycles_min: Option<u64>,
    pub cycles_max: Option<u64>,
    pub ms: Option<f64>,
    pub stack_bytes: Option<u64>,
    pub heap_bytes: Option<u64>,
    pub ram_bytes: Option<u64>,
    pub sram_code_bytes: Option<u64>,
    pub flash_bytes: Option<u64>,
    pub proof_bytes: Option<u64>,
    pub prove_ms: Option<f64>,
    /// The host or the board.
    pub machine: String,
    pub samples: Vec<Sample>,
    pub artifacts: Artifacts,
}

/// One raw observation.
#[derive(Clone, Default, Deserialize)]
pub struct Sample {
    /// `verify` (Semaphore) or `run` (other workloads), `reject` or `prove`.
    pub operation: String,
    pub case: Option<u32>,
    /// What the workload calls a rejected case.
    pub fault: Option<String>,
    /// Runs that were timed together; `ms` is per run.
    pub iterations: u64,
    pub ms: f64,
    pub cycles: Option<u64>,
    pub stack_bytes: Option<u32>,
    pub heap_bytes: Option<u32>,
    pub live_heap_bytes: Option<u32>,
    pub rejection: Option<String>,
}

/// What exactly was measured.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Artifacts {
    pub flags: String,
    pub proof_sha256: String,
    pub elf_sha256: Option<String>,
    /// Which frisk and which compiler.
    #[serde(default)]
    pub built_by: String,
}

/// A measurement, or the reason why there is none.
pub type Outcome = Result<Measurement, String>;

/// What every step needs.
pub struct Bench {
    pub cache: Cache,
    pub toolchain: Toolchain,
    /// Without what depends on the experiment.
    provenance: Provenance,
}

impl Bench {
    /// Refuses an experiment that has nothing to prove.
    pub fn check_runnable(experiment: &Experiment) -> Result<()> {
        anyhow::ensure!(
            experiment.points.iter().all(|point| point.settings.air.is_none()),
            "[base.air] gives only the shape of another STARK, which frisk can't prove; \
             use `frisk security`, or remove it"
        );
        Ok(())
    }

    /// Sets up for these targets.
    pub fn new(targets: &[Target]) -> Result<Self> {
        Self::open(targets, true)
    }

    /// Without `installs`, it can only tell what the cache holds.
    pub fn open(targets: &[Target], installs: bool) -> Result<Self> {
        let cache = Cache::open()?;
        let toolchain = Toolchain::prepare(
            &cache,
            targets.iter().filter_map(|target| target.core()),
            installs,
        )?;
        let measured = [
            "Cargo.",
            "device/",
            "firmware-templates/",
            "prover/",
            "verifier-generic/",
            "workloads/",
        ];
        let provenance = Provenance {
            frisk_version: env!("CARGO_PKG_VERSION").to_owned(),
            sources_blake3: Key::default().sources(&measured).hex(),
            toolchain: toolchain.version.lines().next().unwrap_or_default().to_owned()
                + toolchain.caveat(),
            host_triple: toolchain.field("host").to_owned(),
            host_cpu: host::cpu_name(),
            emulator_error: Some(ErrorBar::EMULATOR),
            ..Provenance::default()
        };
        Ok(Self { cache, toolchain, provenance })
    }

    /// All of the experiment's points, and no rows yet.
    pub fn blank_results(&self, experiment: &Experiment) -> Results {
        let mut points = Assessed::all(&experiment.points);
        for (assessed, point) in points.iter_mut().zip(&experiment.points) {
            // Why a workload can't be read will be its rows' status.
            assessed.hash = host::point_hash(&point.settings).ok();
        }
        let citations =
            experiment.published.iter().map(|own| (own.name.clone(), own.citation.clone()));
        let provenance = Provenance {
            board: Some(experiment.board.clone()),
            publications: citations.collect(),
            ..self.provenance.clone()
        };
        Results {
            name: experiment.name.clone(),
            points,
            rows: Vec::new(),
            provenance,
            declared: experiment.declared.clone(),
            seals: Vec::new(),
        }
    }

    /// A point's inputs, or the reason why there are none.
    pub fn inputs(&self, point: &Point, label: &str) -> Result<Prepared, String> {
        match point.impossibility() {
            Some(reason) => Err(reason),
            None => self.prepare(&point.settings, label).map_err(|error| failure(label, &error)),
        }
    }
}

/// What a sample is called that gave an answer.
fn operation(settings: &Settings) -> &'static str {
    if settings.workload.is_semaphore() { "verify" } else { "run" }
}

/// Says at once that a step failed, and gives the text for its row.
fn failure(label: &str, error: &anyhow::Error) -> String {
    note!("{label}: {error:#}");
    format!("{error:#}")
}

fn sha256(bytes: &[u8]) -> String {
    use sha2::Digest;
    format!("{:x}", sha2::Sha256::digest(bytes))
}
