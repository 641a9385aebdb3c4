//! `frisk verify`

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use frisk_device::{Board, Emulator, Image, Link, Session, Streamed};
use frisk_verifier::Reason;

use super::Verdict;
use super::hardware::Hardware;
use super::members::{Config, print_digest};
use super::prove::Message;
use crate::experiment::Target;
use crate::measure::{Member, with_board_fix};
use crate::{files, note};

/// Above any proof that frisk can make.
const MAX_MIB: u64 = 1024;

#[derive(clap::Args)]
pub struct Args {
    /// A file from `frisk prove`
    proof: PathBuf,
    /// The group's root, from `frisk group root`
    #[arg(long)]
    root: String,
    #[command(flatten)]
    message: Message,
    /// Record the nullifier in this file, and refuse one that is there already
    #[arg(long, value_name = "FILE")]
    spent: Option<PathBuf>,
    /// Where to verify: `host`, `m33` or `hazard3`. A core gets the proof over its serial line
    #[arg(long, value_name = "TARGET", default_value = "host")]
    on: Target,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    config: Config,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let (settings, hashing) = args.config.load()?;
    let context = hashing.context(&args.root, &args.message.scope, &args.message.signal);
    let context =
        context.map_err(|fault| anyhow!("the root {fault}; take it from `frisk group root`"))?;
    let (proof, board) = (files::read_at_most(&args.proof, MAX_MIB)?, args.hardware.board());
    ensure!(board.is_none() || args.on != Target::Host, "a board needs --on m33 or --on hazard3");

    let outcome = match args.on.core() {
        // Whatever else this file is, it goes no further.
        _ if !frisk_verifier::format::starts_as_proof(&proof) => Err(Reason::NotAProof.to_string()),
        None => Member::new(&settings, args.on)?.verify(&context, &proof)?,
        Some(core) => {
            let image = Member::new(&settings, args.on)?.firmware(core)?;
            let input = [&[context.len() as u8][..], &context, &proof].concat();
            on_device(&image, board.as_ref(), &input, args.on)?
        }
    };
    let mut nullifier = match outcome {
        Ok(nullifier) => nullifier,
        Err(rejection) => {
            note!("rejected: {rejection}{}", hint(&rejection));
            return Ok(Verdict::Failed);
        }
    };
    nullifier.truncate(hashing.digest_bytes());
    if let Some(path) = &args.spent {
        let is_new = frisk_members::spend(path, &nullifier)
            .with_context(|| format!("can't record the nullifier in {}", path.display()))?;
        if !is_new {
            note!(
                "refused: this member has already signalled in this scope; {} has the nullifier",
                path.display()
            );
            return Ok(Verdict::Failed);
        }
    }
    print_digest(&nullifier)
}

fn on_device(
    image: &Image,
    board: Option<&Board>,
    input: &[u8],
    target: Target,
) -> Result<Result<Vec<u8>, String>> {
    fn stream(
        session: &mut Session<impl Link>,
        input: &[u8],
    ) -> Result<(Streamed, u32), frisk_device::Error> {
        Ok((session.stream(input)?, session.clock_hz()))
    }
    let (Streamed { cycles, outcome, .. }, clock_hz) = match board {
        None => stream(&mut Session::open(Emulator::new(image), image)?, input)?,
        Some(board) => board
            .run(image, |news| note!("{news}"), |session| stream(session, input))
            .map_err(|error| with_board_fix(error, board))?,
    };
    note!(
        "{} ({}) {} the proof in {cycles} cycles, {:.1} ms, without the time on the serial line",
        target.name(),
        if board.is_some() { "board" } else { "emulated" },
        if outcome.is_ok() { "accepted" } else { "rejected" },
        cycles as f64 * 1e3 / f64::from(clock_hz),
    );
    Ok(outcome)
}

/// What to do about a rejection, which comes as text from another program.
fn hint(rejection: &str) -> &'static str {
    let hints = [
        (Reason::NotAProof, "; give the file that `frisk prove` wrote"),
        (Reason::OtherConfig, "; give the --config that it was made with"),
        (Reason::Truncated, "; the file is cut short, so copy it again"),
        (Reason::TrailingBytes, "; the file is damaged, so copy it again"),
        (Reason::Constraints, "; it is not for this root, scope and signal"),
    ];
    hints
        .iter()
        .find(|(reason, _)| rejection.ends_with(&reason.to_string()))
        .map_or("", |own| own.1)
}
