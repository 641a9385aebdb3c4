//! The `frisk` program, run as a user runs it.

#[cfg(unix)]
mod boards;
mod calibration;
mod compare;
#[cfg(unix)]
mod docs;
mod experiments;
mod firmware;
mod habits;
mod import;
mod licences;
#[cfg(unix)]
mod members;
mod pages;
mod paper;
#[cfg(unix)]
mod predictions;
mod profile;
mod report;
mod security;
mod solve;
#[cfg(unix)]
mod stand_in;
#[cfg(unix)]
mod sweeps;
mod views;
mod workloads;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use self::pages::blocks;

/// The smallest experiment file: the required keys, on lines 2 to 6.
const BASE: &str = "[base]\nfield = \"babybear\"\nextension_degree = 4\nqueries = 20\nblowup = 4\nlegs = [\"blake3\"]\n";

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Ran {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in: {}", self.stderr);
        self
    }

    #[track_caller]
    fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` in: {}", self.stdout);
        self
    }

    fn json(&self) -> Vec<Value> {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// An empty folder to work in, and its cache.
struct Folder(tempfile::TempDir, PathBuf);

impl Folder {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("frisk é ").tempdir().unwrap(), cache())
    }

    /// A folder with the experiment `e.toml`.
    fn with(experiment: &str) -> Self {
        let folder = Self::new();
        folder.write("e.toml", experiment);
        folder
    }

    /// A folder with an experiment on the workload that builds fastest, on both cores.
    fn with_echo(text: &str, rest: &str) -> Self {
        let path = quoted(&repository("explorer/tests/fixtures/echo"));
        let folder = Self::with(&format!(
            "[measure]\ntargets = [\"m33\", \"hazard3\"]\n\
             [base]\nworkload = {{ path = {path}, item = \"ECHO\", files.text = \"text.txt\" }}\n{rest}"
        ));
        folder.write("text.txt", text);
        folder
    }

    /// Gives it a cache that holds no measurement and no seal, but shares these kinds.
    #[cfg(unix)]
    fn with_own_cache(mut self, shared: &[&str]) -> Self {
        self.1 = self.path(".cache");
        std::fs::create_dir(&self.1).unwrap();
        for kind in ["build", "sysroot", "host", "locks"].iter().chain(shared) {
            std::fs::create_dir_all(cache().join(kind)).unwrap();
            std::os::unix::fs::symlink(cache().join(kind), self.1.join(kind)).unwrap();
        }
        self
    }

    /// Copies in stored results, after `edit`.
    fn put_results(&self, name: &str, from: &str, edit: impl Fn(String) -> String) {
        for file in ["results.csv", "samples.csv", "points.json", "provenance.json"] {
            let text = std::fs::read_to_string(repository(from).join(file)).unwrap();
            self.write(&format!("{name}/{file}"), edit(text));
        }
    }

    fn rows(&self, name: &str) -> Vec<HashMap<String, String>> {
        rows(&self.read(name))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn frisk(&self, args: &str) -> Ran {
        self.frisk_with(args, |command| command)
    }

    fn frisk_with(&self, args: &str, adjust: impl FnOnce(&mut Command) -> &mut Command) -> Ran {
        Ran::from(adjust(&mut self.command(args)))
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_frisk"));
        command.args(args.split(' ')).current_dir(self.0.path()).env("FRISK_CACHE", &self.1);
        command.env("FRISK_PROGRESS", "always");
        command
    }
}

impl From<&mut Command> for Ran {
    fn from(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// Kept between test runs, as a first firmware build takes minutes.
fn cache() -> PathBuf {
    let chosen = std::env::var_os("FRISK_CACHE").map(PathBuf::from);
    chosen.unwrap_or(Path::new(env!("CARGO_TARGET_TMPDIR")).join("frisk-cache"))
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn quoted(path: &Path) -> String {
    toml::Value::from(path.to_str().unwrap()).to_string()
}

/// Builds a crate's programs in a folder that the tests share, to compile the HAL once. In frisk's
/// own, they would leave libraries that carry a test's temporary path into later ELF files.
/// `.ci/run` fills this folder beforehand, and must follow a change of its name.
fn build_in_workshop<const N: usize>(
    source: &Path,
    triple: &str,
    args: &[&std::ffi::OsStr],
    programs: [&str; N],
) -> [Vec<u8>; N] {
    let workshop = cache().join("build").join(format!("by-hand-{triple}"));
    std::fs::create_dir_all(&workshop).unwrap();
    let lock = std::fs::File::create(workshop.join("lock")).unwrap();
    lock.lock().unwrap();
    // Cargo goes by time stamps, and another test may have built there since the crate was written.
    let main = std::fs::File::open(source.join("src/main.rs")).unwrap();
    main.set_modified(std::time::SystemTime::now()).unwrap();
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--release", "--locked", "--target-dir"]).arg(workshop.join("target"));
    cargo.args(args).current_dir(source).env_remove("RUSTFLAGS").env_remove("CARGO_INCREMENTAL");
    Ran::from(&mut cargo).exits(0);
    programs.map(|name| {
        std::fs::read(workshop.join("target").join(triple).join("release").join(name)).unwrap()
    })
}

/// A path in the folder of independent data.
fn shared(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("FRISK_SHARED").expect("FRISK_SHARED is set")).join(path)
}

fn rows(csv: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}
