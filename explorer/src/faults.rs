//! What is wrong with an experiment that could be read: impossible points, and claims that fail.

use frisk_security::System;

use crate::advice::{Advice, binds};
use crate::experiment::{Claim, Experiment, Point};

pub fn impossible_points(experiment: &Experiment) -> impl Iterator<Item = String> {
    experiment.points.iter().filter_map(|point| {
        let error = point.conflict()?;
        Some(format!("{}: {} is impossible: {}", error.origin, point.name, error.message))
    })
}

pub fn failed_claims(experiment: &Experiment) -> impl Iterator<Item = String> {
    experiment.claims.iter().flat_map(|claim| {
        let covered = experiment.points.iter().filter(|point| claim.points.covers(point));
        covered.flat_map(move |point| {
            let breach =
                move |why| format!("{}: the claim fails for {}: {why}", claim.origin, point.name);
            breaches(claim, point).into_iter().map(breach)
        })
    })
}

fn breaches(claim: &Claim, point: &Point) -> Vec<String> {
    if !point.settings.workload.is_semaphore() {
        let why =
            "frisk counts bits only for Semaphore; add `where = { workload = \"semaphore\" }`";
        return vec![why.to_owned()];
    }
    let Some(system) = point.system() else { return Vec::new() };
    let mut breaches = Vec::new();
    if let Some((model, claimed)) = claim.level
        && let bound = system.bound(model)
        && bound.bits < claimed
    {
        let Advice { raise, idle } = Advice::new(&point.settings, system, model);
        let advice: String =
            [raise].iter().chain(&idle).map(|line| format!("\n  - {line}")).collect();
        let (bits, claimed) = (bound.bits, claimed.get());
        breaches
            .push(format!("{bits} {model} bits, not {claimed}: {}{advice}", binds(bound.binding)));
    }
    breaches.extend(why_revealed(system).filter(|_| claim.zero_knowledge));
    breaches
}

pub fn why_revealed(system: &System) -> Option<String> {
    (!system.is_zero_knowledge()).then(|| {
        if system.protocol().zero_knowledge {
            format!(
                "its proofs reveal the witness, as hiding needs {} rows",
                system.rows_for_hiding()
            )
        } else {
            "its proofs reveal the witness; set `zero_knowledge = true`".to_owned()
        }
    })
}
