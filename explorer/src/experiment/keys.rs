//! Every key of `[base]`, and how its value is read.

use frisk_security::{Field, Hash};

use super::node::{Node, Parsed, Value, distinct};
use super::readers::{AnyOf, Boolean, Integer, Level, OneOf, Power, Reads};
use super::settings::{
    Allocator, Corrupt, Kernel, Layout, Placement, Rejection, Settings, is_common,
};
use super::workload::AnyWorkload;

const FIELDS: &[(Field, &[&str])] = &[
    (Field::BabyBear, &["babybear"]),
    (Field::KoalaBear, &["koalabear"]),
    (Field::Goldilocks, &["goldilocks"]),
];
const HASHES: &[(Hash, &[&str])] = &[
    (Hash::Poseidon2, &["poseidon2"]),
    (Hash::Blake3, &["blake3"]),
    (Hash::Sha256, &["sha256", "sha2-256"]),
];
const KERNELS: &[(Kernel, &[&str])] = &[(Kernel::Tuned, &["tuned"]), (Kernel::Stock, &["stock"])];
const OPT_LEVELS: &[(char, &[&str])] =
    &[('0', &["0"]), ('1', &["1"]), ('2', &["2"]), ('3', &["3"]), ('s', &["s"]), ('z', &["z"])];
const ALLOCATORS: &[(Allocator, &[&str])] = &[
    (Allocator::Tlsf, &["tlsf"]),
    (Allocator::LinkedList, &["linked-list", "llff"]),
    (Allocator::Bump, &["bump"]),
    (Allocator::NoHeap, &["none"]),
];
const LAYOUTS: &[(Layout, &[&str])] = &[(Layout::Wide, &["wide"]), (Layout::Narrow, &["narrow"])];
const REJECTIONS: &[(Rejection, &[&str])] =
    &[(Rejection::Early, &["early"]), (Rejection::RunToCompletion, &["run-to-completion"])];
const CORRUPTIONS: &[(Corrupt, &[&str])] =
    &[(Corrupt::LastPart, &["last-part"]), (Corrupt::EachPart, &["each-part"])];
const PLACEMENTS: &[(Placement, &[&str])] =
    &[(Placement::Sram, &["sram", "ram"]), (Placement::Flash, &["flash", "xip"])];

pub const MAX_QUERIES: usize = 4096;
pub const MAX_BLOWUP: usize = 1 << 16;
pub const MAX_GRINDING: usize = 64;
const LARGE: usize = 1 << 28;

type Setter = fn(&mut Settings, &Node) -> Parsed<()>;

pub struct Key {
    pub name: &'static str,
    /// What an editor shows for it.
    pub help: &'static str,
    pub schema: fn() -> serde_json::Value,
    set: Setter,
}

