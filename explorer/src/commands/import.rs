//! `frisk import`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Output, Verdict};
use crate::cache::Cache;
use crate::import::Import;
use crate::results::{Source, Store};
use crate::table::{Format, Table};
use crate::{files, note, report};

#[derive(clap::Args)]
pub struct Args {
    /// One of zkmcu's result folders, or the folder that holds them
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The folder for the rows
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let Import { results, unread, folders } = Import::read(&args.folder)?;
    let headings = [("run", "Run"), ("place", "Place"), ("reason", "Why it was not read")];
    let table = Table::of_rows(headings, &unread);
    args.output.print(&table)?;
    ensure!(
        !results.rows.is_empty(),
        "{} holds no run that can be read; give a folder with a result.toml, or a folder of those",
        args.folder.display()
    );

    let store = Store::to_write(&args.out)?;
    ensure!(
        !store.has_results()
            || store.read()?.rows.iter().all(|row| row.source == Source::Published),
        "{} holds measurements of your own; import into another folder",
        args.out.display()
    );
    store.write(&results)?;
    let list = args.out.join("unread.csv");
    files::write(&list, table.render(Format::Csv)?.as_bytes())?;
    report::write(&results, &store, &Cache::open()?)?;
    let skipped = unread.iter().filter(|[_, place, _]| place.is_empty()).count();
    note!(
        "{} rows from {} of {folders} runs; {} lists what was not read",
        results.rows.len(),
        folders - skipped,
        list.display()
    );
    Ok(Verdict::Fine)
}
