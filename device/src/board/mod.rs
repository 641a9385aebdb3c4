//! A real RP2350: gets an image onto it and keeps talking to it through the mishaps of a cable.

mod flasher;
mod serial;

use std::time::{Duration, Instant};

use frisk_protocol::Request;

use self::flasher::Failure;
pub use self::flasher::Flasher;
pub use self::serial::{Port, Serial};
use crate::{Error, Image, Session, session};

/// How often work is started again after the line has failed.
const RETRIES: usize = 3;
/// Between attempts to find a port or a bootloader.
const PAUSE: Duration = Duration::from_millis(200);
/// Idle firmware answers well within this.
const GLANCE: Duration = Duration::from_secs(1);

/// A board, and the way to reach it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Board {
    /// Its serial port.
    pub port: Port,
    /// What writes its flash.
    pub flasher: Flasher,
    /// For each of flashing, the port's return, and one reply.
    pub deadline: Duration,
}

impl Board {
    /// Nothing is opened before [`Self::run`].
    pub fn new(port: Port, flasher: Flasher, deadline: Duration) -> Self {
        Self { port, flasher, deadline }
    }

    /// Calls `work` with the board running `image`, which is flashed unless it is already there.
    /// If the line fails, `work` is called again on a new session. `progress` hears what happens.
    pub fn run<T>(
        &self,
        image: &Image,
        progress: impl Fn(&str),
        mut work: impl FnMut(&mut Session<Serial>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (mut retries, mut patience) = (0, GLANCE.min(self.deadline));
        loop {
            let mut session = match self.greet(image, patience) {
                Ok(session) => session,
                Err(error @ (Error::SeveralBoards(_) | Error::Forbidden(_))) => return Err(error),
                Err(_) => {
                    progress("flashing");
                    self.flash(image)?;
                    self.greet(image, self.deadline)?
                }
            };
            match work(&mut session) {
                Err(error @ (Error::Line(_) | Error::Silent { .. })) if retries < RETRIES => {
                    progress(&format!("{error}; trying again"));
                    (retries, patience) = (retries + 1, self.deadline);
                }
                outcome => return outcome,
            }
        }
    }

    /// A port that has just appeared may vanish again, or not have its permissions yet.
    fn greet(&self, image: &Image, patience: Duration) -> Result<Session<Serial>, Error> {
        let until = Instant::now() + patience;
        loop {
            let left = until.saturating_duration_since(Instant::now());
            match self.port.open(left.max(PAUSE)).and_then(|port| Session::open(port, image)) {
                Ok(mut session) => {
                    session.link.deadline = self.deadline;
                    return Ok(session);
                }
                Err(Error::Line(_) | Error::Forbidden(_)) if !left.is_zero() => {
                    std::thread::sleep(PAUSE)
                }
                Err(error) => return Err(error),
            }
        }
    }

    fn flash(&self, image: &Image) -> Result<(), Error> {
        let until = Instant::now() + self.deadline;
        let mut last = "the flasher did not end in time".to_owned();
        loop {
            // Each time, as the request may be lost. A board in its bootloader has no port.
            if let Ok(mut port) = self.port.open(self.deadline) {
                let _ = session::tell(&mut port, 1, Request::Bootloader);
                // The boot ROM waits half a second before it reboots.
                std::thread::sleep(4 * PAUSE);
            }
            match self.flasher.flash(image, &self.port, until) {
                Ok(()) => return Ok(()),
                Err(Failure::Lasting(message)) => return Err(Error::Flash(message)),
                Err(Failure::Passing(message)) => last = message,
                Err(Failure::OutOfTime) => {}
            }
            if Instant::now() + PAUSE >= until {
                return Err(Error::Flash(last));
            }
            std::thread::sleep(PAUSE);
        }
    }
}
