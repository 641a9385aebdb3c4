//! `frisk security`

use std::collections::BTreeMap;

use anyhow::Result;
use frisk_security::{Air, Bits, Hash, Model, Remainder, Term, Terms};
use serde::Serialize;

use super::{Input, Output, Verdict, all_possible, model_parser};
use crate::experiment::{Params, Point};
use crate::explain::{Explanation, Line};
use crate::faults::why_revealed;
use crate::report::tables;
use crate::results::Assessed;
use crate::table::{Column, Format, Table};
use crate::{files, note};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Show each term with its inputs and source, what would raise the bits, and what buys nothing
    #[arg(long)]
    explain: bool,
    /// The models to show in the table and to explain [default: all]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = model_parser())]
    model: Vec<Model>,
    #[command(flatten)]
    output: Output,
}

/// One point in `--format json`. Bits are not rounded. An impossible point has none.
#[derive(Serialize)]
struct Json<'a> {
    point: &'a str,
    params: &'a Params,
    status: &'a str,
    zero_knowledge: bool,
    shape: Option<Air>,
    bits: BTreeMap<Model, Bits>,
    binding: BTreeMap<Model, Term>,
    legs: Vec<JsonLeg<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    explanation: Vec<Explanation>,
}

#[derive(Serialize)]
struct JsonLeg<'a> {
    hash: Hash,
    terms: &'a BTreeMap<Model, Terms>,
    bits: BTreeMap<Model, Bits>,
    if_broken: BTreeMap<Model, Remainder>,
}

fn per_model<T>(value: impl Fn(Model) -> Option<T>) -> BTreeMap<Model, T> {
    Model::ALL.iter().filter_map(|&model| Some((model, value(model)?))).collect()
}

impl<'a> Json<'a> {
    fn new((point, explanation): (&'a Assessed, Vec<Explanation>)) -> Self {
        let report = point.security.as_ref();
        let legs = report.iter().flat_map(|report| &report.legs).map(|leg| JsonLeg {
            hash: leg.hash,
            terms: &leg.terms,
            bits: per_model(|model| Some(leg.bound(model).bits)),
            if_broken: per_model(|model| Some(report?.without(leg.hash, model))),
        });
        Self {
            point: &point.point,
            params: &point.params,
            status: &point.status,
            zero_knowledge: point.hides_witness() == Some(true),
            shape: point.air,
            bits: per_model(|model| Some(report?.bound(model).bits)),
            binding: per_model(|model| Some(report?.bound(model).binding)),
            legs: legs.collect(),
            explanation,
        }
    }
}

pub fn run(args: &Args) -> Result<Verdict> {
    let experiment = args.input.load()?.only_semaphore()?;
    let models = if args.model.is_empty() { Model::ALL } else { &args.model };
    let points = Assessed::all(&experiment.points);
    let explain =
        |(assessed, point): (&Assessed, &Point)| match (point.system(), &assessed.security) {
            (Some(system), Some(report)) if args.explain => models
                .iter()
                .map(|&model| Explanation::new(&point.settings, system, report, model))
                .collect(),
            _ => Vec::new(),
        };
    let explained = points.iter().zip(points.iter().zip(&experiment.points).map(explain));

    match args.output.format {
        Format::Json => super::print(&files::json(&explained.map(Json::new).collect::<Vec<_>>())?)?,
        format if args.explain && format != Format::Table => {
            args.output.print(&terms(&explained.collect::<Vec<_>>()))?
        }
        _ => {
            let mut table = tables::security(&points, models);
            table.0.extend(tables::status(&points));
            args.output.print(&table)?;
            for ((point, explanations), source) in explained.zip(&experiment.points) {
                if args.explain
                    && let Some(why) = source.system().and_then(why_revealed)
                {
                    super::print(&format!("\n{}: {why}\n", point.point))?;
                }
                for explanation in explanations {
                    super::print(&format!("\n{}, {}", point.point, explanation.text()?))?;
                }
            }
        }
    }
    Ok(Verdict::of(all_possible(&experiment)))
}

/// A row per point, model, leg and term. The advice has no place in a table, and goes to stderr.
fn terms(explained: &[(&Assessed, Vec<Explanation>)]) -> Table {
    let mut rows: Vec<(&Assessed, Model, &Line)> = Vec::new();
    for (point, explanations) in explained {
        for explanation in explanations {
            rows.extend(explanation.terms.iter().map(|line| (*point, explanation.model, line)));
            for remark in explanation.remarks() {
                note!("{}, {}: {remark}", point.point, explanation.model);
            }
        }
    }
    let lines = rows.iter().map(|(_, _, line)| line);
    let columns = vec![
        Column::text("model", "Model", rows.iter().map(|(_, model, _)| model)),
        Column::text("leg", "Leg", lines.clone().map(|line| line.leg)),
        Column::text("term", "Term", lines.clone().map(|line| line.term)),
        Column::numbers("bits", "Bits", lines.clone().map(|line| Some(line.bits))),
        Column::text(
            "binds",
            "Binds",
            lines.clone().map(|line| if line.binds { "yes" } else { "no" }),
        ),
        Column::text("inputs", "Inputs", lines.clone().map(|line| &line.derivation.inputs)),
        Column::text("source", "Source", lines.map(|line| line.derivation.source)),
    ];
    tables::with_points(rows.iter().map(|(point, ..)| *point), columns)
}
