//! Every key of `[base]`, and how its value is read.

use frisk_security::{Bits, Field, Hash};

use super::node::{Node, Parsed, Value, distinct};
use super::settings::{
    Allocator, Corrupt, Kernel, Layout, Placement, Rejection, Settings, is_common,
};
use super::workload::Workload;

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

macro_rules! keys {
    ($settings:ident, $node:ident; $($key:literal => $place:expr, $value:expr;)*) => {
        &[$(($key, |$settings, $node| {
            $place = $value?;
            Ok(())
        })),*]
    };
}

const KEYS: &[(&str, Setter)] = keys! { s, node;
    "workload" => s.workload, Workload::parse(node);
    "time_parsing" => s.time_parsing, node.boolean();
    "field" => s.protocol.field, node.choice(FIELDS);
    "extension_degree" => s.protocol.extension_degree, node.integer(1..=64);
    "queries" => s.protocol.queries, node.integer(1..=MAX_QUERIES);
    "blowup" => s.protocol.blowup, node.power_of_two(2..=MAX_BLOWUP);
    "folding_arity" => s.protocol.folding_arity, node.power_of_two(2..=256);
    "final_poly_len" => s.protocol.final_poly_len, node.power_of_two(1..=1 << 16);
    "grinding.query" => s.protocol.grinding.query, node.integer(0..=MAX_GRINDING);
    "grinding.commit" => s.protocol.grinding.commit, node.integer(0..=MAX_GRINDING);
    "grinding.batch" => s.protocol.grinding.batch, node.integer(0..=MAX_GRINDING);
    "grinding.ood" => s.protocol.grinding.ood, node.integer(0..=MAX_GRINDING);
    "legs" => s.protocol.legs, node.choices(HASHES);
    "zero_knowledge" => s.protocol.zero_knowledge, node.boolean();
    "digest_width" => s.digest_width, node.integer(1..=64);
    "tree_depth" => s.tree_depth, node.integer(1..=32);
    "layout" => s.layout, node.choice(LAYOUTS);
    "verifier" => s.verifier, node.choice(KERNELS);
    "rejection" => s.rejection, node.choice(REJECTIONS);
    "corrupt" => s.corrupt, node.choice(CORRUPTIONS);
    "build.opt_level" => s.build.opt_level, node.choice(OPT_LEVELS);
    "build.allocator" => s.build.allocator, node.choice(ALLOCATORS);
    "build.code" => s.build.code, node.choice(PLACEMENTS);
    "build.bitmanip" => s.build.bitmanip, node.boolean();
    "build.constant_hoisting" => s.build.constant_hoisting, node.boolean();
    "build.stack_kib" => s.build.stack_kib, node.integer(4..=512);
    "build.shuffle" => s.build.shuffle, node.integer(0..=100_000);
    "build.cores" => s.build.cores, node.integer(1..=2);
    "build.accelerator" => s.build.accelerator, node.boolean();
    "air.rows" => s.air.get_or_insert_default().rows, node.power_of_two(2..=1 << 31);
    "air.columns" => s.air.get_or_insert_default().columns, node.integer(1..=LARGE);
    "air.constraints" => s.air.get_or_insert_default().constraints, node.integer(1..=LARGE);
    "air.degree" => s.air.get_or_insert_default().degree, node.integer(1..=1024);
    "air.opening_points" => s.air.get_or_insert_default().opening_points, node.integer(1..=1024);
    "air.hash_bits" => s.air.get_or_insert_default().hash_bits, node.bits().map(Bits::new).map(Some);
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
    KEYS.iter().any(|(own, _)| own.strip_prefix(key).is_some_and(|rest| rest.starts_with('.')))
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
        let Some(&(key, set)) = KEYS.iter().find(|(key, _)| *key == node.key) else {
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
    KEYS.iter().map(|(key, _)| *key)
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
