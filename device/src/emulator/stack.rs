//! Stops a run when its stack overflows, before the damage can pass for another failure.

use std::ops::Range;

use super::chip::Chip;
use super::second_core::{self, Second};
use super::{Processor, boot_rom};
use crate::Error;

/// Core 0, with core 1 in tow once that has started.
pub(super) struct Guarded<P> {
    pub cpu: P,
    second: Option<Box<P>>,
    /// Empty, at address 0, if the firmware states no limit.
    stack: Range<u32>,
    overflowed: bool,
}

impl<P> Guarded<P> {
    pub fn new(cpu: P, stack: Option<Range<u32>>) -> Self {
        Self { cpu, second: None, stack: stack.unwrap_or_default(), overflowed: false }
    }

    /// The overflow, if that is what `error` came from.
    pub fn blame(&self, error: Error) -> Error {
        if self.overflowed { Error::StackOverflow(self.stack.len() as u32) } else { error }
    }
}

impl<P: Second> Processor for Guarded<P> {
    #[inline]
    fn step(&mut self, chip: &mut Chip) {
        let before = self.cpu.sp();
        self.cpu.step(chip);
        // Only a crossing counts: Hazard3's stack pointer is 0 until the firmware sets it.
        if self.cpu.sp() < self.stack.start && before >= self.stack.start {
            self.overflowed = true;
            chip.stop("the stack overflowed".to_owned());
        }
        if self.cpu.pc() < boot_rom::END {
            boot_rom::call(&mut self.cpu, chip);
        }
        if let Some(launch) = chip.handshake.launch() {
            second_core::catch_up(&mut self.second, launch, chip);
        }
    }

    #[inline]
    fn pc(&self) -> u32 {
        self.cpu.pc()
    }
}

#[cfg(test)]
mod tests {
    use crate::image::SRAM;
    use crate::{Core, Emulator, Error, Image, Link};

    fn run(core: Core, words: &[u32]) -> Result<Option<u8>, Error> {
        let flash = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let stack = Some(SRAM.end - 1024..SRAM.end);
        Emulator::new(&Image { stack, ..Image::in_flash(core, flash) }).receive()
    }

    #[test]
    fn an_overflow_of_any_depth_is_named() {
        // sub sp, #508; b back
        let thumb = [0xe7fd_b0ff];
        assert_eq!(run(Core::M33, &thumb), Err(Error::StackOverflow(1024)));
        // nop; lui sp, 0x20082; then lui sp, 0x100 or addi sp, sp, -1024; j .
        let riscv = |last| run(Core::Hazard3, &[0x13, 0x2008_2137, last, 0x6f]);
        assert_eq!(riscv(0x0010_0137), Err(Error::StackOverflow(1024)));
        assert!(matches!(riscv(0xc001_0113), Err(Error::Stopped { .. })));
    }
}
