//! Zba, Zbb, Zbs and Zbkb, which Hazard3 has and `rp2350-emu` 0.2.6 lacks.

/// Computes a result from `rs1` and from `rs2` or the immediate.
pub(super) type Operation = fn(u32, u32) -> u32;

/// The operation of a 32-bit OP or OP-IMM instruction, if it is from those extensions.
pub(super) fn operation(instruction: u32) -> Option<Operation> {
    let (funct7, funct3) = (instruction >> 25, instruction >> 12 & 7);
    let register_form = instruction & 0x20 != 0;
    Some(match (funct7, funct3) {
        (0x30, 5) => |a, b| a.rotate_right(b),
        (0x24, 1) => |a, b| a & !(1 << (b & 31)),
        (0x24, 5) => |a, b| a >> (b & 31) & 1,
        (0x34, 1) => |a, b| a ^ 1 << (b & 31),
        (0x14, 1) => |a, b| a | 1 << (b & 31),
        _ if register_form => return binary(funct7, funct3),
        _ => return unary(instruction >> 20, funct3),
    })
}

fn binary(funct7: u32, funct3: u32) -> Option<Operation> {
    Some(match (funct7, funct3) {
        (0x10, 2) => |a, b| (a << 1).wrapping_add(b),
        (0x10, 4) => |a, b| (a << 2).wrapping_add(b),
        (0x10, 6) => |a, b| (a << 3).wrapping_add(b),
        (0x20, 4) => |a, b| !(a ^ b),
        (0x20, 6) => |a, b| a | !b,
        (0x20, 7) => |a, b| a & !b,
        (0x05, 4) => |a, b| (a as i32).min(b as i32) as u32,
        (0x05, 5) => u32::min,
        (0x05, 6) => |a, b| (a as i32).max(b as i32) as u32,
        (0x05, 7) => u32::max,
        (0x30, 1) => u32::rotate_left,
        (0x04, 4) => |a, b| (a & 0xffff) | b << 16,
        (0x04, 7) => |a, b| (a & 0xff) | (b & 0xff) << 8,
        _ => return None,
    })
}

fn unary(immediate: u32, funct3: u32) -> Option<Operation> {
    Some(match (immediate, funct3) {
        (0x600, 1) => |a, _| a.leading_zeros(),
        (0x601, 1) => |a, _| a.trailing_zeros(),
        (0x602, 1) => |a, _| a.count_ones(),
        (0x604, 1) => |a, _| a as i8 as u32,
        (0x605, 1) => |a, _| a as i16 as u32,
        (0x287, 5) => {
            |a, _| u32::from_le_bytes(a.to_le_bytes().map(|byte| if byte == 0 { 0 } else { 0xff }))
        }
        (0x698, 5) => |a, _| a.swap_bytes(),
        (0x687, 5) => |a, _| a.reverse_bits().swap_bytes(),
        (0x08f, 1) => |a, _| (0..32).fold(0, |out, bit| out | (a >> bit & 1) << zipped(bit)),
        (0x08f, 5) => |a, _| (0..32).fold(0, |out, bit| out | (a >> zipped(bit) & 1) << bit),
        _ => return None,
    })
}

/// Where `zip` moves a bit: the low half to the even places and the high half to the odd.
fn zipped(bit: u32) -> u32 {
    bit % 16 * 2 + bit / 16
}
