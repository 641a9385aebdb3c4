//! `frisk cache`

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::{Output, Verdict};
use crate::cache::{self, Cache, Kind};
use crate::note;
use crate::table::{Column, Table, figure};

const DAY: Duration = Duration::from_secs(86_400);

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Remove what has not been used for a time, and what killed runs left behind
    Prune {
        /// 0 removes everything
        #[arg(long, value_name = "DAYS", default_value_t = 30)]
        older_than: u32,
        /// Only entries of these kinds [default: all but seal]
        #[arg(long, value_enum, value_delimiter = ',')]
        kind: Vec<Kind>,
    },
}

struct Entry {
    path: PathBuf,
    bytes: u64,
    unused_for: Duration,
}

impl Entry {
    /// Another run may be removing some, which are then left out.
    fn all(cache: &Cache, kind: Kind) -> Vec<Self> {
        let entry = |entry: std::fs::DirEntry| {
            let files = walkdir::WalkDir::new(entry.path())
                .into_iter()
                .flatten()
                .filter_map(|own| own.metadata().ok());
            let bytes = files.filter(|own| own.is_file()).map(|own| own.len()).sum();
            let unused_for =
                SystemTime::now().duration_since(entry.metadata().ok()?.modified().ok()?);
            Some(Self { path: entry.path(), bytes, unused_for: unused_for.unwrap_or_default() })
        };
        let entries =
            std::fs::read_dir(cache.root().join(kind.name())).into_iter().flatten().flatten();
        entries.filter(|own| own.path().is_dir()).filter_map(entry).collect()
    }

    fn is_draft(&self) -> bool {
        self.path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".tmp"))
    }
}

fn megabytes(entries: &[Entry]) -> f64 {
    entries.iter().map(|entry| entry.bytes).sum::<u64>() as f64 / 1e6
}

pub fn run(args: &Args) -> Result<Verdict> {
    let (cache, kinds) = (Cache::open()?, Kind::value_variants());
    if let Some(Action::Prune { older_than, kind: chosen }) = &args.action {
        ensure!(
            cache.is_ours_alone()?,
            "another frisk is using {}; prune when it has ended",
            cache.root().display()
        );
        let mut removed = Vec::new();
        for &kind in kinds {
            let is_chosen = chosen.contains(&kind) || chosen.is_empty() && kind != Kind::Seal;
            let is_old = |entry: &Entry| is_chosen && entry.unused_for >= DAY * *older_than;
            removed.extend(
                Entry::all(&cache, kind)
                    .into_iter()
                    .filter(|entry| entry.is_draft() || is_old(entry)),
            );
        }
        removed.iter().try_for_each(|entry| cache::remove(&entry.path))?;
        note!("removed {} entries, {:.1} MB", removed.len(), megabytes(&removed));
        return Ok(Verdict::Fine);
    }
    let entries: Vec<_> = kinds.iter().map(|&kind| Entry::all(&cache, kind)).collect();
    let oldest =
        |own: &Vec<Entry>| own.iter().map(|entry| entry.unused_for.as_secs() / DAY.as_secs()).max();
    let holds = kinds.iter().map(|kind| {
        kind.to_possible_value()
            .and_then(|own| own.get_help().map(ToString::to_string))
            .unwrap_or_default()
    });
    args.output.print(&Table(vec![
        Column::text("kind", "Kind", kinds.iter().map(|kind| kind.name())),
        Column::numbers("entries", "Entries", entries.iter().map(|own| Some(own.len()))),
        figure("mb", "Size (MB)", entries.iter().map(|own| Some(megabytes(own))).collect(), 1),
        Column::numbers("most_days_unused", "Most days unused", entries.iter().map(oldest)),
        Column::text("holds", "Holds", holds),
    ]))?;
    note!("the cache is {}", cache.root().display());
    Ok(Verdict::Fine)
}
