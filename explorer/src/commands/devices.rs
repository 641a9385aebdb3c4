//! The set-up of the commands that work on firmware alone.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use frisk_device::Core;

use super::all_possible;
use crate::experiment::Experiment;
use crate::files;
use crate::measure::Bench;

pub struct Devices {
    /// The experiment's device targets, by name.
    pub cores: Vec<(&'static str, Core)>,
    pub folder: PathBuf,
    pub bench: Bench,
}

impl Devices {
    /// Creates `out`, or else `results/NAME/subfolder`.
    pub fn new(experiment: &Experiment, out: Option<&Path>, subfolder: &str) -> Result<Self> {
        let cores: Vec<_> = experiment
            .targets
            .iter()
            .filter_map(|target| Some((target.name(), target.core()?)))
            .collect();
        ensure!(
            !cores.is_empty(),
            "the experiment has no device target; add \"m33\" or \"hazard3\" to `targets`"
        );
        let default = experiment.usual_folder().join(subfolder);
        let folder = out.map_or(default, Path::to_owned);
        Bench::check_runnable(experiment)?;
        files::create_dir(&folder)?;
        all_possible(experiment);
        Ok(Self { cores, folder, bench: Bench::new(&experiment.targets)? })
    }
}
