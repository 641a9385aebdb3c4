//! `frisk merge`

use std::path::PathBuf;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::{Output, Verdict};
use crate::cache::Cache;
use crate::results::Store;
use crate::{note, report};

#[derive(clap::Args)]
pub struct Args {
    /// Results of one experiment, from shards or from several machines
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The folder for them all. Results that it has are merged in too
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let mut parts: Vec<_> = args
        .folders
        .iter()
        .map(|folder| Store::to_read(folder)?.read().map(|own| (folder, own)))
        .try_collect()?;
    let store = Store::to_write(&args.out)?;
    parts
        .extend(store.has_results().then(|| store.read()).transpose()?.map(|own| (&args.out, own)));
    let (first, mut results) = parts.remove(0);
    for (folder, part) in parts {
        let merged = results.merge(part);
        match merged
            .with_context(|| format!("can't merge {} with {}", folder.display(), first.display()))?
        {
            0 => {}
            count => note!(
                "left out: {count} rows of {}, whose machine has rows in an earlier folder",
                folder.display()
            ),
        }
    }
    results.tidy();
    store.write(&results)?;
    args.output.print(&report::write(&results, &store, &Cache::open()?)?)?;

    let builders =
        results.rows.iter().filter_map(|row| Some(&row.artifacts.as_ref()?.built_by)).unique();
    if builders.count() > 1 {
        note!("the rows are from more than one frisk or toolchain; provenance.json says which");
    }
    match results
        .points
        .last()
        .map_or(0, |last| (last.index + 1).saturating_sub(results.points.len()))
    {
        0 => {}
        gaps => note!("at least {gaps} points of the experiment have no rows; is a shard missing?"),
    }
    note!(
        "{} rows of {} points; see {}",
        results.rows.len(),
        results.points.len(),
        args.out.join("report.pdf").display()
    );
    Ok(Verdict::Fine)
}
