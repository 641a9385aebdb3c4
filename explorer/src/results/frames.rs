//! Rows as Polars frames: the columns of `results.csv` and `samples.csv`.

use itertools::Itertools;
use polars::prelude::*;

use super::row::{FIGURES, Figure, round};
use super::{Results, Row};

fn column<'a, R, T>(name: &str, rows: &'a [R], cell: impl Fn(&'a R) -> T) -> Column
where
    Series: NamedFrom<Vec<T>, [T]>,
{
    Column::new(name.into(), rows.iter().map(cell).collect::<Vec<_>>())
}

fn filled(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

impl Results {
    /// `spell` changes each cell of text that a user may have chosen.
    pub(super) fn frame(&self, spell: fn(&str) -> String) -> PolarsResult<DataFrame> {
        let rows = &self.rows;
        let points = self.points_of(rows);
        let text =
            |name, cell: fn(&Row) -> &str| column(name, rows, |row| filled(cell(row)).map(spell));
        let mut columns = vec![text("point", |row| &row.point)];
        let keys = self.points.iter().flat_map(|point| point.params.columns()).map(|(key, _)| key);
        for key in keys.unique() {
            columns
                .push(column(&key, &points, |point| point.params.get(&key).map(|own| spell(&own))));
        }
        columns.extend([
            column("witness", &points, |point| filled(point.witness())),
            text("target", |row| &row.target),
            text("source", |row| row.source.name()),
            text("status", |row| &row.status),
        ]);
        columns.extend(FIGURES.iter().enumerate().map(|(at, (name, figure))| match figure {
            Figure::Count(_) => column(name, rows, |row| row.figures[at].map(|count| count as u64)),
            _ => column(name, rows, |row| row.figures[at]),
        }));
        columns.extend([
            text("chip", |row| &row.chip),
            text("publication", |row| &row.publication),
            text("run", |row| &row.run),
            text("calibration", |row| &row.calibration),
            text("machine", |row| &row.machine),
        ]);
        DataFrame::new(rows.len(), columns)
    }

    pub(super) fn samples_frame(&self, spell: fn(&str) -> String) -> PolarsResult<DataFrame> {
        let rows = self.rows.iter().zip(self.points_of(&self.rows));
        let samples = &rows
            .flat_map(|(row, point)| row.samples.iter().map(move |sample| (row, point, sample)))
            .collect_vec();
        let columns = vec![
            column("point", samples, |(row, ..)| spell(&row.point)),
            column("witness", samples, |(_, point, _)| filled(point.witness())),
            column("target", samples, |(row, ..)| spell(&row.target)),
            column("source", samples, |(row, ..)| row.source.name()),
            column("operation", samples, |(.., sample)| sample.operation.as_str()),
            column("case", samples, |(.., sample)| sample.case),
            column("iterations", samples, |(.., sample)| sample.iterations),
            column("ms", samples, |(.., sample)| round(sample.ms)),
            column("cycles", samples, |(.., sample)| sample.cycles),
            column("stack_bytes", samples, |(.., sample)| sample.stack_bytes),
            column("heap_bytes", samples, |(.., sample)| sample.heap_bytes),
            column("live_heap_bytes", samples, |(.., sample)| sample.live_heap_bytes),
            column("rejection", samples, |(.., sample)| sample.rejection.as_deref().map(spell)),
            column("fault", samples, |(.., sample)| sample.fault.as_deref().map(spell)),
            column("machine", samples, |(row, ..)| filled(&row.machine).map(spell)),
        ];
        DataFrame::new(samples.len(), columns)
    }
}
