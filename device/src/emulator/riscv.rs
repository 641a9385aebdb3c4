//! Decodes as much of a RISC-V instruction as the timing model and the repairs need.

use super::bitmanip::{self, Operation};

#[derive(Clone, Copy)]
pub(super) struct Decoded {
    /// The word that this was decoded from.
    pub word: u32,
    pub len: u32,
    /// One bit per register needed in the execute stage. A store's data is needed a stage later.
    pub reads: u32,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Other,
    Load(Access),
    Store(Access),
    Atomic {
        base: u8,
        extra_cycles: u8,
    },
    Branch,
    Jump,
    Divide,
    Csr,
    FenceI,
    Bitmanip(Operation),
    /// Something the emulator would get wrong or wait in for ever.
    Unsupported(&'static str),
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    /// The register that is loaded or stored.
    pub data: u8,
    pub base: u8,
    pub len: u8,
    pub offset: i32,
}

pub(super) fn decode(word: u32) -> Decoded {
    let (len, (kind, [first, second])) =
        if word & 3 == 3 { (4, full(word)) } else { (2, compressed(word)) };
    Decoded { word, len, reads: (1 << first | 1 << second) & !1, kind }
}

/// The kind, and the two registers read, with x0 for none.
fn full(word: u32) -> (Kind, [u8; 2]) {
    let [rd, rs1, rs2] = [7, 15, 20].map(|at| (word >> at & 31) as u8);
    let funct3 = word >> 12 & 7;
    let access = |data, offset| Access { data, base: rs1, len: 1 << (funct3 & 3), offset };
    let arithmetic = || bitmanip::operation(word).map_or(Kind::Other, Kind::Bitmanip);
    match word & 0x7f {
        0x03 => (Kind::Load(access(rd, word as i32 >> 20)), [rs1, 0]),
        0x23 => (Kind::Store(access(rs2, (word as i32 >> 25) << 5 | i32::from(rd))), [rs1, 0]),
        0x2f => {
            let is_reservation = word >> 28 == 1;
            (
                Kind::Atomic { base: rs1, extra_cycles: if is_reservation { 0 } else { 3 } },
                [rs1, rs2],
            )
        }
        0x63 => (Kind::Branch, [rs1, rs2]),
        0x67 => (Kind::Jump, [rs1, 0]),
        0x6f => (Kind::Jump, [0, 0]),
        0x13 => (arithmetic(), [rs1, 0]),
        0x33 if word >> 25 == 1 && funct3 >= 4 => (Kind::Divide, [rs1, rs2]),
        0x33 => (arithmetic(), [rs1, rs2]),
        0x0f if funct3 == 1 => (Kind::FenceI, [0, 0]),
        0x73 if word == 0x1050_0073 => {
            (Kind::Unsupported("the firmware went to sleep, and nothing can wake it"), [0, 0])
        }
        0x73 if funct3 != 0 => (Kind::Csr, [if funct3 < 4 { rs1 } else { 0 }, 0]),
        _ => (Kind::Other, [0, 0]),
    }
}

fn compressed(word: u32) -> (Kind, [u8; 2]) {
    const SP: u8 = 2;
    const CODE_SIZE: Kind = Kind::Unsupported("Zcb and Zcmp instructions are not emulated");
    let bits = |at: u32, count: u32| word >> at & ((1 << count) - 1);
    let (high, low) = (bits(7, 5) as u8, bits(2, 5) as u8);
    let (short_high, short_low) = (8 + (high & 7), 8 + (low & 7));
    let access = |data, base, offset: u32| Access { data, base, len: 4, offset: offset as i32 };
    let short = access(short_low, short_high, bits(10, 3) << 3 | bits(6, 1) << 2 | bits(5, 1) << 6);
    match (word & 3, bits(13, 3)) {
        (0, 0) => (Kind::Other, [SP, 0]),
        (0, 2) => (Kind::Load(short), [short_high, 0]),
        (0, 6) => (Kind::Store(short), [short_high, 0]),
        (0, 4) | (2, 5) => (CODE_SIZE, [0, 0]),
        (1, 4) if bits(10, 3) == 7 => (CODE_SIZE, [0, 0]),
        (1 | 2, 0) => (Kind::Other, [high, 0]),
        (1, 1 | 5) => (Kind::Jump, [0, 0]),
        (1, 3) if high == SP => (Kind::Other, [SP, 0]),
        (1, 4) => (Kind::Other, [short_high, if bits(10, 2) == 3 { short_low } else { 0 }]),
        (1, 6 | 7) => (Kind::Branch, [short_high, 0]),
        (2, 2) => {
            let offset = bits(12, 1) << 5 | bits(4, 3) << 2 | bits(2, 2) << 6;
            (Kind::Load(access(high, SP, offset)), [SP, 0])
        }
        (2, 6) => (Kind::Store(access(low, SP, bits(9, 4) << 2 | bits(7, 2) << 6)), [SP, 0]),
        (2, 4) if low == 0 => (Kind::Jump, [high, 0]),
        (2, 4) => (Kind::Other, [low, if bits(12, 1) == 1 { high } else { 0 }]),
        _ => (Kind::Other, [0, 0]),
    }
}
