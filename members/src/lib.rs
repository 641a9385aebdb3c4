//! The files of a Semaphore group: a member's [`Identity`], the list of [`Members`], and the
//! nullifiers that are [spent](spend). `docs/formats.md` describes them.
//!
//! Commitments, roots and nullifiers are a digest's bytes here, whatever the field.

mod hashing;
mod identity;
mod list;
mod spent;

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

/// Text as UTF-8, or as UTF-16 with a byte-order mark.
fn decode(bytes: &[u8]) -> Result<std::borrow::Cow<'_, str>, Error> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed { Err(Error::Encoding) } else { Ok(text) }
}

/// The lines that hold anything, by their numbers. Files that were joined have a mark in between.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let trimmed =
        text.lines().map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
    (1..).zip(trimmed).filter(|(_, line)| !line.is_empty())
}

fn digits(text: &str) -> Result<&str, Fault> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
    digits
        .bytes()
        .all(|byte| byte.is_ascii_hexdigit())
        .then_some(digits)
        .ok_or(Fault::NotHexadecimal)
}

/// Whether `line` is `heading` and a version that this release reads.
fn is_heading(line: &str, heading: &str) -> Result<bool, Error> {
    match line.strip_prefix(heading).and_then(|version| version.parse().ok()) {
        Some(version @ 2..) => Err(Error::Newer(version)),
        version => Ok(version == Some(1)),
    }
}
