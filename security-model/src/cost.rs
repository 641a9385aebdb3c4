//! What a proof costs, from its shape alone: an average over where the queries fall.

use serde::Serialize;

use crate::{Field, Hash, System};

/// Bytes of a Merkle node, in every leg.
const NODE: f64 = 32.0;
/// What Plonky3's three domain separators and a leg's seed add to a transcript, in elements.
const SEPARATORS: f64 = 200.0;

/// Expected costs. A hash call is one Poseidon2 permutation, or one compression of a byte hash.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// The whole proof, in frisk's format.
    pub proof_bytes: f64,
    /// The verifier's hash calls, per leg.
    pub verifier_calls: Vec<f64>,
    /// The prover's hash calls in all legs, grinding included.
    pub prover_calls: f64,
    /// An estimate of the tuned verifier's peak RAM on a 32-bit core.
    pub ram_bytes: f64,
}

/// One Merkle tree of a leg.
struct Tree {
    levels: usize,
    /// Elements in a leaf, salt included.
    leaf: f64,
    /// Those of them that a proof leaves out if all queries in the leaf fall in one place.
    omitted: f64,
    /// log2 of the places in a leaf.
    log_arity: usize,
}

impl Tree {
    /// The chance that no query falls under `nodes` given nodes of the level with 2^`level`.
    fn untouched(level: usize, nodes: f64, queries: f64) -> f64 {
        (1.0 - nodes / (level as f64).exp2()).powf(queries)
    }

    /// The nodes of a level that some query's path goes through.
    fn touched(level: usize, queries: f64) -> f64 {
        (level as f64).exp2() * (1.0 - Self::untouched(level, 1.0, queries))
    }

    /// The elements of all opened leaves that a proof carries.
    fn sent(&self, queries: f64) -> f64 {
        let (places, level) = ((self.log_arity as f64).exp2(), self.levels + self.log_arity);
        let alone =
            Self::untouched(level, places - 1.0, queries) - Self::untouched(level, places, queries);
        Self::touched(self.levels, queries) * self.leaf
            - (level as f64).exp2() * alone * self.omitted
    }

    /// A node is sent if no path goes through it and one goes through its sibling.
    fn siblings(&self, queries: f64) -> f64 {
        let sent =
            |level| Self::untouched(level, 1.0, queries) - Self::untouched(level, 2.0, queries);
        (1..=self.levels).map(|level| (level as f64).exp2() * sent(level)).sum()
    }
}

/// The trees of one leg, which are the same for every hash.
struct Leg<'a> {
    system: &'a System,
    /// Bytes of a field element.
    element: f64,
    queries: f64,
    trees: Vec<Tree>,
}

impl<'a> Leg<'a> {
    fn new(system: &'a System) -> Self {
        let protocol = system.protocol();
        let (element, salt) = if protocol.field == Field::Goldilocks { (8.0, 3) } else { (4.0, 5) };
        let salt = if protocol.zero_knowledge { salt } else { 0 };
        let (extension, mut levels) = (protocol.extension_degree, system.log_domain());

        let mut trees = Vec::new();
        let mask = protocol.zero_knowledge.then_some((1, extension));
        for (matrices, columns) in
            [(1, system.air().columns), (system.quotient_chunks(), extension)]
                .into_iter()
                .chain(mask)
        {
            let leaf = (matrices * (columns + system.random_codewords() + salt)) as f64;
            trees.push(Tree { levels, leaf, omitted: 0.0, log_arity: 0 });
        }
        for log_arity in system.log_fold_arities() {
            levels -= log_arity;
            let leaf = ((extension << log_arity) + salt) as f64;
            trees.push(Tree { levels, leaf, omitted: extension as f64, log_arity });
        }
        Self { system, element, queries: protocol.queries as f64, trees }
    }

    /// The bits of each grinding witness in a leg.
    fn grinding(&self) -> impl Iterator<Item = usize> {
        let grinding = self.system.protocol().grinding;
        let folds = self.system.log_fold_arities().map(move |_| grinding.commit);
        [grinding.ood, grinding.batch, grinding.query]
            .into_iter()
            .chain(folds)
            .filter(|&bits| bits > 0)
    }

    fn claimed_elements(&self) -> f64 {
        (self.system.batched_openings() * self.system.protocol().extension_degree) as f64
    }

