//! `[[claim]]`: a level of security, or zero knowledge, that some points are said to have.

use frisk_security::{Bits, Model};

use super::keys::{self, Assignment};
use super::node::{Node, Parsed, Value};
use super::point::Point;
use super::source::Origin;

enum Condition {
    Variant(Vec<String>),
    AnyOf(Vec<Assignment>),
}

pub struct Claim {
    pub origin: Origin,
    pub level: Option<(Model, Bits)>,
    pub zero_knowledge: bool,
    conditions: Vec<Condition>,
}

impl Claim {
    pub fn parse(node: &Node) -> Parsed<Self> {
        let [model, at_least, zero_knowledge, selection] =
            node.fields(["model", "at_least", "zero_knowledge", "where"])?;
        let level = match (model, at_least) {
            (Some(model), Some(bits)) => Some((Self::model(model)?, Bits::new(bits.bits()?))),
            (None, None) => None,
            _ => return Err(node.origin.error("a claim needs `model` and `at_least` together")),
        };
        if let Some(node) = zero_knowledge
            && !node.boolean()?
        {
            return Err(node.origin.error(
                "`zero_knowledge = false` claims nothing; to select such points, put it under `where`",
            ));
        }
        if level.is_none() && zero_knowledge.is_none() {
            return Err(node
                .origin
                .error("a claim needs `model` and `at_least`, or `zero_knowledge = true`"));
        }
        let selection = keys::flatten(selection.map_or(Ok(&[][..]), Node::entries)?);
        let conditions = selection.iter().map(Condition::parse).collect::<Parsed<_>>()?;
        Ok(Self {
            origin: node.origin.clone(),
            level,
            zero_knowledge: zero_knowledge.is_some(),
            conditions,
        })
    }

    fn model(node: &Node) -> Parsed<Model> {
        let names: Vec<_> = Model::ALL.iter().map(|model| [model.name()]).collect();
        node.choice(
            &Model::ALL
                .iter()
                .zip(&names)
                .map(|(&model, name)| (model, &name[..]))
                .collect::<Vec<_>>(),
        )
    }

    pub fn covers(&self, point: &Point) -> bool {
        self.conditions.iter().all(|condition| match condition {
            Condition::Variant(names) => {
                point.variant.as_ref().is_some_and(|name| names.contains(name))
            }
            Condition::AnyOf(values) => values.iter().any(|value| value.holds_for(&point.settings)),
        })
    }
}

impl Condition {
    fn parse(node: &Node) -> Parsed<Self> {
        let items = node.items()?;
        if node.key == "variant" {
            return Ok(Self::Variant(items.iter().map(Node::text).collect::<Parsed<_>>()?));
        }
        // A flat list of hashes is one value of `legs`, not a choice among several.
        let one_value = node.key == "legs" && !matches!(items[0].value, Value::List(_));
        let values = if one_value { std::slice::from_ref(node) } else { items };
        let assignment =
            |value: &Node| Assignment::new(Node { key: node.key.clone(), ..value.clone() });
        Ok(Self::AnyOf(values.iter().map(assignment).collect::<Parsed<_>>()?))
    }
}
