//! The Cortex-M33: `rp2350-emu`'s core, repaired, with our pipeline model beside it.

mod bus;
mod decode;
mod pipeline;
mod repair;
pub(super) mod shortcut;

use std::sync::Arc;

use rp2350_emu::CortexM33;

use self::bus::Watched;
use self::decode::{Decoded, Kind, decode, is_wide};
use self::pipeline::{Executed, Pipeline};
use self::shortcut::Shortcut;
use super::Processor;
use super::chip::Chip;
use crate::image::FLASH;

const DECODE_SLOTS: usize = 1 << 14;

pub(super) struct M33 {
    pub core: CortexM33,
    /// Instructions by their address, each with what it decodes to.
    decoded: Box<[(u32, Decoded, Shortcut); DECODE_SLOTS]>,
    pipeline: Pipeline,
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
        Self {
            core,
            decoded: Box::new([(0, decode(0), Shortcut::of(0)); DECODE_SLOTS]),
            pipeline: Pipeline::default(),
        }
    }

    /// Has `rp2350-emu` take a whole step, and gives its bus transfers.
    #[inline(never)]
    pub(super) fn run_whole(&mut self, fetched: u32, condition_held: bool, chip: &mut Chip) -> u32 {
        self.core.ppb.update_latest_cycles(chip.cycles);
        let len = if is_wide(fetched) { 4 } else { 2 };
        let mut bus = Watched { chip, pc: self.pc(), len, instruction: fetched, transfers: 0 };
        if let Some(repair) = repair::repair(fetched) {
            if let Some(effect) = repair.effect.filter(|_| condition_held) {
                effect(&mut self.core.regs, fetched, &mut bus);
            }
            bus.instruction = repair.substitute;
        }
        self.core.step_no_atomics(&mut bus);
        bus.transfers
    }
}

fn divide_cycles(core: &CortexM33, instruction: u32) -> u32 {
    let signed = instruction & 1 << 21 == 0;
    let magnitude = |at: u32| {
        let value = core.regs.r[(instruction >> at & 0xf) as usize];
        if signed { (value as i32).unsigned_abs() } else { value }
    };
    pipeline::divide_cycles(magnitude(16), magnitude(0))
}

impl Processor for M33 {
    #[inline]
    fn step(&mut self, chip: &mut Chip) {
        let pc = self.pc();
        let fetched = chip.instruction(pc).rotate_left(16);
        let len = if is_wide(fetched) { 4 } else { 2 };
        chip.fetch(pc, len);
        let slot = &mut self.decoded[(pc >> 1) as usize % DECODE_SLOTS];
        if slot.0 != fetched {
            *slot = (fetched, decode(fetched), Shortcut::of(fetched));
        }
        let (decoded, shortcut) = (slot.1, &slot.2);
        let it = self.core.it_state();
        let in_it_block = it & 0xf != 0;
        let condition_held = !in_it_block || self.core.regs.condition_passed(it >> 4);

        let dividing = match decoded.kind {
            Kind::Sleep if condition_held => {
                return chip.stop("the firmware went to sleep, and nothing can wake it".to_owned());
            }
            Kind::Divide if condition_held => divide_cycles(&self.core, fetched),
            _ => 0,
        };
        let quick = (!in_it_block).then(|| shortcut.run(&mut self.core, fetched, chip)).flatten();
        let transfers = quick.unwrap_or_else(|| self.run_whole(fetched, condition_held, chip));
        let executed = Executed {
            decoded,
            pc,
            is_wide: len == 4,
            precedes_narrow: !is_wide(fetched << 16),
            in_it_block,
            condition_held,
            work: transfers + dividing,
            jumped: self.core.regs.pc() != pc.wrapping_add(len),
        };
        chip.cycles += u64::from(self.pipeline.cycles(&executed));
    }

    #[inline]
    fn pc(&self) -> u32 {
        self.core.regs.pc()
    }
}
