//! Predictions: their verdicts, and whether they came before their results.

use super::*;

/// The points of `sweeps`, whose firmware is built once.
fn experiment(predictions: &str) -> Folder {
    let folder = Folder::with_echo(
        "a long sweep",
        "build.code = \"flash\"\n[sweep]\nbuild.shuffle = [1, 2]\n",
    );
    folder.write("plain.toml", folder.read("e.toml"));
    predict(&folder, predictions);
    folder.with_own_cache(&["firmware"])
}

/// Each line is the keys of one prediction on the M33.
fn predict(folder: &Folder, predictions: &str) {
    let table = |line: &str| {
        format!("[[prediction]]\nwhere.target = \"m33\"\n{}\n", line.replace("; ", "\n"))
    };
    folder.write(
        "e.toml",
        folder.read("plain.toml") + &predictions.lines().map(table).collect::<String>(),
    );
}

fn column(folder: &Folder, out: &str, key: &str) -> Vec<String> {
    folder
        .rows(&format!("{out}/tables/predictions.csv"))
        .iter()
        .map(|row| row[key].clone())
        .collect()
}

#[test]
fn a_figure_is_below_inside_or_above_a_band_whose_ends_count() {
    let folder = experiment(
        "name = 'a'; metric = 'cycles'; at_least = 1e6; where.build.shuffle = 1\n\
         name = 'b'; metric = 'heap_bytes'; at_least = 0; at_most = 0; where.build.shuffle = 1\n\
         name = 'c'; metric = 'cycles'; at_most = -99; where.build.shuffle = 2; relative_to.build.shuffle = 1; as = 'percent'",
    );
    folder.frisk("run e.toml --out out").exits(0).says("verdict: 1 above, 1 below, 1 inside");
    assert_eq!(column(&folder, "out", "verdict"), ["below", "inside", "above"]);
    let cycles =
        [0, 2].map(|row| folder.rows("out/results.csv")[row]["cycles"].parse::<f64>().unwrap());
    let measured: f64 = column(&folder, "out", "measured")[2].parse().unwrap();
    assert!((measured - (cycles[1] / cycles[0] - 1.0) * 100.0).abs() < 1e-3);
}

#[test]
fn a_prediction_made_or_changed_after_its_result_stays_marked_in_any_folder_and_any_cache() {
    const FIRST: &str = "name = 'a'; metric = 'cycles'; at_most = 5\n";
    let [before, added, edited] =
        ["before its result", "added after its result", "edited after its result"];
    let folder = experiment(FIRST);
    let sealed = |args: &str, out: &str| {
        folder.frisk(&format!("run e.toml --out {out}{args}")).exits(0);
        column(&folder, out, "sealed")
    };
    assert_eq!(sealed(" --only build.shuffle=1", "out"), [before]);
    assert_eq!(sealed(" --only build.shuffle=1", "elsewhere"), [before]);

    // The second point has no result yet.
    let later = FIRST.replace('5', "5e6") + "name = 'b'; metric = 'stack_bytes'; at_most = 5";
    predict(&folder, &later);
    assert_eq!(sealed("", "out"), [edited, before, added, before]);
    assert_eq!(sealed("", "fresh"), [edited, before, added, before]);

    let forget = |kinds: &[&str]| {
        kinds.iter().for_each(|kind| std::fs::remove_dir_all(folder.1.join(kind)).unwrap())
    };
    forget(&["seal", "emulation"]);
    assert_eq!(sealed("", "out"), [edited, before, added, before]);
    predict(&folder, "name = 'c'; metric = 'ms'; at_most = 5");
    assert_eq!(sealed("", "only-the-cache-knows"), [added; 2]);
    forget(&["seal", "emulation"]);
    assert_eq!(sealed("", "out"), [added; 2]);
}
