//! A workload's crate, as generated crates depend on it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use toml::Table;

use super::cargo;
use crate::cache::Key;
use crate::experiment::Code;
use crate::files;

const INTERFACE: &str = "frisk-workload";

pub struct Dependency {
    /// Its entry under `[dependencies]`.
    pub entry: Table,
    /// The embedded sources that it needs.
    pub embedded: Vec<String>,
    /// Where a user's crate takes the interface from, unless that is the registry. The generated
    /// crate must take it from there too, or there would be two traits of one name.
    pub interface: Option<Table>,
    /// The hash of a user's sources, which stay where they are.
    pub fingerprint: String,
}

/// The parts of `cargo metadata` that we read.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Declared>,
}

#[derive(Deserialize)]
struct Declared {
    name: String,
    kind: Option<String>,
    source: Option<String>,
    path: Option<PathBuf>,
}

fn table<const N: usize>(entries: [(&str, &str); N]) -> Table {
    entries.into_iter().map(|(key, value)| (key.to_owned(), value.into())).collect()
}

impl Dependency {
    pub fn new(code: &Code) -> Result<Self> {
        let built_in = |folder: &str, needs: &[&str]| Self {
            entry: table([
                ("package", &format!("{INTERFACE}-{folder}")),
                ("path", &format!("frisk/workloads/{folder}")),
            ]),
            embedded: needs
                .iter()
                .map(|&own| own.into())
                .chain([format!("workloads/{folder}/")])
                .collect(),
            interface: None,
            fingerprint: String::new(),
        };
        Ok(match code {
            Code::Semaphore => built_in("semaphore", &["prover/", "verifier-generic/"]),
            Code::BuiltIn { library, .. } => built_in(library.folder, &[]),
            Code::Own { folder, .. } => Self::own(folder)
                .with_context(|| format!("can't use the crate in {}", folder.display()))?,
        })
    }

    fn own(folder: &Path) -> Result<Self> {
        let folder = folder.canonicalize()?;
        let (package, _) = read_package(&folder)?;
        let declared = package.dependencies.iter().find(|own| own.name == INTERFACE);
        let declared = declared.with_context(|| {
            format!(
                "it does not depend on {INTERFACE}; add `{INTERFACE} = \"0.1\"` to its dependencies"
            )
        })?;
        let git = declared.source.as_deref().and_then(|source| source.strip_prefix("git+"));
        let interface = match (&declared.path, git.map(|url| url.split_once('?').ok_or(url))) {
            (Some(path), _) => Some(table([("path", &path.to_string_lossy())])),
            (_, Some(Ok((url, pin)))) => pin.split_once('=').map(|pin| table([("git", url), pin])),
            (_, Some(Err(url))) => Some(table([("git", url)])),
            (None, None) => None,
        };
        Ok(Self {
            entry: table([("package", &package.name), ("path", &folder.to_string_lossy())]),
            embedded: Vec::new(),
            interface,
            fingerprint: hash_sources(folder)?,
        })
    }
}

/// The hash of a user's workload. Empty for a built-in one.
pub fn fingerprint(code: &Code) -> Result<String> {
    Ok(Dependency::new(code)?.fingerprint)
}

/// The package in `folder`, and the root of its workspace.
fn read_package(folder: &Path) -> Result<(Package, PathBuf)> {
    let manifest = folder.join("Cargo.toml");
    let mut command = Command::new("cargo");
    command.args([
        "metadata",
        "--no-deps",
        "--format-version=1",
        "--color=never",
        "--manifest-path",
    ]);
    let metadata: Metadata = serde_json::from_str(&cargo::output(command.arg(&manifest))?)?;
    let mut packages = metadata.packages;
    packages.retain(|package| package.manifest_path == manifest);
    ensure!(!packages.is_empty(), "it is a workspace; set `path` to one of its members");
    Ok((packages.remove(0), metadata.workspace_root))
}

/// Hashes the files of a crate and of every crate that it reaches by path.
fn hash_sources(folder: PathBuf) -> Result<String> {
    let (mut queue, mut seen, mut paths) = (vec![folder], BTreeSet::new(), BTreeSet::new());
    while let Some(folder) = queue.pop() {
        if !seen.insert(folder.clone()) {
            continue;
        }
        let (package, root) = read_package(&folder)?;
        let built =
            package.dependencies.into_iter().filter(|own| own.kind.as_deref() != Some("dev"));
        queue.extend(built.filter_map(|own| own.path));
        paths.insert(root.join("Cargo.toml"));
        for entry in
            walkdir::WalkDir::new(&folder).follow_links(true).into_iter().filter_entry(is_source)
        {
            paths.extend(Some(entry?.into_path()).filter(|path| path.is_file()));
        }
    }
    let add = |key: Key, path: &PathBuf| {
        anyhow::Ok(key.bytes(path.as_os_str().as_encoded_bytes()).bytes(files::read(path)?))
    };
    Ok(paths.iter().try_fold(Key::default(), add)?.hex())
}

/// Leaves out hidden files and what cargo and frisk write.
fn is_source(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_output = ["CACHEDIR.TAG", "points.json", "firmware.elf"]
        .iter()
        .any(|sign| entry.path().join(sign).exists());
    entry.depth() == 0
        || !(name.starts_with('.') || is_output || entry.depth() == 1 && name == "results")
}
