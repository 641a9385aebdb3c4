//! `[[prediction]]`, judged against what was measured.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::Quantity;
use super::baseline::Comparison;
use super::entry::Entry;
use super::seal::Timing;
use crate::report::tables::with_points;
use crate::results::{Results, Source};
use crate::table::{Column, Table};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub name: String,
    /// In the unit of its column of `results.csv`.
    pub metric: Quantity,
    /// Both ends count as inside.
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
}

impl Prediction {
    /// The rows that it is about. Only the host has a proving time, and it has no cycles or memory.
    pub(super) fn rows<'a>(&self, entries: &[Entry<'a>]) -> Vec<Entry<'a>> {
        let key = self.metric.key.as_str();
        let has_metric = |source| match source {
            Source::Host => ["ms", "prove_ms", "proof_bytes"].contains(&key),
            Source::Published => false,
            _ => key != "prove_ms",
        };
        entries
            .iter()
            .filter(|own| has_metric(own.row.source) && self.metric.filter.admits(own))
            .copied()
            .collect()
    }

    fn verdict(&self, measured: Option<f64>) -> &'static str {
        match measured {
            None => "not measured",
            Some(value) if self.at_least.is_some_and(|least| value < least) => "below",
            Some(value) if self.at_most.is_some_and(|most| value > most) => "above",
            Some(_) => "inside",
        }
    }

    fn band(&self) -> String {
        match (self.at_least, self.at_most) {
            (Some(least), Some(most)) => format!("{least} to {most}"),
            (Some(least), None) => format!("at least {least}"),
            (None, most) => format!("at most {}", most.unwrap_or(f64::INFINITY)),
        }
    }

    fn subject(&self) -> String {
        let how = self.metric.relative.as_ref().map(|relative| match relative.comparison {
            Comparison::Ratio => ", ratio",
            Comparison::Speedup => ", times less",
            Comparison::Percent => ", % more",
            Comparison::Difference => ", difference",
        });
        format!("{}{}", self.metric.key, how.unwrap_or_default())
    }
}

/// A line per prediction and row.
pub fn judged(results: &Results) -> Table {
    let entries = Entry::all(results);
    let seals: HashMap<_, _> =
        results.seals.iter().map(|own| ((&own.prediction, &own.point), own)).collect();
    let mut lines = Vec::new();
    for prediction in &results.declared.predictions {
        let read = prediction.metric.reader(&entries, &results.declared.swept);
        lines.extend(prediction.rows(&entries).into_iter().map(|entry| {
            (prediction, entry, read(&entry), seals.get(&(&prediction.name, &entry.point.point)))
        }));
    }
    let measured = lines.iter().map(|line| line.2.map(|value| (value * 1e3).round() / 1e3));
    let timings = lines.iter().map(|line| match line.3.map(|seal| seal.timing) {
        Some(Timing::Before) => "before its result",
        Some(Timing::AddedAfter) => "added after its result",
        Some(Timing::EditedAfter) => "edited after its result",
        None => "never",
    });
    let place = |entry: &Entry<'_>| {
        [entry.row.source.name(), &entry.row.machine].join(" ").trim().to_owned()
    };
    let columns = vec![
        Column::text("target", "Target", lines.iter().map(|line| &line.1.row.target)),
        Column::text("source", "Source", lines.iter().map(|line| place(&line.1))),
        Column::text("metric", "Metric", lines.iter().map(|line| line.0.subject())),
        Column::text("band", "Predicted", lines.iter().map(|line| line.0.band())),
        Column::numbers("measured", "Measured", measured),
        Column::text("verdict", "Verdict", lines.iter().map(|line| line.0.verdict(line.2))),
        Column::text("sealed", "Sealed", timings),
    ];
    let mut table = with_points(lines.iter().map(|line| line.1.point), columns);
    table
        .0
        .insert(0, Column::text("prediction", "Prediction", lines.iter().map(|line| &line.0.name)));
    table
}
