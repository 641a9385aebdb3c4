//! Experiment files, parsed once into points. `docs/experiments.md` is their reference.

mod board;
mod claim;
mod keys;
mod layers;
mod limits;
mod node;
mod paper;
mod point;
mod published;
mod readers;
pub mod schema;
mod selection;
mod settings;
mod source;
mod sweep;
mod target;
mod views;
mod workload;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;

pub use self::board::Board;
pub use self::claim::Claim;
use self::keys::Assignment;
#[cfg(test)]
pub use self::keys::names as key_names;
pub use self::keys::{MAX_BLOWUP, MAX_GRINDING, MAX_QUERIES};
use self::node::{Node, Parsed, Value};
pub use self::paper::Paper;
pub use self::point::{Point, provable, system};
pub use self::published::Publication;
pub use self::settings::{
    Allocator, Build, Corrupt, Kernel, Layout, Params, Placement, Rejection, Settings,
};
pub use self::source::Source;
pub use self::target::Target;
use self::views::Reader;
pub use self::workload::Code;
use crate::view::Declared;

/// The version of the experiment format, which a file may state as `format`.
const FORMAT: usize = 1;
/// Of claims, and of each of tables, plots and predictions.
const MAX_DECLARED: usize = 1000;

pub struct Experiment {
    pub name: String,
    /// At least one of them is possible.
    pub points: Vec<Point>,
    /// The keys of `[sweep]`.
    pub swept: Vec<&'static str>,
    pub targets: Vec<Target>,
    pub board: Board,
    pub published: Vec<Publication>,
    pub claims: Vec<Claim>,
    pub declared: Declared,
}

/// The top level of a file.
struct Sections<'a> {
    name: Option<&'a Node>,
    base: Option<&'a Node>,
    variants: Option<&'a Node>,
    sweep: Option<&'a Node>,
    measure: Option<&'a Node>,
    claims: Option<&'a Node>,
    /// Tables, plots and predictions.
    views: [Option<&'a Node>; 3],
}

/// To be called first, because a newer format may well have keys that this one doesn't know.
fn check_format(root: &Node) -> Parsed<()> {
    let Some(format) = root.entries()?.iter().find(|entry| entry.key == "format") else {
        return Ok(());
    };
    match format.integer(1..=usize::MAX)? {
        ..=FORMAT => Ok(()),
        newer => Err(format.origin.error(format!(
            "this file is of format {newer}, and this frisk reads {FORMAT}; upgrade it"
        ))),
    }
}

impl<'a> Sections<'a> {
    fn of(root: &'a Node) -> Parsed<Self> {
        let entries = root.entries()?;
        check_format(root)?;
        if let Some(stray) = entries
            .iter()
            .find(|entry| entry.key == "extends" || Assignment::new((*entry).clone()).is_ok())
        {
            return Err(stray.origin.error(format!("`{}` belongs under [base]", stray.key)));
        }
        let [_, name, base, variants, sweep, measure, claims, views @ ..] = root.fields([
            "format",
            "name",
            "base",
            "variant",
            "sweep",
            "measure",
            "claim",
            "table",
            "plot",
            "prediction",
        ])?;
        Ok(Self { name, base, variants, sweep, measure, claims, views })
    }
}

impl Experiment {
    /// Reads a file or a built-in config.
    pub fn load(name: &Path) -> anyhow::Result<Self> {
        Self::read(&Source::open("", name, Path::new("")).map_err(|message| anyhow!(message))?)
    }

    pub fn read(source: &Arc<Source>) -> anyhow::Result<Self> {
        Ok(Self::parse(&Node::parse(source)?)?)
    }

    /// Where its results go unless the user says otherwise.
    pub fn usual_folder(&self) -> PathBuf {
        Path::new("results").join(crate::files::slug(&self.name))
    }

    fn parse(root: &Node) -> Parsed<Self> {
        let sections = Sections::of(root)?;
        let name = sections.name.map_or_else(|| Ok(root.origin.source.stem()), Node::text)?;
        let base =
            sections.base.map_or(Ok(Vec::new()), |base| layers::layer(base.entries()?, 0))?;
        let axes = sections.sweep.map_or(Ok(Vec::new()), sweep::axes)?;
        let swept = sweep::keys(&axes);
        let variants =
            sections.variants.map_or(Ok(Vec::new()), |list| layers::variants(list, &swept))?;
        let start = &sections.base.unwrap_or(root).origin;
        let points = sweep::cross(&name, &base, &variants, &axes, start)?;

        let measure = sections.measure.map(|own| own.fields(["targets", "board", "published"]));
        let [targets, board, published] = measure.transpose()?.unwrap_or_default();
        let targets = match targets {
            Some(targets) => targets.choices(Target::SPELLINGS)?,
            None => Target::ALL.into(),
        };
        let usual = Node {
            value: Value::Scalar(Board::DEFAULT.into()),
            key: String::new(),
            origin: root.origin.clone(),
        };
        let board = Board::open(board.unwrap_or(&usual))?;
        let published = published.map_or(Ok(Vec::new()), publications)?;
        let claims = sections.claims.map_or(Ok(&[][..]), |list| list.at_most(MAX_DECLARED))?;
        let claims = claims.iter().map(Claim::parse).collect::<Parsed<Vec<_>>>()?;
        if let Some(idle) =
            claims.iter().find(|claim| !points.iter().any(|point| claim.points.covers(point)))
        {
            return Err(idle
                .origin
                .error("this claim's `where` selects no point; compare it with the sweep"));
        }
        let (reader, [tables, plots, predictions]) = (Reader(Some(&points)), sections.views);
        let declared = Declared {
            swept: swept.iter().map(|&key| key.to_owned()).collect(),
            tables: reader.all(tables, Reader::table, |own| &own.name)?,
            plots: reader.all(plots, Reader::plot, |own| &own.name)?,
            predictions: reader.all(predictions, Reader::prediction, |own| &own.name)?,
        };
        Ok(Self { name, points, swept, targets, board, published, claims, declared })
    }

    /// Reads a config of the Semaphore statement.
    pub fn load_config(name: &Path) -> anyhow::Result<Settings> {
        match &Self::load(name)?.points[..] {
            [Point { settings, .. }]
                if settings.workload.is_semaphore() && settings.air.is_none() =>
            {
                Ok(settings.clone())
            }
            _ => anyhow::bail!(
                "{} is not one config of the Semaphore statement; give a built-in name, or a file with only a [base]",
                name.display()
            ),
        }
    }

    /// Drops the points of other workloads, which have no bits to count.
    pub fn only_semaphore(mut self) -> anyhow::Result<Self> {
        let all = self.points.len();
        self.points.retain(|point| point.settings.workload.is_semaphore());
        anyhow::ensure!(
            !self.points.is_empty(),
            "frisk counts bits only for the Semaphore workload or a [base.air], and this experiment has neither"
        );
        if self.points.len() < all {
            crate::note!(
                "left out: {} of {all} points, which are other workloads",
                all - self.points.len()
            );
        }
        Ok(self)
    }
}

fn publications(list: &Node) -> Parsed<Vec<Publication>> {
    let mut opened: Vec<Publication> = Vec::new();
    for item in list.items()? {
        let publication = Publication::open(item)?;
        if opened.iter().any(|other| other.name == publication.name) {
            return Err(item.origin.error(format!(
                "two sources are named `{}`; remove or rename one",
                publication.name
            )));
        }
        opened.push(publication);
    }
    Ok(opened)
}
