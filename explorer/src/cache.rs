//! Results of slow steps, stored under the hash of everything that went into them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::{self, Tree};

/// The hash of a step's inputs.
#[derive(Default)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn bytes(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.0.update(&(bytes.as_ref().len() as u64).to_le_bytes()).update(bytes.as_ref());
        self
    }

    pub fn value(self, value: &impl Serialize) -> Self {
        self.bytes(serde_json::to_vec(value).expect("plain data serializes"))
    }

    /// Adds the embedded sources under these paths.
    pub fn sources(self, prefixes: &[&str]) -> Self {
        crate::embedded::under(prefixes).fold(self, |key, (path, text)| key.bytes(path).bytes(text))
    }

    pub fn hex(&self) -> String {
        self.0.finalize().to_hex().to_string()
    }

    pub fn tree(self, tree: &Tree) -> Self {
        tree.iter().fold(self, |key, (path, bytes)| key.bytes(path).bytes(bytes))
    }
}

/// The cache folder. Deleting it loses only time.
pub struct Cache(PathBuf);

impl Cache {
    pub fn open() -> Result<Self> {
        let chosen =
            std::env::var_os("FRISK_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("frisk")));
        let root = root.context("there is no cache folder; set FRISK_CACHE to one")?;
        files::create_dir(&root).context("set FRISK_CACHE to a folder that you can write to")?;
        Ok(Self(std::path::absolute(root)?))
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    /// Where an entry is, or would be.
    pub fn path(&self, kind: &str, key: &Key) -> PathBuf {
        self.0.join(kind).join(&key.hex()[..32])
    }

    /// The entry's folder, which `fill` fills if it is new. It appears whole or not at all.
    pub fn folder(
        &self,
        kind: &str,
        key: &Key,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let path = self.path(kind, key);
        if !path.exists() {
            files::create_dir(&self.0.join(kind))?;
            let draft = tempfile::tempdir_in(self.0.join(kind))?;
            fill(draft.path())?;
            // Another run may have made the same entry meanwhile.
            if let Err(error) = fs::rename(draft.path(), &path)
                && !path.exists()
            {
                return Err(error).with_context(|| format!("can't write {}", path.display()));
            }
        }
        Ok(path)
    }

    /// A stored value, which `make` computes if it is new.
    pub fn value<T: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        key: &Key,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let store = |folder: &Path| {
            files::write(&folder.join("value.json"), &serde_json::to_vec(&make()?)?)
        };
        files::read_json(&self.folder(kind, key, store)?.join("value.json"))
    }
}
