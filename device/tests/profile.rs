//! Profiles of small programs on both cores, and files that can't be run.

mod programs;

use frisk_device::{Caller, Core, Error, Image, Profile, Work};

use self::programs::elf::{FLASH, SRAM, Segment, elf};
use self::programs::{functions, program};

const CORES: [Core; 2] = [Core::M33, Core::Hazard3];
const LIMIT: u64 = 100_000;

/// Each stack with its instructions.
fn stacks(profile: &Profile) -> Vec<String> {
    let line = |(stack, work): &(Vec<usize>, Work)| {
        let names: Vec<_> = stack.iter().map(|&at| profile.functions[at].0.as_str()).collect();
        format!("{} {}", names.join(";"), work.instructions)
    };
    let mut lines: Vec<_> = profile.stacks.iter().map(line).collect();
    lines.sort();
    lines
}

fn calls(profile: &Profile, name: &str) -> u64 {
    profile.functions.iter().find(|function| function.0 == name).unwrap().1
}

#[test]
fn thumb_stacks_follow_thunks_recursion_and_tail_calls() {
    let profile = Profile::of_first_call(&program(Core::M33), "outer", LIMIT).unwrap();
    assert_eq!(
        stacks(&profile),
        [
            "outer 6",
            "outer;(linker thunk) 3",
            "outer;count 6",
            "outer;count;count 34",
            "outer;in_sram 2",
            "outer;leaf 4"
        ]
    );
    assert_eq!(["outer", "leaf", "in_sram", "count"].map(|f| calls(&profile, f)), [1, 2, 1, 7]);
    assert_eq!((profile.returned, profile.stack_bytes), (8, 8 + 7 * 8));
}

#[test]
fn risc_v_stacks_follow_millicode_and_recursion() {
    let profile = Profile::of_first_call(&program(Core::Hazard3), "outer", LIMIT).unwrap();
    assert_eq!(
        stacks(&profile),
        [
            "outer 7",
            "outer;__riscv_restore_0 3",
            "outer;__riscv_save_0 3",
            "outer;count 9",
            "outer;count;count 52",
            "outer;in_sram 2",
            "outer;leaf 4"
        ]
    );
    assert_eq!(["outer", "leaf", "in_sram", "count"].map(|f| calls(&profile, f)), [1, 2, 1, 7]);
    assert_eq!((profile.returned, profile.stack_bytes), (8, 16 + 7 * 16));
}

#[test]
fn the_stacks_add_up_to_the_call_and_only_flash_stalls() {
    for core in CORES {
        let profile = Profile::of_first_call(&program(core), "main", LIMIT).unwrap();
        assert_eq!(profile.stacks.iter().map(|stack| stack.1).sum::<Work>(), profile.total);
        assert!((1..profile.total.cycles).contains(&profile.total.stalls));
        assert_eq!(profile.caller, Caller::Firmware);

        let from_sram = Profile::of_first_call(&program(core), "in_sram", LIMIT).unwrap().total;
        assert_eq!((from_sram.instructions, from_sram.stalls), (2, 0));
    }
}

#[test]
fn a_cycle_of_tail_calls_does_not_grow_the_stack() {
    for core in CORES {
        let profile =
            Profile::of_direct_call(&program(core), "left::turn", &[1000], LIMIT).unwrap();
        assert_eq!(
            stacks(&profile),
            ["game::left::turn 2001", "game::left::turn;game::right::turn 999"]
        );
        assert_eq!(calls(&profile, "game::left::turn"), 1000);
    }
}

#[test]
fn a_function_that_the_firmware_never_calls_can_be_called_directly() {
    for core in CORES {
        let elf = program(core);
        let never = Profile::of_first_call(&elf, "subtract", LIMIT).unwrap_err();
        assert!(matches!(never, Error::NeverCalled { .. }));
        assert!(never.to_string().contains("halted, in `reset`"), "{never}");
        let profile = Profile::of_direct_call(&elf, "subtract", &[9, 4], LIMIT).unwrap();
        assert_eq!((profile.returned, profile.caller), (5, Caller::AtMain));
        let too_many = Profile::of_direct_call(&elf, "subtract", &[0; 9], LIMIT);
        assert!(matches!(too_many, Err(Error::Function(_))));
    }
}

