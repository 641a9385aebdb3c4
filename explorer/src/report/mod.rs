//! Turns stored results into `report.pdf`, and each table and plot into files of its own.

mod comparisons;
mod contents;
mod figures;
pub mod plots;
pub mod tables;
pub mod typeset;

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

use self::figures::Figures;
use self::plots::Drawing;
use self::tables::Captioned;
use crate::cache::{Cache, Key, Kind};
use crate::files::{self, Tree};
use crate::results::{Results, Source, Store};
use crate::table::{Format, Table, heading};
use crate::{note, progress};

pub const EXPORTS: [(Format, &str); 5] = [
    (Format::Csv, "csv"),
    (Format::Json, "json"),
    (Format::Markdown, "md"),
    (Format::Latex, "tex"),
    (Format::Typst, "typ"),
];
/// The functions that give a Typst document any figure of a `results.csv` beside it.
pub const VALUES: &str = include_str!("frisk.typ");

/// A longer table is typeset only in part, as its first `ROWS_OF_A_PART` rows.
const MOST_ROWS: usize = 300;
const ROWS_OF_A_PART: usize = 20;
/// Lists the tables and plots that were written, so that they can be removed once they are stale.
const WRITTEN: &str = ".report";

/// Everything that a report shows.
pub struct Contents {
    pub tables: Vec<Captioned>,
    pub plots: Vec<Drawing>,
}

impl Contents {
    pub fn of(results: &Results) -> Result<Self> {
        let figures = Figures::new(results)?;
        let (tables, plots) =
            rayon::join(|| contents::all(results, &figures), || plots::all(results, &figures));
        Ok(Self { tables, plots })
    }
}

/// A document of one table or plot, on a page that fits it.
pub fn alone(body: &str) -> String {
    format!("#set page(width: auto, height: auto, margin: 4pt)\n#set text(size: 9pt)\n{body}")
}

/// The files that draw plots, and per plot its document.
pub fn plot_documents(plots: &[Drawing]) -> (Tree, Vec<(String, String)>) {
    let mut sources = Tree::from([
        ("axes.typ".into(), include_str!("axes.typ").into()),
        ("plot.typ".into(), include_str!("plot.typ").into()),
    ]);
    let document = |Drawing { name, data, .. }: &Drawing| {
        sources.insert(format!("data/{name}.json"), data.to_string().into());
        (
            format!("plots/{name}"),
            alone(&format!("#import \"plot.typ\": plot\n#plot(json(\"data/{name}.json\"))")),
        )
    };
    let documents = plots.iter().map(document).collect();
    (sources, documents)
}

/// Writes the report into the results' folder, and returns the table that sums them up.
pub fn write(results: &Results, store: &Store, cache: &Cache) -> Result<Table> {
    let (contents, parquet) = rayon::join(|| Contents::of(results), || results.parquet());
    let contents = contents?;
    let (exported, pages) =
        rayon::join(|| export(&contents.tables), || pages(results, &contents, cache));
    let mut outputs = exported?;
    outputs.extend(pages?);
    outputs.extend([("results.parquet".into(), parquet?), ("frisk.typ".into(), VALUES.into())]);
    replace_stale(&store.folder, outputs)?;

    let mut tables = contents.tables;
    if results.from(Source::Emulated).next().is_some() {
        note!("{}", tables::error_sentence(&results.provenance));
    }
    if tables.iter().any(|own| own.name == "close-calls") {
        note!("Some differences are smaller than that; tables/close-calls.md lists them.");
    }
    let predictions =
        tables.iter().filter(|own| own.name == "predictions").flat_map(|own| &own.table.0);
    for column in predictions.filter(|column| ["verdict", "sealed"].contains(&column.key.as_str()))
    {
        let counts = column
            .cells
            .iter()
            .sorted()
            .dedup_with_count()
            .map(|(count, own)| format!("{count} {own}"));
        note!("predictions, {}: {}", column.key, counts.format(", "));
    }
    let declared = results.declared.tables.iter().map(|view| view.name.as_str());
    let mut summaries =
        ["board"].into_iter().chain(declared).chain(["calibration", "comparison", "cost"]);
    let summary = summaries.find_map(|name| tables.iter().position(|own| own.name == name));
    Ok(summary.map_or(Table(Vec::new()), |at| tables.swap_remove(at).table))
}

