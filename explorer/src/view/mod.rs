//! What an experiment declares about its results: tables, plots and predictions. They are stored
//! with the results, and worked out from the rows whenever those are reported.

mod baseline;
mod chart;
mod entry;
mod grid;
mod prediction;
mod quantity;
mod seal;
mod table;

use serde::{Deserialize, Serialize};

pub use self::baseline::{Comparison, Relative};
pub use self::chart::{Chart, Shape};
pub use self::entry::{Filter, ROW_KEYS, is_figure};
pub use self::prediction::{Prediction, judged};
pub use self::quantity::Quantity;
pub use self::seal::{Known, Seal, seal};
pub use self::table::Tabulation;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Declared {
    /// The keys of `[sweep]`.
    pub swept: Vec<String>,
    pub tables: Vec<View<Tabulation>>,
    pub plots: Vec<View<Chart>>,
    pub predictions: Vec<Prediction>,
}

/// What tables and plots have in common.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct View<T> {
    /// Safe as a file's name.
    #[serde(deserialize_with = "file_name")]
    pub name: String,
    pub caption: String,
    pub filter: Filter,
    /// Labels, and what to print in their place.
    pub rename: Vec<(String, String)>,
    pub body: T,
}

/// Stored results may come from anyone.
fn file_name<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    String::deserialize(deserializer).map(|name| crate::files::slug(&name))
}

impl<T> View<T> {
    /// A label in print. The usual spellings of targets and fields need no renaming.
    fn shown(&self, label: &str) -> String {
        let renamed = self.rename.iter().find(|(from, _)| from == label).map(|(_, to)| to.as_str());
        let usual = match label {
            "m33" => "Cortex-M33",
            "hazard3" => "Hazard3",
            "babybear" => "BabyBear",
            "koalabear" => "KoalaBear",
            "goldilocks" => "Goldilocks",
            _ => label,
        };
        renamed.unwrap_or(usual).to_owned()
    }
}
