//! The soundness table and claims.

use super::*;

fn assess(config: &str) -> Value {
    Folder::new().frisk(&format!("security {config} --format json")).exits(0).json().remove(0)
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 0.05, "{value} is not {expected}");
}

#[test]
fn zkmcu_f_has_79_bits_bound_by_the_queries() {
    let point = assess("zkmcu-f");
    for (model, bits) in [("legacy", 81.0), ("conjectured", 79.2), ("proven", 43.4)] {
        assert_near(&point["bits"][model], bits);
        assert_eq!(point["binding"][model], "query");
    }
    assert_near(&point["legs"][0]["terms"]["conjectured"]["statement_hash"], 92.7);
    assert_near(&point["legs"][0]["terms"]["conjectured"]["commitment_hash"], 123.6);
    assert_eq!(point["zero_knowledge"], false);
}

#[test]
fn the_pq128_configs_have_128_bits_and_zero_knowledge() {
    for (config, model) in
        [("pq128", "conjectured"), ("pq128-fast", "conjectured"), ("pq128-proven", "proven")]
    {
        let point = assess(config);
        assert!(point["bits"][model].as_f64().unwrap() >= 128.0);
        assert_eq!(point["zero_knowledge"], true);
    }
}

#[test]
fn the_shape_is_the_real_air_s() {
    let shape = &assess("zkmcu-f")["shape"];
    // Poseidon2's 298 columns and 282 constraints, the direction, and 49 constraints of our own.
    assert_eq!(
        [&shape["rows"], &shape["columns"], &shape["constraints"], &shape["degree"]],
        [16, 299, 331, 3]
    );
}

#[test]
fn every_format_rounds_down_and_marks_a_revealed_witness() {
    for format in ["table", "csv", "markdown", "typst", "latex"] {
        let ran = Folder::new().frisk(&format!("security zkmcu-0 --format {format}")).exits(0);
        // The bound is 61.8138.
        ran.prints("61.81").prints("revealed");
    }
    let four_goldilocks = "[base]\nextends = \"pq128\"\nfield = \"goldilocks\"\nextension_degree = 3\ndigest_width = 4\n";
    Folder::with(four_goldilocks).frisk("security e.toml").exits(0).prints("127.99");
}

#[test]
fn security_needs_no_compiler() {
    Folder::new().frisk_with("security pq128", |command| command.env("PATH", "")).exits(0);
}

#[test]
fn a_claim_that_does_not_hold_fails_the_check_and_says_why() {
    let folder = Folder::with(
        "[base]\nextends = \"zkmcu-f\"\n[[claim]]\nmodel = \"conjectured\"\nat_least = 128\n",
    );
    folder
        .frisk("check e.toml")
        .exits(1)
        .says("e.toml:3:")
        .says("79.18 conjectured bits, not 128")
        .says("the queries bind")
        .says("16 commit grinding bits add 0");
    let folder = Folder::with("[base]\nextends = \"zkmcu-f\"\n[[claim]]\nzero_knowledge = true\n");
    folder.frisk("check e.toml").exits(1).says("reveal the witness");
}

#[test]
fn where_selects_the_points_of_a_claim() {
    let check = |selection: &str| {
        let variants =
            "[[variant]]\nname = \"a\"\n[[variant]]\nname = \"b\"\ngrinding.query = 20\n";
        let claim =
            format!("[[claim]]\nmodel = \"legacy\"\nat_least = 60\nwhere = {{ {selection} }}\n");
        Folder::with(&format!("{BASE}{variants}[sweep]\nqueries = [20, 30, 40]\n{claim}"))
            .frisk("check e.toml")
    };
    check("queries = [30, 40]").exits(0);
    check("variant = \"b\"").exits(0);
    check("grinding.query = 20, legs = [\"blake3\"]").exits(0);
    check("variant = \"a\"").exits(1).says("a/queries=20");
    check("queries = 25").exits(2).says("selects no point");
}

#[test]
fn explain_marks_the_binding_term_and_names_what_helps_and_what_does_not() {
    let ran = Folder::new().frisk("security zkmcu-f --explain --model conjectured").exits(0);
    let marked: Vec<_> = ran.stdout.lines().filter(|line| line.contains("<- binds")).collect();
    assert!(
        matches!(marked[..], [line] if line.contains("64 queries, blowup 2, grinding 17") && line.contains("2025/2010"))
    );
    ran.prints("16 commit grinding bits add 0: the queries bind at 79.18")
        .prints("one more query (+0.97)")
        .prints("if blake3 falls, 79.18 bits are left")
        .prints("the tree and the nullifier fall too");

    let rows =
        rows(&Folder::new().frisk("security zkmcu-f --explain --format csv").exits(0).stdout);
    // Eight models, two legs and seven terms, but legacy has no commit term.
    assert_eq!(rows.len(), 8 * 2 * 7 - 2);
    assert!(rows.iter().all(|row| !row["inputs"].is_empty() && !row["source"].is_empty()));
}

#[test]
fn advice_sees_the_step_from_just_under_128_bits() {
    let base = "[base]\nextends = \"pq128\"\nfield = \"goldilocks\"\nextension_degree = 3\ndigest_width = 4\n";
    let folder =
        Folder::with(&format!("{base}[[claim]]\nmodel = \"conjectured\"\nat_least = 128\n"));
    folder
        .frisk("check e.toml")
        .exits(1)
        .says("127.99 conjectured bits")
        .says("digest width 5 (+0.01)");
}

#[test]
fn json_has_the_second_opinion_and_what_outlives_each_hash() {
    let point = assess("zkmcu-f");
    assert_near(&point["bits"]["soundcalc_udr"], 43.56);
    assert_near(&point["bits"]["soundcalc_jbr"], 45.79);
    assert_near(&point["bits"]["quantum"], 39.59);
    let [poseidon2, blake3] = [0, 1].map(|leg| &point["legs"][leg]["if_broken"]["conjectured"]);
    assert_near(&poseidon2["proof"], 79.18);
    assert_near(&poseidon2["system"], 0.0);
    assert_near(&blake3["system"], 79.18);
}

#[test]
fn another_stark_is_assessed_by_its_shape_and_cannot_be_run() {
    let air = "[base.air]\nrows = 16\ncolumns = 8\nconstraints = 8\ndegree = 2\nopening_points = 2\nhash_bits = 30\n";
    let folder = Folder::with(&format!("{BASE}{air}[[claim]]\nzero_knowledge = true\n"));
    let point = folder.frisk("security e.toml --format json").exits(0).json().remove(0);
    assert_near(&point["legs"][0]["terms"]["conjectured"]["ali"], 120.0);
    assert_near(&point["bits"]["conjectured"], 30.0);
    assert!(point["legs"][0]["terms"]["conjectured"].get("statement_hash").is_none());
    folder.frisk("check e.toml").exits(1).says("hiding needs 56 rows");
    folder.frisk("run e.toml").exits(2).says("can't prove");
}
