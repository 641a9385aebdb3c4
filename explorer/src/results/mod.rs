//! The results folder. `docs/formats.md` describes its files.

mod frames;

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use frisk_security::{Air, Report};
use polars::prelude::*;
use serde::{Deserialize, Serialize};

use crate::build::Toolchain;
use crate::experiment::{Experiment, Point, Settings, Target};
use crate::files::{self, Tree};
use crate::measure::{self, Artifacts, Outcome};

/// The version of the results folder.
const FORMAT: u32 = 1;

/// A point with its accounting, which an impossible one lacks.
#[derive(Serialize, Deserialize)]
pub struct Assessed {
    pub point: String,
    pub params: Settings,
    pub status: String,
    pub air: Option<Air>,
    pub security: Option<Report>,
}

impl Assessed {
    pub fn new(point: &Point) -> Self {
        let system = point.system.as_ref().ok();
        Self {
            point: point.name.clone(),
            params: point.settings.clone(),
            status: point.impossibility().unwrap_or("ok".to_owned()),
            air: system.map(|system| *system.air()),
            security: system.map(|system| system.report()),
        }
    }

    pub fn all(points: &[Point]) -> Vec<Self> {
        use rayon::prelude::*;
        points.par_iter().map(Self::new).collect()
    }

    pub fn hides_witness(&self) -> bool {
        self.security
            .as_ref()
            .map_or(self.params.protocol.zero_knowledge, |report| report.zero_knowledge)
    }

    pub fn witness(&self) -> &'static str {
        witness(self.hides_witness())
    }
}

/// The mark that every table carries.
pub fn witness(is_hidden: bool) -> &'static str {
    if is_hidden { "hidden" } else { "revealed" }
}

/// `points.json`.
#[derive(Serialize, Deserialize)]
struct Points {
    format: u32,
    name: String,
    points: Vec<Assessed>,
}

/// `provenance.json`.
#[derive(Serialize, Deserialize)]
pub struct Provenance {
    pub frisk_version: String,
    /// The hash of the verifier, firmware, emulator and lock file that were used.
    pub sources_blake3: String,
    pub toolchain: String,
    pub host_triple: String,
    pub host_cpu: String,
    pub rows: Vec<RowProvenance>,
}

#[derive(Serialize, Deserialize)]
pub struct RowProvenance {
    pub point: String,
    pub target: Target,
    #[serde(flatten)]
    pub artifacts: Artifacts,
}

/// One point on one target.
struct Row<'a> {
    point: &'a Assessed,
    target: Target,
    outcome: &'a Outcome,
}

/// The files of a results folder, from the outcomes per point and target.
pub fn files(
    experiment: &Experiment,
    outcomes: &[Vec<Outcome>],
    toolchain: &Toolchain,
) -> Result<Tree> {
    let points = Assessed::all(&experiment.points);
    let mut rows = Vec::new();
    for (point, outcomes) in points.iter().zip(outcomes) {
        rows.extend(experiment.targets.iter().zip(outcomes).map(|(&target, outcome)| Row {
            point,
            target,
            outcome,
        }));
    }
    let measured = |row: &Row<'_>| {
        let artifacts = row.outcome.as_ref().ok()?.artifacts.clone();
        Some(RowProvenance { point: row.point.point.clone(), target: row.target, artifacts })
    };
    let provenance = Provenance {
        frisk_version: env!("CARGO_PKG_VERSION").to_owned(),
        sources_blake3: crate::cache::Key::default()
            .sources(&["Cargo.", "device/", "firmware-templates/", "prover/", "verifier-generic/"])
            .hex(),
        toolchain: toolchain.version.lines().next().unwrap_or_default().to_owned(),
        host_triple: toolchain.field("host").to_owned(),
        host_cpu: measure::cpu_name(),
        rows: rows.iter().filter_map(measured).collect(),
    };
    let csv = |mut frame: DataFrame| -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        CsvWriter::new(&mut bytes).finish(&mut frame)?;
        Ok(bytes)
    };
    let (results, samples) = (csv(frames::results(&rows)?)?, csv(frames::samples(&rows)?)?);
    let points = Points { format: FORMAT, name: experiment.name.clone(), points };
    Ok(Tree::from([
        ("results.csv".into(), results),
        ("samples.csv".into(), samples),
        ("points.json".into(), files::json(&points)?.into()),
        ("provenance.json".into(), files::json(&provenance)?.into()),
    ]))
}

/// A results folder, read back.
pub struct Results {
    pub name: String,
    pub points: Vec<Assessed>,
    pub provenance: Provenance,
    /// The columns of `results.csv` that are not parameters. Every figure is a float.
    pub frame: DataFrame,
}

impl Results {
    pub fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let path = folder.join("points.json");
        ensure!(
            path.exists(),
            "{} holds no results; give the folder that `frisk run` wrote",
            folder.display()
        );
        let Versioned { format } = files::read_json(&path)?;
        ensure!(
            format <= FORMAT,
            "{} has results of format {format}, and this frisk reads {FORMAT}; upgrade it",
            folder.display()
        );
        let Points { name, points, .. } = files::read_json(&path)?;

        let path = folder.join("results.csv");
        let frame = Self::frame(files::read(&path)?, &points).with_context(|| {
            format!("{} is damaged; `frisk run` writes it again", path.display())
        })?;
        Ok(Self {
            name,
            points,
            provenance: files::read_json(&folder.join("provenance.json"))?,
            frame,
        })
    }

    fn frame(csv: Vec<u8>, points: &[Assessed]) -> Result<DataFrame> {
        // Read as text, so that a point named `007` stays what it is.
        let options = CsvReadOptions::default().with_infer_schema_length(Some(0));
        let text = options.into_reader_with_file_handle(Cursor::new(csv)).finish()?;
        let mut frame = text.select(["point", "target", "source", "status"])?;
        for (name, _) in frames::FIGURES {
            frame.with_column(text.column(name)?.strict_cast(&DataType::Float64)?)?;
        }
        let known: std::collections::HashSet<_> =
            points.iter().map(|point| point.point.as_str()).collect();
        let mut seen = std::collections::HashSet::new();
        for (point, target) in
            frame.column("point")?.str()?.iter().zip(frame.column("target")?.str()?.iter())
        {
            let point = point.unwrap_or_default();
            ensure!(known.contains(point), "its point `{point}` is not in points.json");
            ensure!(seen.insert((point, target)), "it has two rows for `{point}` on one target");
        }
        ensure!(!seen.is_empty(), "it has no rows");
        Ok(frame)
    }
}
