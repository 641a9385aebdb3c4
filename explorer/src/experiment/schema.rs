//! The JSON Schema of an experiment file, for editors. It has the usual spelling of each key and
//! value, and nothing of how they bear on each other: `frisk check` has the last word.

use frisk_security::Model;
use itertools::Itertools;
use serde_json::{Value, json};

use super::keys::{self, KEYS, Key};
use super::readers::{AnyOf, Integer, Level, OneOf, Reads, one_or_more};
use super::views::{COMPARISONS, KINDS};
use super::{FORMAT, Target};
use crate::embedded;
use crate::results::Row;
use crate::view::{Quantity, ROW_KEYS};

/// A table with no other keys than these.
pub fn table(keys: Value, required: &[&str]) -> Value {
    json!({ "type": "object", "properties": keys, "required": required, "additionalProperties": false })
}

fn described(help: &str, mut schema: Value) -> Value {
    schema["description"] = help.into();
    schema
}

fn text(help: &str) -> Value {
    json!({ "type": "string", "description": help })
}

fn defined(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

/// A built-in file of this kind, or a path.
fn file(kind: &str, help: &str) -> Value {
    let names = embedded::configs(kind).map(|(name, _)| name).collect_vec();
    json!({ "description": help, "anyOf": [{ "enum": names }, { "type": "string" }] })
}

/// A table of `others` and the keys of `[base]`, each with what `takes` makes of one value's schema.
fn settings(mut others: Value, required: &[&str], takes: fn(Value) -> Value) -> Value {
    for Key { name, help, schema, .. } in KEYS {
        let schema = described(help, takes(schema()));
        match name.split_once('.') {
            None => others[name] = schema,
            Some((group, name)) => {
                if others[group].is_null() {
                    others[group] = table(json!({}), &[]);
                }
                others[group]["properties"][name] = schema;
            }
        }
    }
    table(others, required)
}

fn sweep() -> Value {
    let mut sweep = settings(json!({}), &[], |value| match value["type"] == "integer" {
        true => json!({ "anyOf": [one_or_more(value), defined("range")] }),
        false => one_or_more(value),
    });
    for group in keys::names().filter_map(|key| Some(key.split_once('.')?.0)).unique() {
        let together =
            json!({ "type": "array", "items": defined(&format!("base/properties/{group}")) });
        let apart = sweep["properties"][group].take();
        sweep["properties"][group] = json!({ "anyOf": [apart, together] });
    }
    sweep
}

/// `where`, with these keys beside those of `[base]`.
fn conditions(labels: &[&str]) -> Value {
    let labels = labels.iter().map(|&label| (label, one_or_more(json!({ "type": "string" }))));
    settings(labels.collect(), &[], one_or_more)
}

fn claim() -> Value {
    let models = Model::ALL.iter().map(|model| model.name()).collect_vec();
    let keys = json!({
        "model": { "enum": models, "description": "The assumptions under which bits are counted" },
        "at_least": described("The bits that every covered point has", Level.schema()),
        "zero_knowledge": { "const": true, "description": "Proofs hide the witness" },
        "where": described("Covers only points with these values", conditions(&["variant"])),
    });
    table(keys, &[])
}

/// A table of `keys`, and of those that set a figure against a baseline.
fn figure(mut keys: Value, required: &[&str]) -> Value {
    keys["where"] = defined("rows");
    keys["relative_to"] = defined("rows");
    keys["as"] = described("How it is set against `relative_to`", OneOf(COMPARISONS).schema());
    table(keys, required)
}

fn column() -> Value {
    let keys = json!({
        "value": defined("name"),
        "title": text("Its heading"),
        "unit": { "type": "number", "exclusiveMinimum": 0, "description": "What it is divided by" },
        "decimals": Integer(0..=Quantity::MOST_DECIMALS).schema(),
    });
    json!({ "anyOf": [defined("name"), figure(keys, &["value"])] })
}

/// A table of `keys`, and of those that tables and plots share.
fn view(mut keys: Value, required: &str) -> Value {
    keys["name"] = text("Names its files");
    keys["caption"] = text("Its caption");
    keys["where"] = defined("rows");
    keys["rename"] = json!({ "type": "object", "additionalProperties": { "type": "string" } });
    table(keys, &["name", required])
}

pub fn experiment() -> Value {
    let extends = file("", "A built-in config, or a path relative to this file");
    let variant = json!({ "name": text("Starts the names of its points"), "extends": extends });
    let whole = json!({ "type": "integer", "minimum": 0 });
    let range = json!({ "from": whole, "to": whole, "step": { "type": "integer", "minimum": 1 } });
    let names = ROW_KEYS.into_iter().chain(keys::names()).chain(Row::figure_names()).collect_vec();
    let [columns, labels] = ["column", "name"].map(defined).map(one_or_more);
    let measure = json!({
        "targets": described("Where to measure", AnyOf(Target::SPELLINGS).schema()),
        "board": file("boards", "The file with the power figure"),
        "published": one_or_more(file("published", "Other people's figures to set beside ours")),
    });
    let plot = json!({
        "kind": OneOf(KINDS).schema(), "x": columns, "y": columns, "value": defined("column"),
        "series": labels, "log": one_or_more(json!({ "enum": ["x", "y"] })),
    });
    let prediction = json!({
        "name": text("What the report calls it"), "metric": { "enum": Row::figure_names().collect_vec() },
        "at_least": { "type": "number" }, "at_most": { "type": "number" },
    });
    let [variants, claims, tables, plots, predictions] =
        ["variant", "claim", "table", "plot", "prediction"].map(defined).map(one_or_more);
    let sections = json!({
        "format": described("The version of this format", Integer(1..=FORMAT).schema()),
        "name": text("Names the results folder. The default is the file's stem"),
        "base": defined("base"), "variant": variants, "sweep": sweep(), "measure": table(measure, &[]),
        "claim": claims, "table": tables, "plot": plots, "prediction": predictions,
    });
    let mut schema = table(sections, &[]);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "A frisk experiment".into();
    schema["definitions"] = json!({
        "base": settings(json!({ "extends": extends }), &[], |value| value),
        "variant": settings(variant, &["name"], |value| value),
        "range": described("Both ends are included", table(range, &["from", "to"])),
        "claim": claim(),
        "rows": described("The rows with these values", conditions(&ROW_KEYS)),
        "name": { "enum": names },
        "column": column(),
        "table": view(json!({ "columns": columns, "pivot": labels }), "columns"),
        "plot": view(plot, "kind"),
        "prediction": figure(prediction, &["name", "metric"]),
    });
    schema
}
