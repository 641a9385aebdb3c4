//! Declared tables and plots, on stored results.

use super::*;

const HEADLINE: &str = "experiments/results/headline";

/// The committed headline results in `r/`, and its experiment with these declarations.
fn declaring(declarations: &str) -> Folder {
    let folder = Folder::with(
        &(std::fs::read_to_string(repository("experiments/headline.toml")).unwrap() + declarations),
    );
    folder.put_results("r", HEADLINE, |text| text);
    folder
}

fn reported(declarations: &str) -> Folder {
    let folder = declaring(declarations);
    folder.frisk("report r --experiment e.toml").exits(0);
    folder
}

fn stored(folder: &Folder, point: &str, target: &str, column: &str) -> f64 {
    let rows = folder.rows("r/results.csv");
    rows.iter().find(|row| row["point"] == point && row["target"] == target).unwrap()[column]
        .parse()
        .unwrap()
}

#[test]
fn a_pivot_and_a_ratio_take_each_figure_from_its_own_core_and_variant() {
    let folder = reported(
        "[[table]]\nname = \"Speed\"\nwhere.verifier = \"Tuned\"\npivot = \"TARGET\"\ncolumns = [\"variant\", \
         { value = \"cycles\", unit = 1 }, { value = \"cycles\", title = \"Gain\", relative_to.verifier = \"stock\", as = \"speedup\" }]\n",
    );
    let table = folder.rows("r/tables/speed.csv");
    assert_eq!(table.len(), 3);
    for (row, core) in table.iter().flat_map(|row| [(row, "m33"), (row, "hazard3")]) {
        let [tuned, stock] = ["tuned", "stock"].map(|own| {
            stored(&folder, &format!("{}/verifier={own}", row["variant"]), core, "cycles")
        });
        assert_eq!(row[&format!("{core}_cycles")], tuned.to_string());
        assert_eq!(row[&format!("{core}_gain")], format!("{:.2}", stock / tuned));
    }
    let markdown = folder.read("r/tables/speed.md");
    assert!(
        ["emulated", "off from silicon", "zkmcu-f reveal the witness"]
            .iter()
            .all(|own| markdown.contains(own)),
        "{markdown}"
    );

    // It is stored, and what is no longer declared goes.
    folder.write("r/tables/mine.csv", "");
    assert!(folder.frisk("report r").exits(0).stdout.contains("m33_gain"));
    folder.frisk("report r --experiment pq128").exits(0);
    assert!(
        !folder.path("r/tables/speed.csv").exists() && folder.path("r/tables/mine.csv").exists()
    );
}

#[test]
fn a_table_gains_the_labels_without_which_it_would_blend_rows() {
    let folder = reported("[[table]]\nname = \"t\"\ncolumns = [\"variant\", \"ms\"]\n");
    assert!(folder.read("r/tables/t.csv").starts_with("variant,source,target,verifier,time_ms\n"));
    assert_eq!(folder.rows("r/tables/t.csv").len(), 18);
}

#[test]
fn the_docs_tables_and_plots_come_in_every_format() {
    let folder = Folder::with(&blocks("docs/reports.md", "toml")[0]);
    folder.put_results("r", "explorer/tests/fixtures/v3-results", |text| text);
    assert!(!folder.frisk("report r --experiment e.toml").exits(0).stderr.contains("left out"));
    for name in ["line", "bars", "map", "front"] {
        for (extension, start) in [("pdf", &b"%PDF"[..]), ("svg", b"<svg"), ("png", b"\x89PNG")] {
            assert!(
                std::fs::read(folder.path(&format!("r/plots/{name}.{extension}")))
                    .unwrap()
                    .starts_with(start)
            );
        }
    }
    let json: Vec<Value> = serde_json::from_str(&folder.read("r/tables/speed.json")).unwrap();
    assert_eq!(json.len(), folder.rows("r/tables/speed.csv").len());
    assert!(
        folder.read("r/tables/speed.tex").contains("\\caption{")
            && folder.read("r/tables/speed.typ").starts_with("#figure(")
    );
}

#[test]
fn a_front_whose_figures_are_of_different_targets_or_have_no_place_is_still_drawn() {
    let plot = |name, keys| format!("[[plot]]\nname = '{name}'\nkind = 'pareto'\n{keys}\n");
    let mixed = plot("mixed", "y = ['cycles', 'ram_bytes', 'prove_ms']");
    let zero = plot("zero", "y = 'heap_bytes'\nlog = 'y'\nwhere.verifier = 'tuned'");
    let folder = declaring(&(mixed + &zero));
    folder.frisk("report r --experiment e.toml").exits(0).says("`zero` is left out");
    assert!(folder.path("r/plots/mixed.pdf").exists());
}

#[test]
fn names_and_captions_stay_text() {
    const NASTY: &str = r#"=1+#panic("x") $ ] \input{y} %"#;
    let view = |kind| {
        format!(
            "[[{kind}]]\nname = '../../{NASTY}'\ncaption = '{NASTY}'\nrename.pq128 = '{NASTY}'\n"
        )
    };
    let folder = reported(&format!(
        "{}columns = ['variant', {{ value = 'cycles', title = '{NASTY}' }}]\n{}kind = 'bar'\nx = 'variant'\ny = 'cycles'\n",
        view("table"),
        view("plot")
    ));
    let read = |extension| folder.read(&format!("r/tables/1-panic-x-input-y.{extension}"));
    assert!(
        read("csv").contains("'=1+#panic")
            && !read("tex").contains(r"\input")
            && read("tex").contains(r"\%")
    );
    assert_eq!(
        read("typ").matches(r#"#panic(\"x\") $ ] \\input"#).count(),
        read("typ").matches("#panic").count()
    );
    assert!(folder.path("r/plots/1-panic-x-input-y.png").exists());
}

#[test]
fn a_mistake_in_a_declaration_names_its_line_and_its_fix() {
    for (kind, keys, message) in [
        ("table", "columns = ['cylces']", "did you mean `cycles`?"),
        ("table", "columns = ['queries']", "needs a figure"),
        ("table", "columns = 'ms'; where.queries = 3", "selects no point"),
        ("table", "columns = 'ms'; where.targte = 'm33'", "did you mean `target`?"),
        ("table", "columns = { value = 'ms', as = 'ratio' }", "needs a baseline"),
        ("table", "columns = 'ms'; [[table]]; name = 'X'; columns = 'ms'", "is taken"),
        ("plot", "kind = 'pie'", "can't be `pie`"),
        ("plot", "kind = 'line'; x = 'ms'; y = 'ms'", "must be a parameter"),
        ("plot", "kind = 'heat map'; x = 'queries'; y = 'blowup'", "`value` is not set"),
        ("prediction", "metric = 'ms'", "needs `at_least`"),
        ("prediction", "metric = 'ms'; at_least = 2; at_most = 1", "swap them"),
        ("prediction", "metric = 'proven_bits'; at_least = 2", "[[claim]]"),
    ] {
        let folder = declaring(&format!("[[{kind}]]\nname = 'x'\n{}\n", keys.replace("; ", "\n")));
        folder.frisk("check e.toml").exits(2).says("e.toml:").says(message);
    }
}
