//! The statement's hashes, with field and permutation chosen at run time.

use frisk_prover::Group;
use frisk_security::Field;
use frisk_verifier::field::BaseField;
use frisk_verifier::statement::*;

use crate::{Fault, Identity, Members, text};

/// What commitments and roots depend on. Configs that agree in these share them.
#[derive(Clone, Copy)]
pub struct Hashing {
    digest_width: usize,
    pub(crate) tree_depth: usize,
    digest_bytes: usize,
    is_in_field: fn(&[u8]) -> bool,
    commitment: fn(&Self, &Identity) -> Vec<u8>,
    root: fn(&Members) -> Vec<u8>,
    context: fn(&[u8], &str, &str) -> Option<Vec<u8>>,
}

impl Hashing {
    /// With the narrowest permutation that fits. `None` if none does, or for an impossible depth.
    pub fn new(field: Field, digest_width: usize, tree_depth: usize) -> Option<Self> {
        let candidates = match field {
            Field::BabyBear => {
                [Self::of::<BabyBearW16>, Self::of::<BabyBearW24>, Self::of::<BabyBearW32>]
            }
            Field::KoalaBear => {
                [Self::of::<KoalaBearW16>, Self::of::<KoalaBearW24>, Self::of::<KoalaBearW32>]
            }
            Field::Goldilocks => {
                [Self::of::<GoldilocksW8>, Self::of::<GoldilocksW12>, Self::of::<GoldilocksW16>]
            }
        };
        candidates.into_iter().find_map(|candidate| candidate(digest_width, tree_depth))
    }

    fn of<I: Instance>(digest_width: usize, tree_depth: usize) -> Option<Self> {
        Statement::<I>::new(digest_width, tree_depth).ok()?;
        Some(Self {
            digest_width,
            tree_depth,
            digest_bytes: digest_width * I::Field::BYTES,
            is_in_field: |bytes| Digest::<I::Field>::from_bytes(bytes).is_some(),
            commitment: |hashing, identity| {
                let statement = hashing.statement::<I>();
                let identity = frisk_prover::Identity::from_seed(&statement, identity.seed());
                identity.commitment(&statement).to_bytes()
            },
            root: |members| {
                let leaves = members.iter().filter_map(Digest::from_bytes).collect();
                let group = Group::new(&members.hashing.statement::<I>(), leaves);
                group.expect("the list was checked as it was read").root().to_bytes()
            },
            context: |root, scope, signal| {
                let root = Digest::<I::Field>::from_bytes(root)?;
                Some(Context::new(root, scope.as_bytes(), signal.as_bytes()).to_bytes())
            },
        })
    }

    fn statement<I: Instance>(&self) -> Statement<I> {
        Statement::new(self.digest_width, self.tree_depth).expect("`of` made it once")
    }

    /// Reads a digest from hexadecimal digits in either case, with or without `0x`.
    pub fn parse(&self, text: &str) -> Result<Vec<u8>, Fault> {
        let (digits, expected) = (text::digits(text.trim())?, 2 * self.digest_bytes);
        match hex::decode(digits) {
            Ok(bytes) if bytes.len() == self.digest_bytes => match (self.is_in_field)(&bytes) {
                true if bytes.iter().all(|&byte| byte == 0) => Err(Fault::Zero),
                true => Ok(bytes),
                false => Err(Fault::OutOfField),
            },
            _ => Err(Fault::Length { found: digits.len(), expected }),
        }
    }

    /// The leaf that stands for an identity in a group.
    pub fn commitment(&self, identity: &Identity) -> Vec<u8> {
        (self.commitment)(self, identity)
    }

    /// The bytes of what a verifier supplies, for a root as text.
    pub fn context(&self, root: &str, scope: &str, signal: &str) -> Result<Vec<u8>, Fault> {
        (self.context)(&self.parse(root)?, scope, signal).ok_or(Fault::OutOfField)
    }

    /// The bytes of a digest.
    pub fn digest_bytes(&self) -> usize {
        self.digest_bytes
    }
}

impl Members {
    /// The root of the group's tree.
    pub fn root(&self) -> Vec<u8> {
        (self.hashing.root)(self)
    }
}
