//! `frisk prove`

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use frisk_verifier::format::starts_as_proof;

use super::Verdict;
use super::members::{Config, read_identity, read_members};
use crate::experiment::Target;
use crate::measure::Member;
use crate::{files, note};

#[derive(clap::Args)]
pub struct Args {
    /// Your file from `frisk identity new`
    #[arg(long, value_name = "FILE")]
    identity: PathBuf,
    /// The member list
    #[arg(long, value_name = "MEMBERS")]
    group: PathBuf,
    #[command(flatten)]
    message: Message,
    /// The file for the proof
    #[arg(long, value_name = "PROOF")]
    out: PathBuf,
    /// Prove even with a config that is not hiding. Whoever sees the proof then has your secret
    #[arg(long)]
    reveal_secret: bool,
    #[command(flatten)]
    config: Config,
}

#[derive(clap::Args)]
pub struct Message {
    /// What the signal is about, such as a poll. A member has one nullifier in each scope
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub scope: String,
    /// What the member says, such as a vote
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub signal: String,
}

/// A slip in `--out` must not cost an identity.
fn may_be_replaced(path: &Path) -> bool {
    let mut start = Vec::new();
    let mut read = || std::fs::File::open(path)?.take(4).read_to_end(&mut start);
    !path.exists()
        || path.is_file() && read().is_ok() && (start.is_empty() || starts_as_proof(&start))
}

pub fn run(args: &Args) -> Result<Verdict> {
    let (settings, hashing) = args.config.load()?;
    ensure!(
        settings.protocol.zero_knowledge || args.reveal_secret,
        "this config is not hiding, so its proofs give your secret away; use one with \
         `zero_knowledge = true`, or accept that with --reveal-secret"
    );
    let (identity, members) = (read_identity(&args.identity)?, read_members(hashing, &args.group)?);
    let commitment = hashing.commitment(&identity);
    ensure!(
        members.iter().any(|member| member == commitment),
        "{} is not a member of {}; add the line from `frisk identity commitment`, with the same --config",
        args.identity.display(),
        args.group.display()
    );
    ensure!(
        may_be_replaced(&args.out),
        "{} exists and is not a proof; choose another --out",
        args.out.display()
    );

    let Message { scope, signal } = &args.message;
    let proof =
        Member::new(&settings, Target::Host)?.prove(&identity, &members, (scope, signal))?;
    files::write(&args.out, &proof)?;
    let warning = if settings.protocol.zero_knowledge { "" } else { ", and reveals your secret" };
    note!("{} has {} bytes{warning}", args.out.display(), proof.len());
    Ok(Verdict::Fine)
}
