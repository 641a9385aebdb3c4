//! `frisk report`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Output, Verdict, complain};
use crate::cache::Cache;
use crate::experiment::{Experiment, Paper};
use crate::paper::{self, Built};
use crate::results::Store;
use crate::{note, report};

#[derive(clap::Args)]
pub struct Args {
    /// A folder that `frisk run` wrote, or a paper's folder, which has a paper.toml
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// For results: take the tables and plots that this experiment declares now
    #[arg(long, value_name = "EXP")]
    experiment: Option<PathBuf>,
    /// For a paper: change nothing, and exit 1 if anything does not match the results
    #[arg(long, conflicts_with = "experiment")]
    check: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let folder = &args.folder;
    let has_results = Store::to_read(folder)?.has_results();
    if folder.join(Paper::FILE).exists() && !has_results {
        ensure!(
            args.experiment.is_none(),
            "a paper declares its own tables and plots; remove --experiment"
        );
        return build_paper(folder, args.check);
    }
    ensure!(!args.check, "--check is for a paper, and {} has no {}", folder.display(), Paper::FILE);
    // A folder without results is refused before anything is made in it.
    let store = if has_results { Store::to_write(folder) } else { Store::to_read(folder) }?;
    let mut results = store.read()?;
    if let Some(experiment) = &args.experiment {
        // Predictions change only in a run, which seals them.
        let declared = Experiment::load(experiment)?.declared;
        (results.declared.tables, results.declared.plots) = (declared.tables, declared.plots);
        store.write(&results)?;
    }
    args.output.print(&report::write(&results, &store, &Cache::open()?)?)?;
    note!("see {}", folder.join("report.pdf").display());
    // Freeing a million samples one by one takes seconds, and the process ends here.
    std::mem::forget(results);
    Ok(Verdict::Fine)
}

fn build_paper(folder: &Path, only_checks: bool) -> Result<Verdict> {
    let built = Built::new(folder)?;
    if !only_checks {
        built.write()?;
        note!("see {}", folder.join(paper::PDF).display());
        return Ok(Verdict::Fine);
    }
    let is_current = complain(built.stale().into_iter().map(|what| format!("stale: {what}")));
    match is_current {
        true => note!("every table and figure matches the results"),
        false => note!("`frisk report {}` brings them up to date", folder.display()),
    }
    Ok(Verdict::of(is_current))
}
