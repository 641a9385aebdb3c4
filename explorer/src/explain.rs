//! `--explain`: each term with its inputs and source, and advice.

use anyhow::Result;
use frisk_security::{Bits, Derivation, Hash, Model, Remainder, Report, System, Term};
use serde::Serialize;

use crate::advice::{Advice, binds};
use crate::experiment::Settings;
use crate::table::{Column, Format, Table};

/// One point under one model.
#[derive(Serialize)]
pub struct Explanation {
    pub model: Model,
    pub verdict: String,
    pub terms: Vec<Line>,
    #[serde(flatten)]
    pub advice: Advice,
    #[serde(skip)]
    remainders: Vec<(Hash, Remainder)>,
}

/// One term of one leg.
#[derive(Serialize)]
pub struct Line {
    pub leg: Hash,
    pub term: Term,
    pub bits: Bits,
    /// Whether this is the term that sets the system's bits.
    pub binds: bool,
    #[serde(flatten)]
    pub derivation: Derivation,
}

impl Explanation {
    pub fn new(settings: &Settings, system: &System, report: &Report, model: Model) -> Self {
        let bound = system.bound(model);
        let mut terms = Vec::new();
        for leg in &report.legs {
            terms.extend(leg.terms[&model].iter().map(|(&term, &bits)| Line {
                leg: leg.hash,
                term,
                bits,
                binds: leg.bound(model) == bound && term == bound.binding,
                derivation: system.derivation(leg.hash, model, term),
            }));
        }
        terms.sort_by_key(|line| line.term);
        Self {
            model,
            verdict: format!("{} at {}", binds(bound.binding), bound.bits),
            terms,
            advice: Advice::new(settings, system, model),
            remainders: report
                .legs
                .iter()
                .map(|leg| (leg.hash, report.without(leg.hash, model)))
                .collect(),
        }
    }

    /// The advice, and what outlives each hash, a sentence a line.
    pub fn remarks(&self) -> Vec<String> {
        let falls = |&(hash, Remainder { proof, system }): &(Hash, Remainder)| match (
            proof == Bits::ZERO,
            system == Bits::ZERO,
        ) {
            (true, _) => format!("if {hash} falls, nothing is left"),
            (_, true) => {
                format!(
                    "if {hash} falls, the other leg keeps {proof}, but the tree and the nullifier fall too, so nothing is left"
                )
            }
            _ => format!("if {hash} falls, {system} bits are left"),
        };
        let advice = [&self.advice.raise].into_iter().chain(&self.advice.idle).cloned();
        advice.chain(self.remainders.iter().map(falls)).collect()
    }

    /// For the terminal. Legs whose line is the same share it.
    pub fn text(&self) -> Result<String> {
        let same =
            |a: &Line, b: &Line| (a.term, a.bits, &a.derivation) == (b.term, b.bits, &b.derivation);
        let shared: Vec<_> = self.terms.chunk_by(same).collect();
        let legs = |lines: &[Line]| match lines {
            [_, _, ..] if lines.len() == self.remainders.len() => "each".to_owned(),
            _ => itertools::join(lines.iter().map(|line| line.leg), ", "),
        };
        let table = Table(vec![
            Column::text("term", "", shared.iter().map(|lines| lines[0].term)),
            Column::text("leg", "", shared.iter().map(|lines| legs(lines))),
            Column::numbers("bits", "", shared.iter().map(|lines| Some(lines[0].bits))),
            Column::text(
                "",
                "",
                shared
                    .iter()
                    .map(|lines| if lines.iter().any(|line| line.binds) { "<- binds" } else { "" }),
            ),
            Column::text("inputs", "", shared.iter().map(|lines| &lines[0].derivation.inputs)),
            Column::text("source", "", shared.iter().map(|lines| lines[0].derivation.source)),
        ]);
        let estimate = if self.model == Model::Quantum { " (an estimate)" } else { "" };
        let mut text = format!("{}{estimate}: {}\n", self.model, self.verdict);
        text.extend(table.render(Format::Table)?.lines().map(|line| format!("  {line}\n")));
        text.extend(self.remarks().iter().map(|remark| format!("  - {remark}\n")));
        Ok(text)
    }
}
