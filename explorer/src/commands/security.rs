//! `frisk security`

use std::collections::BTreeMap;

use anyhow::Result;
use frisk_security::{Air, Bits, LegReport, Model, Term};
use serde::Serialize;

use super::{Input, Output, Verdict, all_possible};
use crate::experiment::Settings;
use crate::files;
use crate::report::tables;
use crate::results::Assessed;
use crate::table::Format;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
}

/// One point in `--format json`. Bits are not rounded. An impossible point has none.
#[derive(Serialize)]
struct Json<'a> {
    point: &'a str,
    params: &'a Settings,
    status: &'a str,
    zero_knowledge: bool,
    shape: Option<Air>,
    bits: BTreeMap<Model, Bits>,
    binding: BTreeMap<Model, Term>,
    legs: &'a [LegReport],
}

impl<'a> Json<'a> {
    fn new(point: &'a Assessed) -> Self {
        let bounds = point
            .security
            .iter()
            .flat_map(|report| Model::ALL.iter().map(|&model| (model, report.bound(model))));
        let (bits, binding) =
            bounds.map(|(model, bound)| ((model, bound.bits), (model, bound.binding))).unzip();
        Self {
            point: &point.point,
            params: &point.params,
            status: &point.status,
            zero_knowledge: point.hides_witness(),
            shape: point.air,
            bits,
            binding,
            legs: point.security.as_ref().map_or(&[], |report| &report.legs),
        }
    }
}

pub fn run(args: &Args) -> Result<Verdict> {
    let experiment = args.input.load()?;
    let points = Assessed::all(&experiment.points);
    if args.output.format == Format::Json {
        super::print(&files::json(&points.iter().map(Json::new).collect::<Vec<_>>())?)?;
    } else {
        let mut table = tables::security(&points, Model::ALL);
        table.0.extend(tables::status(&points));
        args.output.print(&table)?;
    }
    Ok(Verdict::of(all_possible(&experiment)))
}