macro_rules! keys {
    ($settings:ident; $(#[doc = $help:literal] $name:literal => $place:expr, $reader:expr;)*) => {
        &[$(Key {
            name: $name,
            help: $help.trim_ascii(),
            schema: || $reader.schema(),
            set: |$settings, node| $reader.read(node).map(|value| $place = value),
        }),*]
    };
}

pub const KEYS: &[Key] = keys! { s;
    /// What to measure: a built-in name, or a table with `name` or `path`
    "workload" => s.workload, AnyWorkload;
    /// Whether the timed window has a workload's `parse` in it
    "time_parsing" => s.time_parsing, Boolean;
    /// The field of the trace
    "field" => s.protocol.field, OneOf(FIELDS);
    /// Of the field that challenges come from: 4, 5 or 8; over Goldilocks 2, 3 or 5
    "extension_degree" => s.protocol.extension_degree, Integer(1..=64);
    /// FRI queries per leg
    "queries" => s.protocol.queries, Integer(1..=MAX_QUERIES);
    /// The inverse of the code's rate: the factor, not its log
    "blowup" => s.protocol.blowup, Power(2..=MAX_BLOWUP);
    /// The largest FRI folding arity
    "folding_arity" => s.protocol.folding_arity, Power(2..=256);
    /// Coefficients of FRI's final polynomial
    "final_poly_len" => s.protocol.final_poly_len, Power(1..=1 << 16);
    /// Proof-of-work bits before the query positions
    "grinding.query" => s.protocol.grinding.query, Integer(0..=MAX_GRINDING);
    /// Proof-of-work bits before each folding challenge
    "grinding.commit" => s.protocol.grinding.commit, Integer(0..=MAX_GRINDING);
    /// Proof-of-work bits before the challenge that batches the openings
    "grinding.batch" => s.protocol.grinding.batch, Integer(0..=MAX_GRINDING);
    /// Proof-of-work bits before the out-of-domain point
    "grinding.ood" => s.protocol.grinding.ood, Integer(0..=MAX_GRINDING);
    /// One proof per hash, all of which must verify
    "legs" => s.protocol.legs, AnyOf(HASHES);
    /// With false, proofs give away the secret
    "zero_knowledge" => s.protocol.zero_knowledge, Boolean;
    /// Field elements in a digest of the statement: up to 12, or 6 over Goldilocks
    "digest_width" => s.digest_width, Integer(1..=64);
    /// The depth of the group's Merkle tree
    "tree_depth" => s.tree_depth, Integer(1..=32);
    /// Whether a Poseidon2 call takes one wide row, or five narrow ones
    "layout" => s.layout, OneOf(LAYOUTS);
    /// frisk's streaming verifier, or Plonky3's
    "verifier" => s.verifier, OneOf(KERNELS);
    /// Whether the tuned verifier stops at the first failed check
    "rejection" => s.rejection, OneOf(REJECTIONS);
    /// Which corrupted proofs the firmware must reject
    "corrupt" => s.corrupt, OneOf(CORRUPTIONS);
    /// The firmware's optimisation level
    "build.opt_level" => s.build.opt_level, OneOf(OPT_LEVELS);
    /// The firmware's allocator
    "build.allocator" => s.build.allocator, OneOf(ALLOCATORS);
    /// Where hot code and constants run from
    "build.code" => s.build.code, OneOf(PLACEMENTS);
    /// Zba, Zbb, Zbs and Zbkb on Hazard3
    "build.bitmanip" => s.build.bitmanip, Boolean;
    /// Leaves on, for Hazard3, an LLVM pass that miscompiles Plonky3
    "build.constant_hoisting" => s.build.constant_hoisting, Boolean;
    /// The stack of each core. The heap has the rest of the RAM
    "build.stack_kib" => s.build.stack_kib, Integer(4..=512);
    /// Seeds a shuffle of the functions' order; 0 keeps the compiler's
    "build.shuffle" => s.build.shuffle, Integer(0..=100_000);
    /// With 2, each core checks a leg
    "build.cores" => s.build.cores, Integer(1..=2);
    /// Whether the tuned verifier checks a SHA-256 leg on the chip's accelerator
    "build.accelerator" => s.build.accelerator, Boolean;
    /// Another STARK's rows, before hiding doubles them
    "air.rows" => s.air.get_or_insert_default().rows, Power(2..=1 << 31);
    /// Its columns
    "air.columns" => s.air.get_or_insert_default().columns, Integer(1..=LARGE);
    /// The number of its constraints
    "air.constraints" => s.air.get_or_insert_default().constraints, Integer(1..=LARGE);
    /// Their highest degree
    "air.degree" => s.air.get_or_insert_default().degree, Integer(1..=1024);
    /// Points at which each column is opened: 2 for this row and the next
    "air.opening_points" => s.air.get_or_insert_default().opening_points, Integer(1..=1024);
    /// The commitment hash's collision bound, in place of each leg's own
    "air.hash_bits" => s.air.get_or_insert_default().hash_bits, Level;
};

/// The keys without a default.
pub fn required(settings: &Settings) -> impl Iterator<Item = &'static str> {
    let air = ["air.rows", "air.columns", "air.constraints", "air.degree", "air.opening_points"];
    let air = settings.air.is_some().then_some(air).into_iter().flatten();
    ["field", "extension_degree", "queries", "blowup", "legs"]
        .into_iter()
        .chain(air)
        .filter(|_| settings.workload.is_semaphore())
}

