//! A board's file: the power figure behind energy estimates.

use serde::{Deserialize, Serialize};

use super::node::{Node, Parsed};

#[derive(Clone, Serialize, Deserialize)]
pub struct Board {
    /// While one core computes.
    pub power_mw: f64,
    /// Where that figure is from, and what it covers.
    pub power_source: String,
}

impl Board {
    pub const DEFAULT: &str = "pico2";

    /// Opens the file that `name` refers to.
    pub fn open(name: &Node) -> Parsed<Self> {
        let root = name.open("boards")?;
        super::check_format(&root)?;
        let [_, power, source] = root.fields(["format", "power_mw", "power_source"])?;
        Ok(Self {
            power_mw: root.needs(power, "power_mw")?.positive()?,
            power_source: root.needs(source, "power_source")?.text()?,
        })
    }

    pub fn millijoules(&self, ms: f64) -> f64 {
        ms * self.power_mw / 1e3
    }
}
