//! Real firmware on both emulated cores. The first run of these compiles for several minutes.

use frisk_device::{Emulator, Error, Image, Sample, Session};

use super::*;

const CORES: [(&str, &str); 2] =
    [("m33", "thumbv8m.main-none-eabihf"), ("hazard3", "riscv32imac-unknown-none-elf")];

fn measure(elf: &[u8], input: u16) -> Result<Sample, Error> {
    let image = Image::from_elf(elf).unwrap();
    Session::open(Emulator::new(&image), &image)?.measure(input)
}

/// BabyBear⁵ on Hazard3 also shows that the compiler flag against a miscompilation still works.
#[test]
fn pq128_verifies_everywhere_and_the_points_that_cannot_become_rows() {
    let folder = Folder::with(
        "[base]\nextends = \"pq128\"\n\
         [[variant]]\nname = \"fits\"\n\
         [[variant]]\nname = \"impossible\"\nextension_degree = 2\n\
         [[variant]]\nname = \"huge\"\nbuild.stack_kib = 16\n",
    );
    folder.frisk("run e.toml --out out").exits(1).says("4 of 9 rows are ok");
    let first = folder.read("out/results.csv");
    let rows = rows(&first);
    let number = |row: usize, column: &str| rows[row][column].parse::<f64>().unwrap();
    for (row, (target, source)) in
        [("host", "host"), ("m33", "emulated"), ("hazard3", "emulated")].into_iter().enumerate()
    {
        assert_eq!(
            [&rows[row]["target"], &rows[row]["source"], &rows[row]["status"]],
            [target, source, "ok"]
        );
        assert!(rows[3 + row]["status"].starts_with("impossible: "));
        assert_eq!(rows[3 + row]["ms"], "");
    }
    assert!(number(0, "prove_ms") > number(0, "ms"));
    assert_eq!([&rows[0]["cycles"], &rows[0]["ram_bytes"]], ["", ""]);
    for row in [1, 2] {
        assert!((number(row, "cycles") / 150e3 - number(row, "ms")).abs() < 1e-5);
        assert!(number(row, "ram_bytes") > number(row, "stack_bytes"));
        assert_eq!(rows[row]["heap_bytes"], "0");
        assert!(number(row, "sram_code_bytes") > 0.0);
        assert!(rows[6 + row]["status"].starts_with("does not fit the chip: "));
    }

    let samples = super::rows(&folder.read("out/samples.csv"));
    let rejections: Vec<_> =
        samples.iter().filter(|sample| sample["operation"] == "reject").collect();
    assert_eq!(rejections.len(), 2);
    assert!(rejections.iter().all(|sample| sample["rejection"].starts_with("leg 2, fold ")));
    assert!(folder.read("out/tables/failures.csv").contains("raise `build.stack_kib`"));

    let again = folder.frisk("run e.toml --out out").exits(1);
    assert!(
        !again.stderr.contains("compiling") && !again.stderr.contains("proving"),
        "{}",
        again.stderr
    );
    assert_eq!(folder.read("out/results.csv"), first);

    // The crates that `firmware` writes hold the very programs that were measured, and a fresh
    // emulator counts the same cycles.
    folder.frisk("firmware e.toml --out crates").exits(1);
    for (row, (target, _)) in (1..).zip(CORES) {
        let elf =
            std::fs::read(folder.path(&format!("crates/fits-{target}/firmware.elf"))).unwrap();
        assert_eq!(measure(&elf, 0).unwrap().cost.cycles.to_string(), rows[row]["cycles"]);
        let hash = format!("{:x}", <sha2::Sha256 as sha2::Digest>::digest(&elf));
        assert!(folder.read("out/provenance.json").contains(&hash));
    }
}

#[test]
fn two_cores_and_the_accelerator_verify_and_each_corruption_is_rejected_in_its_stage() {
    let folder = Folder::with(
        "[base]\nextends = \"pq128-fast\"\nblowup = 4\nqueries = 8\ngrinding.query = 8\ncorrupt = \"each-part\"\n\
         rejection = \"run-to-completion\"\nbuild.cores = 2\n[measure]\ntargets = [\"m33\", \"hazard3\"]\n",
    );
    folder.frisk("run e.toml --out out").exits(0).says("2 of 2 rows are ok");
    let table = rows(&folder.read("out/tables/rejections.csv"));
    for (part, stage) in [
        ("public input", "leg 1, out-of-domain check"),
        ("final polynomial", "leg 1, queries"),
        ("first query", "leg 1, mask opening"),
        ("second leg's commitment", "leg 2, out-of-domain check"),
    ] {
        assert!(
            table.iter().any(|row| row["corrupted"] == part && row["rejected_by"] == stage),
            "{part}"
        );
    }
    assert_eq!(rows(&folder.read("out/tables/cost.csv"))[0]["cores"], "2");
}

