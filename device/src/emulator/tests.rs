//! Short programs on both cores. The encodings are LLVM's; the results are from the manuals.

use super::*;
use crate::image::{FLASH, SRAM};

const CODE: u32 = SRAM.start;
const DATA: u32 = SRAM.start + 0x1000;

fn chip_with(halfwords: impl Iterator<Item = u16>) -> Chip {
    let vectors = [SRAM.end, CODE | 1].map(u32::to_le_bytes);
    let mut chip = Chip::new(vectors.as_flattened());
    for (offset, halfword) in (0..).step_by(2).zip(halfwords) {
        chip.bus.memory.sram_write16(offset, halfword);
    }
    chip.bus.memory.sram_write32(DATA - SRAM.start, 0x8899_aabb);
    chip
}

/// Runs a Thumb program once through, from r1 and r2.
fn thumb(program: &[u32], r1: u32, r2: u32) -> (M33, Chip) {
    let halves = |&word: &u32| {
        [(word >> 16) as u16, word as u16].into_iter().skip(usize::from(word >> 16 == 0))
    };
    let mut chip = chip_with(program.iter().flat_map(halves));
    let mut cpu = M33::new(&chip);
    cpu.core.enable_coprocessor(10);
    cpu.core.regs.r[..4].copy_from_slice(&[0xdead, r1, r2, 0xdead]);
    for _ in program {
        cpu.step(&mut chip);
    }
    (cpu, chip)
}

/// Runs a RISC-V program for `steps` instructions, from a1 and a2, and returns a0.
fn riscv(program: &[u32], steps: usize, a1: u32, a2: u32) -> (u32, Chip) {
    let halves = |&word: &u32| {
        [word as u16, (word >> 16) as u16].into_iter().take(if word & 3 == 3 { 2 } else { 1 })
    };
    let mut chip = chip_with(program.iter().flat_map(halves));
    let mut cpu = Hazard3::new(CODE);
    cpu.core.set_gpr(11, a1);
    cpu.core.set_gpr(12, a2);
    for _ in 0..steps {
        cpu.step(&mut chip);
    }
    (cpu.core.gpr(10), chip)
}

#[test]
fn repaired_thumb_arithmetic_gives_the_architecture_s_results() {
    for (name, instruction, expected) in [
        ("pkhbt lsl 8", 0xeac1_2002, 0xff02_7f01),
        ("pkhtb asr 20", 0xeac1_5022, 0x80f0_f81f),
        ("pkhtb asr 32", 0xeac1_0022, 0x80f0_ffff),
        ("ssat16 8", 0xf321_0007, 0xff80_007f),
        ("usat16 8", 0xf3a1_0008, 0x0000_00ff),
        ("qadd8", 0xfa81_f012, 0x80ef_7f04),
        ("qsub8", 0xfac1_f012, 0xfff1_7dfe),
        ("uqadd8", 0xfa81_f052, 0xffff_8104),
        ("uqsub8", 0xfac1_f052, 0x0000_7d00),
        ("shadd8", 0xfa81_f022, 0x80f7_4002),
        ("shsub8", 0xfac1_f022, 0xfff8_3eff),
        ("uhadd8", 0xfa81_f062, 0x80f7_4002),
        ("uhsub8", 0xfac1_f062, 0xfff8_3eff),
        ("mrs msp", 0xf3ef_8008, SRAM.end - 16),
    ] {
        let (cpu, _) = thumb(&[0xb40f, instruction], 0x80f0_7f01, 0x81ff_0203);
        assert_eq!(cpu.core.reg(0), expected, "{name}");
    }
}

#[test]
fn halving_adds_tell_signed_from_unsigned_and_saturation_sets_q() {
    assert_eq!(thumb(&[0xfa81_f022], 0xff, 0x01).0.core.reg(0), 0x00);
    assert_eq!(thumb(&[0xfa81_f062], 0xff, 0x01).0.core.reg(0), 0x80);
    assert!(thumb(&[0xf321_0007], 0x0080, 0).0.core.regs.flag_q());
    assert!(!thumb(&[0xf321_0007], 0xff80_007f, 0).0.core.regs.flag_q());
}

