//! What the three files share: a limit on their size, and text however it was saved.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{Error, Fault};

/// The most bytes in a file, and that size in words.
pub(crate) struct Limit(u64, &'static str);

impl Limit {
    pub const IDENTITY: Self = Self(4 << 10, "4 KiB");
    /// Over three million digests of `pq128`.
    pub const LIST: Self = Self(256 << 20, "256 MiB");

    /// A file that is too large is refused unread. A pipe states no size, and is read to the limit.
    pub fn read(self, file: &File, fix: &'static str) -> Result<Vec<u8>, Error> {
        let Self(most, limit) = self;
        if file.metadata()?.len() <= most {
            let mut bytes = Vec::new();
            if file.take(most + 1).read_to_end(&mut bytes)? as u64 <= most {
                return Ok(bytes);
            }
        }
        Err(Error::TooLarge { limit, fix })
    }
}

/// Text as UTF-8, or as UTF-16 with a byte-order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed { Err(Error::Encoding) } else { Ok(text) }
}

/// The bytes that add `text` to a file with these contents. `encoding_rs` does not write UTF-16.
pub(crate) fn encode_like(contents: &[u8], text: &str) -> Vec<u8> {
    let unit = match Encoding::for_bom(contents) {
        Some((encoding, _)) if encoding == UTF_16LE => u16::to_le_bytes,
        Some((encoding, _)) if encoding == UTF_16BE => u16::to_be_bytes,
        _ => return text.into(),
    };
    text.encode_utf16().flat_map(unit).collect()
}

/// The lines that hold anything, by their numbers. Files that were joined have a mark in between.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let trimmed =
        text.lines().map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
    (1..).zip(trimmed).filter(|(_, line)| !line.is_empty())
}

pub(crate) fn digits(text: &str) -> Result<&str, Fault> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
    digits
        .bytes()
        .all(|byte| byte.is_ascii_hexdigit())
        .then_some(digits)
        .ok_or(Fault::NotHexadecimal)
}

/// Whether `line` is `heading`, in any case, and a version that this release reads.
pub(crate) fn is_heading(line: &str, heading: &str) -> Result<bool, Error> {
    match line.to_ascii_lowercase().strip_prefix(heading).and_then(|version| version.parse().ok()) {
        Some(version @ 2..) => Err(Error::Newer(version)),
        version => Ok(version == Some(1)),
    }
}
