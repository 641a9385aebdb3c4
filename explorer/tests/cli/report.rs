//! `frisk report`, on stored results.

use super::*;

/// A folder with the stored results of format 1 in `r/`, after `edit`.
fn stored(edit: impl Fn(String) -> String) -> Folder {
    let folder = Folder::new();
    folder.put_results("r", "explorer/tests/fixtures/v1-results", edit);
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
    folder.put_results("r", "explorer/tests/fixtures/v2-results", |text| text);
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
fn results_of_every_format_keep_each_cell_and_sample_when_they_are_stored_again() {
    for version in 1..=3 {
        let folder = Folder::new();
        folder.put_results("old", &format!("explorer/tests/fixtures/v{version}-results"), |text| {
            text
        });
        folder.frisk("merge old --out new").exits(0);
        for file in ["results.csv", "samples.csv"] {
            let [old, new] = ["old", "new"].map(|name| folder.rows(&format!("{name}/{file}")));
            assert_eq!(old.len(), new.len());
            for (old, new) in old.iter().zip(&new) {
                assert!(old.iter().all(|(key, cell)| new[key] == *cell), "{old:?} {new:?}");
            }
        }
        let hashes = |name: &str| {
            folder.read(&format!("{name}/provenance.json")).matches("_sha256\": \"").count()
        };
        assert_eq!(hashes("old"), hashes("new"));
    }
}

#[test]
fn parquet_has_the_rows_of_the_csv_file_with_their_types() {
    use parquet::file::reader::{FileReader, SerializedFileReader};
    use parquet::record::Field;
    let folder = stored(|text| text);
    folder.frisk("report r").exits(0);
    let file =
        SerializedFileReader::new(std::fs::File::open(folder.path("r/results.parquet")).unwrap())
            .unwrap();
    let expected = folder.rows("r/results.csv");
    assert_eq!(file.metadata().file_metadata().num_rows(), 12);
    for (row, expected) in file.into_iter().zip(expected) {
        let row: HashMap<_, _> = row.unwrap().into_columns().into_iter().collect();
        let count = |key: &str| expected[key].parse().map_or(Field::Null, Field::Long);
        assert_eq!(
            ["point", "queries", "cycles", "ms"].map(|key| row[key].clone()),
            [
                Field::Str(expected["point"].clone()),
                count("queries"),
                count("cycles"),
                Field::Double(expected["ms"].parse().unwrap())
            ]
        );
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
