//! The host's side of the serial protocol.

use std::time::{Duration, Instant};

use frisk_protocol::{Cost, Deframer, Hello, MAX_FRAME, MAX_PIECE, Reply, Request, VERSION};
use serde::{Deserialize, Serialize};

use crate::{Error, Image};

/// What frisk's firmware sets the system clock to.
const CLOCK_HZ: u32 = 150_000_000;
/// A request is repeated after this long without its reply, and then ever less often.
const FIRST_REPEAT: Duration = Duration::from_millis(200);
const LAST_REPEAT: Duration = Duration::from_secs(3);

/// The serial line to a running device.
pub trait Link {
    /// Sends bytes to the device.
    fn send(&mut self, bytes: &[u8]) -> Result<(), Error>;

    /// Waits for the device's next byte. A line with a deadline soon gives up with `None`.
    fn receive(&mut self) -> Result<Option<u8>, Error>;

    /// How long a request may go unanswered. A line that loses nothing has no deadline.
    fn deadline(&self) -> Option<Duration> {
        None
    }
}

/// One run of the firmware's workload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// What it cost.
    pub cost: Cost,
    /// The checksum of its answer, or why it rejected its input.
    pub outcome: Result<u32, String>,
}

/// The firmware's verdict on a streamed input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Streamed {
    /// Processor cycles, without those spent on the serial line.
    pub cycles: u64,
    /// Its answer, or why it rejected the input.
    pub outcome: Result<Vec<u8>, String>,
}

/// A conversation with firmware that has said who it is.
pub struct Session<L> {
    pub(crate) link: L,
    hello: Hello,
    /// That of the last request.
    number: u32,
}

impl<L: Link> Session<L> {
    /// Greets the firmware, and refuses it unless it is `image`, running at its clock.
    pub fn open(mut link: L, image: &Image) -> Result<Self, Error> {
        let hello = ask(&mut link, 1, Request::Hello, |reply| match reply {
            Reply::Hello(hello) => Some(hello),
            _ => None,
        })?;
        let Hello { version, core, clock_hz, image: found, chip: _ } = hello;
        let expected = frisk_protocol::checksum(&image.flash);
        let difference = if version != VERSION {
            format!("it speaks protocol {version}, not {VERSION}")
        } else if core != image.core {
            format!("it is for {core:?}, not {:?}", image.core)
        } else if found != expected {
            format!("its image has the hash {found:08x}, not {expected:08x}")
        } else if clock_hz != CLOCK_HZ {
            format!("its clock is at {clock_hz} Hz, not {CLOCK_HZ}")
        } else {
            return Ok(Self { link, hello, number: 1 });
        };
        Err(Error::WrongFirmware(difference))
    }

    /// The system clock that the firmware set up.
    pub fn clock_hz(&self) -> u32 {
        self.hello.clock_hz
    }

    /// The chip's own number, which is also its USB serial number.
    pub fn chip(&self) -> u64 {
        self.hello.chip
    }

    /// Runs the workload on the built-in case with this index.
    pub fn measure(&mut self, case: u16) -> Result<Sample, Error> {
        self.ask(Request::Measure(case), |reply| match reply {
            Reply::Measured { cost, outcome } => {
                Some(Sample { cost, outcome: outcome.map_err(str::to_owned) })
            }
            _ => None,
        })
    }

    /// Feeds `input` to firmware that takes streams, as fast as it reads.
    pub fn stream(&mut self, input: &[u8]) -> Result<Streamed, Error> {
        let len = input.len().try_into().or(Err(frisk_protocol::FrameError::TooLong))?;
        for request in
            [Request::Stream(len)].into_iter().chain(input.chunks(MAX_PIECE).map(Request::Piece))
        {
            let verdict = self.ask(request, |reply| match reply {
                Reply::More => Some(None),
                Reply::Streamed { cycles, outcome } => {
                    let outcome = outcome.map(Vec::from).map_err(str::to_owned);
                    Some(Some(Streamed { cycles, outcome }))
                }
                _ => None,
            })?;
            if let Some(verdict) = verdict {
                return Ok(verdict);
            }
        }
        Err(Error::Unexpected("it asks for more than the whole input".to_owned()))
    }