/// The compiler moves 64-bit integers through D registers. The second word is a signalling NaN.
#[test]
fn double_registers_carry_both_of_their_words() {
    const WORD: u32 = 0x7f80_0001;
    const TO_D1: u32 = 0xec42_1b11;
    const FROM_D1: u32 = 0xec53_0b11;
    for (name, program, expected) in [
        ("vmov d1", &[TO_D1, FROM_D1][..], [DATA, WORD]),
        ("vmov s3, s4", &[0xec42_1a31, 0xec53_0a31], [DATA, WORD]),
        (
            "vmov.32 d1[1], read as that and as s3",
            &[0xee21_2b10, 0xee31_0b10, 0xee11_3a90],
            [WORD, WORD],
        ),
        ("vldr", &[TO_D1, 0xed91_1b00, FROM_D1], [0x8899_aabb, 0]),
        (
            "vldr from just behind the pc",
            &[0xed1f_1b01, FROM_D1],
            [0xed1f_1b01_u32.rotate_left(16), FROM_D1.rotate_left(16)],
        ),
        ("vstr, then ldrd", &[TO_D1, 0xed81_1b02, 0xe9d1_0302], [DATA, WORD]),
        ("vpush d1, vpop d2", &[TO_D1, 0xed2d_1b02, 0xecbd_2b02, 0xec53_0b12], [DATA, WORD]),
    ] {
        let cpu = thumb(program, DATA, WORD).0;
        assert_eq!(
            [0, 3, 13].map(|at| cpu.core.reg(at)),
            [expected[0], expected[1], SRAM.end],
            "{name}"
        );
    }
}

#[test]
fn acquire_and_release_move_one_value_of_their_size() {
    for (load, store, loaded, stored) in [
        (0xe8d1_0faf, 0xe8c1_2faf, 0x8899_aabb, 0x1122_3344),
        (0xe8d1_0f9f, 0xe8c1_2f9f, 0xaabb, 0x8899_3344),
        (0xe8d1_0f8f, 0xe8c1_2f8f, 0xbb, 0x8899_aa44),
        (0xe8d1_0fef, 0xe8c1_2fe3, 0x8899_aabb, 0x1122_3344),
        (0xe8d1_0fdf, 0xe8c1_2fd3, 0xaabb, 0x8899_3344),
        (0xe8d1_0fcf, 0xe8c1_2fc3, 0xbb, 0x8899_aa44),
    ] {
        let (cpu, chip) = thumb(&[load, store], DATA, 0x1122_3344);
        let status = if store & 0x40 == 0 { 0xdead } else { 0 };
        assert_eq!(
            [cpu.core.reg(0), cpu.core.reg(3), cpu.pc()],
            [loaded, status, CODE + 8],
            "{load:#x}"
        );
        assert_eq!(
            [0, 4].map(|at| chip.bus.memory.sram_read32(DATA - SRAM.start + at)),
            [stored, 0]
        );
    }
}

#[test]
fn an_exclusive_store_without_its_load_fails() {
    let (cpu, chip) = thumb(&[0xe8c1_2fe3], DATA, 0);
    assert_eq!((cpu.core.reg(3), chip.bus.memory.sram_read32(DATA - SRAM.start)), (1, 0x8899_aabb));
}

#[test]
fn a_repaired_instruction_obeys_its_it_block() {
    // cmp r1, r2; ite eq; pkhbteq r0, r1, r2, lsl #8; movne r3, #1
    let program = [0x4291, 0xbf0c, 0xeac1_2002, 0x2301];
    assert_eq!(thumb(&program, 0x100, 0x100).0.core.regs.r[..4], [0x1_0100, 0x100, 0x100, 0xdead]);
    assert_eq!(thumb(&program, 0x100, 0x200).0.core.regs.r[..4], [0xdead, 0x100, 0x200, 1]);
}

