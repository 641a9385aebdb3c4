//! The Cortex-M33: one cycle per instruction, and one more for each extra word that it moves and
//! for a taken branch.

use std::sync::Arc;

use rp2350_emu::CortexM33;
use rp2350_emu::core::CoreBus;
use rp2350_emu::threaded::CoreAtomics;

use super::chip::Chip;
use super::{Processor, thumb};
use crate::image::{FLASH, SRAM};

pub(super) struct M33 {
    pub core: CortexM33,
}

impl M33 {
    /// Starts from the vector table at the start of flash.
    pub fn new(chip: &Chip) -> Self {
        let mut core = CortexM33::new(0, Arc::clone(&chip.bus.atomics));
        let (stack, reset) = (chip.bus.memory.xip_read32(0), chip.bus.memory.xip_read32(4));
        core.regs.msp = stack;
        core.regs.set_sp(stack);
        core.regs.set_pc(reset & !1);
        core.regs.xpsr = 1 << 24;
        core.ppb.vtor = FLASH.start;
        Self { core }
    }

    fn condition_holds(&self) -> bool {
        let it = self.core.it_state();
        it & 0xf == 0 || self.core.regs.condition_passed(it >> 4)
    }

    /// A divide takes 2 to 11 cycles. We assume that it grows evenly with the quotient's length.
    fn extra_divide_cycles(&self, instruction: u32) -> u64 {
        let signed = instruction & 1 << 21 == 0;
        let zeros = |at: u32| {
            let value = self.core.regs.r[(instruction >> at & 0xf) as usize];
            if signed { (value as i32).unsigned_abs() } else { value }.leading_zeros()
        };
        u64::from(1 + zeros(0).saturating_sub(zeros(16)).min(31) * 9 / 31)
    }
}

impl Processor for M33 {
    #[inline]
    fn step(&mut self, chip: &mut Chip) {
        const WAIT: [u32; 4] = [0xbf20, 0xbf30, 0xf3af_8002, 0xf3af_8003];
        let pc = self.pc();
        let mut instruction = chip.instruction(pc).rotate_left(16);
        let len = if instruction >= 0xe800_0000 { 4 } else { 2 };
        chip.fetch(pc, len);
        if WAIT.contains(&(instruction >> (32 - 8 * len))) && self.condition_holds() {
            return chip.stop("the firmware went to sleep, and nothing can wake it".to_owned());
        }
        if instruction & 0xffd0_00f0 == 0xfb90_00f0 && self.condition_holds() {
            chip.cycles += self.extra_divide_cycles(instruction);
        }
        if let Some(repair) = thumb::repair(instruction) {
            if let Some(effect) = repair.effect.filter(|_| self.condition_holds()) {
                effect(&mut self.core.regs, instruction);
            }
            instruction = repair.substitute;
        }

        self.core.ppb.update_latest_cycles(chip.cycles);
        let mut bus = Watched { chip, pc, len, instruction, accesses: 0 };
        self.core.step_no_atomics(&mut bus);
        chip.cycles += bus.accesses.max(1) + u64::from(self.pc() != pc.wrapping_add(len));
    }

    #[inline]
    fn pc(&self) -> u32 {
        self.core.regs.pc()
    }
}

/// The bus as the core sees it during one instruction.
struct Watched<'a> {
    chip: &'a mut Chip,
    pc: u32,
    len: u32,
    /// What a fetch at `pc` returns.
    instruction: u32,
    accesses: u64,
}

macro_rules! accessors {
    ($($read:ident $write:ident $sram_read:ident $sram_write:ident $word:ty),*) => {$(
        #[inline]
        fn $read(&mut self, address: u32, core: u8) -> $word {
            let into_instruction = address.wrapping_sub(self.pc);
            if size_of::<$word>() == 2 && into_instruction < self.len {
                return (self.instruction >> (16 - 8 * into_instruction)) as $word;
            }
            self.accesses += 1;
            if SRAM.contains(&address) {
                self.chip.bus.memory.$sram_read(address - SRAM.start)
            } else if self.chip.access(address, <$word>::BITS / 8, false) {
                self.chip.read_register(address) as $word
            } else {
                self.chip.bus.$read(address, core)
            }
        }

        /// Code that changes itself must run ISB, as on silicon; that empties the decode cache.
        #[inline]
        fn $write(&mut self, address: u32, value: $word, core: u8) {
            self.accesses += 1;
            if SRAM.contains(&address) {
                self.chip.bus.memory.$sram_write(address - SRAM.start, value);
            } else if self.chip.access(address, <$word>::BITS / 8, true) {
                self.chip.write_register(address, value.into());
            } else {
                self.chip.bus.$write(address, value, core);
            }
        }
    )*};
}

macro_rules! pass_on {
    ($(fn $name:ident(&self $(, $arg:ident: $type:ty)*) -> $result:ty;)*) => {$(
        #[inline]
        fn $name(&self $(, $arg: $type)*) -> $result {
            CoreBus::$name(&self.chip.bus $(, $arg)*)
        }
    )*};
    ($(fn $name:ident(&mut self, $arg:ident: $type:ty);)*) => {$(
        fn $name(&mut self, $arg: $type) {
            CoreBus::$name(&mut self.chip.bus, $arg);
        }
    )*};
}

impl CoreBus for Watched<'_> {
    accessors!(
        read8 write8 sram_read8 sram_write8 u8,
        read16 write16 sram_read16 sram_write16 u16,
        read32 write32 sram_read32 sram_write32 u32
    );

    pass_on! {
        fn bus_fault(&self, core: u8) -> bool;
        fn bus_fault_addr(&self, core: u8) -> u32;
        fn atomics(&self) -> &Arc<CoreAtomics>;
        fn gpio_read_out(&self) -> u32;
        fn gpio_read_oe(&self) -> u32;
        fn gpio_read_in(&self) -> u32;
    }

    pass_on! {
        fn clear_bus_fault(&mut self, core: u8);
        fn gpio_write_out(&mut self, value: u32);
        fn gpio_set_out(&mut self, mask: u32);
        fn gpio_clear_out(&mut self, mask: u32);
        fn gpio_xor_out(&mut self, mask: u32);
        fn gpio_write_oe(&mut self, value: u32);
        fn gpio_set_oe(&mut self, mask: u32);
        fn gpio_clear_oe(&mut self, mask: u32);
        fn gpio_xor_oe(&mut self, mask: u32);
    }

    // The rest feeds only the emulator's own cycle count and trace, which we don't use.
    fn set_active_pc(&mut self, _: u32, _: u8) {}
    fn set_burst_mode(&mut self, _: bool) {}
    fn add_extra_wait_states(&mut self, _: u32) {}
    fn reset_extra_wait_states(&mut self) {
        self.chip.bus.reset_extra_wait_states();
    }
    fn set_last_fetch_addr(&mut self, _: u32) {}
    fn emit_mmio_trace(&mut self, _: char, _: u32, _: u32, _: u32, _: u8) {}
    fn take_extra_wait_states(&mut self) -> u32 {
        0
    }
    fn extra_wait_states(&self) -> u32 {
        0
    }
    fn last_fetch_addr(&self) -> u32 {
        0
    }
    fn mmio_trace_enabled(&self) -> bool {
        false
    }
}
