//! The flags that choose what runs firmware.

use std::time::Duration;

use frisk_device::{Board, Flasher, Port};

#[derive(clap::Args)]
pub struct Hardware {
    /// What runs the firmware: `emulator`, or `board[:SERIAL]` with a port or a USB serial number
    #[arg(long, default_value = "emulator", value_parser = device)]
    device: Device,
    /// What flashes the board: `picotool`, `probe-rs`, `copy:DRIVE`, or a command with {uf2} or {bin}
    #[arg(long, env = "FRISK_FLASH", value_name = "FLASHER", default_value = "picotool", value_parser = flasher)]
    flash: Flasher,
    /// How long a board may take to be flashed, to come back, or to answer once
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    deadline: u64,
}

#[derive(Clone, Debug, PartialEq)]
enum Device {
    Emulator,
    Board(Port),
}

impl Hardware {
    pub fn flasher(&self) -> &Flasher {
        &self.flash
    }

    pub fn board(&self) -> Option<Board> {
        let Device::Board(port) = self.device.clone() else { return None };
        Some(Board::new(port, self.flash.clone(), Duration::from_secs(self.deadline)))
    }
}

fn device(text: &str) -> Result<Device, &'static str> {
    match text.split_once(':') {
        None if text == "emulator" => Ok(Device::Emulator),
        None if text == "board" => Ok(Device::Board(Port::Only)),
        Some(("board", serial)) if !serial.is_empty() => {
            let chip = u64::from_str_radix(serial, 16).ok().filter(|_| serial.len() == 16);
            Ok(Device::Board(chip.map_or_else(|| Port::Path(serial.to_owned()), Port::Chip)))
        }
        _ => Err("use `emulator`, `board`, or `board:` and a port such as /dev/ttyACM0"),
    }
}

fn flasher(text: &str) -> Result<Flasher, &'static str> {
    match (text, text.strip_prefix("copy:")) {
        ("picotool", _) => Ok(Flasher::Picotool),
        ("probe-rs", _) => Ok(Flasher::ProbeRs),
        (_, Some(drive)) => Ok(Flasher::Copy(drive.into())),
        _ if text.contains("{uf2}") || text.contains("{bin}") => {
            Ok(Flasher::Command(text.to_owned()))
        }
        _ => Err(
            "use `picotool`, `probe-rs`, `copy:DRIVE`, or a command that names the image as {uf2} or {bin}",
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixteen_digits_are_a_serial_number_and_anything_else_a_port() {
        assert_eq!(device("board:00000000000000fF"), Ok(Device::Board(Port::Chip(255))));
        assert_eq!(device("board:COM3"), Ok(Device::Board(Port::Path("COM3".into()))));
        assert!(
            device("board:").is_err() && device("pico").is_err() && flasher("openocd").is_err()
        );
    }
}
