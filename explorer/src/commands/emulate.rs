//! `frisk emulate`

use std::path::PathBuf;

use anyhow::{Context, Result};
use frisk_device::{Caller, Error, Profile};

use super::{Output, Verdict, print};
use crate::profile::{self, Profiled};
use crate::{files, note};

/// With room for debug information beside a full flash.
const MAX_MIB: u64 = 256;

#[derive(clap::Args)]
pub struct Args {
    /// Firmware for either of the RP2350's architectures
    #[arg(value_name = "FILE.elf")]
    elf: PathBuf,
    /// The function to measure: its symbol, its path or the end of that, or its address
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    function: String,
    /// Call it directly with these 32-bit arguments, instead of waiting for the firmware to call it
    #[arg(
        long,
        value_name = "N,N,..",
        value_delimiter = ',',
        value_parser = word,
        num_args = 0..=1,
        allow_negative_numbers = true
    )]
    args: Option<Vec<u32>>,
    /// Stop if reaching the call, or the call itself, takes more cycles than this
    #[arg(
        long,
        value_name = "N",
        default_value_t = 1_500_000_000,
        value_parser = clap::value_parser!(u64).range(1..)
    )]
    cycle_limit: u64,
    /// A folder for the tables and the flame graph
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

fn word(text: &str) -> Result<u32, &'static str> {
    let parsed = match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => text.parse().or_else(|_| text.parse().map(i32::cast_unsigned)),
    };
    parsed.map_err(|_| "not a 32-bit integer, such as 7, -1 or 0x20000000")
}

pub fn run(args: &Args) -> Result<Verdict> {
    let elf = files::read_at_most(&args.elf, MAX_MIB)?;
    let profile = match measure(&elf, args) {
        Ok(profile) => profile,
        Err(error @ (Error::Elf(_) | Error::Function(_))) => {
            return Err(error).context(args.elf.display().to_string());
        }
        Err(error) => {
            let advice = match error {
                Error::NotReached { .. } => {
                    "; raise --cycle-limit, or call it directly with --args"
                }
                Error::Unfinished { .. } => "; --cycle-limit raises it",
                _ => "",
            };
            note!("error: {error}{advice}");
            return Ok(Verdict::Failed);
        }
    };
    if let Caller::AtReset(reason) = &profile.caller {
        note!("called without start-up, on the data as the file has it: {reason}");
    }
    if let Some(reason) = &profile.rejection {
        note!("the call returned, but the workload did not accept its input: {reason}");
    }
    let profiles = [Profiled::new("", profile)];
    print(&profile::text(&profiles, args.output.format)?)?;
    if let Some(folder) = &args.out {
        profile::write(folder, &profiles)?;
        note!("the tables and the flame graph are in {}", folder.display());
    }
    Ok(Verdict::Fine)
}

fn measure(elf: &[u8], args: &Args) -> Result<Profile, Error> {
    let direct = |words| Profile::of_direct_call(elf, &args.function, words, args.cycle_limit);
    match &args.args {
        Some(words) => direct(words),
        None => match Profile::of_first_call(elf, &args.function, args.cycle_limit) {
            Err(never @ Error::NeverCalled { .. }) => {
                note!("{never}; calling it directly, with every argument 0");
                direct(&[])
            }
            result => result,
        },
    }
}
