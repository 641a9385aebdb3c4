//! RISC-V's compressed instructions, as the 32-bit ones that they stand for.

const SP: u32 = 2;
const CODE_SIZE: &str = "Zcb and Zcmp instructions are not emulated";
/// No instruction: `rp2350-emu` gets the original, and traps.
const ILLEGAL: u32 = 0;

fn with_immediate(opcode: u32, funct3: u32, rd: u32, rs1: u32, immediate: u32) -> u32 {
    immediate << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode
}

fn with_registers(funct7: u32, funct3: u32, rd: u32, rs1: u32, rs2: u32) -> u32 {
    with_immediate(0x33, funct3, rd, rs1, funct7 << 5 | rs2)
}

fn store(rs1: u32, rs2: u32, offset: u32) -> u32 {
    with_immediate(0x23, 2, offset & 31, rs1, offset & !31 | rs2)
}

/// Expands the low half of `word`, or says why it can't be emulated.
pub(super) fn expand(word: u32) -> Result<u32, &'static str> {
    let bits = |at: u32, count: u32| word >> at & ((1 << count) - 1);
    let sign = bits(12, 1).wrapping_neg();
    let (high, low) = (bits(7, 5), bits(2, 5));
    let (short_high, short_low) = (8 + (high & 7), 8 + (low & 7));
    let small = sign << 5 | low;
    let word_offset = bits(10, 3) << 3 | bits(6, 1) << 2 | bits(5, 1) << 6;
    let compute = |funct3, rd, rs1, immediate| with_immediate(0x13, funct3, rd, rs1, immediate);
    Ok(match (word & 3, bits(13, 3)) {
        (0, 4) | (2, 5) => return Err(CODE_SIZE),
        (1, 4) if bits(10, 3) == 7 => return Err(CODE_SIZE),
        (0, 0) if bits(5, 8) != 0 => {
            let offset = bits(11, 2) << 4 | bits(7, 4) << 6 | bits(6, 1) << 2 | bits(5, 1) << 3;
            compute(0, short_low, SP, offset)
        }
        (0, 2) => with_immediate(0x03, 2, short_low, short_high, word_offset),
        (0, 6) => store(short_high, short_low, word_offset),
        (1, 0) => compute(0, high, high, small),
        (1, funct3 @ (1 | 5)) => {
            let offset = bits(8, 1) << 10 | bits(9, 2) << 8 | bits(6, 1) << 7 | bits(7, 1) << 6;
            let offset = offset | bits(2, 1) << 5 | bits(11, 1) << 4 | bits(3, 3) << 1;
            sign & 0x801f_f000 | offset << 20 | u32::from(funct3 == 1) << 7 | 0x6f
        }
        (1, 2) => compute(0, high, 0, small),
        (1, 3) if small == 0 || high == 0 => ILLEGAL,
        (1, 3) if high == SP => {
            let offset = bits(3, 2) << 7 | bits(5, 1) << 6 | bits(2, 1) << 5 | bits(6, 1) << 4;
            compute(0, SP, SP, sign << 9 | offset)
        }
        (1, 3) => small << 12 | high << 7 | 0x37,
        (1, 4) => match (bits(10, 2), bits(5, 2)) {
            (0 | 1, _) if sign != 0 => ILLEGAL,
            (arithmetic @ (0 | 1), _) => compute(5, short_high, short_high, arithmetic << 10 | low),
            (2, _) => compute(7, short_high, short_high, small),
            (_, 0) => with_registers(0x20, 0, short_high, short_high, short_low),
            (_, 1) => with_registers(0, 4, short_high, short_high, short_low),
            (_, logic) => with_registers(0, 4 + logic, short_high, short_high, short_low),
        },
        (1, funct3 @ (6 | 7)) => {
            let upper = bits(5, 2) << 1 | bits(2, 1);
            let lower = bits(10, 2) << 3 | bits(3, 2) << 1;
            sign & 0xf000_0080 | with_immediate(0x63, funct3 - 6, lower, short_high, upper << 5)
        }
        (2, 0) if sign == 0 => compute(1, high, high, low),
        (2, 2) if high != 0 => {
            let offset = bits(12, 1) << 5 | bits(4, 3) << 2 | bits(2, 2) << 6;
            with_immediate(0x03, 2, high, SP, offset)
        }
        (2, 4) if low != 0 => with_registers(0, 0, high, high & sign, low),
        (2, 4) if high != 0 => with_immediate(0x67, 0, sign & 1, high, 0),
        (2, 6) => store(SP, low, bits(9, 4) << 2 | bits(7, 2) << 6),
        _ => ILLEGAL,
    })
}
