//! Other people's measurements, to set beside ours. `configs/published/` has the built-in ones.

use itertools::Itertools;

use super::node::{Node, Parsed};
use super::point::Point;
use super::selection::Selection;
use crate::measure::Measurement;

/// The figures of one source.
pub struct Publication {
    pub name: String,
    pub citation: String,
    pub chip: String,
    /// The settings with which frisk builds what the source ran.
    built: Option<Selection>,
    figures: Vec<Figure>,
}

pub struct Figure {
    points: Selection,
    /// The run or the implementation, as the source names it.
    pub run: String,
    pub target: String,
    /// Whether the timing model was fitted to it.
    fitted: bool,
    pub measurement: Measurement,
}

impl Publication {
    /// Opens the file that `name` refers to.
    pub fn open(name: &Node) -> Parsed<Self> {
        let root = name.open("published")?;
        super::check_format(&root)?;
        let [_, citation, chip, clock_mhz, built, figures] =
            root.fields(["format", "citation", "chip", "clock_mhz", "built", "figures"])?;
        let clock_mhz = clock_mhz.map(Node::positive).transpose()?;
        let figures = root.needs(figures, "figures")?.items()?;
        Ok(Self {
            name: root.origin.source.stem(),
            citation: root.needs(citation, "citation")?.text()?,
            chip: root.needs(chip, "chip")?.text()?,
            built: built.map(|built| Selection::parse(Some(built))).transpose()?,
            figures: figures
                .iter()
                .map(|own| Figure::parse(own, clock_mhz))
                .collect::<Parsed<_>>()?,
        })
    }

    /// Of several with one run and target, the first.
    pub fn figures_for(&self, point: &Point) -> impl Iterator<Item = &Figure> {
        let figures = self.figures.iter().filter(|figure| figure.points.covers(point));
        figures.unique_by(|figure| (&figure.run, &figure.target))
    }

    /// The figure's part in the calibration, if the point is built as the source's firmware was.
    pub fn calibration(&self, figure: &Figure, point: &Point) -> Option<&'static str> {
        let role = if figure.fitted { "fit" } else { "held-out" };
        self.built.as_ref()?.covers(point).then_some(role)
    }
}

impl Figure {
    fn parse(node: &Node, clock_mhz: Option<f64>) -> Parsed<Self> {
        let [points, run, target, fitted, cycles, stack, heap, flash, proof] = node.fields([
            "where",
            "run",
            "target",
            "fitted",
            "cycles",
            "stack_bytes",
            "heap_bytes",
            "flash_bytes",
            "proof_bytes",
        ])?;
        let count = |node: Option<&Node>| {
            node.map(|node| node.integer(0..=usize::MAX >> 11).map(|count| count as u64))
                .transpose()
        };
        let cycles = node.needs(cycles, "cycles")?.integer(1..=usize::MAX >> 11)? as u64;
        let (stack_bytes, heap_bytes) = (count(stack)?, count(heap)?);
        let target = node.needs(target, "target")?;
        Ok(Self {
            points: Selection::parse(Some(node.needs(points, "where")?))?,
            run: node.needs(run, "run")?.text()?,
            target: match target.choice(super::Target::SPELLINGS) {
                Ok(ours) => ours.name().to_owned(),
                Err(_) => target.text()?,
            },
            fitted: fitted.map_or(Ok(false), Node::boolean)?,
            measurement: Measurement {
                cycles: Some(cycles),
                ms: clock_mhz.map(|mhz| cycles as f64 / mhz / 1e3),
                stack_bytes,
                heap_bytes,
                ram_bytes: stack_bytes.zip(heap_bytes).map(|(stack, heap)| stack + heap),
                flash_bytes: count(flash)?,
                proof_bytes: count(proof)?,
                ..Measurement::default()
            },
        })
    }
}
