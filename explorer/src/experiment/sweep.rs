//! The axes of `[sweep]`, and the points that crossing them gives.

use std::collections::HashSet;

use itertools::{Either, Itertools};

use super::keys::{self, Assignment};
use super::node::{Node, Parsed, Value};
use super::point::Point;
use super::source::Origin;

const MAX_POINTS: usize = 100_000;
/// The largest number in a range. No key takes a larger one.
const MAX_END: usize = 1 << 31;

/// One step along an axis, or one variant.
pub struct Choice {
    /// This choice's part of a point's name.
    pub label: String,
    pub assignments: Vec<Assignment>,
}

pub fn axes(sweep: &Node) -> Parsed<Vec<Vec<Choice>>> {
    let entries = keys::flatten(sweep.entries()?)?;
    let Some(last) = entries.last() else {
        return Err(sweep
            .origin
            .error("[sweep] is empty; add a key with its values, or remove it"));
    };
    let values: Vec<_> = entries.iter().map(values).try_collect()?;
    check_count(values.iter().map(ExactSizeIterator::len), &last.origin)?;
    values.into_iter().map(axis).collect()
}

/// The keys that the axes set.
pub fn keys(axes: &[Vec<Choice>]) -> Vec<&'static str> {
    let assignments = axes.iter().flatten().flat_map(|choice| &choice.assignments);
    assignments.map(|assignment| assignment.key).unique().collect()
}

fn check_count(lengths: impl Iterator<Item = usize>, origin: &Origin) -> Parsed<()> {
    match lengths.fold(1, usize::saturating_mul) {
        ..=MAX_POINTS => Ok(()),
        count => Err(origin.error(format!(
            "this makes {count} points or more; narrow the sweep to at most {MAX_POINTS}"
        ))),
    }
}

/// A list, or `{ from, to, step }` with both ends included. None is made until it is asked for.
fn values(entry: &Node) -> Parsed<impl ExactSizeIterator<Item = Node>> {
    let node =
        |value, origin: &Origin| Node { key: entry.key.clone(), value, origin: origin.clone() };
    if !matches!(entry.value, Value::Table(_)) || entry.key == "workload" {
        let items = entry.items()?.iter();
        return Ok(Either::Left(items.map(move |item| node(item.value.clone(), &item.origin))));
    }
    let [Some(from), Some(to), step] = entry.fields(["from", "to", "step"])? else {
        return Err(entry
            .origin
            .error("a range needs both ends, as in { from = 16, to = 28, step = 4 }"));
    };
    let from = from.integer(0..=MAX_END)?;
    let to = to.integer(from..=MAX_END)?;
    let step = step.map_or(Ok(1), |step| step.integer(1..=MAX_END))?;
    let numbers = (from..to + 1).step_by(step);
    Ok(Either::Right(numbers.map(move |own| node(Value::Scalar(own.to_string()), &entry.origin))))
}

fn axis(values: impl Iterator<Item = Node>) -> Parsed<Vec<Choice>> {
    let mut labels = HashSet::new();
    let choice = |value: Node| {
        let assignments = Assignment::all(std::slice::from_ref(&value))?;
        let label = assignments.iter().map(Assignment::label).join("/");
        if !labels.insert(label.clone()) {
            return Err(value.origin.error(format!("the sweep has {label} twice; remove one")));
        }
        Ok(Choice { label, assignments })
    };
    values.map(choice).collect()
}

/// Every variant with every combination of the sweep, the last axis changing fastest.
pub fn cross(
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
    let last = axes.iter().copied().flatten().flat_map(|choice| &choice.assignments).next_back();
    check_count(axes.iter().map(|axis| axis.len()), last.map_or(start, |last| &last.node.origin))?;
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
