//! The kinds of value that a key takes. Each reads a value and describes it, so that the parser and
//! the schema can't disagree.

use std::ops::RangeInclusive;

use frisk_security::{Bits, PowerOfTwo};
use itertools::Itertools;
use serde_json::{Value, json};

use super::node::{Node, Parsed};

pub trait Reads {
    type Output;

    fn read(self, node: &Node) -> Parsed<Self::Output>;

    /// The JSON Schema of its usual spelling.
    fn schema(self) -> Value;
}

pub struct Boolean;
pub struct Integer(pub RangeInclusive<usize>);
pub struct Power(pub RangeInclusive<usize>);
pub struct Level;
pub struct OneOf<T: 'static>(pub &'static [(T, &'static [&'static str])]);
pub struct AnyOf<T: 'static>(pub &'static [(T, &'static [&'static str])]);

/// A single value stands for a list of one.
pub fn one_or_more(item: Value) -> Value {
    json!({ "anyOf": [item, { "type": "array", "items": item, "minItems": 1 }] })
}

impl Reads for Boolean {
    type Output = bool;

    fn read(self, node: &Node) -> Parsed<bool> {
        node.boolean()
    }

    fn schema(self) -> Value {
        json!({ "type": "boolean" })
    }
}

impl Reads for Integer {
    type Output = usize;

    fn read(self, node: &Node) -> Parsed<usize> {
        node.integer(self.0)
    }

    fn schema(self) -> Value {
        json!({ "type": "integer", "minimum": self.0.start(), "maximum": self.0.end() })
    }
}

impl Reads for Power {
    type Output = PowerOfTwo;

    fn read(self, node: &Node) -> Parsed<PowerOfTwo> {
        node.power_of_two(self.0)
    }

    fn schema(self) -> Value {
        let logs = self.0.start().ilog2()..=self.0.end().ilog2();
        json!({ "type": "integer", "enum": logs.map(|log| 1_u64 << log).collect_vec() })
    }
}

impl Reads for Level {
    type Output = Option<Bits>;

    fn read(self, node: &Node) -> Parsed<Option<Bits>> {
        node.bits().map(Bits::new).map(Some)
    }

    fn schema(self) -> Value {
        json!({ "type": "number", "exclusiveMinimum": 0, "maximum": Node::MAX_BITS })
    }
}

impl<T: Copy> Reads for OneOf<T> {
    type Output = T;

    fn read(self, node: &Node) -> Parsed<T> {
        node.choice(self.0)
    }

    fn schema(self) -> Value {
        let names = self.0.iter().flat_map(|(_, names)| *names);
        let numbers = names.clone().filter_map(|name| name.parse::<u64>().ok()).map(Value::from);
        json!({ "enum": names.map(|&name| name.into()).chain(numbers).collect_vec() })
    }
}

impl<T: Copy + PartialEq> Reads for AnyOf<T> {
    type Output = Vec<T>;

    fn read(self, node: &Node) -> Parsed<Vec<T>> {
        node.choices(self.0)
    }

    fn schema(self) -> Value {
        let mut schema = one_or_more(OneOf(self.0).schema());
        schema["anyOf"][1]["uniqueItems"] = true.into();
        schema
    }
}
