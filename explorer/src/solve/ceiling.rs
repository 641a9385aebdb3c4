//! When a level can't be reached: how far one can get, and what would lift that.

use frisk_security::{Bits, Bound, Field, Hash};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Limits, Problem, Solution};
use crate::advice::{binds, least};
use crate::experiment::{self, Settings};

const UNLIMITED: Limits =
    Limits { proof_bytes: f64::INFINITY, ram_bytes: f64::INFINITY, prover_calls: f64::INFINITY };

/// A limit's flag, its place, and the cost that it bounds.
type Limit = (&'static str, fn(&mut Limits) -> &mut f64, fn(&Solution) -> f64);
const LIMITS: [Limit; 3] = [
    ("--max-proof-bytes", |limits| &mut limits.proof_bytes, |own| own.cost.proof_bytes),
    ("--max-ram-bytes", |limits| &mut limits.ram_bytes, |own| own.cost.ram_bytes),
    ("--max-prover-calls", |limits| &mut limits.prover_calls, |own| own.cost.prover_calls),
];

impl Problem {
    /// Says why there is no solution.
    pub fn diagnosis(&self) -> String {
        let target = format!("{} {} bits can't be reached", self.bits.get(), self.model);
        let unlimited = Self { limits: UNLIMITED, ..self.clone() };
        match unlimited.ceiling() {
            None => format!(
                "{target}: no parameters are possible with what is held; with hiding, the AIR may have too few rows"
            ),
            Some((Bound { bits, binding }, Settings { protocol, .. })) if bits < self.bits => {
                format!(
                    "{target}: the ceiling is {bits} bits, with {}^{}, where {}.\n{}",
                    protocol.field,
                    protocol.extension_degree,
                    binds(binding),
                    unlimited.lifts()
                )
            }
            Some(_) => format!(
                "{target} within the limits: {}.\n{}",
                self.ceiling_within_limits(),
                self.limits_to_raise()
            ),
        }
    }

    /// The most bits at any cost, and settings that give them.
    fn ceiling(&self) -> Option<(Bound, Settings)> {
        let grinding = self.efforts().pop()?;
        let mut trials: Vec<_> =
            self.digest_widths().into_iter().flat_map(|width| self.structures(width)).collect();
        // A larger arity never adds bits.
        let arity = trials.iter().map(|settings| settings.protocol.folding_arity).min();
        trials.retain(|settings| Some(settings.protocol.folding_arity) == arity);
        let bounds = trials.into_par_iter().flat_map_iter(|settings| {
            self.query_steps(&settings).into_iter().filter_map(move |queries| {
                let mut settings = settings.clone();
                (settings.protocol.queries, settings.protocol.grinding) = (queries, grinding);
                Some((experiment::system(&settings).ok()?.bound(self.model), settings))
            })
        });
        bounds.max_by_key(|(bound, _)| bound.bits)
    }

    /// Tries each way to widen the search, and then all at once.
    fn lifts(&self) -> String {
        let changed = |change: &dyn Fn(&mut Settings)| {
            let mut wider = self.clone();
            change(&mut wider.start);
            wider
        };
        let add_leg = |own: &mut Settings| own.protocol.legs.push(Hash::Blake3);
        let reach = |wider: Self| {
            wider.ceiling().filter(|(bound, _)| bound.bits >= self.bits).map(|(_, own)| own)
        };
        let mut ways = Vec::new();
        for key in self.held.iter().unique() {
            let held = self.held.iter().filter(|&own| own != key).cloned().collect();
            ways.extend(
                reach(Self { held, ..self.clone() }).map(|_| format!("letting {key} vary")),
            );
        }
        ways.extend(reach(changed(&add_leg)).map(|_| "adding a blake3 leg".to_owned()));
        for field in [Field::BabyBear, Field::KoalaBear, Field::Goldilocks] {
            // The experiment's own extension and digest may not exist in another field.
            ways.extend(reach(changed(&|own| own.protocol.field = field)).map(|own| {
                let digest = own
                    .air
                    .map_or(format!(" and digest_width {}", own.digest_width), |_| String::new());
                format!(
                    "the field {field} with extension_degree {}{digest}",
                    own.protocol.extension_degree
                )
            }));
        }
        if !ways.is_empty() {
            return format!("What lifts it: {}.", ways.join(", or "));
        }
        match (Self { held: Vec::new(), ..changed(&add_leg) }).ceiling() {
            Some((bound, _)) if bound.bits < self.bits => format!(
                "Nothing on offer lifts it that far: with a blake3 leg and nothing held, {} at {} bits.",
                binds(bound.binding),
                bound.bits
            ),
            _ => "What lifts it: no single change, but holding nothing and having a blake3 leg."
                .to_owned(),
        }
    }

    fn solutions(&self) -> impl ParallelIterator<Item = Solution> {
        self.candidates().filter(|candidate| self.is_met_by(&candidate.system))
    }

    fn ceiling_within_limits(&self) -> String {
        let is_too_much = |bits: usize| {
            Self { bits: Bits::new(bits as f64), ..self.clone() }
                .solutions()
                .find_any(|_| true)
                .is_none()
        };
        match least(1, self.bits.get().ceil() as usize, is_too_much) - 1 {
            0 => "no proof at all fits them".to_owned(),
            bits => format!("their ceiling is {bits} whole bits"),
        }
    }

    fn limits_to_raise(&self) -> String {
        let unlimited = Self { limits: UNLIMITED, ..self.clone() };
        let all: Vec<_> = unlimited.candidates().collect();
        let cheapest = |limits: Limits, cost: &dyn Fn(&Solution) -> f64| {
            let admitted = all.iter().filter(|own| limits.admit(&own.cost));
            admitted
                .sorted_by(|a, b| cost(a).total_cmp(&cost(b)))
                .find(|own| self.is_met_by(&own.system))
        };
        let flag = |(flag, _, cost): &Limit, solution| format!("{flag} {}", cost(solution).ceil());
        let alone = |limit @ &(_, place, cost): &Limit| {
            let mut limits = self.limits;
            *place(&mut limits) = f64::INFINITY;
            Some(flag(limit, cheapest(limits, &cost)?))
        };
        let mut ways: Vec<_> = LIMITS.iter().filter_map(alone).collect();
        // No single limit is to blame, so take the solution that exceeds them by the least.
        let excess = |own: &Solution| {
            LIMITS
                .iter()
                .map(|(_, place, cost)| (cost(own) / place(&mut { self.limits }).max(1.0)).max(1.0))
                .product()
        };
        if ways.is_empty()
            && let Some(solution) = cheapest(UNLIMITED, &excess)
        {
            let exceeded = LIMITS
                .iter()
                .filter(|(_, place, cost)| cost(solution) > *place(&mut { self.limits }));
            ways.push(exceeded.map(|limit| flag(limit, solution)).join(" with "));
        }
        format!("What lifts it: {}.", ways.join(", or "))
    }
}
