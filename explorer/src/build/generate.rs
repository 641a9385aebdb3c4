//! Fills in the templates, and builds the crates that result.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use frisk_device::Core;
use frisk_security::{Grinding, Protocol};
use minijinja::{Environment, UndefinedBehavior, Value, context};

use super::cargo;
use super::toolchain::{Toolchain, triple};
use crate::cache::{Cache, Key};
use crate::experiment::{Build, Placement, Settings};
use crate::files::{self, Tree};
use crate::statement::Permutation;
use crate::{embedded, note};

/// The embedded files that decide what a host program proves.
pub const PROVING_SOURCES: &[&str] =
    &["Cargo.", "firmware-templates/harness/", "prover/", "verifier-generic/"];
const FIRMWARE_SOURCES: &[&str] =
    &["Cargo.", "firmware-templates/protocol/", "firmware-templates/runtime/", "verifier-generic/"];

/// With constant hoisting, LLVM 22.1 for RV32 drops the Montgomery reduction from a product with
/// the constant 2. Every multiplication in BabyBear's quintic extension has one.
const NO_CONSTANT_HOISTING: &str = "-Cllvm-args=--disable-constant-hoisting";

/// What firmware verifies.
pub struct Inputs {
    pub context: Vec<u8>,
    pub proof: Vec<u8>,
    pub corrupted: Vec<u8>,
}

/// A generated crate that builds by itself.
pub struct Crate {
    pub files: Tree,
    /// The name of its package and program.
    name: &'static str,
    triple: String,
    rustflags: Vec<String>,
    /// The flags that decide the code, for the record.
    pub flags: String,
}

/// The verifier's `Params`, in order. Names are as in the firmware's template.
pub fn numbers(settings: &Settings) -> [(&'static str, usize); 10] {
    let Protocol { queries, blowup, folding_arity, final_poly_len, grinding, .. } =
        settings.protocol;
    let Grinding { query, commit, batch, ood } = grinding;
    [
        ("digest_width", settings.digest_width),
        ("tree_depth", settings.tree_depth),
        ("queries", queries),
        ("log_blowup", blowup.log()),
        ("log_folding_arity", folding_arity.log()),
        ("log_final_poly_len", final_poly_len.log()),
        ("query", query),
        ("commit", commit),
        ("batch", batch),
        ("ood", ood),
    ]
}

/// The settings that become Rust types. Each enum's `Debug` name is its type's name.
fn types(settings: &Settings) -> Result<Value> {
    let protocol = &settings.protocol;
    let permutation = Permutation::for_digest(protocol.field, settings.digest_width);
    Ok(context! {
        field => format!("{:?}", protocol.field),
        extension_degree => protocol.extension_degree,
        permutation_width => permutation.context("the digest fits no permutation")?.width,
        scheme => if protocol.zero_knowledge { "Hiding" } else { "Revealing" },
        hashes => protocol.legs.iter().map(|hash| format!("{hash:?}")).collect::<Vec<_>>(),
        kernel => format!("{:?}", settings.verifier),
    })
}

/// Renders each `(path, template)`, and adds frisk's own crates under `frisk/`.
fn render(outputs: &[(&str, &str)], values: &Value, sources: &[&str]) -> Result<Tree> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.set_keep_trailing_newline(true);
    templates.add_filter("quoted", |text: &str| toml::Value::from(text).to_string());
    for (path, text) in embedded::under(&["firmware-templates/"]) {
        if let Some(name) =
            path.strip_prefix("firmware-templates/").and_then(|path| path.strip_suffix(".j2"))
        {
            templates.add_template(name, text)?;
        }
    }
    let mut tree = Tree::new();
    for (path, template) in outputs {
        tree.insert((*path).to_owned(), templates.get_template(template)?.render(values)?.into());
    }
    for (path, text) in embedded::under(sources) {
        // Cargo keeps the versions in frisk's own lock file, and drops the packages not used.
        tree.insert(
            if path == "Cargo.lock" { path.to_owned() } else { format!("frisk/{path}") },
            text.into(),
        );
    }
    Ok(tree)
}

impl Crate {
    /// The prover and benchmark for the types in `settings`. Numbers are its arguments.
    pub fn host(settings: &Settings, toolchain: &Toolchain) -> Result<Self> {
        let outputs = [("Cargo.toml", "host/Cargo.toml"), ("src/main.rs", "host/main.rs")];
        Ok(Self {
            files: render(&outputs, &types(settings)?, PROVING_SOURCES)?,
            name: "host",
            triple: toolchain.field("host").to_owned(),
            rustflags: Vec::new(),
            flags: "-Copt-level=3".to_owned(),
        })
    }