    /// What the transcript absorbs of a leg: everything but the openings.
    fn absorbed_bytes(&self) -> f64 {
        let protocol = self.system.protocol();
        let final_poly = (protocol.final_poly_len.get() * protocol.extension_degree as u64) as f64;
        let elements = self.claimed_elements() + final_poly + self.grinding().count() as f64;
        elements * self.element + NODE * self.trees.len() as f64
    }

    fn bytes(&self) -> f64 {
        let opening = |tree: &Tree| {
            tree.sent(self.queries) * self.element + NODE * tree.siblings(self.queries)
        };
        // A leg states its length and its query positions.
        4.0 * (1.0 + self.queries)
            + self.absorbed_bytes()
            + self.trees.iter().map(opening).sum::<f64>()
    }

    fn calls(hash: Hash, bytes: f64) -> f64 {
        match hash {
            Hash::Poseidon2 => (bytes / NODE).ceil(),
            // Blake3 joins its 1024-byte chunks in a tree; SHA-256 pads.
            Hash::Blake3 => (bytes / 64.0).ceil() + (bytes / 1024.0).ceil() - 1.0,
            Hash::Sha256 => ((bytes + 9.0) / 64.0).ceil(),
        }
    }

    /// The calls to hash the nodes that `count` gives for each level of every tree.
    fn tree_calls(&self, hash: Hash, count: impl Fn(usize) -> f64) -> f64 {
        let per_node = if hash == Hash::Sha256 { 2.0 } else { 1.0 };
        let calls = |tree: &Tree| {
            count(tree.levels) * Self::calls(hash, tree.leaf * self.element)
                + per_node * (0..tree.levels).map(&count).sum::<f64>()
        };
        self.trees.iter().map(calls).sum()
    }

    fn verifier_calls(&self, hash: Hash) -> f64 {
        let digest = self.system.air().statement_hash.map_or(0, |own| own.digest) as f64;
        let absorbed = self.absorbed_bytes() + (SEPARATORS + 4.0 * digest) * self.element;
        let squeezes = (self.trees.len() + self.grinding().count()) as f64
            + self.queries * self.element / NODE;
        self.tree_calls(hash, |level| Tree::touched(level, self.queries))
            + Self::calls(hash, absorbed)
            + squeezes
    }

    fn prover_calls(&self, hash: Hash) -> f64 {
        self.tree_calls(hash, |level| (level as f64).exp2())
            + self.grinding().map(|bits| (bits as f64).exp2()).sum::<f64>()
    }

    /// The scratch memory holds the claimed values, the final polynomial, a few values and a node
    /// per query, and one leaf. The rest is stack and static data, fitted to the committed results.
    fn ram_bytes(&self) -> f64 {
        let (protocol, air) = (self.system.protocol(), self.system.air());
        let extension = protocol.extension_degree as f64 * self.element;
        let blake3 = if protocol.legs.contains(&Hash::Blake3) { 2_100.0 } else { 0.0 };
        // The narrow layout, whose degree is 4, holds round constants and several whole states.
        let narrow = air.statement_hash.filter(|_| air.degree > 3);
        let lanes = narrow.map_or(0, |own| 2 * own.digest + own.capacity) as f64;
        let stack = 6_800.0 + blake3 + 7.0 * lanes * extension;
        let queries = self.queries.min((self.system.log_domain() as f64).exp2());
        let leaf = self.trees.iter().map(|tree| tree.leaf).fold(0.0, f64::max);
        stack
            + (self.claimed_elements() + leaf) * self.element
            + protocol.final_poly_len.get() as f64 * extension
            + queries * (2.0 * extension + NODE + 8.0)
    }
}

impl System {
    /// What a proof is expected to cost.
    pub fn cost(&self) -> Cost {
        const HEADER: f64 = 40.0;
        let (leg, legs) = (Leg::new(self), &self.protocol().legs);
        let nullifier = self.air().statement_hash.map_or(0, |own| own.digest) as f64 * leg.element;
        Cost {
            proof_bytes: HEADER + nullifier + legs.len() as f64 * leg.bytes(),
            verifier_calls: legs.iter().map(|&hash| leg.verifier_calls(hash)).collect(),
            prover_calls: legs.iter().map(|&hash| leg.prover_calls(hash)).sum(),
            ram_bytes: leg.ram_bytes(),
        }
    }
}
