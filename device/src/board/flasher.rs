//! Puts an image into a board's flash, with somebody else's tool.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use super::{PAUSE, Port};
use crate::Image;

/// How an image gets onto a board that is in its bootloader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flasher {
    /// Raspberry Pi's `picotool`, over USB.
    Picotool,
    /// `probe-rs`, through a debug probe.
    ProbeRs,
    /// Copying the UF2 file to the bootloader's drive, which the system mounts at this folder.
    Copy(PathBuf),
    /// A line for the shell, in which `{uf2}` and `{bin}` stand for the image's files.
    Command(String),
}

pub(super) enum Failure {
    /// The bootloader may not have appeared yet.
    Passing(String),
    Lasting(String),
    OutOfTime,
}

/// An ELF file is not on offer: tools fill its gaps differently, which would change its hash.
const FILES: [(&str, &str); 2] = [("uf2", "FRISK_UF2"), ("bin", "FRISK_BIN")];

impl Flasher {
    pub(super) fn flash(&self, image: &Image, port: &Port, until: Instant) -> Result<(), Failure> {
        let lasting = |error| Failure::Lasting(format!("can't write a temporary file: {error}"));
        let folder = tempfile::tempdir().map_err(lasting)?;
        let [uf2, bin] = FILES.map(|(kind, _)| folder.path().join(format!("firmware.{kind}")));
        fs::write(&uf2, image.to_uf2()).and(fs::write(&bin, &image.flash)).map_err(lasting)?;
        let log = folder.path().join("log");
        match self {
            Self::Picotool => {
                let mut picotool = Command::new("picotool");
                picotool.args(["load", "--verify", "--execute"]).arg(&uf2);
                if let Port::Chip(chip) = port {
                    picotool.args(["--ser", &format!("{chip:016X}")]);
                }
                run(&mut picotool, &log, until)
            }
            Self::ProbeRs => {
                let mut download = Command::new("probe-rs");
                download.args(["download", "--chip", "RP235x", "--binary-format", "bin"]);
                run(download.args(["--base-address", "0x10000000"]).arg(&bin), &log, until)?;
                // It fails if the chip comes back as RISC-V. The handshake checks the result.
                let _ =
                    run(Command::new("probe-rs").args(["reset", "--chip", "RP235x"]), &log, until);
                Ok(())
            }
            Self::Copy(drive) => copy(image, drive).map_err(Failure::Passing),
            Self::Command(line) => run(&mut shell(line, [&uf2, &bin]), &log, until),
        }
    }
}

/// The paths go by environment variable, so the shell never reads them as its own syntax.
fn shell(line: &str, paths: [&Path; 2]) -> Command {
    let mut shell = Command::new(if cfg!(windows) { "powershell" } else { "sh" });
    let mut line = line.to_owned();
    for ((kind, variable), path) in FILES.into_iter().zip(paths) {
        let scope = if cfg!(windows) { "env:" } else { "" };
        line = line.replace(&format!("{{{kind}}}"), &format!("\"${scope}{variable}\""));
        shell.env(variable, path);
    }
    shell.args(["-c", &line]);
    shell
}

fn copy(image: &Image, drive: &Path) -> Result<(), String> {
    if !drive.join("INFO_UF2.TXT").exists() {
        return Err(format!("the bootloader's drive is not mounted at {}", drive.display()));
    }
    let path = drive.join("firmware.uf2");
    fs::write(&path, image.to_uf2())
        .map_err(|error| format!("can't write {}: {error}", path.display()))?;
    // The drive vanishes with the last block, so this may fail. The handshake checks the result.
    let _ = File::open(path).and_then(|file| file.sync_all());
    Ok(())
}

fn run(command: &mut Command, log: &Path, until: Instant) -> Result<(), Failure> {
    const NOT_FOUND: i32 = 127;
    let program = command.get_program().display().to_string();
    let mut start = || {
        let output = File::create(log)?;
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output).spawn()
    };
    let lasting = |error| Failure::Lasting(format!("can't run {program}: {error}"));
    let mut child = start().map_err(lasting)?;
    let status = loop {
        match child.try_wait().map_err(lasting)? {
            Some(status) => break status,
            None if Instant::now() < until => std::thread::sleep(PAUSE / 4),
            None => {
                child.kill().and_then(|()| child.wait()).map_err(lasting)?;
                return Err(Failure::OutOfTime);
            }
        }
    };
    let said = String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into_owned();
    let last = said.lines().map(str::trim).rfind(|line| !line.is_empty());
    let message = last
        .map_or_else(|| format!("{program} ended with {status}"), |line| format!("{line:.200}"));
    match status.code() {
        Some(0) => Ok(()),
        Some(NOT_FOUND) => Err(Failure::Lasting(message)),
        _ => Err(Failure::Passing(message)),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::Core;

    fn flash(flasher: Flasher, seconds: f64) -> Result<(), (bool, String)> {
        let image = Image::in_flash(Core::M33, b"code".to_vec());
        let until = Instant::now() + Duration::from_secs_f64(seconds);
        flasher.flash(&image, &Port::Only, until).map_err(|failure| match failure {
            Failure::Passing(message) => (false, message),
            Failure::Lasting(message) => (true, message),
            Failure::OutOfTime => (false, "not in time".to_owned()),
        })
    }

    #[test]
    fn a_command_gets_the_files_and_its_failure_is_told() {
        let command = |line: &str, seconds| flash(Flasher::Command(line.to_owned()), seconds);
        assert_eq!(command("grep -q code {bin} && grep -q UF2 < {uf2}", 60.0), Ok(()));
        assert_eq!(command("echo no board; false", 60.0), Err((false, "no board".to_owned())));
        assert!(command("no-such-flasher {uf2}", 60.0).unwrap_err().0);
        assert!(command("exec sleep 600", 0.1).unwrap_err().1.contains("in time"));
    }

    #[test]
    fn the_uf2_file_is_copied_only_to_a_bootloader_s_drive() {
        let drive = tempfile::tempdir().unwrap();
        let copy = || flash(Flasher::Copy(drive.path().into()), 60.0);
        assert!(copy().unwrap_err().1.contains("not mounted"));
        fs::write(drive.path().join("INFO_UF2.TXT"), "").unwrap();
        assert_eq!(copy(), Ok(()));
        assert!(fs::read(drive.path().join("firmware.uf2")).unwrap().starts_with(b"UF2\n"));
    }
}
