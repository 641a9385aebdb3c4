//! `where`: the points that a claim or a published figure is about.

use super::keys::{self, Assignment};
use super::node::{Node, Parsed, Value};
use super::point::Point;

enum Condition {
    Variant(Vec<String>),
    AnyOf(Vec<Assignment>),
}

/// Conditions that must all hold. Without any, it covers every point.
pub struct Selection(Vec<Condition>);

impl Selection {
    pub fn parse(table: Option<&Node>) -> Parsed<Self> {
        let entries = keys::flatten(table.map_or(Ok(&[][..]), Node::entries)?)?;
        entries.iter().map(Condition::parse).collect::<Parsed<_>>().map(Self)
    }

    pub fn covers(&self, point: &Point) -> bool {
        self.0.iter().all(|condition| match condition {
            Condition::Variant(names) => {
                point.variant.as_ref().is_some_and(|name| names.contains(name))
            }
            Condition::AnyOf(values) => values.iter().any(|value| value.holds_for(&point.settings)),
        })
    }
}

impl Condition {
    fn parse(node: &Node) -> Parsed<Self> {
        match node.key.as_str() {
            "variant" => {
                node.items()?.iter().map(Node::text).collect::<Parsed<_>>().map(Self::Variant)
            }
            _ => values_of(node).map(Self::AnyOf),
        }
    }
}

/// The alternatives that a condition gives for a key of `[base]`.
pub fn values_of(node: &Node) -> Parsed<Vec<Assignment>> {
    let items = node.items()?;
    // A flat list of hashes is one value of `legs`, not a choice among several.
    let one_value = node.key == "legs" && !matches!(items[0].value, Value::List(_));
    let values = if one_value { std::slice::from_ref(node) } else { items };
    values
        .iter()
        .map(|value| Assignment::new(Node { key: node.key.clone(), ..value.clone() }))
        .collect()
}
