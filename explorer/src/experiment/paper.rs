//! `paper.toml`: the results that a paper draws on, and its tables and plots.

use std::path::{Path, PathBuf};

use anyhow::anyhow;

use super::node::{Node, Parsed, Value};
use super::source::Source;
use super::views::Reader;
use crate::files;
use crate::view::{Chart, Tabulation, View};

pub struct Paper {
    /// Each results folder, by the name that the paper has for it.
    pub results: Vec<(String, PathBuf)>,
    /// Files in which marked places are filled in.
    pub markdown: Vec<PathBuf>,
    pub tables: Vec<Exhibit<Tabulation>>,
    pub plots: Vec<Exhibit<Chart>>,
}

pub struct Exhibit<T> {
    pub name: String,
    /// An index into the paper's results.
    pub results: usize,
    /// Without one, it is the table or plot that those results' own report has by this name.
    pub view: Option<View<T>>,
}

impl Paper {
    pub const FILE: &str = "paper.toml";

    pub fn load(folder: &Path) -> anyhow::Result<Self> {
        let source = Source::open("", &folder.join(Self::FILE), Path::new(""))
            .map_err(|message| anyhow!(message))?;
        Ok(Self::parse(&Node::parse(&source)?)?)
    }

    fn parse(root: &Node) -> Parsed<Self> {
        super::check_format(root)?;
        let [_, results, markdown, tables, plots] =
            root.fields(["format", "results", "markdown", "table", "plot"])?;
        let folder = |entry: &Node| match files::slug(&entry.key) == entry.key {
            true => Ok((entry.key.clone(), entry.path()?)),
            false => Err(entry
                .origin
                .error(format!("this names a folder too; write `{}`", files::slug(&entry.key)))),
        };
        let results = root
            .needs(results, "results")?
            .entries()?
            .iter()
            .map(folder)
            .collect::<Parsed<Vec<_>>>()?;
        let reader = Reader::default();
        Ok(Self {
            markdown: markdown
                .map_or(Ok(&[][..]), Node::items)?
                .iter()
                .map(Node::path)
                .collect::<Parsed<_>>()?,
            tables: reader.all(
                tables,
                |reader, node| exhibit(node, &results, |node| reader.table(node)),
                |own| &own.name,
            )?,
            plots: reader.all(
                plots,
                |reader, node| exhibit(node, &results, |node| reader.plot(node)),
                |own| &own.name,
            )?,
            results,
        })
    }
}

fn exhibit<T>(
    node: &Node,
    results: &[(String, PathBuf)],
    read: impl Fn(&Node) -> Parsed<View<T>>,
) -> Parsed<Exhibit<T>> {
    let (from, rest): (Vec<_>, Vec<_>) =
        node.entries()?.iter().cloned().partition(|entry| entry.key == "results");
    let names: Vec<_> = results.iter().map(|(name, _)| [name.as_str()]).collect();
    let options: Vec<_> = (0..).zip(names.iter().map(|name| &name[..])).collect();
    let results = node.needs(from.first(), "results")?.choice(&options)?;
    Ok(match &rest[..] {
        [name] if name.key == "name" => {
            Exhibit { name: files::slug(&name.text()?), results, view: None }
        }
        _ => {
            let view = read(&Node { value: Value::Table(rest), ..node.clone() })?;
            Exhibit { name: view.name.clone(), results, view: Some(view) }
        }
    })
}
