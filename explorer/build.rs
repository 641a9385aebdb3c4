//! Embeds what frisk needs at run time: configs, templates and the crates that generated code uses.
//!
//! `bundle/` has a link to each. `cargo package` packs what the links lead to, but leaves out any
//! folder with a `Cargo.toml`, so manifests and the lock file have `.in` after their names there.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::Path;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Adds an entry to `list` for each file at or under `path`.
fn embed(name: &str, path: &Path, list: &mut String) -> Result<()> {
    println!("cargo::rerun-if-changed={}", path.display());
    if path.is_dir() {
        let mut entries = fs::read_dir(path)?.collect::<std::io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        return entries.iter().try_for_each(|entry| {
            embed(&format!("{name}/{}", entry.file_name().display()), &entry.path(), list)
        });
    }
    // Where there are no symbolic links, git checks one out as a file that holds its target.
    let bytes = fs::read(path)?;
    if let (true, Some(folder)) = (bytes.starts_with(b"../"), path.parent()) {
        return embed(name, &folder.join(str::from_utf8(&bytes)?), list);
    }
    let name = name.trim_start_matches('/').trim_end_matches(".in");
    if [".rs", ".s", ".toml", ".lock", ".j2"].iter().any(|end| name.ends_with(end)) {
        writeln!(list, "({name:?}, include_str!({path:?})),")?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut list = String::from("&[\n");
    embed(
        "",
        &Path::new(&std::env::var("CARGO_MANIFEST_DIR")?).join("explorer/bundle"),
        &mut list,
    )?;
    Ok(fs::write(Path::new(&std::env::var("OUT_DIR")?).join("embedded.rs"), list + "]")?)
}
