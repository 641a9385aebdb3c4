//! `frisk report`

use std::path::PathBuf;

use anyhow::Result;

use super::{Output, Verdict};
use crate::cache::Cache;
use crate::{note, report};

#[derive(clap::Args)]
pub struct Args {
    /// A folder that `frisk run` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Verdict> {
    args.output.print(&report::write(&args.folder, &Cache::open()?)?)?;
    note!("see {}", args.folder.join("report.pdf").display());
    Ok(Verdict::Fine)
}
