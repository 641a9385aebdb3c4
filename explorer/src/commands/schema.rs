//! `frisk schema`

use anyhow::Result;

use super::{Verdict, print};
use crate::experiment::schema;
use crate::files;

pub fn run() -> Result<Verdict> {
    print(&files::json(&schema::experiment())?).map(|()| Verdict::Fine)
}
