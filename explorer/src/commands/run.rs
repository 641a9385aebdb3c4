//! `frisk run`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::hardware::Hardware;
use super::{Input, Output, Verdict, all_possible, claims_hold};
use crate::cache::Kind;
use crate::experiment::Experiment;
use crate::measure::{Bench, Sampling, Sweep};
use crate::results::Store;
use crate::table::{Column, Table};
use crate::{note, report, view};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The folder for results and report [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// List the work that is left, and do none of it
    #[arg(long)]
    dry_run: bool,
    /// Only the points with these parts in their name, as in `babybear/queries=16`. May be repeated
    #[arg(long, value_name = "PARTS")]
    only: Vec<String>,
    /// Only every Nth point, starting from the Ith
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: (usize, usize),
    /// How many builds and emulations run at once [default: one per core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Time the host and the board again, even if the cache has their samples
    #[arg(long)]
    again: bool,
    #[command(flatten)]
    hardware: Hardware,
    /// How often a board runs each point
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..))]
    samples: u16,
    #[command(flatten)]
    output: Output,
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers =
        text.split_once('/').and_then(|(own, all)| own.parse().ok().zip(all.parse().ok()));
    numbers
        .filter(|(own, all)| (1..=*all).contains(own))
        .ok_or("give I/N with I from 1 to N, such as 2/8")
}

impl Args {
    /// The indices of the points to measure.
    fn chosen(&self, experiment: &Experiment) -> Result<Vec<usize>> {
        let has =
            |name: &str, parts: &str| parts.split('/').all(|part| name.split('/').contains(&part));
        let points = &experiment.points;
        for parts in &self.only {
            ensure!(
                points.iter().any(|point| has(&point.name, parts)),
                "no point has `{parts}` in its name; the first is `{}`, and `frisk check` lists them all",
                points[0].name
            );
        }
        let is_chosen =
            |name: &str| self.only.is_empty() || self.only.iter().any(|parts| has(name, parts));
        let (own, all) = self.shard;
        Ok(points
            .iter()
            .positions(|point| is_chosen(&point.name))
            .skip(own - 1)
            .step_by(all)
            .collect())
    }
}

pub fn run(args: &Args) -> Result<Verdict> {
    let experiment = args.input.load()?;
    let folder = args.out.clone().unwrap_or_else(|| experiment.usual_folder());
    let chosen = args.chosen(&experiment)?;
    let sampling =
        args.hardware.board().map(|board| Sampling { board, samples: args.samples.into() });
    Bench::check_runnable(&experiment)?;
    ensure!(
        sampling.is_none() || experiment.targets.iter().any(|target| target.core().is_some()),
        "the experiment has no target for a board; add \"m33\" or \"hazard3\" to `targets`"
    );
    // Now, so that a folder that can't take the results costs no measuring.
    let store = if args.dry_run { Store::to_read(&folder) } else { Store::to_write(&folder) }?;
    let stored = store.has_results().then(|| store.read()).transpose()?;
    drop(store);
    let claims_hold = claims_hold(&experiment);
    all_possible(&experiment);

    let bench = Bench::open(&experiment.targets, !args.dry_run)?;
    let mut sweep = Sweep::plan(&bench, &experiment, &chosen, sampling.as_ref());
    let mut results = bench.blank_results(&experiment);
    if !args.dry_run && !experiment.declared.predictions.is_empty() {
        results.seals =
            view::seal(&results, (stored.as_ref(), &bench.cache), &sweep.outlook(&results))?;
    }
    drop(stored);
    if args.again {
        sweep.repeat(args.dry_run)?;
    }
    if args.dry_run {
        return list(&experiment, &sweep, &args.output);
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    sweep.measure(args.jobs.map_or(cores, usize::from), &mut results);
    let (all, ok) = (results.rows.len(), results.rows.iter().filter(|row| row.is_ok()).count());

    // Another run may have written to the folder meanwhile.
    let store = Store::to_write(&folder)?;
    if store.has_results() {
        match results.keep(store.read()?, &experiment.targets) {
            0 => {}
            dropped => note!(
                "dropped: {dropped} stored rows of points or targets that the experiment has changed or lost"
            ),
        }
    }
    results.add_published(&experiment);
    results.tidy();
    store.write(&results)?;
    args.output.print(&report::write(&results, &store, &bench.cache)?)?;

    let claims = if claims_hold { "" } else { ", and a claim fails" };
    note!("{ok} of {all} rows are ok{claims}; see {}", folder.join("report.pdf").display());
    Ok(Verdict::of(ok == all && claims_hold))
}

fn list(experiment: &Experiment, sweep: &Sweep<'_>, output: &Output) -> Result<Verdict> {
    let verb = |step: &Kind| match step {
        Kind::Inputs => "prepare",
        Kind::Firmware => "build",
        Kind::Emulation => "emulate",
        Kind::Board => "flash and measure",
        _ => "benchmark",
    };
    let (jobs, points) = (&sweep.jobs, &experiment.points);
    let work = jobs.iter().map(|job| match &job.missing[..] {
        [] => points[job.point].impossibility().unwrap_or("none".to_owned()),
        steps => steps.iter().map(verb).join(", "),
    });
    output.print(&Table(vec![
        Column::text("point", "Point", jobs.iter().map(|job| &points[job.point].name)),
        Column::text("target", "Target", jobs.iter().map(|job| job.target.name())),
        Column::text("source", "Source", jobs.iter().map(|job| job.source.name())),
        Column::text("work", "Work", work),
    ]))?;
    note!(
        "{} of {} rows need work",
        jobs.iter().filter(|job| !job.missing.is_empty()).count(),
        jobs.len()
    );
    Ok(Verdict::Fine)
}
