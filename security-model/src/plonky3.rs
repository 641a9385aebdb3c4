//! The protocol's rounds, as `p3-security` counts them.

use p3_security::fri::{self, FriRegime};
use p3_security::proximity::{alpha_ldr_m, alpha_udr};
use p3_security::report::{
    ALI_LABEL, BATCH_LABEL, DEEP_LABEL, LDT_COMMIT_LABEL, LDT_LABEL, LDT_QUERY_LABEL,
};
use p3_security::{
    ErrorBits, GrindingSites, InstanceShape, LowDegreeTest, Regime, RegimeReport, StarkAirParams,
    stark,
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

/// FRI without any Johnson radius to try, for when only unique decoding is asked for.
struct UniqueOnly(FriRegime);

impl LowDegreeTest for UniqueOnly {
    fn log_blowup(&self) -> usize {
        self.0.log_blowup
    }

    fn proven_error_udr(&self, air: &StarkAirParams, shape: &InstanceShape) -> ErrorBits {
        self.0.proven_error_udr(air, shape)
    }

    fn best_ldr(&self, _: &StarkAirParams, _: &InstanceShape) -> Option<(usize, ErrorBits)> {
        None
    }

    fn conjectured_error(&self, shape: &InstanceShape) -> ErrorBits {
        self.0.conjectured_error(shape)
    }
}

pub(crate) fn unique_decoding(system: &System) -> Terms {
    let inputs @ Inputs { fri, air, shape, sites } = Inputs::of(system, Bits::ZERO);
    let report = stark::proven_security_report(&UniqueOnly(fri), &air, &shape, &[], &sites);
    let agreement = alpha_udr(shape.log_trace_length, fri.log_blowup, air.max_combo);
    inputs.proven(&report.udr, agreement, fri::commit_phase_error_udr(&fri, &shape))
}

/// Plonky3 picks the radius with the best total, so the terms depend on the `commitment` hash.
pub(crate) fn johnson(system: &System, commitment: Bits) -> Terms {
    let inputs @ Inputs { fri, air, shape, sites } = Inputs::of(system, commitment);
    let report = stark::proven_security_report(&fri, &air, &shape, &[], &sites).ldr;
    match report.as_ref().map(|report| (report, report.regime)) {
        Some((report, Regime::ListDecoding { m })) => {
            let commit = fri::commit_phase_error_ldr_m(&fri, &shape, m);
            inputs.proven(report, alpha_ldr_m(fri.log_blowup, m), commit)
        }
        // A trace of a few rows leaves no radius to choose.
        _ => Terms::from([(Term::Query, Bits::ZERO)]),
    }
}
