//! The Hazard3 core, with the cycle costs of section 3.8.7 of the RP2350 datasheet.

use super::Processor;
use super::chip::Chip;
use super::riscv::{self, Decoded, Kind};
use crate::image::SRAM;

const DIVIDE_CYCLES: u64 = 18;
const DECODE_SLOTS: usize = 1 << 14;

const MCOUNTINHIBIT: u32 = 0x320;
const MCYCLE: u32 = 0xb00;
const MCYCLEH: u32 = 0xb80;

pub(super) struct Hazard3 {
    pub core: rp2350_emu::Hazard3,
    decoded: Box<[Decoded; DECODE_SLOTS]>,
    /// The bit of the register that the last instruction loaded.
    loading: u32,
    /// Whether the last instruction left the straight line.
    jumped: bool,
    /// The one backward branch that is predicted taken.
    predicted: Option<u32>,
    /// `mcycle` as of the model's cycle `counted_at`.
    mcycle: u64,
    counted_at: u64,
    mcountinhibit: u32,
}

impl Hazard3 {
    pub fn new(entry: u32) -> Self {
        let mut core = rp2350_emu::Hazard3::new(0);
        core.set_pc(entry);
        Self {
            core,
            decoded: Box::new([riscv::decode(0); DECODE_SLOTS]),
            loading: 0,
            jumped: false,
            predicted: None,
            mcycle: 0,
            counted_at: 0,
            // Both counters are stopped at reset.
            mcountinhibit: 0b101,
        }
    }

    /// Runs a CSR instruction if it names the cycle counter, which must read the model.
    fn access_counter(&mut self, word: u32, now: u64) -> bool {
        if self.mcountinhibit & 1 == 0 {
            self.mcycle = self.mcycle.wrapping_add(now - self.counted_at);
        }
        self.counted_at = now;
        let csr = word >> 20;
        let (mut low, mut high) = (self.mcycle as u32, (self.mcycle >> 32) as u32);
        let register = match csr {
            MCOUNTINHIBIT => &mut self.mcountinhibit,
            MCYCLE => &mut low,
            MCYCLEH => &mut high,
            _ => return false,
        };
        let source = word >> 15 & 31;
        let operand = if word & 1 << 14 == 0 { self.core.gpr(source as u8) } else { source };
        self.core.set_gpr((word >> 7 & 31) as u8, *register);
        *register = match word >> 12 & 3 {
            1 => operand,
            2 => *register | operand,
            _ => *register & !operand,
        };
        self.mcycle = u64::from(high) << 32 | u64::from(low);
        true
    }

    /// Runs an instruction and gives the address of the next, or leaves it to `rp2350-emu`, which
    /// would decode it again and take three times as long.
    #[inline]
    fn execute(&mut self, decoded: Decoded, pc: u32, chip: &mut Chip) -> Option<u32> {
        let Decoded { word, len, registers: [rd, rs1, rs2], immediate, kind, .. } = decoded;
        let (first, second) = (self.core.gpr(rs1), self.core.gpr(rs2));
        let (next, address) = (pc.wrapping_add(len), first.wrapping_add(immediate));
        match kind {
            Kind::Compute(operation) => {
                self.core.set_gpr(rd, operation(first, second.wrapping_add(immediate)));
            }
            Kind::AddToPc => self.core.set_gpr(rd, pc.wrapping_add(immediate)),
            Kind::Load { len, signed } => {
                self.loading = 1 << rd;
                self.core.set_gpr(rd, load(chip, address, len.into(), signed)?);
            }
            Kind::Store { len } => store(chip, address, len.into(), second)?,
            Kind::Branch(is_taken) if is_taken(first, second) => {
                return Some(pc.wrapping_add(immediate));
            }
            Kind::Jump { relative } => {
                self.core.set_gpr(rd, next);
                return Some(if relative { pc.wrapping_add(immediate) } else { address & !1 });
            }
            Kind::Atomic { extra_cycles } => {
                chip.access(first, 4, true);
                chip.cycles += u64::from(extra_cycles);
                return None;
            }
            Kind::Divide => {
                chip.cycles += DIVIDE_CYCLES - 1;
                return None;
            }
            Kind::Csr => self.access_counter(word, chip.cycles).then_some(())?,
            Kind::Branch(_) | Kind::FenceI => {}
            Kind::Unsupported(cause) => chip.stop(cause.to_owned()),
            Kind::Other => return None,
        }
        Some(next)
    }
}

/// `None` for a peripheral of `rp2350-emu`, or an unaligned address, which traps.
#[inline]
fn load(chip: &mut Chip, address: u32, len: u32, signed: bool) -> Option<u32> {
    if chip.access(address, len, false) {
        return Some(chip.read_register(address));
    }
    if address & (len - 1) != 0 {
        return None;
    }
    let unused = 32 - 8 * len;
    let value = chip.memory(address & !3)? >> (8 * (address & 3)) << unused;
    Some(if signed { (value as i32 >> unused) as u32 } else { value >> unused })
}

/// `None` as for a load, and while a reservation is held that the store may have to end.
#[inline]
fn store(chip: &mut Chip, address: u32, len: u32, value: u32) -> Option<()> {
    if chip.access(address, len, true) {
        chip.write_register(address, value);
        return Some(());
    }
    if !SRAM.contains(&address) || address & (len - 1) != 0 || chip.bus.reservation != [None; 2] {
        return None;
    }
    let (memory, offset) = (&mut chip.bus.memory, address - SRAM.start);
    match len {
        1 => memory.sram_write8(offset, value as u8),
        2 => memory.sram_write16(offset, value as u16),
        _ => memory.sram_write32(offset, value),
    }
    Some(())
}

impl Processor for Hazard3 {
    #[inline]
    fn step(&mut self, chip: &mut Chip) {
        let pc = self.pc();
        let word = chip.instruction(pc);
        let slot = &mut self.decoded[(pc >> 1) as usize % DECODE_SLOTS];
        if slot.word != word {
            *slot = riscv::decode(word);
        }
        let decoded = *slot;
        chip.fetch(pc, decoded.len);
        let waits_for_load = std::mem::take(&mut self.loading) & decoded.reads != 0;
        let straddles_words = self.jumped && decoded.len == 4 && pc & 2 != 0;
        chip.cycles += 1 + u64::from(waits_for_load) + u64::from(straddles_words);

        let next = pc.wrapping_add(decoded.len);
        match self.execute(decoded, pc, chip) {
            Some(target) => self.core.set_pc(target),
            None => {
                // The list is for the Arm core's decode cache, and would grow without end.
                chip.bus.pending_cache_invalidations.clear();
                self.core.step(&mut chip.bus);
            }
        }

        self.jumped = self.pc() != next;
        match decoded.kind {
            Kind::Jump { .. } => chip.cycles += 1,
            Kind::Branch(_) if self.jumped != (self.predicted == Some(pc)) => {
                chip.cycles += 1;
                if !self.jumped {
                    self.predicted = None;
                } else if self.pc() < pc {
                    self.predicted = Some(pc);
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn pc(&self) -> u32 {
        self.core.pc()
    }
}
