//! Why a proof was not accepted.

use core::fmt;

use p3_fri::verifier::FriError;
use p3_merkle_tree::MerkleTreeError;
use p3_uni_stark::VerificationError;

/// A verdict against a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rejection {
    /// The leg that failed, counted from 0. `None` if the fault lies outside the legs.
    pub leg: Option<usize>,
    /// The check that failed.
    pub reason: Reason,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.leg {
            Some(leg) => write!(f, "leg {}: {}", leg + 1, self.reason),
            None => self.reason.fmt(f),
        }
    }
}

impl core::error::Error for Rejection {}

impl From<Reason> for Rejection {
    fn from(reason: Reason) -> Self {
        Self { leg: None, reason }
    }
}

/// The check that a proof failed. Each variant's message is its description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Reason {
    #[error("the root, scope or signal does not have the configured digest width")]
    DigestWidth,
    #[error("this is not a frisk proof")]
    NotAProof,
    #[error("the proof has format version {0}, which this release does not read")]
    Version(u32),
    #[error("the proof was made for another config")]
    OtherConfig,
    #[error("the proof ends too early")]
    Truncated,
    #[error("bytes follow the end of the proof")]
    TrailingBytes,
    #[error("a field element is not below the modulus")]
    NonCanonical,
    #[error("the proof does not have the shape that the config fixes")]
    Shape,
    #[error("a grinding witness is wrong")]
    Grinding,
    #[error("an opening does not match its commitment")]
    Opening,
    #[error("the low-degree test fails")]
    LowDegree,
    #[error("the constraints do not hold")]
    Constraints,
    #[error("a challenge fell on the evaluation domain")]
    DegenerateChallenge,
}

impl Reason {
    /// Whether the proof was refused while being read, before any cryptographic check.
    pub const fn is_malformed(self) -> bool {
        !matches!(
            self,
            Self::Grinding
                | Self::Opening
                | Self::LowDegree
                | Self::Constraints
                | Self::DegenerateChallenge
        )
    }

    pub(crate) fn of(error: &VerificationError<PcsError>) -> Self {
        match error {
            VerificationError::InvalidOodPowWitness => Self::Grinding,
            VerificationError::OodEvaluationMismatch { .. } => Self::Constraints,
            VerificationError::OodPointInDomain => Self::DegenerateChallenge,
            VerificationError::InvalidOpeningArgument(error) => match error {
                FriError::InvalidPowWitness(_) => Self::Grinding,
                FriError::InputError(_) | FriError::CommitPhaseMmcsError(_) => Self::Opening,
                FriError::FinalPolyMismatch => Self::LowDegree,
                FriError::OpeningPointMatchesQueryPoint { .. } => Self::DegenerateChallenge,
                _ => Self::Shape,
            },
            _ => Self::Shape,
        }
    }
}

pub(crate) type PcsError = FriError<MerkleTreeError, MerkleTreeError>;