#[test]
fn stock_verifies_on_a_heap_and_says_when_that_is_too_small() {
    let folder = Folder::with(
        "[base]\nextends = \"pq128\"\nverifier = \"stock\"\nblowup = 2\ngrinding.query = 0\nbuild.opt_level = \"s\"\n\
         build.code = \"flash\"\n[sweep]\nqueries = [4, 600]\n[measure]\ntargets = \"m33\"\n",
    );
    folder.frisk("run e.toml --out out").exits(1).says("1 of 2 rows are ok");
    let rows = rows(&folder.read("out/results.csv"));
    assert!(rows[0]["heap_bytes"].parse::<u32>().unwrap() > 10_000);
    assert!(rows[1]["status"].starts_with("does not fit the chip: out of memory"));
}

#[test]
fn a_generated_crate_builds_by_itself_and_its_runtime_reports_every_mishap() {
    let folder = Folder::new();
    folder.frisk("firmware pq128 --out crates").exits(0);
    for (target, triple) in CORES {
        let name = format!("crates/pq128-{target}");
        assert!(
            std::fs::read(folder.path(&name).join("firmware.uf2")).unwrap().starts_with(b"UF2\n")
        );
        folder.write(&format!("{name}/src/bin/mishaps.rs"), include_str!("../fixtures/mishaps.rs"));

        let [rebuilt, elf] =
            build_in_workshop(&folder.path(&name), triple, &[], ["firmware", "mishaps"]);
        let uf2 = std::fs::read(folder.path(&name).join("firmware.uf2")).unwrap();
        assert!(
            Image::from_elf(&rebuilt).unwrap().to_uf2() == uf2,
            "cargo alone built other {target} firmware"
        );

        let [idle, stack, heap, delay] = [0, 1, 2, 3].map(|input| measure(&elf, input).unwrap());
        assert_eq!(idle.outcome, Err("nothing to do".into()));
        assert!(idle.cost.stack_bytes < 1000 && idle.cost.cycles < 5000, "{idle:?}");
        assert!((10_000..11_000).contains(&stack.cost.stack_bytes), "{stack:?}");
        assert_eq!(
            [idle.cost.heap_bytes, heap.cost.heap_bytes, heap.cost.live_heap_bytes],
            [0, 20_000, 20_000]
        );
        assert!((99_000..320_000).contains(&delay.cost.cycles), "{delay:?}");

        let [panic, exhaust, overflow, fault, near_overflow] =
            [4, 5, 6, 7, 8].map(|input| measure(&elf, input).unwrap_err());
        assert_eq!(panic, Error::Firmware("panic: as asked".into()));
        assert!(matches!(exhaust, Error::OutOfMemory { requested: 600_000, .. }), "{exhaust}");
        // The emulator catches the first, and the firmware's painted stack the second.
        assert_eq!([overflow, near_overflow], [48 * 1024; 2].map(Error::StackOverflow));
        assert!(
            matches!(&fault, Error::Firmware(message) if message.contains(" at 0x")),
            "{fault}"
        );
    }
}

#[test]
fn without_a_compiler_run_says_what_to_install() {
    let ran = Folder::new()
        .frisk_with("run zkmcu-0", |command| command.env("PATH", "").env_remove("RUSTC"));
    ran.exits(2).says("rustup.rs");
}

#[test]
fn run_measures_and_then_fails_if_a_claim_does_not_hold() {
    let claim = "[[claim]]\nmodel = \"proven\"\nat_least = 128\n";
    let folder = Folder::with(&format!(
        "[base]\nextends = \"pq128\"\n[measure]\ntargets = \"m33\"\n{claim}"
    ));
    folder.frisk("run e.toml").exits(1).says("proven bits, not 128").says("1 of 1 rows are ok");
    assert!(folder.path("results/e/plots/terms.pdf").exists());
}
