//! A results folder on disk, whose files change together or not at all.
//!
//! New files are written to `.draft`, which one rename makes `.commit`. From then on they count,
//! wherever they are, and are moved into place one by one.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Results;
use crate::files::{self, Tree};

const LOCK: &str = ".lock";
const DRAFT: &str = ".draft";
const COMMIT: &str = ".commit";

/// A folder that no other frisk changes while this exists.
pub struct Store {
    pub folder: PathBuf,
    _lock: Option<File>,
}

impl Store {
    /// Writes nothing, so the folder may be read-only.
    pub fn to_read(folder: &Path) -> Result<Self> {
        let lock = File::open(folder.join(LOCK)).ok();
        lock.as_ref().map(File::lock_shared).transpose()?;
        Ok(Self { folder: folder.to_owned(), _lock: lock })
    }

    pub fn to_write(folder: &Path) -> Result<Self> {
        let lock = files::lock_file(&folder.join(LOCK))?;
        lock.lock().with_context(|| format!("can't lock {}", folder.display()))?;
        Ok(Self { folder: folder.to_owned(), _lock: Some(lock) })
    }

    /// Where one of its files is.
    pub fn path(&self, name: &str) -> PathBuf {
        let committed = self.folder.join(COMMIT).join(name);
        if committed.exists() { committed } else { self.folder.join(name) }
    }

    pub fn write(&self, results: &Results) -> Result<()> {
        self.replace(&results.files()?)
    }

    fn replace(&self, tree: &Tree) -> Result<()> {
        let draft = self.folder.join(DRAFT);
        let commit = || {
            self.settle()?;
            if draft.exists() {
                fs::remove_dir_all(&draft)?;
            }
            fs::create_dir(&draft)?;
            for (name, bytes) in tree {
                let mut file = File::create(draft.join(name))?;
                file.write_all(bytes)?;
                file.sync_all()?;
            }
            fs::rename(&draft, self.folder.join(COMMIT))
        };
        commit().inspect_err(|_| drop(fs::remove_dir_all(&draft))).with_context(|| {
            format!(
                "can't write results to {}; those that it has are unchanged",
                self.folder.display()
            )
        })?;
        self.settle().with_context(|| format!("can't move files in {}", self.folder.display()))
    }

    fn settle(&self) -> std::io::Result<()> {
        let commit = self.folder.join(COMMIT);
        if !commit.exists() {
            return Ok(());
        }
        for entry in fs::read_dir(&commit)?.collect::<Result<Vec<_>, _>>()? {
            fs::rename(entry.path(), self.folder.join(entry.file_name()))?;
        }
        fs::remove_dir(commit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(files: &[(&str, &str)]) -> Tree {
        files.iter().map(|&(name, text)| (name.into(), text.into())).collect()
    }

    fn contents(store: &Store) -> [String; 2] {
        ["a", "b"].map(|name| fs::read_to_string(store.path(name)).unwrap())
    }

    #[test]
    fn whatever_a_kill_leaves_behind_reads_as_all_old_or_all_new() {
        for (left, expected) in [
            (&[(".draft/a", "ne")][..], "old"),
            (&[(".draft/a", "new"), (".draft/b", "new")], "old"),
            (&[(".commit/a", "new"), (".commit/b", "new")], "new"),
            (&[("a", "new"), (".commit/b", "new")], "new"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let store = Store::to_write(folder.path()).unwrap();
            store.replace(&tree(&[("a", "old"), ("b", "old")])).unwrap();
            files::write_tree(folder.path(), &tree(left)).unwrap();
            assert_eq!(contents(&store), [expected; 2]);
            store.replace(&tree(&[("a", "next"), ("b", "next")])).unwrap();
            assert_eq!(contents(&store), ["next"; 2]);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
        }
    }

    #[test]
    fn a_write_that_fails_halfway_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::to_write(folder.path()).unwrap();
        store.replace(&tree(&[("a", "old"), ("b", "old")])).unwrap();
        assert!(store.replace(&tree(&[("a", "new"), ("no/such/folder", "new")])).is_err());
        assert_eq!(contents(&store), ["old"; 2]);
    }
}
