//! Decodes RISC-V instructions: the common ones whole, the rest as far as the timing model needs.

use super::bitmanip::{self, Operation};
use super::compressed;

#[derive(Clone, Copy)]
pub(super) struct Decoded {
    /// The word that this was decoded from.
    pub word: u32,
    pub len: u32,
    /// One bit per register needed in the execute stage. A store's data is needed a stage later.
    pub reads: u32,
    /// The destination and two sources, with x0 for none.
    pub registers: [u8; 3],
    pub immediate: u32,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// Left to `rp2350-emu`.
    Other,
    /// Of the first source, and of the second plus the immediate.
    Compute(Operation),
    AddToPc,
    Load {
        len: u8,
        signed: bool,
    },
    Store {
        len: u8,
    },
    Atomic {
        extra_cycles: u8,
    },
    Branch(fn(u32, u32) -> bool),
    Jump {
        relative: bool,
    },
    Divide,
    Csr,
    FenceI,
    /// Something the emulator would get wrong or wait in for ever.
    Unsupported(&'static str),
}

pub(super) fn decode(word: u32) -> Decoded {
    let (len, expanded) = if word & 3 == 3 { (4, Ok(word)) } else { (2, compressed::expand(word)) };
    let (kind, registers, immediate) =
        expanded.map_or_else(|cause| (Kind::Unsupported(cause), [0; 3], 0), full);
    let second = if matches!(kind, Kind::Store { .. }) { 0 } else { registers[2] };
    Decoded { word, len, reads: (1 << registers[1] | 1 << second) & !1, registers, immediate, kind }
}

fn full(word: u32) -> (Kind, [u8; 3], u32) {
    let [rd, rs1, rs2] = [7, 15, 20].map(|at| (word >> at & 31) as u8);
    let funct3 = word >> 12 & 7;
    let bits = |at: u32, count: u32| word >> at & ((1 << count) - 1);
    let sign = (word as i32 >> 31) as u32;
    let immediate = sign << 12 | word >> 20;
    let len = 1 << (funct3 & 3);
    let compute = || arithmetic(word).map_or(Kind::Other, Kind::Compute);
    match word & 0x7f {
        0x03 if matches!(funct3, 0..=2 | 4 | 5) => {
            (Kind::Load { len, signed: funct3 < 4 }, [rd, rs1, 0], immediate)
        }
        0x23 if funct3 < 3 => (Kind::Store { len }, [0, rs1, rs2], immediate & !31 | bits(7, 5)),
        0x2f => {
            let is_reservation = word >> 28 == 1;
            (Kind::Atomic { extra_cycles: if is_reservation { 0 } else { 3 } }, [rd, rs1, rs2], 0)
        }
        0x63 => {
            let offset = sign << 12 | bits(7, 1) << 11 | bits(25, 6) << 5 | bits(8, 4) << 1;
            (comparison(funct3).map_or(Kind::Other, Kind::Branch), [0, rs1, rs2], offset)
        }
        0x67 if funct3 == 0 => (Kind::Jump { relative: false }, [rd, rs1, 0], immediate),
        0x6f => {
            let offset = sign << 20 | bits(12, 8) << 12 | bits(20, 1) << 11 | bits(21, 10) << 1;
            (Kind::Jump { relative: true }, [rd, 0, 0], offset)
        }
        0x37 => (Kind::Compute(u32::wrapping_add), [rd, 0, 0], word & !0xfff),
        0x17 => (Kind::AddToPc, [rd, 0, 0], word & !0xfff),
        0x13 => (compute(), [rd, rs1, 0], immediate),
        0x33 if word >> 25 == 1 && funct3 >= 4 => (Kind::Divide, [rd, rs1, rs2], 0),
        0x33 => (compute(), [rd, rs1, rs2], 0),
        0x0f if funct3 == 1 => (Kind::FenceI, [0; 3], 0),
        0x73 if word == 0x1050_0073 => {
            (Kind::Unsupported("the firmware went to sleep, and nothing can wake it"), [0; 3], 0)
        }
        0x73 if funct3 != 0 => (Kind::Csr, [rd, if funct3 < 4 { rs1 } else { 0 }, 0], 0),
        _ => (Kind::Other, [0; 3], 0),
    }
}

/// The operation of an OP or OP-IMM instruction.
fn arithmetic(word: u32) -> Option<Operation> {
    let funct3 = word >> 12 & 7;
    // Except in a shift, an immediate takes the place of funct7.
    let funct7 = if word & 0x20 == 0 && funct3 & 3 != 1 { 0 } else { word >> 25 };
    Some(match (funct7, funct3) {
        (0, 0) => u32::wrapping_add,
        (0x20, 0) => u32::wrapping_sub,
        (0, 1) => u32::wrapping_shl,
        (0, 2) => |a, b| u32::from((a as i32) < b as i32),
        (0, 3) => |a, b| u32::from(a < b),
        (0, 4) => |a, b| a ^ b,
        (0, 5) => u32::wrapping_shr,
        (0x20, 5) => |a, b| (a as i32).wrapping_shr(b) as u32,
        (0, 6) => |a, b| a | b,
        (0, 7) => |a, b| a & b,
        (1, _) if word & 0x20 == 0 => return None,
        (1, 0) => u32::wrapping_mul,
        (1, 1) => |a, b| ((i64::from(a as i32) * i64::from(b as i32)) >> 32) as u32,
        (1, 2) => |a, b| ((i64::from(a as i32) * i64::from(b)) >> 32) as u32,
        (1, 3) => |a, b| ((u64::from(a) * u64::from(b)) >> 32) as u32,
        _ => return bitmanip::operation(word),
    })
}

fn comparison(funct3: u32) -> Option<fn(u32, u32) -> bool> {
    Some(match funct3 {
        0 => |a, b| a == b,
        1 => |a, b| a != b,
        4 => |a, b| (a as i32) < b as i32,
        5 => |a, b| a as i32 >= b as i32,
        6 => |a, b| a < b,
        7 => |a, b| a >= b,
        _ => return None,
    })
}
