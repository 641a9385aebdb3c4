//! The `frisk` command. Data flows one way: experiment, points, proofs, firmware, samples,
//! results, tables.

mod advice;
mod build;
mod cache;
mod calibration;
mod commands;
mod console;
mod doctor;
mod embedded;
mod experiment;
mod explain;
mod faults;
mod files;
mod import;
mod measure;
#[cfg(test)]
mod mutations;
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
use crate::console::{When, note, progress};

/// Post-quantum proofs on microcontrollers: from one TOML file to measured, typeset results.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:\n  frisk init demo\n  frisk run demo/experiment.toml\n  frisk security pq128\n\n\
                  Exit status: 0 fine; 1 a claim, a proof or a point failed; 2 bad input or usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to say what is being done. `auto` is if standard error is a terminal
    #[arg(
        long,
        global = true,
        env = "FRISK_PROGRESS",
        value_name = "WHEN",
        value_enum,
        default_value = "auto",
        display_order = 100
    )]
    progress: When,
}

fn main() -> ExitCode {
    let Cli { command, progress } = Cli::parse();
    console::show_progress(progress);
    match command.run() {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        Err(error) => {
            note!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_s_help_has_examples_that_parse() {
        let cli = Cli::command();
        for command in cli.get_subcommands().chain([&cli]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> = help.lines().filter(|own| own.starts_with("  frisk ")).collect();
            assert!(!examples.is_empty(), "{command}");
            for example in examples {
                let words = example.split_whitespace().take_while(|word| !word.starts_with('>'));
                assert_eq!(Cli::try_parse_from(words).err().map(|own| own.to_string()), None);
            }
        }
    }
}
