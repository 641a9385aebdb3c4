//! The search: every structure in turn, each with the least queries and grinding that do.

use std::ops::RangeInclusive;

use frisk_security::{Grinding, PowerOfTwo};
use itertools::iproduct;
use rayon::prelude::*;

use super::{Knob, Problem, Solution};
use crate::advice::{SITES, least};
use crate::experiment::{self, MAX_QUERIES, Settings};
use crate::statement::{self, Permutation};

const LOG_BLOWUPS: RangeInclusive<usize> = 1..=12;
const LOG_ARITIES: RangeInclusive<usize> = 1..=5;
const LOG_FINAL_LENS: RangeInclusive<usize> = 0..=12;

impl Problem {
    /// `now` if the knob is held, and else `all`.
    fn values(&self, knob: Knob, now: usize, all: impl IntoIterator<Item = usize>) -> Vec<usize> {
        if self.held.contains(&knob) { vec![now] } else { all.into_iter().collect() }
    }

    /// From narrow to wide.
    pub(super) fn digest_widths(&self, start: &Settings) -> Vec<usize> {
        let [.., widest] = Permutation::all(start.protocol.field);
        match start.air {
            Some(_) => vec![start.digest_width],
            None => self.values(Knob::DigestWidth, start.digest_width, 1..=widest.widest_digest),
        }
    }

    /// `start` with each extension, blowup and arity, and with the shortest final polynomial.
    pub(super) fn structures(&self, start: &Settings) -> Vec<Settings> {
        let protocol = &start.protocol;
        let degrees = self.values(
            Knob::ExtensionDegree,
            protocol.extension_degree,
            protocol.field.extension_degrees(),
        );
        let blowups = self.values(Knob::Blowup, protocol.blowup.log(), LOG_BLOWUPS);
        let arities = self.values(Knob::FoldingArity, protocol.folding_arity.log(), LOG_ARITIES);
        let shortest =
            self.values(Knob::FinalPolyLen, protocol.final_poly_len.log(), LOG_FINAL_LENS)[0];
        let structure = |(degree, blowup, arity)| {
            let mut settings = start.clone();
            settings.protocol.extension_degree = degree;
            settings.protocol.blowup = PowerOfTwo::from_log(blowup);
            settings.protocol.folding_arity = PowerOfTwo::from_log(arity);
            settings.protocol.final_poly_len = PowerOfTwo::from_log(shortest);
            settings
        };
        iproduct!(degrees, blowups, arities).map(structure).collect()
    }

    /// The same bits at every site, from none to the most that one leg could afford.
    pub(super) fn efforts(&self, start: &Settings) -> Vec<Grinding> {
        if self.held.contains(&Knob::Grinding) {
            return vec![start.protocol.grinding];
        }
        let most = frisk_verifier::max_grinding_bits(start.protocol.field.modulus());
        let affordable =
            (0..=most).filter(|&bits| (bits as f64).exp2() <= self.limits.prover_calls.max(1.0));
        affordable
            .map(|bits| Grinding { query: bits, commit: bits, batch: bits, ood: bits })
            .collect()
    }

    /// For each height that hiding can ask for, the most queries that it hides. More queries mean
    /// more bits only while the height stays, so the search goes height by height.
    pub(super) fn query_steps(&self, settings: &Settings) -> Vec<usize> {
        let points = settings.air.map_or(2, |air| air.opening_points);
        let opened = settings.protocol.extension_degree * points;
        let fixed_rows = settings
            .air
            .filter(|_| settings.protocol.zero_knowledge)
            .map(|air| air.rows.get() as usize);
        let most = fixed_rows
            .map_or(MAX_QUERIES, |rows| (rows / 2).saturating_sub(opened).min(MAX_QUERIES));
        let steps =
            (1..=MAX_QUERIES.ilog2()).filter_map(|log| (1_usize << log).checked_sub(opened));
        let steps = steps.filter(|&queries| queries < most).chain([most]);
        let steps = self.values(Knob::Queries, settings.protocol.queries, steps);
        steps.into_iter().filter(|queries| (1..=most).contains(queries)).collect()
    }

    fn is_met_with(&self, settings: &Settings, change: impl FnOnce(&mut Settings)) -> bool {
        let mut settings = settings.clone();
        change(&mut settings);
        experiment::system(&settings).is_ok_and(|system| self.is_met_by(&system))
    }

    /// Lowers the queries, then each site's grinding, as far as the level allows.
    fn tighten(&self, mut settings: Settings) -> Option<Settings> {
        let is_enough = |queries| self.is_met_with(&settings, |own| own.protocol.queries = queries);
        let steps = self.query_steps(&settings);
        let step = steps.iter().position(|&queries| is_enough(queries))?;
        if !self.held.contains(&Knob::Queries) {
            let too_few = step.checked_sub(1).map_or(0, |below| steps[below]);
            settings.protocol.queries = least(too_few + 1, steps[step], is_enough);
        }
        // If it costs too much even without grinding, there is no point in lowering that.
        let mut unground = settings.clone();
        unground.protocol.grinding = Grinding::default();
        self.with_each_final_len(unground).next()?;
        for (_, site) in SITES.into_iter().filter(|_| !self.held.contains(&Knob::Grinding)) {
            let most = *site(&mut settings.protocol.grinding);
            let is_enough =
                |bits| self.is_met_with(&settings, |own| *site(&mut own.protocol.grinding) = bits);
            *site(&mut settings.protocol.grinding) = least(0, most, is_enough);
        }
        Some(settings)
    }

    /// The narrowest digest that is strong enough; a wider one only costs more.
    fn with_digest(&self, start: &Settings) -> Option<Settings> {
        let is_enough = |&width: &usize| {
            let hash = statement::air(&start.protocol, width, start.tree_depth)
                .and_then(|air| air.statement_hash);
            start.air.is_some()
                || hash
                    .is_some_and(|hash| hash.bound(start.protocol.field, self.model) >= self.bits)
        };
        Some(Settings {
            digest_width: self.digest_widths(start).into_iter().find(is_enough)?,
            ..start.clone()
        })
    }

    /// Solutions within the limits. The final length has next to no bearing on the bits, so it is
    /// varied last, and the caller checks the level again for the few that it keeps.
    pub(super) fn candidates(&self) -> impl ParallelIterator<Item = Solution> {
        let mut tasks = Vec::new();
        for start in self.starts.iter().filter_map(|start| self.with_digest(start)) {
            tasks.extend(iproduct!(self.structures(&start), self.efforts(&start)));
        }
        let tight = tasks.into_par_iter().filter_map(|(mut settings, grinding)| {
            settings.protocol.grinding = grinding;
            self.tighten(settings)
        });
        tight.flat_map_iter(move |settings| self.with_each_final_len(settings))
    }

    fn with_each_final_len(&self, settings: Settings) -> impl Iterator<Item = Solution> {
        let lengths =
            self.values(Knob::FinalPolyLen, settings.protocol.final_poly_len.log(), LOG_FINAL_LENS);
        lengths.into_iter().filter_map(move |log_len| {
            let mut settings = settings.clone();
            settings.protocol.final_poly_len = PowerOfTwo::from_log(log_len);
            let system = experiment::system(&settings).ok()?;
            let cost = system.cost();
            self.limits.admit(&cost).then_some(Solution { settings, system, cost })
        })
    }
}
