//! `frisk completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Verdict, print};

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write them for
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: &Args) -> Result<Verdict> {
    // The generator would panic if it wrote to a closed pipe itself.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "frisk", &mut script);
    print(&String::from_utf8(script)?).map(|()| Verdict::Fine)
}
