//! `frisk profile`

use std::path::PathBuf;

use anyhow::{Result, bail};
use frisk_device::{Core, Emulator, Profile};
use rayon::prelude::*;

use super::devices::Devices;
use super::{Input, Output, Verdict, print};
use crate::experiment::Point;
use crate::measure::{Bench, Prepared};
use crate::note;
use crate::profile::{self, Profiled};

/// The firmware's timed window is one call of this.
const TIMED: &str = "frisk_runtime::timed";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The folder for tables and flame graphs [default: results/NAME/profile]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let experiment = args.input.load()?;
    let Devices { cores, folder, bench } =
        Devices::new(&experiment, args.out.as_deref(), "profile")?;

    let mut profiles = Vec::new();
    for point in &experiment.points {
        // Why a point has no inputs has been said by now.
        let Ok(inputs) = bench.inputs(point, &point.name) else { continue };
        profiles.par_extend(cores.par_iter().filter_map(|&(target, core)| {
            let label = format!("{} on {target}", point.name);
            let profiled = measure(&bench, point, core, &inputs, &label);
            profiled.inspect_err(|error| note!("{label}: {error:#}")).ok()
        }));
    }
    let (made, all) = (profiles.len(), experiment.points.len() * cores.len());
    if made == 0 {
        note!("0 of {all} profiles were made");
        return Ok(Verdict::Failed);
    }
    profile::write(&folder, &profiles)?;
    print(&profile::text(&profiles, args.output.format)?)?;
    note!("{made} of {all} profiles were made; see {}", folder.display());
    Ok(Verdict::of(made == all))
}

fn measure(
    bench: &Bench,
    point: &Point,
    core: Core,
    inputs: &Prepared,
    label: &str,
) -> Result<Profiled> {
    let firmware = bench.firmware(&point.settings, core, inputs, label)?;
    crate::progress!("{label}: profiling");
    let profile = Profile::of_first_call(&firmware.elf, TIMED, Emulator::CYCLE_LIMIT)?;
    if let Some(reason) = &profile.rejection {
        bail!("the firmware did not accept its first case: {reason}");
    }
    Ok(Profiled::new(&point.name, profile))
}
