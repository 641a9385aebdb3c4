//! `frisk doctor`

use anyhow::Result;

use super::hardware::Hardware;
use super::{Output, Verdict, print};
use crate::doctor::{self, Finding, State};
use crate::table::{Format, Table};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let mut findings = doctor::building();
    let port = args.hardware.board().map(|board| board.port);
    findings.extend(doctor::board(args.hardware.flasher(), port.as_ref()));

    let is_well = findings.iter().all(|own| own.state != State::Problem);
    if args.output.format == Format::Table {
        // A table with the fixes in it would be too wide for a terminal.
        let width = findings.iter().map(|own| own.subject.len()).max().unwrap_or(0);
        for Finding { subject, state, found, fix } in findings {
            print(&format!("{:7}  {subject:width$}  {found}\n", state.name()))?;
            if !fix.is_empty() {
                print(&format!("{:7}  {:width$}  -> {fix}\n", "", ""))?;
            }
        }
    } else {
        let row = |own: Finding| [own.subject.into(), own.state.name().into(), own.found, own.fix];
        let rows: Vec<_> = findings.into_iter().map(row).collect();
        let headings =
            [("check", "Check"), ("status", "Status"), ("found", "Found"), ("fix", "Fix")];
        args.output.print(&Table::of_rows(headings, &rows))?;
    }
    Ok(Verdict::of(is_well))
}
