//! The search: every structure in turn, each with the least queries and grinding that do.

use std::ops::RangeInclusive;

use frisk_security::{Grinding, PowerOfTwo, Protocol};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::{Problem, Solution};
use crate::advice::{SITES, Site, least};
use crate::experiment::{self, MAX_QUERIES, Settings};
use crate::statement::{self, Permutation};

const LOG_BLOWUPS: RangeInclusive<usize> = 1..=12;
const LOG_ARITIES: RangeInclusive<usize> = 1..=5;
const LOG_FINAL_LENS: RangeInclusive<usize> = 0..=12;

impl Problem {
    /// `now` if the key is held, and else `all`.
    fn values(&self, key: &str, now: usize, all: impl IntoIterator<Item = usize>) -> Vec<usize> {
        if self.holds(key) { vec![now] } else { all.into_iter().collect() }
    }

    fn free_sites(&self) -> impl Iterator<Item = Site> {
        SITES.into_iter().filter(|(key, _)| !self.holds(key)).map(|(_, site)| site)
    }

    /// From narrow to wide.
    pub(super) fn digest_widths(&self) -> Vec<usize> {
        let [.., widest] = Permutation::all(self.start.protocol.field);
        match self.start.air {
            Some(_) => vec![self.start.digest_width],
            None => self.values("digest_width", self.start.digest_width, 1..=widest.widest_digest),
        }
    }

    /// The start with each extension, blowup and arity, and with the shortest final polynomial.
    pub(super) fn structures(&self, digest_width: usize) -> Vec<Settings> {
        let protocol = &self.start.protocol;
        let degrees = self.values(
            "extension_degree",
            protocol.extension_degree,
            protocol.field.extension_degrees(),
        );
        let blowups = self.values("blowup", protocol.blowup.log(), LOG_BLOWUPS);
        let arities = self.values("folding_arity", protocol.folding_arity.log(), LOG_ARITIES);
        let shortest =
            self.values("final_poly_len", protocol.final_poly_len.log(), LOG_FINAL_LENS)[0];
        let structure = |(degree, blowup, arity)| {
            let mut settings = Settings { digest_width, ..self.start.clone() };
            settings.protocol.extension_degree = degree;
            settings.protocol.blowup = PowerOfTwo::from_log(blowup);
            settings.protocol.folding_arity = PowerOfTwo::from_log(arity);
            settings.protocol.final_poly_len = PowerOfTwo::from_log(shortest);
            settings
        };
        iproduct!(degrees, blowups, arities).map(structure).collect()
    }

    /// The same bits at every free site, from none to the most that one leg could afford.
    pub(super) fn efforts(&self) -> Vec<Grinding> {
        let most = frisk_verifier::max_grinding_bits(self.start.protocol.field.modulus());
        let affordable =
            (0..=most).filter(|&bits| (bits as f64).exp2() <= self.limits.prover_calls.max(1.0));
        let effort = |bits| {
            let mut grinding = self.start.protocol.grinding;
            self.free_sites().for_each(|site| *site(&mut grinding) = bits);
            grinding
        };
        affordable.map(effort).dedup().collect()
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
        let steps = self.values("queries", settings.protocol.queries, steps);
        steps.into_iter().filter(|queries| (1..=most).contains(queries)).collect()
    }

    fn is_met_with(&self, settings: &Settings, change: impl FnOnce(&mut Settings)) -> bool {
        let mut settings = settings.clone();
        change(&mut settings);
        experiment::system(&settings).is_ok_and(|system| self.is_met_by(&system))
    }

    /// False if these settings cost too much even without grinding.
    fn may_fit(&self, mut settings: Settings) -> bool {
        settings.protocol.grinding = Grinding::default();
        self.with_each_final_len(settings).next().is_some()
    }

    /// The query steps up to the first that is too costly. No step after that can do.
    fn affordable_steps(&self, settings: &Settings) -> Vec<usize> {
        let mut steps = self.query_steps(settings);
        let fits = |&queries: &usize| {
            self.may_fit(Settings {
                protocol: Protocol { queries, ..settings.protocol.clone() },
                ..settings.clone()
            })
        };
        steps.truncate(steps.iter().rposition(fits).map_or(1, |last| last + 2));
        steps
    }