#[test]
fn m33_cycles_follow_the_datasheet() {
    const LOAD: u32 = 0x6808;
    const MOVE_R0: u32 = 0x4603;
    const MOVE_OTHER: u32 = 0x4623;
    for (name, program, r1, cycles) in [
        ("ldr that misses the flash cache", &[LOAD][..], FLASH.start, 109),
        ("ldr, used next", &[LOAD, MOVE_R0], DATA, 3),
        ("ldr, not used", &[LOAD, MOVE_OTHER], DATA, 2),
        ("ldr, stored next", &[LOAD, 0x6008], DATA, 2),
        ("ldr from an odd address", &[LOAD], DATA + 1, 3),
        ("ldm {r0, r4}, its first used", &[0xc911, MOVE_R0], DATA, 3),
        ("ldm {r0, r4}, its last used", &[0xc911, MOVE_OTHER], DATA, 4),
        ("ldrd r4, r0, the second used", &[0xe9d1_4000, MOVE_R0], DATA, 4),
        ("push of four", &[0xb40f], 0, 4),
        ("and with lsl #4, used next", &[0xea01_1002, MOVE_R0], 0, 3),
        ("and with lsl #4, not used", &[0xea01_1002, MOVE_OTHER], 0, 2),
        ("ands with lsl #4, not used", &[0xea11_1002, MOVE_OTHER], 0, 3),
        ("and with lsl #3, used next", &[0xea01_00c2, MOVE_R0], 0, 2),
        ("ror #7, used next", &[0xea4f_10f1, MOVE_R0], 0, 2),
        ("add #0x100, used next", &[0xf501_7080, MOVE_R0], 0, 3),
        ("add #0x01010101, used next", &[0xf101_3001, MOVE_R0], 0, 2),
        ("mov #0x100, used next", &[0xf44f_7080, MOVE_R0], 0, 2),
        ("a late accumulator", &[0xeb00_52c1, 0xfb04_2305, 0x461e], 0, 4),
        ("umlal twice into one pair", &[0xfbe1_0302, 0xfbe1_0302], 0, 2),
        ("umull, its low half used", &[0xfba1_0302, MOVE_R0], 0, 3),
        ("udiv to zero", &[0xfbb1_f0f2], 0, 2),
        ("udiv of 32 bits by 1", &[0xfbb1_f0f2], u32::MAX, 11),
        ("b", &[0xe002], 0, 2),
        ("b after a narrow instruction", &[MOVE_R0, 0xe002], 0, 2),
        ("bl after a narrow instruction", &[MOVE_R0, 0xf000_f802], 0, 3),
        (
            "b to a wide instruction across words, and one more",
            &[0xf000_b801, 0xbf00, 0xea01_0002],
            0,
            5,
        ),
        ("ldr pc", &[0xf8d1_f000], DATA, 4),
        ("it, and a narrow instruction that fails", &[0xbf08, LOAD], 0, 1),
        ("four nops", &[0xbf00; 4], 0, 2),
    ] {
        assert_eq!(thumb(program, r1, 1).1.cycles, cycles, "{name}");
    }
}

/// The three worked examples of its section 3.7.4.9.7.
#[test]
fn m33_delay_loops_take_what_the_datasheet_says() {
    const COUNT: u16 = 0x2564;
    const SUBTRACT: u16 = 0x3d01;
    for (start, program, cycles) in [
        (2, &[0, COUNT, SUBTRACT, 0xd1fd][..], 299),
        (0, &[COUNT, SUBTRACT, 0xd1fd], 300),
        (0, &[COUNT, SUBTRACT, 0x4611, 0xd1fc], 300),
    ] {
        let mut chip = chip_with(program.iter().copied());
        let mut cpu = M33::new(&chip);
        cpu.core.regs.set_pc(CODE + start);
        while cpu.pc() < CODE + 2 * program.len() as u32 {
            cpu.step(&mut chip);
        }
        assert_eq!(chip.cycles, cycles, "{program:x?}");
    }
}

