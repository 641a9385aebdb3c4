//! Generic bounds on the hashes: each is taken to be as strong as a random function of its size.

use serde::{Deserialize, Serialize};

use crate::{Bits, Field, Hash, Model};

impl Hash {
    /// The birthday bound on a Merkle node.
    pub(crate) fn collision_bits(self, field: Field) -> Bits {
        Bits::new(match (self, field) {
            (Self::Poseidon2, Field::Goldilocks) => field.bits(4) / 2.0,
            (Self::Poseidon2, _) => field.bits(8) / 2.0,
            (Self::Blake3 | Self::Sha256, _) => 128.0,
        })
    }
}

/// A two-input hash made by truncating a permutation: the statement's tree and nullifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatementHash {
    /// Field elements in a digest, and in the secret.
    pub digest: usize,
    /// Lanes beside the two inputs, which the verifier fixes.
    pub capacity: usize,
}

impl StatementHash {
    /// The birthday bound. A collision gives one leaf two secrets, and so two nullifiers.
    pub(crate) fn collision(self, field: Field) -> Bits {
        Bits::new(field.bits(self.digest) / 2.0)
    }

    /// Trying inputs until one has a given digest.
    pub(crate) fn preimage(self, field: Field) -> Bits {
        Bits::new(field.bits(self.digest))
    }

    /// Running the permutation backwards from a digest until the fixed lanes come out right.
    pub(crate) fn inversion(self, field: Field) -> Bits {
        Bits::new(field.bits(self.capacity))
    }

    /// The cheapest of those attacks.
    pub fn bound(self, field: Field, model: Model) -> Bits {
        let (collision, search) =
            (self.collision(field), self.preimage(field).min(self.inversion(field)));
        match model {
            Model::Quantum => quantum_collision(collision).min(quantum_search(search)),
            _ => collision.min(search),
        }
    }
}

/// Grover's search takes the square root of the work.
pub(crate) fn quantum_search(classical: Bits) -> Bits {
    Bits::new(classical.get() / 2.0)
}

/// Brassard, Høyer and Tapp find a collision in the cube root of the digests, not the square root.
pub(crate) fn quantum_collision(classical: Bits) -> Bits {
    Bits::new(classical.get() * 2.0 / 3.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_capacity_binds_the_statement_s_hash() {
        let (field, hash) = (Field::BabyBear, StatementHash { digest: 7, capacity: 2 });
        let attacks = [hash.collision(field), hash.preimage(field), hash.inversion(field)];
        assert_eq!(attacks.map(Bits::rounded_down), [108.17, 216.34, 61.81]);
        assert_eq!(
            [Model::Proven, Model::Quantum].map(|model| hash.bound(field, model).rounded_down()),
            [61.81, 30.9]
        );
    }
}
