//! Compiles a generated crate, or finds its program in the cache.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::{Crate, Toolchain, cargo, fetch};
use crate::cache::{Cache, Key, Kind};
use crate::{files, progress};

impl Crate {
    pub fn key(&self, toolchain: &Toolchain) -> Key {
        Key::default()
            .bytes(&toolchain.version)
            .bytes(toolchain.caveat())
            .bytes(&self.fingerprint)
            .tree(&self.files)
    }

    fn program(&self) -> String {
        self.kind.name() + if self.kind == Kind::Host { std::env::consts::EXE_SUFFIX } else { "" }
    }

    /// The program, if the cache has it.
    pub fn built(&self, cache: &Cache, toolchain: &Toolchain) -> Option<PathBuf> {
        Some(cache.path(self.kind, &self.key(toolchain)).join(self.program()))
            .filter(|path| path.exists())
    }

    /// The built program. The `Cargo.lock` that it was built with lies beside it.
    ///
    /// Crates for one target share a folder, so that cargo compiles their dependencies once.
    pub fn build(&self, cache: &Cache, toolchain: &Toolchain, label: &str) -> Result<PathBuf> {
        let program = self.program();
        if let Some(built) = self.built(cache, toolchain) {
            crate::cache::touch(built.parent().unwrap_or(&built));
            return Ok(built);
        }
        // Another thread may be building the same crate, which is found once the lock is ours.
        let (workshop, lock) = toolchain.workshop(cache, &self.triple)?;
        let compile = |entry: &Path| {
            progress!("{label}: compiling for {}", self.triple);
            let (folder, target_dir) = (workshop.join("crate"), workshop.join("target"));
            files::write_tree(&folder, &self.files)?;
            // Cargo goes by time stamps, and the program that it last built may be another one.
            let main = fs::File::options().write(true).open(folder.join("src/main.rs"))?;
            main.set_modified(std::time::SystemTime::now())?;
            fetch::once(cache, toolchain);
            let mut build = cargo::build(&folder, &target_dir, &self.rustflags)?;
            if fetch::is_downloaded(&folder, toolchain) {
                build.arg("--offline");
            }
            if self.kind == Kind::Firmware {
                // Many have flip-link here, which moves the stack.
                let triple = self.triple.to_uppercase().replace(['-', '.'], "_");
                build.env(format!("CARGO_TARGET_{triple}_LINKER"), "rust-lld");
            }
            // As its input, cargo holds the lock until it ends, even if frisk is killed.
            build.stdin(lock.try_clone()?);
            cargo::run(build.args(["--target", &self.triple]), &self.triple).map_err(|error| {
                let too_large = ["will not fit in region", "no RAM for a heap"]
                    .iter()
                    .any(|sign| error.to_string().contains(sign));
                if too_large {
                    anyhow!("does not fit the chip: {error:#}; try `build.code = \"flash\"` or a lower `build.stack_kib`")
                } else {
                    anyhow!("does not compile: {error:#}")
                }
            })?;
            fs::copy(
                target_dir.join(&self.triple).join("release").join(&program),
                entry.join(&program),
            )?;
            fs::copy(folder.join("Cargo.lock"), entry.join("Cargo.lock"))?;
            Ok(())
        };
        Ok(cache.folder(self.kind, &self.key(toolchain), compile)?.join(&program))
    }
}
