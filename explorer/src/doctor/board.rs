//! The checks of the way to a board. No port is opened, as that can reset what is behind it.

use std::io::ErrorKind;
use std::process::Command;

use frisk_device::{Flasher, Port};
use serialport::SerialPortType;

use super::{Finding, State};
use crate::build;

/// Without a `port`, no board was asked for, and so nothing here is a problem.
pub fn board(flasher: &Flasher, port: Option<&Port>) -> Vec<Finding> {
    let mut findings = vec![flashing(flasher)];
    let paths = match port {
        Some(Port::Path(path)) => vec![path.clone()],
        _ => (serialport::available_ports().unwrap_or_default().into_iter())
            .filter(|own| matches!(own.port_type, SerialPortType::UsbPort(_)))
            .map(|own| own.port_name)
            .collect(),
    };
    findings.extend(paths.iter().map(|path| serial(path, access(path))));
    if paths.is_empty() {
        let fix = "a board has one once it is flashed; on Linux, be in the group dialout or uucp to use it";
        findings.push(Finding::new("serial", State::Note, "there is no USB serial port", fix));
    }
    for finding in findings.iter_mut().filter(|own| port.is_none() && own.state == State::Problem) {
        finding.state = State::Note;
        finding.found += "; only a board needs it";
    }
    findings
}

fn flashing(flasher: &Flasher) -> Finding {
    let version = |program: &str, argument: &str, source: &str| {
        let fix =
            format!("install it from {source}, or copy files instead with --flash copy:DRIVE");
        Finding::of("flasher", build::output(Command::new(program).arg(argument)), &fix)
    };
    match flasher {
        Flasher::Picotool => {
            version("picotool", "version", "https://github.com/raspberrypi/picotool")
        }
        Flasher::ProbeRs => version("probe-rs", "--version", "https://probe.rs"),
        Flasher::Copy(drive) if drive.join("INFO_UF2.TXT").exists() => {
            Finding::fine("flasher", &format!("the bootloader's drive is at {}", drive.display()))
        }
        Flasher::Copy(drive) => {
            let found = format!("the bootloader's drive is not at {}", drive.display());
            let fix = "plug the board in with BOOTSEL held, and see where the drive appears";
            Finding::new("flasher", State::Note, &found, fix)
        }
        _ => Finding::new("flasher", State::Note, "your own command, which was not tried", ""),
    }
}

/// Whether this user may read and write the port.
fn access(path: &str) -> std::io::Result<()> {
    cfg_select! {
        unix => {
            use rustix::fs::Access;
            Ok(rustix::fs::access(path, Access::READ_OK | Access::WRITE_OK)?)
        }
        _ => {
            let ports = serialport::available_ports()?;
            let is_there = ports.iter().any(|own| own.port_name.eq_ignore_ascii_case(path));
            is_there.then_some(()).ok_or(ErrorKind::NotFound.into())
        }
    }
}

fn serial(path: &str, access: std::io::Result<()>) -> Finding {
    match access {
        Ok(()) => Finding::fine("serial", &format!("{path} may be used")),
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            let fix =
                format!("run `sudo usermod -aG $(stat -Lc %G {path}) $USER`, and log in again");
            Finding::new("serial", State::Problem, &format!("you may not use {path}"), &fix)
        }
        Err(error) => {
            let fix = "check the cable and the port's name; a board in its bootloader has no port";
            Finding::new("serial", State::Note, &format!("{path}: {error}"), fix)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forbidden_port_is_a_problem_that_its_group_solves() {
        let finding = serial("/dev/ttyACM0", Err(ErrorKind::PermissionDenied.into()));
        assert_eq!(finding.state, State::Problem);
        assert!(finding.fix.contains("usermod -aG $(stat -Lc %G /dev/ttyACM0)"));
    }
}
