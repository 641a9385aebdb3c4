//! Downloads the dependencies of every built-in workload at once, so that frisk then works offline.

use std::path::Path;
use std::process::Command;
use std::sync::Once;

use anyhow::Result;
use frisk_device::Core;

use super::toolchain::{Toolchain, triple};
use super::{cargo, generate};
use crate::cache::Cache;
use crate::{files, note, progress};

const CRATES: [&str; 4] = ["firmware-templates/", "prover/", "verifier-generic/", "workloads/"];

fn fetch(folder: &Path, toolchain: &Toolchain) -> Command {
    let mut fetch = cargo::command(folder);
    fetch.arg("fetch");
    for target in [toolchain.field("host"), triple(Core::M33), triple(Core::Hazard3)] {
        fetch.args(["--target", target]);
    }
    fetch
}

/// Whether the crate in `folder` can be built without the network.
pub fn is_downloaded(folder: &Path, toolchain: &Toolchain) -> bool {
    cargo::output(fetch(folder, toolchain).arg("--offline")).is_ok()
}

/// A crate that depends on all that frisk can put into a generated one.
fn everything(cache: &Cache) -> Result<tempfile::TempDir> {
    let mut tree = generate::sources(CRATES.into_iter(), None)?;
    let mut manifest = String::from(
        "package = { name = 'all', edition = '2024' }\nworkspace.exclude = ['frisk']\n",
    );
    for (path, text) in &tree {
        if let Some(folder) = path.strip_suffix("/Cargo.toml").filter(|own| *own != "frisk") {
            let name = &toml::from_slice::<toml::Table>(text)?["package"]["name"];
            manifest += &format!("dependencies.{name}.path = '{folder}'\n");
        }
    }
    tree.extend([("Cargo.toml".into(), manifest.into()), ("src/lib.rs".into(), Vec::new())]);
    let folder = tempfile::tempdir_in(cache.root())?;
    files::write_tree(folder.path(), &tree)?;
    Ok(folder)
}

pub fn has_dependencies(cache: &Cache, toolchain: &Toolchain) -> bool {
    everything(cache).is_ok_and(|folder| is_downloaded(folder.path(), toolchain))
}

/// A failure stops nothing, as the work at hand may need none of what is missing.
pub fn once(cache: &Cache, toolchain: &Toolchain) {
    static ONCE: Once = Once::new();
    let download = || {
        let folder = everything(cache)?;
        if !is_downloaded(folder.path(), toolchain) {
            progress!("set-up: downloading the crates that firmware and host programs use");
            cargo::output(fetch(folder.path(), toolchain).arg("--quiet"))?;
        }
        anyhow::Ok(())
    };
    ONCE.call_once(|| {
        if let Err(error) = download() {
            let error = format!("{error:#}");
            let cause = error.lines().last().unwrap_or_default().trim();
            note!("set-up: can't download all crates, so frisk may not work offline yet: {cause}");
        }
    });
}
