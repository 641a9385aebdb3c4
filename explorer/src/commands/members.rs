//! `frisk identity` and `frisk group`, and what they share with `prove` and `verify`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use frisk_members::{Hashing, Identity, Members};

use super::{Verdict, print};
use crate::experiment::{Experiment, Settings};
use crate::note;

#[derive(clap::Args)]
pub struct Config {
    /// A built-in config or a file. A group's members and verifiers must all use the same
    #[arg(long, default_value = "pq128", global = true)]
    config: PathBuf,
}

impl Config {
    pub fn load(&self) -> Result<(Settings, Hashing)> {
        let settings = Experiment::load_config(&self.config)?;
        let hashing =
            Hashing::new(settings.protocol.field, settings.digest_width, settings.tree_depth);
        Ok((settings, hashing.context("the config's digest fits no permutation")?))
    }
}

pub fn read_identity(path: &Path) -> Result<Identity> {
    Identity::read(path).with_context(|| format!("can't use {} as an identity", path.display()))
}

pub fn read_members(hashing: Hashing, path: &Path) -> Result<Members> {
    Members::read(hashing, path)
        .with_context(|| format!("can't use {} as a member list", path.display()))
}

pub fn print_digest(digest: &[u8]) -> Result<Verdict> {
    print(&(hex::encode(digest) + "\n")).map(|()| Verdict::Fine)
}

#[derive(clap::Args)]
pub struct IdentityArgs {
    #[command(subcommand)]
    action: IdentityAction,
    #[command(flatten)]
    config: Config,
}

#[derive(clap::Subcommand)]
enum IdentityAction {
    /// Make a secret identity, in a new file that only you can read
    New { file: PathBuf },
    /// Print the line that stands for an identity in a member list
    Commitment { file: PathBuf },
}

pub fn identity(args: &IdentityArgs) -> Result<Verdict> {
    let (_, hashing) = args.config.load()?;
    match &args.action {
        IdentityAction::New { file } => {
            Identity::create(file).with_context(|| format!("can't create {}", file.display()))?;
            note!(
                "{} holds your secret; `frisk identity commitment` gives the part to share",
                file.display()
            );
            Ok(Verdict::Fine)
        }
        IdentityAction::Commitment { file } => {
            print_digest(&hashing.commitment(&read_identity(file)?))
        }
    }
}

#[derive(clap::Args)]
pub struct GroupArgs {
    #[command(subcommand)]
    action: GroupAction,
    #[command(flatten)]
    config: Config,
}

#[derive(clap::Subcommand)]
enum GroupAction {
    /// Print the root of a group
    Root {
        /// A file with one commitment a line. Their order matters
        members: PathBuf,
    },
}

pub fn group(
    GroupArgs { action: GroupAction::Root { members }, config }: &GroupArgs,
) -> Result<Verdict> {
    print_digest(&read_members(config.load()?.1, members)?.root())
}
