//! A figure relative to another row's.

use std::collections::HashMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::entry::{Entry, Filter};
use crate::results::Source;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Comparison {
    /// Its own over the baseline's.
    Ratio,
    /// The baseline's over its own.
    Speedup,
    /// How much more its own is, in per cent.
    Percent,
    Difference,
}

impl Comparison {
    pub(super) fn of(self, own: f64, baseline: f64) -> Option<f64> {
        let value = match self {
            Self::Ratio => own / baseline,
            Self::Speedup => baseline / own,
            Self::Percent => (own - baseline) * 100.0 / baseline,
            Self::Difference => own - baseline,
        };
        value.is_finite().then_some(value)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Relative {
    pub to: Filter,
    pub comparison: Comparison,
}

/// Finds each row's baseline: the row that the conditions select and that is otherwise like it.
pub(super) struct Baselines<'a> {
    /// The keys in which the two must agree.
    shared: Vec<String>,
    /// `None` where several rows would do.
    rows: HashMap<Vec<String>, Option<Entry<'a>>>,
}

impl<'a> Baselines<'a> {
    pub fn new(to: &Filter, entries: &[Entry<'a>], swept: &[String]) -> Self {
        let is_eligible =
            |own: &&Entry<'_>| to.is_about_sources() || own.row.source != Source::Published;
        let candidates =
            entries.iter().filter(is_eligible).filter(|own| to.admits(own)).collect_vec();
        let varies = |key: &&str| !candidates.iter().map(|own| own.text(key)).all_equal();
        let parameters =
            ["variant"].into_iter().chain(swept.iter().map(String::as_str)).filter(varies);
        // Unless the conditions say so, a row is never set against another core, source or machine.
        let is_elsewhere =
            to.is_about_sources() || to.0.contains(&("target".into(), vec!["host".into()]));
        let places = ["target"]
            .into_iter()
            .chain(["source", "machine"].into_iter().filter(|_| !is_elsewhere));
        let shared =
            parameters.chain(places).filter(|key| !to.names(key)).map(str::to_owned).collect_vec();
        let mut rows: HashMap<_, Option<Entry<'a>>> = HashMap::new();
        for &candidate in candidates {
            let known = rows.entry(candidate.texts(&shared));
            // One published figure may stand beside several of our points.
            let is_same =
                |own: &Entry<'_>| !own.row.run.is_empty() && own.row.run == candidate.row.run;
            known.and_modify(|known| *known = known.filter(is_same)).or_insert(Some(candidate));
        }
        Self { shared, rows }
    }

    pub fn of(&self, entry: &Entry<'_>) -> Option<Entry<'a>> {
        *self.rows.get(&entry.texts(&self.shared))?
    }
}
