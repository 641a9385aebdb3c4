//! `frisk firmware`

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use frisk_device::{Core, Image};

use super::devices::Devices;
use super::{Input, Output, Verdict};
use crate::experiment::Settings;
use crate::files;
use crate::measure::{Bench, Firmware, Prepared};
use crate::results::Assessed;
use crate::table::Table;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The folder for the crates [default: results/NAME/firmware]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let experiment = args.input.load()?;
    let Devices { cores, folder: out, bench } =
        Devices::new(&experiment, args.out.as_deref(), "firmware")?;

    let mut taken = HashSet::new();
    let mut rows = Vec::new();
    for point in &experiment.points {
        let stem = files::unused(&files::slug(&point.name), '-', &mut taken);
        let inputs = bench.inputs(point, &point.name);
        for &(target, core) in &cores {
            let folder = out.join(format!("{stem}-{target}"));
            let built = inputs.as_ref().map_err(String::clone).and_then(|inputs| {
                write(&bench, &point.settings, core, inputs, &folder, &point.name)
                    .map_err(|error| format!("{error:#}"))
            });
            let (folder, status) = built.map_or_else(
                |reason| (String::new(), reason),
                |()| (folder.display().to_string(), "ok".into()),
            );
            rows.push([
                point.name.clone(),
                Assessed::new(point).witness().into(),
                target.into(),
                folder,
                status,
            ]);
        }
    }
    let headings = [
        ("point", "Point"),
        ("witness", "Witness"),
        ("target", "Target"),
        ("crate", "Crate"),
        ("status", "Status"),
    ];
    args.output.print(&Table::of_rows(headings, &rows))?;
    Ok(Verdict::of(rows.iter().all(|[.., status]| status == "ok")))
}

fn write(
    bench: &Bench,
    settings: &Settings,
    core: Core,
    inputs: &Prepared,
    folder: &Path,
    label: &str,
) -> Result<()> {
    let Firmware { source, lock, elf } = bench.firmware(settings, core, inputs, label)?;
    let mut tree = source.files;
    tree.insert("Cargo.lock".into(), lock);
    tree.insert("firmware.uf2".into(), Image::from_elf(&elf)?.to_uf2());
    tree.insert("firmware.elf".into(), elf);
    files::write_tree(folder, &tree)
}
