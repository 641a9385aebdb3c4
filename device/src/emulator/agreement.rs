//! The instructions that we run ourselves, against `rp2350-emu`, from seeded random states.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;

const CODE: u32 = SRAM.start + 0x4_0000;
const DATA: u32 = SRAM.start + 0x2000;
/// From `SRAM.start`: all that an offset from a pointer near `DATA` can reach.
const WORDS: u32 = 0x1000;

/// Every first halfword, then instructions that `wide` makes of random words.
fn instructions(wide: fn(u32) -> u32) -> impl Iterator<Item = u32> {
    let mut rng = StdRng::seed_from_u64(1);
    (0..0x1_0000 + 100_000).map(move |index| match rng.random() {
        word if index < 0x1_0000 => word & !0xffff | index,
        word => wide(word),
    })
}

/// A pointer, an edge case or anything.
fn value(rng: &mut StdRng) -> u32 {
    match rng.random_range(0..8) {
        0..4 => DATA + 4 * rng.random_range(0..64),
        4 => DATA + rng.random_range(0..4),
        5 => [0, 1, 1 << 31, !0][rng.random_range(0..4)],
        _ => rng.random(),
    }
}

fn chip() -> Chip {
    let (mut chip, mut rng) = (Chip::new(&[0; 8]), StdRng::seed_from_u64(2));
    (0..WORDS).for_each(|word| chip.bus.memory.sram_write32(4 * word, value(&mut rng)));
    chip
}

fn data(chip: &Chip) -> Vec<u32> {
    (0..WORDS).map(|word| chip.bus.memory.sram_read32(4 * word)).collect()
}

#[test]
fn hazard3_agrees_with_the_library() {
    let wide = |word: u32| {
        let opcode = [0x03, 0x13, 0x17, 0x23, 0x33, 0x37, 0x63, 0x67, 0x6f][word as usize % 9];
        let funct7 = [0, 1, 0x20, word >> 25][(word >> 4 & 3) as usize];
        funct7 << 25 | word & 0x01ff_ff80 | opcode
    };
    let (mut rng, mut chips, mut compared) = (StdRng::seed_from_u64(3), [chip(), chip()], 0);
    let (mut ours, mut theirs) = (Hazard3::new(CODE), rp2350_emu::Hazard3::new(0));
    for word in instructions(wide) {
        let riscv::Decoded { kind, registers, immediate, .. } = riscv::decode(word);
        for register in 1..32 {
            let value = value(&mut rng);
            ours.core.set_gpr(register, value);
            theirs.set_gpr(register, value);
        }
        let is_comparable = match kind {
            riscv::Kind::Load { .. } | riscv::Kind::Store { .. } => {
                SRAM.contains(&theirs.gpr(registers[1]).wrapping_add(immediate))
            }
            // The library lacks bit manipulation.
            riscv::Kind::Compute(_) => word & 0x5f != 0x13 || bitmanip::operation(word).is_none(),
            riscv::Kind::AddToPc | riscv::Kind::Branch(_) | riscv::Kind::Jump { .. } => true,
            _ => false,
        };
        if !is_comparable {
            continue;
        }
        chips.iter_mut().for_each(|chip| chip.bus.memory.sram_write32(CODE - SRAM.start, word));
        ours.core.set_pc(CODE);
        theirs.set_pc(CODE);
        ours.step(&mut chips[0]);
        theirs.step(&mut chips[1].bus);
        let state = |core: &rp2350_emu::Hazard3| {
            (core.pc(), std::array::from_fn::<_, 32, _>(|register| core.gpr(register as u8)))
        };
        assert_eq!(state(&ours.core), state(&theirs), "{word:#010x}");
        compared += 1;
    }
    assert!(compared > 80_000 && data(&chips[0]) == data(&chips[1]), "{compared}");
    assert!(data(&chips[0]) != data(&chip()));
}

#[test]
fn m33_shortcuts_agree_with_whole_steps() {
    let wide = |word: u32| word | 0xe800;
    let (mut rng, mut chips, mut compared) = (StdRng::seed_from_u64(4), [chip(), chip()], 0);
    let mut cpus = [M33::new(&chips[0]), M33::new(&chips[1])];
    for fetched in instructions(wide).map(|word| word.rotate_left(16)) {
        let registers = std::array::from_fn(|at| if at == 15 { CODE } else { value(&mut rng) });
        let flags = rng.random::<u32>() & 0xf00f_0000 | 1 << 24;
        for cpu in &mut cpus {
            (cpu.core.regs.r, cpu.core.regs.xpsr) = (registers, flags);
            cpu.core.invalidate_decode_cache_entries(&[CODE]);
        }
        let [ours, theirs] = &mut cpus;
        let shortcut = m33::shortcut::Shortcut::of(fetched);
        let Some(transfers) = shortcut.run(&mut ours.core, fetched, &mut chips[0]) else {
            assert_eq!((ours.core.regs.r, ours.core.regs.xpsr), (registers, flags));
            continue;
        };
        let expected = theirs.run_whole(fetched, true, &mut chips[1]);
        assert_eq!(
            (transfers, ours.core.regs.r, ours.core.regs.xpsr),
            (expected, theirs.core.regs.r, theirs.core.regs.xpsr),
            "{fetched:#010x}"
        );
        compared += 1;
    }
    assert!(compared > 40_000 && data(&chips[0]) == data(&chips[1]), "{compared}");
    assert!(data(&chips[0]) != data(&chip()));
}
