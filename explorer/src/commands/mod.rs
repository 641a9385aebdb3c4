//! One module per subcommand.

mod cache;
mod check;
mod devices;
mod diff;
mod emulate;
mod firmware;
mod hardware;
mod import;
mod members;
mod merge;
mod profile;
mod prove;
mod report;
mod run;
mod security;
mod solve;
mod verify;

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use frisk_security::Model;

use crate::experiment::Experiment;
use crate::table::{Format, Table};
use crate::{faults, note};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Validate an experiment, list its points and check its claims. Compiles nothing
    Check(check::Args),
    /// Show how secure each point is
    Security(security::Args),
    /// Find the cheapest parameters that reach a level of security. Compiles nothing
    Solve(solve::Args),
    /// Write a standalone firmware crate per point and core, with its ELF and UF2
    Firmware(firmware::Args),
    /// Prove, build, measure and typeset every point
    Run(run::Args),
    /// Typeset stored results again, or build a paper from them
    Report(report::Args),
    /// Join the results of shards, or of several machines
    Merge(merge::Args),
    /// Compare two results folders, and perhaps fail on a regression
    Diff(diff::Args),
    /// Read zkmcu's result folders as published rows, and list what can't be read
    Import(import::Args),
    /// Show what the cache holds, or prune it
    Cache(cache::Args),
    /// Show where each point's cycles go, by stage and by function
    Profile(profile::Args),
    /// Measure and profile one call in any RP2350 ELF file
    Emulate(emulate::Args),
    /// Make a member's secret identity, or print its commitment
    Identity(members::IdentityArgs),
    /// Work out a group's root from its member list
    Group(members::GroupArgs),
    /// Prove that a member of a group sends a signal, without saying which
    Prove(prove::Args),
    /// Check a proof, on the host or in firmware, and print its nullifier
    Verify(verify::Args),
}

impl Command {
    pub fn run(self) -> Result<Verdict> {
        match self {
            Self::Check(args) => check::run(&args),
            Self::Security(args) => security::run(&args),
            Self::Solve(args) => solve::run(&args),
            Self::Firmware(args) => firmware::run(&args),
            Self::Run(args) => run::run(&args),
            Self::Report(args) => report::run(&args),
            Self::Merge(args) => merge::run(&args),
            Self::Diff(args) => diff::run(&args),
            Self::Import(args) => import::run(&args),
            Self::Cache(args) => cache::run(&args),
            Self::Profile(args) => profile::run(&args),
            Self::Emulate(args) => emulate::run(&args),
            Self::Identity(args) => members::identity(&args),
            Self::Group(args) => members::group(&args),
            Self::Prove(args) => prove::run(&args),
            Self::Verify(args) => verify::run(&args),
        }
    }
}

/// How a command that ran to its end went.
pub enum Verdict {
    Fine,
    /// A claim, a proof or a point failed.
    Failed,
}

impl Verdict {
    fn of(fine: bool) -> Self {
        if fine { Self::Fine } else { Self::Failed }
    }
}

#[derive(clap::Args)]
struct Input {
    /// An experiment file, or a built-in config such as pq128 or zkmcu-f
    #[arg(value_name = "EXP")]
    experiment: PathBuf,
}

impl Input {
    fn load(&self) -> Result<Experiment> {
        Experiment::load(&self.experiment)
    }
}

#[derive(clap::Args)]
struct Output {
    /// How to print the table
    #[arg(long, value_enum, ignore_case = true, default_value = "table")]
    format: Format,
}

impl Output {
    fn print(&self, table: &Table) -> Result<()> {
        print(&table.render(self.format)?)
    }
}

fn model_parser() -> impl TypedValueParser<Value = Model> {
    PossibleValuesParser::new(Model::ALL.iter().map(|model| model.name())).try_map(|name| {
        Model::ALL
            .iter()
            .copied()
            .find(|model| model.name().eq_ignore_ascii_case(&name))
            .ok_or("not a model")
    })
}

/// A reader that has had enough, as `head` does, is no error.
fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("can't write to standard output"),
    }
}

/// Says what is wrong, ten things at most, and whether all is well.
fn complain(mut problems: impl Iterator<Item = String>) -> bool {
    let shown = problems.by_ref().take(10).inspect(|problem| note!("{problem}")).count();
    match problems.count() {
        0 => {}
        more => note!("... and {more} more"),
    }
    shown == 0
}

fn all_possible(experiment: &Experiment) -> bool {
    complain(faults::impossible_points(experiment))
}

fn claims_hold(experiment: &Experiment) -> bool {
    complain(faults::failed_claims(experiment))
}
