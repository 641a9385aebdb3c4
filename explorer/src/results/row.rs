//! A row of `results.csv`: one point on one target, from one source.

use frisk_security::Model;
use serde::{Deserialize, Serialize};

use super::Assessed;
use crate::experiment::Board;
use crate::measure::{Artifacts, Measurement, Outcome, Sample};

/// Where a figure comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Host,
    Emulated,
    Board,
    Published,
}

impl Source {
    pub const SPELLINGS: &[(Self, &[&str])] = &[
        (Self::Host, &["host"]),
        (Self::Emulated, &["emulated"]),
        (Self::Board, &["board"]),
        (Self::Published, &["published"]),
    ];

    pub fn name(self) -> &'static str {
        Self::SPELLINGS[self as usize].1[0]
    }
}

pub(super) enum Figure {
    Count(fn(&Measurement) -> Option<u64>),
    Real(fn(&Measurement) -> Option<f64>),
    Energy,
    Security(Model),
}

pub(super) const FIGURES: [(&str, Figure); 19] = [
    ("cycles", Figure::Count(|own| own.cycles)),
    ("ms", Figure::Real(|own| own.ms)),
    ("stack_bytes", Figure::Count(|own| own.stack_bytes)),
    ("heap_bytes", Figure::Count(|own| own.heap_bytes)),
    ("ram_bytes", Figure::Count(|own| own.ram_bytes)),
    ("sram_code_bytes", Figure::Count(|own| own.sram_code_bytes)),
    ("flash_bytes", Figure::Count(|own| own.flash_bytes)),
    ("proof_bytes", Figure::Count(|own| own.proof_bytes)),
    ("prove_ms", Figure::Real(|own| own.prove_ms)),
    ("conjectured_bits", Figure::Security(Model::Conjectured)),
    ("proven_bits", Figure::Security(Model::Proven)),
    ("energy_estimate_mj", Figure::Energy),
    ("cycles_cv", Figure::Real(|own| own.cycles_cv)),
    ("cycles_p99", Figure::Count(|own| own.cycles_p99)),
    ("samples", Figure::Count(|own| own.repeats)),
    ("cycles_min", Figure::Count(|own| own.cycles_min)),
    ("cycles_max", Figure::Count(|own| own.cycles_max)),
    ("legacy_bits", Figure::Security(Model::Legacy)),
    ("quantum_bits", Figure::Security(Model::Quantum)),
];

/// Text that a row lacks is empty.
#[derive(Clone, Deserialize)]
pub struct Row {
    pub point: String,
    pub target: String,
    pub source: Source,
    pub status: String,
    #[serde(default)]
    pub chip: String,
    #[serde(default)]
    pub publication: String,
    #[serde(default)]
    pub run: String,
    #[serde(default)]
    pub calibration: String,
    /// The host or the board that measured it.
    #[serde(default)]
    pub machine: String,
    #[serde(skip)]
    pub(super) figures: [Option<f64>; FIGURES.len()],
    #[serde(skip)]
    pub samples: Vec<Sample>,
    #[serde(skip)]
    pub artifacts: Option<Artifacts>,
}

/// To six decimals: for a time, the nanosecond.
pub(super) fn round(ms: f64) -> f64 {
    (ms * 1e6).round() / 1e6
}

impl Row {
    /// `board` has the power figure, if energy is to be estimated.
    pub fn new(
        point: &Assessed,
        (target, source): (&str, Source),
        outcome: Outcome,
        board: Option<&Board>,
    ) -> Self {
        let (is_ours, is_on_chip) =
            (source != Source::Published, matches!(source, Source::Emulated | Source::Board));
        let measured = outcome.as_ref().ok();
        let figures = FIGURES.each_ref().map(|(_, figure)| match *figure {
            Figure::Count(count) => count(measured?).map(|count| count as f64),
            Figure::Real(real) => real(measured?).map(round),
            // The power figure is for one busy core.
            Figure::Energy if !is_on_chip || point.params.has_two_cores() => None,
            Figure::Energy => Some(round(board?.millijoules(measured?.ms?))),
            Figure::Security(model) => {
                Some(point.security.as_ref().filter(|_| is_ours)?.bound(model).bits.rounded_down())
            }
        });
        let artifacts = measured.filter(|_| is_ours).map(|own| own.artifacts.clone());
        let status = outcome.as_ref().map_or_else(String::clone, |_| "ok".to_owned());
        let Measurement { machine, samples, .. } = outcome.unwrap_or_default();
        Self {
            point: point.point.clone(),
            target: target.to_owned(),
            source,
            status,
            chip: if is_on_chip { "RP2350" } else { "" }.to_owned(),
            publication: String::new(),
            run: String::new(),
            calibration: String::new(),
            machine,
            figures,
            samples,
            artifacts,
        }
    }

    pub fn published_by(self, publication: &str, chip: &str, run: &str) -> Self {
        Self { publication: publication.into(), chip: chip.into(), run: run.into(), ..self }
    }

    pub fn is_ok(&self) -> bool {
        self.status == "ok"
    }

    /// What no two rows of a folder share.
    pub fn identity(&self) -> (&str, &str, Source, &str, &str, &str) {
        (&self.point, &self.target, self.source, &self.machine, &self.publication, &self.run)
    }

    /// What was measured and how, on whichever machine.
    pub fn place(&self) -> (String, String, Source) {
        (self.point.clone(), self.target.clone(), self.source)
    }

    /// The names of the columns that hold figures.
    pub fn figure_names() -> impl Iterator<Item = &'static str> + Clone {
        FIGURES.map(|(name, _)| name).into_iter()
    }

    pub fn number(&self, column: &str) -> Option<f64> {
        const NAMES: &[(&str, Figure)] = &FIGURES;
        self.figures[NAMES.iter().position(|(name, _)| *name == column)?]
    }

    /// The emulated cycles of each case, if the row is a mean over several.
    pub fn case_cycles(&self) -> Option<Vec<f64>> {
        self.number("cycles_cv").filter(|_| self.source == Source::Emulated)?;
        let answered = self.samples.iter().filter(|sample| sample.rejection.is_none());
        Some(answered.filter_map(|sample| Some(sample.cycles? as f64)).collect())
    }
}
