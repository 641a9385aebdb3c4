//! `frisk import`

use super::*;

#[test]
fn what_is_missing_zero_or_torn_is_left_empty_or_listed() {
    let folder = Folder::new();
    let run = |target: &str, rest: &str| {
        format!("[meta]\ntarget = \"{target}\"\n[hardware]\nclock_hz = 1_000_000\n{rest}")
    };
    let bench = "[bench.verify]\ncycles_median = 5000\n";
    folder.write(
        "runs/a/result.toml",
        run(
            "RP2350-M33 (Arm)",
            &format!("[footprint]\nheap_bytes = 9\nheap_peak = 7\nstack_peak_bytes = 0\n{bench}"),
        ),
    );
    folder.write("runs/a/raw.log", "[1] verify: cycles=49[2] verify: cycles=5000 us=5000 ms=5\r\n[3] verify: cycles=5001 us=5001 ms=5\r\n");
    folder.write(
        "runs/b/result.toml",
        run(
            "x-rv32",
            &format!(
                "[footprint]\nheap_peak_bytes = 7\n{bench}[bench.other]\nus = 2\n[bench.notes]\n"
            ),
        ),
    );
    folder.write("runs/c/result.toml", run("esp32", bench));
    folder.write("runs/d/result.toml", "[meta");
    folder.write("runs/e/raw.log", "");
    let unread = folder
        .frisk("import runs --out out --format csv")
        .exits(0)
        .says("3 rows from 2 of 5 runs")
        .stdout;
    let places: Vec<_> =
        rows(&unread).iter().map(|row| format!("{} {}", row["run"], row["place"])).collect();
    assert_eq!(places, ["a raw.log:1", "b bench.notes", "b footprint", "c ", "d ", "e "]);
    assert_eq!(unread, folder.read("out/unread.csv"));

    let cells = |row: &HashMap<String, String>| {
        ["point", "target", "source", "cycles", "ms", "heap_bytes", "stack_bytes"]
            .map(|key| row[key].clone())
            .join(" ")
    };
    assert_eq!(
        folder.rows("out/results.csv").iter().map(cells).collect::<Vec<_>>(),
        [
            "a/verify m33 published 5000 5.0 7 ",
            "b/verify hazard3 published 5000 5.0  ",
            "b/other hazard3 published  0.002  "
        ]
    );
    assert_eq!(
        folder.rows("out/samples.csv").iter().map(|row| &row["cycles"][..]).collect::<Vec<_>>(),
        ["5001"]
    );

    folder.frisk("import runs/c --out none").exits(2).says("holds no run that can be read");
    folder.put_results("mine", "explorer/tests/fixtures/v1-results", |text| text);
    folder.frisk("import runs --out mine").exits(2).says("measurements of your own");
}

#[test]
#[ignore = "needs FRISK_SHARED"]
fn every_run_of_zkmcu_is_imported_and_its_samples_agree_with_its_summary() {
    let (folder, runs) = (Folder::new(), shared("silicon/runs"));
    folder.frisk_with("import --out out", |command| command.arg(&runs)).exits(0);
    let (rows, samples) = (folder.rows("out/results.csv"), folder.rows("out/samples.csv"));
    for run in std::fs::read_dir(&runs).unwrap().map(|entry| entry.unwrap().file_name()) {
        assert!(rows.iter().any(|row| run == row["run"][..]), "{run:?}");
    }
    let phase_f =
        rows.iter().find(|row| row["run"] == "2026-04-30-m33-pq-semaphore-dual-q17").unwrap();
    assert_eq!(
        ["target", "cycles", "heap_bytes", "proof_bytes"].map(|key| &phase_f[key][..]),
        ["m33", "241715923", "304180", "336801"]
    );
    let own = samples.iter().filter(|sample| sample["point"] == phase_f["point"]);
    assert_eq!(own.map(|sample| &sample["cycles"]).min(), Some(&phase_f["cycles_min"]));
    assert!(rows.iter().flat_map(HashMap::values).all(|cell| cell != "0"));
}
