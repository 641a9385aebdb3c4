//! Seals: whether a prediction was made before its result was known.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Prediction;
use super::baseline::Baselines;
use super::entry::Entry;
use crate::cache::{Cache, Key, Kind};
use crate::results::{Results, Row};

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
