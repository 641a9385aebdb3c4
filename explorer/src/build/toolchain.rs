//! Finds Rust's libraries for the two embedded targets, or gets them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, bail};
use frisk_device::Core;

use super::cargo;
use crate::cache::{Cache, Key, Kind};
use crate::files::{self, Tree};
use crate::note;

/// Where rust-src sits under a sysroot or a conda prefix.
const LIBRARY: &str = "lib/rustlib/src/rust/library";

pub fn triple(core: Core) -> &'static str {
    match core {
        Core::M33 => "thumbv8m.main-none-eabihf",
        Core::Hazard3 => "riscv32imac-unknown-none-elf",
    }
}

pub struct Toolchain {
    /// What `rustc -vV` prints.
    pub version: String,
    /// The private sysroot of each core that needs one.
    sysroots: Vec<(Core, PathBuf)>,
    /// How many builds for one core may run side by side.
    workshops: AtomicUsize,
}

impl Toolchain {
    /// Makes sure that firmware can be built for `cores`, or without `installs` only looks.
    pub fn prepare(
        cache: &Cache,
        cores: impl Iterator<Item = Core>,
        installs: bool,
    ) -> Result<Self> {
        let version =
            rustc(cache, &["-vV"]).context("frisk compiles Rust; install it from rustup.rs")?;
        let mut toolchain = Self { version, sysroots: Vec::new(), workshops: 1.into() };
        for core in cores {
            let sysroot = toolchain.provide(cache, triple(core), installs)?;
            toolchain.sysroots.extend(sysroot.map(|sysroot| (core, real(sysroot))));
        }
        Ok(toolchain)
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
        let cargo_home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let cargo_home = cargo_home.or_else(|| Some(dirs::home_dir()?.join(".cargo")));
        let remap = cargo_home.map(|home| format!("--remap-path-prefix={}=cargo", home.display()));
        sysroot.into_iter().chain(remap).collect()
    }

    /// `None` if rustc finds the target by itself.
    fn provide(&self, cache: &Cache, triple: &str, installs: bool) -> Result<Option<PathBuf>> {
        let is_installed = || {
            let libraries = rustc(cache, &["--print", "target-libdir", "--target", triple]);
            libraries.is_ok_and(|path| {
                fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some())
            })
        };
        if is_installed() {
            return Ok(None);
        }
        let key = Key::default().bytes(&self.version).bytes(triple);
        if !installs {
            return Ok(Some(cache.path(Kind::Sysroot, &key)));
        }
        if !cache.has(Kind::Sysroot, &key) {
            note!("set-up: {triple} is not installed; running `rustup target add {triple}`");
            let added = cargo::output(
                Command::new("rustup").args(["target", "add", triple]).current_dir(cache.root()),
            );
            if added.is_ok() && is_installed() {
                return Ok(None);
            }
            note!("set-up: rustup could not add it; building a private copy from rust-src");
        }
        let sysroot = cache.folder(Kind::Sysroot, &key, |sysroot| {
            build_sysroot(sysroot, triple, &self.rust_src(cache)?)
        });
        sysroot.map(Some).with_context(|| {
            format!(
                "can't build for {triple}. Run `rustup target add {triple}`, or set FRISK_RUST_SRC \
                 to the `library` folder of rust-src {}",
                self.field("release")
            )
        })
    }

    fn rust_src(&self, cache: &Cache) -> Result<PathBuf> {
        if let Some(library) = std::env::var_os("FRISK_RUST_SRC") {
            return Ok(std::path::absolute(library)?);
        }
        let installed = Path::new(&rustc(cache, &["--print", "sysroot"])?).join(LIBRARY);
        if installed.exists() {
            return Ok(installed);
        }
        let answers =
            |program: &&str| cargo::output(Command::new(program).arg("--version")).is_ok();
        let package = format!("rust-src={}", self.field("release"));
        let prefix = cache.folder(Kind::RustSrc, &Key::default().bytes(&package), |folder| {
            let Some(conda) = ["micromamba", "mamba", "conda"].into_iter().find(answers) else {
                bail!("rust-src is not installed");
            };
            note!("set-up: fetching {package} from conda-forge with {conda}");
            let mut create = Command::new(conda);
            create.args([
                "create",
                "-y",
                "--override-channels",
                "-c",
                "conda-forge",
                "--no-deps",
                &package,
                "-p",
            ]);
            cargo::run(create.arg(folder.join("prefix")).stdin(Stdio::null()), "fetching rust-src")
        })?;
        Ok(prefix.join("prefix").join(LIBRARY))
    }
}

/// Cargo would compile everything again for another way to the same folder.
fn real(folder: PathBuf) -> PathBuf {
    // On Windows the result is a kind of path that some tools refuse.
    if cfg!(unix) { folder.canonicalize().unwrap_or(folder) } else { folder }
}

/// Runs in the cache, as builds do, so that rustup picks the same toolchain for both.
fn rustc(cache: &Cache, args: &[&str]) -> Result<String> {
    let program = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    cargo::output(Command::new(program).args(args).current_dir(cache.root()))
}

/// Has cargo build `core` and `alloc` for an empty crate, and keeps them. Only this step uses
/// unstable features; with the result, firmware builds on stable.
fn build_sysroot(sysroot: &Path, triple: &str, library: &Path) -> Result<()> {
    let scratch = tempfile::tempdir_in(sysroot)?;
    let manifest = "[package]\nname = \"empty\"\nedition = \"2024\"\n\n[workspace]\n";
    let empty = Tree::from([
        ("Cargo.toml".into(), manifest.into()),
        ("src/lib.rs".into(), "#![no_std]\n".into()),
    ]);
    files::write_tree(scratch.path(), &empty)?;

    let remap = format!("--remap-path-prefix={}=library", library.display());
    let flags = ["-Cembed-bitcode=yes".into(), "-Zforce-unstable-if-unmarked".into(), remap];
    let mut build = cargo::build(scratch.path(), scratch.path(), &flags);
    build.args([
        "--target",
        triple,
        "-Zbuild-std=core,alloc",
        "-Zbuild-std-features=compiler-builtins-mem",
    ]);
    build.env("RUSTC_BOOTSTRAP", "1").env("__CARGO_TESTS_ONLY_SRC_ROOT", library);
    cargo::run(&mut build, "building core and alloc")?;

    let libraries = sysroot.join("lib/rustlib").join(triple).join("lib");
    files::create_dir(&libraries)?;
    for entry in fs::read_dir(scratch.path().join(triple).join("release/deps"))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if (name.ends_with(".rlib") || name.ends_with(".rmeta")) && !name.starts_with("libempty") {
            fs::rename(entry.path(), libraries.join(name))?;
        }
    }
    Ok(())
}
