//! One leg on the wire: first what the transcript absorbs, in its order, then the openings.

use alloc::vec::Vec;

use p3_commit::ExtensionMmcs;
use p3_field::ExtensionField;
use p3_fri::{BatchMultiOpening, CommitPhaseMultiStep, FriProof};
use p3_uni_stark::{Commitments, OpenedValues};

use super::shape::{Batch, Shape};
use super::words::{Reader, Word, write_elements, write_extensions};
use crate::field::BaseField;
use crate::leg::Tree;
use crate::rejection::Reason;

/// Claimed values of one batch, per matrix and opening point.
type Claims<E> = Vec<Vec<Vec<E>>>;
type Fri<F, E, T> = FriProof<E, ExtensionMmcs<F, E, T>, F, Vec<BatchMultiOpening<F, T>>>;

/// The parts of a Plonky3 proof that the config does not fix.
pub(crate) struct Body<F: BaseField, E: ExtensionField<F>, T: Tree<F>> {
    pub commitments: Commitments<T::Commitment>,
    pub ood_witness: F,
    pub claims: OpenedValues<E>,
    /// The claimed values of the random codewords, per batch.
    pub codeword_claims: Vec<Claims<E>>,
    pub fri: Fri<F, E, T>,
}

impl<F: BaseField, E: ExtensionField<F>, T: Tree<F>> Body<F, E, T> {
    pub fn read(shape: &Shape, reader: &mut Reader<'_>) -> Result<Self, Reason> {
        let grinding = shape.params.grinding;
        let root = |reader: &mut Reader<'_>| T::Node::read(reader).map(T::commitment);
        let witness = |reader: &mut Reader<'_>, bits| match bits {
            0 => Ok(F::ZERO),
            _ => reader.element(),
        };

        let commitments = Commitments {
            trace: root(reader)?,
            quotient_chunks: root(reader)?,
            random: shape.mask.map(|_| root(reader)).transpose()?,
        };
        let ood_witness = witness(reader, grinding.ood)?;

        let mut codeword_claims = Vec::new();
        let mut claims = |batch: Batch| {
            let mut values = Vec::with_capacity(batch.matrices * batch.points);
            codeword_claims.push(reader.repeat(batch.matrices, |reader| {
                reader.repeat(batch.points, |reader| {
                    values.push(reader.extensions::<F, E>(batch.columns)?);
                    reader.extensions::<F, E>(shape.codewords)
                })
            })?);
            Ok(values)
        };
        let random = shape.mask.map(&mut claims).transpose()?.and_then(|mut values| values.pop());
        let [trace_local, trace_next] =
            claims(shape.trace)?.try_into().map_err(|_| Reason::Shape)?;
        let claims = OpenedValues {
            trace_local,
            trace_next: Some(trace_next),
            preprocessed: None,
            quotient_chunks: claims(shape.quotient)?,
            random,
        };

        let batch_pow_witness = witness(reader, grinding.batch)?;
        let mut commit_pow_witnesses = Vec::with_capacity(shape.log_arities.len());
        let commit_phase_commits = reader.repeat(shape.log_arities.len(), |reader| {
            let commitment = root(reader)?;
            commit_pow_witnesses.push(witness(reader, grinding.commit)?);
            Ok(commitment)
        })?;
        let final_poly = reader.extensions::<F, E>(1 << shape.params.log_final_poly_len)?;
        let query_pow_witness = witness(reader, grinding.query)?;

        let mut input_openings = Vec::new();
        for batch in shape.batches() {
            let (opened_values, opening_proof) =
                Self::read_opening(shape, shape.log_domain, batch.matrices, reader, |reader| {
                    reader.elements(batch.columns + shape.codewords)
                })?;
            input_openings.push(BatchMultiOpening { opened_values, opening_proof });
        }
        let mut commit_phase_openings = Vec::new();
        let mut levels = shape.log_domain;
        for log_arity in &shape.log_arities {
            levels -= log_arity;
            // The verifier computes the value at the queried position itself.
            let (rows, opening_proof) = Self::read_opening(shape, levels, 1, reader, |reader| {
                reader.extensions::<F, E>((1 << log_arity) - 1)
            })?;
            let sibling_values = rows.into_iter().flatten().collect();
            commit_phase_openings.push(CommitPhaseMultiStep { sibling_values, opening_proof });
        }

