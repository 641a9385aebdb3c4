//! `frisk init`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Verdict;
use crate::experiment::schema;
use crate::{files, note};

const TEMPLATE: &str = include_str!("init.toml");

#[derive(clap::Args)]
pub struct Args {
    /// The folder for experiment.toml and its schema. It is made if need be
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

pub fn run(Args { folder }: &Args) -> Result<Verdict> {
    let path = folder.join("experiment.toml");
    ensure!(
        path.symlink_metadata().is_err(),
        "{} exists already; name another folder",
        path.display()
    );
    files::create_dir(folder)?;
    let name =
        files::slug(&folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy());
    let text = TEMPLATE.replacen("name = \"demo\"", &format!("name = \"{name}\""), 1);
    let schema = files::json(&schema::experiment())?;
    files::write(&folder.join("experiment.schema.json"), schema.as_bytes())?;
    files::write(&path, text.as_bytes())?;
    let path = path.display().to_string();
    let quote =
        if path.contains(|c: char| c.is_ascii() && !c.is_alphanumeric() && !r"./\-_".contains(c)) {
            "\""
        } else {
            ""
        };
    note!("wrote {path}; to measure it: frisk run {quote}{path}{quote}");
    Ok(Verdict::Fine)
}
