//! The USB controller in device mode, as `rp235x-hal` drives it, and a host for a serial
//! port behind it. It moves whole packets and checks their data toggles, but has no timing.

use std::collections::VecDeque;

use super::Emulator;
use crate::{Error, Link};

const MEMORY: u32 = 0x5010_0000;
pub(super) const SIE_STATUS: u32 = 0x5011_0050;
pub(super) const BUFF_STATUS: u32 = 0x5011_0058;
pub(super) const INTS: u32 = 0x5011_0098;

const SETUP_RECEIVED: u32 = 1 << 17;
const BUS_RESET: u32 = 1 << 19;

/// Bits of a buffer's control word.
const LENGTH: u32 = 0x3ff;
const AVAILABLE: u32 = 1 << 10;
const STALL: u32 = 1 << 11;
const DATA1: u32 = 1 << 13;
const FULL: u32 = 1 << 15;

const PACKET: usize = 64;
/// The firmware runs this long between two tries of the host, and gets this many in a control transfer.
const CYCLES: u64 = 2000;
const TRIES: usize = 10_000;

/// The flags that the host's doings raise. Without a host they stay 0.
#[derive(Default)]
pub(super) struct Flags {
    status: u32,
    buffers: u32,
}

impl Flags {
    pub fn read(&self, address: u32) -> u32 {
        let raised = |flag: u32, bit: u32| u32::from(self.status & flag != 0) << bit;
        match address {
            SIE_STATUS => self.status,
            BUFF_STATUS => self.buffers,
            _ => {
                u32::from(self.buffers != 0) << 4
                    | raised(BUS_RESET, 12)
                    | raised(SETUP_RECEIVED, 16)
            }
        }
    }

    pub fn clear(&mut self, address: u32, bits: u32) {
        *if address == SIE_STATUS { &mut self.status } else { &mut self.buffers } &= !bits;
    }
}

/// An emulator whose serial line is its USB port, as a computer sees it after plugging it in.
///
/// Only for frisk's own tests, which stand in for a board. Any release may change it.
#[doc(hidden)]
pub struct UsbCable {
    emulator: Emulator,
    /// A bit per endpoint and direction, set if its next packet is DATA1.
    toggles: u32,
    /// The bulk endpoints' addresses, to and from the device.
    bulk: [u8; 2],
    queued: [VecDeque<u8>; 2],
}

fn failure(cause: &str) -> Error {
    Error::Line(format!("USB: {cause}"))
}

impl UsbCable {
    /// Waits for the device's pull-up, then resets, addresses and configures it.
    pub fn plug(emulator: Emulator) -> Result<Self, Error> {
        const SIE_CTRL: u32 = 0x5011_004c;
        let mut cable = Self { emulator, toggles: 0, bulk: [0; 2], queued: Default::default() };
        cable
            .until(100 * TRIES, |cable| Ok((cable.word(SIE_CTRL) & 1 << 16 != 0).then_some(())))?;
        cable.emulator.chip.usb.status |= BUS_RESET;
        cable.until(TRIES, |cable| Ok((cable.emulator.chip.usb.status == 0).then_some(())))?;
        cable.emulator.run_for(10 * CYCLES)?;
        cable.control([0, 5, 1, 0, 0, 0, 0, 0])?;
        let configuration = cable.descriptor(2, 0)?;
        let mut rest = &configuration[..];
        while let Some(descriptor) =
            rest.first().and_then(|&len| rest.split_off(..len.max(1).into()))
        {
            if let &[7, 5, address, 2, ..] = descriptor {
                cable.bulk[usize::from(address >> 7)] = address;
            }
        }
        if cable.bulk.contains(&0) {
            return Err(failure("there is no pair of bulk endpoints"));
        }
        cable.control([0, 9, 1, 0, 0, 0, 0, 0])?;
        Ok(cable)
    }

