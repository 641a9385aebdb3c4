//! Digests, and the public inputs made of them.

use alloc::vec::Vec;
use core::ops::Deref;

use crate::field::BaseField;

/// The most elements a digest has with any [`super::Instance`].
const WIDEST: usize = 12;

/// A root, commitment, nullifier, scope or signal: `digest_width` field elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digest<F> {
    elements: [F; WIDEST],
    width: usize,
}

impl<F: BaseField> Digest<F> {
    /// Takes `width` elements from `element`.
    ///
    /// # Panics
    /// If `width` is above 12, which no config allows.
    pub fn from_fn(width: usize, mut element: impl FnMut(usize) -> F) -> Self {
        let mut elements = [F::ZERO; WIDEST];
        for (index, slot) in elements[..width].iter_mut().enumerate() {
            *slot = element(index);
        }
        Self { elements, width }
    }

    /// All zeros: an empty leaf. Panics as [`Self::from_fn`] does.
    pub fn zero(width: usize) -> Self {
        Self::from_fn(width, |_| F::ZERO)
    }

    /// Hashes bytes to uniform field elements, by rejection from Blake3's output stream.
    /// `purpose` separates uses. Panics as [`Self::from_fn`] does.
    pub fn derive(width: usize, purpose: &str, bytes: &[u8]) -> Self {
        // Field and width go in too, or a secret revealed under one config would be the start of
        // the same seed's secret under another.
        let mut hasher = blake3::Hasher::new_derive_key(purpose);
        hasher.update(&F::ORDER_U64.to_le_bytes()).update(&[width as u8]).update(bytes);
        let mut stream = hasher.finalize_xof();
        let mut word = [0; 8];
        Self::from_fn(width, |_| {
            loop {
                stream.fill(&mut word[..F::BYTES]);
                if let Some(element) = F::from_canonical_bytes(&word[..F::BYTES]) {
                    break element;
                }
            }
        })
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut digest = Self::zero(0);
        for bytes in bytes.chunks(F::BYTES) {
            *digest.elements.get_mut(digest.width)? = F::from_canonical_bytes(bytes)?;
            digest.width += 1;
        }
        Some(digest)
    }
}

impl<F> Deref for Digest<F> {
    type Target = [F];

    fn deref(&self) -> &[F] {
        &self.elements[..self.width]
    }
}

/// The public inputs that the verifier supplies. The fourth, the nullifier, comes with the proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context<F> {
    /// The root of the group's tree.
    pub root: Digest<F>,
    /// The hash of the scope, within which a member has one nullifier.
    pub scope: Digest<F>,
    /// The hash of the signal. No constraint reads it: the transcript binds it.
    pub signal: Digest<F>,
}

impl<F: BaseField> Context<F> {
    /// Hashes a scope and a signal to the width of `root`.
    pub fn new(root: Digest<F>, scope: &[u8], signal: &[u8]) -> Self {
        Self {
            root,
            scope: Digest::derive(root.len(), "frisk scope", scope),
            signal: Digest::derive(root.len(), "frisk signal", signal),
        }
    }

    /// Root, scope and signal, with elements written as in a proof.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for digest in [&self.root, &self.scope, &self.signal] {
            crate::format::write_elements(&mut bytes, digest);
        }
        bytes
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (root, rest) = bytes.split_at(bytes.len() / 3);
        let (scope, signal) = rest.split_at(root.len());
        let context = Self {
            root: Digest::from_bytes(root)?,
            scope: Digest::from_bytes(scope)?,
            signal: Digest::from_bytes(signal)?,
        };
        context.has_width(context.root.len()).then_some(context)
    }

    /// Whether all three digests have `width` elements.
    pub fn has_width(&self, width: usize) -> bool {
        [&self.root, &self.scope, &self.signal].iter().all(|digest| digest.len() == width)
    }

    /// The AIR's public values: root, nullifier, scope, signal.
    pub fn public_values(&self, nullifier: &Digest<F>) -> Vec<F> {
        [&self.root[..], nullifier, &self.scope, &self.signal].concat()
    }
}
