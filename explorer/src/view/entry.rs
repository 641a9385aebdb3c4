//! A row with its point, read by the names of its columns, and the conditions that select it.

use serde::{Deserialize, Serialize};

use crate::results::{Assessed, Results, Row, Source};

/// The columns of text that are not parameters. The first three are the point's.
pub const ROW_KEYS: [&str; 10] = [
    "point",
    "variant",
    "witness",
    "target",
    "source",
    "machine",
    "status",
    "chip",
    "publication",
    "run",
];

pub fn is_figure(key: &str) -> bool {
    Row::figure_names().any(|name| name == key)
}

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub row: &'a Row,
    pub point: &'a Assessed,
}

impl<'a> Entry<'a> {
    pub fn all(results: &'a Results) -> Vec<Self> {
        let rows = results.rows.iter().zip(results.points_of(&results.rows));
        rows.map(|(row, point)| Self { row, point }).collect()
    }

    /// Empty if it has no such column.
    pub fn text(&self, key: &str) -> String {
        let Self { row, point } = self;
        // A published figure stands beside our point, but is of somebody else's code.
        let is_foreign = row.source == Source::Published && row.calibration.is_empty();
        let text = match key {
            "point" => &row.point,
            "variant" => point.variant.as_deref().unwrap_or_default(),
            "witness" => point.witness(),
            "target" => &row.target,
            "source" => row.source.name(),
            "machine" => &row.machine,
            "status" => &row.status,
            "chip" => &row.chip,
            "publication" => &row.publication,
            "run" => &row.run,
            "verifier" if is_foreign && point.hides_witness().is_some() => &row.publication,
            _ if is_foreign && key.starts_with("build.") => "",
            _ => return point.params.get(key).unwrap_or_default(),
        };
        text.to_owned()
    }

    pub fn texts(&self, keys: &[String]) -> Vec<String> {
        keys.iter().map(|key| self.text(key)).collect()
    }
}

/// Per key, the values that it may have.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Filter(pub Vec<(String, Vec<String>)>);

impl Filter {
    pub(super) fn admits(&self, entry: &Entry<'_>) -> bool {
        self.0.iter().all(|(key, values)| values.contains(&entry.text(key)))
    }

    pub(super) fn names(&self, key: &str) -> bool {
        self.0.iter().any(|(own, _)| own == key)
    }

    /// Published rows are left out unless a condition is about them.
    pub(super) fn is_about_sources(&self) -> bool {
        ["source", "publication", "run", "chip"].iter().any(|key| self.names(key))
    }
}