fn export(tables: &[Captioned]) -> Result<Tree> {
    let file = |(Captioned { name, caption, table }, (format, extension)): (&Captioned, _)| {
        Ok((format!("tables/{name}.{extension}"), table.render_with(caption, format)?.into()))
    };
    tables.iter().cartesian_product(EXPORTS).par_bridge().map(file).collect()
}

/// The report, and each table and plot on a page of its own.
fn pages(results: &Results, Contents { tables, plots }: &Contents, cache: &Cache) -> Result<Tree> {
    let (mut sources, mut documents) = plot_documents(plots);
    let mut listed = Vec::new();
    for Captioned { name, caption, table } in tables {
        let (height, path) = (table.height(), format!("bare/{name}.typ"));
        let shown = if height > MOST_ROWS { ROWS_OF_A_PART } else { height };
        let part = (shown < height).then(|| {
            format!("The first {shown} of {height} rows; tables/{name}.csv has them all.")
        });
        let part = part.unwrap_or_default();
        sources.insert(path.clone(), table.head(shown).render(Format::Typst)?.into());
        documents
            .push((format!("tables/{name}"), alone(&format!("#include \"{path}\"\n#\"{part}\""))));
        listed.push(json!({ "name": name, "caption": format!("{caption} {part}"), "rows": shown }));
    }
    let artifacts = results
        .rows
        .iter()
        .filter_map(|row| Some(row.artifacts.as_ref()?.built_by.as_str()))
        .unique();
    let machines = results
        .rows
        .iter()
        .filter(|row| !row.machine.is_empty())
        .map(|row| (row.source, &row.machine))
        .unique();
    let machines =
        machines.map(|(source, machine)| format!("{}: {machine}", heading(source.name())));
    let data = json!({
        "name": results.name,
        "provenance": artifacts.map(str::to_owned).chain(machines).collect_vec(),
        "emulated": results.from(Source::Emulated).next().is_some(),
        "board": results.from(Source::Board).any(|row| row.is_ok()),
        "semaphore": results.points.iter().any(|point| point.hides_witness().is_some()),
        "tables": listed,
        "plots": plots,
    });
    sources.insert("data.json".into(), data.to_string().into());
    sources.insert("report.typ".into(), include_str!("report.typ").into());
    documents.insert(0, ("report".to_owned(), "#include \"report.typ\"".to_owned()));

    let key = Key::default().sources(&["Cargo.lock"]).tree(&sources).value(&documents);
    let rendered = cache.folder(Kind::Report, &key, |entry| {
        progress!("typesetting");
        let _busy = cache.busy()?;
        files::write_tree(entry, &typeset::all(sources, &documents)?)
    })?;
    let paths = documents.iter().flat_map(|(name, _)| typeset::outputs(name));
    paths.map(|path| Ok((path.clone(), files::read(&rendered.join(path))?))).collect()
}

/// Writes `outputs`, and removes the tables and plots that an earlier call wrote and this does not.
pub fn replace_stale(folder: &Path, mut outputs: Tree) -> Result<()> {
    let is_exhibit = |path: &&str| {
        let name = path.strip_prefix("tables/").or(path.strip_prefix("plots/"));
        name.is_some_and(|name| !name.contains(['/', '\\']))
    };
    let written = std::fs::read_to_string(folder.join(WRITTEN)).unwrap_or_default();
    for path in written.lines().filter(is_exhibit).filter(|path| !outputs.contains_key(*path)) {
        // The user may have removed it already.
        let _ = std::fs::remove_file(folder.join(path));
    }
    let list = outputs.keys().map(String::as_str).filter(is_exhibit).join("\n");
    outputs.insert(WRITTEN.into(), list.into());
    files::write_tree(folder, &outputs)
}
