//! Reading and writing files, with errors that name the path.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Files by their path within a folder.
pub type Tree = BTreeMap<String, Vec<u8>>;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("can't read {}", path.display()))
}

/// Reads a user's file, which may be the wrong one, or have no end.
pub fn read_at_most(path: &Path, mib: u64) -> Result<Vec<u8>> {
    let read = || {
        let (file, most, mut bytes) = (fs::File::open(path)?, mib << 20, Vec::new());
        ensure!(
            file.metadata()?.len() <= most
                && file.take(most + 1).read_to_end(&mut bytes)? as u64 <= most,
            "it is larger than the limit of {mib} MiB"
        );
        Ok(bytes)
    };
    read().with_context(|| format!("can't read {}", path.display()))
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&read(path)?).with_context(|| format!("{} is damaged", path.display()))
}

pub fn json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

pub fn create_dir(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("can't create the folder {}", path.display()))
}

/// An empty file that exists to be locked.
pub fn lock_file(path: &Path) -> Result<fs::File> {
    create_dir(path.parent().unwrap_or(Path::new(".")))?;
    let file = fs::File::options().read(true).append(true).create(true).open(path);
    file.with_context(|| format!("can't write {}", path.display()))
}

/// Replaces a file whole or not at all. One that already has these bytes keeps its time stamp,
/// which spares cargo a rebuild.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    create_dir(folder)?;
    let replace = || -> std::io::Result<()> {
        // `File::create` gives the usual permissions, where a temporary file is owner-only.
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    replace().with_context(|| format!("can't write {}", path.display()))
}

pub fn write_tree(folder: &Path, tree: &Tree) -> Result<()> {
    tree.iter().try_for_each(|(path, bytes)| write(&folder.join(path), bytes))
}

/// A name made safe to use as a file name: letters and digits, with `-` for each run of the rest.
pub fn slug(name: &str) -> String {
    let words: Vec<_> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").to_lowercase().chars().take(60).collect();
    if slug.is_empty() { "unnamed".to_owned() } else { slug }
}

/// `stem`, with a number after it if that is taken. Different names can have the same slug.
pub fn unused(stem: &str, separator: char, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{stem}{separator}{number}"));
    [stem.to_owned()]
        .into_iter()
        .chain(numbered)
        .find(|name| taken.insert(name.clone()))
        .unwrap_or_default()
}
