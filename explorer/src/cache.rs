//! Results of slow steps, stored under the hash of everything that went into them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::{self, Tree};
use crate::progress;

/// What an entry holds. Each kind has a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// Proofs and other inputs of workloads
    Inputs,
    /// Programs that prove and benchmark
    Host,
    /// ELF files
    Firmware,
    /// Emulated samples
    Emulation,
    /// A board's samples
    Board,
    /// The host's samples
    Benchmark,
    /// Typeset pages
    Report,
    /// When each prediction was first seen
    Seal,
    /// Compiled dependencies
    Build,
    /// Rust's libraries for the embedded targets
    Sysroot,
    /// Their sources
    RustSrc,
}

impl Kind {
    pub fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self)
            .map(|own| own.get_name().to_owned())
            .unwrap_or_default()
    }
}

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
pub struct Cache {
    root: PathBuf,
    /// Shared while a command uses the cache, so that nothing is pruned under it.
    in_use: File,
}

impl Cache {
    pub fn open() -> Result<Self> {
        let chosen =
            std::env::var_os("FRISK_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("frisk")));
        let root = root.context("there is no cache folder; set FRISK_CACHE to one")?;
        files::create_dir(&root).context("set FRISK_CACHE to a folder that you can write to")?;
        let in_use = files::lock_file(&root.join("locks/in-use"))?;
        in_use.lock_shared()?;
        Ok(Self { root: std::path::absolute(root)?, in_use })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where an entry is, or would be.
    pub fn path(&self, kind: Kind, key: &Key) -> PathBuf {
        self.root.join(kind.name()).join(&key.hex()[..32])
    }

    pub fn has(&self, kind: Kind, key: &Key) -> bool {
        self.path(kind, key).exists()
    }

    pub fn forget(&self, kind: Kind, key: &Key) -> Result<()> {
        remove(&self.path(kind, key))
    }

    /// Whether no other command uses the cache. Then none can until this is dropped.
    pub fn is_ours_alone(&self) -> Result<bool> {
        self.in_use.unlock()?;
        Ok(self.in_use.try_lock().is_ok())
    }

    /// The lock on this machine's cores, and the gate before it, at which a benchmark that waits
    /// holds up new work. A cache may be shared by a cluster, whose machines don't disturb each other.
    fn core_locks(&self) -> Result<(File, File)> {
        let machine = files::slug(&gethostname::gethostname().to_string_lossy());
        let open = |name| files::lock_file(&self.root.join(format!("locks/{machine}-{name}")));
        let gate = open("gate")?;
        gate.lock()?;
        Ok((open("cores")?, gate))
    }

    /// While this is held, no benchmark runs. A thread must not take it twice.
    pub fn busy(&self) -> Result<File> {
        let (cores, _gate) = self.core_locks()?;
        cores.lock_shared()?;
        Ok(cores)
    }

    /// While this is held, no frisk with this cache does anything else on this machine.
    pub fn quiet(&self, label: &str) -> Result<File> {
        let (cores, _gate) = self.core_locks()?;
        if cores.try_lock().is_err() {
            progress!("{label}: waiting for another run to leave the cores quiet");
            cores.lock()?;
        }
        Ok(cores)
    }

    /// The entry's folder, which `fill` fills if it is new. It appears whole or not at all.
    pub fn folder(
        &self,
        kind: Kind,
        key: &Key,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let path = self.path(kind, key);
        if path.exists() {
            touch(&path);
        } else {
            let parent = self.root.join(kind.name());
            files::create_dir(&parent)?;
            let draft = tempfile::tempdir_in(&parent)
                .with_context(|| format!("can't write to {}", parent.display()))?;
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
        kind: Kind,
        key: &Key,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let store = |folder: &Path| {
            files::write(&folder.join("value.json"), &serde_json::to_vec(&make()?)?)
        };
        files::read_json(&self.folder(kind, key, store)?.join("value.json"))
    }
}

/// Notes that an entry was used. Without that it is only pruned too early.
pub fn touch(entry: &Path) {
    let _ = File::open(entry).and_then(|entry| entry.set_modified(SystemTime::now()));
}

/// Removes an entry whole: what a kill leaves of it has a draft's name.
pub fn remove(entry: &Path) -> Result<()> {
    let remove = || {
        let bin = tempfile::tempdir_in(entry.parent().unwrap_or(entry))?;
        fs::rename(entry, bin.path().join("entry"))?;
        bin.close()
    };
    match remove() {
        Err(_) if !entry.exists() => Ok(()),
        outcome => outcome.with_context(|| format!("can't remove {}", entry.display())),
    }
}
