//! An experiment's text, and errors that point into it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::node::normalize;
use crate::{embedded, files};

const MAX_MIB: u64 = 1;

/// A file or a built-in config.
#[derive(Debug)]
pub struct Source {
    /// The path as given, or the built-in name.
    pub label: String,
    /// `None` for a built-in config.
    pub path: Option<PathBuf>,
    pub text: String,
}

impl Source {
    /// Opens a built-in file of this [kind](embedded::configs) by its name, or else a file
    /// relative to `folder`.
    pub fn open(kind: &str, name: &Path, folder: &Path) -> Result<Arc<Self>, String> {
        let (path, given) = (folder.join(name), name.to_string_lossy());
        let is_named =
            |own: &str| own == given || normalize(own) == normalize(&given) && !path.is_file();
        if let Some((label, text)) = embedded::configs(kind).find(|(own, _)| is_named(own)) {
            return Ok(Arc::new(Self { label: label.into(), path: None, text: text.into() }));
        }
        let bytes = files::read_at_most(&path, MAX_MIB).map_err(|error| {
            let names = embedded::configs(kind).map(|(name, _)| name).join(", ");
            format!("{error:#}. Give a TOML file or a built-in name: {names}")
        })?;
        Self::decode(path, &bytes)
    }

    pub fn decode(path: PathBuf, bytes: &[u8]) -> Result<Arc<Self>, String> {
        let label = path.display().to_string();
        // A byte-order mark chooses between UTF-8 and UTF-16. Without one, UTF-16 reads as zeros.
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed || text.contains('\0') {
            return Err(format!("{label} is not UTF-8 text; save it as UTF-8"));
        }
        // A mistake would be reported with its line.
        if frisk_members::Identity::is_in(&text) {
            return Err(format!("{label} is a secret identity, not a TOML file"));
        }
        Ok(Arc::new(Self { label, path: Some(path), text: text.into_owned() }))
    }

    /// What the paths in it are relative to.
    pub fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// The file's stem, or the built-in name.
    pub fn stem(&self) -> String {
        let stem = self.path.as_deref().and_then(Path::file_stem);
        stem.map_or_else(|| self.label.clone(), |stem| stem.to_string_lossy().into_owned())
    }
}

/// A place in a source.
#[derive(Clone, Debug)]
pub struct Origin {
    pub source: Arc<Source>,
    pub offset: usize,
}

impl Origin {
    /// The line's number, from 1.
    pub fn line(&self) -> usize {
        self.source.text.bytes().take(self.offset).filter(|&byte| byte == b'\n').count() + 1
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { origin: self.clone(), message: message.into() }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.label, self.line())
    }
}

/// What is wrong, how to mend it, and where.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub origin: Origin,
    pub message: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.origin, self.message)?;
        let number = self.origin.line();
        let Some(line) = self.origin.source.text.lines().nth(number - 1) else { return Ok(()) };
        // A lone carriage return or a no-break space is often the mistake, and can't be seen.
        let is_invisible =
            |c: char| (c.is_control() || c.is_whitespace()) && !matches!(c, ' ' | '\t');
        let shown =
            |c: char| if is_invisible(c) { format!("<U+{:04X}>", u32::from(c)) } else { c.into() };
        write!(f, "\n{number:>6} | {}", line.chars().take(160).map(shown).join(""))
    }
}

impl std::error::Error for Diagnostic {}
