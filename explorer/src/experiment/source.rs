//! An experiment's text, and errors that point into it.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use crate::embedded;

const MAX_BYTES: u64 = 1 << 20;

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
        if let Some((label, text)) =
            embedded::configs(kind).find(|(own, _)| name.as_os_str() == *own)
        {
            return Ok(Arc::new(Self {
                label: label.to_owned(),
                path: None,
                text: text.to_owned(),
            }));
        }
        let path = folder.join(name);
        let label = path.display().to_string();
        let mut bytes = Vec::new();
        std::fs::File::open(&path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| {
                let names = embedded::configs(kind).map(|(name, _)| name).join(", ");
                format!("can't read {label}: {error}. Give a TOML file or a built-in name: {names}")
            })?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(format!("{label} is larger than 1 MiB; is it an experiment file?"));
        }
        // A byte-order mark chooses between UTF-8 and UTF-16.
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed {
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
