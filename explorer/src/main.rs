//! The `frisk` command. Data flows one way: experiment, points, proofs, firmware, samples,
//! results, tables.

mod advice;
mod build;
mod cache;
mod calibration;
mod commands;
mod embedded;
mod experiment;
mod explain;
mod faults;
mod files;
mod import;
mod measure;
mod paper;
mod profile;
mod report;
mod results;
mod solve;
mod statement;
mod statistics;
mod table;
mod view;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::{Command, Verdict};

/// Post-quantum proofs on microcontrollers: from one TOML file to measured, typeset results.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 fine; 1 a claim, a proof or a point failed; 2 bad input or usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Writes a line of progress or diagnosis. A closed stderr is no reason to stop.
#[macro_export]
macro_rules! note {
    ($($format:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($format)*);
    }};
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        Err(error) => {
            note!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
