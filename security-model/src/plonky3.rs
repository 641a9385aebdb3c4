//! The protocol's rounds, as `p3-security` counts them.

use p3_security::fri::{self, FriRegime};
use p3_security::proximity::{LDR_M_CAP, alpha_ldr_m, alpha_udr, compute_upper_m};
use p3_security::report::{
    ALI_LABEL, BATCH_LABEL, DEEP_LABEL, LDT_COMMIT_LABEL, LDT_LABEL, LDT_QUERY_LABEL,
};
use p3_security::{
    ErrorBits, GrindingSites, InstanceShape, LowDegreeTest, RegimeReport, StarkAirParams, stark,
};

use crate::{Bits, Grinding, Protocol, System, Term, Terms};

struct Inputs {
    fri: FriRegime,
    air: StarkAirParams,
    shape: InstanceShape,
    sites: GrindingSites,
}

impl Inputs {
    /// Takes the protocol apart by name, so that a new parameter has to be accounted for.
    fn of(system: &System, commitment: Bits) -> Self {
        let &Protocol {
            field,
            extension_degree,
            queries,
            blowup,
            folding_arity,
            final_poly_len,
            grinding: Grinding { query, commit, batch, ood },
            // Counted per leg by the caller, and through the committed shape.
            legs: _,
            zero_knowledge: _,
        } = system.protocol();
        // p3-security sees no fold at all when the arity is above the domain's size over the final
        // length. There is one, of the arity that is left.
        let log_arity = if folding_arity.log() + final_poly_len.log() > system.log_domain() {
            system.committed_rows().log() - final_poly_len.log()
        } else {
            folding_arity.log()
        };
        Self {
            fri: FriRegime {
                log_blowup: blowup.log(),
                num_queries: queries,
                log_final_poly_len: final_poly_len.log(),
                max_log_arity: log_arity,
                commit_pow_bits: commit,
                query_pow_bits: query,
            },
            air: StarkAirParams {
                num_constraints: system.air().constraints,
                max_constraint_degree: system.air().degree,
                num_quotient_chunks: system.quotient_chunks(),
                max_combo: system.air().opening_points,
            },
            shape: InstanceShape {
                log_trace_length: system.committed_rows().log(),
                modulus_bits: field.bits(extension_degree).floor() as usize,
                collision_resistance: commitment.get().floor() as usize,
                num_batched_functions: system.batched_openings(),
            },
            sites: GrindingSites {
                out_of_domain: ood,
                batch_combination: batch,
                lookup_challenge: 0,
            },
        }
    }

    /// A proven report gives FRI as one term. This splits it into its two phases, where a wrong
    /// word passes one query with probability `agreement`.
    fn proven(&self, report: &RegimeReport, agreement: f64, commit: Option<ErrorBits>) -> Terms {
        let applies =
            report.terms().iter().any(|term| term.label == LDT_LABEL && term.bits.bits() > 0.0);
        let per_query = fri::query_phase_error(agreement, 1, 0).bits();
        let query = per_query * self.fri.num_queries as f64 + self.fri.query_pow_bits as f64;
        let mut terms = rounds(report);
        terms.insert(Term::Query, if applies { Bits::new(query) } else { Bits::ZERO });
        terms.extend(commit.map(|error| (Term::Commit, Bits::new(error.bits()))));
        terms
    }
}

fn rounds(report: &RegimeReport) -> Terms {
    let term = |label| match label {
        ALI_LABEL => Some(Term::Ali),
        DEEP_LABEL => Some(Term::Deep),
        BATCH_LABEL => Some(Term::Batching),
        LDT_COMMIT_LABEL => Some(Term::Commit),
        LDT_QUERY_LABEL => Some(Term::Query),
        _ => None,
    };
    report
        .terms()
        .iter()
        .filter_map(|own| Some((term(own.label)?, Bits::new(own.bits.bits()))))
        .collect()
}

pub(crate) fn legacy(system: &System) -> Terms {
    let Inputs { fri, air, shape, sites } = Inputs::of(system, Bits::ZERO);
    let report = stark::legacy_security_report(&fri, &air, &shape, &[], &sites);
    rounds(&report.expect("FRI has a legacy bound"))
}

pub(crate) fn conjectured(system: &System) -> Terms {
    let Inputs { fri, air, shape, sites } = Inputs::of(system, Bits::ZERO);
    rounds(&stark::conjectured_security_report(&fri, &air, &shape, &[], &sites))
}

/// FRI with one Johnson radius, by its multiplicity m, or with none.
struct AtRadius(FriRegime, Option<usize>);

impl LowDegreeTest for AtRadius {
    fn log_blowup(&self) -> usize {
        self.0.log_blowup
    }

    fn proven_error_udr(&self, air: &StarkAirParams, shape: &InstanceShape) -> ErrorBits {
        self.0.proven_error_udr(air, shape)
    }

    fn best_ldr(&self, air: &StarkAirParams, shape: &InstanceShape) -> Option<(usize, ErrorBits)> {
        self.1.map(|m| (m, fri::proven_error_ldr_m(&self.0, air, shape, m)))
    }

    fn conjectured_error(&self, shape: &InstanceShape) -> ErrorBits {
        self.0.conjectured_error(shape)
    }
}

pub(crate) fn unique_decoding(system: &System) -> Terms {
    let inputs @ Inputs { fri, air, shape, sites } = Inputs::of(system, Bits::ZERO);
    let report = stark::proven_security_report(&AtRadius(fri, None), &air, &shape, &[], &sites);
    let agreement = alpha_udr(shape.log_trace_length, fri.log_blowup, air.max_combo);
    inputs.proven(&report.udr, agreement, fri::commit_phase_error_udr(&fri, &shape))
}

impl Inputs {
    fn johnson_at(&self, m: usize) -> Terms {
        let Self { fri, air, shape, sites } = self;
        let report =
            stark::proven_security_report(&AtRadius(*fri, Some(m)), air, shape, &[], sites).ldr;
        let commit = fri::commit_phase_error_ldr_m(fri, shape, m);
        self.proven(&report.expect("one radius was given"), alpha_ldr_m(fri.log_blowup, m), commit)
    }

    /// The m that Plonky3 picks: the largest with the best total, the commitment hash included.
    ///
    /// Plonky3 tries up to a thousand. A larger m raises the query term and lowers all others, so
    /// bisection finds the same one where they cross.
    fn multiplicity(&self) -> Option<usize> {
        let most =
            compute_upper_m(1 << self.shape.log_trace_length, self.air.max_combo).min(LDR_M_CAP);
        let rising_and_falling = |m| {
            let mut terms = self.johnson_at(m);
            let cap = Bits::new(self.shape.collision_resistance as f64);
            (terms.remove(&Term::Query).map(|query| query.min(cap)), terms.into_values().min())
        };
        let (mut low, mut high) = (3, most);
        while low + 1 < high {
            let middle = low.midpoint(high);
            let (rising, falling) = rising_and_falling(middle);
            *(if rising <= falling { &mut low } else { &mut high }) = middle;
        }
        (low..=high).max_by_key(|&m| {
            let (rising, falling) = rising_and_falling(m);
            rising.min(falling)
        })
    }
}

/// `None` if the trace is too short to leave any radius.
pub(crate) fn johnson_multiplicity(system: &System, commitment: Bits) -> Option<usize> {
    Inputs::of(system, commitment).multiplicity()
}

pub(crate) fn johnson(system: &System, commitment: Bits) -> Terms {
    let inputs = Inputs::of(system, commitment);
    inputs.multiplicity().map_or(Terms::from([(Term::Query, Bits::ZERO)]), |m| inputs.johnson_at(m))
}
