//! The member list: a commitment a line, in the order of the leaves.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use crate::text::{self, Limit};
use crate::{Error, Hashing, Identity};

/// Distinct commitments that fit their tree.
pub struct Members {
    pub(crate) hashing: Hashing,
    commitments: Vec<u8>,
}

impl Members {
    /// Reads a member list.
    pub fn read(hashing: Hashing, path: &Path) -> Result<Self, Error> {
        let fix = "check that it is the right file, or split the group";
        let bytes = Limit::LIST.read(&File::open(path)?, fix)?;
        let text = text::decode(&bytes)?;
        if Identity::is_in(&text) {
            return Err(Error::Secret);
        }
        let (mut commitments, mut lines) = (Vec::new(), Vec::new());
        for (line, digits) in text::lines(&text) {
            commitments.extend(hashing.parse(digits).map_err(|fault| Error::Line { line, fault })?);
            lines.push(line);
        }
        let members = Self { hashing, commitments };
        let mut seen = HashMap::with_capacity(lines.len());
        for (commitment, &line) in members.iter().zip(&lines) {
            if let Some(first) = seen.insert(commitment, line) {
                return Err(Error::Duplicate { line, first });
            }
        }
        match lines.len() {
            0 => Err(Error::Empty),
            count if count as u64 > 1 << hashing.tree_depth => {
                Err(Error::Full { members: count, depth: hashing.tree_depth })
            }
            _ => Ok(members),
        }
    }

    /// Each commitment.
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.commitments.chunks(self.hashing.digest_bytes())
    }
}
