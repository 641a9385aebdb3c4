//! The checks of what it takes to compile host programs and firmware.

use std::process::Command;

use anyhow::{Result, ensure};
use frisk_device::Core;

use super::{Finding, State};
use crate::build::{self, Libraries, Toolchain, triple};
use crate::cache::Cache;
use crate::files;

const RUSTUP: &str = "install Rust from https://rustup.rs, or run `rustup update`";

pub fn building() -> Vec<Finding> {
    let (cache, scratch) = match Cache::open().and_then(with_scratch) {
        Ok(both) => both,
        Err(error) => {
            let fix = "set FRISK_CACHE to a folder that you can write to";
            return vec![Finding::of("cache", Err(error), fix)];
        }
    };
    let cargo = build::output(Command::new("cargo").arg("--version").current_dir(cache.root()));
    let mut findings = vec![
        Finding::fine("cache", &cache.root().display().to_string()),
        Finding::of("cargo", cargo, RUSTUP),
    ];
    let toolchain = match Toolchain::find(&cache) {
        Ok(toolchain) => toolchain,
        Err(error) => {
            findings.push(Finding::of("rustc", Err(error), RUSTUP));
            return findings;
        }
    };
    findings.extend([
        Finding::fine("rustc", &toolchain.version),
        Finding::of(
            "linker",
            link(&cache, scratch.path()),
            "install a C compiler: build-essential, Xcode's command line tools or Visual Studio's build tools",
        ),
        target("m33", Core::M33, &cache, &toolchain),
        target("hazard3", Core::Hazard3, &cache, &toolchain),
        match build::has_dependencies(&cache, &toolchain) {
            true => Finding::fine("crates", "all are downloaded, so frisk works offline"),
            false => Finding::new(
                "crates",
                State::Note,
                "some are not downloaded yet",
                "be online when frisk first compiles something",
            ),
        },
    ]);
    let set_aside = build::set_aside(cache.root());
    if !set_aside.is_empty() {
        let found = format!("measured code is built without {}", set_aside.join(", "));
        findings.push(Finding::new(
            "settings",
            State::Note,
            &found,
            "use the `build` keys to change it",
        ));
    }
    findings.extend(toolchain.lasting.iter().map(|file| {
        let found = format!("{} can change measured code", file.display());
        let fix = "move its patches and per-package profiles to the projects that need them";
        Finding::new("settings", State::Note, &found, fix)
    }));
    findings
}

fn with_scratch(cache: Cache) -> Result<(Cache, tempfile::TempDir)> {
    let scratch = tempfile::tempdir_in(cache.root())?;
    Ok((cache, scratch))
}

fn link(cache: &Cache, scratch: &std::path::Path) -> Result<String> {
    let source = scratch.join("empty.rs");
    files::write(&source, b"fn main() {}")?;
    let linked = build::output(build::rustc(cache).arg(source).arg("--out-dir").arg(scratch));
    ensure!(linked.is_ok(), "rustc can't link a program for this machine");
    Ok("links programs for this machine".to_owned())
}

fn target(subject: &'static str, core: Core, cache: &Cache, toolchain: &Toolchain) -> Finding {
    let triple = triple(core);
    let missing = format!("{triple} is not installed");
    match Libraries::find(cache, toolchain, core) {
        Libraries::Installed => Finding::fine(subject, &format!("{triple} is installed")),
        Libraries::Private(_) => Finding::fine(subject, &format!("{triple} is built in the cache")),
        Libraries::Missing(_) if Libraries::can_be_had(cache) => {
            let fix =
                format!("frisk gets it when it is needed; or run `rustup target add {triple}`");
            Finding::new(subject, State::Note, &missing, &fix)
        }
        Libraries::Missing(_) => {
            let fix = "install rustup, or set FRISK_RUST_SRC to the `library` folder of rust-src";
            Finding::new(subject, State::Problem, &missing, fix)
        }
    }
}
