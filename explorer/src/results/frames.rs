//! Rows as Polars frames: the columns of `results.csv` and `samples.csv`.

use frisk_security::Model;
use polars::prelude::*;

use super::Row;
use crate::experiment::Target;
use crate::measure::{Measurement, Sample};

pub(super) enum Figure {
    Count(fn(&Measurement) -> Option<u64>),
    Time(fn(&Measurement) -> Option<f64>),
    Security(Model),
}

pub(super) const FIGURES: &[(&str, Figure)] = &[
    ("cycles", Figure::Count(|own| own.cycles)),
    ("ms", Figure::Time(|own| own.ms)),
    ("stack_bytes", Figure::Count(|own| own.stack_bytes)),
    ("heap_bytes", Figure::Count(|own| own.heap_bytes)),
    ("ram_bytes", Figure::Count(|own| own.ram_bytes)),
    ("sram_code_bytes", Figure::Count(|own| own.sram_code_bytes)),
    ("flash_bytes", Figure::Count(|own| own.flash_bytes)),
    ("proof_bytes", Figure::Count(|own| own.proof_bytes)),
    ("prove_ms", Figure::Time(|own| own.prove_ms)),
    ("conjectured_bits", Figure::Security(Model::Conjectured)),
    ("proven_bits", Figure::Security(Model::Proven)),
];

fn source(target: Target) -> &'static str {
    if target == Target::Host { "host" } else { "emulated" }
}

fn column<'a, R, T>(name: &str, rows: &'a [R], cell: impl Fn(&'a R) -> T) -> Column
where
    Series: NamedFrom<Vec<T>, [T]>,
{
    Column::new(name.into(), rows.iter().map(cell).collect::<Vec<_>>())
}

/// To the nanosecond.
fn round(ms: f64) -> f64 {
    (ms * 1e6).round() / 1e6
}

pub(super) fn results(rows: &[Row<'_>]) -> PolarsResult<DataFrame> {
    let mut columns = vec![column("point", rows, |row| row.point.point.as_str())];
    let params: Vec<_> = rows.iter().map(|row| row.point.params.columns()).collect();
    for (index, (key, _)) in params.first().into_iter().flatten().enumerate() {
        columns.push(column(key, &params, |own| own[index].1.as_str()));
    }
    columns.extend([
        column("witness", rows, |row| row.point.witness()),
        column("target", rows, |row| row.target.name()),
        column("source", rows, |row| source(row.target)),
        column("status", rows, |row| row.outcome.as_ref().map_or_else(String::as_str, |_| "ok")),
    ]);
    columns.extend(FIGURES.iter().map(|(name, figure)| match *figure {
        Figure::Count(count) => column(name, rows, |row| count(row.outcome.as_ref().ok()?)),
        Figure::Time(time) => column(name, rows, |row| time(row.outcome.as_ref().ok()?).map(round)),
        Figure::Security(model) => column(name, rows, |row| {
            Some(row.point.security.as_ref()?.bound(model).bits.rounded_down())
        }),
    }));
    DataFrame::new(rows.len(), columns)
}

pub(super) fn samples(rows: &[Row<'_>]) -> PolarsResult<DataFrame> {
    let mut samples: Vec<(&Row<'_>, &Sample)> = Vec::new();
    for row in rows {
        samples.extend(row.outcome.iter().flat_map(|own| &own.samples).map(|sample| (row, sample)));
    }
    let columns = vec![
        column("point", &samples, |(row, _)| row.point.point.as_str()),
        column("witness", &samples, |(row, _)| row.point.witness()),
        column("target", &samples, |(row, _)| row.target.name()),
        column("source", &samples, |(row, _)| source(row.target)),
        column("operation", &samples, |(_, sample)| sample.operation.as_str()),
        column("iterations", &samples, |(_, sample)| sample.iterations),
        column("ms", &samples, |(_, sample)| round(sample.ms)),
        column("cycles", &samples, |(_, sample)| sample.cost.map(|cost| cost.cycles)),
        column("stack_bytes", &samples, |(_, sample)| sample.cost.map(|cost| cost.stack_bytes)),
        column("heap_bytes", &samples, |(_, sample)| sample.cost.map(|cost| cost.heap_bytes)),
        column("live_heap_bytes", &samples, |(_, sample)| {
            sample.cost.map(|cost| cost.live_heap_bytes)
        }),
        column("rejection", &samples, |(_, sample)| sample.rejection.as_deref()),
    ];
    DataFrame::new(samples.len(), columns)
}
