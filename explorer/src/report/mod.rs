//! Turns stored results into `report.pdf`, and each table and plot into files of its own.

mod comparisons;
mod figures;
mod plots;
pub mod tables;
pub mod typeset;

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use self::figures::Figures;
use crate::cache::{Cache, Key, Kind};
use crate::files::{self, Tree};
use crate::note;
use crate::results::{Results, Source, Store};
use crate::table::{Format, Table};

pub const EXPORTS: [(Format, &str); 4] = [
    (Format::Csv, "csv"),
    (Format::Markdown, "md"),
    (Format::Latex, "tex"),
    (Format::Typst, "typ"),
];

/// Typesets the results into their folder, and returns the table that sums them up.
pub fn write(results: &Results, store: &Store, cache: &Cache) -> Result<Table> {
    let (folder, figures) = (&store.folder, Figures::new(results)?);
    let (tables, plots) = (tables::all(results, &figures), plots::all(results, &figures));

    let mut outputs = Tree::new();
    for tables::Captioned { name, table, .. } in &tables {
        for (format, extension) in EXPORTS {
            outputs.insert(format!("tables/{name}.{extension}"), table.render(format)?.into());
        }
    }
    let data = json!({
        "name": results.name,
        "provenance": results.provenance,
        "emulated": figures.cores().next().is_some(),
        "board": results.from(Source::Board).any(|row| row.is_ok()),
        "semaphore": results.points.iter().any(|point| point.hides_witness().is_some()),
        "tables": tables.iter().map(|table| json!({ "name": table.name, "caption": table.caption, "rows": table.table.height() })).collect::<Vec<_>>(),
        "plots": plots,
    });
    let mut sources = outputs.clone();
    sources.insert("data.json".into(), data.to_string().into());
    sources.insert("plot.typ".into(), include_str!("plot.typ").into());
    sources.insert("report.typ".into(), include_str!("report.typ").into());
    let mut documents = vec![("report".to_owned(), "#include \"report.typ\"".to_owned())];
    let alone = |body: String| {
        format!("#set page(width: auto, height: auto, margin: 4pt)\n#set text(size: 9pt)\n{body}")
    };
    for name in tables.iter().map(|table| table.name) {
        documents
            .push((format!("tables/{name}"), alone(format!("#include \"tables/{name}.typ\""))));
    }
    for (index, name) in plots.iter().map(|plot| plot.name).enumerate() {
        let body =
            format!("#import \"plot.typ\": plot\n#plot(json(\"data.json\").plots.at({index}))");
        documents.push((format!("plots/{name}"), alone(body)));
    }

    let key = Key::default().sources(&["Cargo.lock"]).tree(&sources).value(&documents);
    let rendered = cache.folder(Kind::Report, &key, |entry| {
        note!("typesetting");
        files::write_tree(entry, &typeset::all(sources, &documents)?)
    })?;
    for (name, _) in &documents {
        for path in typeset::outputs(name) {
            outputs.insert(path.clone(), files::read(&rendered.join(path))?);
        }
    }
    remove_stale(folder, &outputs);
    files::write_tree(folder, &outputs)?;
    let error = tables::error_note(results, &figures);
    if !error.is_empty() {
        note!("{error}");
    }
    if tables.iter().any(|own| own.name == "close-calls") {
        note!("Some differences are smaller than that; tables/close-calls.md lists them.");
    }
    match tables.into_iter().find(|own| ["board", "calibration", "comparison"].contains(&own.name))
    {
        Some(summary) => Ok(summary.table),
        None => Ok(tables::cost(results, &figures)),
    }
}

/// Removes our own tables and plots that an earlier run had and these results don't.
fn remove_stale(folder: &Path, outputs: &Tree) {
    let tables = tables::NAMES.iter().map(|name| format!("tables/{name}"));
    for name in tables.chain(plots::NAMES.iter().map(|name| format!("plots/{name}"))) {
        let exports = EXPORTS
            .iter()
            .filter(|_| name.starts_with("tables/"))
            .map(|(_, end)| format!("{name}.{end}"));
        for path in
            exports.chain(typeset::outputs(&name)).filter(|path| !outputs.contains_key(path))
        {
            // Most of them were never there.
            let _ = std::fs::remove_file(folder.join(path));
        }
    }
}
