//! The compiler, and the folders in which it works.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use frisk_device::Core;

use super::cargo;
use super::libraries::Libraries;
use super::settings::{self, Configs};
use crate::cache::{Cache, Kind};
use crate::{files, note};

pub fn triple(core: Core) -> &'static str {
    match core {
        Core::M33 => "thumbv8m.main-none-eabihf",
        Core::Hazard3 => "riscv32imac-unknown-none-elf",
    }
}

pub struct Toolchain {
    /// What `rustc -vV` prints.
    pub version: String,
    /// The files of cargo's config that can't be set aside.
    pub lasting: Vec<PathBuf>,
    /// The private sysroot of each core that needs one.
    sysroots: Vec<(Core, PathBuf)>,
    /// How many builds for one core may run side by side.
    workshops: AtomicUsize,
}

impl Toolchain {
    /// For the host alone.
    pub fn find(cache: &Cache) -> Result<Self> {
        let version = cargo::output(rustc(cache).arg("-vV"))?;
        let lasting = Configs::of(cache.root()).lasting().map(PathBuf::from).collect();
        let toolchain = Self { version, lasting, sysroots: Vec::new(), workshops: 1.into() };
        let (release, needed) = (toolchain.field("release"), env!("CARGO_PKG_RUST_VERSION"));
        let numbers =
            |text: &str| text.split('.').map_while(|own| own.parse().ok()).collect::<Vec<u32>>();
        ensure!(numbers(release) >= numbers(needed), "rustc is {release}, and {needed} is needed");
        Ok(toolchain)
    }

    /// Makes sure that firmware can be built for `cores`, or without `installs` only looks.
    pub fn prepare(
        cache: &Cache,
        cores: impl Iterator<Item = Core>,
        installs: bool,
    ) -> Result<Self> {
        let mut toolchain = Self::find(cache)
            .context("frisk compiles Rust; install or update it from rustup.rs")?;
        for file in &toolchain.lasting {
            note!(
                "warning: {} has patches or per-package profiles, which can change the measured code; \
                 provenance.json will say so",
                file.display()
            );
        }
        for core in cores {
            let sysroot = match Libraries::find(cache, &toolchain, core) {
                Libraries::Installed => None,
                Libraries::Missing(_) if installs => Libraries::get(cache, &toolchain, core)?,
                Libraries::Private(sysroot) | Libraries::Missing(sysroot) => Some(sysroot),
            };
            toolchain.sysroots.extend(sysroot.map(|sysroot| (core, real(sysroot))));
        }
        Ok(toolchain)
    }

    /// What to put on record beside the compiler's version. Usually nothing.
    pub fn caveat(&self) -> &'static str {
        if self.lasting.is_empty() {
            ""
        } else {
            ", with the user's patches or per-package profiles"
        }
    }

    pub fn allow_workshops(&self, count: usize) {
        self.workshops.store(count.max(1), Ordering::Relaxed);
    }

    /// A build folder for this target, and its lock: a free one, or else one that was waited for.
    pub(super) fn workshop(&self, cache: &Cache, triple: &str) -> Result<(PathBuf, fs::File)> {
        static TURN: AtomicUsize = AtomicUsize::new(0);
        let open = |index: usize| {
            let name = if index == 0 { triple.to_owned() } else { format!("{triple}-{index}") };
            let folder = cache.root().join(Kind::Build.name()).join(name);
            let lock = files::lock_file(&folder.join("lock"))?;
            crate::cache::touch(&folder);
            anyhow::Ok((real(folder), lock))
        };
        let count =
            if triple == self.field("host") { 1 } else { self.workshops.load(Ordering::Relaxed) };
        for index in 0..count {
            let (folder, lock) = open(index)?;
            if lock.try_lock().is_ok() {
                return Ok((folder, lock));
            }
        }
        let (folder, lock) = open(TURN.fetch_add(1, Ordering::Relaxed) % count)?;
        lock.lock()?;
        Ok((folder, lock))
    }

    /// A field of `rustc -vV`, such as `host`.
    pub fn field(&self, name: &str) -> &str {
        self.version
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
            .unwrap_or_default()
    }

    /// The flags that depend on this machine and not on the point.
    pub fn local_flags(&self, core: Core) -> Vec<String> {
        let sysroot = self.sysroots.iter().find(|(own, _)| *own == core);
        let sysroot = sysroot.map(|(_, path)| format!("--sysroot={}", path.display()));
        // Panic locations hold source paths, whose lengths would otherwise move data about.
        let remap = settings::cargo_home()
            .map(|home| format!("--remap-path-prefix={}=cargo", home.display()));
        sysroot.into_iter().chain(remap).collect()
    }
}

/// Cargo would compile everything again for another way to the same folder.
fn real(folder: PathBuf) -> PathBuf {
    // On Windows the result is a kind of path that some tools refuse.
    if cfg!(unix) { folder.canonicalize().unwrap_or(folder) } else { folder }
}

/// Runs in the cache, as builds do, so that rustup picks the same toolchain for both.
pub fn rustc(cache: &Cache) -> Command {
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.current_dir(cache.root());
    rustc
}
