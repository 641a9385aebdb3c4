//! Every length in a leg, worked out from the config. All of it can be a constant.

use p3_field::{PrimeField64, TwoAdicField};

use crate::config::{ConfigError, Grinding, LegKind, Params, max_grinding_bits};
use crate::field::BaseField;
use crate::rejection::Stage;
use crate::statement::{Instance, Layout, Statement};

/// Rows of the trace, before hiding doubles them.
///
/// Each query and each opening point reveals a combination of a column's masks, so a hiding trace
/// needs twice as many rows as there are of those (Plonky3's hiding budget).
#[doc(hidden)]
pub const fn trace_rows(
    layout: Layout,
    tree_depth: usize,
    queries: usize,
    extension_degree: usize,
    hiding: bool,
) -> usize {
    let block = layout.block_rows(tree_depth);
    let masks = (2 * (queries + 2 * extension_degree)).next_power_of_two();
    if hiding && masks > block { masks } else { block }
}

/// A salt has at least 128 bits: 5 elements of 31 bits, or 3 of just under 64.
pub(crate) const fn salt_elements<F: BaseField>() -> usize {
    if F::BYTES == 4 { 5 } else { 3 }
}

/// Matrices under one commitment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch {
    /// Where its openings are checked.
    pub stage: Stage,
    pub matrices: usize,
    /// Columns of each matrix, random codewords included.
    pub width: usize,
    /// Out-of-domain points at which each matrix is opened.
    pub points: usize,
}

impl Batch {
    /// Its values at the out-of-domain points.
    pub const fn claims(&self) -> usize {
        self.matrices * self.points * self.width
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub params: Params,
    pub extension_degree: usize,
    pub hiding: bool,
    /// log2 of the trace's rows, before hiding doubles them.
    pub log_rows: usize,
    /// The polynomial that masks the batched opening. Without hiding it has no matrix.
    pub mask: Batch,
    pub trace: Batch,
    pub quotient: Batch,
    /// Random codewords at the end of every matrix.
    pub codewords: usize,
    /// Elements after every opened row.
    pub salt: usize,
    /// log2 of the evaluation domain.
    pub log_domain: usize,
    /// Rounds of folding.
    pub rounds: usize,
}

impl Shape {
    /// Checks that a proof with these parameters can exist.
    pub const fn new<I: Instance>(params: Params, kind: LegKind) -> Result<Self, ConfigError> {
        let Params { queries, log_blowup, log_folding_arity, log_final_poly_len, .. } = params;
        let LegKind { extension_degree, hiding, .. } = kind;
        let statement = match Statement::<I>::new(params.digest_width, params.tree_depth) {
            Ok(statement) => statement,
            Err(error) => return Err(error),
        };
        if !matches!((queries, log_blowup, log_folding_arity), (1..=65536, 1..=16, 1..=16)) {
            return Err(ConfigError::Fri);
        }
        let rows = trace_rows(I::LAYOUT, params.tree_depth, queries, extension_degree, hiding);
        let (log_rows, hides) = (rows.trailing_zeros() as usize, hiding as usize);
        let log_height = log_rows + hides;
        if log_final_poly_len >= log_height {
            return Err(ConfigError::FinalPolyLen { height: 1 << log_height });
        }
        // Query positions have 32 bits.
        let most = if I::Field::TWO_ADICITY < 31 { I::Field::TWO_ADICITY } else { 31 };
        if log_height + log_blowup > most {
            return Err(ConfigError::Domain { most });
        }
        let most = max_grinding_bits(I::Field::ORDER_U64);
        let Grinding { query, commit, batch, ood } = params.grinding;
        if query > most || commit > most || batch > most || ood > most {
            return Err(ConfigError::Grinding { most });
        }

        let codewords = extension_degree * hides;
        let (width, chunks) = (
            extension_degree + codewords,
            (I::LAYOUT.degree() + hides - 1).next_power_of_two() << hides,
        );
        Ok(Self {
            params,
            extension_degree,
            hiding,
            log_rows,
            mask: Batch { stage: Stage::MaskOpening, matrices: hides, width, points: 1 },
            trace: Batch {
                stage: Stage::TraceOpening,
                matrices: 1,
                width: statement.columns() + codewords,
                points: 2,
            },
            quotient: Batch { stage: Stage::QuotientOpening, matrices: chunks, width, points: 1 },
            codewords,
            salt: hides * salt_elements::<I::Field>(),
            log_domain: log_height + log_blowup,
            rounds: (log_height - log_final_poly_len).div_ceil(log_folding_arity),
        })
    }

    pub const fn log_committed_rows(&self) -> usize {
        self.log_rows + self.hiding as usize
    }

    /// The commitments that FRI opens, in its order.
    pub fn batches(&self) -> impl Iterator<Item = Batch> + use<> {
        [self.mask, self.trace, self.quotient].into_iter().filter(|batch| batch.matrices > 0)
    }

    /// The values of all batches at the out-of-domain points.
    pub const fn claims(&self) -> usize {
        self.mask.claims() + self.trace.claims() + self.quotient.claims()
    }

    /// Elements in a leaf of a batch's tree.
    pub const fn leaf(&self, batch: &Batch) -> usize {
        batch.matrices * (batch.width + self.salt)
    }

    /// log2 of a round's arity. The last round folds what is left.
    pub const fn log_arity(&self, round: usize) -> usize {
        let most = self.params.log_folding_arity;
        let left = self.log_committed_rows() - self.params.log_final_poly_len - round * most;
        if left < most { left } else { most }
    }

    pub fn log_arities(&self) -> impl Iterator<Item = usize> {
        (0..self.rounds).map(|round| self.log_arity(round))
    }
}
