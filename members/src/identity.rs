//! The identity file: a heading, and a secret seed.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;

use crate::Error;
use crate::text::{self, Limit};

const HEADING: &str = "frisk secret identity ";

/// The seed of a member's secret under every config. It has no `Debug`, so that it can't reach a
/// log by accident.
pub struct Identity([u8; 32]);

impl Identity {
    /// Draws an identity from the system's randomness into a new file that only its owner can read.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).map_err(Error::Randomness)?;
        // A temporary file is owner-only from the start, and gets its name only once it is whole.
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
        file.write_all(format!("{HEADING}1\n{}\n", hex::encode(seed)).as_bytes())?;
        file.as_file().sync_all()?;
        file.persist_noclobber(path).map_err(|failed| match failed.error.kind() {
            ErrorKind::AlreadyExists => Error::Exists,
            _ => failed.error.into(),
        })?;
        Ok(Self(seed))
    }

    /// Reads an identity file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let fix = "it is not an identity, so make one with `frisk identity new FILE`";
        let bytes = Limit::IDENTITY.read(&File::open(path)?, fix)?;
        let text = text::decode(&bytes).or(Err(Error::NotAnIdentity))?;
        let mut lines = text::lines(&text).map(|(_, line)| line);
        if !text::is_heading(lines.next().unwrap_or_default(), HEADING)? {
            return Err(Error::NotAnIdentity);
        }
        let mut seed = [0; 32];
        match (lines.next().and_then(|line| text::digits(line).ok()), lines.next()) {
            (Some(digits), None) if hex::decode_to_slice(digits, &mut seed).is_ok() => {
                Ok(Self(seed))
            }
            _ => Err(Error::DamagedIdentity),
        }
    }

    /// Whether a text holds an identity file, and so must not be shown.
    pub fn is_in(text: &str) -> bool {
        text.to_ascii_lowercase().contains(HEADING)
    }

    /// The secret seed.
    pub fn seed(&self) -> &[u8; 32] {
        &self.0
    }
}