#[test]
fn bit_manipulation_gives_the_specification_s_results() {
    for (name, instruction, expected) in [
        ("sh1add", 0x20c5_a533, 0x0001_e148),
        ("sh2add", 0x20c5_c533, 0x0003_c26c),
        ("sh3add", 0x20c5_e533, 0x0007_84b4),
        ("xnor", 0x40c5_c533, 0x7fff_0f49),
        ("orn", 0x40c5_e533, 0xffff_ffdb),
        ("andn", 0x40c5_f533, 0x8000_f092),
        ("min", 0x0ac5_c533, 0x8000_f092),
        ("minu", 0x0ac5_d533, 0x24),
        ("max", 0x0ac5_e533, 0x24),
        ("maxu", 0x0ac5_f533, 0x8000_f092),
        ("rol", 0x60c5_9533, 0x000f_0928),
        ("ror", 0x60c5_d533, 0x2800_0f09),
        ("pack", 0x08c5_c533, 0x0024_f092),
        ("packh", 0x08c5_f533, 0x2492),
        ("bclr", 0x48c5_9533, 0x8000_f082),
        ("bext", 0x48c5_d533, 1),
        ("binv", 0x68c5_9533, 0x8000_f082),
        ("bset", 0x28c5_9533, 0x8000_f092),
        ("rori 4", 0x6045_d513, 0x2800_0f09),
        ("bclri 4", 0x4845_9513, 0x8000_f082),
        ("bexti 3", 0x4835_d513, 0),
        ("binvi 3", 0x6835_9513, 0x8000_f09a),
        ("bseti 3", 0x2835_9513, 0x8000_f09a),
        ("clz of a2", 0x6006_1513, 26),
        ("ctz", 0x6015_9513, 1),
        ("cpop", 0x6025_9513, 8),
        ("sext.b", 0x6045_9513, 0xffff_ff92),
        ("sext.h", 0x6055_9513, 0xffff_f092),
        ("zext.h", 0x0805_c533, 0xf092),
        ("orc.b", 0x2875_d513, 0xff00_ffff),
        ("rev8", 0x6985_d513, 0x92f0_0080),
        ("brev8", 0x6875_d513, 0x0100_0f49),
        ("zip", 0x08f5_9513, 0xd500_4104),
        ("unzip", 0x08f5_d513, 0x80c9_00c4),
    ] {
        assert_eq!(riscv(&[instruction], 1, 0x8000_f092, 0x24).0, expected, "{name}");
    }
}

#[test]
fn hazard3_cycles_follow_the_datasheet() {
    const LOAD: u32 = 0x0005_a503;
    const ADD: u32 = 0x00a5_0533;
    for (name, program, steps, cycles) in [
        ("a load used next", &[LOAD, ADD][..], 2, 3),
        ("the same, compressed", &[0x4188, 0x952a], 2, 3),
        ("a load stored next", &[LOAD, 0x00a5_a023], 2, 2),
        ("a divide", &[0x02c5_d533], 1, 18),
        ("five turns of a loop, mispredicted twice", &[0xfff6_0613, 0xfe06_1ee3], 10, 12),
        ("a jump to a 32-bit instruction across words", &[0x0060_006f, 0x0001, ADD], 2, 4),
    ] {
        assert_eq!(riscv(program, steps, DATA, 5).1.cycles, cycles, "{name}");
    }
}

#[test]
fn mcycle_reads_the_model_once_it_is_started() {
    const DIVIDE: u32 = 0x02c5_d533;
    const READ: u32 = 0xb000_2573;
    assert_eq!(riscv(&[DIVIDE, READ], 2, 1, 1).0, 0);
    assert_eq!(riscv(&[0x3200_f073, DIVIDE, READ], 3, 1, 1).0, 19);
}

#[test]
fn what_cannot_be_emulated_stops_the_run() {
    for (chip, cause) in [
        (thumb(&[0x6808], 0x400f_8000, 0).1, "SHA-256"),
        (thumb(&[0x6808], SRAM.end, 0).1, "0x20082000"),
        (thumb(&[0xbf30], 0, 0).1, "sleep"),
        (riscv(&[0x00a5_a023], 1, FLASH.start, 0).1, "0x10000000"),
        (riscv(&[0x9d4d], 1, 0, 0).1, "Zcb"),
    ] {
        assert!(
            chip.stopped.as_ref().is_some_and(|stop| stop.contains(cause)),
            "{:?}",
            chip.stopped
        );
    }
}

#[test]
fn firmware_that_never_answers_ends_in_an_error() {
    let run = |program: &[u16]| {
        let mut chip = chip_with(program.iter().copied());
        next_byte(&mut M33::new(&chip), &mut chip, 1_000_000)
    };
    assert_eq!(run(&[0xbf00, 0xe7fd]), Ok(None));
    // movs r1, #1; lsls r1, r1, #30; then ldr r0, [r1] in a loop
    assert!(run(&[0x2101, 0x0789, 0x6808, 0xe7fd]).unwrap_err().to_string().contains("0x40000000"));
    assert_eq!(
        run(&[0xe7fe]),
        Err(Error::Stopped { pc: CODE, cause: "the firmware halted".into() })
    );
}
