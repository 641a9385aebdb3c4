//! A protocol over an AIR, checked, and what follows from the two.

use crate::hashes::{quantum_collision, quantum_search};
use crate::soundcalc::{Radius, Regime};
use crate::{
    Air, Bits, Bound, Field, Hash, LegReport, Model, PowerOfTwo, Protocol, Report, Term, Terms,
    plonky3,
};

/// Why a protocol and an AIR don't go together. Each variant's message is its description.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Impossible {
    #[error("{field} has no extension of degree {degree}; use {}, {} or {}", .offered[0], .offered[1], .offered[2])]
    Extension { field: Field, degree: usize, offered: [usize; 3] },
    #[error("{rows} committed rows at this blowup need a domain of 2^{log_domain} points, and {field} has 2^{}; lower the blowup or the rows, or use Goldilocks", .field.two_adicity())]
    Domain { field: Field, rows: u64, log_domain: usize },
    #[error("FRI needs something to fold: with {rows} committed rows, use a final length of at most {}", .rows / 2)]
    FinalPolyLen { rows: u64 },
    #[error("{0}")]
    Degenerate(&'static str),
}

/// A protocol and an AIR that go together.
#[derive(Clone, Debug, PartialEq)]
pub struct System {
    protocol: Protocol,
    air: Air,
}

impl System {
    /// Checks that a STARK with these parameters can exist.
    pub fn new(protocol: Protocol, air: Air) -> Result<Self, Impossible> {
        let Protocol { field, extension_degree: degree, .. } = protocol;
        let offered = field.extension_degrees();
        if !offered.contains(&degree) {
            return Err(Impossible::Extension { field, degree, offered });
        }
        if protocol.legs.is_empty() {
            return Err(Impossible::Degenerate("there must be at least one leg"));
        }
        if protocol.blowup.log() == 0 || protocol.folding_arity.log() == 0 {
            return Err(Impossible::Degenerate("blowup and folding arity must be at least 2"));
        }
        let counts =
            [protocol.queries, air.columns, air.constraints, air.degree, air.opening_points];
        if counts.iter().any(|count| !(1..=1 << 28).contains(count)) || air.rows.log() > 32 {
            return Err(Impossible::Degenerate(
                "queries and the AIR's sizes must be from 1 to 2^28",
            ));
        }
        let system = Self { protocol, air };
        let (rows, log_domain) = (system.committed_rows().get(), system.log_domain());
        if log_domain > field.two_adicity() {
            return Err(Impossible::Domain { field, rows, log_domain });
        }
        if system.protocol.final_poly_len.get() >= rows {
            return Err(Impossible::FinalPolyLen { rows });
        }
        Ok(system)
    }

    /// The proof system's parameters.
    pub fn protocol(&self) -> &Protocol {
        &self.protocol
    }

    /// The AIR's shape.
    pub fn air(&self) -> &Air {
        &self.air
    }

    fn hiding(&self) -> usize {
        usize::from(self.protocol.zero_knowledge)
    }

    /// The degree bound of a committed column: hiding doubles the rows.
    pub fn committed_rows(&self) -> PowerOfTwo {
        PowerOfTwo::from_log(self.air.rows.log() + self.hiding())
    }

    /// log2 of the evaluation domain.
    pub fn log_domain(&self) -> usize {
        self.committed_rows().log() + self.protocol.blowup.log()
    }

    /// The pieces that the quotient is committed in.
    pub fn quotient_chunks(&self) -> usize {
        ((self.air.degree + self.hiding()).max(2) - 1).next_power_of_two() << self.hiding()
    }

    /// Random columns that hiding appends to each committed matrix.
    pub(crate) fn random_codewords(&self) -> usize {
        self.protocol.extension_degree * self.hiding()
    }

    /// The (column, point) pairs that FRI tests as one random combination.
    pub fn batched_openings(&self) -> usize {
        let extension_matrix = self.protocol.extension_degree + self.random_codewords();
        self.air.opening_points * (self.air.columns + self.random_codewords())
            + (self.quotient_chunks() + self.hiding()) * extension_matrix
    }

    /// The rows that hiding needs: twice the values that a proof opens of each column.
    pub fn rows_for_hiding(&self) -> u64 {
        2 * (self.protocol.queries + self.protocol.extension_degree * self.air.opening_points)
            as u64
    }

    /// Whether proofs hide the witness: commitments hide, and the masks outnumber the openings.
    pub fn is_zero_knowledge(&self) -> bool {
        self.protocol.zero_knowledge && self.air.rows.get() >= self.rows_for_hiding()
    }

    /// The collision bound on one leg's commitments.
    pub(crate) fn commitment_bits(&self, hash: Hash) -> Bits {
        self.air.hash_bits.unwrap_or(hash.collision_bits(self.protocol.field))
    }

    /// log2 of the arity of each FRI round. The last folds what is left.
    pub(crate) fn log_fold_arities(&self) -> impl Iterator<Item = usize> + use<> {
        let total = self.committed_rows().log() - self.protocol.final_poly_len.log();
        let most = self.protocol.folding_arity.log();
        (0..total).step_by(most).map(move |done| most.min(total - done))
    }

    /// The terms of one leg under one model.
    pub fn terms(&self, hash: Hash, model: Model) -> Terms {
        let mut commitment = self.commitment_bits(hash);
        let mut terms = match model {
            Model::Legacy => plonky3::legacy(self),
            Model::Conjectured => plonky3::conjectured(self),
            Model::UniqueDecoding => plonky3::unique_decoding(self),
            Model::Johnson => plonky3::johnson(self, commitment),
            Model::Proven => {
                let [unique, johnson] =
                    [Model::UniqueDecoding, Model::Johnson].map(|own| self.terms(hash, own));
                return if johnson.values().min() > unique.values().min() {
                    johnson
                } else {
                    unique
                };
            }
            Model::SoundcalcUdr => Regime::new(self, Radius::Unique).terms(),
            Model::SoundcalcJbr => Regime::new(self, Radius::Johnson).terms(),
            // Fiat-Shamir makes cheating a round a search, grinding included.
            Model::Quantum => {
                commitment = quantum_collision(commitment);
                plonky3::conjectured(self)
                    .into_iter()
                    .map(|(term, bits)| (term, quantum_search(bits)))
                    .collect()
            }
        };
        terms.insert(Term::CommitmentHash, commitment);
        let statement = self.air.statement_hash.map(|hash| hash.bound(self.protocol.field, model));
        terms.extend(statement.map(|bits| (Term::StatementHash, bits)));
        terms
    }

    /// The leg that counts: legs differ only by their hash, so it is one with the strongest.
    pub fn strongest_leg(&self) -> Hash {
        let legs = self.protocol.legs.iter().copied();
        legs.max_by_key(|&hash| self.commitment_bits(hash)).expect("a system has a leg")
    }

    /// The security of the whole system under one model.
    pub fn bound(&self, model: Model) -> Bound {
        Bound::of_leg(self.terms(self.strongest_leg(), model))
    }

    /// Every term of every leg under every model.
    pub fn report(&self) -> Report {
        let leg = |&hash: &Hash| LegReport {
            hash,
            terms: Model::ALL.iter().map(|&model| (model, self.terms(hash, model))).collect(),
        };
        Report {
            zero_knowledge: self.is_zero_knowledge(),
            legs: self.protocol.legs.iter().map(leg).collect(),
        }
    }
}
