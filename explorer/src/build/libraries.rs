//! Finds Rust's libraries for the two embedded targets, or gets them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use frisk_device::Core;

use super::cargo;
use super::toolchain::{Toolchain, rustc, triple};
use crate::cache::{Cache, Key, Kind};
use crate::files::{self, Tree};
use crate::note;

/// Where rust-src sits under a sysroot or a conda prefix.
const LIBRARY: &str = "lib/rustlib/src/rust/library";

pub enum Libraries {
    /// rustc finds them by itself.
    Installed,
    /// In this sysroot, which frisk built.
    Private(PathBuf),
    /// This is where frisk would build them.
    Missing(PathBuf),
}

fn key(toolchain: &Toolchain, core: Core) -> Key {
    Key::default().bytes(&toolchain.version).bytes(triple(core))
}

fn is_installed(cache: &Cache, triple: &str) -> bool {
    let folder = cargo::output(rustc(cache).args(["--print", "target-libdir", "--target", triple]));
    folder.is_ok_and(|path| fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some()))
}

fn answers(program: &&str) -> bool {
    cargo::output(Command::new(program).arg("--version")).is_ok()
}

fn conda() -> Option<&'static str> {
    ["micromamba", "mamba", "conda"].into_iter().find(answers)
}

impl Libraries {
    pub fn find(cache: &Cache, toolchain: &Toolchain, core: Core) -> Self {
        match cache.path(Kind::Sysroot, &key(toolchain, core)) {
            _ if is_installed(cache, triple(core)) => Self::Installed,
            sysroot if sysroot.exists() => {
                crate::cache::touch(&sysroot);
                Self::Private(sysroot)
            }
            sysroot => Self::Missing(sysroot),
        }
    }

    /// Whether [`Self::get`] has anything to try.
    pub fn can_be_had(cache: &Cache) -> bool {
        answers(&"rustup") || local_rust_src(cache).is_some() || conda().is_some()
    }

    /// Installs them, or else builds them and gives their sysroot.
    pub fn get(cache: &Cache, toolchain: &Toolchain, core: Core) -> Result<Option<PathBuf>> {
        let (triple, release) = (triple(core), toolchain.field("release"));
        // Two at once would have rustup undo each other's work.
        let lock = files::lock_file(&cache.root().join("locks/set-up"))?;
        lock.lock()?;
        match Self::find(cache, toolchain, core) {
            Self::Installed => return Ok(None),
            Self::Private(sysroot) => return Ok(Some(sysroot)),
            Self::Missing(_) => {}
        }
        note!("set-up: {triple} is not installed; running `rustup target add {triple}`");
        let mut add = Command::new("rustup");
        let added = cargo::output(add.args(["target", "add", triple]).current_dir(cache.root()));
        if added.is_ok() && is_installed(cache, triple) {
            return Ok(None);
        }
        note!("set-up: rustup could not add it; building a private copy from rust-src");
        let sysroot = cache.folder(Kind::Sysroot, &key(toolchain, core), |sysroot| {
            let library =
                local_rust_src(cache).map_or_else(|| fetch_rust_src(cache, release), Ok)?;
            build_sysroot(sysroot, triple, &library)
        });
        sysroot.map(Some).with_context(|| {
            format!(
                "can't build for {triple}. Run `rustup target add {triple}`, or set FRISK_RUST_SRC \
                 to the `library` folder of rust-src {release}"
            )
        })
    }
}

fn local_rust_src(cache: &Cache) -> Option<PathBuf> {
    if let Some(library) = std::env::var_os("FRISK_RUST_SRC") {
        return std::path::absolute(library).ok();
    }
    let sysroot = cargo::output(rustc(cache).args(["--print", "sysroot"])).ok()?;
    Some(Path::new(&sysroot).join(LIBRARY)).filter(|library| library.exists())
}

fn fetch_rust_src(cache: &Cache, release: &str) -> Result<PathBuf> {
    let package = format!("rust-src={release}");
    let entry = cache.folder(Kind::RustSrc, &Key::default().bytes(&package), |folder| {
        let conda = conda().context("rust-src is not installed")?;
        note!("set-up: fetching {package} from conda-forge with {conda}");
        let mut create = Command::new(conda);
        create.args(["create", "-y", "--override-channels", "-c", "conda-forge", "--no-deps"]);
        create.args([&package, "-p"]).arg(folder.join("prefix"));
        cargo::run(create.stdin(Stdio::null()), "fetching rust-src")
    })?;
    Ok(entry.join("prefix").join(LIBRARY))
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
    let mut build = cargo::build(scratch.path(), scratch.path(), &flags)?;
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
