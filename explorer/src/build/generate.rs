//! Fills in the templates.

use anyhow::{Context, Result};
use frisk_device::Core;
use frisk_security::{Grinding, Protocol};
use minijinja::{Environment, UndefinedBehavior, Value, context};

use super::dependency::Dependency;
use super::toolchain::{Toolchain, triple};
use crate::cache::Kind;
use crate::embedded;
use crate::experiment::{Build, Code, Corrupt, Layout, Placement, Rejection, Settings};
use crate::files::Tree;
use crate::statement::Permutation;

/// The embedded files that decide what the Semaphore workload proves.
pub const PROVING_SOURCES: &[&str] = &[
    "Cargo.",
    "firmware-templates/harness/",
    "firmware-templates/protocol/",
    "prover/",
    "verifier-generic/",
    "workloads/semaphore/",
];
/// What every generated crate gets, beside its workload and the harness or the runtime.
const COMMON_SOURCES: [&str; 3] =
    ["Cargo.", "firmware-templates/protocol/", "workloads/interface/"];

/// With constant hoisting, LLVM 22.1 for RV32 drops the Montgomery reduction from a product with
/// the constant 2. Every multiplication in BabyBear's quintic extension has one.
const NO_CONSTANT_HOISTING: &str = "-Cllvm-args=--disable-constant-hoisting";

/// What firmware holds beside its code.
#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    /// Packed cases, which it measures itself on.
    Cases(&'a [u8]),
    /// A verifying key, for the proofs that are streamed to it.
    Key(&'a [u8]),
}

/// A generated crate that builds by itself.
pub struct Crate {
    pub files: Tree,
    /// The hash of a user's workload, which is not among the files.
    pub(super) fingerprint: String,
    /// Also the name of its package and program.
    pub(super) kind: Kind,
    pub(super) triple: String,
    pub(super) rustflags: Vec<String>,
    /// The flags that decide the code, for the record.
    pub flags: String,
}

/// The verifier's `Params` and two switches, in order. Names are as in the firmware's template.
pub fn numbers(settings: &Settings) -> [(&'static str, usize); 12] {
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
        ("runs_to_completion", usize::from(settings.rejection == Rejection::RunToCompletion)),
        ("corrupts_each_part", usize::from(settings.corrupt == Corrupt::EachPart)),
    ]
}

/// The settings that become Rust types, or the workload's constant. Each enum's `Debug` name is its type's name.
fn types(settings: &Settings) -> Result<Value> {
    if let Code::BuiltIn { item, .. } | Code::Own { item, .. } = &settings.workload.code {
        return Ok(context! { item, is_stock => false });
    }
    let protocol = &settings.protocol;
    let permutation = Permutation::for_digest(protocol.field, settings.digest_width);
    Ok(context! {
        field => format!("{:?}", protocol.field),
        extension_degree => protocol.extension_degree,
        permutation_width => permutation.context("the digest fits no permutation")?.width,
        scheme => if protocol.zero_knowledge { "Hiding" } else { "Revealing" },
        hashes => protocol.legs.iter().map(|hash| format!("{hash:?}")).collect::<Vec<_>>(),
        is_narrow => settings.layout == Layout::Narrow,
        is_stock => !settings.is_tuned(),
    })
}

/// Renders each `(path, template)`, and adds frisk's own crates under `frisk/`: the common ones,
/// the workload's, and `driver`.
fn render(
    outputs: &[(&str, &str)],
    values: Value,
    workload: &Dependency,
    driver: &str,
) -> Result<Tree> {
    let values = context! {
        dependency => toml::Value::from(workload.entry.clone()).to_string(),
        needs_patch => workload.embedded.is_empty() && workload.interface.is_none(),
        ..values
    };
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
        tree.insert((*path).to_owned(), templates.get_template(template)?.render(&values)?.into());
    }
    let own = workload.embedded.iter().map(String::as_str).chain([driver]);
    tree.extend(sources(own, workload.interface.as_ref())?);
    Ok(tree)
}