    /// Asks for a descriptor. Strings come in US English.
    pub fn descriptor(&mut self, kind: u8, index: u8) -> Result<Vec<u8>, Error> {
        let [low, high] = if kind == 3 { [9, 4] } else { [0, 0] };
        self.control([0x80, 6, index, kind, low, high, 255, 0])
    }

    fn word(&mut self, address: u32) -> u32 {
        self.emulator.chip.bus.read32(address, 0)
    }

    fn until<T>(
        &mut self,
        tries: usize,
        mut attempt: impl FnMut(&mut Self) -> Result<Option<T>, Error>,
    ) -> Result<T, Error> {
        for _ in 0..tries {
            self.emulator.run_for(CYCLES)?;
            if let Some(done) = attempt(self)? {
                return Ok(done);
            }
        }
        Err(failure("the device does not answer"))
    }

    /// A control transfer that sends no data.
    fn control(&mut self, setup: [u8; 8]) -> Result<Vec<u8>, Error> {
        for (address, byte) in (MEMORY..).zip(setup) {
            self.emulator.chip.bus.write8(address, byte, 0);
        }
        self.emulator.chip.usb.status |= SETUP_RECEIVED;
        self.toggles |= 3;
        self.until(TRIES, |cable| Ok((cable.emulator.chip.usb.status == 0).then_some(())))?;
        let mut data = Vec::new();
        loop {
            let packet = self.until(TRIES, |cable| cable.packet(0x80, &[]))?;
            data.extend(&packet);
            if packet.len() < PACKET {
                break;
            }
        }
        if setup[0] & 0x80 != 0 {
            self.until(TRIES, |cable| cable.packet(0, &[]))?;
        }
        self.emulator.run_for(10 * CYCLES)?;
        Ok(data)
    }

    /// Sends `data` to an endpoint, or takes a packet from it. `None` if it is not ready.
    fn packet(&mut self, endpoint: u8, data: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        let is_in = endpoint & 0x80 != 0;
        let index = 2 * u32::from(endpoint & 15) + u32::from(!is_in);
        let control_at = MEMORY + 0x80 + 4 * index;
        let control = self.word(control_at);
        let buffer =
            MEMORY + if index < 2 { 0x100 } else { self.word(MEMORY + 4 * index) & 0xffff };
        if control & STALL != 0 {
            return Err(failure("an endpoint stalls"));
        } else if control & AVAILABLE == 0 {
            return Ok(None);
        } else if (control & DATA1 != 0) != (self.toggles >> index & 1 == 1) {
            return Err(failure("a data toggle is wrong"));
        }
        let chip = &mut self.emulator.chip;
        self.toggles ^= 1 << index;
        chip.usb.buffers |= 1 << index;
        if is_in {
            chip.bus.write32(control_at, control & !(AVAILABLE | FULL), 0);
            return Ok(Some(
                (0..control & LENGTH).map(|at| chip.bus.read8(buffer + at, 0)).collect(),
            ));
        }
        (buffer..).zip(data).for_each(|(address, &byte)| chip.bus.write8(address, byte, 0));
        chip.bus.write32(control_at, control & !(AVAILABLE | LENGTH) | FULL | data.len() as u32, 0);
        Ok(Some(Vec::new()))
    }
}

impl Link for UsbCable {
    fn send(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.queued[0].extend(bytes);
        Ok(())
    }

    fn receive(&mut self) -> Result<Option<u8>, Error> {
        if let Some(byte) = self.queued[1].pop_front() {
            return Ok(Some(byte));
        }
        self.until((Emulator::CYCLE_LIMIT / CYCLES) as usize, |cable| {
            let next: Vec<_> = cable.queued[0].iter().copied().take(PACKET).collect();
            if !next.is_empty() && cable.packet(cable.bulk[0], &next)?.is_some() {
                cable.queued[0].drain(..next.len());
            }
            let packet = cable.packet(cable.bulk[1], &[])?;
            cable.queued[1].extend(packet.unwrap_or_default());
            Ok(cable.queued[1].pop_front().map(Some))
        })
    }
}
