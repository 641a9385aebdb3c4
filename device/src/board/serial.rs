//! Finds a board's serial port, and makes a [`Link`] of it.

use std::io::{BufReader, ErrorKind, Read, Write};
use std::time::Duration;

use frisk_protocol::{BAUD, USB_ID, USB_PRODUCT};
use serialport::{SerialPort, SerialPortInfo, SerialPortType};

use crate::{Error, Link};

/// Where a board is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Port {
    /// The one USB port with frisk's firmware behind it.
    Only,
    /// The USB port with this serial number, which is the chip's number.
    Chip(u64),
    /// Any serial port, by the system's name for it.
    Path(String),
}

impl Port {
    fn choose(&self, ports: Vec<SerialPortInfo>) -> Result<String, Error> {
        let ours = ports.into_iter().filter_map(|port| {
            let SerialPortType::UsbPort(usb) = port.port_type else { return None };
            let chip = u64::from_str_radix(usb.serial_number.as_deref()?, 16).ok()?;
            // Windows gives its driver's name for the product.
            let is_named = cfg!(windows) || usb.product.as_deref() == Some(USB_PRODUCT);
            let is_chosen = *self == Self::Only || *self == Self::Chip(chip);
            ((usb.vid, usb.pid) == USB_ID && is_named && is_chosen)
                .then_some((chip, port.port_name))
        });
        // macOS lists each port twice.
        let mut ours: Vec<_> = ours.collect();
        ours.sort();
        ours.dedup_by_key(|(chip, _)| *chip);
        match &ours[..] {
            [] => Err(Error::Line("no USB port has frisk's firmware behind it".to_owned())),
            [(_, path)] => Ok(path.clone()),
            several => {
                let chips: Vec<_> =
                    several.iter().map(|(chip, _)| format!("{chip:016X}")).collect();
                Err(Error::SeveralBoards(chips.join(", ")))
            }
        }
    }

    pub(super) fn open(&self, deadline: Duration) -> Result<Serial, Error> {
        let path = match self {
            Self::Path(path) => path.clone(),
            _ => self.choose(serialport::available_ports().unwrap_or_default())?,
        };
        let port = serialport::new(&path, BAUD)
            .timeout(Duration::from_millis(50))
            .dtr_on_open(true)
            .open();
        let port = port.map_err(|error| match error.kind() {
            serialport::ErrorKind::Io(ErrorKind::PermissionDenied) => {
                Error::Forbidden(path.clone())
            }
            _ => Error::Line(format!("can't open {path}: {error}")),
        })?;
        Ok(Serial { port: BufReader::new(port), path, deadline })
    }
}

/// An open serial port.
pub struct Serial {
    port: BufReader<Box<dyn SerialPort>>,
    path: String,
    pub(super) deadline: Duration,
}

impl Serial {
    /// A line that is only slow loses what timed out, as a noisy one would.
    fn check<T>(&self, outcome: std::io::Result<T>) -> Result<Option<T>, Error> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(error) if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::WouldBlock) => {
                Ok(None)
            }
            Err(error) => Err(Error::Line(format!("{} was disconnected: {error}", self.path))),
        }
    }
}

impl Drop for Serial {
    /// Linux would wait half a minute for a hung board to take what is queued.
    fn drop(&mut self) {
        let _ = self.port.get_ref().clear(serialport::ClearBuffer::Output);
    }
}

impl Link for Serial {
    fn send(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let sent = self.port.get_mut().write_all(bytes);
        self.check(sent).map(drop)
    }

    fn receive(&mut self) -> Result<Option<u8>, Error> {
        let mut byte = [0];
        let received = self.port.read_exact(&mut byte);
        self.check(received.map(|()| byte[0]))
    }

    fn deadline(&self) -> Option<Duration> {
        Some(self.deadline)
    }
}

#[cfg(test)]
mod tests {
    use serialport::UsbPortInfo;

    use super::*;

    fn usb(path: &str, product: &str, serial: &str) -> SerialPortInfo {
        let (vid, pid) = USB_ID;
        let (product, serial_number) = (Some(product.to_owned()), Some(serial.to_owned()));
        let usb = UsbPortInfo { vid, pid, product, serial_number, manufacturer: None };
        SerialPortInfo { port_name: path.to_owned(), port_type: SerialPortType::UsbPort(usb) }
    }

    #[test]
    #[cfg(not(windows))]
    fn a_board_is_found_by_its_name_and_told_from_another_by_its_number() {
        let ports = [usb("a", "a lamp", "01"), usb("b", "frisk", "0B"), usb("c", "frisk", "0C")];
        assert_eq!(Port::Only.choose(ports[..2].to_vec()), Ok("b".to_owned()));
        assert_eq!(Port::Chip(12).choose(ports.to_vec()), Ok("c".to_owned()));
        assert!(matches!(Port::Chip(1).choose(ports.to_vec()), Err(Error::Line(_))));
        assert!(matches!(Port::Only.choose(ports.to_vec()), Err(Error::SeveralBoards(_))));
    }
}
