//! What large work costs, from a command's start to its exit: a new point, a report, a group's root.
//!
//! Each takes seconds, so it prints the median of three runs and, on Linux, the peak memory.

#![allow(missing_docs)]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;

/// `prepare` is called before each run, and gives the arguments.
fn measure(
    name: &str,
    folder: &Path,
    cache: Option<&Path>,
    mut prepare: impl FnMut() -> &'static str,
) {
    let mut runs = [(); 3].map(|()| {
        let mut frisk = Command::new(env!("CARGO_BIN_EXE_frisk"));
        frisk
            .args(prepare().split(' '))
            .current_dir(folder)
            .envs(cache.map(|own| ("FRISK_CACHE", own)));
        let (started, mut peak_kb) = (Instant::now(), 0);
        let mut child = frisk.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            let status =
                fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let peak = status
                .split("VmHWM:")
                .nth(1)
                .and_then(|rest| rest.split_whitespace().next()?.parse().ok());
            peak_kb = peak.unwrap_or(peak_kb);
            std::thread::sleep(Duration::from_millis(10));
        }
        assert!(child.wait().unwrap().success(), "{name}");
        (started.elapsed(), peak_kb)
    });
    runs.sort();
    println!("{name}: {:.1} s, {} MB", runs[1].0.as_secs_f64(), runs[1].1 / 1000);
}

/// Proves, builds, emulates and reports pq128 with numbers that the cache has not seen. The first run
/// may also compile dependencies, which the median leaves out.
fn new_point(folder: &Path) {
    let mut seed = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    for core in ["m33", "hazard3"] {
        measure(&format!("a new point on {core}"), folder, None, || {
            seed += 1;
            let (commit, batch, ood) = (seed % 9, seed / 9 % 9, seed / 81 % 9);
            let numbers = format!(
                "queries = 15\ngrinding = {{ commit = {commit}, batch = {batch}, ood = {ood} }}"
            );
            let experiment = format!(
                "[base]\nextends = \"pq128\"\n{numbers}\n[measure]\ntargets = \"{core}\"\n"
            );
            fs::write(folder.join("e.toml"), experiment).unwrap();
            "run e.toml"
        });
    }
}

/// Copies of the stored fixture's points, with their samples, declared tables and plots.
fn multiply(copies: usize, into: &Path) {
    let read = |name| {
        fs::read_to_string(
            Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("explorer/tests/fixtures/v3-results")
                .join(name),
        )
        .unwrap()
    };
    for name in ["results.csv", "samples.csv"] {
        let text = read(name);
        let (heading, rows) = text.split_once('\n').unwrap();
        // Digits before a row's cycles give each copy its own figures.
        let copy = |copy| {
            rows.lines().map(move |row| {
                format!(
                    "{copy}/{}\n",
                    row.replace(",emulated,ok,", &format!(",emulated,ok,{copy}"))
                )
            })
        };
        fs::write(
            into.join(name),
            format!("{heading}\n{}", (0..copies).flat_map(copy).collect::<String>()),
        )
        .unwrap();
    }
    for (name, list) in [("points.json", "points"), ("provenance.json", "rows")] {
        let mut json: Value = serde_json::from_str(&read(name)).unwrap();
        let items = json[list].take();
        let copies = (0..copies).flat_map(|copy| {
            items.as_array().unwrap().iter().map(move |item| (copy, item.clone()))
        });
        let renamed = copies.enumerate().map(|(index, (copy, mut item))| {
            (item["point"], item["index"]) =
                (format!("{copy}/{}", item["point"].as_str().unwrap()).into(), index.into());
            item
        });
        json[list] = renamed.collect();
        fs::write(into.join(name), format!("{json:#}")).unwrap();
    }
}

fn report(folder: &Path) {
    const ROWS_OF_THE_FIXTURE: usize = 12;
    let cache = folder.join("cache");
    for rows in [25_000_usize, 50_000, 100_000] {
        let results = folder.join(rows.to_string());
        fs::create_dir(&results).unwrap();
        multiply(rows.div_ceil(ROWS_OF_THE_FIXTURE), &results);
        measure(&format!("a report on {rows} rows"), &results, Some(&cache), || {
            let _ = [&cache, &results.join("tables")].map(fs::remove_dir_all);
            "report ."
        });
    }
}

fn group(folder: &Path) {
    let line = |member: u32| format!("{:08x}{}\n", (member + 1).swap_bytes(), "12345607".repeat(8));
    fs::write(folder.join("members"), (0..1 << 20).map(line).collect::<String>()).unwrap();
    fs::write(folder.join("deep.toml"), "[base]\nextends = \"pq128\"\ntree_depth = 20\n").unwrap();
    measure("the root of 2^20 members", folder, None, || "group root members --config deep.toml");
}

fn main() {
    let chosen = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    for (name, bench) in [("point", new_point as fn(&Path)), ("report", report), ("group", group)] {
        if chosen.as_ref().is_none_or(|chosen| chosen == name) {
            bench(tempfile::tempdir().unwrap().path());
        }
    }
}
