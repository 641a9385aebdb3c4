//! As much of the boot ROM as a reboot needs, as `rp235x-hal` calls it.

use super::Processor;
use super::chip::Chip;
use super::registers::Registers;

pub(super) const END: u32 = 0x8000;
pub(super) const IN_BOOTLOADER: &str = "the firmware rebooted into the bootloader";

/// Where our two functions are. They hold no code.
const LOOK_UP: u32 = 0x100;
const REBOOT: u32 = 0x200;

/// The version, and each architecture's pointer to the function that looks up the others.
pub(super) fn read(address: u32) -> Option<u32> {
    match address {
        0x13 => Some(2),
        0x16 => Some(LOOK_UP | 1),
        0x7dfa => Some(LOOK_UP),
        _ => None,
    }
}

/// Runs the function that the core has just jumped to.
#[cold]
pub(super) fn call<P: Processor + Registers>(cpu: &mut P, chip: &mut Chip) {
    const BOOTSEL: u32 = 2;
    let argument = |at: u8| cpu.get(P::RESULT + at);
    // The mask asks for a secure Arm function, or a RISC-V one.
    let mask = if P::CODE_BIT == 1 { 4 } else { 1 };
    match cpu.pc() {
        LOOK_UP if argument(0).to_le_bytes() == *b"RB\0\0" && argument(1) == mask => {
            cpu.set(P::RESULT, REBOOT | P::CODE_BIT);
            cpu.jump(cpu.get(P::LINK) & !1);
        }
        // Both parameters are 0 if both of the bootloader's USB interfaces stay on.
        REBOOT if argument(0) & 0xf == BOOTSEL && argument(2) | argument(3) == 0 => {
            chip.stop(IN_BOOTLOADER.to_owned());
        }
        REBOOT => chip.stop("the firmware rebooted".to_owned()),
        LOOK_UP => chip.stop("it needs a function that only the real boot ROM has".to_owned()),
        // The next fetch stops the run.
        _ => {}
    }
}
