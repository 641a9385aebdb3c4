//! What each term was computed from, and by whose formula.

use serde::Serialize;

use crate::soundcalc::{Radius, Regime};
use crate::{Bits, Hash, Model, System, Term, plonky3};

/// Enough to work a term out again by hand, with the formula in `docs/security.md`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Derivation {
    /// The numbers that went in.
    pub inputs: String,
    /// Where the formula is from.
    pub source: &'static str,
}

impl System {
    /// The origin of one leg's term under one model.
    pub fn derivation(&self, hash: Hash, model: Model, term: Term) -> Derivation {
        let model = match model {
            Model::Proven if self.terms(hash, model) == self.terms(hash, Model::Johnson) => {
                Model::Johnson
            }
            Model::Proven => Model::UniqueDecoding,
            _ => model,
        };
        Derivation { inputs: self.inputs(hash, model, term), source: source(model, term) }
    }

    /// The commit term of each FRI round, under the models that count the rounds apart.
    pub fn fold_terms(&self, model: Model) -> Option<Vec<Bits>> {
        match model {
            Model::SoundcalcUdr => Some(Regime::new(self, Radius::Unique).folds()),
            Model::SoundcalcJbr => Some(Regime::new(self, Radius::Johnson).folds()),
            _ => None,
        }
    }

    fn inputs(&self, hash: Hash, model: Model, term: Term) -> String {
        let (protocol, air) = (self.protocol(), self.air());
        let (grinding, rows, blowup) = (protocol.grinding, self.committed_rows(), protocol.blowup);
        let field_bits = protocol.field.bits(protocol.extension_degree);
        let folds = self.fold_terms(model);
        let field = match folds {
            Some(_) => format!("|F| 2^{field_bits:.2}"),
            None => format!("|F| 2^{}", field_bits.floor()),
        };
        let round = match term {
            Term::Ali => format!("{field}, {} constraints", air.constraints),
            Term::Deep => format!(
                "{field}, k {rows}, degree {}, {} chunks, {} points, grinding {}",
                air.degree,
                self.quotient_chunks(),
                air.opening_points,
                grinding.ood
            ),
            Term::Batching => format!(
                "{field}, k {rows}, blowup {blowup}, {} openings, grinding {}",
                self.batched_openings(),
                grinding.batch
            ),
            Term::Commit => {
                let rounds = folds
                    .map(|folds| folds.iter().map(Bits::to_string).collect::<Vec<_>>().join(" "));
                format!(
                    "{field}, k {rows}, blowup {blowup}, arity {}, grinding {}{}",
                    protocol.folding_arity,
                    grinding.commit,
                    rounds.map(|rounds| format!(", rounds {rounds}")).unwrap_or_default()
                )
            }
            Term::Query => format!(
                "{} queries, blowup {blowup}, grinding {}",
                protocol.queries, grinding.query
            ),
            Term::CommitmentHash if air.hash_bits.is_some() => {
                return "hash_bits, as given".to_owned();
            }
            Term::CommitmentHash => {
                return format!(
                    "{hash} nodes of {:.1} bits",
                    2.0 * self.commitment_bits(hash).get()
                );
            }
            Term::StatementHash => {
                let (field, Some(own)) = (protocol.field, air.statement_hash) else {
                    return String::new();
                };
                return format!(
                    "digest {}, capacity {}: collision {}, preimage {}, inversion {}",
                    own.digest,
                    own.capacity,
                    own.collision(field),
                    own.preimage(field),
                    own.inversion(field)
                );
            }
        };
        match model {
            Model::Johnson => match plonky3::johnson_multiplicity(self, self.commitment_bits(hash))
            {
                Some(m) => format!("{round}, m {m}"),
                None => format!("{round}; k {rows} is too small for any radius"),
            },
            Model::SoundcalcJbr => {
                format!("{round}, gap {:.5}", Regime::new(self, Radius::Johnson).gap())
            }
            _ => round,
        }
    }
}

fn source(model: Model, term: Term) -> &'static str {
    let is_fri = matches!(term, Term::Batching | Term::Commit);
    match (model, term) {
        (Model::Quantum, Term::CommitmentHash) => "estimate: digest / 3",
        (Model::Quantum, Term::StatementHash) => "estimate: digest / 3, capacity / 2",
        (Model::Quantum, _) => "estimate: conjectured / 2",
        (_, Term::CommitmentHash) => "birthday bound",
        (_, Term::StatementHash) => "generic attacks",
        (Model::Legacy, Term::Query) => "p3-security, after ethSTARK",
        (Model::Conjectured, Term::Query) => "p3-security, after ePrint 2025/2010",
        (Model::Johnson, _) if is_fri => "p3-security, after ePrint 2026/2056",
        (Model::SoundcalcJbr, _) if is_fri => "soundcalc, after ePrint 2025/2055",
        (Model::SoundcalcUdr | Model::SoundcalcJbr, Term::Ali | Term::Deep) => {
            "soundcalc, after ePrint 2022/1216"
        }
        (Model::SoundcalcUdr | Model::SoundcalcJbr, _) => "soundcalc",
        _ => "p3-security",
    }
}
