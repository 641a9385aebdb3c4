//! The files of a Semaphore group: a member's [`Identity`], the list of [`Members`], and the
//! nullifiers that are [spent](spend). `docs/formats.md` describes them.
//!
//! Commitments, roots and nullifiers are a digest's bytes here, whatever the field.
//!
//! This crate exists only for the `frisk` program, and any release may change its interface. The
//! files' formats stay readable.

mod hashing;
mod identity;
mod list;
mod spent;
mod text;

pub use hashing::Hashing;
pub use identity::Identity;
pub use list::Members;
pub use spent::spend;

/// What is wrong with a file or a digest. No message quotes a line, which might be a secret.
/// Each variant's message is its description.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("it exists, and an identity is never overwritten; choose another name")]
    Exists,
    #[error("the system gives no randomness: {0}")]
    Randomness(getrandom::Error),
    #[error("it is not an identity; make one with `frisk identity new FILE`")]
    NotAnIdentity,
    #[error(
        "the identity is damaged: its second line must be its last, with 64 hexadecimal digits"
    )]
    DamagedIdentity,
    #[error("it is a secret identity; keep it to yourself, and list its commitment")]
    Secret,
    #[error("it is not a list of spent nullifiers; give one, or the name of a new file")]
    NotSpentList,
    #[error("it has format {0}, and this frisk reads 1; upgrade it")]
    Newer(u32),
    #[error("it is not UTF-8 text; save it as UTF-8")]
    Encoding,
    #[error("it is larger than {limit}; {fix}")]
    TooLarge { limit: &'static str, fix: &'static str },
    #[error("line {line} {fault}")]
    Line { line: usize, fault: Fault },
    #[error("line {line} repeats line {first}; list each member once")]
    Duplicate { line: usize, first: usize },
    #[error("it lists no member; add a line from `frisk identity commitment FILE` for each")]
    Empty,
    #[error(
        "the group is full: a tree of depth {depth} holds {} members, and there are {members}; \
         raise `tree_depth` in the config", 1_u64 << depth
    )]
    Full { members: usize, depth: usize },
}

/// Why text is no commitment, root or nullifier. Each variant's message is its description.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Fault {
    #[error("must be hexadecimal digits and nothing else")]
    NotHexadecimal,
    #[error("has {found} digits, not {expected}; it is cut short, or of another config")]
    Length { found: usize, expected: usize },
    #[error("is not in the field; it is mistyped, or of another config")]
    OutOfField,
    #[error("is zero, which stands for an empty leaf")]
    Zero,
}
