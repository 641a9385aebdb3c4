//! The columns of `results.csv` and `samples.csv`, and their way through Polars.

use std::borrow::Cow;

use anyhow::Result;
use itertools::Itertools;
use polars::prelude::{Column, CsvWriter, DataFrame, SerWriter};

use super::row::{FIGURES, Figure, round};
use super::{Results, Row};
use crate::measure::Sample;
use crate::table::guard_formula;

pub(super) enum Cells<'a> {
    /// Empty where there is none.
    Text(Vec<Cow<'a, str>>),
    Counts(Vec<Option<i64>>),
    Reals(Vec<Option<f64>>),
}

pub(super) type Columns<'a> = Vec<(String, Cells<'a>)>;

fn text<'a, T: Into<Cow<'a, str>>>(
    name: &str,
    cells: impl Iterator<Item = T>,
) -> (String, Cells<'a>) {
    (name.to_owned(), Cells::Text(cells.map(Into::into).collect()))
}

pub(super) fn csv(columns: Columns<'_>) -> Result<Vec<u8>> {
    let column = |(name, cells): (String, Cells<'_>)| match cells {
        Cells::Text(cells) => {
            let cells = cells.iter().map(|cell| (!cell.is_empty()).then(|| guard_formula(cell)));
            Column::new(name.into(), cells.collect_vec())
        }
        Cells::Counts(cells) => Column::new(name.into(), cells),
        Cells::Reals(cells) => Column::new(name.into(), cells),
    };
    let (columns, mut bytes) = (columns.into_iter().map(column).collect_vec(), Vec::new());
    CsvWriter::new(&mut bytes).finish(&mut DataFrame::new(columns[0].len(), columns)?)?;
    Ok(bytes)
}

impl Results {
    pub(super) fn columns(&self) -> Columns<'_> {
        let (rows, points) = (&self.rows, self.points_of(&self.rows));
        let of_rows = |name, cell: fn(&Row) -> &str| text(name, rows.iter().map(cell));
        let mut columns = vec![of_rows("point", |row| &row.point)];
        // A workload decides which keys a point has.
        let kinds = self.points.iter().unique_by(|point| point.params.workload());
        for key in kinds.flat_map(|point| point.params.columns()).map(|(key, _)| key).unique() {
            let cells =
                points.iter().map(|point| point.params.get(&key).unwrap_or_default()).collect_vec();
            let counts = cells
                .iter()
                .map(|cell| cell.parse().ok().map(Some).or(cell.is_empty().then_some(None)));
            let counts = counts
                .collect::<Option<_>>()
                .filter(|_| !["workload", "build.opt_level"].contains(&&*key));
            columns.push(counts.map_or_else(
                || text(&key, cells.into_iter()),
                |own| (key.clone(), Cells::Counts(own)),
            ));
        }
        columns.extend([
            text("witness", points.iter().map(|point| point.witness())),
            of_rows("target", |row| &row.target),
            of_rows("source", |row| row.source.name()),
            of_rows("status", |row| &row.status),
        ]);
        for (at, (name, figure)) in FIGURES.iter().enumerate() {
            let values = rows.iter().map(|row| row.figures[at]);
            let cells = match figure {
                Figure::Count(_) => {
                    Cells::Counts(values.map(|count| Some(count? as i64)).collect())
                }
                _ => Cells::Reals(values.collect()),
            };
            columns.push(((*name).to_owned(), cells));
        }
        columns.extend([
            of_rows("chip", |row| &row.chip),
            of_rows("publication", |row| &row.publication),
            of_rows("run", |row| &row.run),
            of_rows("calibration", |row| &row.calibration),
            of_rows("machine", |row| &row.machine),
            text(
                "variant",
                points.iter().map(|point| point.variant.as_deref().unwrap_or_default()),
            ),
        ]);
        columns
    }

    pub(super) fn sample_columns(&self) -> Columns<'_> {
        let rows = self.rows.iter().zip(self.points_of(&self.rows));
        let all = rows
            .flat_map(|(row, point)| row.samples.iter().map(move |sample| (row, point, sample)))
            .collect_vec();
        let of_rows = |name, cell: fn(&Row) -> &str| text(name, all.iter().map(|own| cell(own.0)));
        let of_samples = |name, cell: fn(&Sample) -> Option<&str>| {
            text(name, all.iter().map(|own| cell(own.2).unwrap_or_default()))
        };
        let counts = |name: &str, cell: fn(&Sample) -> Option<u64>| {
            (
                name.to_owned(),
                Cells::Counts(all.iter().map(|own| Some(cell(own.2)? as i64)).collect()),
            )
        };
        vec![
            of_rows("point", |row| &row.point),
            text("witness", all.iter().map(|own| own.1.witness())),
            of_rows("target", |row| &row.target),
            of_rows("source", |row| row.source.name()),
            of_samples("operation", |own| Some(&own.operation)),
            counts("case", |own| own.case.map(u64::from)),
            counts("iterations", |own| Some(own.iterations)),
            ("ms".to_owned(), Cells::Reals(all.iter().map(|own| Some(round(own.2.ms))).collect())),
            counts("cycles", |own| own.cycles),
            counts("stack_bytes", |own| own.stack_bytes.map(u64::from)),
            counts("heap_bytes", |own| own.heap_bytes.map(u64::from)),
            counts("live_heap_bytes", |own| own.live_heap_bytes.map(u64::from)),
            of_samples("rejection", |own| own.rejection.as_deref()),
            of_samples("fault", |own| own.fault.as_deref()),
            of_rows("machine", |row| &row.machine),
        ]
    }
}
