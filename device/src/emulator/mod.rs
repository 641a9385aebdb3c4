//! An emulated RP2350. `rp2350-emu` executes all but the commonest instructions; the cycle count is
//! our own model.
//!
//! `docs/measurement.md` gives the model, and what it leaves out.

#[cfg(test)]
mod agreement;
mod bitmanip;
mod boot_rom;
mod chip;
mod compressed;
mod flash_cache;
mod hazard3;
mod m33;
mod probe;
mod registers;
mod riscv;
mod second_core;
mod sha256;
mod stack;
#[cfg(test)]
mod tests;
mod usb;

use frisk_protocol::Core;

use self::chip::Chip;
use self::hazard3::Hazard3;
use self::m33::M33;
pub(crate) use self::probe::Step;
use self::registers::Registers;
use self::stack::Guarded;
pub use self::usb::UsbCable;
use crate::image::{SRAM, Segment};
use crate::{Error, Image, Link};

const HALTED: &str = "the firmware halted";

trait Processor {
    /// Runs one instruction and charges its cycles to `chip`.
    fn step(&mut self, chip: &mut Chip);
    fn pc(&self) -> u32;
}

enum Cpu {
    M33(Box<Guarded<M33>>),
    Hazard3(Box<Guarded<Hazard3>>),
}

/// An RP2350 running an image from reset. Runs repeat exactly.
pub struct Emulator {
    chip: Box<Chip>,
    cpu: Cpu,
}

impl Emulator {
    /// How long firmware may take for one byte of a reply: 40 s at 150 MHz.
    pub const CYCLE_LIMIT: u64 = 6_000_000_000;

    /// Starts the image where the boot ROM would.
    pub fn new(image: &Image) -> Self {
        let chip = Box::new(Chip::new(&image.flash));
        let stack = image.stack.clone();
        let cpu = match image.core {
            Core::M33 => {
                let mut cpu = M33::new(&chip);
                let (table, sp) = image.vectors;
                (cpu.core.ppb.vtor, cpu.core.regs.msp) = (table, sp);
                cpu.set(M33::SP, sp);
                cpu.jump(image.entry);
                Cpu::M33(Box::new(Guarded::new(cpu, stack)))
            }
            Core::Hazard3 => Cpu::Hazard3(Box::new(Guarded::new(Hazard3::new(image.entry), stack))),
        };
        let mut emulator = Self { chip, cpu };
        emulator.load_sram(&image.loaded_to_sram);
        emulator
    }

    /// Runs until the firmware sends a byte on UART0, or for this many cycles.
    ///
    /// Only for frisk's own tests, which stand in for a board. Any release may change it.
    #[doc(hidden)]
    pub fn run_for(&mut self, cycles: u64) -> Result<Option<u8>, Error> {
        match &mut self.cpu {
            Cpu::M33(cpu) => {
                next_byte(cpu.as_mut(), &mut self.chip, cycles).map_err(|error| cpu.blame(error))
            }
            Cpu::Hazard3(cpu) => {
                next_byte(cpu.as_mut(), &mut self.chip, cycles).map_err(|error| cpu.blame(error))
            }
        }
    }

    fn load_sram(&mut self, segments: &[Segment]) {
        for (address, bytes) in segments {
            for (offset, &byte) in (address - SRAM.start..).zip(bytes) {
                self.chip.bus.memory.sram_write8(offset, byte);
            }
        }
    }
}

impl Link for Emulator {
    fn send(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.chip.from_host.extend(bytes);
        Ok(())
    }

    fn receive(&mut self) -> Result<Option<u8>, Error> {
        self.run_for(Self::CYCLE_LIMIT)?.ok_or(Error::CycleLimit(Self::CYCLE_LIMIT)).map(Some)
    }
}

fn next_byte(cpu: &mut impl Processor, chip: &mut Chip, limit: u64) -> Result<Option<u8>, Error> {
    let deadline = chip.cycles + limit;
    let mut pc = cpu.pc();
    while chip.to_host.is_none() && chip.stopped.is_none() && chip.cycles < deadline {
        pc = cpu.pc();
        cpu.step(chip);
        if cpu.pc() == pc {
            chip.stop(HALTED.to_owned());
        }
    }
    match &chip.stopped {
        Some(cause) if cause == boot_rom::IN_BOOTLOADER => Err(Error::Bootloader),
        Some(cause) => Err(Error::Stopped { pc, cause: cause.clone() }),
        None => Ok(chip.to_host.take()),
    }
}
