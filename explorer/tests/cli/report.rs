//! `frisk report`, on stored results.

use super::*;

/// A folder with the stored results of format 1 in `r/`, after `edit`.
fn stored(edit: impl Fn(String) -> String) -> Folder {
    let folder = Folder::new();
    for name in ["results.csv", "points.json", "provenance.json"] {
        let path = repository("explorer/tests/fixtures/v1-results").join(name);
        folder.write(&format!("r/{name}"), edit(std::fs::read_to_string(path).unwrap()));
    }
    folder
}

#[test]
fn stored_results_of_format_1_are_typeset_whole() {
    let folder = stored(|text| text);
    folder.frisk("report r").exits(0);
    for file in [
        "report.pdf",
        "tables/cost.pdf",
        "tables/security.pdf",
        "plots/time.pdf",
        "plots/terms.pdf",
    ] {
        assert!(std::fs::read(folder.path("r").join(file)).unwrap().starts_with(b"%PDF"), "{file}");
    }
    assert!(folder.read("r/plots/ram.svg").starts_with("<svg"));

    let m33 = rows(&folder.read("r/results.csv")).into_iter().filter(|row| row["target"] == "m33");
    let expected: Vec<_> =
        m33.map(|row| format!("{:.1}", row["cycles"].parse::<f64>().unwrap() / 1e6)).collect();
    let shown: Vec<_> = rows(&folder.read("r/tables/cost.csv"))
        .iter()
        .map(|row| row["m33_emulated_mcycles"].clone())
        .collect();
    assert_eq!((shown.len(), &shown), (4, &expected));

    assert!(
        folder
            .read("r/tables/parameters.csv")
            .contains("\nwitness,revealed,revealed,hidden,hidden\n")
    );
    for table in ["security", "cost", "memory"] {
        let marks: Vec<_> = rows(&folder.read(&format!("r/tables/{table}.csv")))
            .iter()
            .map(|row| row["witness"].clone())
            .collect();
        assert_eq!(marks, ["revealed", "revealed", "hidden", "hidden"], "{table}");
    }
}

#[test]
fn stored_results_of_format_2_show_sources_spread_and_the_emulator_s_error() {
    let folder = Folder::new();
    for name in ["results.csv", "samples.csv", "points.json", "provenance.json"] {
        let path = repository("explorer/tests/fixtures/v2-results").join(name);
        folder.write(&format!("r/{name}"), std::fs::read(path).unwrap());
    }
    folder.frisk("report r").exits(0).says("at worst").prints("pqm4, m4f").prints("Cortex-M4");
    assert!(folder.read("r/plots/histograms.svg").starts_with("<svg"));

    let samples = rows(&folder.read("r/samples.csv"));
    let mut cycles: Vec<u64> = (samples.iter())
        .filter(|row| row["point"] == "sign" && row["target"] == "m33")
        .map(|row| row["cycles"].parse().unwrap())
        .collect();
    cycles.sort_unstable();
    let spread = rows(&folder.read("r/tables/distribution.csv")).remove(0);
    let millions = |cycles: u64| format!("{:.2}", cycles as f64 / 1e6);
    assert_eq!(
        ["cases", "mean_mcycles", "p99_mcycles"].map(|key| spread[key].clone()),
        ["200".to_owned(), millions(cycles.iter().sum::<u64>() / 200), millions(cycles[197])]
    );
    let close = rows(&folder.read("r/tables/close-calls.csv"));
    assert!(
        close.iter().any(|row| row["point"] == "TLSF" && row["close_to"] == "bump"),
        "{close:?}"
    );
    assert!(close.iter().all(|row| row["slower_percent"].parse::<f64>().unwrap() < 15.3));
}

#[test]
fn the_readme_shows_the_committed_cycles() {
    let read = |path| std::fs::read_to_string(repository(path)).unwrap();
    let (readme, rows) =
        (read("README.md"), rows(&read("experiments/results/headline/results.csv")));
    for point in rows.chunks(3).filter(|point| point[0]["source"] == "host") {
        let [m33, hazard3] =
            [1, 2].map(|target| point[target]["cycles"].parse::<f64>().unwrap() / 1e6);
        let cells = format!("| {m33:.1} M | {hazard3:.1} M |");
        assert!(readme.contains(&cells), "{cells}");
    }
}

#[test]
fn markup_in_a_name_stays_text() {
    let folder = stored(|text| text.replace("pq128 tuned", "#panic() $x_ [*"));
    folder.frisk("report r").exits(0).prints("#panic() $x_ [*");
}

#[test]
fn newer_missing_or_damaged_results_are_refused_by_name() {
    stored(|text| text.replace("\"format\": 1", "\"format\": 4"))
        .frisk("report r")
        .exits(2)
        .says("format 4");
    stored(|text| text.replace(",cycles,", ",other,"))
        .frisk("report r")
        .exits(2)
        .says("results.csv is damaged");
    stored(|text| text.replace("\npq128 tuned,", "\nstranger,"))
        .frisk("report r")
        .exits(2)
        .says("`stranger`");
    Folder::new().frisk("report .").exits(2).says("holds no results");
}