    pub fn firmware(
        settings: &Settings,
        core: Core,
        inputs: &Inputs,
        toolchain: &Toolchain,
    ) -> Result<Self> {
        let Build { opt_level, allocator, code, bitmanip } = settings.build;
        let rustflags: &[&str] = match core {
            Core::M33 => &["-Ctarget-cpu=cortex-m33"],
            Core::Hazard3 if bitmanip => {
                &[NO_CONSTANT_HOISTING, "-Ctarget-feature=+zba,+zbb,+zbs,+zbkb"]
            }
            Core::Hazard3 => &[NO_CONSTANT_HOISTING],
        };
        let mut rustflags: Vec<_> = rustflags.iter().copied().map(String::from).collect();
        let mut flags =
            format!("-Copt-level={opt_level} -Clto=fat -Ccodegen-units=1 {}", rustflags.join(" "));
        rustflags.extend(toolchain.local_flags(core));
        // Its `core` is not the one that rustup ships, byte for byte, so cycles can differ a little.
        if rustflags.iter().any(|flag| flag.starts_with("--sysroot")) {
            flags += " --sysroot=(built from rust-src)";
        }
        let values = context! {
            params => Value::from_iter(numbers(settings)),
            opt_level => if opt_level.is_ascii_digit() { opt_level.to_string() } else { format!("\"{opt_level}\"") },
            allocator => format!("{allocator:?}"),
            sram => code == Placement::Sram,
            arm => core == Core::M33,
            triple => triple(core),
            rustflags,
            proof_bytes => inputs.proof.len(),
            ..types(settings)?
        };
        let outputs = [
            (".cargo/config.toml", "firmware/config.toml"),
            ("Cargo.toml", "firmware/Cargo.toml"),
            ("build.rs", "firmware/build.rs"),
            ("memory.x", "firmware/memory.x"),
            ("src/main.rs", "firmware/main.rs"),
        ];
        let mut files = render(&outputs, &values, FIRMWARE_SOURCES)?;
        for (name, bytes) in [
            ("context", &inputs.context),
            ("proof", &inputs.proof),
            ("corrupted", &inputs.corrupted),
        ] {
            files.insert(format!("inputs/{name}.bin"), bytes.clone());
        }
        Ok(Self { files, name: "firmware", triple: triple(core).to_owned(), rustflags, flags })
    }

    pub fn key(&self, toolchain: &Toolchain) -> Key {
        Key::default().bytes(&toolchain.version).tree(&self.files)
    }

    /// The built program. The `Cargo.lock` that it was built with lies beside it.
    ///
    /// Every crate for a target is built in the same folder, so that cargo compiles their
    /// dependencies once.
    pub fn build(&self, cache: &Cache, toolchain: &Toolchain, label: &str) -> Result<PathBuf> {
        let suffix = if self.name == "host" { std::env::consts::EXE_SUFFIX } else { "" };
        let program = format!("{}{suffix}", self.name);
        let compile = |entry: &Path| {
            note!("{label}: compiling for {}", self.triple);
            let workshop = cache.root().join("build").join(&self.triple);
            files::create_dir(&workshop)?;
            let lock = fs::File::create(workshop.join("lock"))?;
            lock.lock()?;
            let (folder, target_dir) = (workshop.join("crate"), workshop.join("target"));
            files::write_tree(&folder, &self.files)?;
            // Cargo goes by time stamps, and the program that it last built may be another one.
            let main = fs::File::options().write(true).open(folder.join("src/main.rs"))?;
            main.set_modified(std::time::SystemTime::now())?;
            let mut build = cargo::build(&folder, &target_dir, &self.rustflags);
            cargo::run(build.args(["--target", &self.triple]), &self.triple).map_err(|error| {
                let too_large = ["will not fit in region", "leaves no RAM"]
                    .iter()
                    .any(|sign| error.to_string().contains(sign));
                anyhow!(
                    "{}: {error:#}",
                    if too_large { "does not fit the chip" } else { "does not compile" }
                )
            })?;
            fs::copy(
                target_dir.join(&self.triple).join("release").join(&program),
                entry.join(&program),
            )?;
            fs::copy(folder.join("Cargo.lock"), entry.join("Cargo.lock"))?;
            Ok(())
        };
        Ok(cache.folder(self.name, &self.key(toolchain), compile)?.join(&program))
    }
}