    /// Lowers the queries, then each site's grinding, as far as the level allows.
    fn tighten(&self, mut settings: Settings, steps: &[usize]) -> Option<Settings> {
        let is_enough = |queries| self.is_met_with(&settings, |own| own.protocol.queries = queries);
        let step = steps.iter().position(|&queries| is_enough(queries))?;
        if !self.holds("queries") {
            let too_few = step.checked_sub(1).map_or(0, |below| steps[below]);
            settings.protocol.queries = least(too_few + 1, steps[step], is_enough);
        }
        if !self.may_fit(settings.clone()) {
            return None;
        }
        for site in self.free_sites() {
            let most = *site(&mut settings.protocol.grinding);
            let is_enough =
                |bits| self.is_met_with(&settings, |own| *site(&mut own.protocol.grinding) = bits);
            // Most sites need none, so that is tried first.
            *site(&mut settings.protocol.grinding) =
                if is_enough(0) { 0 } else { least(0, most, is_enough) };
        }
        Some(settings)
    }

    /// The tightest settings for one structure at each effort.
    ///
    /// Where some other site needs a whole effort, no lower effort will do. There the query
    /// grinding is also lowered on its own: by one bit, by two, and to none.
    fn tightest(&self, structure: &Settings) -> Vec<Settings> {
        let steps = self.affordable_steps(structure);
        let at = |grinding| {
            let protocol = Protocol { grinding, ..structure.protocol.clone() };
            self.tighten(Settings { protocol, ..structure.clone() }, &steps)
        };
        let mut found = Vec::new();
        for effort in self.efforts() {
            let Some(tight) = at(effort) else { continue };
            let Grinding { query, commit, batch, ood } = tight.protocol.grinding;
            if commit.max(batch).max(ood) >= effort.query && !self.holds("grinding.query") {
                let lower =
                    [query.saturating_sub(1), query.saturating_sub(2), 0].into_iter().dedup();
                found.extend(
                    lower
                        .filter(|&own| own < query)
                        .filter_map(|query| at(Grinding { query, ..effort })),
                );
            }
            found.push(tight);
        }
        found
            .into_iter()
            .unique_by(|settings| (settings.protocol.queries, settings.protocol.grinding))
            .collect()
    }

    /// Solutions within the limits. The final length has next to no bearing on the bits, so it is
    /// varied last, and the caller checks the level again for the few that it keeps.
    pub(super) fn candidates(&self) -> impl ParallelIterator<Item = Solution> {
        let Settings { protocol, tree_depth, layout, air, .. } = &self.start;
        // The narrowest digest that is strong enough; a wider one only costs more.
        let digest_width = self.digest_widths().into_iter().find(|&width| {
            let hash = statement::air(protocol, *layout, width, *tree_depth)
                .and_then(|air| air.statement_hash);
            air.is_some()
                || hash.is_some_and(|hash| hash.bound(protocol.field, self.model) >= self.bits)
        });
        let structures = digest_width.map(|width| self.structures(width)).unwrap_or_default();
        let tight =
            structures.into_par_iter().flat_map_iter(move |structure| self.tightest(&structure));
        tight.flat_map_iter(move |settings| self.with_each_final_len(settings))
    }

    fn with_each_final_len(&self, settings: Settings) -> impl Iterator<Item = Solution> {
        let lengths =
            self.values("final_poly_len", settings.protocol.final_poly_len.log(), LOG_FINAL_LENS);
        lengths.into_iter().filter_map(move |log_len| {
            let mut settings = settings.clone();
            settings.protocol.final_poly_len = PowerOfTwo::from_log(log_len);
            let system = experiment::provable(&settings).ok()?;
            let cost = system.cost();
            self.limits.admit(&cost).then_some(Solution { settings, system, cost })
        })
    }
}