#[test]
fn without_start_up_the_emulator_copies_code_to_sram_itself() {
    for core in CORES {
        let [in_flash, in_sram] = functions(core);
        let mut without_main = in_flash.to_vec();
        without_main[1].0 = "";
        let copied = Segment { stored_at: FLASH + 0x100, runs_at: SRAM, functions: in_sram };
        let elf = elf(core, &[Segment::at(FLASH, &without_main), copied]);
        let profile = Profile::of_direct_call(&elf, "outer", &[0], LIMIT).unwrap();
        assert_eq!(profile.returned, 5);
        assert_eq!(profile.caller, Caller::AtReset("there is no `main`".into()));
    }
}

#[test]
fn firmware_that_never_finishes_stops_at_the_limit() {
    for core in CORES {
        let [spin, subtract] = functions(core)[0].last_chunk().copied().unwrap();
        let elf = elf(core, &[Segment::at(FLASH, &[spin, subtract])]);
        assert_eq!(
            ["spin", "subtract"].map(|name| Profile::of_first_call(&elf, name, 999).unwrap_err()),
            [
                Error::Unfinished { function: "spin".into(), limit: 999 },
                Error::NotReached { function: "subtract".into(), limit: 999 }
            ]
        );
    }
}

#[test]
fn calls_that_never_return_do_not_use_up_the_host_s_memory() {
    // nop; jal back
    let elf = elf(Core::Hazard3, &[Segment::at(FLASH, &[("again", &[0x0001, 0x3ffd])])]);
    let error = Profile::of_first_call(&elf, "again", u64::MAX).unwrap_err();
    assert!(error.to_string().contains("none returns"), "{error}");
}

#[test]
fn an_image_in_sram_starts_from_its_vector_table() {
    let [in_flash, in_sram] = functions(Core::M33);
    let table = [("__vectors", &[0x1000, 0x2000, 0x0401, 0x2000][..])];
    let segments = [
        Segment::at(SRAM, in_sram),
        Segment::at(SRAM + 0x400, in_flash),
        Segment::at(SRAM + 0x200, &table),
    ];
    let profile = Profile::of_first_call(&elf(Core::M33, &segments), "outer", LIMIT).unwrap();
    assert_eq!((profile.returned, profile.total.stalls), (8, 0));
}

#[test]
fn a_name_that_means_no_one_function_gets_candidates() {
    let elf = program(Core::M33);
    for (name, expected) in [
        ("turn", "more of its path:\n  game::left::turn\n  game::right::turn"),
        ("subtrcat", "Similar names:\n  subtract"),
        ("mian", "Similar names:\n  main"),
        ("eft::turn", "Similar names:\n  game::left::turn"),
        ("nothing", "#[inline(never)]"),
        ("0xzz", "not a 32-bit address"),
    ] {
        let Err(Error::Function(message)) = Profile::of_first_call(&elf, name, LIMIT) else {
            panic!("{name} was found")
        };
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_stripped_file_is_profiled_by_address() {
    let stripped: Vec<_> = functions(Core::M33)[0].iter().map(|&(_, code)| ("", code)).collect();
    let elf = elf(Core::M33, &[Segment::at(FLASH, &stripped)]);
    assert!(Profile::of_first_call(&elf, "leaf", LIMIT).unwrap_err().to_string().contains("strip"));
    let profile = Profile::of_first_call(&elf, "0x10000027", LIMIT).unwrap();
    assert_eq!(stacks(&profile), ["0x10000026 2"]);
}

#[test]
fn a_file_that_cannot_run_is_refused_with_the_cause() {
    let good = program(Core::M33);
    let with = |at: usize, bytes: &[u8]| [&good[..at], bytes, &good[at + bytes.len()..]].concat();
    for (file, cause) in [
        (Vec::new(), "empty"),
        (b"[base]\n".to_vec(), "does not start with an ELF header"),
        (Image::from_elf(&good).unwrap().to_uf2(), "UF2"),
        (good[..20].to_vec(), "cut short"),
        (good[..200].to_vec(), "cut short"),
        (with(5, &[2]), "little-endian"),
        (with(16, &[1]), "object file"),
        (with(18, &[62]), "x86-64"),
        (with(24, &[0, 0, 0, 0]), "entry point"),
        (with(46, &[7]), "damaged"),
        (with(64, &[0, 0, 0, 8]), "at 0x08000000, outside"),
        (with(68, &[0, 0, 1, 0]), "a segment runs past its end"),
    ] {
        let error = Image::from_elf(&file).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn no_damaged_byte_causes_a_panic() {
    for core in CORES {
        let good = program(core);
        for (at, byte) in (0..good.len()).flat_map(|at| [(at, 0), (at, 0xff)]) {
            let mut damaged = good.clone();
            damaged[at] = byte;
            let _ = Profile::of_first_call(&damaged, "outer", 2000);
        }
    }
}
