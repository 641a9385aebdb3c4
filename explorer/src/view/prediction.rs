//! `[[prediction]]`: sealed before its point is measured, and judged after.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Quantity;
use super::baseline::{Baselines, Comparison};
use super::entry::Entry;
use crate::cache::{Cache, Key, Kind};
use crate::report::tables::with_points;
use crate::results::{Results, Row, Source};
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

/// When a prediction first had its present form.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Timing {
    Before,
    AddedAfter,
    EditedAfter,
}

/// One prediction, for one point.
#[derive(Clone, Serialize, Deserialize)]
pub struct Seal {
    pub prediction: String,
    pub point: String,
    /// Of what is predicted, and of the hashes of the point and of its baseline.
    pub hash: String,
    pub timing: Timing,
}

impl Prediction {
    /// The rows that it is about. Only the host has a proving time, and it has no cycles or memory.
    fn rows<'a>(&self, entries: &[Entry<'a>]) -> Vec<Entry<'a>> {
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

/// How much of a row the cache holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Known {
    Nothing,
    Inputs,
    Result,
}

/// Seals the predictions for `results`, which has all points and no rows yet. `planned` has a blank
/// row for each that the experiment may get, with `None` if this run leaves it out.
///
/// A seal is looked for in the folder and in the cache, so neither a new folder nor an emptied cache
/// makes a late prediction early.
pub fn seal(
    results: &Results,
    (stored, cache): (Option<&Results>, &Cache),
    planned: &[(Row, Option<Known>)],
) -> Result<Vec<Seal>> {
    let points = results.points_of(planned.iter().map(|own| &own.0));
    let entries =
        planned.iter().zip(points).map(|((row, _), point)| Entry { row, point }).collect_vec();
    let known: HashMap<_, _> =
        planned.iter().map(|(row, known)| (row.identity(), *known)).collect();
    let old = stored.map(Entry::all).unwrap_or_default();
    let old_seals: HashMap<_, _> = stored
        .iter()
        .flat_map(|own| &own.seals)
        .map(|own| ((&own.prediction, &own.point), own))
        .collect();

    let mut seals = Vec::new();
    for prediction in &results.declared.predictions {
        let Prediction { name, metric, at_least, at_most } = prediction;
        let baselines = metric
            .relative
            .as_ref()
            .map(|own| Baselines::new(&own.to, &entries, &results.declared.swept));
        let measured = prediction.rows(&old).into_iter().filter(|own| own.row.is_ok());
        let measured: HashSet<_> =
            measured.map(|own| own.point.hash.as_ref().unwrap_or(&own.point.point)).collect();
        for (_, rows) in &prediction.rows(&entries).into_iter().chunk_by(|own| own.point.index) {
            let rows = rows.collect_vec();
            let (point, known) =
                (rows[0].point, rows.iter().filter_map(|own| known[&own.row.identity()]).max());
            let is_stored =
                point.hash.iter().chain([&point.point]).any(|own| measured.contains(own));
            if known.is_none() && !is_stored {
                continue;
            }
            let baseline =
                rows.iter().find_map(|own| baselines.as_ref()?.of(own)).map(|own| &own.point.hash);
            let key = Key::default().value(&(metric, at_least, at_most, &point.hash, baseline));
            let hash = key.hex()[..32].to_owned();
            let is_late = is_stored
                || known
                    >= Some(if metric.is_of_the_point() { Known::Inputs } else { Known::Result });
            let timing = match old_seals.get(&(name, &point.point)) {
                Some(old) if old.hash == hash => old.timing,
                old => cache.value(Kind::Seal, &key, || {
                    Ok(match (is_late, old) {
                        (false, _) => Timing::Before,
                        (true, None) => Timing::AddedAfter,
                        (true, Some(_)) => Timing::EditedAfter,
                    })
                })?,
            };
            seals.push(Seal { prediction: name.clone(), point: point.point.clone(), hash, timing });
        }
    }
    Ok(seals)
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
