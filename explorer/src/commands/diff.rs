//! `frisk diff`

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use super::{Output, Verdict};
use crate::note;
use crate::results::{Row, Source, Store};
use crate::table::{Column, Table};

#[derive(clap::Args)]
pub struct Args {
    /// A results folder
    old: PathBuf,
    /// Another, to compare with it
    new: PathBuf,
    /// The figures to compare. Host times vary from run to run, so `ms` is not among the usual ones
    #[arg(
        long,
        value_name = "COLUMN,...",
        value_delimiter = ',',
        value_parser = PossibleValuesParser::new(Row::figure_names()),
        default_value = "cycles,ram_bytes,flash_bytes,proof_bytes,conjectured_bits,proven_bits"
    )]
    metric: Vec<String>,
    /// Exit 1 if a cost rises or bits fall by more than this, or if a measured row fails or is gone
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    fail_above: Option<f64>,
    #[command(flatten)]
    output: Output,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%')
        .parse()
        .ok()
        .filter(|own| *own >= 0.0)
        .ok_or("give a percentage of 0 or more")
}

struct Change<'a> {
    row: &'a Row,
    metric: &'a str,
    old: String,
    new: String,
    percent: Option<f64>,
    is_regression: bool,
}

impl Args {
    fn changes<'a>(&'a self, old: &'a Row, new: Option<&'a Row>) -> Vec<Change<'a>> {
        let Some(new) = new.filter(|new| new.is_ok() && old.is_ok()) else {
            let status = new.map_or("gone", |new| &new.status).to_owned();
            let change = Change {
                row: old,
                metric: "status",
                old: old.status.clone(),
                new: status,
                percent: None,
                is_regression: old.is_ok(),
            };
            return Vec::from_iter((change.old != change.new).then_some(change));
        };
        let change = |metric: &'a String| {
            let (before, after) = (old.number(metric)?, new.number(metric)?);
            let percent = (after - before) * 100.0 / before;
            let worse_by = if metric.ends_with("_bits") { -percent } else { percent };
            (before != after).then(|| Change {
                row: new,
                metric,
                old: before.to_string(),
                new: after.to_string(),
                percent: percent.is_finite().then_some(percent),
                is_regression: worse_by > self.fail_above.unwrap_or(0.0),
            })
        };
        self.metric.iter().filter_map(change).collect()
    }
}

pub fn run(args: &Args) -> Result<Verdict> {
    let (old, new) = (Store::to_read(&args.old)?.read()?, Store::to_read(&args.new)?.read()?);
    let twins: HashMap<_, _> = new.rows.iter().map(|row| (row.identity(), row)).collect();
    let places: HashMap<_, _> = new.rows.iter().map(|row| (row.place(), row)).collect();
    let (mut changes, mut compared, mut elsewhere) = (Vec::new(), 0, 0);
    for row in &old.rows {
        let twin = twins.get(&row.identity()).copied();
        let neighbour =
            places.get(&row.place()).copied().filter(|_| row.source != Source::Published);
        // A row that failed names no machine.
        if twin.is_none() && row.is_ok() && neighbour.is_some_and(Row::is_ok) {
            elsewhere += 1;
        } else {
            changes.extend(args.changes(row, twin.or(neighbour)));
            compared += 1;
        }
    }
    let known: HashSet<_> = old.rows.iter().map(Row::place).collect();
    changes.extend(new.rows.iter().filter(|row| !known.contains(&row.place())).map(|row| Change {
        row,
        metric: "status",
        old: "not there".to_owned(),
        new: row.status.clone(),
        percent: None,
        is_regression: false,
    }));

    args.output.print(&Table(vec![
        Column::text("point", "Point", changes.iter().map(|own| &own.row.point)),
        Column::text("target", "Target", changes.iter().map(|own| &own.row.target)),
        Column::text("source", "Source", changes.iter().map(|own| own.row.source.name())),
        Column::text("metric", "Metric", changes.iter().map(|own| own.metric)),
        Column::numbers("old", "Old", changes.iter().map(|own| Some(&own.old))),
        Column::numbers("new", "New", changes.iter().map(|own| Some(&own.new))),
        Column::numbers(
            "change_percent",
            "Change (%)",
            changes.iter().map(|own| Some(format!("{:.2}", own.percent?))),
        ),
        Column::text(
            "regression",
            "Regression",
            changes.iter().map(|own| if own.is_regression { "yes" } else { "" }),
        ),
    ]))?;
    if elsewhere > 0 {
        note!("not compared: {elsewhere} rows, which other machines measured");
    }
    let regressions = changes.iter().filter(|own| own.is_regression).count();
    note!("{compared} rows compared: {} changes, {regressions} of them regressions", changes.len());
    Ok(Verdict::of(regressions == 0 || args.fail_above.is_none()))
}
