//! Experiment files, parsed once into points. `docs/experiments.md` is their reference.

mod board;
mod claim;
mod keys;
mod node;
mod paper;
mod point;
mod published;
mod selection;
mod settings;
mod source;
mod sweep;
mod views;
mod workload;

use std::path::Path;

use anyhow::anyhow;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use self::board::Board;
pub use self::claim::Claim;
use self::keys::Assignment;
pub use self::keys::{MAX_BLOWUP, MAX_GRINDING, MAX_QUERIES};
use self::node::{Node, Parsed, Value};
pub use self::paper::Paper;
pub use self::point::{Point, system};
pub use self::published::Publication;
pub use self::settings::{
    Allocator, Build, Corrupt, Kernel, Layout, Params, Placement, Rejection, Settings,
};
use self::source::{Origin, Source};
use self::sweep::{Choice, MAX_POINTS};
use self::views::Reader;
pub use self::workload::Code;
use crate::view::Declared;

/// The version of the experiment format, which a file may state as `format`.
const FORMAT: usize = 1;
const MAX_EXTENDS_DEPTH: usize = 16;

/// Where a workload is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Host,
    #[value(aliases = ["cortex-m33", "arm"])]
    M33,
    #[value(aliases = ["rv32", "riscv"])]
    Hazard3,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::Host, Self::M33, Self::Hazard3];
    const SPELLINGS: &[(Self, &[&str])] = &[
        (Self::Host, &["host"]),
        (Self::M33, &["m33", "cortex-m33", "arm"]),
        (Self::Hazard3, &["hazard3", "rv32", "riscv"]),
    ];

    pub fn name(self) -> &'static str {
        Self::SPELLINGS[self as usize].1[0]
    }

    pub fn core(self) -> Option<frisk_device::Core> {
        match self {
            Self::Host => None,
            Self::M33 => Some(frisk_device::Core::M33),
            Self::Hazard3 => Some(frisk_device::Core::Hazard3),
        }
    }
}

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
    match root.entries()?.iter().find(|entry| entry.key == "format") {
        Some(format) if format.integer(1..=usize::from(u16::MAX))? > FORMAT => Err(format
            .origin
            .error(format!("this frisk reads format {FORMAT}; upgrade it to read this file"))),
        _ => Ok(()),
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
        let source = Source::open("", name, Path::new("")).map_err(|message| anyhow!(message))?;
        Ok(Self::parse(&Node::parse(&source)?)?)
    }

    fn parse(root: &Node) -> Parsed<Self> {
        let sections = Sections::of(root)?;
        let name = sections.name.map_or_else(|| Ok(root.origin.source.stem()), Node::text)?;
        let base = sections.base.map_or(Ok(Vec::new()), |base| layer(base.entries()?, 0))?;
        let axes = sections.sweep.map_or(Ok(Vec::new()), sweep::axes)?;
        let swept = axes.iter().flatten().flat_map(|choice| &choice.assignments);
        let swept: Vec<_> = swept.map(|assignment| assignment.key).unique().collect();
        let variants = sections.variants.map_or(Ok(Vec::new()), |list| variants(list, &swept))?;
        let points = cross(&name, &base, &variants, &axes, &sections.base.unwrap_or(root).origin)?;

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
        let claims = sections.claims.map_or(Ok(&[][..]), Node::items)?;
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

/// The assignments of a `[base]` or a variant, after those of the config that it extends.
fn layer(entries: &[Node], depth: usize) -> Parsed<Vec<Assignment>> {
    let (extends, own): (Vec<_>, Vec<_>) =
        entries.iter().cloned().partition(|entry| entry.key == "extends");
    let mut assignments = extends.first().map_or(Ok(Vec::new()), |node| inherited(node, depth))?;
    assignments.extend(Assignment::all(&own)?);
    Ok(assignments)
}

fn inherited(extends: &Node, depth: usize) -> Parsed<Vec<Assignment>> {
    let origin = &extends.origin;
    if depth == MAX_EXTENDS_DEPTH {
        return Err(origin.error(format!(
            "`extends` goes round in a cycle, or more than {MAX_EXTENDS_DEPTH} files deep; end the chain"
        )));
    }
    let root = extends.open("")?;
    match Sections::of(&root)? {
        Sections { base: Some(base), variants: None, sweep: None, .. } => {
            layer(base.entries()?, depth + 1)
        }
        _ => Err(origin.error(format!(
            "{} is not a single config; extend a file with a [base] and no sweep or variants",
            root.origin.source.label
        ))),
    }
}

fn variants(list: &Node, swept: &[&str]) -> Parsed<Vec<Choice>> {
    let mut variants: Vec<Choice> = Vec::new();
    for variant in list.items()? {
        let (name, entries): (Vec<_>, Vec<_>) =
            variant.entries()?.iter().cloned().partition(|entry| entry.key == "name");
        let name = name.first().ok_or_else(|| variant.origin.error("a variant needs a `name`"))?;
        let label = name.text()?;
        if variants.iter().any(|other| other.label == label) {
            return Err(name.origin.error(format!("two variants are named `{label}`; rename one")));
        }
        if let Some(both) =
            keys::flatten(&entries).iter().find(|entry| swept.contains(&entry.key.as_str()))
        {
            return Err(both
                .origin
                .error(format!("`{}` is set here and swept too; keep one of the two", both.key)));
        }
        variants.push(Choice { label, assignments: layer(&entries, 0)? });
    }
    Ok(variants)
}

/// Every variant with every combination of the sweep, the last axis changing fastest.
fn cross(
    name: &str,
    base: &[Assignment],
    variants: &[Choice],
    axes: &[Vec<Choice>],
    start: &Origin,
) -> Parsed<Vec<Point>> {
    let axes: Vec<&[Choice]> = [variants]
        .into_iter()
        .chain(axes.iter().map(Vec::as_slice))
        .filter(|axis| !axis.is_empty())
        .collect();
    let count = axes.iter().fold(1_usize, |count, axis| count.saturating_mul(axis.len()));
    if count > MAX_POINTS {
        let last =
            axes.iter().copied().flatten().flat_map(|choice| &choice.assignments).next_back();
        let message =
            format!("the experiment has {count} points; narrow the sweep to at most {MAX_POINTS}");
        return Err(last.map_or(start, |last| &last.node.origin).error(message));
    }
    let point = |choices: Vec<&Choice>| {
        let name = if choices.is_empty() {
            name.to_owned()
        } else {
            choices.iter().map(|choice| &choice.label).join("/")
        };
        let variant = variants.first().map(|_| choices[0].label.clone());
        let assignments: Vec<_> =
            base.iter().chain(choices.iter().flat_map(|choice| &choice.assignments)).collect();
        Point::new(name, variant, &assignments, start)
    };
    let points =
        axes.iter().copied().multi_cartesian_product().map(point).collect::<Parsed<Vec<_>>>()?;
    let choices = axes.iter().copied().flatten().flat_map(|choice| &choice.assignments);
    let is_idle = |own: &&Assignment| !points.iter().any(|point| own.applies_to(&point.settings));
    if let Some(idle) = base.iter().chain(choices).find(is_idle) {
        return Err(idle.node.origin.error(format!(
            "`{}` sets up the Semaphore workload, and no point runs that; remove it",
            idle.key
        )));
    }
    match points[0].conflict() {
        Some(error) if points.iter().all(|point| point.conflict().is_some()) => Err(error.clone()),
        _ => Ok(points),
    }
}
