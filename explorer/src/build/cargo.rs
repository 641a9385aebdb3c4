//! Runs cargo and the other programs that a build needs.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::settings::{self, Configs};
use crate::{files, note, progress};

const HEARTBEAT: Duration = Duration::from_secs(20);

/// Cargo in `folder`, without the variables that would change measured code.
pub fn command(folder: &Path) -> Command {
    let mut cargo = Command::new("cargo");
    for name in settings::variables() {
        cargo.env_remove(name);
    }
    cargo.current_dir(folder).args(["--color", "never"]).stdin(Stdio::null());
    cargo
}

/// `cargo build --release` in `folder`, with exactly these flags and its manifest's profile.
pub fn build(folder: &Path, target_dir: &Path, rustflags: &[String]) -> Result<Command> {
    let manifest = toml::from_slice(&files::read(&folder.join("Cargo.toml"))?)?;
    let mut cargo = command(folder);
    for antidote in Configs::of(folder).antidotes(&manifest) {
        cargo.args(["--config", &antidote]);
    }
    // This outranks all other flags.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", rustflags.join("\x1f"));
    cargo.args(["build", "--release", "--target-dir"]).arg(target_dir);
    Ok(cargo)
}

/// The standard output of a quick command.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output =
        command.stdin(Stdio::null()).output().with_context(|| format!("can't run {program}"))?;
    if !output.status.success() {
        bail!("{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Runs a slow command. Now and then it shows the command's latest line; if the command fails,
/// it shows the last lines and returns the most telling one.
pub fn run(command: &mut Command, what: &str) -> Result<()> {
    let program = command.get_program().display().to_string();
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().with_context(|| format!("can't run {program}"))?;
    let stderr = BufReader::new(child.stderr.take().expect("stderr is piped"));
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        stderr.split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line))
    });

    let (started, mut next_beat) = (Instant::now(), HEARTBEAT);
    let mut log: Vec<String> = Vec::new();
    loop {
        match lines.recv_timeout(next_beat.saturating_sub(started.elapsed())) {
            Ok(line) => log.push(String::from_utf8_lossy(&line).trim_end().to_owned()),
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => {
                let latest =
                    log.last().and_then(|line| line.trim().split(" (").next()).unwrap_or("");
                progress!("    {what}, {} s: {latest}", next_beat.as_secs());
                next_beat += HEARTBEAT;
            }
        }
    }
    let status = child.wait()?;
    if status.success() {
        return Ok(());
    }
    for line in &log[log.len().saturating_sub(25)..] {
        note!("    | {line:.200}");
    }
    match cause(&log) {
        Some(cause) => bail!("{cause}"),
        None => bail!("{program} ended with {status}"),
    }
}

/// The linker's first error, or else the first error or panic with its place, or else the last line.
fn cause(log: &[String]) -> Option<String> {
    let linker = log.iter().find_map(|line| Some(line.split_once("lld: error: ")?.1.to_owned()));
    let next_lines = log.iter().skip(1).map(|line| line.trim()).chain([""]);
    let first = log.iter().zip(next_lines).find_map(|(line, next)| {
        if let Some((_, place)) = line.split_once(" panicked at ") {
            return Some(format!("panic at {place} {next}"));
        }
        let message = line.strip_prefix("error")?.split_once(": ")?.1;
        Some(match next.strip_prefix("--> ") {
            Some(place) => format!("{message}, at {place}"),
            None => message.to_owned(),
        })
    });
    linker.or(first).or(log.last().cloned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_cause_is_the_first_error_and_not_cargo_s_summary() {
        for (log, cause) in [
            (
                "warning: x\nerror[E0425]: no `y`\n --> src/lib.rs:3:5\nerror: could not compile",
                "no `y`, at src/lib.rs:3:5",
            ),
            ("error: linking failed\n  = note: rust-lld: error: no room", "no room"),
            (
                "thread 'main' panicked at a.rs:1:1:\nboom\nnote: run with",
                "panic at a.rs:1:1: boom",
            ),
            ("Killed", "Killed"),
        ] {
            let log: Vec<_> = log.lines().map(str::to_owned).collect();
            assert_eq!(super::cause(&log).unwrap(), cause);
        }
    }
}
