//! Every length in a leg, worked out from the config.

use alloc::vec::Vec;

use p3_air::BaseAir;

use crate::config::{Config, Params};
use crate::statement::{DEGREE, Instance};

/// Matrices under one commitment.
#[derive(Clone, Copy)]
pub(crate) struct Batch {
    pub matrices: usize,
    /// Columns of each matrix, without random codewords.
    pub columns: usize,
    /// Out-of-domain points at which each matrix is opened.
    pub points: usize,
}

pub(crate) struct Shape {
    pub params: Params,
    /// The polynomial that masks the batched opening; only under hiding.
    pub mask: Option<Batch>,
    pub trace: Batch,
    pub quotient: Batch,
    /// Random codewords appended to every matrix.
    pub codewords: usize,
    /// log2 of the evaluation domain.
    pub log_domain: usize,
    /// log2 of the arity of each FRI round.
    pub log_arities: Vec<usize>,
}

impl Shape {
    pub fn of<I: Instance>(config: &Config<I>, extension_degree: usize) -> Self {
        let params = *config.params();
        let hiding = usize::from(config.hiding());
        let log_domain = config.log_committed_rows() + params.log_blowup;
        let log_final = params.log_blowup + params.log_final_poly_len;
        let extension = |matrices| Batch { matrices, columns: extension_degree, points: 1 };
        Self {
            params,
            mask: config.hiding().then(|| extension(1)),
            trace: Batch { matrices: 1, columns: config.statement().width(), points: 2 },
            quotient: extension((DEGREE + hiding - 1).next_power_of_two() << hiding),
            codewords: extension_degree * hiding,
            log_domain,
            log_arities: p3_fri::fold_schedule(&[log_domain], log_final, params.log_folding_arity),
        }
    }

    /// The commitments that FRI opens, in its order.
    pub fn batches(&self) -> impl Iterator<Item = Batch> {
        self.mask.into_iter().chain([self.trace, self.quotient])
    }
}
