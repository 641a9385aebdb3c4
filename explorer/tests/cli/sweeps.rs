//! Long runs: killed, split, run twice at once, and out of disk. `FRISK_SWEEP_POINTS` sets their size.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::*;

const FILES: [&str; 4] = ["results.csv", "samples.csv", "points.json", "provenance.json"];

/// Stands in for Slurm: runs the job at once, for each index of its array.
const SBATCH: &str = r#"last=1
for argument; do case $argument in --array=*) last=${argument#*=1-};; esac; done
for index in $(seq $last); do SLURM_ARRAY_TASK_ID=$index sh -ec "$argument" >&2; done
echo 1"#;

fn points() -> usize {
    std::env::var("FRISK_SWEEP_POINTS").map_or(3, |count| count.parse().unwrap())
}

/// Each point has firmware of its own.
fn sweep() -> Folder {
    let rest = format!(
        "build.code = \"flash\"\n[sweep]\nbuild.shuffle = {{ from = 1, to = {} }}\n",
        points()
    );
    Folder::with_echo("a long sweep", &rest)
}

fn stored(folder: &Folder, name: &str) -> [String; 4] {
    FILES.map(|file| folder.read(&format!("{name}/{file}")))
}

fn uninterrupted() -> [String; 4] {
    let folder = sweep();
    folder
        .frisk("run e.toml --out out")
        .exits(0)
        .says(&format!("{0} of {0} rows are ok", 2 * points()));
    stored(&folder, "out")
}

#[test]
fn a_run_that_is_killed_three_times_goes_on_where_it_was_and_ends_the_same() {
    let (expected, folder) = (uninterrupted(), sweep().with_own_cache(&[]));
    let left = || {
        rows(&folder.frisk("run e.toml --out out --dry-run --format csv").exits(0).stdout)
            .iter()
            .filter(|row| row["work"] != "none")
            .count()
    };
    assert_eq!(left(), 2 * points());
    assert!(!folder.path("out").exists());

    // While it compiles, right after a row, and while it writes the report.
    let third = (2 * points()).div_ceil(3);
    for (sign, count, most_left) in [
        ("compiling for", third + 1, 2 * points() - 1),
        ("emulation: ", third, 2 * points() - third),
        ("typesetting", 1, 0),
    ] {
        let mut run = folder
            .command("run e.toml --out out")
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(run.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(
            lines.by_ref().filter(|line| line.contains(sign)).nth(count - 1).is_some(),
            "{sign}"
        );
        run.kill().unwrap();
        // The report takes only a moment.
        assert!(run.wait().unwrap().code().is_none() || most_left == 0, "it ended before the kill");
        assert!(left() <= most_left);
    }
    assert_eq!(stored(&folder, "out"), expected);
    let last = folder.frisk("run e.toml --out out").exits(0);
    assert!(
        !last.stderr.contains("compiling") && !last.stderr.contains("emulating"),
        "{}",
        last.stderr
    );
    assert_eq!(stored(&folder, "out"), expected);
}

#[test]
#[ignore = "needs GNU Parallel"]
fn shards_under_gnu_parallel_or_a_stand_in_for_slurm_merge_into_what_one_run_gives() {
    let (expected, folder) = (uninterrupted(), sweep().with_own_cache(&[]));
    folder.put_program("sbatch", SBATCH);
    let run = "[meta]\ntarget = 'm33'\n[bench.verify]\ncycles = 5000\n";
    folder.write("runs/first/result.toml", run);
    folder.run_page("docs/sweeps.md").exits(0);
    assert_eq!(stored(&folder, "from-slurm"), expected);
    assert_eq!(folder.rows("shards/1/results.csv").len(), 2 * points().div_ceil(2));
    assert_eq!(stored(&folder, "merged"), expected);
}

#[test]
fn parts_of_a_sweep_add_up_in_one_folder_even_when_they_run_at_once() {
    let (expected, folder) = (uninterrupted(), sweep());
    folder
        .frisk("run e.toml --out out --only queries=1")
        .exits(2)
        .says("the first is `build.shuffle=1`");
    folder.frisk("run e.toml --out out --shard 0/2").exits(2).says("from 1 to N");
    folder.frisk("run e.toml --out out --only build.shuffle=2").exits(0).says("2 of 2 rows");
    assert!(folder.rows("out/results.csv").iter().all(|row| row["point"] == "build.shuffle=2"));
    // More shards than points, so one has nothing to do.
    let count = points() + 1;
    std::thread::scope(|scope| {
        for shard in 1..=count {
            let folder = &folder;
            scope.spawn(move || {
                folder.frisk(&format!("run e.toml --out out --shard {shard}/{count}")).exits(0)
            });
        }
    });
    assert_eq!(stored(&folder, "out"), expected);

    folder
        .frisk(&format!("run e.toml --out none --shard {count}/{count}"))
        .exits(0)
        .says("0 of 0 rows");
    folder.frisk("merge none out --out both").exits(0);
    assert_eq!(stored(&folder, "both"), expected);
}

#[test]
fn a_full_disk_leaves_the_stored_results_as_they_were() {
    let (_, folder) = (uninterrupted(), sweep());
    folder.frisk("run e.toml --out out --only build.shuffle=1").exits(0);
    let before = stored(&folder, "out");
    // No file may grow past 1 KB.
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 2; exec \"$0\" run e.toml --out out",
        env!("CARGO_BIN_EXE_frisk"),
    ]);
    Ran::from(limited.current_dir(folder.path("")).env("FRISK_CACHE", cache()))
        .exits(2)
        .says("are unchanged");
    assert_eq!(stored(&folder, "out"), before);
    folder.frisk("report out").exits(0);
}

#[test]
fn pruning_takes_the_old_and_the_abandoned_and_nothing_that_is_not_the_cache_s() {
    let mut folder = Folder::new();
    folder.1 = folder.path("cache");
    for name in
        ["firmware/old/elf", "firmware/new/elf", "firmware/.tmpAB/elf", "seal/old/x", "mine/old/x"]
    {
        folder.write(&format!("cache/{name}"), [0; 100_000]);
        let days = if name.contains("old") { 40 } else { 0 };
        let used = std::time::SystemTime::now() - std::time::Duration::from_secs(days * 86_400);
        std::fs::File::open(folder.1.join(name).parent().unwrap())
            .unwrap()
            .set_modified(used)
            .unwrap();
    }
    folder.frisk("cache --format csv").exits(0).prints("\nfirmware,3,0.3,40,");

    let in_use = std::fs::File::open(folder.path("cache/locks/in-use")).unwrap();
    in_use.lock_shared().unwrap();
    folder.frisk("cache prune").exits(2).says("another frisk");
    in_use.unlock().unwrap();
    folder.frisk("cache prune").exits(0).says("removed 2 entries");
    folder.frisk("cache prune --older-than 0 --kind seal").exits(0).says("removed 1 entries");
    assert!(
        folder.path("cache/firmware/new/elf").exists() && folder.path("cache/mine/old/x").exists()
    );
}
