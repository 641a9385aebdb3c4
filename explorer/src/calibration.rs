//! How far emulated cycles are from silicon.

use serde::{Deserialize, Serialize};

use crate::results::{Results, Row, Source};
use crate::statistics::median;

/// In per cent of the published cycles, over the runs that were held out of the fit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ErrorBar {
    pub median_percent: f64,
    pub worst_percent: f64,
}

impl ErrorBar {
    /// That of this release's timing model. A test ties it to `experiments/results/calibration`.
    pub const EMULATOR: Self = Self { median_percent: 6.5, worst_percent: 23.8 };

    /// Rounded up to a tenth. `None` if no pair was held out.
    pub fn of(pairs: &[Pair<'_>]) -> Option<Self> {
        let held_out = pairs.iter().filter(|pair| pair.published.calibration == "held-out");
        let errors = held_out.map(|pair| pair.error_percent().abs());
        let up = |percent: f64| (percent * 10.0).ceil() / 10.0;
        Some(Self {
            median_percent: up(median(errors.clone())?),
            worst_percent: up(errors.reduce(f64::max)?),
        })
    }
}

impl std::fmt::Display for ErrorBar {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { median_percent, worst_percent } = self;
        write!(f, "{median_percent:.1}\u{a0}% in the median and {worst_percent:.1}\u{a0}% at worst")
    }
}

/// A published run, and the emulated cycles of the same build.
pub struct Pair<'a> {
    pub published: &'a Row,
    pub silicon: f64,
    pub emulated: f64,
}

impl<'a> Pair<'a> {
    pub fn all(results: &'a Results) -> Vec<Self> {
        let emulated = results.emulated();
        let pair = |published: &'a Row| {
            let emulated =
                emulated.get(&(&published.point, &published.target))?.number("cycles")?;
            Some(Self { published, silicon: published.number("cycles")?, emulated })
        };
        results
            .from(Source::Published)
            .filter(|row| !row.calibration.is_empty())
            .filter_map(pair)
            .collect()
    }

    pub fn error_percent(&self) -> f64 {
        (self.emulated / self.silicon - 1.0) * 100.0
    }
}
