//! What was measured, in memory and in its folder.

mod combine;
mod format;
mod frames;
mod parquet;
mod row;
mod store;

use std::collections::{HashMap, HashSet};

use frisk_security::{Air, Report};
use serde::{Deserialize, Serialize};

pub use self::row::{Row, Source};
pub use self::store::Store;
use crate::calibration::ErrorBar;
use crate::experiment::{Board, Experiment, Params, Point};
use crate::view::{Declared, Seal};

/// A point with its accounting, which only a possible Semaphore point has.
#[derive(Serialize, Deserialize)]
pub struct Assessed {
    pub point: String,
    /// Its place in the experiment, by which shards are put in order.
    #[serde(default)]
    pub index: usize,
    pub variant: Option<String>,
    /// Of its parameters, and of a user's workload and files.
    pub hash: Option<String>,
    pub params: Params,
    pub status: String,
    pub air: Option<Air>,
    pub security: Option<Report>,
}

impl Assessed {
    pub fn new(point: &Point) -> Self {
        let system = point.system();
        Self {
            point: point.name.clone(),
            index: 0,
            variant: point.variant.clone(),
            hash: None,
            params: point.settings.params(),
            status: point.impossibility().unwrap_or("ok".to_owned()),
            air: system.map(|system| *system.air()),
            security: system.map(|system| system.report()),
        }
    }

    pub fn all(points: &[Point]) -> Vec<Self> {
        use rayon::prelude::*;
        points
            .par_iter()
            .enumerate()
            .map(|(index, point)| Self { index, ..Self::new(point) })
            .collect()
    }

    /// `None` for another workload.
    pub fn hides_witness(&self) -> Option<bool> {
        self.security.as_ref().map(|report| report.zero_knowledge).or(self.params.zero_knowledge())
    }

    pub fn witness(&self) -> &'static str {
        self.hides_witness().map_or("", witness)
    }
}

/// The mark that every table carries.
pub fn witness(is_hidden: bool) -> &'static str {
    if is_hidden { "hidden" } else { "revealed" }
}

/// What holds for a folder's latest run. Each row has its own artifacts.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Provenance {
    pub frisk_version: String,
    /// The hash of the verifier, firmware, emulator and lock file that were used.
    pub sources_blake3: String,
    pub toolchain: String,
    pub host_triple: String,
    pub host_cpu: String,
    /// That of the timing model that was used. Format 1 had none, nor a board.
    pub emulator_error: Option<ErrorBar>,
    pub board: Option<Board>,
    /// The citation of each source of published rows.
    #[serde(default)]
    pub publications: Vec<(String, String)>,
}

impl Provenance {
    /// What decides a row beside its point.
    pub fn builder(&self) -> String {
        format!(
            "frisk {}, sources {:.12}; {}",
            self.frisk_version, self.sources_blake3, self.toolchain
        )
    }
}

#[derive(Default)]
pub struct Results {
    pub name: String,
    pub points: Vec<Assessed>,
    /// Each is of one of the points.
    pub rows: Vec<Row>,
    pub provenance: Provenance,
    pub declared: Declared,
    pub seals: Vec<Seal>,
}

impl Results {
    /// The point of each row.
    pub fn points_of<'a>(&self, rows: impl IntoIterator<Item = &'a Row>) -> Vec<&Assessed> {
        let by_name: HashMap<_, _> =
            self.points.iter().map(|point| (&point.point, point)).collect();
        rows.into_iter().map(|row| by_name[&row.point]).collect()
    }

    pub fn from(&self, source: Source) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().filter(move |row| row.source == source)
    }

    /// The emulated rows, by point and target.
    pub fn emulated(&self) -> HashMap<(&String, &String), &Row> {
        self.from(Source::Emulated).map(|row| ((&row.point, &row.target), row)).collect()
    }

    /// Adds the experiment's published figures beside the points that have rows. `self` must hold
    /// all of its points.
    pub fn add_published(&mut self, experiment: &Experiment) {
        let measured: HashSet<_> = self.rows.iter().map(|row| row.point.clone()).collect();
        let points = self.points.iter().zip(&experiment.points);
        for (assessed, point) in points.filter(|(_, point)| measured.contains(&point.name)) {
            for publication in &experiment.published {
                for figure in publication.figures_for(point) {
                    let place = (figure.target.as_str(), Source::Published);
                    let row = Row::new(assessed, place, Ok(figure.measurement.clone()), None);
                    let mut row =
                        row.published_by(&publication.name, &publication.chip, &figure.run);
                    row.calibration =
                        publication.calibration(figure, point).unwrap_or_default().into();
                    self.rows.push(row);
                }
            }
        }
    }
}
