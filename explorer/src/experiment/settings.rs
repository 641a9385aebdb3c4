//! The parameters of one point. Their serialized form is the `params` of all output.

use frisk_security::{Bits, Field, Grinding, PowerOfTwo, Protocol};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    #[serde(flatten)]
    pub protocol: Protocol,
    pub digest_width: usize,
    pub tree_depth: usize,
    pub verifier: Kernel,
    pub build: Build,
    /// Another STARK's shape, in place of the built-in statement.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub air: Option<ForeignAir>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kernel {
    Tuned,
    Stock,
}

/// How firmware is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Build {
    /// As cargo names it: a digit, `s` or `z`.
    pub opt_level: char,
    pub allocator: Allocator,
    pub code: Placement,
    pub bitmanip: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Allocator {
    Tlsf,
    LinkedList,
    Bump,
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
            verifier: Kernel::Tuned,
            build: Build {
                opt_level: '3',
                allocator: Allocator::Tlsf,
                code: Placement::Sram,
                bitmanip: true,
            },
            air: None,
        }
    }
}

impl Settings {
    /// Each parameter's dotted key and its value as text, with `+` between legs.
    pub fn columns(&self) -> Vec<(String, String)> {
        fn text(value: &Value) -> String {
            match value {
                Value::String(text) => text.clone(),
                Value::Array(items) => items.iter().map(text).join("+"),
                other => other.to_string(),
            }
        }
        fn flatten(prefix: &str, value: &Value, columns: &mut Vec<(String, String)>) {
            for (key, value) in value.as_object().into_iter().flatten() {
                match value {
                    Value::Object(_) => flatten(&format!("{key}."), value, columns),
                    _ => columns.push((format!("{prefix}{key}"), text(value))),
                }
            }
        }
        let mut columns = Vec::new();
        flatten("", &serde_json::to_value(self).expect("plain data serializes"), &mut columns);
        columns
    }
}
