//! The commonest Thumb instructions, run without `rp2350-emu`'s fetch and its search for a pending
//! exception, which take longer than they do. Encodings are written first halfword high.

use rp2350_emu::CortexM33;

use super::decode::is_wide;
use super::repair::repair;
use crate::emulator::chip::Chip;
use crate::image::SRAM;

#[derive(Clone, Copy)]
pub(crate) enum Shortcut {
    None,
    /// Arithmetic, or a branch by an offset.
    Registers,
    /// LDR or STR of a word, or LDRD or STRD of two, without writing the base back.
    Words(Words),
    /// PUSH or POP, with a bit per register.
    Stack {
        is_load: bool,
        registers: u16,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Words {
    is_load: bool,
    data: (u8, Option<u8>),
    base: u8,
    index: Option<u8>,
    offset: i16,
}

impl Shortcut {
    pub fn of(instruction: u32) -> Self {
        let bits = |at: u32, count: u32| instruction >> at & ((1 << count) - 1);
        let word = |load_bit: u32, data: u32, base: u32, offset: u32| Words {
            is_load: bits(load_bit, 1) == 1,
            data: (data as u8, None),
            base: base as u8,
            index: None,
            offset: offset as i16,
        };
        let is_plain = bits(12, 4) < 13 && bits(16, 4) < 15;
        match instruction >> 24 {
            _ if repair(instruction).is_some() => Self::None,
            0x00..=0x43 | 0xa8..=0xb3 | 0xb9..=0xbb | 0xd0..=0xdd | 0xe0..=0xe7 => Self::Registers,
            // ADD, CMP and MOV of any registers, unless they write the PC.
            0x44..=0x46 if instruction & 0x0087_0000 != 0x0087_0000 => Self::Registers,
            0x50 | 0x51 | 0x58 | 0x59 => Self::Words(Words {
                index: Some(bits(22, 3) as u8),
                ..word(27, bits(16, 3), bits(19, 3), 0)
            }),
            0x60..=0x6f => Self::Words(word(27, bits(16, 3), bits(19, 3), bits(22, 5) << 2)),
            0x90..=0x9f => Self::Words(word(27, bits(24, 3), 13, bits(16, 8) << 2)),
            0xb4 | 0xb5 | 0xbc | 0xbd if bits(16, 9) != 0 => Self::Stack {
                is_load: bits(27, 1) == 1,
                registers: (bits(16, 8) | bits(24, 1) << (14 + bits(27, 1))) as u16,
            },
            0xe9 if bits(21, 2) == 2 && is_plain && bits(8, 4) < 13 => {
                let offset = if bits(23, 1) == 1 { bits(0, 8) } else { bits(0, 8).wrapping_neg() };
                let first = word(20, bits(12, 4), bits(16, 4), offset << 2);
                Self::Words(Words { data: (first.data.0, Some(bits(8, 4) as u8)), ..first })
            }
            0xea | 0xeb | 0xfa | 0xfb => Self::Registers,
            0xf0..=0xf7 if instruction & 0x8000 == 0 || instruction & 0x1000 != 0 => {
                Self::Registers
            }
            0xf8 if bits(21, 3) == 6 && is_plain => {
                Self::Words(word(20, bits(12, 4), bits(16, 4), bits(0, 12)))
            }
            _ => Self::None,
        }
    }

    /// Runs an instruction outside an IT block, and gives its bus transfers. With `None`, nothing
    /// has changed.
    #[inline]
    pub fn run(&self, core: &mut CortexM33, instruction: u32, chip: &mut Chip) -> Option<u32> {
        let (pc, is_wide) = (core.regs.pc(), is_wide(instruction));
        match *self {
            Self::None => None,
            Self::Registers => {
                let (first, second) = ((instruction >> 16) as u16, instruction as u16);
                if is_wide {
                    core.execute_one_wide_with_bus(first, second, &mut chip.bus);
                } else {
                    core.execute_one_with_bus(first, &mut chip.bus);
                }
                // Only a whole step delivers the fault of an undefined instruction.
                if core.has_pending_fault() {
                    core.regs.set_pc(pc);
                    return None;
                }
                Some(0)
            }
            Self::Words(Words { is_load, data: (first, second), base, index, offset }) => {
                let registers = &mut core.regs.r;
                let index = index.map_or(0, |index| registers[usize::from(index & 15)]);
                let address = registers[usize::from(base & 15)].wrapping_add(index);
                let at = in_sram(address.wrapping_add_signed(offset.into()))?;
                transfer(chip, is_load, at, &mut registers[usize::from(first & 15)]);
                if let Some(second) = second {
                    transfer(chip, is_load, at + 4, &mut registers[usize::from(second & 15)]);
                }
                registers[15] = pc + if is_wide { 4 } else { 2 };
                Some(1 + u32::from(second.is_some()))
            }
            Self::Stack { is_load, mut registers } => {
                let (sp, count) = (core.regs.r[13], registers.count_ones());
                let lowest = if is_load { sp } else { sp.wrapping_sub(4 * count) };
                let mut at = in_sram(lowest)?;
                // Any other value may be the return from an exception.
                let is_plain = |target: u32| target & 1 == 1 && target < SRAM.end;
                if registers >> 15 == 1 && !is_plain(chip.memory(sp + 4 * (count - 1))?) {
                    return None;
                }
                core.regs.r[13] = if is_load { sp + 4 * count } else { lowest };
                core.regs.r[15] = pc + 2;
                while registers != 0 {
                    let register = registers.trailing_zeros() as usize;
                    transfer(chip, is_load, at, &mut core.regs.r[register]);
                    (at, registers) = (at + 4, registers & (registers - 1));
                }
                core.regs.r[15] &= !1;
                Some(count)
            }
        }
    }
}

/// Where in SRAM an aligned address is, if the longest transfer from there fits.
#[inline]
fn in_sram(address: u32) -> Option<u32> {
    (address & 3 == 0 && (SRAM.start..SRAM.end - 64).contains(&address))
        .then(|| address - SRAM.start)
}

#[inline]
fn transfer(chip: &mut Chip, is_load: bool, at: u32, register: &mut u32) {
    if is_load {
        *register = chip.bus.memory.sram_read32(at);
    } else {
        chip.bus.memory.sram_write32(at, *register);
    }
}