    fn ask<T>(
        &mut self,
        request: Request<'_>,
        answer: impl Fn(Reply<'_>) -> Option<T>,
    ) -> Result<T, Error> {
        self.number += 1;
        ask(&mut self.link, self.number, request, answer)
    }
}

pub(crate) fn tell(link: &mut impl Link, number: u32, request: Request<'_>) -> Result<(), Error> {
    link.send(frisk_protocol::encode(number, &request, &mut [0; MAX_FRAME])?)
}

/// Takes only a whole reply with the request's number, so no reply can count twice.
fn ask<T>(
    link: &mut impl Link,
    number: u32,
    request: Request<'_>,
    answer: impl Fn(Reply<'_>) -> Option<T>,
) -> Result<T, Error> {
    tell(link, number, request)?;
    let (started, deadline) = (Instant::now(), link.deadline());
    let (mut deframer, mut repeat_at, mut noise) = (Deframer::default(), FIRST_REPEAT, 0);
    loop {
        if let Some(deadline) = deadline {
            let waited = started.elapsed();
            if waited > deadline {
                return Err(Error::Silent { deadline, noise });
            } else if waited > repeat_at {
                tell(link, number, request)?;
                repeat_at = waited + waited.min(LAST_REPEAT);
            }
        }
        let Some(byte) = link.receive()? else { continue };
        noise += 1;
        let reply = match deframer.push(byte) {
            Some(Ok((own, reply))) if own == number => reply,
            Some(Err(error)) if deadline.is_none() => return Err(error.into()),
            // Firmware that has failed before any request says so unasked.
            Some(Ok((0, reply))) => reply,
            _ => continue,
        };
        return match reply {
            Reply::OutOfMemory { requested, heap } => Err(Error::OutOfMemory { requested, heap }),
            Reply::NoStream => Err(Error::Line("the board was reset".to_owned())),
            Reply::StackOverflow(size) => Err(Error::StackOverflow(size)),
            Reply::Failed(message) => Err(Error::Firmware(message.to_owned())),
            reply => answer(reply).ok_or_else(|| Error::Unexpected(format!("{reply:?}"))),
        };
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;
    use crate::Core;

    /// Says the same whatever it is told.
    impl Link for VecDeque<u8> {
        fn send(&mut self, _: &[u8]) -> Result<(), Error> {
            Ok(())
        }

        fn receive(&mut self) -> Result<Option<u8>, Error> {
            Ok(self.pop_front())
        }

        fn deadline(&self) -> Option<Duration> {
            Some(Duration::from_millis(if self.is_empty() { 0 } else { 60_000 }))
        }
    }

    fn saying(replies: &[(u32, Reply<'_>)]) -> VecDeque<u8> {
        let frame = |(number, reply): &(u32, Reply<'_>)| {
            frisk_protocol::encode(*number, reply, &mut [0; MAX_FRAME]).unwrap().to_vec()
        };
        replies.iter().flat_map(frame).collect()
    }

    fn firmware() -> (Image, Hello) {
        let image = frisk_protocol::checksum(b"code");
        let hello = Hello { version: VERSION, core: Core::M33, clock_hz: CLOCK_HZ, image, chip: 7 };
        (Image::in_flash(Core::M33, b"code".to_vec()), hello)
    }

    #[test]
    fn firmware_that_differs_in_anything_is_refused() {
        let (image, right) = firmware();
        let open = |hello| Session::open(saying(&[(1, Reply::Hello(hello))]), &image).err();
        assert_eq!(open(right), None);
        for (hello, cause) in [
            (Hello { version: 9, ..right }, "protocol 9"),
            (Hello { core: Core::Hazard3, ..right }, "for Hazard3"),
            (Hello { image: 1, ..right }, "hash 00000001"),
            (Hello { clock_hz: 12_000_000, ..right }, "12000000 Hz"),
        ] {
            assert!(open(hello).unwrap().to_string().contains(cause), "{cause}");
        }
    }

    #[test]
    fn a_repeated_or_stale_reply_is_no_sample() {
        let (image, hello) = firmware();
        let measured = |number, cycles| {
            let cost = Cost { cycles, stack_bytes: 0, heap_bytes: 0, live_heap_bytes: 0 };
            (number, Reply::Measured { cost, outcome: Ok(0) })
        };
        let replies = [
            measured(3, 99),
            (1, Reply::Hello(hello)),
            measured(2, 10),
            measured(2, 10),
            measured(3, 20),
        ];
        let mut session = Session::open(saying(&replies), &image).unwrap();
        assert_eq!([0, 0].map(|case| session.measure(case).unwrap().cost.cycles), [10, 20]);
        assert!(matches!(session.measure(0), Err(Error::Silent { noise: 0, .. })));
    }
}
