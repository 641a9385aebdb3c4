//! The parameters of one point. Their serialized form is the `params` of all output.

use frisk_security::{Bits, Field, Grinding, PowerOfTwo, Protocol};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::workload::Workload;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Only Semaphore's settings are ever read back.
    #[serde(skip_deserializing)]
    pub workload: Workload,
    #[serde(default = "yes")]
    pub time_parsing: bool,
    #[serde(flatten)]
    pub protocol: Protocol,
    pub digest_width: usize,
    pub tree_depth: usize,
    #[serde(default)]
    pub layout: Layout,
    pub verifier: Kernel,
    #[serde(default)]
    pub rejection: Rejection,
    #[serde(default)]
    pub corrupt: Corrupt,
    pub build: Build,
    /// Another STARK's shape, in place of the built-in statement.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub air: Option<ForeignAir>,
}

fn yes() -> bool {
    true
}

/// Whether a key means something for every workload, and not for Semaphore alone.
pub(super) fn is_common(key: &str) -> bool {
    matches!(key.split('.').next(), Some("workload" | "time_parsing" | "build"))
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kernel {
    Tuned,
    Stock,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Wide,
    Narrow,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rejection {
    #[default]
    Early,
    RunToCompletion,
}

/// Which corrupted proofs are timed beside the honest one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Corrupt {
    #[default]
    LastPart,
    EachPart,
}

/// How firmware is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Build {
    /// As cargo names it: a digit, `s` or `z`.
    pub opt_level: char,
    pub allocator: Allocator,
    pub code: Placement,
    pub bitmanip: bool,
    /// Whether Hazard3 keeps an LLVM pass that is known to miscompile Plonky3.
    pub constant_hoisting: bool,
    pub stack_kib: usize,
    /// Seeds a shuffle of the functions. With 0 they keep the compiler's order.
    pub shuffle: usize,
    pub cores: usize,
    /// Whether the tuned verifier checks a SHA-256 leg on the chip's accelerator.
    pub accelerator: bool,
}

impl Default for Build {
    fn default() -> Self {
        Self {
            opt_level: '3',
            allocator: Allocator::Tlsf,
            code: Placement::Sram,
            bitmanip: true,
            constant_hoisting: false,
            stack_kib: Workload::default().stack_kib(),
            shuffle: 0,
            cores: 1,
            accelerator: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Allocator {
    Tlsf,
    LinkedList,
    Bump,
    #[serde(rename = "none")]
    NoHeap,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Placement {
    Sram,
    Flash,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ForeignAir {
    pub rows: PowerOfTwo,
    pub columns: usize,
    pub constraints: usize,
    pub degree: usize,
    pub opening_points: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hash_bits: Option<Bits>,
}

impl Default for ForeignAir {
    /// Every key but `hash_bits` is required, so none of these values is ever used.
    fn default() -> Self {
        let rows = PowerOfTwo::from_log(0);
        Self { rows, columns: 0, constraints: 0, degree: 0, opening_points: 0, hash_bits: None }
    }
}

impl Default for Settings {
    /// The documented defaults. Required keys, and the digest width, are always overwritten.
    fn default() -> Self {
        Self {
            workload: Workload::default(),
            time_parsing: true,
            protocol: Protocol {
                field: Field::BabyBear,
                extension_degree: 0,
                queries: 0,
                blowup: PowerOfTwo::from_log(0),
                folding_arity: PowerOfTwo::from_log(1),
                final_poly_len: PowerOfTwo::from_log(0),
                grinding: Grinding::default(),
                legs: Vec::new(),
                zero_knowledge: true,
            },
            digest_width: 0,
            tree_depth: 10,
            layout: Layout::default(),
            verifier: Kernel::Tuned,
            rejection: Rejection::default(),
            corrupt: Corrupt::default(),
            build: Build::default(),
            air: None,
        }
    }
}

impl Settings {
    /// Whether the workload is Semaphore with our own verifier.
    pub fn is_tuned(&self) -> bool {
        self.workload.is_semaphore() && self.verifier == Kernel::Tuned
    }

    pub fn params(&self) -> Params {
        let Ok(Value::Object(mut params)) = serde_json::to_value(self) else {
            unreachable!("a struct of plain data serializes to an object");
        };
        params.retain(|key, _| self.workload.is_semaphore() || is_common(key));
        Params(params)
    }
}

/// The settings that apply to a point's workload, as all output gives them.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Params(Map<String, Value>);

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text).join("+"),
        other => other.to_string(),
    }
}

impl Params {
    /// For a figure that somebody else measured, of which only the name is known.
    pub fn of_workload(name: &str) -> Self {
        Self(Map::from_iter([("workload".to_owned(), name.into())]))
    }

    /// The value of a dotted key, as in [`Self::columns`].
    pub fn get(&self, key: &str) -> Option<String> {
        match key.split_once('.') {
            Some((group, key)) => self.0.get(group)?.get(key).map(text),
            None => self.0.get(key).map(text),
        }
    }

    /// `None` for a workload other than Semaphore.
    pub fn semaphore(&self) -> Option<Settings> {
        serde_json::from_value(self.0.clone().into()).ok()
    }

    pub fn workload(&self) -> &str {
        self.0.get("workload").and_then(Value::as_str).unwrap_or(super::workload::SEMAPHORE)
    }

    pub fn has_two_cores(&self) -> bool {
        self.0.get("build").is_some_and(|build| build["cores"] == 2)
    }

    /// The value of `zero_knowledge`, if the workload has that key.
    pub fn zero_knowledge(&self) -> Option<bool> {
        self.0.get("zero_knowledge")?.as_bool()
    }

    /// Each parameter's dotted key and its value as text, with `+` between legs.
    pub fn columns(&self) -> Vec<(String, String)> {
        fn flatten(prefix: &str, table: &Map<String, Value>, columns: &mut Vec<(String, String)>) {
            for (key, value) in table {
                match value {
                    Value::Object(group) => flatten(&format!("{key}."), group, columns),
                    _ => columns.push((format!("{prefix}{key}"), text(value))),
                }
            }
        }
        let mut columns = Vec::new();
        flatten("", &self.0, &mut columns);
        columns
    }
}
