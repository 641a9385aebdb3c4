//! The results of the accounting: labelled terms, and the one that binds.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Hash;

/// -log2 of an error probability. It displays rounded down, to two decimals.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Bits(f64);

impl Bits {
    /// No bound at all.
    pub const ZERO: Self = Self(0.0);

    /// A probability is at most 1, so anything below 0 bits is 0.
    pub fn new(bits: f64) -> Self {
        Self(if bits > 0.0 { bits } else { 0.0 })
    }

    /// The unrounded number.
    pub const fn get(self) -> f64 {
        self.0
    }

    /// The number as displayed.
    pub fn rounded_down(self) -> f64 {
        (self.0 * 100.0).floor() / 100.0
    }
}

impl Ord for Bits {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Bits {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Bits {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Bits {}

impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2}", self.rounded_down())
    }
}

/// Declares an enum with the names that files and output use for it.
macro_rules! named {
    ($(#[$doc:meta])* $enum:ident { $($(#[$variant_doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $enum {
            $($(#[$variant_doc])* #[serde(rename = $name)] $variant,)*
        }

        impl $enum {
            /// Every value, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in files and output.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl fmt::Display for $enum {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

named! {
    /// A set of assumptions under which bits are counted.
    Model {
        /// The ethSTARK formula. The conjectures behind it were refuted in 2025.
        Legacy = "legacy",
        /// Plonky3's random-words bound (ePrint 2025/2010).
        Conjectured = "conjectured",
        /// Proven, within the unique-decoding radius.
        UniqueDecoding = "unique_decoding",
        /// Proven, within the Johnson radius.
        Johnson = "johnson",
        /// The better of [`Self::UniqueDecoding`] and [`Self::Johnson`].
        Proven = "proven",
        /// A second opinion on [`Self::UniqueDecoding`], by soundcalc's formulas.
        SoundcalcUdr = "soundcalc_udr",
        /// A second opinion on [`Self::Johnson`], by soundcalc's formulas.
        SoundcalcJbr = "soundcalc_jbr",
        /// An estimate: the conjectured terms under generic quantum search.
        Quantum = "quantum",
    }
}

named! {
    /// One way to cheat.
    Term {
        /// The random combination of the constraints hides one that fails.
        Ali = "ali",
        /// A false quotient agrees at the out-of-domain point.
        Deep = "deep",
        /// The random combination of the openings hides one that is far from the code.
        Batching = "batching",
        /// A FRI fold brings a far word close to the code.
        Commit = "commit",
        /// Every query misses where the word is wrong.
        Query = "query",
        /// A collision in a leg's Merkle trees.
        CommitmentHash = "commitment_hash",
        /// A collision or preimage in the group's tree or the nullifier.
        StatementHash = "statement_hash",
    }
}

/// The terms of one leg under one model. A term that the model does not have is absent.
pub type Terms = BTreeMap<Term, Bits>;

/// A level of security, and the term that sets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    /// The level.
    pub bits: Bits,
    /// The weakest term.
    pub binding: Term,
}

impl Bound {
    /// Rounds combine by minimum.
    pub(crate) fn of_leg(terms: impl IntoIterator<Item = (Term, Bits)>) -> Self {
        let weakest = terms.into_iter().min_by_key(|&(_, bits)| bits);
        let (binding, bits) = weakest.unwrap_or((Term::Query, Bits::ZERO));
        Self { bits, binding }
    }
}

/// Every term of one leg.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LegReport {
    /// The leg's hash.
    pub hash: Hash,
    /// Its terms under each model, with the statement's hash, which all legs share.
    pub terms: BTreeMap<Model, Terms>,
}

impl LegReport {
    /// The security of this leg alone.
    pub fn bound(&self, model: Model) -> Bound {
        Bound::of_leg(
            self.terms.get(&model).into_iter().flatten().map(|(&term, &bits)| (term, bits)),
        )
    }
}

/// Every term of every leg.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// Whether proofs hide the witness.
    pub zero_knowledge: bool,
    /// The legs, in the config's order.
    pub legs: Vec<LegReport>,
}

impl Report {
    /// The security of the whole system.
    ///
    /// Legs have independent transcripts, so a cheat can attack them one after the other: their
    /// work adds, and their bits don't. The strongest leg counts.
    pub fn bound(&self, model: Model) -> Bound {
        let legs = self.legs.iter().map(|leg| leg.bound(model));
        legs.max_by_key(|bound| bound.bits).unwrap_or(Bound::of_leg([]))
    }

    /// What is left if `broken` turns out to have no security at all.
    pub fn without(&self, broken: Hash, model: Model) -> Remainder {
        let standing = self.legs.iter().filter(|leg| leg.hash != broken);
        let terms = standing.filter_map(|leg| leg.terms.get(&model));
        let proof = |terms: &Terms| {
            let own = terms.iter().filter(|(term, _)| **term != Term::StatementHash);
            own.map(|(_, &bits)| bits).min()
        };
        let statement = terms.clone().find_map(|terms| terms.get(&Term::StatementHash).copied());
        let proof = terms.filter_map(proof).max().unwrap_or(Bits::ZERO);
        let system = match statement {
            Some(_) if broken == Hash::Poseidon2 => Bits::ZERO,
            Some(statement) => proof.min(statement),
            None => proof,
        };
        Remainder { proof, system }
    }
}

/// The security that outlives one hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Remainder {
    /// Of the other legs, as proofs that the constraints hold.
    pub proof: Bits,
    /// Of the whole. The tree and the nullifier are Poseidon2 in every leg, and fall with it.
    pub system: Bits,
}
