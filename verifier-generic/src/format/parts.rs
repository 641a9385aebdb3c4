//! Where each part of a proof lies, for tools that look at one or change it.

use alloc::vec::Vec;
use core::ops::Range;

use super::openings::Queried;
use super::{Reader, VERSION, read_header};
use crate::config::Config;
use crate::field::BaseField;
use crate::rejection::{Reason, Stage};
use crate::statement::Instance;

const NODE: usize = 32;

/// A kind of part. A leg's parts follow in the order of its stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The leg's length.
    Length,
    /// The root of one tree.
    Commitment,
    /// A grinding witness.
    Witness,
    /// The values of one batch at the out-of-domain points.
    Claims,
    /// The coefficients of FRI's final polynomial.
    FinalPolynomial,
    /// The query positions.
    Positions,
    /// One opened leaf, with its salt.
    Leaf,
    /// The siblings of one tree's openings.
    Siblings,
}

/// A part that has any bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Located {
    /// Its leg, counted from 0.
    pub leg: usize,
    /// The stage that reads it.
    pub stage: Stage,
    /// What it is.
    pub part: Part,
    /// Its offsets in the proof.
    pub bytes: Range<usize>,
}

/// Every part after the header of a proof in the present format. It checks only the lengths.
pub fn parts<I: Instance>(config: &Config<I>, proof: &[u8]) -> Result<Vec<Located>, Reason> {
    let (_, mut reader) = read_header(config, proof)?;
    if reader.version != VERSION {
        return Err(Reason::Outdated);
    }
    let shape = &config.shape;
    let (grinding, element) = (shape.params.grinding, I::Field::BYTES);
    let (extension, witness) =
        (shape.extension_degree * element, |bits: usize| bits.min(1) * element);
    let mut parts = Vec::new();
    for leg in 0..config.legs {
        let mut next = |stage, part, len| {
            let start = proof.len() - reader.remaining();
            parts.extend((len > 0).then_some(Located {
                leg,
                stage,
                part,
                bytes: start..start + len,
            }));
            reader.take(len)
        };
        next(Stage::OutOfDomain, Part::Length, 4)?;
        for _ in shape.batches() {
            next(Stage::OutOfDomain, Part::Commitment, NODE)?;
        }
        next(Stage::OutOfDomain, Part::Witness, witness(grinding.ood))?;
        for batch in shape.batches() {
            next(Stage::OutOfDomain, Part::Claims, batch.claims() * extension)?;
        }
        next(Stage::Batching, Part::Witness, witness(grinding.batch))?;
        for _ in 0..shape.rounds {
            next(Stage::FoldCommitments, Part::Commitment, NODE)?;
            next(Stage::FoldCommitments, Part::Witness, witness(grinding.commit))?;
        }
        next(Stage::Queries, Part::FinalPolynomial, extension << shape.params.log_final_poly_len)?;
        next(Stage::Queries, Part::Witness, witness(grinding.query))?;
        let rest = next(Stage::Queries, Part::Positions, 4 * shape.params.queries)?;
        let positions = Reader { rest, version: VERSION }.positions(shape)?;

        let queried = Queried::new(&positions, 0, shape.log_domain, 0);
        for batch in shape.batches() {
            for _ in &queried.leaves {
                next(batch.stage, Part::Leaf, shape.leaf(&batch) * element)?;
            }
            next(batch.stage, Part::Siblings, queried.siblings() * NODE)?;
        }
        for (round, (queried, log_arity)) in (0..).zip(Queried::folds(shape, &positions)) {
            for leaf in &queried.leaves {
                let values = (1 << log_arity) - usize::from(leaf.other.is_none());
                next(Stage::Fold(round), Part::Leaf, values * extension + shape.salt * element)?;
            }
            next(Stage::Fold(round), Part::Siblings, queried.siblings() * NODE)?;
        }
    }
    reader.finish()?;
    Ok(parts)
}
