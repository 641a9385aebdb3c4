//! `frisk emulate` on small programs, and both it and `frisk profile` on real firmware.

#[path = "../../../device/tests/programs/mod.rs"]
mod programs;

use frisk_device::{Core, Emulator, Image, Session};

use super::*;

fn folder_with_program(core: Core) -> Folder {
    let folder = Folder::new();
    folder.write("p.elf", programs::program(core));
    folder
}

fn total(rows: &Value, column: &str) -> u64 {
    rows.as_array().unwrap().iter().map(|row| row[column].as_u64().unwrap()).sum()
}

fn folded_total(folded: &str) -> u64 {
    folded.lines().map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum()
}

#[test]
fn emulate_measures_the_first_call_and_draws_it() {
    for (core, target) in [(Core::M33, "m33"), (Core::Hazard3, "hazard3")] {
        let folder = folder_with_program(core);
        let ran = folder.frisk("emulate p.elf --function outer --format json --out out").exits(0);
        let call = &ran.json()[0];
        assert_eq!([&call["target"], &call["source"]], [target, "emulated"]);
        assert_eq!(call["returned"], 8);
        assert_eq!(call["cycles"], total(&call["functions"], "self_cycles"));
        assert_eq!(call["stalls"], total(&call["functions"], "self_stalls"));
        assert!(call.get("stages").is_none());

        // Recursion counts once in a function's inclusive cycles.
        let functions = rows(&folder.read("out/tables/functions.csv"));
        let count = functions.iter().find(|row| row["function"] == "count").unwrap();
        assert_eq!([&count["cycles"], &count["calls"]], [&count["self_cycles"], "7"]);

        let folded = folder.read(&format!("out/outer-{target}.folded"));
        assert_eq!(call["cycles"], folded_total(&folded));
        assert!(folded.contains(";(flash stall) "));
        assert!(folder.read(&format!("out/outer-{target}.svg")).contains("<title>count\n"));
        assert!(folder.path(&format!("out/outer-{target}.pdf")).exists());
    }
}

#[test]
fn emulate_calls_a_function_directly_when_asked_or_when_the_firmware_does_not() {
    let folder = folder_with_program(Core::M33);
    let ran = folder.frisk("emulate p.elf --function subtract --args 0x10,-4 --format json");
    assert_eq!(ran.exits(0).json()[0]["returned"], 20);
    let ran = folder.frisk("emulate p.elf --function subtract").exits(0);
    ran.says("never called `subtract`").says("calling it directly").prints("frisk, at main");
    folder.frisk("emulate p.elf --function subtract --args 4294967296").exits(2).says("32-bit");
}

#[test]
fn emulate_stops_at_the_stated_cycle_limit() {
    let folder = folder_with_program(Core::Hazard3);
    let ran = folder.frisk("emulate p.elf --function spin --args --cycle-limit 5000");
    ran.exits(1).says("`spin` did not return within the limit of 5000 cycles; --cycle-limit");
    folder.frisk("emulate --help").prints("[default: 1500000000]");
}

#[test]
fn emulate_names_what_is_wrong_with_its_input() {
    let folder = folder_with_program(Core::M33);
    folder.write("cut.elf", &programs::program(Core::M33)[..100]);
    folder.frisk("emulate cut.elf --function main").exits(2).says("cut.elf").says("cut short");
    folder.frisk("emulate none.elf --function main").exits(2).says("can't read none.elf");
    folder.frisk("emulate p.elf --function turn").exits(2).says("game::left::turn");
}

#[test]
fn pq128_is_profiled_by_stage_over_the_window_that_run_measures() {
    let folder = Folder::new();
    let profiles = folder.frisk("profile pq128 --format json").exits(0).json();
    folder.frisk("firmware pq128 --out crates").exits(0);
    for (profile, target) in profiles.iter().zip(["m33", "hazard3"]) {
        assert_eq!([&profile["point"], &profile["target"]], ["pq128", target]);
        let cycles = profile["cycles"].as_u64().unwrap();
        let folded = folder.read(&format!("results/pq128/profile/pq128-{target}.folded"));
        let stages = &profile["stages"];
        assert_eq!(
            [
                total(stages, "cycles"),
                total(&profile["functions"], "self_cycles"),
                folded_total(&folded)
            ],
            [cycles; 3]
        );
        assert_eq!(profile["stalls"], total(stages, "stalls"));
        for stage in stages.as_array().unwrap() {
            assert_ne!(stage["cycles"], 0, "{stage}");
            assert!(stage["stage"] != "other" || stage["percent"].as_f64() < Some(3.0), "{stage}");
        }

        // The firmware's own count also has the call and the reads of the counter.
        let elf = std::fs::read(folder.path(&format!("crates/pq128-{target}/firmware.elf")));
        let image = Image::from_elf(&elf.unwrap()).unwrap();
        let mut session = Session::open(Emulator::new(&image), &image).unwrap();
        let measured = session.measure(0).unwrap().cost.cycles;
        assert!((cycles..cycles + 1000).contains(&measured), "{cycles} of {measured}");
    }

    let emulate = "emulate crates/pq128-m33/firmware.elf --function";
    let inlined =
        folder.frisk(&format!("{emulate} frisk_verifier::tuned::Verifier::verify_stream"));
    inlined.exits(2).says("is inlined wherever it is used");
    let ran = folder.frisk(&format!("{emulate} timed --format json")).exits(0);
    assert_eq!(ran.json()[0]["cycles"], profiles[0]["cycles"]);
}

#[test]
fn profile_needs_a_core() {
    let folder = Folder::with(&format!("{BASE}[measure]\ntargets = \"host\"\n"));
    folder.frisk("profile e.toml").exits(2).says("no device target");
}