        let fri = FriProof {
            batch_pow_witness,
            commit_phase_commits,
            commit_pow_witnesses,
            input_openings,
            commit_phase_openings,
            final_poly,
            query_pow_witness,
        };
        Ok(Self { commitments, ood_witness, claims, codeword_claims, fri })
    }

    /// Per query and matrix a row and its salt, then the siblings with their count.
    fn read_opening<Row>(
        shape: &Shape,
        levels: usize,
        matrices: usize,
        reader: &mut Reader<'_>,
        row: impl Fn(&mut Reader<'_>) -> Result<Row, Reason>,
    ) -> Result<(Vec<Vec<Row>>, T::MultiProof), Reason> {
        let mut salts = Vec::new();
        let rows = reader.repeat(shape.params.queries, |reader| {
            let mut query_salts = Vec::with_capacity(if T::SALT > 0 { matrices } else { 0 });
            let rows = reader.repeat(matrices, |reader| {
                let row = row(reader)?;
                if T::SALT > 0 {
                    query_salts.push(reader.elements(T::SALT)?);
                }
                Ok(row)
            })?;
            salts.push(query_salts);
            Ok(rows)
        })?;
        // Bounded before anything is allocated for it: a level has at most one sibling per query,
        // and one per pair of nodes.
        let count = u32::from_le_bytes(reader.bytes()?) as usize;
        if count > (0..levels).map(|level| shape.params.queries.min(1 << level)).sum() {
            return Err(Reason::Shape);
        }
        Ok((rows, T::opening(salts, reader.repeat(count, T::Node::read)?)))
    }

    pub fn write(&self, shape: &Shape, out: &mut Vec<u8>) {
        let Self { commitments, ood_witness, claims, codeword_claims, fri } = self;
        let grinding = shape.params.grinding;
        let witness = |out: &mut Vec<u8>, bits, witness: F| {
            if bits > 0 {
                write_elements(out, &[witness]);
            }
        };

        let Commitments { trace, quotient_chunks, random } = commitments;
        for commitment in [trace, quotient_chunks].into_iter().chain(random) {
            T::root(commitment).write(out);
        }
        witness(out, grinding.ood, *ood_witness);

        let mut codewords = codeword_claims.iter().flatten().flatten();
        let columns = claims.random.iter().chain([&claims.trace_local]).chain(&claims.trace_next);
        for values in columns.chain(&claims.quotient_chunks) {
            write_extensions::<F, E>(out, values);
            write_extensions::<F, E>(out, codewords.next().map_or(&[], Vec::as_slice));
        }

        witness(out, grinding.batch, fri.batch_pow_witness);
        for (commitment, &pow) in fri.commit_phase_commits.iter().zip(&fri.commit_pow_witnesses) {
            T::root(commitment).write(out);
            witness(out, grinding.commit, pow);
        }
        write_extensions::<F, E>(out, &fri.final_poly);
        witness(out, grinding.query, fri.query_pow_witness);

        for BatchMultiOpening { opened_values, opening_proof } in &fri.input_openings {
            for (query, rows) in opened_values.iter().enumerate() {
                for (matrix, row) in rows.iter().enumerate() {
                    write_elements(out, row);
                    write_elements(out, T::salt(opening_proof, query, matrix));
                }
            }
            Self::write_siblings(opening_proof, out);
        }
        for CommitPhaseMultiStep { sibling_values, opening_proof } in &fri.commit_phase_openings {
            for (query, row) in sibling_values.iter().enumerate() {
                write_extensions::<F, E>(out, row);
                write_elements(out, T::salt(opening_proof, query, 0));
            }
            Self::write_siblings(opening_proof, out);
        }
    }

    fn write_siblings(opening: &T::MultiProof, out: &mut Vec<u8>) {
        let siblings = T::siblings(opening);
        out.extend_from_slice(&(siblings.len() as u32).to_le_bytes());
        for node in siblings {
            node.write(out);
        }
    }
}
