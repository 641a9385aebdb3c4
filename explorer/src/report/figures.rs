//! Our own results, pivoted to one row per point, for each emulated core and each host.

use anyhow::Result;
use itertools::Itertools;
use polars::prelude::*;

use crate::experiment::Target;
use crate::results::{Results, Row, Source};

pub struct Figures<'a> {
    /// The targets that have rows, each with its machine and per point its row.
    places: Vec<(Target, &'a str, Vec<Option<&'a Row>>)>,
    points: usize,
}

impl<'a> Figures<'a> {
    pub fn new(results: &'a Results) -> Result<Self> {
        let names: Vec<_> = results.points.iter().map(|point| point.point.as_str()).collect();
        let points = df!("point" => &names)?;
        let in_order =
            JoinArgs { maintain_order: MaintainOrderJoin::Left, ..JoinArgs::new(JoinType::Left) };
        let mut places = Vec::new();
        for target in Target::ALL {
            let source = if target == Target::Host { Source::Host } else { Source::Emulated };
            let all = results.from(source).filter(|row| row.target == target.name());
            // A host's row that failed names no machine, and has no figures.
            for machine in all
                .clone()
                .filter(|row| row.is_ok() || source != Source::Host)
                .map(|row| &row.machine)
                .unique()
            {
                let rows = all.clone().filter(|row| row.machine == *machine).collect_vec();
                let names = rows.iter().map(|row| row.point.as_str()).collect_vec();
                let own = df!("point" => names, "row" => (0..rows.len() as u32).collect_vec())?;
                let joined = points.join(&own, ["point"], ["point"], in_order.clone(), None)?;
                let per_point =
                    joined.column("row")?.u32()?.iter().map(|at| Some(rows[at? as usize]));
                places.push((target, machine.as_str(), per_point.collect()));
            }
        }
        Ok(Self { places, points: names.len() })
    }

    /// The cores that have rows, each with its name in print.
    pub fn cores(&self) -> impl Iterator<Item = (Target, &'static str)> {
        self.places.iter().filter_map(|&(target, ..)| match target {
            Target::Host => None,
            Target::M33 => Some((target, "Cortex-M33, emulated")),
            Target::Hazard3 => Some((target, "Hazard3, emulated")),
        })
    }

    pub fn hosts(&self) -> impl Iterator<Item = &'a str> {
        self.places.iter().filter(|own| own.0 == Target::Host).map(|own| own.1)
    }

    /// Per point, a column's value on an emulated core, in units of `unit`.
    pub fn get(&self, core: Target, column: &str, unit: f64) -> Vec<Option<f64>> {
        self.on((core, ""), column, unit)
    }

    pub fn on(&self, place: (Target, &str), column: &str, unit: f64) -> Vec<Option<f64>> {
        match self.places.iter().find(|own| (own.0, own.1) == place) {
            Some((.., rows)) => rows.iter().map(|&row| Some(row?.number(column)? / unit)).collect(),
            None => vec![None; self.points],
        }
    }

    /// Per point, the proof's size in KB, from whichever target has it.
    pub fn proof_kb(&self) -> Vec<Option<f64>> {
        let size = |point: usize| {
            self.places.iter().find_map(|(.., rows)| rows[point]?.number("proof_bytes"))
        };
        (0..self.points).map(|point| Some(size(point)? / 1e3)).collect()
    }
}
