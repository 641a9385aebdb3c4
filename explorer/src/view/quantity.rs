//! A figure as a column or an axis shows it.

use serde::{Deserialize, Serialize};

use super::baseline::{Baselines, Comparison, Relative};
use super::entry::{Entry, Filter};
use crate::table::heading;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Quantity {
    /// A figure, or in a table also a parameter or another label.
    pub key: String,
    pub title: Option<String>,
    /// What it is divided by.
    pub unit: Option<f64>,
    pub decimals: Option<usize>,
    pub filter: Filter,
    pub relative: Option<Relative>,
}

impl Quantity {
    pub const MOST_DECIMALS: usize = 9;

    pub fn of(key: &str) -> Self {
        Self { key: key.to_owned(), ..Self::default() }
    }

    /// Its name, its unit's name and size, and its decimals, unless they are declared.
    fn usual(&self) -> (String, &'static str, f64, usize) {
        let (name, unit, size, decimals) = match self.key.as_str() {
            "cycles" | "cycles_min" | "cycles_max" | "cycles_p99" => (None, "M", 1e6, 2),
            "ms" => (Some("Time"), "ms", 1.0, 2),
            "prove_ms" => (Some("Proving"), "ms", 1.0, 0),
            "ram_bytes" => (Some("RAM"), "KB", 1e3, 1),
            "sram_code_bytes" => (Some("Hot code"), "KB", 1e3, 1),
            "energy_estimate_mj" => (Some("Energy"), "mJ, est.", 1.0, 2),
            "cycles_cv" => (Some("CV"), "%", 0.01, 1),
            key if key.ends_with("_bytes") => (key.strip_suffix("_bytes"), "KB", 1e3, 1),
            key if key.ends_with("_bits") => (None, "", 1.0, 2),
            _ => (None, "", 1.0, 0),
        };
        (heading(name.unwrap_or(&self.key)), unit, size, decimals)
    }

    fn comparison(&self) -> Option<Comparison> {
        self.relative.as_ref().map(|own| own.comparison)
    }

    pub fn title(&self) -> String {
        let (name, usual, ..) = self.usual();
        let unit = match self.unit {
            Some(1.0) if usual == "KB" => "bytes".to_owned(),
            Some(1.0) if ["M", "%"].contains(&usual) => String::new(),
            Some(size) if size != self.usual().2 => format!("{} / {size}", self.key),
            _ => usual.to_owned(),
        };
        self.title.clone().unwrap_or(match self.comparison() {
            Some(Comparison::Ratio) => format!("{name} (ratio)"),
            Some(Comparison::Speedup) => format!("{name} (times less)"),
            Some(Comparison::Percent) => format!("{name} (% more)"),
            Some(Comparison::Difference) => format!("{name} ({})", format!("{unit} more").trim()),
            None if unit.is_empty() => name,
            None => format!("{name} ({unit})"),
        })
    }

    pub fn decimals(&self) -> usize {
        self.decimals.map(|own| own.min(Self::MOST_DECIMALS)).unwrap_or(match self.comparison() {
            Some(Comparison::Ratio | Comparison::Speedup) => 2,
            Some(Comparison::Percent) => 1,
            _ if self.unit == Some(1.0) && self.usual().2 > 1.0 => 0,
            _ => self.usual().3,
        })
    }

    /// Whether it is the same on every target, and so was measured on none.
    pub(super) fn is_of_the_point(&self) -> bool {
        self.key.ends_with("_bits") || self.key == "proof_bytes"
    }

    /// Gives an entry's value, in its unit.
    pub(super) fn reader<'a>(
        &'a self,
        entries: &[Entry<'a>],
        swept: &[String],
    ) -> impl Fn(&Entry<'_>) -> Option<f64> + use<'a> {
        let relative = self
            .relative
            .as_ref()
            .map(|own| (own.comparison, Baselines::new(&own.to, entries, swept)));
        let unit = match self.comparison() {
            None | Some(Comparison::Difference) => self.unit.unwrap_or(self.usual().2),
            _ => 1.0,
        };
        move |entry| {
            let own = entry.row.number(&self.key)?;
            let value = match &relative {
                Some((comparison, baselines)) => {
                    comparison.of(own, baselines.of(entry)?.row.number(&self.key)?)?
                }
                None => own,
            };
            Some(value / unit)
        }
    }
}
