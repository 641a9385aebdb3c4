//! `[base]` and `[[variant]]`, each laid over the config that it extends.

use std::collections::HashSet;

use super::Sections;
use super::keys::{self, Assignment};
use super::node::{Node, Parsed};
use super::sweep::Choice;

const MAX_EXTENDS_DEPTH: usize = 16;
const MAX_VARIANTS: usize = 10_000;

/// The assignments of a `[base]` or a variant, after those of the config that it extends.
pub fn layer(entries: &[Node], depth: usize) -> Parsed<Vec<Assignment>> {
    let (extends, own): (Vec<_>, Vec<_>) =
        entries.iter().cloned().partition(|entry| entry.key == "extends");
    let mut assignments = extends.first().map_or(Ok(Vec::new()), |node| inherited(node, depth))?;
    assignments.extend(Assignment::all(&own)?);
    Ok(assignments)
}

fn inherited(extends: &Node, depth: usize) -> Parsed<Vec<Assignment>> {
    let origin = &extends.origin;
    if depth == MAX_EXTENDS_DEPTH {
        return Err(origin.error(format!(
            "`extends` goes round in a cycle, or more than {MAX_EXTENDS_DEPTH} files deep; end the chain"
        )));
    }
    let root = extends.open("")?;
    match Sections::of(&root)? {
        Sections { base: Some(base), variants: None, sweep: None, .. } => {
            layer(base.entries()?, depth + 1)
        }
        _ => Err(origin.error(format!(
            "{} is not a single config; extend a file with a [base] and no sweep or variants",
            root.origin.source.label
        ))),
    }
}

pub fn variants(list: &Node, swept: &[&str]) -> Parsed<Vec<Choice>> {
    let (mut variants, mut labels) = (Vec::new(), HashSet::new());
    for variant in list.at_most(MAX_VARIANTS)? {
        let (name, entries): (Vec<_>, Vec<_>) =
            variant.entries()?.iter().cloned().partition(|entry| entry.key == "name");
        let name = name.first().ok_or_else(|| variant.origin.error("a variant needs a `name`"))?;
        let label = name.text()?;
        if !labels.insert(label.clone()) {
            return Err(name.origin.error(format!("two variants are named `{label}`; rename one")));
        }
        if let Some(both) =
            keys::flatten(&entries)?.iter().find(|entry| swept.contains(&entry.key.as_str()))
        {
            return Err(both
                .origin
                .error(format!("`{}` is set here and swept too; keep one of the two", both.key)));
        }
        variants.push(Choice { label, assignments: layer(&entries, 0)? });
    }
    Ok(variants)
}
