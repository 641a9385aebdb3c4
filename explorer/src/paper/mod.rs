//! Builds a paper from stored results: its tables and plots, its PDF, and figures in Markdown files.

mod markdown;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;

use crate::experiment::Paper;
use crate::files::{self, Tree};
use crate::report::plots::Drawing;
use crate::report::tables::Captioned;
use crate::report::typeset::{self, Memory};
use crate::report::{self, Contents};
use crate::results::{Results, Store};
use crate::table::Format;

const SOURCE: &str = "paper.typ";
pub const PDF: &str = "paper.pdf";
const GENERATED: &str = "generated";

/// What a paper's files should hold.
pub struct Built {
    folder: PathBuf,
    /// Under `generated/`: tables, plots and their captions.
    exhibits: Tree,
    /// Also there: copies of the results, with which Typst's own tools can compile the paper.
    copies: Tree,
    pdf: Vec<u8>,
    /// Each Markdown file, filled in, with the names of the places that this changes.
    markdown: Vec<(PathBuf, String, Vec<String>)>,
}

impl Built {
    pub fn new(folder: &Path) -> Result<Self> {
        let paper = Paper::load(folder)?;
        let (mut results, mut copies) = (Vec::new(), Tree::new());
        for (name, path) in &paper.results {
            let own = Store::to_read(path)?.read()?;
            copies.insert(format!("results/{name}/results.csv"), own.csv()?);
            copies.insert(format!("results/{name}/frisk.typ"), report::VALUES.into());
            results.push(own);
        }
        let (tables, plots) = exhibits(&paper, &results)?;

        let (mut exhibits, mut fillings) = (Tree::new(), HashMap::new());
        for Captioned { name, table, .. } in &tables {
            for (format, extension) in [(Format::Typst, "typ"), (Format::Csv, "csv")] {
                exhibits.insert(format!("tables/{name}.{extension}"), table.render(format)?.into());
            }
            fillings.insert(name.clone(), format!("\n\n{}\n", table.render(Format::Markdown)?));
        }
        let captions = serde_json::json!({
            "tables": tables.iter().map(|own| (&own.name, &own.caption)).collect::<std::collections::BTreeMap<_, _>>(),
            "plots": plots.iter().map(|own| (&own.name, &own.caption)).collect::<std::collections::BTreeMap<_, _>>(),
        });
        exhibits.insert("captions.json".into(), files::json(&captions)?.into());
        let (pdf, facts) = typeset::with_deep_stacks(|| {
            let (sources, documents) = report::plot_documents(&plots);
            let memory = Memory::new(sources);
            for (name, source) in documents {
                let path = format!("{name}.svg");
                exhibits.insert(path.clone(), memory.compile(&name, &source)?.render(&path)?);
            }
            let mut sources = sources_in(folder)?;
            sources.extend(
                exhibits
                    .iter()
                    .chain(&copies)
                    .map(|(path, bytes)| (format!("{GENERATED}/{path}"), bytes.clone())),
            );
            anyhow::ensure!(
                sources.contains_key(SOURCE),
                "{} has no {SOURCE}; write the paper there",
                folder.display()
            );
            let pages =
                Memory::new(sources).compile("the paper", &format!("#include \"{SOURCE}\""))?;
            Ok((pages.render(PDF)?, pages.metadata("markdown")))
        })??;
        fillings.extend(facts);

        let fill = |path: &PathBuf| {
            let filled = String::from_utf8(files::read(path)?)
                .map_err(Into::into)
                .and_then(|text| markdown::fill(&text, &fillings));
            let (text, changed) =
                filled.with_context(|| format!("can't fill in {}", path.display()))?;
            anyhow::Ok((path.clone(), text, changed))
        };
        let markdown = paper.markdown.iter().map(fill).try_collect()?;
        Ok(Self { folder: folder.to_owned(), exhibits, copies, pdf, markdown })
    }

    /// What on disk differs.
    pub fn stale(&self) -> Vec<String> {
        let exhibits = self
            .exhibits
            .iter()
            .map(|(path, bytes)| (self.folder.join(GENERATED).join(path), bytes));
        let all = exhibits.chain([(self.folder.join(PDF), &self.pdf)]);
        let files =
            all.filter(|(path, bytes)| !std::fs::read(path).is_ok_and(|old| old == **bytes));
        let places = self.markdown.iter().flat_map(|(path, _, changed)| {
            changed.iter().map(|name| format!("`{name}` in {}", path.display()))
        });
        files.map(|(path, _)| path.display().to_string()).chain(places).collect()
    }

    pub fn write(mut self) -> Result<()> {
        self.exhibits.extend(self.copies);
        report::replace_stale(&self.folder.join(GENERATED), self.exhibits)?;
        files::write(&self.folder.join(PDF), &self.pdf)?;
        self.markdown.iter().try_for_each(|(path, text, _)| files::write(path, text.as_bytes()))
    }
}

fn exhibits(paper: &Paper, results: &[Results]) -> Result<(Vec<Captioned>, Vec<Drawing>)> {
    let missing = |kind: &str, name: &str, at: usize, names: Vec<&String>| {
        anyhow!(
            "the results `{}` have no {kind} `{name}`; declare it, or take one of: {}",
            paper.results[at].0,
            names.iter().join(", ")
        )
    };
    let (mut tables, mut plots) = (Vec::new(), Vec::new());
    for exhibit in &paper.tables {
        let (name, own) = (&exhibit.name, &results[exhibit.results]);
        let mut all = match &exhibit.view {
            Some(view) => vec![view.tabulate(own)],
            None => Contents::of(own)?.tables,
        };
        let at = all.iter().position(|own| own.name == *name);
        let at = at.ok_or_else(|| {
            missing("table", name, exhibit.results, all.iter().map(|own| &own.name).collect())
        })?;
        anyhow::ensure!(
            all[at].table.height() > 0,
            "no row has the figures of the table `{name}`; check its `where`"
        );
        tables.push(all.swap_remove(at));
    }
    for exhibit in &paper.plots {
        let (name, own) = (&exhibit.name, &results[exhibit.results]);
        let mut all = match &exhibit.view {
            Some(view) => {
                vec![view.draw(own).map_err(|why| anyhow!("can't draw the plot `{name}`: {why}"))?]
            }
            None => Contents::of(own)?.plots,
        };
        let at = all.iter().position(|own| own.name == *name);
        let at = at.ok_or_else(|| {
            missing("plot", name, exhibit.results, all.iter().map(|own| &own.name).collect())
        })?;
        plots.push(all.swap_remove(at));
    }
    Ok((tables, plots))
}

/// The author's files.
fn sources_in(folder: &Path) -> Result<Tree> {
    let is_source = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with('.') || entry.depth() == 1 && [GENERATED, PDF].contains(&&*name))
    };
    let mut sources = Tree::new();
    for entry in
        walkdir::WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_source)
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
            sources.insert(name, files::read(entry.path())?);
        }
    }
    Ok(sources)
}
