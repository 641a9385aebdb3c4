//! What would raise a point's bits, and which of its settings buy nothing. Each answer comes from
//! changing one setting and counting again.

use frisk_security::{Bits, Bound, Grinding, Hash, Model, PowerOfTwo, Protocol, System, Term};
use itertools::Itertools;
use serde::Serialize;

use crate::experiment::{self, MAX_BLOWUP, MAX_GRINDING, MAX_QUERIES, Settings};

/// One grinding site.
pub type Site = fn(&mut Grinding) -> &mut usize;
pub const SITES: [(&str, Site); 4] = [
    ("grinding.commit", |grinding| &mut grinding.commit),
    ("grinding.batch", |grinding| &mut grinding.batch),
    ("grinding.ood", |grinding| &mut grinding.ood),
    ("grinding.query", |grinding| &mut grinding.query),
];

/// `grinding.commit` as "commit grinding".
fn site_name(key: &str) -> String {
    key.rsplit('.').join(" ")
}

/// "the queries bind", and so on.
pub fn binds(term: Term) -> String {
    match term {
        Term::Query => "the queries bind".to_owned(),
        Term::CommitmentHash => "the commitment hash binds".to_owned(),
        Term::StatementHash => "the statement's hash binds".to_owned(),
        other => format!("the {other} term binds"),
    }
}

/// The least number in `low..=high` for which `holds`, given that it holds from there up to `high`.
pub fn least(mut low: usize, mut high: usize, holds: impl Fn(usize) -> bool) -> usize {
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) { high = middle } else { low = middle + 1 }
    }
    high
}

#[derive(Serialize)]
pub struct Advice {
    /// One sentence on what would raise the bits.
    pub raise: String,
    /// A sentence for each setting that adds nothing.
    pub idle: Vec<String>,
}

struct Trial<'a> {
    settings: &'a Settings,
    model: Model,
    now: Bound,
}

impl Advice {
    pub fn new(settings: &Settings, system: &System, model: Model) -> Self {
        let trial = Trial { settings, model, now: system.bound(model) };
        Self { raise: trial.raise(system), idle: trial.idle() }
    }
}

impl Trial<'_> {
    fn bits_with(&self, change: impl FnOnce(&mut Settings)) -> Option<Bits> {
        let mut settings = self.settings.clone();
        change(&mut settings);
        let Protocol { queries, blowup, mut grinding, .. } = settings.protocol;
        let grinds_too_much = SITES.iter().any(|(_, site)| *site(&mut grinding) > MAX_GRINDING);
        if queries > MAX_QUERIES || blowup.get() > MAX_BLOWUP as u64 || grinds_too_much {
            return None;
        }
        Some(experiment::system(&settings).ok()?.bound(self.model).bits)
    }

    fn raise(&self, system: &System) -> String {
        let (protocol, mut options) = (&self.settings.protocol, Vec::new());
        let mut attempt = |what: String, change: &dyn Fn(&mut Settings)| {
            let shown = self.bits_with(change).map_or(0.0, Bits::rounded_down);
            if shown > self.now.bits.rounded_down() {
                options.push(format!("{what} (+{:.2})", shown - self.now.bits.rounded_down()));
            }
        };
        attempt("one more query".into(), &|own| own.protocol.queries += 1);
        for (name, site) in SITES.map(|(key, site)| (site_name(key), site)) {
            attempt(format!("one more {name} bit"), &|own| *site(&mut own.protocol.grinding) += 1);
        }
        for blowup in
            [protocol.blowup.log() + 1, protocol.blowup.log() - 1].map(PowerOfTwo::from_log)
        {
            attempt(format!("blowup {blowup}"), &|own| own.protocol.blowup = blowup);
        }
        let arity = PowerOfTwo::from_log(protocol.folding_arity.log() - 1);
        attempt(format!("folding arity {arity}"), &|own| own.protocol.folding_arity = arity);
        if let Some(degree) = protocol
            .field
            .extension_degrees()
            .into_iter()
            .find(|&own| own > protocol.extension_degree)
        {
            attempt(format!("extension degree {degree}"), &|own| {
                own.protocol.extension_degree = degree
            });
        }
        attempt(format!("digest width {}", self.settings.digest_width + 1), &|own| {
            own.digest_width += 1
        });
        attempt("a blake3 leg".into(), &|own| own.protocol.legs.push(Hash::Blake3));

        let terms = system.terms(system.strongest_leg(), self.model);
        let next = terms
            .into_iter()
            .filter(|(term, _)| *term != self.now.binding)
            .min_by_key(|&(_, bits)| bits);
        let next = next
            .map(|(term, bits)| format!("; the next term is {term}, at {bits}"))
            .unwrap_or_default();
        match (&options[..], self.now.binding) {
            ([], Term::CommitmentHash) => {
                "nothing raises it but a stronger commitment hash than any leg has".to_owned()
            }
            ([], _) => format!("no single step raises it{next}"),
            _ => format!("raised by {}{next}", options.iter().join(", or ")),
        }
    }

    fn idle(&self) -> Vec<String> {
        let Settings { protocol, digest_width, air, .. } = self.settings;
        let keeps = |change: &dyn Fn(&mut Settings)| {
            self.bits_with(change).is_some_and(|bits| bits >= self.now.bits)
        };
        let mut idle = Vec::new();
        let mut surplus =
            |has: usize, needs: usize, one: &str, many: &str| match (has - needs, needs) {
                (0, _) => {}
                (1, 0) => idle.push(format!("1 {one} adds 0")),
                (_, 0) => idle.push(format!("{has} {many} add 0")),
                (spare, _) => idle.push(format!(
                    "{spare} of the {has} {many} {} 0",
                    if spare == 1 { "adds" } else { "add" }
                )),
            };
        for (name, site) in SITES.map(|(key, site)| (site_name(key), site)) {
            let has = *site(&mut { protocol.grinding });
            let needs =
                least(0, has, |bits| keeps(&|own| *site(&mut own.protocol.grinding) = bits));
            surplus(has, needs, &format!("{name} bit"), &format!("{name} bits"));
        }
        let needs =
            least(1, protocol.queries, |queries| keeps(&|own| own.protocol.queries = queries));
        surplus(protocol.queries, needs, "query", "queries");
        if air.is_none() {
            let needs = least(1, *digest_width, |width| keeps(&|own| own.digest_width = width));
            surplus(*digest_width, needs, "digest element", "digest elements");
        }
        let reason = format!("{} at {}", binds(self.now.binding), self.now.bits);
        let mut idle: Vec<_> = idle.into_iter().map(|what| format!("{what}: {reason}")).collect();
        if protocol.legs.len() > 1 {
            idle.push("more than one leg adds 0: the best leg counts, and another only hedges against its hash falling".into());
        }
        idle
    }
}