/// The lock file, and under `frisk/` the common crates and those under these paths.
pub(super) fn sources<'a>(
    paths: impl Iterator<Item = &'a str>,
    interface: Option<&toml::Table>,
) -> Result<Tree> {
    let mut tree = Tree::new();
    for (path, text) in embedded::under(&paths.chain(COMMON_SOURCES).collect::<Vec<_>>()) {
        // Cargo keeps the versions in frisk's own lock file, and drops the packages not used.
        tree.insert(
            if path == "Cargo.lock" { path.to_owned() } else { format!("frisk/{path}") },
            text.into(),
        );
    }
    // Of frisk's root manifest, its crates need only what they inherit.
    let mut manifest: toml::Table = toml::from_slice(&tree["frisk/Cargo.toml"])?;
    manifest.retain(|key, _| key == "workspace");
    if let Some(interface) = interface {
        manifest["workspace"]["dependencies"]["frisk-workload"] = interface.clone().into();
    }
    tree.insert("frisk/Cargo.toml".into(), manifest.to_string().into());
    Ok(tree)
}

impl Crate {
    pub const HOST_FLAGS: &str = "-Copt-level=3";

    /// What prepares and benchmarks the workload. Semaphore's numbers are not compiled in.
    pub fn host(settings: &Settings, toolchain: &Toolchain) -> Result<Self> {
        let outputs = [("Cargo.toml", "host/Cargo.toml"), ("src/main.rs", "host/main.rs")];
        let workload = Dependency::new(&settings.workload.code)?;
        Ok(Self {
            files: render(&outputs, types(settings)?, &workload, "firmware-templates/harness/")?,
            fingerprint: workload.fingerprint,
            kind: Kind::Host,
            triple: toolchain.field("host").to_owned(),
            rustflags: Vec::new(),
            flags: Self::HOST_FLAGS.to_owned(),
        })
    }

    pub fn firmware(
        settings: &Settings,
        core: Core,
        inputs: Inputs<'_>,
        toolchain: &Toolchain,
    ) -> Result<Self> {
        let Build {
            opt_level,
            allocator,
            code,
            bitmanip,
            constant_hoisting,
            stack_kib,
            shuffle,
            cores,
            accelerator,
        } = settings.build;
        let (streams, Inputs::Cases(inputs) | Inputs::Key(inputs)) =
            (matches!(inputs, Inputs::Key(_)), inputs);
        let rustflags = match core {
            Core::M33 => vec![("-Ctarget-cpu=cortex-m33", true)],
            Core::Hazard3 => vec![
                (NO_CONSTANT_HOISTING, !constant_hoisting),
                ("-Ctarget-feature=+zba,+zbb,+zbs,+zbkb", bitmanip),
            ],
        };
        let mut rustflags: Vec<_> = rustflags
            .into_iter()
            .filter(|(_, is_on)| *is_on)
            .map(|(flag, _)| flag.to_owned())
            .collect();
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
            stack_kib,
            shuffle,
            cores,
            accelerated => accelerator && settings.is_tuned(),
            time_parsing => settings.time_parsing.to_string(),
            streams,
            input_bytes => inputs.len(),
            ..types(settings)?
        };
        let outputs = [
            (".cargo/config.toml", "firmware/config.toml"),
            ("Cargo.toml", "firmware/Cargo.toml"),
            ("build.rs", "firmware/build.rs"),
            ("memory.x", "firmware/memory.x"),
            ("src/main.rs", "firmware/main.rs"),
        ];
        let workload = Dependency::new(&settings.workload.code)?;
        let mut files = render(&outputs, values, &workload, "firmware-templates/runtime/")?;
        files.insert("inputs.bin".into(), inputs.into());
        let Dependency { fingerprint, .. } = workload;
        Ok(Self {
            files,
            fingerprint,
            kind: Kind::Firmware,
            triple: triple(core).to_owned(),
            rustflags,
            flags,
        })
    }
}
