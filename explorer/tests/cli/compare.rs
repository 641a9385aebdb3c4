//! `frisk diff` and `frisk merge`, on stored results.

use super::*;

/// The fixture in `a/`, and in `b/` with one text replaced.
fn pair(from: impl FnOnce(&[HashMap<String, String>]) -> [String; 2]) -> Folder {
    const FIXTURE: &str = "explorer/tests/fixtures/v3-results";
    let folder = Folder::new();
    folder.put_results("a", FIXTURE, |text| text);
    let [old, new] = from(&folder.rows("a/results.csv"));
    folder.put_results("b", FIXTURE, |text| text.replace(&old, &new));
    folder
}

/// The first emulated row's cycles, times `factor`.
fn scaled(factor: f64) -> Folder {
    pair(|rows| {
        [1.0, factor]
            .map(|own| format!(",ok,{:.0},", own * rows[1]["cycles"].parse::<f64>().unwrap()))
    })
}

#[test]
fn diff_fails_only_when_asked_and_only_for_a_change_for_the_worse() {
    let folder = scaled(1.03);
    assert_eq!(folder.frisk("diff a a --fail-above 0 --format json").exits(0).json().len(), 0);
    let changes = folder.frisk("diff a b --format json").exits(0).json();
    assert_eq!((changes.len(), &changes[0]["change_percent"]), (1, &3.0.into()));
    for (args, code) in [
        ("a b --fail-above 2", 1),
        ("a b --fail-above 4%", 0),
        ("b a --fail-above 0", 0),
        ("a b --fail-above 0 --metric ram_bytes", 0),
    ] {
        folder.frisk(&format!("diff {args}")).exits(code);
    }
    let weaker = pair(|rows| [format!(",{},", rows[1]["conjectured_bits"]), ",1.0,".to_owned()]);
    weaker.frisk("diff a b --fail-above 5").exits(1).prints("conjectured_bits");
    let failing =
        pair(|rows| [format!(",ok,{},", rows[1]["cycles"]), ",does not fit,,".to_owned()]);
    failing.frisk("diff a b --fail-above 50").exits(1).prints("does not fit");
    failing.frisk("diff b a --fail-above 0").exits(0);
}

#[test]
fn the_times_of_two_hosts_stand_side_by_side_and_are_never_pooled_or_compared() {
    let folder = pair(|rows| [rows[0]["machine"].clone(), "a laptop".to_owned()]);
    folder.frisk("diff a b --metric ms --fail-above 0").exits(0).says("other machines");
    folder.frisk("merge a b --out both").exits(0);
    let count = |name: &str, source: &str| {
        folder.rows(name).iter().filter(|row| row["source"] == source).count()
    };
    for file in ["results.csv", "samples.csv"] {
        let [single, both] = ["a", "both"].map(|name| {
            ["host", "emulated"].map(|source| count(&format!("{name}/{file}"), source))
        });
        assert_eq!(both, [2 * single[0], single[1]]);
    }
    assert!(folder.read("both/tables/cost.csv").contains("host_2_verify_ms"));
}

#[test]
fn results_that_contradict_each_other_are_not_merged() {
    scaled(1.03).frisk("merge a b --out both").exits(2).says("other emulated figures");
    let changed = |old: &str, new: &str| pair(|_| [old, new].map(str::to_owned));
    changed("\"tree_depth\": 10", "\"tree_depth\": 11")
        .frisk("merge a b --out b")
        .exits(2)
        .says("other settings");
    changed("\"name\": \"grid\"", "\"name\": \"other\"")
        .frisk("merge a b --out c")
        .exits(2)
        .says("`other`");
}
