//! One module per subcommand.

mod cache;
mod check;
mod completions;
mod devices;
mod diff;
mod doctor;
mod emulate;
mod firmware;
mod hardware;
mod import;
mod init;
mod members;
mod merge;
mod profile;
mod prove;
mod report;
mod run;
mod schema;
mod security;
mod solve;
mod verify;

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use frisk_security::Model;

use crate::console::print;
use crate::experiment::Experiment;
use crate::table::{Format, Table};
use crate::{faults, note};

macro_rules! examples {
    ($($line:literal),+) => { concat!("Examples:", $("\n  frisk ", $line),+) };
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write an experiment to start from
    #[command(after_help = examples!("init demo"))]
    Init(init::Args),
    /// Check the toolchain, the flasher and the serial ports, and say what to do
    #[command(after_help = examples!(
        "doctor",
        "doctor --device board --flash probe-rs"
    ))]
    Doctor(doctor::Args),
    /// Validate an experiment, list its points and check its claims. Compiles nothing
    #[command(after_help = examples!("check demo/experiment.toml"))]
    Check(check::Args),
    /// Show how secure each point is
    #[command(after_help = examples!(
        "security pq128",
        "security zkmcu-f --explain --model conjectured"
    ))]
    Security(security::Args),
    /// Find the cheapest parameters that reach a level of security. Compiles nothing
    #[command(after_help = examples!("solve pq128 --bits 128 --model proven --out mine.toml"))]
    Solve(solve::Args),
    /// Write a standalone firmware crate per point and core, with its ELF and UF2
    #[command(after_help = examples!("firmware pq128 --out crates"))]
    Firmware(firmware::Args),
    /// Prove, build, measure and typeset every point
    #[command(after_help = examples!(
        "run demo/experiment.toml",
        "run demo/experiment.toml --dry-run",
        "run demo/experiment.toml --device board"
    ))]
    Run(run::Args),
    /// Typeset stored results again, or build a paper from them
    #[command(after_help = examples!(
        "report results/demo",
        "report paper --check"
    ))]
    Report(report::Args),
    /// Join the results of shards, or of several machines
    #[command(after_help = examples!("merge shards/1 shards/2 --out merged"))]
    Merge(merge::Args),
    /// Compare two results folders, and perhaps fail on a regression
    #[command(after_help = examples!("diff results/old results/new --fail-above 2"))]
    Diff(diff::Args),
    /// Read zkmcu's result folders as published rows, and list what can't be read
    #[command(after_help = examples!("import runs --out results/zkmcu"))]
    Import(import::Args),
    /// Show what the cache holds, or prune it
    #[command(after_help = examples!(
        "cache",
        "cache prune --older-than 7"
    ))]
    Cache(cache::Args),
    /// Show where each point's cycles go, by stage and by function
    #[command(after_help = examples!("profile pq128"))]
    Profile(profile::Args),
    /// Measure and profile one call in any RP2350 ELF file
    #[command(after_help = examples!("emulate crates/pq128-m33/firmware.elf --function timed"))]
    Emulate(emulate::Args),
    /// Make a member's secret identity, or print its commitment
    #[command(after_help = examples!(
        "identity new alice.id",
        "identity commitment alice.id >> members.txt"
    ))]
    Identity(members::IdentityArgs),
    /// Work out a group's root from its member list
    #[command(after_help = examples!("group root members.txt"))]
    Group(members::GroupArgs),
    /// Prove that a member of a group sends a signal, without saying which
    #[command(after_help = examples!(
        "prove --identity alice.id --group members.txt --scope lunch --signal pizza --out vote.proof"
    ))]
    Prove(prove::Args),
    /// Check a proof, on the host or in firmware, and print its nullifier
    #[command(after_help = examples!(
        "verify vote.proof --root $root --scope lunch --signal pizza --on m33"
    ))]
    Verify(verify::Args),
    /// Print the JSON Schema of experiment files, for editors
    #[command(after_help = examples!("schema > experiment.schema.json"))]
    Schema,
    /// Print completions for a shell
    #[command(after_help = examples!(
        "completions bash > ~/.local/share/bash-completion/completions/frisk",
        "completions fish > ~/.config/fish/completions/frisk.fish"
    ))]
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<Verdict> {
        match self {
            Self::Init(args) => init::run(&args),
            Self::Doctor(args) => doctor::run(&args),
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
            Self::Schema => schema::run(),
            Self::Completions(args) => completions::run(&args),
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
