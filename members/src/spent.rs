//! The list of spent nullifiers: a heading, then a nullifier a line. It only ever grows.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use crate::Error;
use crate::text::{self, Limit};

const HEADING: &str = "frisk spent nullifiers ";

/// Adds a nullifier to the list in this file, which need not exist. False if it was there already.
///
/// The file is locked meanwhile, and on disk before this returns. A write that a crash cut short
/// was never confirmed, and what is left of it equals no nullifier.
pub fn spend(path: &Path, nullifier: &[u8]) -> Result<bool, Error> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    // A pipe or a device would keep nothing, and might never end.
    if !file.metadata()?.is_file() {
        return Err(Error::NotSpentList);
    }
    file.lock()?;
    let bytes = Limit::LIST.read(&file, "start another list, for new scopes only")?;
    let text = text::decode(&bytes)?;
    let (heading, new) = (format!("{HEADING}1\n"), hex::encode(nullifier));

    let before = match heading.strip_prefix(text.trim_start()) {
        Some(missing) => missing,
        None => {
            let mut lines = text::lines(&text);
            if !text::is_heading(lines.next().unwrap_or_default().1, HEADING)? {
                return Err(Error::NotSpentList);
            }
            for (line, spent) in lines {
                let spent = text::digits(spent).map_err(|fault| Error::Line { line, fault })?;
                if spent.eq_ignore_ascii_case(&new) {
                    return Ok(false);
                }
            }
            if text.ends_with('\n') { "" } else { "\n" }
        }
    };
    file.write_all(&text::encode_like(&bytes, &format!("{before}{new}\n")))?;
    file.sync_all()?;
    if cfg!(unix) && bytes.is_empty() {
        // A new file's name is in its folder.
        File::open(std::path::absolute(path)?.parent().unwrap_or(path))?.sync_all()?;
    }
    Ok(true)
}
