//! Profiles as tables, flame graphs and folded stacks.

mod flame;
mod stages;
mod tables;

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use frisk_device::{Core, Profile};
use itertools::Itertools;
use serde_json::Value;

use self::stages::Stages;
use crate::experiment::Target;
use crate::files::{self, Tree};
use crate::report::{self, EXPORTS, typeset};
use crate::table::{Format, Table};

/// How many functions of each profile a table for reading has. CSV and JSON have them all.
const FUNCTIONS_SHOWN: usize = 20;

/// A profile, and what it is of.
pub struct Profiled {
    /// Empty for firmware that is not from an experiment.
    point: String,
    profile: Profile,
    stages: Option<Stages>,
}

impl Profiled {
    pub fn new(point: &str, profile: Profile) -> Self {
        Self { point: point.to_owned(), stages: Stages::of(&profile), profile }
    }

    fn target(&self) -> &'static str {
        match self.profile.core {
            Core::M33 => Target::M33.name(),
            Core::Hazard3 => Target::Hazard3.name(),
        }
    }

    fn subject(&self) -> &str {
        if self.point.is_empty() { &self.profile.function } else { &self.point }
    }

    /// A line per stack, as other flame graph tools read it. Stalls are a frame of their own.
    fn folded(&self) -> String {
        let name = |&function: &usize| self.profile.functions[function].0.replace(';', ",");
        let lines = self.profile.stacks.iter().flat_map(|(stack, work)| {
            let stack = stack.iter().map(name).join(";");
            [("", work.cycles - work.stalls), (";(flash stall)", work.stalls)]
                .into_iter()
                .filter(|&(_, cycles)| cycles > 0)
                .map(move |(tip, cycles)| format!("{stack}{tip} {cycles}\n"))
        });
        lines.sorted().collect()
    }
}

fn named_tables(profiles: &[Profiled], format: Format) -> Vec<(&'static str, Table)> {
    let is_data = matches!(format, Format::Csv | Format::Json);
    let shown = if is_data { usize::MAX } else { FUNCTIONS_SHOWN };
    let mut all = vec![
        ("summary", tables::summary(profiles)),
        ("stages", tables::stages(profiles)),
        ("functions", tables::functions(profiles, shown)),
    ];
    all.retain(|(_, table)| table.height() > 0);
    all
}

/// What goes to standard output. CSV can hold only one table, which is that of the functions.
pub fn text(profiles: &[Profiled], format: Format) -> Result<String> {
    match format {
        Format::Json => files::json(&profiles.iter().map(json).collect::<Result<Vec<_>>>()?),
        Format::Csv => tables::functions(profiles, usize::MAX).render(format),
        _ => {
            let tables = named_tables(profiles, format);
            let texts: Vec<_> =
                tables.iter().map(|(_, table)| table.render(format)).try_collect()?;
            Ok(texts.join("\n"))
        }
    }
}

/// The summary's fields, with the other tables' rows inside.
fn json(profiled: &Profiled) -> Result<Value> {
    let mut object = Value::Null;
    for (name, mut table) in named_tables(std::slice::from_ref(profiled), Format::Json) {
        if name == "summary" {
            object = serde_json::from_str::<Value>(&table.render(Format::Json)?)?[0].take();
        } else {
            table.0.retain(|column| !tables::SUBJECT.contains(&column.key.as_str()));
            object[name] = serde_json::from_str(&table.render(Format::Json)?)?;
        }
    }
    Ok(object)
}

/// Writes every table in every format, and each profile's flame graph and stacks.
pub fn write(folder: &Path, profiles: &[Profiled]) -> Result<()> {
    let (mut outputs, mut documents) = (Tree::new(), Vec::new());
    for (format, extension) in EXPORTS {
        for (name, table) in named_tables(profiles, format) {
            let path = format!("tables/{name}.{extension}");
            if format == Format::Typst {
                documents.push((
                    format!("tables/{name}"),
                    report::alone(&format!("#include \"{path}\"")),
                ));
            }
            outputs.insert(path, table.render(format)?.into());
        }
    }
    let mut taken = HashSet::new();
    for profiled in profiles {
        let stem = format!("{}-{}", files::slug(profiled.subject()), profiled.target());
        let stem = files::unused(&stem, '-', &mut taken);
        outputs.insert(format!("{stem}.folded"), profiled.folded().into());
        outputs.insert(format!("{stem}.svg"), flame::svg(profiled).into());
        documents.push((stem.clone(), report::alone(&format!("#image(\"{stem}.svg\")"))));
    }
    outputs.extend(typeset::all(outputs.clone(), &documents)?);

    report::replace_stale(folder, outputs)
}

/// At the chip's rated 150 MHz.
fn milliseconds(cycles: u64) -> f64 {
    cycles as f64 / 150e3
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}
