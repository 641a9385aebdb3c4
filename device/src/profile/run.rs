//! Runs firmware up to a call and through it.

use super::calls::Tracker;
use super::symbols::Symbols;
use super::{Caller, Work};
use crate::{Core, Emulator, Error, Image, Link, Session};

/// A call that returned.
pub(super) struct Outcome {
    pub tracker: Tracker,
    pub returned: u32,
    pub caller: Caller,
    pub rejection: Option<String>,
}

impl Outcome {
    pub fn total(&self) -> Work {
        self.tracker.work.values().copied().sum()
    }
}

pub(super) fn first_call(
    image: &Image,
    symbols: &Symbols<'_>,
    limit: u64,
) -> Result<Outcome, Error> {
    let mut watch = Watch::new(Emulator::new(image), symbols, limit);
    // The same conversation as in a measurement, so that the flash cache starts out the same.
    let end = if image.stack.is_some() {
        Session::open(&mut watch, image)
            .and_then(|mut session| session.measure(0))
            .map(|sample| sample.outcome.err())
    } else {
        watch.finish().map(|()| None)
    };
    watch.outcome(Caller::Firmware, end)
}

pub(super) fn direct_call(
    image: &Image,
    symbols: &Symbols<'_>,
    arguments: &[u32],
    limit: u64,
) -> Result<Outcome, Error> {
    let registers = match image.core {
        Core::M33 => 4,
        Core::Hazard3 => 8,
    };
    if arguments.len() > registers {
        let message = format!("this core passes at most {registers} arguments in registers");
        return Err(Error::Function(message));
    }
    let mut arguments = arguments.to_vec();
    arguments.resize(registers, 0);
    let entry = symbols.only_entry()?;

    let reset = || {
        let mut emulator = Emulator::new(image);
        emulator.stand_in_for_start_up(image);
        emulator
    };
    let (mut emulator, caller) = match boot(reset(), symbols, limit) {
        Ok(emulator) => (emulator, Caller::AtMain),
        Err(reason) => (reset(), Caller::AtReset(reason)),
    };
    emulator.enter(entry, &arguments);
    let mut watch = Watch::new(emulator, symbols, limit);
    let end = watch.finish().map(|()| None);
    watch.outcome(caller, end)
}

/// Runs as far as `main`, or says why it can't.
fn boot(mut emulator: Emulator, symbols: &Symbols<'_>, limit: u64) -> Result<Emulator, String> {
    let main = symbols.main().ok_or("there is no `main`")?;
    while emulator.pc() != main {
        if emulator.cycles() >= limit {
            return Err(format!("`main` was not reached within {limit} cycles"));
        }
        emulator.step().map_err(|error| symbols.locate(error).to_string())?;
    }
    Ok(emulator)
}

/// An emulator that looks out for the call.
struct Watch<'a, 'elf> {
    emulator: Emulator,
    symbols: &'a Symbols<'elf>,
    limit: u64,
    deadline: u64,
    /// There from the start of the call.
    tracker: Option<Tracker>,
    /// There from its end.
    returned: Option<u32>,
}

impl<'a, 'elf> Watch<'a, 'elf> {
    fn new(emulator: Emulator, symbols: &'a Symbols<'elf>, limit: u64) -> Self {
        let deadline = emulator.cycles().saturating_add(limit);
        Self { emulator, symbols, limit, deadline, tracker: None, returned: None }
    }

    fn step(&mut self) -> Result<(), Error> {
        let emulator = &mut self.emulator;
        if self.tracker.is_none() && self.symbols.entries.contains(&emulator.pc()) {
            let start = emulator.boundary();
            self.tracker = Some(Tracker::new(self.symbols, emulator.pc(), start.sp, start.link));
            self.deadline = emulator.cycles().saturating_add(self.limit);
        }
        if emulator.cycles() >= self.deadline {
            return Err(Error::CycleLimit(self.limit));
        }
        let step = emulator.step()?;
        if let (Some(tracker), None) = (&mut self.tracker, self.returned)
            && tracker.follow(&step, self.symbols)?
        {
            self.returned = Some(emulator.boundary().result);
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Error> {
        while self.returned.is_none() {
            self.step()?;
        }
        Ok(())
    }

    /// What became of the call, given how the run ended. Nothing after its return can spoil it.
    fn outcome(self, caller: Caller, end: Result<Option<String>, Error>) -> Result<Outcome, Error> {
        let (function, limit) = (self.symbols.name.clone(), self.limit);
        match (self.tracker, self.returned, end.map_err(|error| self.symbols.locate(error))) {
            (Some(tracker), Some(returned), end) => {
                let rejection = end.unwrap_or_else(|error| match error {
                    Error::CycleLimit(_) => None,
                    error => Some(error.to_string()),
                });
                Ok(Outcome { tracker, returned, caller, rejection })
            }
            (None, _, Err(Error::CycleLimit(_))) => Err(Error::NotReached { function, limit }),
            (None, _, Err(stop @ Error::Stopped { .. })) => {
                Err(Error::NeverCalled { function, end: stop.to_string() })
            }
            (None, _, Ok(_)) => {
                Err(Error::NeverCalled { function, end: "its workload ended".to_owned() })
            }
            (Some(_), _, Err(Error::CycleLimit(_))) => Err(Error::Unfinished { function, limit }),
            (Some(_), _, Ok(_)) => Err(Error::Firmware(format!(
                "its workload ended, and `{function}` has not returned"
            ))),
            (_, _, Err(error)) => Err(error),
        }
    }
}

impl Link for &mut Watch<'_, '_> {
    fn send(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.emulator.send(bytes)
    }

    fn receive(&mut self) -> Result<Option<u8>, Error> {
        loop {
            self.step()?;
            if let Some(byte) = self.emulator.take_byte() {
                return Ok(Some(byte));
            }
        }
    }
}
