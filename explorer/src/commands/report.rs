//! `frisk report`

use std::path::PathBuf;

use anyhow::Result;

use super::{Output, Verdict};
use crate::cache::Cache;
use crate::results::Store;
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
    // A folder without results is refused before anything is made in it.
    if !Store::to_read(&args.folder)?.has_results() {
        Store::to_read(&args.folder)?.read()?;
    }
    let store = Store::to_write(&args.folder)?;
    args.output.print(&report::write(&store.read()?, &store, &Cache::open()?)?)?;
    note!("see {}", args.folder.join("report.pdf").display());
    Ok(Verdict::Fine)
}
