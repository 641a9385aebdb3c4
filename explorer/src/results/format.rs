//! Results to the files of a folder and back. `docs/formats.md` describes them.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use csv::StringRecord;
use serde::{Deserialize, Serialize};

use super::row::FIGURES;
use super::{Assessed, Provenance, Results, Row, Source, Store, frames};
use crate::files::{self, Tree};
use crate::measure::{Artifacts, Sample};
use crate::table::unguard_formula;
use crate::view::{Declared, Seal};

/// The version of the results folder.
const FORMAT: u32 = 3;
/// Every format has the first this many of [`FIGURES`].
const FIRST_FIGURES: usize = 11;

/// `points.json`.
#[derive(Serialize, Deserialize)]
struct Points<P> {
    format: u32,
    name: String,
    #[serde(default)]
    declared: Declared,
    #[serde(default)]
    seals: Vec<Seal>,
    points: P,
}

/// `provenance.json`.
#[derive(Serialize, Deserialize)]
struct Provenances {
    #[serde(flatten)]
    all: Provenance,
    rows: Vec<RowProvenance>,
}

#[derive(Serialize, Deserialize)]
struct RowProvenance {
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    artifacts: Artifacts,
}

/// What ties a sample or a provenance to its row.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Place {
    point: String,
    target: String,
    /// Formats 1 and 2 have one row of ours per target, and leave it out of the provenance.
    #[serde(default)]
    source: Option<Source>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    machine: String,
}

impl Place {
    fn of(row: &Row) -> Self {
        let Row { point, target, machine, source, .. } = row;
        Self {
            point: point.clone(),
            target: target.clone(),
            source: Some(*source),
            machine: machine.clone(),
        }
    }
}

/// Hands `take` the heading and each record.
fn read_csv(
    path: &Path,
    mut take: impl FnMut(&StringRecord, &StringRecord) -> Result<()>,
) -> Result<()> {
    let file =
        std::fs::File::open(path).with_context(|| format!("can't read {}", path.display()))?;
    let read = || {
        let mut reader = csv::Reader::from_reader(file);
        let (heading, mut record) = (reader.headers()?.clone(), StringRecord::new());
        // Format 3 brought this column, and the guard against formulas.
        let is_guarded = heading.iter().any(|column| column == "machine");
        while reader.read_record(&mut record)? {
            if is_guarded && record.as_slice().contains('\'') {
                record = record.iter().map(unguard_formula).collect();
            }
            take(&heading, &record)?;
        }
        anyhow::Ok(())
    };
    read().with_context(|| damaged(path))
}

fn damaged(path: &Path) -> String {
    format!("{} is damaged; restore it, or run into another folder", path.display())
}

impl Store {
    pub fn has_results(&self) -> bool {
        self.path("points.json").exists()
    }

    pub fn read(&self) -> Result<Results> {
        let folder = self.folder.display();
        ensure!(
            self.has_results(),
            "{folder} holds no results; give the folder that `frisk run` wrote"
        );
        let (points, measured) = rayon::join(|| self.points(), || self.measured());
        let Points { format, name, mut points, declared, seals } = points?;
        let (mut rows, provenance) = measured?;
        check(&rows, &points).with_context(|| damaged(&self.path("results.csv")))?;
        if format < 3 {
            (0..).zip(&mut points).for_each(|(index, point)| point.index = index);
            for row in &mut rows {
                row.artifacts.iter_mut().for_each(|own| own.built_by = provenance.builder());
                if row.source == Source::Host {
                    row.machine.clone_from(&provenance.host_cpu);
                }
            }
        }
        Ok(Results { name, points, rows, provenance, declared, seals })
    }

    fn points(&self) -> Result<Points<Vec<Assessed>>> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let path = self.path("points.json");
        let points = files::read_json::<Points<_>>(&path);
        // A newer format may well not parse as this one.
        let format = match &points {
            Ok(points) => points.format,
            Err(_) => files::read_json::<Versioned>(&path)?.format,
        };
        ensure!(
            format <= FORMAT,
            "{} has results of format {format}, and this frisk reads {FORMAT}; upgrade it",
            self.folder.display()
        );
        points
    }

    /// The rows, with their artifacts and samples.
    fn measured(&self) -> Result<(Vec<Row>, Provenance)> {
        let (rows, provenances) =
            rayon::join(|| self.rows(), || files::read_json(&self.path("provenance.json")));
        let (mut rows, Provenances { all, rows: provenances }) = (rows?, provenances?);
        let places: HashMap<_, _> = rows.iter().map(Place::of).zip(0..).collect();
        let find = |mut place: Place| -> Option<usize> {
            place.source.get_or_insert(if place.target == "host" {
                Source::Host
            } else {
                Source::Emulated
            });
            places.get(&place).copied()
        };
        for RowProvenance { place, artifacts } in provenances {
            if let Some(at) = find(place) {
                rows[at].artifacts = Some(artifacts);
            }
        }
        read_csv(&self.path("samples.csv"), |heading, record| {
            // A row that the user has removed takes its samples with it.
            if let Some(at) = find(record.deserialize(Some(heading))?) {
                rows[at].samples.push(record.deserialize::<Sample>(Some(heading))?);
            }
            Ok(())
        })?;
        Ok((rows, all))
    }

    fn rows(&self) -> Result<Vec<Row>> {
        let (mut rows, mut columns) = (Vec::new(), None);
        read_csv(&self.path("results.csv"), |heading, record| {
            let mut row: Row = record.deserialize(Some(heading))?;
            let columns = columns.get_or_insert_with(|| {
                FIGURES.map(|(name, _)| heading.iter().position(|own| own == name))
            });
            ensure!(!columns[..FIRST_FIGURES].contains(&None), "a column is missing");
            for (figure, column) in row.figures.iter_mut().zip(*columns) {
                if let Some(cell) = column.map(|at| &record[at]).filter(|cell| !cell.is_empty()) {
                    let number = cell.parse().ok().filter(|number: &f64| number.is_finite());
                    *figure =
                        Some(number.with_context(|| format!("`{cell:.40}` is not a number"))?);
                }
            }
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }
}

fn check(rows: &[Row], points: &[Assessed]) -> Result<()> {
    let known: HashSet<_> = points.iter().map(|point| &point.point).collect();
    let mut seen = HashSet::new();
    for row in rows {
        ensure!(known.contains(&row.point), "its point `{}` is not in points.json", row.point);
        ensure!(seen.insert(row.identity()), "it has two rows for `{}` on one target", row.point);
    }
    ensure!(rows.is_empty() == points.is_empty(), "it has no rows");
    Ok(())
}

impl Results {
    /// `results.csv`.
    pub fn csv(&self) -> Result<Vec<u8>> {
        frames::csv(self.columns())
    }

    pub(super) fn files(&self) -> Result<Tree> {
        let points = Points {
            format: FORMAT,
            name: self.name.clone(),
            declared: self.declared.clone(),
            seals: self.seals.clone(),
            points: &self.points,
        };
        let measured = |row: &Row| {
            Some(RowProvenance { place: Place::of(row), artifacts: row.artifacts.clone()? })
        };
        let provenance = Provenances {
            all: self.provenance.clone(),
            rows: self.rows.iter().filter_map(measured).collect(),
        };
        Ok(Tree::from([
            ("results.csv".into(), self.csv()?),
            ("samples.csv".into(), frames::csv(self.sample_columns())?),
            ("points.json".into(), files::json(&points)?.into()),
            ("provenance.json".into(), files::json(&provenance)?.into()),
        ]))
    }
}
