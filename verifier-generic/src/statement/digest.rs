//! Digests, and the public inputs made of them.

use alloc::vec::Vec;
use core::ops::Deref;

use crate::field::BaseField;

/// The most elements a digest has with any [`super::Instance`].
pub(crate) const WIDEST: usize = 12;

/// A root, commitment, nullifier, scope or signal: `digest_width` field elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digest<F> {
    elements: [F; WIDEST],
    width: usize,
}

impl<F: BaseField> Digest<F> {
    /// Takes `width` elements from `element`.
    /// No config has more than 12, and any beyond those are left out.
    pub fn from_fn(width: usize, mut element: impl FnMut(usize) -> F) -> Self {
        let mut elements = [F::ZERO; WIDEST];
        let width = width.min(WIDEST);
        for (index, slot) in elements[..width].iter_mut().enumerate() {
            *slot = element(index);
        }
        Self { elements, width }
    }

    /// All zeros: an empty leaf.
    pub fn zero(width: usize) -> Self {
        Self::from_fn(width, |_| F::ZERO)
    }

    /// Hashes bytes to uniform field elements, by rejection from Blake3's output stream.
    /// `purpose` separates uses.
    #[doc(hidden)]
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

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        for element in self.iter() {
            out.extend_from_slice(&element.as_canonical_u64().to_le_bytes()[..F::BYTES]);
        }
    }

    /// Each element as its value in little-endian bytes. frisk prints these in hexadecimal.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        bytes
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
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
        &self.elements[..self.width.min(WIDEST)]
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

    /// Root, scope and signal, each element as its value in little-endian bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for digest in [&self.root, &self.scope, &self.signal] {
            digest.write(&mut bytes);
        }
        bytes
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (root, rest) = bytes.split_at_checked(bytes.len() / 3)?;
        let (scope, signal) = rest.split_at_checked(root.len())?;
        let context = Self {
            root: Digest::from_bytes(root)?,
            scope: Digest::from_bytes(scope)?,
            signal: Digest::from_bytes(signal)?,
        };
        context.has_width(context.root.len()).then_some(context)
    }

    /// Whether all three digests have `width` elements.
    #[doc(hidden)]
    pub fn has_width(&self, width: usize) -> bool {
        [&self.root, &self.scope, &self.signal].iter().all(|digest| digest.len() == width)
    }

    /// The AIR's public values: root, nullifier, scope, signal.
    #[doc(hidden)]
    pub fn public_values(&self, nullifier: &Digest<F>) -> Vec<F> {
        self.public(nullifier).collect()
    }

    pub(crate) fn public<'a>(&'a self, nullifier: &'a Digest<F>) -> impl Iterator<Item = F> {
        [&self.root, nullifier, &self.scope, &self.signal]
            .into_iter()
            .flat_map(|own| own.iter().copied())
    }
}