/// Whether `key` is a table of other keys, as `grinding` is.
fn is_group(key: &str) -> bool {
    names().any(|own| own.strip_prefix(key).is_some_and(|rest| rest.starts_with('.')))
}

/// Replaces each group's table by its entries, under their dotted keys.
pub fn flatten(entries: &[Node]) -> Parsed<Vec<Node>> {
    let expand = |node: &Node| match &node.value {
        Value::Table(children) if is_group(&node.key) => children
            .iter()
            .map(|child| Node { key: format!("{}.{}", node.key, child.key), ..child.clone() })
            .collect(),
        _ => vec![node.clone()],
    };
    let entries = distinct(entries.iter().flat_map(expand).collect())?;
    let has_factor = |log: &&Node| {
        log.key
            .strip_prefix("log_")
            .is_some_and(|factor| entries.iter().any(|own| own.key == factor))
    };
    match entries.iter().find(has_factor) {
        Some(Node { key, origin, .. }) => Err(origin.error(format!(
            "`{key}` and `{}` both set one number; remove `{key}`, as frisk takes the factor itself",
            &key["log_".len()..]
        ))),
        None => Ok(entries),
    }
}

/// One key and a value that it is known to take.
#[derive(Clone)]
pub struct Assignment {
    pub key: &'static str,
    pub node: Node,
    set: Setter,
}

impl Assignment {
    pub fn new(node: Node) -> Parsed<Self> {
        let Some(&Key { name: key, set, .. }) = KEYS.iter().find(|key| key.name == node.key) else {
            return Err(unknown(&node));
        };
        set(&mut Settings::default(), &node)?;
        Ok(Self { key, node, set })
    }

    /// The assignments in some entries of a table.
    pub fn all(entries: &[Node]) -> Parsed<Vec<Self>> {
        flatten(entries)?.into_iter().map(Self::new).collect()
    }

    pub fn apply(&self, settings: &mut Settings) {
        (self.set)(settings, &self.node).expect("the value was read once already");
    }

    /// Other workloads have no use for the keys of the Semaphore STARK.
    pub fn applies_to(&self, settings: &Settings) -> bool {
        settings.workload.is_semaphore() || is_common(self.key)
    }

    /// Whether `settings` already has this value.
    pub fn holds_for(&self, settings: &Settings) -> bool {
        let mut changed = settings.clone();
        self.apply(&mut changed);
        changed == *settings && self.applies_to(settings)
    }

    /// The value in its usual spelling.
    pub fn value(&self) -> String {
        let mut settings = Settings::default();
        self.apply(&mut settings);
        settings.params().get(self.key).unwrap_or_default()
    }

    pub fn label(&self) -> String {
        format!("{}={}", self.key, self.value())
    }
}

pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    KEYS.iter().map(|key| key.name)
}

fn unknown(node: &Node) -> super::source::Diagnostic {
    let keys = names();
    let factor =
        node.key.strip_prefix("log_").filter(|factor| keys.clone().any(|key| key == *factor));
    if let Some(factor) = factor {
        node.origin
            .error(format!("unknown key `{}`; give the factor itself as `{factor}`", node.key))
    } else if let Some(example) =
        keys.clone().find(|key| key.starts_with(&format!("{}.", node.key)))
    {
        node.expected(&format!("a table, set key by key as in `{example} = ...`"))
    } else {
        node.unknown(keys.chain(["extends"]))
    }
}
