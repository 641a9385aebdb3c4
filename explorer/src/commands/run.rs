//! `frisk run`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Input, Output, Verdict, all_possible, claims_hold};
use crate::measure::Bench;
use crate::{files, note, report, results};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The folder for results and report [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// What runs the firmware
    #[arg(long, value_enum, default_value = "emulator")]
    device: Device,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Device {
    Emulator,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let Device::Emulator = args.device;
    let experiment = args.input.load()?;
    let folder = args
        .out
        .clone()
        .unwrap_or_else(|| Path::new("results").join(files::slug(&experiment.name)));
    Bench::check_runnable(&experiment)?;
    files::create_dir(&folder)?;
    let claims_hold = claims_hold(&experiment);
    all_possible(&experiment);

    let bench = Bench::for_experiment(&experiment)?;
    let outcomes = bench.measure(&experiment);
    files::write_tree(&folder, &results::files(&experiment, &outcomes, &bench.toolchain)?)?;
    args.output.print(&report::write(&folder, &bench.cache)?)?;

    let rows = outcomes.iter().flatten();
    let (all, ok) = (rows.clone().count(), rows.filter(|outcome| outcome.is_ok()).count());
    let claims = if claims_hold { "" } else { ", and a claim fails" };
    note!("{ok} of {all} rows are ok{claims}; see {}", folder.join("report.pdf").display());
    Ok(Verdict::of(ok == all && claims_hold))
}
